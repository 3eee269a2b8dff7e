package stepper

import (
	"errors"
	"fmt"
	"math"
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
		for t.chooseSeveral(random); len(s.firings) == 0; {
			if s.Daemon == network.Distributed && s.Chance != nil {
				t.chooseGivenOne(random)
			} else {
				t.chooseSeveral(random)
			}
		}
	}
	for i := range s.firings {
		f, first := &s.firings[i], len(s.draws)
		f.Rule = s.rules.FirstEnabled(t.Config, f.Process)
		s.drawFor(*f, t.Config, random)
		for _, draw := range s.drawsOf[f.Rule] {
			s.draws = append(s.draws, s.values[draw])
		}
		f.Draws = s.draws[first:]
	}
	return s.firings
}

// chooseSeveral lets each privileged process decide whether it moves. Perhaps none does.
func (t *Trial) chooseSeveral(random *rand.Rand) {
	s := t.stepper
	for j := range t.privileged.all {
		if t.volunteers(j, random) {
			s.firings = append(s.firings, Firing{Process: j})
		}
	}
	if s.Daemon == network.LocallyCentral {
		s.firings = s.withoutNeighbours(s.firings)
	}
}

// chooseGivenOne makes the distributed daemon's choice at once, however small its chance p. Given that one of k
// processes moves, the first that does has a rank below i with the chance (1 - (1-p)^i) / (1 - (1-p)^k).
func (t *Trial) chooseGivenOne(random *rand.Rand) {
	s, k := t.stepper, t.privileged.size
	logStay := math.Log1p(-max(s.chance, 1e-200)) // below that, rounding alone tells chances apart
	first := min(k-1, int(math.Log1p(random.Float64()*math.Expm1(float64(k)*logStay))/logStay))
	for rank := first; rank < k; rank++ {
		if rank == first || random.Float64() < s.chance {
			s.firings = append(s.firings, Firing{Process: t.privileged.nth(rank)})
		}
	}
}

func (t *Trial) volunteers(j int, random *rand.Rand) bool {
	switch s := t.stepper; {
	case s.Daemon == network.Synchronous:
		return true
	case s.Daemon == network.LocallyCentral:
		rivals := 0
		for _, q := range s.System.Graph.Neighbours(j) {
			if t.privileged.has(int(q)) {
				rivals++
			}
		}
		return random.IntN(1<<network.VolunteerBits(rivals)) == 0
	case s.Chance != nil:
		return random.Float64() < s.chance
	}
	return random.IntN(2) != 0
}

// withoutNeighbours drops, in place, each firing that has a neighbour among the others.
func (s *Stepper) withoutNeighbours(firings []Firing) []Firing {
	s.stale = s.stale[:0]
	for _, f := range firings {
		s.isStale[f.Process], s.stale = true, append(s.stale, f.Process)
	}
	firings = slices.DeleteFunc(firings, func(f Firing) bool {
		return slices.ContainsFunc(s.System.Graph.Neighbours(f.Process), func(q int32) bool { return s.isStale[q] })
	})
	for _, j := range s.stale {
		s.isStale[j] = false
	}
	return firings
}

// inTurn is the round-robin daemon's choice: the first privileged process after the last one chosen.
func (t *Trial) inTurn() int {
	return t.privileged.nth(t.privileged.below(t.last+1) % t.privileged.size)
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
		if !slices.Contains(t.Enabled(f.Process), f.Rule) {
			return fmt.Errorf("rule %s is not enabled at process %d", s.System.Rules[f.Rule].Name, f.Process)
		}
		if err := s.checkDraws(f, t.Config); err != nil {
			return err
		}
	}
	switch {
	case len(firings) == 0:
		return fmt.Errorf("the %s daemon chooses at least one process a step", s.Daemon)
	case s.Daemon.OneMover() && len(firings) > 1:
		return fmt.Errorf("the %s daemon chooses one process a step", s.Daemon)
	case s.Daemon == network.RoundRobin && t.last >= 0 && firings[0].Process != t.inTurn():
		return fmt.Errorf("it is the turn of process %d", t.inTurn())
	case s.Daemon == network.Synchronous && len(firings) != t.privileged.size:
		return fmt.Errorf("the synchronous daemon fires all the privileged processes, which are %v", t.Privileged())
	case s.Daemon == network.LocallyCentral && len(s.withoutNeighbours(slices.Clone(firings))) < len(firings):
		return errors.New("the locally-central daemon never fires two neighbours together")
	}
	return nil
}
