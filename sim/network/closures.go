package network

import "math/bits"

// compiled returns the function that evaluates a node.
func (e *Evaluator) compiled(id NodeID) func() int64 {
	if code := e.code[id]; code != nil {
		return code
	}
	n := &e.system.Nodes[id]
	code := e.compile(id, n)
	if e.reused[id] && len(n.Operands()) > 0 && !e.isLoopProcess(n) {
		code = remembered(code, &e.stamps[bits.Len8(e.facts[id].loops)])
	}
	e.code[id] = code
	return code
}

// remembered evaluates only once while a stamp stands.
func remembered(code func() int64, stamp *uint64) func() int64 {
	var value int64
	var valid uint64
	return func() int64 {
		if valid != *stamp {
			value = code()
			valid = *stamp
		}
		return value
	}
}

func (e *Evaluator) compile(id NodeID, n *Node) func() int64 {
	s, ref, offset, stride := e.system, n.Ref, n.Offset, len(e.system.Vars)
	switch constant := n.Lo; {
	case n.Op == OpConst:
		return func() int64 { return constant }
	case n.Op == OpRead && offset == 0:
		return func() int64 { return e.config[e.process*stride+ref] }
	case n.Op == OpRead:
		return func() int64 { return e.config[s.Neighbour(e.process, offset)*stride+ref] }
	case n.Op == OpIndex && offset == 0:
		return func() int64 { return int64(e.process) }
	case n.Op == OpIndex:
		return func() int64 { return int64(s.Neighbour(e.process, offset)) }
	case n.Op == OpDraw:
		return func() int64 { return e.drawn(ref, s.Draws[ref].Size) }
	case n.Op == OpBelow:
		bound := e.compiled(n.A)
		return func() int64 { return e.drawn(ref, max(1, bound())) }
	case n.Op == OpTotal:
		return e.total(id, e.compiled(n.A))
	case n.Op.IsArithmetic():
		return e.arithmetic(n)
	case n.Op.IsLoop():
		if code := e.scan(n); code != nil {
			return code
		}
		return e.loop(n)
	}
	return e.link(n)
}

// total sums a term over the processes, unless Holds was given the sum.
func (e *Evaluator) total(id NodeID, term func() int64) func() int64 {
	return func() (sum int64) {
		if e.config == nil {
			return e.given[id]
		}
		process, stamp := e.process, e.stamps[0]
		for j := range e.system.N {
			e.at(e.config, j, e.draws)
			sum += term()
		}
		e.process, e.stamps[0] = process, stamp
		return sum
	}
}

func (e *Evaluator) arithmetic(n *Node) func() int64 {
	a, b := e.compiled(n.A), e.compiled(n.A)
	if n.Op != OpNot {
		b = e.compiled(n.B)
	}
	if (n.Op == OpAnd || n.Op == OpOr) && e.facts[n.A].random && !e.facts[n.B].random {
		a, b = b, a // so that a draw is made only where it matters
	}
	switch op, first, second := n.Op, e.system.Nodes[n.A], e.system.Nodes[n.B]; {
	case op == OpNot:
		return func() int64 { return 1 - a() }
	case op == OpAnd:
		return func() int64 { return Truth(a() != 0 && b() != 0) }
	case op == OpOr:
		return func() int64 { return Truth(a() != 0 || b() != 0) }
	case op == OpIf:
		c := e.compiled(n.C)
		return func() int64 {
			if a() != 0 {
				return b()
			}
			return c()
		}
	case op == OpEqual && second.Op == OpConst:
		constant := second.Lo
		return func() int64 { return Truth(a() == constant) }
	case op == OpEqual && first.Op == OpConst:
		constant := first.Lo
		return func() int64 { return Truth(b() == constant) }
	case op == OpEqual:
		return func() int64 { return Truth(a() == b()) }
	case op == OpLess:
		return func() int64 { return Truth(a() < b()) }
	case op == OpAdd:
		return func() int64 { return a() + b() }
	default:
		return func() int64 { return op.Apply(a(), b(), 0) }
	}
}

// isLoopProcess reports whether a node is the neighbour that a loop has come to.
func (e *Evaluator) isLoopProcess(n *Node) bool {
	return n.Op == OpNeighbour && e.system.Nodes[n.B].Op == OpLoop
}

// link compiles an operation that follows the edges of the graph.
func (e *Evaluator) link(n *Node) func() int64 {
	g, ref, stride := e.system.Graph, int64(n.Ref), int64(len(e.system.Vars))
	switch {
	case n.Op == OpLoop:
		return func() int64 { return e.loops[ref].port }
	case e.isLoopProcess(n):
		process := &e.loops[e.system.Nodes[n.B].Ref].process
		return func() int64 { return *process }
	case n.Op == OpReadAt && e.isLoopProcess(&e.system.Nodes[n.A]):
		process := &e.loops[e.system.Nodes[e.system.Nodes[n.A].B].Ref].process
		return func() int64 { return e.config[*process*stride+ref] }
	}
	process := e.compiled(n.A)
	switch n.Op {
	case OpReadAt:
		return func() int64 { return e.config[process()*stride+ref] }
	case OpDegree:
		return func() int64 { return int64(g.Degree(int(process()))) }
	case OpPort:
		other := e.compiled(n.B)
		return func() int64 { return int64(g.Port(int(process()), int(other()))) }
	}
	port := e.compiled(n.B)
	return func() int64 { return int64(e.system.Through(int(process()), port())) }
}

// loop compiles a loop over a process's neighbours. It stops as soon as the result is known.
func (e *Evaluator) loop(n *Node) func() int64 {
	op, process, body, rank := n.Op, e.compiled(n.A), e.compiled(n.B), func() int64 { return 0 }
	empty := n.empty()
	if op == OpNth {
		rank = e.compiled(n.C)
	}
	variable, stamp := &e.loops[n.Ref], &e.stamps[n.Ref+1]
	return func() int64 {
		neighbours, result, skip := e.system.Graph.Neighbours(int(process())), empty, rank()
		outer, outerStamp := *variable, *stamp // a definition's own loop may run inside one of the same depth
	scan:
		for i, q := range neighbours {
			e.clock++
			variable.port, variable.process, *stamp = int64(i+1), int64(q), e.clock
			switch value := body(); {
			case op == OpSum:
				result += value
			case op == OpMin:
				result = min(result, value)
			case op == OpMax:
				result = max(result, value)
			case value == 0:
			case op == OpAny:
				result = 1
				break scan
			case skip == 0:
				result = variable.port
				break scan
			default:
				skip--
			}
		}
		*variable, *stamp = outer, outerStamp
		return result
	}
}
