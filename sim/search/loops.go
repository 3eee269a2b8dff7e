package search

import (
	"math/bits"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// loopFinder notices that a trial is back in an earlier state, by Brent's method: it keeps the state at each power of 2.
type loopFinder struct {
	hash        uint64 // of the configuration, less that of the one kept
	kept        *stepper.Trial
	since, span uint64
}

// firstSpan lets most short runs end before any state is kept.
const firstSpan = 64

// after takes the values that a step overwrote. It reports whether the trial has looped, and whether that added time.
func (l *loopFinder) after(t *stepper.Trial, old []network.Change) (looped, gained bool) {
	for _, c := range old {
		l.hash += spread(uint64(c.Cell)) * uint64(t.Config[c.Cell]-c.Value)
	}
	if l.kept != nil && l.hash == 0 && t.Key() == l.kept.Key() {
		return true, t.Time > l.kept.Time
	}
	if l.since++; l.since == l.span {
		l.hash, l.kept, l.since, l.span = 0, t.Clone(), 0, 2*l.span
	}
	return false, false
}

// spread mixes the bits of x by a folded multiplication.
func spread(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	hi, lo = bits.Mul64(hi^lo, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// cutAtFirstLoop shortens a run that loops, so that it ends where it first comes back to a state. It leaves a very long one.
func cutAtFirstLoop(s *stepper.Stepper, r *run) error {
	const maxValues = 10_000_000
	trial, times := s.At(r.start), map[string]uint64{}
	var step []stepper.Firing
	for at := 0; at < len(r.code) && len(times)*len(r.start) < maxValues; {
		key := trial.Key()
		if earlier, seen := times[key]; seen && earlier < trial.Time {
			r.code, r.time = r.code[:at], trial.Time
			break
		}
		times[key] = trial.Time
		step, at = r.stepAt(at, step)
		if err := trial.Step(step); err != nil {
			return err
		}
	}
	return nil
}
