// Package search looks for long runs of a protocol, where there are too many configurations to list.
//
// It ranges over the starts, the daemon's choices and the draws. Many lines of search anneal a start together with
// a policy for the daemon, and the better half go on. Others learn a potential, and follow it with a beam. The
// method that leads gets the rest of the effort, and the longest runs are last improved a step at a time.
// Work is counted, never timed, so a result depends only on the seed and the effort.
package search

import (
	"cmp"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// Options steer a search.
type Options struct {
	Seed [2]uint64
	// Effort is the work to spend, in millions of operations of the rules. 0 means DefaultEffort.
	Effort int64
	// AnyRule lets a process fire any rule whose guard holds, and not only the first.
	AnyRule bool
	Workers int
	// Progress, if not nil, is told the share of the effort that is spent, after each stage.
	Progress func(share float64)
}

// Run is the longest run that a search found.
type Run struct {
	Start network.Config
	// Steps yields the firings of each step, which the next one overwrites.
	Steps iter.Seq[[]stepper.Firing]
	Time  uint64
	End   End
}

// DefaultEffort takes about ten seconds on two cores.
const DefaultEffort = 6000

// team is the lines of a search, the one with the longest run first.
type team struct {
	Options
	lines []*worker
	spent float64
}

// Longest searches for the longest run. It fails if a rule leaves a variable's range or breaks the invariant.
func Longest(ctx context.Context, setup network.Setup, opts Options) (Run, error) {
	t := &team{Options: opts}
	t.Effort = cmp.Or(t.Effort, DefaultEffort)
	if err := t.search(ctx, setup); err != nil {
		return Run{}, err
	}
	best := &t.lines[0].longest
	if best.end == Loops {
		if err := cutAtFirstLoop(t.lines[0].Stepper, best); err != nil {
			return Run{}, err
		}
	}
	return Run{best.start, best.steps(), best.time, best.end}, nil
}

func (t *team) search(ctx context.Context, setup network.Setup) error {
	// A few runs show how many lines the effort can feed.
	const mostLines, runsALine, probes = 32, 300, 2
	t.grow(setup, probes)
	err := t.stage(ctx, probes, 0.05, func(w *worker, limit int64) error { return w.scatter(ctx, limit/64, limit) })
	if err != nil {
		return err
	}
	leader := t.lines[0]
	runs := t.work(1) / (leader.work/leader.runs + 1)
	lines := int(min(max(runs/runsALine, probes), mostLines))
	t.grow(setup, lines)

	anneal := func(w *worker, limit int64) error { return w.anneal(ctx, limit) }
	err = t.stage(ctx, lines, 0.16, func(w *worker, limit int64) error {
		if err := w.scatter(ctx, w.work+(limit-w.work)/8, limit); err != nil {
			return err
		}
		return anneal(w, limit)
	})
	if err = cmp.Or(err, t.stage(ctx, max(lines/2, probes), 0.14, anneal)); err != nil {
		return err
	}

	// A beam takes one firing a step, and needs many runs to learn from.
	if lines >= mostLines/4 && setup.Daemon != network.Synchronous {
		practise := func(w *worker, limit int64) error { return w.practise(ctx, limit) }
		before := t.lines[0].longest.length()
		if err := t.stage(ctx, 2, 0.2, practise); err != nil {
			return err
		}
		if t.lines[0].longest.length() > 1.1*before {
			return cmp.Or(t.stage(ctx, 2, 0.95-t.spent, practise), t.polish(ctx))
		}
	}
	share := (0.9 - t.spent) / 2
	return cmp.Or(t.stage(ctx, max(lines/4, probes), share, anneal), t.stage(ctx, max(lines/8, probes), share, anneal), t.polish(ctx))
}

// grow adds lines, each with its own stream, up to a count.
func (t *team) grow(setup network.Setup, count int) {
	for len(t.lines) < count {
		p, source := newPlayer(setup, t.AnyRule), rand.NewPCG(t.Seed[0], t.Seed[1]+spread(uint64(len(t.lines))))
		t.lines = append(t.lines, &worker{player: p, starts: newStarts(p.Stepper), random: rand.New(source)})
	}
}

// work returns a share of the effort, in operations.
func (t *team) work(share float64) int64 { return int64(share * 1e6 * float64(t.Effort)) }

// stage shares out some of the effort among the leading lines, and ranks all of them again.
// It does nothing once a run has shown that there is no bound.
func (t *team) stage(ctx context.Context, lines int, share float64, do func(w *worker, limit int64) error) error {
	if t.spent += share; math.IsInf(t.lines[0].longest.length(), 1) {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(max(t.Workers, 1))
	errs := make([]error, lines) // so that the error does not depend on which line is first to fail
	for i, w := range t.lines[:lines] {
		group.Go(func() error {
			errs[i] = do(w, w.work+t.work(share)/int64(lines))
			return nil
		})
	}
	err := cmp.Or(group.Wait(), ctx.Err(), cmp.Or(errs...))
	slices.SortStableFunc(t.lines, func(a, b *worker) int { return cmp.Compare(b.longest.length(), a.longest.length()) })
	if t.Progress != nil {
		t.Progress(t.spent)
	}
	return err
}

// polish spends the rest of the effort on the longest runs, with the policies of the leading lines.
func (t *team) polish(ctx context.Context) error {
	var plans []plan
	for _, w := range t.lines[:min(8, len(t.lines))] {
		plans = append(plans, w.best)
	}
	return t.stage(ctx, 2, 1-t.spent, func(w *worker, limit int64) (err error) {
		for err == nil && w.busy(ctx, limit) && len(w.longest.code) > 0 {
			err = w.polish(ctx, append([]plan{w.best}, plans...), limit)
		}
		return err
	})
}
