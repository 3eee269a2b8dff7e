package network

// scan compiles the commonest loops without a call for each neighbour: those whose body is a neighbour's variable,
// or compares that with something that the loop does not change. It returns nil for any other.
func (e *Evaluator) scan(n *Node) func() int64 {
	nodes := e.system.Nodes
	isRead := func(id NodeID) bool {
		read := &nodes[id]
		return read.Op == OpReadAt && e.isLoopProcess(&nodes[read.A]) && nodes[nodes[read.A].B].Ref == n.Ref
	}
	switch {
	case isRead(n.B) && n.Op == OpAny:
		return e.scanEqual(n, nodes[n.B].Ref, func() int64 { return 0 }, true)
	case isRead(n.B) && n.Op != OpNth:
		return e.scanValues(n, nodes[n.B].Ref)
	}
	body := &nodes[n.B]
	negated := body.Op == OpNot
	if negated {
		body = &nodes[body.A]
	}
	read, other := body.A, body.B
	if !isRead(read) {
		read, other = other, read
	}
	if n.Op != OpAny && n.Op != OpSum || body.Op != OpEqual || !isRead(read) || e.facts[other].loops>>n.Ref&1 != 0 {
		return nil
	}
	return e.scanEqual(n, nodes[read].Ref, e.compiled(other), negated)
}

// scanValues compiles the least, the greatest or the sum of a variable over the neighbours.
func (e *Evaluator) scanValues(n *Node, variable int) func() int64 {
	op, empty, process, g, stride := n.Op, n.empty(), e.compiled(n.A), e.system.Graph, len(e.system.Vars)
	return func() int64 {
		values, least, most, sum := e.config[variable:], empty, empty, int64(0)
		for _, q := range g.Neighbours(int(process())) {
			value := values[int(q)*stride]
			least, most, sum = min(least, value), max(most, value), sum+value
		}
		switch op {
		case OpMin:
			return least
		case OpMax:
			return most
		}
		return sum
	}
}

// scanEqual compiles whether any neighbours, or how many, have a wanted value, or if negated another.
func (e *Evaluator) scanEqual(n *Node, variable int, wanted func() int64, negated bool) func() int64 {
	const block = 32 // neighbours that are compared without a branch
	counts, process, g, stride := n.Op == OpSum, e.compiled(n.A), e.system.Graph, len(e.system.Vars)
	flip := Truth(negated)
	return func() (count int64) {
		rest, want, values := g.Neighbours(int(process())), wanted(), e.config[variable:]
		for ; len(rest) > 0 && (counts || count == 0); rest = rest[min(block, len(rest)):] {
			for _, q := range rest[:min(block, len(rest))] {
				count += Truth(values[int(q)*stride] == want) ^ flip
			}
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
