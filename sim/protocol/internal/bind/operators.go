package bind

import (
	"slices"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
)

// operator skips what a constant condition rules out, so that "i > 1 and l[i-1] == 0" is no mistake at i = 1.
func (b *binder) operator(n *expr.Node, s scope) value {
	switch n.Name {
	case "not":
		return value{id: b.Not(b.condition(n.Args[0], s))}
	case "and":
		if first := b.condition(n.Args[0], s); first != no {
			return value{id: b.And(first, b.condition(n.Args[1], s))}
		}
		return value{id: no}
	case "or":
		if first := b.condition(n.Args[0], s); first != yes {
			return value{id: b.Or(first, b.condition(n.Args[1], s))}
		}
		return value{id: yes}
	case "?":
		switch condition := b.condition(n.Args[0], s); condition {
		case yes:
			return b.compile(n.Args[1], s)
		case no:
			return b.compile(n.Args[2], s)
		default:
			return b.choose(condition, b.compile(n.Args[1], s), b.compile(n.Args[2], s), n)
		}
	case "in":
		return value{id: b.isIn(b.compile(n.Args[0], s), n.Args[0], n.Args[1], s)}
	case "[]":
		items := n.Args[0].Args
		return value{id: b.byCases(b.integer(n.Args[1], s), func(i int64) network.NodeID {
			if i < 0 || i >= int64(len(items)) {
				return b.failf("`%v` can be %d, but the list has items 0 to %d", n.Args[1], i, len(items)-1)
			}
			return b.integer(items[i], s)
		})}
	}
	return b.apply(n, b.compileAll(n.Args, s))
}

// calculate applies an operator or function to constants.
func (b *binder) calculate(name string, args ...value) (result value, ok bool) {
	numbers := make([]expr.Number, len(args))
	for i, arg := range args {
		if numbers[i], ok = b.numberOf(arg); !ok {
			return value{}, false
		}
	}
	number, work, err := expr.Apply(name, numbers...)
	if b.spend(work); err != nil {
		return value{id: b.Fail(err)}, true
	}
	return b.number(number), true
}

// apply applies the arithmetic operator or function of n.
func (b *binder) apply(n *expr.Node, args []value) value {
	for i := range args {
		args[i] = b.asNumber(args[i])
	}
	plain := !slices.ContainsFunc(args, func(v value) bool { return v.other != nil })
	if !plain || !slices.Contains([]string{"+", "-", "%"}, n.Name) { // the builder folds those faster
		if result, ok := b.calculate(n.Name, args...); ok {
			return result
		}
	}
	if n.Name == "/" {
		return value{id: b.failf("`%v` may not be whole; write floor(%[1]v) or ceil(%[1]v)", n)}
	}
	ids := make([]network.NodeID, len(args))
	for i, arg := range args {
		ids[i] = b.whole(arg, n.Args[i])
	}
	return value{id: b.arithmetic(n, ids)}
}

// arithmetic applies an operator or function to nodes that need not be constants.
func (b *binder) arithmetic(n *expr.Node, args []network.NodeID) network.NodeID {
	x, y := args[0], args[len(args)-1]
	switch exponent, fixed := b.ValueOf(y); {
	case n.Name == "+":
		return b.Add(x, y)
	case n.Name == "-" && len(args) == 1:
		return b.Subtract(no, x)
	case n.Name == "-":
		return b.Subtract(x, y)
	case n.Name == "*":
		return b.Multiply(x, y)
	case n.Name == "%":
		return b.Modulo(x, b.divisor(y, n.Args[1]))
	case n.Name == "^" && (n.Args[1].Kind == expr.Literal && y == yes || !fixed && b.IsTruth(x) && b.IsTruth(y)):
		return b.failf("`%v` is a power; for exclusive or write a != b, and to flip a bit, not a", n)
	case (n.Name == "^" || n.Name == "pow") && fixed && 0 <= exponent && exponent <= 60:
		return fold(b.Multiply, yes, slices.Repeat(args[:1], int(exponent)))
	case n.Name == "abs":
		return b.Choose(b.Less(x, no), b.Subtract(no, x), x)
	case n.Name == "min":
		return fold(b.Lesser, x, args[1:])
	case n.Name == "max":
		return fold(b.Greater, x, args[1:])
	case n.Name == "odd":
		return b.Modulo(x, b.Constant(2))
	case n.Name == "even":
		return b.Not(b.Modulo(x, b.Constant(2)))
	}
	// Any other function becomes a table over the first argument that varies.
	varying := slices.IndexFunc(args, func(id network.NodeID) bool { return b.Nodes[id].Op != network.OpConst })
	return b.byCases(args[varying], func(v int64) network.NodeID {
		values := make([]value, len(args))
		for i, id := range args {
			values[i].id = id
		}
		values[varying].id = b.Constant(v)
		return b.whole(b.apply(n, values), n)
	})
}

