package space

import "example.org/settle/sim/network"

// predicate is a property of the whole ring, split into the terms that each
// process adds to some totals and a test of those totals.
type predicate struct {
	system *network.System
	terms  []network.NodeID // the operand of each total
	plan   []network.NodeID // the test, operands first
}

func newPredicate(system *network.System, root network.NodeID) predicate {
	p := predicate{system: system, plan: system.Needs(root)}
	for _, id := range p.plan {
		if node := system.Nodes[id]; node.Op == network.OpTotal {
			p.terms = append(p.terms, node.A)
		}
	}
	return p
}

// holds tests the totals. It keeps each node's value in scratch.
func (p predicate) holds(totals, scratch []int64) bool {
	for _, id := range p.plan {
		switch node := &p.system.Nodes[id]; node.Op {
		case network.OpConst:
			scratch[id] = node.Lo
		case network.OpIndex:
			scratch[id] = int64(p.system.Neighbour(0, node.Offset))
		case network.OpTotal:
			scratch[id], totals = totals[0], totals[1:]
		default:
			scratch[id] = node.Op.Apply(scratch[node.A], scratch[node.B], scratch[node.C])
		}
	}
	return scratch[p.plan[len(p.plan)-1]] != 0
}

// reach is what some expressions read, seen from the process that evaluates them.
type reach struct {
	lo, hi int  // the offsets of the processes read, 0 included
	index  bool // whether they read a process's index
}

func (r *reach) include(offset int) { r.lo, r.hi = min(r.lo, offset), max(r.hi, offset) }

func reachOf(system *network.System, roots ...network.NodeID) (r reach) {
	for _, id := range system.Needs(roots...) {
		switch node := system.Nodes[id]; node.Op {
		case network.OpRead:
			r.include(node.Offset)
		case network.OpIndex:
			r.index = true
		case network.OpTotal:
			r.include(system.N)
			r.index = r.index || reachOf(system, node.A).index
		}
	}
	return r
}
