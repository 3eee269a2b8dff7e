package bench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
)

const (
	// traceSteps is a trace's default cap.
	traceSteps = 10_000
	// maxTraceValues is the most states or throws, over all its steps, that a trace can hold.
	maxTraceValues = 10_000_000
)

// Trace plays one trial of a sweep's only point, step by step.
// It stops after the sweep's MaxSteps, by default 10,000.
func (r Runner) Trace(ctx context.Context, sweep Sweep) (results.Trace, error) {
	p, err := sweep.onePoint(ctx)
	if err != nil {
		return results.Trace{}, err
	}
	return p.trace(ctx, r.Seed, sweep.MaxSteps)
}

// DrawTrace writes a trace's space-time diagram to a .pdf, .svg or .png file.
func DrawTrace(trace results.Trace, path string) error {
	if err := oneOf("a figure's file type", cmp.Or(filepath.Ext(path), path), ".pdf", ".svg", ".png"); err != nil {
		return err
	}
	drawing, err := plots.Draw(results.Figure{Kind: results.SpaceTime, Trace: &trace}, results.Style{})
	if err != nil {
		return err
	}
	return drawing.Save(path)
}

func (p *point) trace(ctx context.Context, seed, maxSteps uint64) (trace results.Trace, err error) {
	random := rand.New(rand.NewChaCha8(sim.Job{ID: p.jobID("trace", 0), Seed: seed}.Key(0)))
	switch subject := p.subject.(type) {
	case election:
		trace, err = traceElection(ctx, subject, random, maxSteps)
	case *ringPoint:
		trace, err = traceRing(ctx, subject, random, maxSteps)
	default:
		err = refuse("a trial written in Go has no steps to show")
	}
	return p.named(trace), p.blame(err)
}

func (p *point) named(trace results.Trace) results.Trace {
	trace.Model, trace.Params = p.model.name, p.params
	return trace
}

// traceCap returns the cap of a trace whose steps hold the given number of values.
func traceCap(maxSteps uint64, values int) (uint64, error) {
	room := uint64(maxTraceValues / values)
	if room == 0 || maxSteps > room {
		return 0, refuse("a trace can hold %d values, which is %d steps of this size", maxTraceValues, room)
	}
	return cmp.Or(maxSteps, min(traceSteps, room)), nil
}

func traceElection(ctx context.Context, e election, random *rand.Rand, maxSteps uint64) (results.Trace, error) {
	maxSteps, err := traceCap(maxSteps, e.players)
	if err != nil {
		return results.Trace{}, err
	}
	trace := results.Trace{Hands: e.game.Hands, End: results.Settled}
	players, throw := make([]int, e.players), e.game.Thrower(random)
	for i := range players {
		players[i] = i
	}
	for len(players) > 1 && ctx.Err() == nil {
		if uint64(len(trace.Rounds)) == maxSteps {
			trace.End = results.Capped
			break
		}
		round := results.Round{Throws: slices.Repeat([]int{results.Out}, e.players)}
		throws := make([]int, len(players))
		for i, player := range players {
			throws[i] = throw()
			round.Throws[player] = throws[i]
		}
		staying := e.game.Round(throws)
		var next []int
		for i, player := range players {
			if _, stays := slices.BinarySearch(staying, i); stays {
				next = append(next, player)
			} else {
				round.Left = append(round.Left, player)
			}
		}
		players, trace.Rounds = next, append(trace.Rounds, round)
	}
	return trace, ctx.Err()
}

func traceRing(ctx context.Context, r *ringPoint, random *rand.Rand, maxSteps uint64) (results.Trace, error) {
	setup, err := r.setup()
	if err == nil {
		maxSteps, err = traceCap(maxSteps, setup.System.N*len(setup.System.Vars))
	}
	if err != nil {
		return results.Trace{}, err
	}
	start, err := drawStart(ctx, setup, random)
	if err != nil {
		return results.Trace{}, err
	}
	w := newWalk(setup, start)
	for ; maxSteps > 0 && !w.now().Legitimate && len(w.now().Privileged) > 0; maxSteps-- {
		var firings []firing
		for _, j := range w.choose(random) {
			f := firing{j, w.rules.FirstEnabled(w.now().State, j), make([]int64, len(setup.System.Draws))}
			for _, draw := range setup.System.DrawsOf(f.rule) {
				f.draws[draw] = drawValue(setup.System.Draws[draw], random)
			}
			firings = append(firings, f)
		}
		if err := cmp.Or(ctx.Err(), w.step(firings)); err != nil {
			return results.Trace{}, err
		}
	}
	return w.end(false), nil
}

// choose returns the daemon's choice among the privileged processes.
func (w *walk) choose(random *rand.Rand) (chosen []int) {
	privileged := w.now().Privileged
	switch w.Daemon {
	case network.Central:
		return []int{privileged[random.IntN(len(privileged))]}
	case network.RoundRobin:
		return []int{w.inTurn()}
	case network.Synchronous:
		return privileged
	}
	for len(chosen) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(privileged), func(int) bool { return random.IntN(2) == 0 })
	}
	return chosen
}

func drawValue(d network.Draw, random *rand.Rand) int64 {
	if d.Chances == nil {
		return random.Int64N(d.Size)
	}
	value, rest := 0, random.Float64()
	for i, chance := range d.Chances {
		if share, _ := chance.Float64(); share > 0 && rest >= 0 {
			value, rest = i, rest-share
		}
	}
	return int64(value)
}

func drawStart(ctx context.Context, setup network.Setup, random *rand.Rand) (network.Config, error) {
	system := setup.System
	c := system.Zero()
	scramble := func(j int) {
		for v, variable := range system.Vars {
			c[j*len(system.Vars)+v] = variable.Domain(j).At(random.Int64N(variable.Domain(j).Size()))
		}
	}
	if setup.Start != nil {
		copy(c, setup.Start)
	} else {
		rules := system.NewEvaluator()
		for tries := 0; tries == 0 || !rules.Invariant(c); tries++ {
			if tries*len(c) > maxTraceValues || ctx.Err() != nil {
				return nil, cmp.Or(ctx.Err(), network.ErrRareStart)
			}
			for j := range system.N {
				scramble(j)
			}
		}
	}
	for _, j := range random.Perm(system.N)[:setup.Faults] {
		scramble(j)
	}
	return c, nil
}
