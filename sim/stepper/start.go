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
	system := s.System
	c := system.Zero()
	scramble := func(j int) {
		for v, variable := range system.Vars {
			c[j*len(system.Vars)+v] = variable.Domain(j).At(random.Int64N(variable.Domain(j).Size()))
		}
	}
	copy(c, s.Start)
	for tries := 0; s.Start == nil && (tries == 0 || !s.rules.Invariant(c)); tries++ {
		if tries*len(c) > maxStartValues || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), network.ErrRareStart)
		}
		for j := range system.N {
			scramble(j)
		}
	}
	for _, j := range random.Perm(system.N)[:s.Faults] {
		scramble(j)
	}
	return s.At(c), nil
}
