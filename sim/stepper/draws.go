package stepper

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
)

// drawFor puts random values in s.values for the draws of a firing in c.
func (s *Stepper) drawFor(f Firing, c network.Config, random *rand.Rand) {
	for _, draw := range s.drawsOf[f.Rule] {
		if s.values[draw] = 0; !s.System.Draws[draw].Bounded {
			s.values[draw] = s.draw(draw, random)
		}
	}
	s.eachBounded(f, c, func(a network.Awaited) { s.values[a.Draw] = random.Int64N(a.Size) })
}

// eachBounded visits the draws that a firing reads and whose sizes the state decides. The others must be in s.values.
func (s *Stepper) eachBounded(f Firing, c network.Config, visit func(network.Awaited)) {
	left := 0
	for _, draw := range s.drawsOf[f.Rule] {
		if s.made[draw] = !s.System.Draws[draw].Bounded; !s.made[draw] {
			left++
		}
	}
	for ; left > 0; left-- {
		next := s.rules.NextDraw(f.Rule, c, f.Process, s.values, s.made)
		if next.Draw < 0 {
			return
		}
		s.made[next.Draw] = true
		visit(next)
	}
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

// checkDraws checks that a firing in c can draw the values that it names.
func (s *Stepper) checkDraws(f Firing, c network.Config) (err error) {
	draws := s.drawsOf[f.Rule]
	if len(f.Draws) != len(draws) {
		return fmt.Errorf("rule %s makes %d draws, not %d", s.System.Rules[f.Rule].Name, len(draws), len(f.Draws))
	}
	for i, value := range f.Draws {
		if d := s.System.Draws[draws[i]]; value < 0 || value >= d.Size || d.Chance(value).Sign() == 0 {
			return fmt.Errorf("the draw cannot give %d", value)
		}
		s.values[draws[i]] = value
	}
	s.eachBounded(f, c, func(a network.Awaited) {
		if s.values[a.Draw] = f.Draws[slices.Index(draws, a.Draw)]; s.values[a.Draw] >= a.Size && err == nil {
			err = fmt.Errorf("the draw cannot give %d: there are %d to choose from", s.values[a.Draw], a.Size)
		}
	})
	return err
}
