package stepper

import (
	"cmp"
	"context"
	"math/rand/v2"

	"example.org/settle/sim/network"
)

// maxStartValues bounds the values drawn in the search for one start that keeps the invariant.
const maxStartValues = 10_000_000

// Begin returns a trial at the setup's start, with its faults struck.
func (s *Stepper) Begin(ctx context.Context, random *rand.Rand) (*Trial, error) {
	c, err := s.FirstConfig(ctx, random)
	if err != nil {
		return nil, err
	}
	return s.At(c), nil
}

// FirstConfig draws the configuration in which a trial begins, with its faults struck.
func (s *Stepper) FirstConfig(ctx context.Context, random *rand.Rand) (network.Config, error) {
	system := s.System
	c := system.Zero()
	copy(c, s.Start)
	for tries, found := 0, s.Start != nil; !found; tries++ {
		if tries*len(c) > maxStartValues || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), network.ErrRareStart)
		}
		var err error
		if found, err = s.tryStart(c, random); err != nil {
			return nil, err
		}
	}
	for _, j := range random.Perm(system.N)[:s.Faults] {
		s.scramble(c, j, nil, random)
	}
	return c, nil
}

// tryStart draws a configuration into c, and reports whether it meets the start's condition.
func (s *Stepper) tryStart(c network.Config, random *rand.Rand) (bool, error) {
	var uniform []bool
	if s.Drawn != nil {
		uniform = s.Drawn.Uniform
		copy(c, s.System.Zero())
	}
	for j := range s.System.N {
		s.scramble(c, j, uniform, random)
	}
	for v, variable := range s.System.Vars {
		if variable.Identifier && (uniform == nil || uniform[v]) {
			for j, id := range random.Perm(s.System.N) {
				c[j*len(s.System.Vars)+v] = int64(id)
			}
		}
	}
	if s.Drawn == nil {
		return s.rules.Invariant(c), nil
	}
	if s.starter == nil {
		s.starter = New(network.Setup{System: s.Drawn.System})
	}
	for j := range s.System.N {
		s.starter.drawFor(Firing{Process: j}, c, random)
		if _, err := s.starter.rules.Fire(0, c, c, j, s.starter.values); err != nil {
			return false, err
		}
	}
	return s.starter.rules.Invariant(c), nil
}

// scramble gives process j random values of some variables, or of all for nil. It leaves identifiers alone.
func (s *Stepper) scramble(c network.Config, j int, some []bool, random *rand.Rand) {
	for v, variable := range s.System.Vars {
		if !variable.Identifier && (some == nil || some[v]) {
			c[j*len(s.System.Vars)+v] = variable.Domain(j).At(random.Int64N(variable.Domain(j).Size()))
		}
	}
}
