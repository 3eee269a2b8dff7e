package bind

import (
	"slices"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
)

// interval is a part of a set. Its ends may depend on the state.
type interval struct{ lo, hi network.NodeID }

// set reads a range, a list of values and ranges, a definition of one, or a
// choice between such by a constant condition. Anything else is a set of one value.
func (b *binder) set(n *expr.Node, s scope) []interval {
	if !b.spend(1) {
		return nil
	}
	b.depth++
	defer func() { b.depth-- }()
	bound := s.binds(n.Name)
	switch d := b.protocol.Definitions[n.Name]; {
	case n.Kind == expr.Range:
		lo, hi := b.rounded("ceil", b.compile(n.Args[0], s)), b.rounded("floor", b.compile(n.Args[1], s))
		return []interval{{b.whole(lo, n.Args[0]), b.whole(hi, n.Args[1])}}
	case n.Kind == expr.Set:
		var parts []interval
		for _, item := range n.Args {
			parts = append(parts, b.set(item, s)...)
		}
		return parts
	case n.Kind == expr.Operator && n.Name == "?" && holdsSet(n):
		if b.fixed(b.condition(n.Args[0], s), n.Args[0]) == 1 {
			return b.set(n.Args[1], s)
		}
		return b.set(n.Args[2], s)
	case (n.Kind == expr.Name && !bound || n.Kind == expr.Call) && d.Body.Tree != nil &&
		len(d.Arguments) == len(n.Args) && holdsSet(d.Body.Tree):
		inner := scopeOf(d, b.placeOf(n, s), b.compileAll(n.Args, s))
		defer b.enter(d.Body)()
		return b.set(d.Body.Tree, inner)
	}
	id := b.integer(n, s)
	return []interval{{id, id}}
}

func holdsSet(n *expr.Node) bool {
	return n.Kind == expr.Range || n.Kind == expr.Set ||
		n.Kind == expr.Operator && n.Name == "?" && (holdsSet(n.Args[1]) || holdsSet(n.Args[2]))
}

// isIn returns the condition that a value is in a set. The value came from the tree n.
func (b *binder) isIn(v value, n, set *expr.Node, s scope) network.NodeID {
	if at, ok := b.neighboursOf(set, s); ok {
		return b.Less(no, b.asPort(v, b.numberAt(at), n))
	}
	if !v.pointer || set.Kind != expr.Set || slices.ContainsFunc(set.Args, holdsSet) {
		return b.contains(b.whole(v, n), b.set(set, s))
	}
	result := no
	for _, member := range b.compileAll(set.Args, s) {
		result = b.Or(result, b.compare("==", v, member))
	}
	return result
}

// contains returns the condition that x is in the set.
func (b *binder) contains(x network.NodeID, set []interval) network.NodeID {
	result := no
	b.spend(len(set))
	for _, part := range set {
		if part.lo == part.hi {
			result = b.Or(result, b.Equal(x, part.lo))
		} else {
			result = b.Or(result, b.And(b.Not(b.Less(x, part.lo)), b.Not(b.Less(part.hi, x))))
		}
	}
	return result
}

// candidates returns all the values that a set can hold, and whether it is the same set in every state.
func (b *binder) candidates(set []interval) (d network.Domain, fixed bool) {
	spans, fixed := make([]network.Span, len(set)), true
	for i, part := range set {
		lo, hi := b.Nodes[part.lo], b.Nodes[part.hi]
		spans[i] = network.Span{Lo: lo.Lo, Hi: hi.Hi}
		fixed = fixed && lo.Op == network.OpConst && hi.Op == network.OpConst
	}
	return network.Union(spans), fixed
}

// fixedSet reads a set that must not depend on the configuration.
func (b *binder) fixedSet(n *expr.Node, s scope) network.Domain {
	d, fixed := b.candidates(b.set(n, s))
	if !fixed {
		b.failf("`%v` must not depend on the state, the process or a draw here", n)
	}
	return d
}

// each visits, in rising order, every value that a set can hold, with the condition that it does.
func (b *binder) each(set []interval, n *expr.Node, visit func(v, present network.NodeID)) {
	d, fixed := b.candidates(set)
	if d.Size() > maxCases {
		b.failf("`%v` has %d values, past the limit of %d for a loop", n, d.Size(), maxCases)
	}
	for _, span := range d {
		for v := span.Lo; v <= span.Hi && b.spend(1); v++ {
			if id := b.Constant(v); fixed {
				visit(id, yes)
			} else {
				visit(id, b.contains(id, set))
			}
		}
	}
}

