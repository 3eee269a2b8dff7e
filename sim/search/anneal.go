package search

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
)

// plan is a start and a policy, with the length of the run that they give.
type plan struct {
	start  network.Config
	policy *policy
	length float64
	seen   []uint8 // the patterns that the run met
}

// worker is one line of the search. Its work depends on its own seed, and on what it is given between stages.
type worker struct {
	*player
	starts  starts
	random  *rand.Rand
	best    plan
	longest run
	scratch run
	runs    int64 // of plans, so far

	potential *potential
}

// try plays a plan, and keeps it if it is the best so far.
func (w *worker) try(p plan, limit int64) (plan, error) {
	r := &w.scratch
	r.start, r.code = p.start, r.code[:0]
	w.work, w.runs = w.work+w.price*int64(w.System.N), w.runs+1
	if err := w.play(w.At(p.start), p.policy, 0, limit, r); err != nil {
		return p, err
	}
	p.length, p.seen = r.length(), w.seen(nil)
	if w.best.policy == nil || p.length > w.best.length {
		w.best = p
	}
	w.keep(r)
	return p, nil
}

func (w *worker) keep(r *run) {
	if w.longest.start == nil || r.length() > w.longest.length() {
		w.longest, w.longest.code = *r, slices.Clone(r.code)
	}
}

// busy reports whether there is work left to do.
func (w *worker) busy(ctx context.Context, limit int64) bool {
	return w.work < limit && w.longest.end != Deadlocked && w.longest.end != Loops && ctx.Err() == nil
}

// scatter tries unrelated plans.
func (w *worker) scatter(ctx context.Context, until, limit int64) error {
	for first := true; first || w.busy(ctx, until); first = false {
		start, err := w.FirstConfig(ctx, w.random)
		if err == nil {
			_, err = w.try(plan{start: start, policy: newPolicy(w.System.N, len(w.System.Rules), w.random)}, limit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// anneal walks from the best plan by small changes. It accepts a loss of up to a share of the length, which
// falls to 0. That is threshold accepting (Dueck and Scheuer, 1990).
func (w *worker) anneal(ctx context.Context, limit int64) (err error) {
	const heat = 0.1
	now, budget := w.best, float64(limit-w.work)
	for err == nil && w.busy(ctx, limit) {
		next := now
		if w.starts.fixed() || w.random.IntN(3) == 0 {
			for next.policy = now.policy.mutated(now.seen, w.random); w.random.IntN(3) == 0; {
				next.policy = next.policy.mutated(now.seen, w.random)
			}
		} else if next.start, err = w.starts.near(ctx, now.start, w.random); err != nil {
			return err
		}
		next, err = w.try(next, limit)
		share := heat * float64(limit-w.work) / budget * w.random.Float64() * w.random.Float64()
		if now.length-next.length <= share*now.length {
			now = next
		}
	}
	return err
}
