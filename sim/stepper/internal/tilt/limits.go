package tilt

import (
	"math"
	"slices"

	"example.org/settle/sim/network"
)

// limit says that, wherever the condition holds, a weighted sum of the totals lies from lo to hi.
type limit struct {
	factors []int64 // by total
	lo, hi  float64
}

func (l limit) of(totals []int64) (sum int64) {
	for i, factor := range l.factors {
		sum += factor * totals[i]
	}
	return sum
}

// end returns the value within the limit at which a tilt is least.
func (l limit) end(theta float64) float64 {
	if theta > 0 {
		return l.lo
	}
	return l.hi
}

// opened returns the limit on the sum without the terms that close the ring, which the chain does not tilt.
func (t *tables) opened(l limit) limit {
	for _, table := range t.closing {
		least, most := math.Inf(1), math.Inf(-1)
		for _, kind := range table.distinct {
			value := float64(l.of(t.kinds[kind]))
			least, most = min(least, value), max(most, value)
		}
		l.lo, l.hi = l.lo-most, l.hi-least
	}
	return l
}

// condition reads limits from the form of an invariant.
type condition struct {
	*network.System
	totals []network.NodeID
	budget int // of nodes to visit; leaving a limit out is always safe
}

func limitsOf(s *network.System) []limit {
	isLocal := func(id network.NodeID) bool { return s.Nodes[id].Op != network.OpTotal }
	c := condition{s, slices.DeleteFunc(s.Needs(s.Invariant), isLocal), 1000}
	return c.limits(s.Invariant, true)
}

// limits returns limits that follow from a node's having the given truth.
func (c *condition) limits(id network.NodeID, holds bool) []limit {
	if c.budget--; c.budget < 0 {
		return nil
	}
	switch n := c.Nodes[id]; n.Op {
	case network.OpNot:
		return c.limits(n.A, !holds)
	case network.OpAnd, network.OpOr:
		return combine(c.limits(n.A, holds), c.limits(n.B, holds), (n.Op == network.OpAnd) == holds)
	case network.OpEqual, network.OpLess:
		return c.comparison(n, holds)
	}
	return nil
}

// combine returns the limits that follow if both lists hold, or else if one of them does.
func combine(first, second []limit, both bool) (limits []limit) {
	for _, a := range first {
		switch i := slices.IndexFunc(second, func(b limit) bool { return slices.Equal(a.factors, b.factors) }); {
		case i >= 0 && both:
			second[i].lo, second[i].hi = max(a.lo, second[i].lo), min(a.hi, second[i].hi)
		case i >= 0:
			limits = append(limits, limit{a.factors, min(a.lo, second[i].lo), max(a.hi, second[i].hi)})
		case both:
			limits = append(limits, a)
		}
	}
	if both {
		return append(limits, second...)
	}
	return limits
}

// comparison returns the limit on A - B, if that is linear in the totals.
func (c *condition) comparison(n network.Node, holds bool) []limit {
	factors, constant := make([]int64, len(c.totals)), int64(0)
	if !c.linear(n.A, 1, factors, &constant) || !c.linear(n.B, -1, factors, &constant) {
		return nil
	}
	lo, hi := c.Nodes[n.A].Lo-c.Nodes[n.B].Hi, c.Nodes[n.A].Hi-c.Nodes[n.B].Lo
	switch {
	case n.Op == network.OpLess && holds:
		hi = -1
	case n.Op == network.OpLess:
		lo = 0
	case holds:
		lo, hi = 0, 0
	case lo == 0:
		lo = 1
	case hi == 0:
		hi = -1
	}
	return []limit{{factors, float64(lo - constant), float64(hi - constant)}}
}

// linear adds a multiple of a node to the factors and the constant, and reports whether it is linear in the totals.
func (c *condition) linear(id network.NodeID, times int64, factors []int64, constant *int64) bool {
	n := c.Nodes[id]
	switch c.budget--; {
	case c.budget < 0:
		return false
	case n.Op == network.OpConst:
		*constant += times * n.Lo
	case n.Op == network.OpTotal:
		factors[slices.Index(c.totals, id)] += times
	case n.Op == network.OpAdd:
		return c.linear(n.A, times, factors, constant) && c.linear(n.B, times, factors, constant)
	case n.Op == network.OpSub:
		return c.linear(n.A, times, factors, constant) && c.linear(n.B, -times, factors, constant)
	case n.Op == network.OpMul && c.Nodes[n.B].Op == network.OpConst:
		return c.linear(n.A, times*c.Nodes[n.B].Lo, factors, constant)
	default:
		return false
	}
	return true
}
