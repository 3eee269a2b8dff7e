package stepper

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
)

// Choose returns the next step of a random daemon, with its draws made, in rising order of the processes.
// Some process must be privileged. The next call, on any trial of the stepper, overwrites the result.
func (t *Trial) Choose(random *rand.Rand) []Firing {
	s := t.stepper
	s.firings, s.draws = s.firings[:0], s.draws[:0]
	switch s.Daemon {
	case network.Central:
		s.firings = append(s.firings, Firing{Process: t.privileged.nth(random.IntN(t.privileged.size))})
	case network.RoundRobin:
		s.firings = append(s.firings, Firing{Process: t.inTurn()})
	default:
		for len(s.firings) == 0 {
			for j := range t.privileged.all {
				if s.Daemon == network.Synchronous || random.IntN(2) != 0 {
					s.firings = append(s.firings, Firing{Process: j})
				}
			}
		}
	}
	for i := range s.firings {
		f, first := &s.firings[i], len(s.draws)
		f.Rule = s.rules.FirstEnabled(t.Config, f.Process)
		for _, draw := range s.drawsOf[f.Rule] {
			s.draws = append(s.draws, s.draw(draw, random))
		}
		f.Draws = s.draws[first:]
	}
	return s.firings
}

// inTurn is the round-robin daemon's choice: the first privileged process after the last one chosen.
func (t *Trial) inTurn() int {
	return t.privileged.nth(t.privileged.below(t.last+1) % t.privileged.size)
}

// draw returns a random value of one of the system's draws.
func (s *Stepper) draw(draw int, random *rand.Rand) int64 {
	if s.chances[draw] == nil {
		return random.Int64N(s.System.Draws[draw].Size)
	}
	value, rest := 0, random.Float64()
	for i, chance := range s.chances[draw] {
		if chance > 0 && rest >= 0 {
			value, rest = i, rest-chance
		}
	}
	return int64(value)
}

// Allows checks that the daemon can choose the processes of some firings, which are in rising order,
// and that each rule is enabled and can draw the values given. The round-robin daemon of a
// verification may stand anywhere at the start, so its first choice is free.
func (t *Trial) Allows(firings []Firing) error {
	s := t.stepper
	for i, f := range firings {
		if i > 0 && f.Process == firings[i-1].Process {
			return fmt.Errorf("process %d fires twice", f.Process)
		}
		if err := t.canFire(f); err != nil {
			return err
		}
	}
	switch single := s.Daemon == network.Central || s.Daemon == network.RoundRobin; {
	case len(firings) == 0:
		return fmt.Errorf("the %s daemon chooses at least one process a step", s.Daemon)
	case single && len(firings) > 1:
		return fmt.Errorf("the %s daemon chooses one process a step", s.Daemon)
	case s.Daemon == network.RoundRobin && t.last >= 0 && firings[0].Process != t.inTurn():
		return fmt.Errorf("it is the turn of process %d", t.inTurn())
	case s.Daemon == network.Synchronous && len(firings) != t.privileged.size:
		return fmt.Errorf("the synchronous daemon fires all the privileged processes, which are %v", t.Privileged())
	}
	return nil
}

// canFire checks that a firing's rule is enabled, and that its draws are possible.
func (t *Trial) canFire(f Firing) error {
	s := t.stepper
	rule, draws := s.System.Rules[f.Rule].Name, s.drawsOf[f.Rule]
	switch {
	case !slices.Contains(t.Enabled(f.Process), f.Rule):
		return fmt.Errorf("rule %s is not enabled at process %d", rule, f.Process)
	case len(f.Draws) != len(draws):
		return fmt.Errorf("rule %s makes %d draws, not %d", rule, len(draws), len(f.Draws))
	}
	for i, value := range f.Draws {
		if d := s.System.Draws[draws[i]]; value < 0 || value >= d.Size || d.Chance(value).Sign() == 0 {
			return fmt.Errorf("the draw cannot give %d", value)
		}
	}
	return nil
}
