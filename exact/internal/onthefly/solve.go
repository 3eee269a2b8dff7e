package onthefly

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/memory"
	"example.org/settle/exact/internal/parallel"
)

// Options say what is solved, and bound the work.
type Options struct {
	Workers int
	Moments bool  // else only worst cases are found
	Edges   int64 // held at once
	Work    int64 // arithmetic steps for one component
	// UntilUnbounded leaves out the parts after the first one with a start whose worst case has no bound.
	UntilUnbounded bool
	// Progress, if not nil, is told what share of the work is done. Calls never overlap.
	Progress func(share float64)
}

// Solution holds the figures of every state until it is closed.
type Solution struct {
	// Over the starts. If Mean is infinite, only Never means anything.
	Mean, Square, MaxMean, Never float64
	// Bound is on the relative error of Mean and MaxMean, and twice it on that of Square and Never.
	Bound float64
	// Slowest is the first start with the largest worst case.
	Slowest State
	Starts  int64

	table
	limits         Options
	bytes          uint64
	cyclic         atomic.Bool // a loop of several states has been met
	large, writing sync.Mutex

	reporting       sync.Mutex
	solved, numbers int
}

// summary holds the figures of a part's starts. The sums are of weight, and of weight times mean, square and never.
type summary struct {
	sums           [4]float64
	maxMean, bound float64
	slowest        State
	worst          Worst
	starts         int32
}

var errUnbounded = errors.New("a worst case has no bound")

// Solve solves every state that the starts lead to.
func Solve(ctx context.Context, chain Chain, opts Options) (_ *Solution, err error) {
	s := &Solution{limits: opts, numbers: chain.Numbers(), bytes: uint64(chain.Numbers()) * Bytes(opts.Moments)}
	if err := memory.Check(s.bytes); err != nil {
		return nil, err
	} else if s.table, err = newTable(chain.Numbers(), opts.Moments); err != nil {
		return nil, err
	}
	workers, parts := make([]*worker, opts.Workers), make([]summary, chain.Parts())
	err = parallel.For(ctx, opts.Workers, len(parts), func(i, part int) error {
		if workers[i] == nil {
			workers[i] = &worker{Solution: s, Reader: chain.NewReader(), ctx: ctx}
		}
		return workers[i].solvePart(part, &parts[part])
	})
	if errors.Is(err, errUnbounded) {
		parts = parts[:1+slices.IndexFunc(parts, func(p summary) bool { return p.worst >= Unbounded })]
	} else if err != nil {
		s.Close()
		return nil, err
	}
	s.summarize(parts)
	return s, nil
}

// Close frees the table.
func (s *Solution) Close() { s.free() }

// Worst returns the worst case from a state.
func (s *Solution) Worst(state uint32) Worst { return s.worst(state) }

// count notes that the worker has solved more states, and now and then reports the progress.
func (w *worker) count(states int) {
	if w.unreported += states; w.unreported < 1<<16 || w.limits.Progress == nil {
		return
	}
	w.reporting.Lock()
	defer w.reporting.Unlock()
	w.solved, w.unreported = w.solved+w.unreported, 0
	w.limits.Progress(min(float64(w.solved)/float64(w.numbers), 1))
}

func (w *worker) solvePart(part int, p *summary) error {
	w.starts = w.Reader.Starts(w.starts[:0], part)
	if err := w.solve(w.starts, 0); err != nil {
		// Which of several errors a batch meets first depends on the other workers.
		if _, tooLarge := errors.AsType[*limit.Error](err); !tooLarge {
			w.careful = true
			err = cmp.Or(w.solve(w.starts, 0), err)
		}
		return err
	}
	p.starts = int32(len(w.starts))
	for _, start := range w.starts {
		if worst := w.worst(start.Number); worst > p.worst {
			p.worst, p.slowest = worst, start
		}
	}
	if w.cells != nil {
		w.sumStarts(p)
	}
	if w.limits.UntilUnbounded && p.worst >= Unbounded {
		return errUnbounded
	}
	return nil
}

func (w *worker) sumStarts(p *summary) {
	for _, start := range w.starts {
		c, weight := &w.cells[start.Number], w.Weight(start)
		for i, x := range [...]float64{1, c.mean, c.square, c.never()} {
			w.terms[i] = append(w.terms[i], weight*x)
		}
		p.maxMean, p.bound = max(p.maxMean, c.mean), max(p.bound, float64(c.bound))
	}
	for i, terms := range w.terms {
		p.sums[i], w.terms[i] = floats.SumCompensated(terms), terms[:0]
	}
	p.bound += 2 * w.Slack()
}

// summarize joins the parts, in their order.
func (s *Solution) summarize(parts []summary) {
	var worst Worst
	for _, p := range parts {
		if p.worst > worst {
			worst, s.Slowest = p.worst, p.slowest
		}
		s.MaxMean, s.Bound, s.Starts = max(s.MaxMean, p.maxMean), max(s.Bound, p.bound), s.Starts+int64(p.starts)
	}
	terms := make([]float64, len(parts))
	sum := func(i int) float64 {
		for part := range parts {
			terms[part] = parts[part].sums[i]
		}
		return floats.SumCompensated(terms)
	}
	weight := sum(0)
	if s.Mean, s.Square, s.Never = sum(1)/weight, sum(2)/weight, sum(3)/weight; math.IsInf(s.MaxMean, 1) {
		s.Mean = s.MaxMean
	}
	s.Bound += 16 * markov.Unit // a compensated sum of positive terms is off by under three roundings
}
