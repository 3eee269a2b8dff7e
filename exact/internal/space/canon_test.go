package space

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/sim/protocol/protocoltest"
)

// The configurations repeat a short pattern, but for a few values, so that rotations tie for long.
func TestAllRotationsHaveOneOfThemAsTheirState(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, point := range []string{"israeli-jalfon n=%d", "token-balance k=5 n=%d", "kmutex-bi k=9 n=%d --unchecked"} {
		for _, n := range []int{12, 21, 64, 65, 128} {
			s := newSpace(protocoltest.Builtin(t, fmt.Sprintf(point, n)), Options{})
			s.findSymmetries()
			s.group = group{rotations: s.group.rotations}
			canonizer, vars := s.newCanonizer(), len(s.fields)
			for range 10 {
				c, period := protocoltest.Config(r, s.System), vars*(1+r.IntN(4))
				for at := period; at < len(c); at++ {
					if r.IntN(len(c)) > 0 {
						c[at] = c[at%period]
					}
				}
				want, found := slices.Clone(canonizer.of(s.encode(c))), false
				for range n {
					c = append(c[vars:], c[:vars]...)
					found = found || slices.Equal(s.config(want), c)
					if got := canonizer.of(s.encode(c)); !slices.Equal(got, want) {
						t.Fatalf("%v stands for %v, and %v for a rotation", got, c, want)
					}
				}
				if !found {
					t.Fatalf("%v is no rotation of %v", s.config(want), c)
				}
			}
		}
	}
}
