package exact

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/mdp"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// Adversary is a daemon that makes its choices for a purpose. It sees the configuration, and picks the movers
// and any enabled rule of each. It neither sees nor picks the draws. A run that never settles takes
// an infinite time, even if its steps add nothing to the measure.
type Adversary string

// The adversaries.
const (
	Worst Adversary = "worst" // makes the time long
	Best  Adversary = "best"  // makes it short
)

// decisions is a setup as a Markov decision process.
type decisions struct {
	*space.Graph
	goal   mdp.Goal
	limits markov.Limits
}

func (a Adversary) explore(ctx context.Context, setup network.Setup, opts Options) (d decisions, err error) {
	goal, known := map[Adversary]mdp.Goal{Worst: mdp.Largest, Best: mdp.Smallest}[a]
	if !known {
		return d, fmt.Errorf("the adversary is %q or %q, not %q", Worst, Best, a)
	}
	exploration := opts.exploration()
	exploration.Adversary, exploration.MaxTransitions = true, min(exploration.MaxTransitions, mdp.MaxActions)
	graph, err := space.Explore(ctx, setup, exploration)
	if err != nil {
		return d, err
	}
	spare := opts.maxTransitions() - int64(graph.Transitions())
	return decisions{graph, goal, markov.Limits{Workers: opts.workers(), Work: opts.maxWork(), Numbers: spare}}, nil
}

func (d decisions) means(ctx context.Context) (*mdp.Means, error) {
	means, err := d.Process().Means(ctx, d.goal, d.limits)
	if err != nil {
		return nil, err
	}
	return means, checkPrecision(padded(means.Error))
}

// Law returns the optimal mean time: Mean averages it over the starts, and MaxMean is its largest value.
// They are infinite if the worst daemon can, or the best must, risk never settling. WorstCase is over
// every enabled rule. Optimal daemons can differ in all else, so the law has no other figure, and no Never.
// The errors are those of [Protocol].
func (a Adversary) Law(ctx context.Context, setup network.Setup, opts Options) (results.Law, error) {
	d, err := a.explore(ctx, setup, opts)
	if err != nil {
		return results.Law{}, err
	}
	means, err := d.means(ctx)
	if err != nil {
		return results.Law{}, err
	}
	law := results.Law{Mean: results.Inf(), MaxMean: results.Inf()}
	if !math.IsInf(means.Mean, 1) {
		law.Mean, law.MaxMean, law.RelativeError = results.Float(means.Mean), results.Float(means.Max), padded(means.Error)
	}
	law.Method, law.States = methodOn("Markov decision process", d.Graph), uint64(len(d.Rows))
	if opts.WorstCase {
		// This solver mixes the edges of a row's actions, so it comes last.
		solver, err := markov.NewSolver(ctx, &d.Chain, d.limits)
		if err == nil {
			law.WorstCase, law.Witness, err = worstCase(ctx, d.Graph, solver)
		}
		if err != nil {
			return results.Law{}, err
		}
	}
	return law, nil
}

// Survival returns, for each time T, the largest or smallest P(time > T) that any daemon can get. The daemon
// may go by the time so far, and be another for each T. Each chance has a relative error under 1e-9,
// but one under 1e-300 is given as 0.
func (a Adversary) Survival(
	ctx context.Context, setup network.Setup, times []uint64, opts Options,
) ([]results.Survivors, error) {
	d, err := a.explore(ctx, setup, opts)
	if err != nil {
		return nil, err
	}
	rising := slices.Sorted(slices.Values(times))
	chances, bound, err := d.Process().Survival(ctx, d.goal, rising, d.limits)
	if err == nil {
		err = checkPrecision(padded(bound))
	}
	if err != nil {
		return nil, err
	}
	survivors := make([]results.Survivors, len(times))
	for i, time := range times {
		at, _ := slices.BinarySearch(rising, time)
		survivors[i] = results.Survivors{Time: float64(time), Chance: chances[at]}
	}
	return survivors, nil
}

// Play plays the optimal daemon with random draws for at most maxSteps steps, from a start that attains MaxMean.
// It also returns that mean. Where it is infinite, the draws are ones that lead to a deadlock, or to
// where the daemon never settles; the run then ends when it repeats itself.
func (a Adversary) Play(
	ctx context.Context, setup network.Setup, random *rand.Rand, maxSteps uint64, opts Options,
) (results.Trace, results.Number, error) {
	d, err := a.explore(ctx, setup, opts)
	if err != nil {
		return results.Trace{}, results.Number{}, err
	}
	means, err := d.means(ctx)
	if err != nil {
		return results.Trace{}, results.Number{}, err
	}
	trace, err := d.play(ctx, means, random, maxSteps)
	return trace, results.Float(means.Max), err
}

func (d decisions) play(ctx context.Context, means *mdp.Means, random *rand.Rand, maxSteps uint64) (results.Trace, error) {
	walk, seen := d.Walk(means.Start), map[string]int{}
	for step := 0; ctx.Err() == nil; step++ {
		state := walk.State()
		switch earlier, again := seen[walk.Key()]; {
		case d.Settled[state]:
			return walk.Trace(results.Settled), nil
		case len(d.Rows[state]) == 0:
			return walk.Trace(results.Deadlocked), nil
		case again:
			trace := walk.Trace(results.Loops)
			trace.LoopStart = earlier
			return trace, nil
		case uint64(step) == maxSteps:
			return walk.Trace(results.Capped), nil
		case means.Stalled(state):
			seen[walk.Key()] = step
		}
		next, steered := means.TowardsStall(state)
		walk.Play(means.Action(state), random, func(to uint32) bool { return !steered || to == next })
	}
	return results.Trace{}, ctx.Err()
}
