// Package dag builds the integer operations of a [network.System], simplifies them and bounds their values.
//
// It knows nothing of rule files. The bounds come from interval arithmetic, and decide how many bits
// the sampler spends on each value.
package dag

import (
	"errors"
	"fmt"
	"slices"

	"example.org/settle/sim/network"
)

const maxNodes = 500_000

// ErrTooLarge says that the bounds of a node pass MaxValue.
var ErrTooLarge = errors.New("a value can pass the limit of ±2^60")

// Traits says what the value of a node depends on.
type Traits uint8

// The traits.
const (
	Local  Traits = 1 << iota // the process: its index or the state around it
	Global                    // a total over the ring
	Random                    // a draw
)

// Builder builds a directed acyclic graph (DAG) of integer operations. Equal nodes are shared, and each method
// simplifies what it can, since the sampler's speed depends on the number of nodes and the widths of their values.
// After the first error, which stays in Err, the results mean nothing.
type Builder struct {
	Nodes  []network.Node
	Traits []Traits
	known  map[network.Node]network.NodeID // by the node without its span, which only a constant keeps
	Err    error
}

// False and True are the first two nodes, the constants 0 and 1.
const (
	False network.NodeID = iota
	True
)

// NewBuilder returns a builder that holds the nodes False and True.
func NewBuilder() *Builder {
	d := &Builder{known: map[network.Node]network.NodeID{}}
	d.Constant(0)
	d.Constant(1)
	return d
}

// Fail records an error, unless there is one already, and returns a node to go on with.
func (d *Builder) Fail(err error) network.NodeID {
	if d.Err == nil {
		d.Err = err
	}
	return True
}

// Constant returns the node of a number.
func (d *Builder) Constant(value int64) network.NodeID {
	return d.Leaf(network.Node{Span: network.Span{Lo: value, Hi: value}})
}

// ValueOf returns a node's value, if it is a constant.
func (d *Builder) ValueOf(id network.NodeID) (int64, bool) {
	return d.Nodes[id].Lo, d.Nodes[id].Op == network.OpConst
}

// IsTruth reports whether a node can only be 0 or 1.
func (d *Builder) IsTruth(id network.NodeID) bool { return d.Nodes[id].Lo >= 0 && d.Nodes[id].Hi <= 1 }

// Leaf adds a node whose span is filled in, or finds an equal one. A node with one possible value becomes a
// constant.
func (d *Builder) Leaf(n network.Node) network.NodeID {
	if n.Lo < -MaxValue || n.Hi > MaxValue {
		return d.Fail(ErrTooLarge)
	}
	key := n
	if key.Span = (network.Span{}); n.Lo == n.Hi {
		n = network.Node{Span: n.Span}
		key = n
	}
	if id, ok := d.known[key]; ok {
		return id
	}
	if len(d.Nodes) >= maxNodes {
		return d.Fail(fmt.Errorf("the rules unroll to more than the limit of %d operations", maxNodes))
	}
	var t Traits
	for _, operand := range n.Operands() {
		t |= d.Traits[operand]
	}
	switch n.Op {
	case network.OpRead, network.OpIndex, network.OpLoop:
		t = Local
	case network.OpReadAt, network.OpDegree:
		t |= Local
	case network.OpBelow:
		t |= Random
	case network.OpDraw:
		t = Random
	case network.OpTotal:
		t = Global
	}
	id := network.NodeID(len(d.Nodes))
	d.Nodes, d.Traits, d.known[key] = append(d.Nodes, n), append(d.Traits, t), id
	return id
}

// operation adds a node as it is, with the span that its operands give it.
func (d *Builder) operation(op network.Op, a, b, c network.NodeID) network.NodeID {
	n := network.Node{Op: op, A: a, B: b, C: c}
	if n.Span = SpanOf(op, d.Nodes[a].Span, d.Nodes[b].Span, d.Nodes[c].Span); op == network.OpIf {
		n.Span = d.branchSpan(a, true, b).Hull(d.branchSpan(a, false, c))
	}
	return d.Leaf(n)
}

// ordered puts the operands of a symmetric operation in one order, a constant last.
func (d *Builder) ordered(a, b network.NodeID) (network.NodeID, network.NodeID) {
	_, aFixed := d.ValueOf(a)
	_, bFixed := d.ValueOf(b)
	if aFixed && !bFixed || aFixed == bFixed && a > b {
		return b, a
	}
	return a, b
}

// shifted splits a node into a rest and a constant that is added to it.
func (d *Builder) shifted(id network.NodeID) (rest network.NodeID, shift int64) {
	if n := d.Nodes[id]; n.Op == network.OpAdd && d.Nodes[n.B].Op == network.OpConst {
		return n.A, d.Nodes[n.B].Lo
	}
	return id, 0
}

