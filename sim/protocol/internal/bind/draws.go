package bind

import (
	"math/big"
	"slices"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
)

const (
	maxDrawSize  = 1 << 32
	maxPickSizes = 1024 // different numbers of values that one choice can be among
)

// draw adds a random draw to the system, and returns the node that reads it.
func (b *binder) draw(d network.Draw, s scope) network.NodeID {
	switch {
	case !b.mayDraw:
		return b.failf("only a rule's set can hold a draw")
	case s.place != place{}:
		return b.failf("a process cannot read its neighbour's draws")
	case d.Size > maxDrawSize:
		return b.failf("a draw needs more than the limit of 2^32 values")
	}
	b.system.Draws = append(b.system.Draws, d)
	return b.Leaf(network.Node{Op: network.OpDraw, Ref: len(b.system.Draws) - 1, Span: network.Span{Hi: d.Size - 1}})
}

// below draws from 0..bound-1, where the state decides the bound.
func (b *binder) below(bound network.NodeID, s scope) network.NodeID {
	most, fixed := b.Nodes[bound].Hi, b.Nodes[bound].Op == network.OpConst
	if most <= 1 {
		return no
	}
	id := b.draw(network.Draw{Size: most, Bounded: !fixed}, s)
	if fixed || b.Err != nil {
		return id
	}
	return b.Leaf(network.Node{Op: network.OpBelow, A: bound, Ref: b.Nodes[id].Ref, Span: b.Nodes[id].Span})
}

// coin is true with the chance that n gives.
func (b *binder) coin(n *expr.Node, s scope) network.NodeID {
	varies := func(n *expr.Node) bool {
		_, fixed := b.numberOf(b.compile(n, s))
		return !fixed
	}
	if n.Kind == expr.Operator && n.Name == "/" && slices.ContainsFunc(n.Args, varies) || varies(n) {
		return b.failf("the chance `%v` must depend on the parameters alone; write c ? coin(p) : coin(q), or "+
			"uniform(1..b) <= a for a/b", n)
	}
	number, _ := b.numberOf(b.compile(n, s))
	if b.Err != nil {
		return no
	}
	p := number.Rat()
	switch q := new(big.Rat).Sub(big.NewRat(1, 1), p); {
	case p.Sign() < 0 || q.Sign() < 0:
		return b.failf("the chance `%v` is %v; it must be from 0 to 1", n, number)
	case p.Sign() == 0:
		return no
	case q.Sign() == 0:
		return yes
	case p.Cmp(q) == 0:
		return b.draw(network.Draw{Size: 2}, s)
	default:
		return b.draw(network.Draw{Size: 2, Chances: []*big.Rat{q, p}}, s)
	}
}

// uniform draws a member of a set. A set that depends on the state goes through pick.
func (b *binder) uniform(n *expr.Node, s scope) network.NodeID {
	set := b.set(n, s)
	d, fixed := b.candidates(set)
	switch {
	case d == nil:
		return b.failf("uniform over `%v`, which is empty", n)
	case len(set) == 1 && b.Nodes[set[0].lo].Hi <= b.Nodes[set[0].hi].Lo && b.followsEdges(set[0].hi):
		return b.Add(set[0].lo, b.below(b.Add(b.Subtract(set[0].hi, set[0].lo), yes), s)) // as 0..degree: no loop is needed
	case !fixed:
		var members, present []network.NodeID
		add := func(v, here network.NodeID) { members, present = append(members, v), append(present, here) }
		if b.each(set, n, add); b.Err != nil {
			return no
		}
		return b.pick(members, present, s)
	}
	index := b.draw(network.Draw{Size: d.Size()}, s)
	result, below := b.Add(index, b.Constant(d[0].Lo)), d[0].Size()
	for _, span := range d[1:] {
		result = b.Choose(b.Less(index, b.Constant(below)), result, b.Add(index, b.Constant(span.Lo-below)))
		below += span.Size()
	}
	return result
}

// pick chooses uniformly among the members whose condition holds. If none does, it gives the highest member plus 1.
func (b *binder) pick(members, conditions []network.NodeID, s scope) network.NodeID {
	rank, fewest := b.rank(b.Sum(conditions), s)
	chosen, seen := make([]network.NodeID, len(members)), no
	for i, condition := range conditions {
		seen = b.Add(seen, condition)
		chosen[i] = b.Less(rank, seen)
	}
	if fewest > 0 {
		chosen[len(chosen)-1] = yes
	}
	return b.first(members, chosen)
}

// rank draws a number below a count, and returns the least that the count can be. On a ring the count
// takes few values, and has a draw of a fixed size for each, which the sampler makes more cheaply.
func (b *binder) rank(count network.NodeID, s scope) (rank network.NodeID, fewest int64) {
	if b.followsEdges(count) {
		return b.below(count, s), b.Nodes[count].Lo
	}
	possible := b.possible(count)
	if len(possible) > maxPickSizes {
		return b.failf("the number of values to choose from can be any of %d, past the limit of %d", len(possible),
			maxPickSizes), 0
	}
	for _, size := range possible {
		if size > 1 && rank == no {
			rank = b.draw(network.Draw{Size: size}, s)
		} else if size > 1 {
			rank = b.Choose(b.Equal(count, b.Constant(size)), b.draw(network.Draw{Size: size}, s), rank)
		}
	}
	if slices.Contains(possible, 1) {
		rank = b.Choose(b.Equal(count, yes), no, rank)
	}
	return rank, possible[0]
}

// followsEdges reports whether a node reads the graph.
func (b *binder) followsEdges(id network.NodeID) bool {
	b.system.Nodes = b.Nodes
	return slices.ContainsFunc(b.system.Needs(id), func(id network.NodeID) bool { return b.Nodes[id].Op.IsLink() })
}

// possible returns, in rising order, values that include all that a count can take.
func (b *binder) possible(count network.NodeID) []int64 {
	const budget = 5e6
	span := b.Nodes[count].Span
	seen := make([]bool, span.Hi+1)
	work := 0
	if b.Err == nil && b.Traits[count]&dag.Global == 0 {
		work = b.system.EachNeighbourhood([]network.NodeID{count}, false, budget,
			func(e *network.Evaluator, c network.Config, j int, draws []int64) bool {
				seen[e.Value(count, c, j, draws)] = true
				return true
			})
	}
	b.spend(work / 10)
	var values []int64
	for v := span.Lo; v <= span.Hi; v++ {
		if seen[v] || work == 0 {
			values = append(values, v)
		}
	}
	return values
}
