package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// loopPorts holds the port that each loop has come to, by its depth.
type loopPorts [network.MaxLoops]int32

// only keeps the ports of the loops whose bits are set.
func (p loopPorts) only(loops uint8) loopPorts {
	for depth := range p {
		p[depth] *= int32(loops >> depth & 1)
	}
	return p
}

// option is a slot that a process may be in, and when it is. In each lane, just one of a process's options holds.
type option struct {
	when lanes.Bit
	slot int
}

// options returns the slots that the value of a node, which is a process, may be in.
func (g *gateBuilder) options(process network.NodeID) []option {
	n, c := g.System.Nodes[process], g.c
	switch n.Op {
	case network.OpIndex:
		return []option{{lanes.True, g.near.shifted(n.Offset)}}
	case network.OpConst:
		return []option{{lanes.True, g.near.slot(func(int) int { return int(n.Lo) })}}
	}
	var options []option
	port := g.value(n.B, 0)
	for _, from := range g.options(n.A) {
		first, last := max(1, port.Lo), port.Hi
		if port.Lo < port.Hi {
			last = min(last, g.near.most(from.slot, g.near.degree))
		}
		for p := first; p <= last && !g.unfit; p++ {
			options = append(options, option{c.And(from.when, c.Equal(port, lanes.Constant(p))), g.near.through(from.slot, int(p))})
		}
		stays := c.Or(c.Less(port, lanes.Constant(first)), c.Less(lanes.Constant(last), port))
		if stays != lanes.False || g.unfit {
			options = append(options, option{c.And(from.when, stays), from.slot})
		}
	}
	return options
}

// atProcess returns a word of the process that a node gives.
func (g *gateBuilder) atProcess(process network.NodeID, at func(slot int) lanes.Word) lanes.Word {
	options := g.options(process)
	word := at(options[len(options)-1].slot)
	for _, o := range options[:len(options)-1] {
		if !g.unfit && !g.layout.Overfull() {
			word = g.c.Select(o.when, at(o.slot), word)
		}
	}
	return word
}

// lowerLink builds the gates of an operation that follows the edges of the graph.
func (g *gateBuilder) lowerLink(id network.NodeID) lanes.Word {
	n, near := g.System.Nodes[id], g.near
	switch n.Op {
	case network.OpLoop:
		return lanes.Constant(int64(g.ports[n.Ref]))
	case network.OpNeighbour:
		return g.atProcess(id, func(slot int) lanes.Word { return g.bySlot(slot, func(j int) int64 { return int64(j) }) })
	case network.OpDegree:
		return g.atProcess(n.A, func(slot int) lanes.Word { return g.bySlot(slot, near.degree) })
	case network.OpReadAt:
		return g.atProcess(n.A, func(slot int) lanes.Word { return g.read(n.Ref, slot) })
	case network.OpPort:
		return g.atProcess(n.A, func(owner int) lanes.Word {
			return g.atProcess(n.B, func(other int) lanes.Word {
				return g.byMember(func(i int) int64 {
					return int64(g.System.Graph.Port(int(near.rows[owner][i]), int(near.rows[other][i])))
				})
			})
		})
	}
	return g.lowerLoop(n)
}

// unrolled visits a loop's body at every port that its process can have, with the value absent where it lacks one.
func (g *gateBuilder) unrolled(n network.Node, absent int64, visit func(port int64, term lanes.Word)) {
	degree := g.atProcess(n.A, func(slot int) lanes.Word { return g.bySlot(slot, g.near.degree) })
	outer := g.ports
	for port := int64(1); port <= degree.Hi; port++ {
		g.ports[n.Ref] = int32(port)
		visit(port, g.c.Select(g.c.Less(degree, lanes.Constant(port)), lanes.Constant(absent), g.value(n.B, 0)))
	}
	g.ports = outer
}

// lowerLoop builds a loop over the neighbours of a process.
func (g *gateBuilder) lowerLoop(n network.Node) lanes.Word {
	c, result := g.c, lanes.Constant(0)
	switch n.Op {
	case network.OpAny:
		g.unrolled(n, 0, func(_ int64, term lanes.Word) { result = c.Or(result.Bit(0), term.Bit(0)).Word() })
	case network.OpSum:
		var terms []lanes.Word
		g.unrolled(n, 0, func(_ int64, term lanes.Word) { terms = append(terms, term) })
		result = c.Sum(terms)
	case network.OpNth:
		rank, seen := g.value(n.C, 0), lanes.Constant(0)
		g.unrolled(n, 0, func(port int64, term lanes.Word) {
			result = c.Select(c.And(term.Bit(0), c.Equal(seen, rank)), lanes.Constant(port), result)
			seen = c.Add(seen, term)
		})
	default:
		worst, better := n.Hi, c.Less
		if n.Op == network.OpMax {
			worst, better = n.Lo, func(x, y lanes.Word) lanes.Bit { return c.Less(y, x) }
		}
		result = lanes.Constant(worst)
		g.unrolled(n, worst, func(port int64, term lanes.Word) {
			if port == 1 {
				result = term
			} else {
				result = c.Select(better(term, result), term, result)
			}
		})
	}
	return result
}
