package dag

import (
	"math"

	"example.org/settle/sim/network"
)

// MaxValue bounds the size of every value, which leaves room to add two without overflow.
const MaxValue = 1 << 60

// SpanOf returns a span that holds the operation's value whenever its operands
// are in theirs. A bound past ±MaxValue stands for any such value.
func SpanOf(op network.Op, a, b, c network.Span) network.Span {
	if a.Size() == 1 && b.Size() == 1 && c.Size() == 1 && op != network.OpMul {
		value := op.Apply(a.Lo, b.Lo, c.Lo)
		return network.Span{Lo: value, Hi: value}
	}
	switch op {
	case network.OpEqual:
		return network.Span{Lo: 0, Hi: network.Truth(a.Lo <= b.Hi && b.Lo <= a.Hi)}
	case network.OpMod:
		if a.Lo >= 0 {
			return network.Span{Lo: 0, Hi: min(a.Hi, b.Hi-1)}
		}
		return network.Span{Lo: 0, Hi: b.Hi - 1}
	case network.OpIf:
		switch a {
		case network.Span{Lo: 1, Hi: 1}:
			return b
		case network.Span{Lo: 0, Hi: 0}:
			return c
		}
		return b.Hull(c)
	}
	// The others are monotonic in each operand, so their extremes lie at the corners.
	result := network.Span{Lo: math.MaxInt64, Hi: math.MinInt64}
	for _, x := range [...]int64{a.Lo, a.Hi} {
		for _, y := range [...]int64{b.Lo, b.Hi} {
			value := op.Apply(x, y, 0)
			if op == network.OpMul && math.Abs(float64(x)*float64(y)) > 2*MaxValue {
				return network.Span{Lo: -2 * MaxValue, Hi: 2 * MaxValue}
			}
			result = result.Hull(network.Span{Lo: value, Hi: value})
		}
	}
	return result
}

// Assumption gives tighter bounds on nodes, on the assumption that some lie in narrower spans.
type Assumption struct {
	*Builder
	spans  map[network.NodeID]network.Span
	oldest network.NodeID // nodes before it cannot depend on what is assumed
	budget int            // nodes still to be looked at
}

// Assume returns an empty assumption, which may look at budget nodes in all.
func (d *Builder) Assume(budget int) *Assumption {
	return &Assumption{d, map[network.NodeID]network.Span{}, math.MaxInt32, budget}
}

// Within assumes that a node is in a span. It does nothing if the node cannot be.
func (s *Assumption) Within(id network.NodeID, span network.Span) {
	if span = span.Intersect(s.Nodes[id].Span); span.Lo > span.Hi {
		return
	}
	s.spans[id], s.oldest = span, min(s.oldest, id)
	if rest, shift := s.shifted(id); shift != 0 {
		s.Within(rest, network.Span{Lo: span.Lo - shift, Hi: span.Hi - shift})
	}
}

// holds assumes that a condition has the given truth, and narrows the operands of a comparison to match.
func (s *Assumption) holds(condition network.NodeID, holds bool) {
	s.Within(condition, network.Span{Lo: network.Truth(holds), Hi: network.Truth(holds)})
	n := s.Nodes[condition]
	switch a, b := s.Nodes[n.A].Span, s.Nodes[n.B].Span; {
	case n.Op == network.OpLess && holds:
		s.Within(n.A, network.Span{Lo: a.Lo, Hi: b.Hi - 1})
		s.Within(n.B, network.Span{Lo: a.Lo + 1, Hi: b.Hi})
	case n.Op == network.OpLess:
		s.Within(n.A, network.Span{Lo: b.Lo, Hi: a.Hi})
		s.Within(n.B, network.Span{Lo: b.Lo, Hi: a.Hi})
	case n.Op == network.OpEqual && holds:
		s.Within(n.A, b)
	case n.Op == network.OpEqual && b == network.Span{Lo: a.Lo, Hi: a.Lo}:
		s.Within(n.A, network.Span{Lo: a.Lo + 1, Hi: a.Hi})
	case n.Op == network.OpEqual && b == network.Span{Lo: a.Hi, Hi: a.Hi}:
		s.Within(n.A, network.Span{Lo: a.Lo, Hi: a.Hi - 1})
	}
}

// SpanOf returns bounds on a node under the assumption.
func (s *Assumption) SpanOf(id network.NodeID) network.Span {
	n := s.Nodes[id]
	if span, ok := s.spans[id]; ok {
		return span
	}
	if id < s.oldest || !n.Op.IsArithmetic() || s.budget <= 0 {
		return n.Span
	}
	s.budget--
	span := SpanOf(n.Op, s.SpanOf(n.A), s.SpanOf(n.B), s.SpanOf(n.C)).Intersect(n.Span)
	if span.Lo > span.Hi { // what is assumed never happens
		span = n.Span
	}
	s.spans[id] = span
	return span
}

// branchSpan bounds a branch of an OpIf where it is taken, as x+1 in "x < 3 ? x+1 : 0".
func (d *Builder) branchSpan(condition network.NodeID, holds bool, branch network.NodeID) network.Span {
	if d.Nodes[branch].Op == network.OpConst {
		return d.Nodes[branch].Span
	}
	s := d.Assume(8)
	s.holds(condition, holds)
	return s.SpanOf(branch)
}
