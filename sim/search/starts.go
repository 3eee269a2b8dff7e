package search

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// starts moves among the configurations in which a setup's trials can begin.
type starts struct {
	*stepper.Stepper
	condition *network.Evaluator // its invariant is what a start must keep
}

func newStarts(s *stepper.Stepper) starts {
	if s.Drawn != nil {
		return starts{s, s.Drawn.System.NewEvaluator()}
	}
	return starts{s, s.System.NewEvaluator()}
}

// fixed reports whether there is only one start.
func (s starts) fixed() bool { return s.Start != nil && s.Faults == 0 }

// near returns a possible start that differs a little from c, or else a new one.
func (s starts) near(ctx context.Context, c network.Config, random *rand.Rand) (network.Config, error) {
	const tries = 20
	if s.Drawn != nil && (s.Faults > 0 || slices.Contains(s.Drawn.Uniform, false)) {
		return s.FirstConfig(ctx, random)
	}
	changed := make(network.Config, len(c))
	for range tries {
		copy(changed, c)
		for s.change(changed, random); random.IntN(4) == 0; {
			s.change(changed, random)
		}
		if !slices.Equal(changed, c) && s.possible(changed) {
			return changed, nil
		}
	}
	return s.FirstConfig(ctx, random)
}

func (s starts) possible(c network.Config) bool {
	vars, struck := len(s.System.Vars), 0
	for j := range s.System.N {
		for v, variable := range s.System.Vars {
			if value := c[j*vars+v]; !variable.Domain(j).Contains(value) ||
				variable.Identifier && s.Start != nil && value != s.Start[j*vars+v] {
				return false
			}
		}
		if s.Start != nil && !slices.Equal(c[j*vars:][:vars], s.Start[j*vars:][:vars]) {
			struck++
		}
	}
	return struck <= s.Faults && s.condition.Invariant(c)
}

// change alters one variable at one process, or along a stretch of them. The worst starts of many
// protocols are regular, so it also repeats patterns and continues progressions.
func (s starts) change(c network.Config, random *rand.Rand) {
	system, vars := s.System, len(s.System.Vars)
	v, j, direction := random.IntN(vars), random.IntN(system.N), 1-2*random.IntN(2)
	variable, length := system.Vars[v], 1
	if random.IntN(2) == 0 {
		length += random.IntN(1 + random.IntN(system.N))
	}
	// Places are counted along the stretch, and values by their rank in the domain.
	cell := func(place int) *int64 { return &c[system.Neighbour(j, place*direction)*vars+v] }
	domain := func(place int) network.Domain { return variable.Domain(system.Neighbour(j, place*direction)) }
	get := func(place int) int64 { return domain(place).Index(*cell(place)) }
	set := func(place int, rank int64) {
		size := domain(place).Size()
		*cell(place) = domain(place).At((rank%size + size) % size)
	}
	small := random.Int64N(3) - 1
	switch kind := random.IntN(8); {
	case variable.Identifier || kind == 0:
		other := 1 + random.IntN(length)
		if a, b := *cell(0), *cell(other); domain(0).Contains(b) && domain(other).Contains(a) {
			*cell(0), *cell(other) = b, a
		}
	case kind <= 2:
		set(0, random.Int64N(domain(0).Size()))
	case kind == 3:
		shift := [...]int64{1, -1, random.Int64N(domain(0).Size())}[random.IntN(3)]
		for place := range length {
			set(place, get(place)+shift)
		}
	case kind == 4:
		for place := range length {
			set(place, get(place-1)+small)
		}
	case kind == 5:
		period := 1 + random.IntN(3)
		for place := range length {
			set(place, get(place-1)+get(place-period)-get(place-period-1))
		}
	default: // the stretch slides one place, with all its variables or with one
		for other := range system.Vars {
			if kind == 6 && !system.Vars[other].Identifier {
				v, variable = other, system.Vars[other]
			} else if other != v {
				continue
			}
			for place := range length {
				set(place, get(place+1))
			}
		}
	}
}
