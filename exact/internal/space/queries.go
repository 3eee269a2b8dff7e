package space

import (
	"context"
	"errors"
	"math"
	"math/big"

	"example.org/settle/exact/internal/markov"
)

// Configurations returns the number of configurations that runs start from, if they are equally likely.
func (g *Graph) Configurations() *big.Int { return new(big.Int).Set(g.weight.Num()) }

// Count returns the number of equally likely configurations that a start stands for.
func (g *Graph) Count(start uint32) *big.Int {
	if g.starts.orbits {
		canonizer, fixing := g.stepLister(0).canonizer, new(big.Int)
		canonizer.renamer.canonize(canonizer.least, g.states.key(start), fixing)
		return fixing.Quo(g.groupOrder(), fixing)
	}
	return big.NewInt(int64(math.Round(g.Start[start] * float64(g.Listed))))
}

// Steps returns the number of steps from all states, before those that lead to the same state are joined.
func (g *Graph) Steps() int64 { return g.transitions }

// ExactStart returns the start as a row of fractions.
func (g *Graph) ExactStart() (row []markov.ExactEdge) {
	shares := map[*big.Rat]*big.Rat{nil: new(big.Rat).Inv(g.weight)}
	_ = g.starts.each(func(k key, weight *big.Rat) bool { // it did not fail the first time
		if k != nil {
			if shares[weight] == nil {
				shares[weight] = new(big.Rat).Quo(weight, g.weight)
			}
			row = append(row, markov.ExactEdge{To: g.number(k), Num: shares[weight].Num(), Den: shares[weight].Denom()})
		}
		return true
	})
	return row
}

// ExactRow returns the steps from a state with their chances as fractions.
func (g *Graph) ExactRow(state uint32) (row []markov.ExactEdge) {
	s := g.stepLister(0)
	s.load(g.states.key(state))
	s.each(func() bool {
		num, den := s.exactChance()
		row = append(row, markov.ExactEdge{To: g.number(s.to), Cost: s.cost, Num: num, Den: den})
		return true
	})
	return row
}

// ErrPrivilegesVary ends a search under [Options.SamePrivileges].
var ErrPrivilegesVary = errors.New("the number of privileged processes changes")

func (g *Graph) privilegesAtStart() int {
	s := g.stepLister(0)
	s.load(g.states.key(0))
	return len(s.privileged)
}

// Placements counts the different sets of privileged processes in an unreduced
// graph, and returns the size of the first start's set too.
func (g *Graph) Placements(ctx context.Context) (count, atStart int, err error) {
	s, sets := g.stepLister(0), newKeyset((g.n+63)/64)
	set := make(key, sets.words)
	for state := 0; state < g.states.count && ctx.Err() == nil; state++ {
		s.load(g.states.key(uint32(state)))
		clear(set)
		for _, j := range s.privileged {
			flip(set, j, 1)
		}
		sets.add(set)
	}
	return sets.count, g.privilegesAtStart(), ctx.Err()
}
