package space

import (
	"iter"
	"math/big"
	"slices"

	"example.org/settle/sim/network"
)

// Subset is some configurations, no two alike.
type Subset struct {
	Count *big.Int
	All   iter.Seq[network.Config]
	// EveryTurn takes each of them with every place of the round-robin daemon's turn, and not just with process 0.
	EveryTurn bool
}

func (s *space) subsetStarts() starts {
	turns := 1
	if s.Inside.EveryTurn && s.turn != noMark {
		turns = s.n
	}
	each := func(yield func(key, *big.Rat) bool) error {
		for c := range s.Inside.All {
			k := s.encode(c)
			for j := range turns {
				if j > 0 {
					flip(k, (j-1)*s.slot+s.turn, 1)
					flip(k, j*s.slot+s.turn, 1)
				}
				if !yield(k, nil) {
					return nil
				}
			}
		}
		return nil
	}
	return starts{count: new(big.Int).Mul(s.Inside.Count, big.NewInt(int64(turns))), each: each}
}

// Config returns one of the configurations that a state stands for.
func (g *Graph) Config(state uint32) network.Config { return g.config(g.states.key(state)) }

// WalkFrom begins a run in any state. Unless that is a start, no trial need begin so.
func (g *Graph) WalkFrom(state uint32) *Walk { return &Walk{graph: g, at: g.states.key(state)} }

// Changes reports whether the step changes the configuration.
func (a Arc) Changes() bool {
	return slices.ContainsFunc(a.stepLister.picks, func(p pick) bool { return len(p.changes) > 0 })
}

// Surely returns a test of whether a step would end in a wanted state whatever it drew. It needs [Options.Adversary].
func (g *Graph) Surely(wanted func(state uint32) bool) func(Arc) bool {
	var tested uint64 // the action whose answer is known
	var answer bool
	to := make(key, g.words)
	var all func(options []option) bool
	all = func(options []option) bool {
		if len(options) == 0 {
			return wanted(g.number(to))
		}
		for i := range options[0].outcomes {
			g.apply(to, options[0].process, &options[0].outcomes[i])
			if !all(options[1:]) {
				return false
			}
			g.apply(to, options[0].process, &options[0].outcomes[i])
		}
		return true
	}
	return func(a Arc) bool {
		if s := a.stepLister; s.action != tested {
			copy(to, s.to)
			for _, p := range s.picks {
				g.apply(to, p.process, p.outcome) // undoes it
			}
			tested, answer = s.action, all(s.options)
		}
		return answer
	}
}