// loop unrolls count, sum, all, any, min, max, first or pick over a set.
func (b *binder) loop(n *expr.Node, name string, over *expr.Node, s scope) network.NodeID {
	var members, present, terms []network.NodeID
	set := b.set(over, s)
	b.each(set, over, func(v, here network.NodeID) {
		term := b.term(n.Name, n.Args[1], s.with(name, value{id: v}))
		switch n.Name {
		case "all":
			term = b.Or(b.Not(here), term)
		case "min", "max":
		default:
			term = b.Choose(here, term, no)
		}
		members, present, terms = append(members, v), append(present, here), append(terms, term)
	})
	switch {
	case n.Name == "all":
		return fold(b.And, yes, terms)
	case n.Name == "any":
		return fold(b.Or, no, terms)
	case n.Name == "count", n.Name == "sum":
		return b.Sum(terms)
	case members == nil:
		return b.failf("%s over `%v`, which is empty", n.Name, over)
	case n.Name == "first":
		return b.first(members, terms)
	case n.Name == "pick":
		return b.pick(members, terms, s)
	}
	return b.extreme(n, terms, present)
}

func (b *binder) term(function string, n *expr.Node, s scope) network.NodeID {
	if function == "sum" || function == "min" || function == "max" {
		return b.integer(n, s)
	}
	return b.condition(n, s)
}

// first returns the lowest member whose condition holds, or else one more than the highest member.
func (b *binder) first(members, conditions []network.NodeID) network.NodeID {
	result := b.Add(members[len(members)-1], yes)
	for i := len(members) - 1; i >= 0; i-- {
		result = b.Choose(conditions[i], members[i], result)
	}
	return result
}

// extreme returns the least or greatest of the terms that are present. Where none
// is, it is the highest value that a term can take for min, and the lowest for max.
func (b *binder) extreme(n *expr.Node, terms, present []network.NodeID) network.NodeID {
	span := b.Nodes[terms[0]].Span
	for _, term := range terms {
		span = span.Hull(b.Nodes[term].Span)
	}
	better, worst := b.Greater, b.Constant(span.Lo)
	if n.Name == "min" {
		better, worst = b.Lesser, b.Constant(span.Hi)
	}
	for i, term := range terms {
		terms[i] = b.Choose(present[i], term, worst)
	}
	return fold(better, terms[0], terms[1:])
}

// overProcesses compiles count, sum, all, any, min or max over all the processes, in terms of totals.
func (b *binder) overProcesses(function string, n *expr.Node, s scope) network.NodeID {
	if b.mayRead != everything {
		return b.failf("%s(%v) runs over the network, but only the parameters and j are known here", function, n)
	}
	term := b.term(function, n, scope{names: &binding{outer: s.names}})
	if b.Traits[term]&dag.Random != 0 {
		return b.failf("%s(%v) runs over the network, so it cannot hold a draw", function, n)
	}
	anywhere := func(condition network.NodeID) network.NodeID { return b.Not(b.Equal(b.total(condition), no)) }
	switch function {
	case "all":
		return b.Not(anywhere(b.Not(term)))
	case "any":
		return anywhere(term)
	case "count", "sum":
		return b.total(term)
	}
	if b.isIdentifier(term) && b.Nodes[term].Op == network.OpRead { // every value is held
		return b.Constant(network.Truth(function == "max") * b.Nodes[term].Hi)
	}
	// The greatest value is the lowest possible, plus one for each level that some process reaches.
	span := b.Nodes[term].Span
	levels := []network.NodeID{b.Constant(span.Lo)}
	b.each([]interval{{b.Constant(span.Lo + 1), b.Constant(span.Hi)}}, n, func(level, _ network.NodeID) {
		if below := b.Less(term, level); function == "max" {
			levels = append(levels, anywhere(b.Not(below)))
		} else {
			levels = append(levels, b.Not(anywhere(below)))
		}
	})
	return b.Sum(levels)
}

// total sums a term over the processes. Totals cannot nest, so one inside the term is split into its possible
// values.
func (b *binder) total(term network.NodeID) network.NodeID {
	n := b.Constant(int64(b.system.N))
	switch b.Traits[term] {
	case 0, dag.Global:
		return b.Multiply(term, n)
	case dag.Local:
		return b.Leaf(network.Node{Op: network.OpTotal, A: term,
			Span: dag.SpanOf(network.OpMul, b.Nodes[term].Span, b.Nodes[n].Span, network.Span{})})
	}
	inner := term
	for b.Traits[inner] != dag.Global {
		for _, operand := range b.Nodes[inner].Operands() {
			if b.Traits[operand]&dag.Global != 0 {
				inner = operand
			}
		}
	}
	return b.byCases(inner, func(v int64) network.NodeID {
		with := map[network.NodeID]network.NodeID{inner: b.Constant(v)}
		replaced := b.Replace(term, with)
		if !b.spend(10 * len(with)) {
			return no
		}
		return b.total(replaced)
	})
}
