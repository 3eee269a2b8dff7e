package bind

import (
	"math/big"
	"slices"

	"example.org/settle/sim/protocol/internal/rulefile"
	"example.org/settle/sim/topology"
)

// AllowsProcesses reports whether n is a whole number from 2 to MaxProcesses.
func AllowsProcesses(n *big.Rat) bool {
	return n.IsInt() && n.Cmp(big.NewRat(2, 1)) >= 0 && n.Cmp(big.NewRat(MaxProcesses, 1)) <= 0
}

// Default returns the value of a parameter's default, which may read the earlier parameters.
func Default(p *rulefile.Protocol, earlier rulefile.Params, g *topology.Graph, e rulefile.Expression) (*big.Rat, error) {
	b := newBinder(p, earlier, g)
	leave := b.enter(e)
	number, fixed := b.numberOf(b.compile(e.Tree, scope{}))
	if !fixed {
		b.failf("a default can read only earlier parameters")
	}
	if leave(); b.Err != nil {
		return nil, b.failure
	}
	return new(big.Rat).Set(number.Rat()), nil
}

// FirstFalse returns the index of the first condition on the parameters that does not hold, or -1.
// A condition that was left out holds.
func FirstFalse(p *rulefile.Protocol, params rulefile.Params, g *topology.Graph, conditions ...rulefile.Expression) (int, error) {
	b := newBinder(p, params, g)
	i := slices.IndexFunc(conditions, func(e rulefile.Expression) bool {
		defer b.enter(e)()
		return e.Tree != nil && b.fixed(b.condition(e.Tree, scope{}), e.Tree) != 1 || b.Err != nil
	})
	return i, b.failure
}