// Add returns a + b. Constants are gathered, so that (x+1)+2 is x+3.
func (d *Builder) Add(a, b network.NodeID) network.NodeID {
	a, b = d.ordered(a, b)
	if k, ok := d.ValueOf(b); ok {
		rest, shift := d.shifted(a)
		if a, b = rest, d.Constant(k+shift); b == False {
			return a
		}
	}
	return d.operation(network.OpAdd, a, b, 0)
}

// Subtract returns a - b.
func (d *Builder) Subtract(a, b network.NodeID) network.NodeID {
	switch k, ok := d.ValueOf(b); {
	case ok:
		return d.Add(a, d.Constant(-k))
	case a == b:
		return False
	case a == True && d.IsTruth(b):
		return d.Not(b)
	}
	return d.operation(network.OpSub, a, b, 0)
}

// Multiply returns a * b. A product with a truth value becomes a choice, which needs no multiplier.
func (d *Builder) Multiply(a, b network.NodeID) network.NodeID {
	switch a, b = d.ordered(a, b); {
	case b == True:
		return a
	case d.IsTruth(a):
		return d.Choose(a, b, False)
	case d.IsTruth(b):
		return d.Choose(b, a, False)
	}
	return d.operation(network.OpMul, a, b, 0)
}

// Divide returns floor(a / b). The divisor must always be 1 or more.
func (d *Builder) Divide(a, b network.NodeID) network.NodeID {
	if b == True {
		return a
	}
	return d.operation(network.OpDiv, a, b, 0)
}

// Modulo returns a - b*floor(a / b), for b >= 1. Where the bounds fix the quotient, no division is left.
func (d *Builder) Modulo(a, b network.NodeID) network.NodeID {
	m, fixed := d.ValueOf(b)
	quotient := SpanOf(network.OpDiv, d.Nodes[a].Span, d.Nodes[b].Span, network.Span{})
	if quotient.Size() == 1 && (fixed || quotient.Lo == 0) {
		return d.Add(a, d.Constant(-quotient.Lo*m))
	}
	if fixed && m == 2 {
		if rest, shift := d.shifted(a); d.IsTruth(rest) {
			return d.Choose(d.Constant(shift&1), d.Not(rest), rest)
		}
	}
	return d.operation(network.OpMod, a, b, 0)
}

// Equal returns a == b. A constant that is added to a moves to the other side.
func (d *Builder) Equal(a, b network.NodeID) network.NodeID {
	a, b = d.ordered(a, b)
	if k, ok := d.ValueOf(b); ok {
		rest, shift := d.shifted(a)
		a, b = rest, d.Constant(k-shift)
	}
	switch {
	case a == b:
		return True
	case b == True && d.IsTruth(a):
		return a
	case b == False && d.IsTruth(a):
		return d.Not(a)
	}
	return d.operation(network.OpEqual, a, b, 0)
}

// Less returns a < b. Tests against a constant get one form, so that x >= 1 and x != 0 are one node.
func (d *Builder) Less(a, b network.NodeID) network.NodeID {
	k, bFixed := d.ValueOf(b)
	switch low, aFixed := d.ValueOf(a); {
	case a == b:
		return False
	case aFixed && !bFixed:
		return d.Not(d.Less(b, d.Constant(low+1)))
	case !bFixed:
	case k == d.Nodes[a].Lo+1:
		return d.Equal(a, d.Constant(k-1))
	case k == d.Nodes[a].Hi:
		return d.Not(d.Equal(a, b))
	default:
		rest, shift := d.shifted(a)
		a, b = rest, d.Constant(k-shift)
	}
	return d.operation(network.OpLess, a, b, 0)
}

// Not returns the negation of a truth value.
func (d *Builder) Not(a network.NodeID) network.NodeID {
	if d.Nodes[a].Op == network.OpNot {
		return d.Nodes[a].A
	}
	return d.operation(network.OpNot, a, 0, 0)
}

func (d *Builder) opposite(a, b network.NodeID) bool {
	return d.Nodes[a].Op == network.OpNot && d.Nodes[a].A == b || d.Nodes[b].Op == network.OpNot && d.Nodes[b].A == a
}

// And returns the conjunction. "No process has x, and none has y" becomes one total over "x or y".
func (d *Builder) And(a, b network.NodeID) network.NodeID {
	x, aNowhere := d.nowhere(a)
	if y, bNowhere := d.nowhere(b); aNowhere && bNowhere {
		total := d.Leaf(network.Node{Op: network.OpTotal, A: d.Or(x, y), Span: d.Nodes[d.Nodes[a].A].Span})
		return d.Equal(total, False)
	}
	return d.connect(network.OpAnd, False, a, b)
}

