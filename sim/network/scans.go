package network

// maxScanned is the degree past which it pays to stop at the first neighbour that is found.
const maxScanned = 32

// scan compiles the commonest loops without a call for each neighbour: those whose body is a neighbour's variable,
// or compares that with something that the loop does not change. It returns nil for any other.
func (e *Evaluator) scan(n *Node) func() int64 {
	nodes, g, stride := e.system.Nodes, e.system.Graph, len(e.system.Vars)
	isRead := func(id NodeID) bool {
		read := &nodes[id]
		return read.Op == OpReadAt && e.isLoopProcess(&nodes[read.A]) && nodes[nodes[read.A].B].Ref == n.Ref
	}
	if n.Op == OpAny && g.MaxDegree() > maxScanned {
		return nil
	}
	process, body := e.compiled(n.A), &nodes[n.B]
	if isRead(n.B) && n.Op != OpNth {
		op, empty, ref := n.Op, n.empty(), body.Ref
		return func() int64 {
			values, least, most, sum := e.config[ref:], empty, empty, int64(0)
			for _, q := range g.Neighbours(int(process())) {
				value := values[int(q)*stride]
				least, most, sum = min(least, value), max(most, value), sum+value
			}
			switch op {
			case OpMin:
				return least
			case OpSum:
				return sum
			}
			return most
		}
	}
	negated := body.Op == OpNot
	if negated {
		body = &nodes[body.A]
	}
	read, other := body.A, body.B
	if body.Op == OpEqual && !isRead(read) {
		read, other = other, read
	}
	if n.Op != OpAny && n.Op != OpSum || body.Op != OpEqual || !isRead(read) || e.facts[other].loops>>n.Ref&1 != 0 {
		return nil
	}
	counts, ref, wanted := n.Op == OpSum, nodes[read].Ref, e.compiled(other)
	return func() (count int64) {
		neighbours, want, values := g.Neighbours(int(process())), wanted(), e.config[ref:]
		for _, q := range neighbours {
			count += Truth(values[int(q)*stride] == want)
		}
		if negated {
			count = int64(len(neighbours)) - count
		}
		if counts {
			return count
		}
		return min(count, 1)
	}
}

// empty is the value of a loop at a process that has no neighbour.
func (n *Node) empty() int64 {
	switch n.Op {
	case OpMin:
		return n.Hi
	case OpMax:
		return n.Lo
	}
	return 0
}
