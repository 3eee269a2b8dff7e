package protocol

import (
	"errors"
	"fmt"
	"slices"

	"example.org/settle/sim/network"
)

const maxNodes = 500_000

var errTooLarge = errors.New("a value can pass the limit of ±2^60")

// traits says what the value of a node depends on.
type traits uint8

const (
	local  traits = 1 << iota // the process: its index or the state around it
	global                    // a total over the ring
	random                    // a draw
)

// graph builds nodes. It shares equal ones and folds what it can, since the
// sampler's speed goes by their number and width. It keeps its first error,
// after which its results mean nothing.
type graph struct {
	nodes  []network.Node
	traits []traits
	known  map[network.Node]network.NodeID // by the node without its span, which only a constant keeps
	err    error
}

// The first two nodes of a graph.
const no, yes network.NodeID = 0, 1

func newGraph() *graph {
	g := &graph{known: map[network.Node]network.NodeID{}}
	g.constant(0)
	g.constant(1)
	return g
}

func (g *graph) fail(err error) network.NodeID {
	if g.err == nil {
		g.err = err
	}
	return yes
}

func (g *graph) constant(value int64) network.NodeID {
	return g.leaf(network.Node{Span: network.Span{Lo: value, Hi: value}})
}

func (g *graph) valueOf(id network.NodeID) (int64, bool) {
	return g.nodes[id].Lo, g.nodes[id].Op == network.OpConst
}

func (g *graph) isTruth(id network.NodeID) bool { return g.nodes[id].Lo >= 0 && g.nodes[id].Hi <= 1 }

// leaf adds a node whose span is filled in.
func (g *graph) leaf(n network.Node) network.NodeID {
	if n.Lo < -maxValue || n.Hi > maxValue {
		return g.fail(errTooLarge)
	}
	key := n
	if key.Span = (network.Span{}); n.Lo == n.Hi {
		n = network.Node{Span: n.Span}
		key = n
	}
	if id, ok := g.known[key]; ok {
		return id
	}
	if len(g.nodes) >= maxNodes {
		return g.fail(fmt.Errorf("the rules unroll to more than the limit of %d operations", maxNodes))
	}
	var t traits
	for _, operand := range n.Operands() {
		t |= g.traits[operand]
	}
	switch n.Op {
	case network.OpRead, network.OpIndex:
		t = local
	case network.OpDraw:
		t = random
	case network.OpTotal:
		t = global
	}
	id := network.NodeID(len(g.nodes))
	g.nodes, g.traits, g.known[key] = append(g.nodes, n), append(g.traits, t), id
	return id
}

// operation adds a node as it is, with the span that its operands give it.
func (g *graph) operation(op network.Op, a, b, c network.NodeID) network.NodeID {
	n := network.Node{Op: op, A: a, B: b, C: c}
	if n.Span = spanOf(op, g.nodes[a].Span, g.nodes[b].Span, g.nodes[c].Span); op == network.OpIf {
		n.Span = g.branchSpan(a, true, b).Hull(g.branchSpan(a, false, c))
	}
	return g.leaf(n)
}

// ordered puts the operands of a symmetric operation in one order, a constant last.
func (g *graph) ordered(a, b network.NodeID) (network.NodeID, network.NodeID) {
	_, aFixed := g.valueOf(a)
	_, bFixed := g.valueOf(b)
	if aFixed && !bFixed || aFixed == bFixed && a > b {
		return b, a
	}
	return a, b
}

// shifted splits a node into a rest and a constant that is added to it.
func (g *graph) shifted(id network.NodeID) (rest network.NodeID, shift int64) {
	if n := g.nodes[id]; n.Op == network.OpAdd && g.nodes[n.B].Op == network.OpConst {
		return n.A, g.nodes[n.B].Lo
	}
	return id, 0
}

func (g *graph) add(a, b network.NodeID) network.NodeID {
	a, b = g.ordered(a, b)
	if k, ok := g.valueOf(b); ok {
		rest, shift := g.shifted(a)
		if a, b = rest, g.constant(k+shift); b == no {
			return a
		}
	}
	return g.operation(network.OpAdd, a, b, 0)
}