// nowhere returns x if a says that the truth value x holds at no process.
func (d *Builder) nowhere(a network.NodeID) (x network.NodeID, ok bool) {
	n := d.Nodes[a]
	total := d.Nodes[n.A]
	return total.A, n.Op == network.OpEqual && n.B == False && total.Op == network.OpTotal && d.IsTruth(total.A)
}

// Or returns the disjunction.
func (d *Builder) Or(a, b network.NodeID) network.NodeID { return d.connect(network.OpOr, True, a, b) }

// connect builds an and or an or. An operand with the decisive value, false for and, decides the result.
func (d *Builder) connect(op network.Op, decisive, a, b network.NodeID) network.NodeID {
	switch a, b = d.ordered(a, b); {
	case a == decisive, b == decisive, d.opposite(a, b):
		return decisive
	case a == b, b == True, b == False:
		return a
	}
	return d.operation(op, a, b, 0)
}

// Choose returns a if the condition holds, and else b. Between truth values it becomes an and or an or if it can.
func (d *Builder) Choose(condition, a, b network.NodeID) network.NodeID {
	switch {
	case condition == True, a == b:
		return a
	case condition == False:
		return b
	case d.Nodes[condition].Op == network.OpNot:
		return d.Choose(d.Not(condition), b, a)
	case !d.IsTruth(a) || !d.IsTruth(b):
	case a == True, a == condition:
		return d.Or(condition, b)
	case a == False:
		return d.And(d.Not(condition), b)
	case b == True:
		return d.Or(d.Not(condition), a)
	case b == False, b == condition:
		return d.And(condition, a)
	}
	return d.operation(network.OpIf, condition, a, b)
}

// Lesser returns min(a, b).
func (d *Builder) Lesser(a, b network.NodeID) network.NodeID { return d.Choose(d.Less(a, b), a, b) }

// Greater returns max(a, b).
func (d *Builder) Greater(a, b network.NodeID) network.NodeID { return d.Choose(d.Less(a, b), b, a) }

// Sum adds terms as a balanced tree, so that most partial sums need few bits.
func (d *Builder) Sum(terms []network.NodeID) network.NodeID {
	switch half := len(terms) / 2; len(terms) {
	case 0:
		return False
	case 1:
		return terms[0]
	default:
		return d.Add(d.Sum(terms[:half]), d.Sum(terms[half:]))
	}
}

// Replace rebuilds a node with the substitutions in the map, which must be of nodes that read a total. It adds the
// nodes that it rebuilds to the map.
func (d *Builder) Replace(id network.NodeID, with map[network.NodeID]network.NodeID) network.NodeID {
	if done, ok := with[id]; ok {
		return done
	}
	n := d.Nodes[id]
	if d.Traits[id]&Global == 0 || n.Op == network.OpTotal {
		return id
	}
	a, b := d.Replace(n.A, with), d.Replace(n.B, with)
	switch {
	case !n.Op.IsArithmetic():
		n.A, n.B, n.C = a, b, d.Replace(n.C, with)
		with[id] = d.Leaf(n)
	case n.Op == network.OpNot:
		with[id] = d.Not(a)
	case n.Op == network.OpIf:
		with[id] = d.Choose(a, b, d.Replace(n.C, with))
	default:
		with[id] = map[network.Op]func(a, b network.NodeID) network.NodeID{
			network.OpAdd: d.Add, network.OpSub: d.Subtract, network.OpMul: d.Multiply, network.OpDiv: d.Divide,
			network.OpMod: d.Modulo, network.OpEqual: d.Equal, network.OpLess: d.Less,
			network.OpAnd: d.And, network.OpOr: d.Or,
		}[n.Op](a, b)
	}
	return with[id]
}

// Prune returns the nodes that the roots need and the draws that those read, and renumbers the roots.
func (d *Builder) Prune(roots []*network.NodeID, draws []network.Draw) (nodes []network.Node, used []network.Draw) {
	needed := make([]bool, len(d.Nodes))
	for _, root := range roots {
		needed[*root] = true
	}
	for id, n := range slices.Backward(d.Nodes) {
		for _, operand := range n.Operands() {
			needed[operand] = needed[operand] || needed[id]
		}
	}
	renumbered := make([]network.NodeID, len(d.Nodes)) // 0, which operands not taken hold, stays 0
	for id, n := range d.Nodes {
		if !needed[id] {
			continue
		}
		if n.Op == network.OpDraw || n.Op == network.OpBelow {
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
