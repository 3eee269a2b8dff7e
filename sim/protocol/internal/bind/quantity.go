package bind

import (
	"fmt"
	"math/big"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
	"example.org/settle/sim/protocol/internal/rulefile"
)

// The limits on the cost of one firing, and of a step in which every process fires.
const (
	maxCost     = 1_000_000
	maxStepCost = 1 << 31
)

// Quantities is what a system is asked to keep track of, besides the time. Both are optional.
type Quantities struct {
	Costs    []rulefile.Expression // by rule
	Observed rulefile.Expression
}

// cost compiles what one firing costs. One that was left out is 0.
func (b *binder) cost(e rulefile.Expression) network.NodeID {
	if e.Tree == nil {
		return no
	}
	defer b.enter(e)()
	id := b.requireFreeOf(b.integer(e.Tree, scope{}), dag.Global|dag.Random)
	switch span, most := b.Nodes[id].Span, min(maxCost, maxStepCost/int64(b.system.N)); {
	case span.Lo < 0:
		return b.failf("`%v` can be %d; a cost must always be 0 or more, as max(0, %[1]v) is", e.Tree, span.Lo)
	case span.Hi > most:
		return b.failf("`%v` can be %d, past the limit of %d for one firing", e.Tree, span.Hi, most)
	}
	return id
}

// observable compiles an expression over the whole network. Unlike a rule's, its value may be a fraction.
func (b *binder) observable(e rulefile.Expression) (*network.Observable, error) {
	f := b.fraction(e.Tree)
	if b.Err == nil && b.Traits[f.top]&dag.Random != 0 {
		b.failf("it cannot hold a draw")
	} else if b.Err == nil && b.Traits[f.top]&dag.Local != 0 {
		b.failf("it reads one process, but must speak of the whole network; put that part in count(...), " +
			"sum(...), min(...) or max(...)")
	}
	if b.Err != nil {
		return nil, fmt.Errorf("cannot observe `%s` at %s: %w", e.Text, b.protocol.FormatParams(b.params), b.Err)
	}
	return &network.Observable{Node: f.top, Denominator: f.bottom}, nil
}

// fraction is a node over a constant that is at least 1.
type fraction struct {
	top    network.NodeID
	bottom int64
}

// fraction follows the arithmetic at the top of a tree, and compiles what is below that as whole numbers or constants.
func (b *binder) fraction(n *expr.Node) fraction {
	if b.depth++; !b.spend(1) {
		return fraction{yes, 1}
	}
	defer func() { b.depth-- }()
	if d, defined := b.protocol.Definitions[n.Name]; defined && n.Kind == expr.Name && n.Path == nil {
		return b.fraction(d.Body.Tree)
	}
	if n.Kind == expr.Operator && b.mentionsState(n) {
		if f, ok := b.fractionOperator(n); ok {
			return f
		}
	}
	v := b.compile(n, scope{})
	if v.other == nil {
		return fraction{b.whole(v, n), 1}
	}
	return fraction{b.Constant(b.small(v.other.Rat().Num())), b.small(v.other.Rat().Denom())}
}

// mentionsState reports whether a tree has more than numbers and parameters, which fold exactly as they are.
func (b *binder) mentionsState(n *expr.Node) bool {
	for _, arg := range n.Args {
		if b.mentionsState(arg) {
			return true
		}
	}
	_, constant := b.constants[n.Name]
	return n.Kind == expr.Index || n.Kind == expr.Name && !constant
}

func (b *binder) fractionOperator(n *expr.Node) (f fraction, ok bool) {
	operand := func(i int) fraction { return b.fraction(n.Args[i]) }
	switch n.Name {
	case "+", "-":
		x, combine := fraction{no, 1}, b.Add
		if len(n.Args) == 2 {
			x = operand(0)
		}
		if n.Name == "-" {
			combine = b.Subtract
		}
		return b.overCommon(x, operand(len(n.Args)-1), combine), true
	case "?":
		condition := b.condition(n.Args[0], scope{})
		choose := func(x, y network.NodeID) network.NodeID { return b.Choose(condition, x, y) }
		return b.overCommon(operand(1), operand(2), choose), true
	case "*":
		return b.times(operand(0), operand(1)), true
	case "/":
		return b.times(operand(0), b.reciprocal(operand(1), n.Args[1])), true
	case "^":
		base, exponent := operand(0), operand(1)
		power, fixed := b.ValueOf(exponent.top)
		if !fixed || exponent.bottom > 1 || base.bottom == 1 || power < 0 || power > 60 {
			return f, false
		}
		for f = (fraction{yes, 1}); power > 0; power-- {
			f = b.times(f, base)
		}
		return f, true
	}
	return f, false
}

// small returns a numerator or a denominator, which a node must be able to hold.
func (b *binder) small(x *big.Int) int64 {
	if x.CmpAbs(big.NewInt(dag.MaxValue)) > 0 {
		b.failf("its values must be fractions with a common denominator below 2^60")
		return 1
	}
	return x.Int64()
}

func (b *binder) times(x, y fraction) fraction {
	return fraction{b.Multiply(x.top, y.top), b.small(new(big.Int).Mul(big.NewInt(x.bottom), big.NewInt(y.bottom)))}
}

// multiple returns the least common multiple of two positive numbers.
func (b *binder) multiple(x, y int64) int64 {
	rest := big.NewRat(x, y).Num()
	return b.small(new(big.Int).Mul(rest, big.NewInt(y)))
}

// overCommon combines the numerators of two fractions, once they have the same denominator.
func (b *binder) overCommon(x, y fraction, combine func(x, y network.NodeID) network.NodeID) fraction {
	bottom := b.multiple(x.bottom, y.bottom)
	widened := func(f fraction) network.NodeID { return b.Multiply(f.top, b.Constant(bottom/f.bottom)) }
	return fraction{combine(widened(x), widened(y)), bottom}
}

// reciprocal returns 1/x. If x varies, the denominator is a multiple of all its values.
func (b *binder) reciprocal(x fraction, n *expr.Node) fraction {
	if span := b.Nodes[x.top].Span; span.Hi < 0 {
		x = fraction{b.Subtract(no, x.top), -x.bottom}
	}
	top, bottom := b.divisor(x.top, n), int64(1)
	for v := b.Nodes[top].Lo; v <= b.Nodes[top].Hi && b.spend(1); v++ {
		bottom = b.multiple(bottom, v)
	}
	return fraction{b.Multiply(b.Divide(b.Constant(bottom), top), b.Constant(x.bottom)), bottom}
}