func (g *graph) subtract(a, b network.NodeID) network.NodeID {
	switch k, ok := g.valueOf(b); {
	case ok:
		return g.add(a, g.constant(-k))
	case a == b:
		return no
	case a == yes && g.isTruth(b):
		return g.not(b)
	}
	return g.operation(network.OpSub, a, b, 0)
}

func (g *graph) multiply(a, b network.NodeID) network.NodeID {
	switch a, b = g.ordered(a, b); {
	case b == yes:
		return a
	case g.isTruth(a):
		return g.choose(a, b, no)
	case g.isTruth(b):
		return g.choose(b, a, no)
	}
	return g.operation(network.OpMul, a, b, 0)
}

// divide and modulo need a divisor that is always 1 or more.
func (g *graph) divide(a, b network.NodeID) network.NodeID {
	if b == yes {
		return a
	}
	return g.operation(network.OpDiv, a, b, 0)
}

func (g *graph) modulo(a, b network.NodeID) network.NodeID {
	m, fixed := g.valueOf(b)
	if quotient := spanOf(network.OpDiv, g.nodes[a].Span, g.nodes[b].Span, network.Span{}); quotient.Size() == 1 && (fixed || quotient.Lo == 0) {
		return g.add(a, g.constant(-quotient.Lo*m))
	}
	if fixed && m == 2 {
		if rest, shift := g.shifted(a); g.isTruth(rest) {
			return g.choose(g.constant(shift&1), g.not(rest), rest)
		}
	}
	return g.operation(network.OpMod, a, b, 0)
}

func (g *graph) equal(a, b network.NodeID) network.NodeID {
	a, b = g.ordered(a, b)
	if k, ok := g.valueOf(b); ok {
		rest, shift := g.shifted(a)
		a, b = rest, g.constant(k-shift)
	}
	switch {
	case a == b:
		return yes
	case b == yes && g.isTruth(a):
		return a
	case b == no && g.isTruth(a):
		return g.not(a)
	}
	return g.operation(network.OpEqual, a, b, 0)
}

// less gives tests against a constant one form, so that x >= 1 and x != 0 are one node.
func (g *graph) less(a, b network.NodeID) network.NodeID {
	k, bFixed := g.valueOf(b)
	switch low, aFixed := g.valueOf(a); {
	case a == b:
		return no
	case aFixed && !bFixed:
		return g.not(g.less(b, g.constant(low+1)))
	case !bFixed:
	case k == g.nodes[a].Lo+1:
		return g.equal(a, g.constant(k-1))
	case k == g.nodes[a].Hi:
		return g.not(g.equal(a, b))
	default:
		rest, shift := g.shifted(a)
		a, b = rest, g.constant(k-shift)
	}
	return g.operation(network.OpLess, a, b, 0)
}

func (g *graph) not(a network.NodeID) network.NodeID {
	if g.nodes[a].Op == network.OpNot {
		return g.nodes[a].A
	}
	return g.operation(network.OpNot, a, 0, 0)
}

func (g *graph) opposite(a, b network.NodeID) bool {
	return g.nodes[a].Op == network.OpNot && g.nodes[a].A == b || g.nodes[b].Op == network.OpNot && g.nodes[b].A == a
}

func (g *graph) and(a, b network.NodeID) network.NodeID {
	x, aNowhere := g.nowhere(a)
	if y, bNowhere := g.nowhere(b); aNowhere && bNowhere {
		return g.equal(g.leaf(network.Node{Op: network.OpTotal, A: g.or(x, y), Span: g.nodes[g.nodes[a].A].Span}), no)
	}
	return g.connect(network.OpAnd, no, a, b)
}

// nowhere returns x if a says that the truth value x holds at no process.
func (g *graph) nowhere(a network.NodeID) (x network.NodeID, ok bool) {
	n := g.nodes[a]
	total := g.nodes[n.A]
	return total.A, n.Op == network.OpEqual && n.B == no && total.Op == network.OpTotal && g.isTruth(total.A)
}

