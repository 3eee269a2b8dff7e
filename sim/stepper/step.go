package stepper

import (
	"slices"

	"example.org/settle/sim/network"
)

// Firing is a process with the rule that it fires.
type Firing struct {
	Process, Rule int
	// Draws holds a value for each draw that the rule reads, in the order of [network.System.DrawsOf].
	Draws []int64
}

// Step makes firings together: all of them read the configuration from before the step.
// They must come from [Trial.Choose], or have passed [Trial.Allows].
// It fails if a rule leaves a variable's range or breaks the invariant.
func (t *Trial) Step(firings []Firing) error {
	s := t.stepper
	if err := t.gather(firings); err != nil {
		return err
	}
	t.count(firings)
	t.swapChanges()
	for _, j := range s.staleReaders() {
		t.refresh(j)
	}
	if len(s.changes) == 0 || t.KeepsInvariant() {
		return nil
	}
	after := slices.Clone(t.Config)
	t.swapChanges()
	return s.System.Breach(s.moved, t.Config, after)
}

// gather lists the changes that the firings make, and the rules that make any.
func (t *Trial) gather(firings []Firing) (err error) {
	s := t.stepper
	s.changes, s.moved = s.changes[:0], s.moved[:0]
	for _, f := range firings {
		for i, draw := range s.drawsOf[f.Rule] {
			s.values[draw] = f.Draws[i]
		}
		before := len(s.changes)
		if s.changes, err = s.rules.Changes(f.Rule, t.Config, f.Process, s.values, s.changes); err != nil {
			return err
		}
		if len(s.changes) > before {
			s.moved = append(s.moved, f.Rule)
		}
	}
	return nil
}

// count advances the clocks, while the privileged are still those from before the step.
func (t *Trial) count(firings []Firing) {
	t.Steps++
	t.last = firings[len(firings)-1].Process
	switch t.stepper.Measure {
	case network.Moves:
		t.Time += uint64(len(t.stepper.moved))
	case network.Rounds:
		if t.pending.size == 0 {
			t.Time++
			t.pending.copy(&t.privileged)
		}
		for _, f := range firings {
			t.pending.put(f.Process, false)
		}
	case network.Steps, "":
		t.Time++
	default:
		for _, f := range firings {
			t.Time += uint64(t.Cost(f))
		}
	}
}

// swapChanges trades the values of the changes for those in the configuration. Doing it twice undoes it.
func (t *Trial) swapChanges() {
	for i := range t.stepper.changes {
		c := &t.stepper.changes[i]
		t.Config[c.Cell], c.Value = c.Value, t.Config[c.Cell]
	}
}

// staleReaders lists, once each, the processes that read a changed one.
func (s *Stepper) staleReaders() []int {
	s.stale = s.stale[:0]
	previous := -1
	for _, c := range s.changes {
		changed := c.Cell / len(s.System.Vars)
		if changed == previous {
			continue
		}
		previous = changed
		for _, j := range s.readers(changed) {
			if !s.isStale[j] {
				s.isStale[j], s.stale = true, append(s.stale, j)
			}
		}
	}
	for _, j := range s.stale {
		s.isStale[j] = false
	}
	return s.stale
}

// readers lists the processes whose guards or terms may read process j. The next call overwrites the list.
func (s *Stepper) readers(j int) []int {
	s.ball = s.ball[:0]
	if s.reach.Hops == 0 {
		for offset := s.reach.Lo; offset <= s.reach.Hi; offset++ {
			s.ball = append(s.ball, s.System.Neighbour(j, -offset))
		}
		return s.ball
	}
	s.ball = s.System.Ball(s.ball, j, s.reach.Hops, s.inBall)
	for _, reader := range s.ball {
		s.inBall[reader] = false
	}
	return s.ball
}
