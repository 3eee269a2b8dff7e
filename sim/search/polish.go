package search

import (
	"context"

	"example.org/settle/sim/stepper"
)

// polish walks along the longest run. At each step it tries other steps, each continued by a policy,
// and goes on along whichever run is the longest. That is a rollout algorithm (Bertsekas, Tsitsiklis and Wu, 1997).
func (w *worker) polish(ctx context.Context, policies []plan, limit int64) error {
	const maxDetours = 1000
	var step []stepper.Firing
	r, tail := &w.longest, &w.scratch
	trial, at := w.At(r.start), 0
	w.work += w.price * int64(w.System.N)
	for credit := 0.0; at < len(r.code) && w.busy(ctx, limit); {
		// A rollout costs in proportion to the rest of the run, and so each step gets twice its share of the rest.
		var next int
		step, next = r.stepAt(at, step)
		credit += float64(limit-w.work) * min(1, 2*float64(next-at)/float64(len(r.code)-at))
		for tries := 0; r.end == Settled && credit > 0 && tries < maxDetours && w.busy(ctx, limit); tries++ {
			which, before := w.random.IntN(1+w.random.IntN(len(policies))), w.work
			by, detour := policies[which], w.random.Uint64()
			if w.random.IntN(2) == 0 {
				by.policy, detour = by.policy.mutated(by.seen, w.random), detour*w.random.Uint64N(2)
			}
			tail.code = tail.code[:0]
			if err := w.play(trial.Clone(), by.policy, detour, limit, tail); err != nil {
				return err
			}
			if credit -= float64(w.work - before); tail.length() >= r.length() && tail.end != Unfinished {
				r.code, r.time, r.end = append(r.code[:at], tail.code...), tail.time, tail.end
				policies[0] = by
			}
		}
		credit = min(credit, 0)
		step, at = r.stepAt(at, step)
		w.work += w.price
		if err := trial.Step(step); err != nil {
			return err
		}
	}
	if r.end == Unfinished && at == len(r.code) {
		return w.play(trial, policies[0].policy, w.random.Uint64(), limit, r)
	}
	return nil
}