func (g *graph) or(a, b network.NodeID) network.NodeID { return g.connect(network.OpOr, yes, a, b) }

// connect builds an and or an or, whose value is decisive if either operand's is.
func (g *graph) connect(op network.Op, decisive, a, b network.NodeID) network.NodeID {
	switch a, b = g.ordered(a, b); {
	case a == decisive, b == decisive, g.opposite(a, b):
		return decisive
	case a == b, b == yes, b == no:
		return a
	}
	return g.operation(op, a, b, 0)
}

func (g *graph) choose(condition, a, b network.NodeID) network.NodeID {
	switch {
	case condition == yes, a == b:
		return a
	case condition == no:
		return b
	case g.nodes[condition].Op == network.OpNot:
		return g.choose(g.not(condition), b, a)
	case !g.isTruth(a) || !g.isTruth(b):
	case a == yes, a == condition:
		return g.or(condition, b)
	case a == no:
		return g.and(g.not(condition), b)
	case b == yes:
		return g.or(g.not(condition), a)
	case b == no, b == condition:
		return g.and(condition, a)
	}
	return g.operation(network.OpIf, condition, a, b)
}

func (g *graph) lesser(a, b network.NodeID) network.NodeID  { return g.choose(g.less(a, b), a, b) }
func (g *graph) greater(a, b network.NodeID) network.NodeID { return g.choose(g.less(a, b), b, a) }

// sum adds in pairs, which keeps most of the partial sums narrow.
func (g *graph) sum(terms []network.NodeID) network.NodeID {
	switch half := len(terms) / 2; len(terms) {
	case 0:
		return no
	case 1:
		return terms[0]
	default:
		return g.add(g.sum(terms[:half]), g.sum(terms[half:]))
	}
}

// replace returns a node with others put for some that it reads. It adds to the map.
func (g *graph) replace(id network.NodeID, with map[network.NodeID]network.NodeID) network.NodeID {
	if done, ok := with[id]; ok {
		return done
	}
	n := g.nodes[id]
	if g.traits[id]&global == 0 || n.Op == network.OpTotal {
		return id
	}
	a, b := g.replace(n.A, with), g.replace(n.B, with)
	switch n.Op {
	case network.OpNot:
		with[id] = g.not(a)
	case network.OpIf:
		with[id] = g.choose(a, b, g.replace(n.C, with))
	default:
		with[id] = map[network.Op]func(a, b network.NodeID) network.NodeID{
			network.OpAdd: g.add, network.OpSub: g.subtract, network.OpMul: g.multiply, network.OpDiv: g.divide, network.OpMod: g.modulo,
			network.OpEqual: g.equal, network.OpLess: g.less, network.OpAnd: g.and, network.OpOr: g.or,
		}[n.Op](a, b)
	}
	return with[id]
}

// prune returns the nodes that the roots need and the draws that those read, and renumbers the roots.
func (g *graph) prune(roots []*network.NodeID, draws []network.Draw) (nodes []network.Node, used []network.Draw) {
	needed := make([]bool, len(g.nodes))
	for _, root := range roots {
		needed[*root] = true
	}
	for id, n := range slices.Backward(g.nodes) {
		for _, operand := range n.Operands() {
			needed[operand] = needed[operand] || needed[id]
		}
	}
	renumbered := make([]network.NodeID, len(g.nodes)) // 0, which operands not taken hold, stays 0
	for id, n := range g.nodes {
		if !needed[id] {
			continue
		}
		if n.Op == network.OpDraw {
			used = append(used, draws[n.Ref])
			n.Ref = len(used) - 1
		}
		n.A, n.B, n.C = renumbered[n.A], renumbered[n.B], renumbered[n.C]
		renumbered[id], nodes = network.NodeID(len(nodes)), append(nodes, n)
	}
	for _, root := range roots {
		*root = renumbered[*root]
	}
	return nodes, used
}
