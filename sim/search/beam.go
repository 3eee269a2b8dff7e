package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// beam plays many runs abreast, one firing a step. After each step it keeps those
// different configurations that the potential, with some noise, ranks highest.
type beam struct {
	*worker
	width int
	noise float32

	trials, spare []*stepper.Trial
	branches      []branch // from the present layer
	kept          []branch // of all layers
	draws         []int64
	seen          map[uint64]struct{}
}

// branch is a firing from a trial of the beam.
type branch struct {
	process, rule int32
	draws, count  int32 // its values in beam.draws
	parent        int32 // its trial's place in the layer
	before        int32 // the place in beam.kept of the branch that led to that trial, or -1 - the number of its start
	score         float32
}

func (b *beam) firing(from branch) stepper.Firing {
	return stepper.Firing{Process: int(from.process), Rule: int(from.rule), Draws: b.draws[from.draws:][:from.count]}
}

// play sweeps the beam from some starts for at most depth steps, and leaves the longest run that ended in r.
func (b *beam) play(ctx context.Context, starts []network.Config, depth int, limit int64, r *run) error {
	b.trials, b.kept, b.draws = b.trials[:0], b.kept[:0], b.draws[:0]
	for _, start := range starts {
		b.trials, b.work = append(b.trials, b.At(start)), b.work+b.price*int64(b.System.N)
	}
	*r = run{code: r.code[:0]}
	last := int32(-1)
	for layer := 0; len(b.trials) > 0 && layer <= depth && b.busy(ctx, limit); layer++ {
		clear(b.seen)
		b.branches = b.branches[:0]
		for i, t := range b.trials {
			from := branch{parent: int32(i), before: int32(len(b.kept) - len(b.trials) + i)}
			if layer == 0 {
				from.before = int32(-1 - i)
			}
			if ended := (run{time: t.Time, end: endOf(t)}); ended.end == Unfinished {
				if err := b.branchOut(t, from); err != nil {
					return err
				}
			} else if ended.length() >= r.length() {
				r.time, r.end, last = ended.time, ended.end, from.before
			}
		}
		if err := b.advance(); err != nil {
			return err
		}
	}
	var path []branch
	for ; last >= 0; last = b.kept[last].before {
		path = append(path, b.kept[last])
	}
	r.start = starts[-1-last]
	for _, step := range slices.Backward(path) {
		r.add([]stepper.Firing{b.firing(step)})
	}
	return nil
}

// branchOut lists the firings from a trial that lead to new configurations. It tries a rule's draws twice.
func (b *beam) branchOut(t *stepper.Trial, from branch) error {
	estimate, hash := float32(t.Time)+b.potential.load(t.Config), uint64(0)
	for cell, value := range t.Config {
		hash += b.potential.keys[cell] * uint64(value)
	}
	b.work += 3 * int64(len(t.Config)*len(b.potential.windows[0]))
	b.choices = t.AppendChoices(b.choices[:0])
	for _, j := range b.choices {
		for _, rule := range b.rules(t, j) {
			for try := 0; try == 0 || try == 1 && len(b.tried.Draws) > 0; try++ {
				b.tried.Process, b.tried.Rule = j, rule
				t.Decide(&b.tried, func(_ int, size int64) int64 { return b.random.Int64N(size) })
				changes, err := t.Changes(b.tried)
				if err != nil {
					return err
				}
				b.work += b.price + 40
				after := hash
				for _, c := range changes {
					after += b.potential.keys[c.Cell] * uint64(c.Value-t.Config[c.Cell])
				}
				cost := t.Cost(b.tried)
				free := b.Measure == network.Moves || b.Measure.IsCost() && cost == 0
				if _, seen := b.seen[after]; seen || len(changes) == 0 && free && b.Daemon != network.RoundRobin {
					continue
				}
				from.process, from.rule, from.draws, from.count = int32(j), int32(rule), int32(len(b.draws)), int32(len(b.tried.Draws))
				from.score = estimate + float32(cost) + b.potential.gain(t.Config, changes) + float32(b.noise*b.random.Float32())
				b.seen[after], b.branches, b.draws = struct{}{}, append(b.branches, from), append(b.draws, b.tried.Draws...)
			}
		}
	}
	return nil
}

// advance takes the best branches.
func (b *beam) advance() error {
	if len(b.branches) > b.width {
		slices.SortFunc(b.branches, func(x, y branch) int {
			if x.score != y.score {
				return cmp.Compare(y.score, x.score)
			}
			return cmp.Or(int(x.parent-y.parent), int(x.process-y.process), int(x.rule-y.rule), int(x.draws-y.draws))
		})
	}
	chosen := b.branches[:min(b.width, len(b.branches))]
	for len(b.spare) < len(chosen) {
		b.spare = append(b.spare, new(stepper.Trial))
	}
	for i, from := range chosen {
		b.spare[i].CopyFrom(b.trials[from.parent])
		if err := b.spare[i].Step([]stepper.Firing{b.firing(from)}); err != nil {
			return err
		}
		b.work += 4 * b.price
	}
	b.kept, b.trials, b.spare = append(b.kept, chosen...), b.spare[:len(chosen)], b.trials
	return nil
}

// practise alternates between a sweep of the beam and learning from its longest run. The beam
// grows wider and less noisy as the potential improves, up to about half of the work that is left.
func (w *worker) practise(ctx context.Context, limit int64) error {
	const maxNodes = 4 << 20
	if w.potential == nil {
		w.potential = newPotential(w.System)
	}
	b := beam{worker: w, width: 1, seen: map[uint64]struct{}{}}
	first, r := w.work, &w.scratch
	for start := w.longest.start; w.busy(ctx, limit); {
		before, spent := w.work, float64(w.work-first)/float64(limit-first)
		depth := 2*w.longest.count() + firstSpan
		if w.random.IntN(8) == 0 {
			start = w.longest.start
		}
		starts, err := w.startsNear(ctx, start, b.width)
		if err != nil {
			return err
		}
		b.noise = float32(2 * (1 - spent) * w.random.Float64())
		if err := b.play(ctx, starts, depth, limit, r); err != nil {
			return err
		}
		if w.keep(r); r.end == Settled {
			start, w.work = r.start, w.work+int64(r.count())*(4*w.price+8*int64(w.System.N))
			if err := w.potential.learn(w.Stepper, r); err != nil {
				return err
			}
		}
		cube := spent * spent * spent
		affordable := float64(limit-w.work) / 2 * cube * cube * spent / (float64(w.work-before) / float64(b.width))
		b.width = max(1, min(int(affordable), 4*b.width, maxNodes/depth))
	}
	return nil
}

// startsNear returns so many starts: the best by the potential of several times as many, found by small changes to one.
func (w *worker) startsNear(ctx context.Context, start network.Config, count int) ([]network.Config, error) {
	type rated struct {
		network.Config
		estimate float32
	}
	found := []rated{{start, float32(math.Inf(-1))}}
	for !w.starts.fixed() && len(found) < 4+4*count {
		a, b := found[w.random.IntN(len(found))], found[w.random.IntN(len(found))]
		if b.estimate > a.estimate {
			a = b
		}
		c, err := w.starts.near(ctx, a.Config, w.random)
		if err != nil {
			return nil, err
		}
		found, w.work = append(found, rated{c, w.potential.load(c)}), w.work+30*int64(len(c))
	}
	slices.SortStableFunc(found, func(a, b rated) int { return cmp.Compare(b.estimate, a.estimate) })
	starts := make([]network.Config, min(count, len(found)))
	for i := range starts {
		starts[i] = found[i].Config
	}
	return starts, nil
}