func fold(
	combine func(a, b network.NodeID) network.NodeID, result network.NodeID, rest []network.NodeID,
) network.NodeID {
	for _, id := range rest {
		result = combine(result, id)
	}
	return result
}

func (b *binder) divisor(id network.NodeID, n *expr.Node) network.NodeID {
	if low := b.Nodes[id].Lo; low < 1 {
		return b.failf("the divisor `%v` can be %d; it must always be 1 or more, as max(1, %[1]v) is", n, low)
	}
	return id
}

// quotient is floor(a / b) or ceil(a / b).
func (b *binder) quotient(n *expr.Node, args []value) value {
	if exact, ok := b.calculate("/", args...); ok {
		return b.rounded(n.Name, exact)
	}
	operands := n.Args[0].Args
	top, bottom := b.whole(args[0], operands[0]), b.divisor(b.whole(args[1], operands[1]), operands[1])
	if n.Name == "ceil" {
		top = b.Add(top, b.Subtract(bottom, yes))
	}
	return value{id: b.Divide(top, bottom)}
}

// rounded returns the floor or ceil of a value.
func (b *binder) rounded(how string, v value) value {
	if v.other != nil {
		v, _ = b.calculate(how, v)
	}
	return v
}

// compare reduces each comparison to == or <. An operand may be a constant fraction.
func (b *binder) compare(test string, x, y value) network.NodeID {
	if x.pointer || y.pointer {
		if test == "==" || test == "!=" {
			if same, ok := b.samePointee(x, y); ok {
				return b.Equal(same, b.Constant(network.Truth(test == "==")))
			}
		}
		x, y = b.asNumber(x), b.asNumber(y)
	}
	if x.other != nil || y.other != nil {
		if result, ok := b.calculate(test, x, y); ok {
			return result.id
		}
	}
	switch test {
	case "!=":
		return b.Not(b.compare("==", x, y))
	case ">":
		return b.compare("<", y, x)
	case ">=":
		return b.Not(b.compare("<", x, y))
	case "<=":
		return b.Not(b.compare("<", y, x))
	case "==":
		if x.other != nil || y.other != nil {
			return no
		}
		return b.Equal(x.id, y.id)
	}
	// Against a whole number, as in count(x) > n/2, a fraction can be rounded.
	if x, y = b.rounded("floor", x), b.rounded("ceil", y); x.other != nil || y.other != nil {
		return b.Fail(dag.ErrTooLarge)
	}
	return b.Less(x.id, y.id)
}

// maxCases is the most values that a loop, or a split into cases, runs through.
const maxCases = 20_000

// byCases returns a node that is result(v) wherever the given one is v.
func (b *binder) byCases(id network.NodeID, result func(v int64) network.NodeID) network.NodeID {
	span := b.Nodes[id].Span
	if span.Size() > maxCases {
		return b.failf("a value in %v must be taken case by case here, and the limit is %d cases", span, maxCases)
	}
	chosen := result(span.Lo)
	for v := span.Lo + 1; v <= span.Hi && b.spend(1); v++ {
		chosen = b.Choose(b.Equal(id, b.Constant(v)), result(v), chosen)
	}
	return chosen
}
