package diagram

import (
	"math"

	"example.org/settle/sim/network"
)

// translator turns the nodes of one system into diagrams.
type translator struct {
	*layout
	system    *network.System
	freeLoops []uint8
	known     map[site]ref
}

// site is a node at a process, with the ports that the loops round it have come to.
type site struct {
	id    network.NodeID
	j     int
	ports [network.MaxLoops]int64
}

func (s site) of(id network.NodeID) site { return site{id, s.j, s.ports} }

func (t *translator) value(s site) ref {
	for depth := range s.ports {
		if t.freeLoops[s.id]>>depth&1 == 0 {
			s.ports[depth] = 0
		}
	}
	if t.system.Nodes[s.id].Op == network.OpTotal {
		s.j = 0
	}
	r, known := t.known[s]
	if !known && t.spend(2*stepsPerNode) {
		r = t.translate(s)
		t.known[s] = r
	}
	return r
}

func (t *translator) translate(s site) ref {
	n, g := t.system.Nodes[s.id], t.system.Graph
	switch n.Op {
	case network.OpConst:
		return t.constant(n.Lo)
	case network.OpRead:
		return t.read(t.system.Neighbour(s.j, n.Offset), n.Ref)
	case network.OpIndex:
		return t.constant(int64(t.system.Neighbour(s.j, n.Offset)))
	case network.OpLoop:
		return t.constant(s.ports[n.Ref])
	case network.OpTotal:
		return t.total(n.A, 0)
	case network.OpNot:
		return t.not(t.value(s.of(n.A)))
	case network.OpIf:
		return t.choose(t.value(s.of(n.A)), t.value(s.of(n.B)), t.value(s.of(n.C)))
	case network.OpEqual, network.OpLess:
		return t.do(n.Op, t.compared(s.of(n.A), n.B), t.compared(s.of(n.B), n.A))
	}
	if n.Op.IsArithmetic() {
		return t.do(n.Op, t.value(s.of(n.A)), t.value(s.of(n.B)))
	}
	return t.cases(t.value(s.of(n.A)), func(process int64) ref {
		p := int(process)
		switch n.Op {
		case network.OpReadAt:
			return t.read(p, n.Ref)
		case network.OpDegree:
			return t.constant(int64(g.Degree(p)))
		case network.OpPort:
			return t.cases(t.value(s.of(n.B)), func(q int64) ref { return t.constant(int64(g.Port(p, int(q)))) })
		case network.OpNeighbour:
			return t.cases(t.value(s.of(n.B)), func(port int64) ref { return t.constant(int64(t.system.Through(p, port))) })
		}
		return t.loop(s, g.Degree(p))
	})
}

// compared is value for one side of a comparison. A count that is compared with c need not go past c+1.
func (t *translator) compared(s site, other network.NodeID) ref {
	n, most := t.system.Nodes[s.id], max(t.system.Nodes[other].Hi, 0)+1
	if n.Op == network.OpTotal && t.system.Nodes[other].Op == network.OpConst &&
		t.system.Nodes[n.A].Lo >= 0 && most <= math.MaxInt32 {
		return t.total(n.A, int32(most))
	}
	return t.value(s)
}

func (t *translator) total(term network.NodeID, most int32) ref {
	sum := no
	for _, j := range t.processes {
		sum = t.apply(operation{network.OpAdd, most}, t.value(site{id: term, j: j}), sum)
	}
	return sum
}

// loop unrolls a loop over so many ports.
func (t *translator) loop(s site, ports int) ref {
	n, result, held := t.system.Nodes[s.id], no, no
	switch n.Op {
	case network.OpMin:
		result = t.constant(n.Hi)
	case network.OpMax:
		result = t.constant(n.Lo)
	}
	for port := int64(1); port <= int64(ports) && t.spend(1); port++ {
		inner := s.of(n.B)
		inner.ports[n.Ref] = port
		switch body := t.value(inner); n.Op {
		case network.OpAny:
			result = t.do(network.OpOr, result, body)
		case network.OpSum:
			result = t.do(network.OpAdd, result, body)
		case network.OpMin:
			result = t.choose(t.do(network.OpLess, body, result), body, result)
		case network.OpMax:
			result = t.choose(t.do(network.OpLess, result, body), body, result)
		default:
			here := t.do(network.OpAnd, body, t.do(network.OpEqual, held, t.value(s.of(n.C))))
			result, held = t.choose(here, t.constant(port), result), t.do(network.OpAdd, held, body)
		}
	}
	return result
}

// A clause says that a node has a truth value: at every process, at some process, or else of the network.
type clause struct {
	*translator
	id                           network.NodeID
	truth, everywhere, somewhere bool
}

// split appends clauses that together say what c says. The diagram of each is far smaller than that of c can be.
func (c clause) split(clauses []clause) []clause {
	nodes := c.system.Nodes
	switch n := nodes[c.id]; {
	case n.Op == network.OpNot:
		return clause{c.translator, n.A, !c.truth, c.everywhere, c.somewhere}.split(clauses)
	case c.everywhere || c.somewhere:
	case n.Op == network.OpAnd && c.truth, n.Op == network.OpOr && !c.truth:
		a, b := c, c
		a.id, b.id = n.A, n.B
		return b.split(a.split(clauses))
	case n.Op == network.OpEqual && c.truth && c.isCount(n.A) && nodes[n.B].Span == network.Span{},
		n.Op == network.OpLess && !c.truth && c.isCount(n.B) && nodes[n.A].Span == network.Span{}:
		total := n.A
		if n.Op == network.OpLess {
			total = n.B
		}
		return append(clauses, clause{c.translator, nodes[total].A, false, true, false})
	}
	return append(clauses, c)
}

func (t *translator) isCount(id network.NodeID) bool {
	n := t.system.Nodes[id]
	return n.Op == network.OpTotal && t.system.Nodes[n.A].Span == network.Span{Lo: 0, Hi: 1}
}

// at returns where the clause's node has its truth value at a process.
func (c clause) at(j int) ref {
	holds := c.value(site{id: c.id, j: j})
	if !c.truth {
		return c.not(holds)
	}
	return holds
}

// narrow returns the configurations of a set that meet some clauses.
func (l *layout) narrow(set ref, clauses []clause) ref {
	meetCounts := func() {
		for _, c := range clauses {
			if !c.everywhere && !c.somewhere && set != no {
				set = l.do(network.OpAnd, c.at(0), set)
			}
		}
	}
	// Counts tie the tracks down, which keeps small what the other clauses add. In the other
	// order they come after those, since each process's clause would go through all of their diagram.
	if l.byTrack {
		meetCounts()
	}
	for _, j := range l.processes {
		for _, c := range clauses {
			if c.everywhere && set != no {
				set = l.do(network.OpAnd, c.at(j), set)
			}
		}
	}
	if !l.byTrack {
		meetCounts()
	}
	for _, c := range clauses {
		if c.somewhere {
			nowhere := clause{c.translator, c.id, !c.truth, true, false}
			set = l.do(network.OpLess, l.narrow(set, []clause{nowhere}), set)
		}
	}
	return set
}
