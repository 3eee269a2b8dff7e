package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// gateBuilder turns a system's nodes into gates. On a ring, offsets count from the process that the circuit runs
// at. On a graph they are the slots of a neighbourhood, and nodes are evaluated at slot 0 alone.
type gateBuilder struct {
	*batchLayout
	c      *lanes.Circuit
	cell   func(lanes.Cell) lanes.Bit
	draws  []lanes.Word
	totals map[network.NodeID]lanes.Word // by their terms
	known  map[place]lanes.Word

	near  *neighbourhood // nil on a ring
	ports loopPorts
	below func(n network.Node, bound lanes.Word) lanes.Word // draws an OpBelow
}

// place is a node at the process some way to the right.
type place struct {
	node   network.NodeID
	offset int
	ports  loopPorts // of the loops that the node reads
}

func (b *batchLayout) newGateBuilder(c *lanes.Circuit, cell func(lanes.Cell) lanes.Bit) *gateBuilder {
	return &gateBuilder{batchLayout: b, c: c, cell: cell, totals: map[network.NodeID]lanes.Word{},
		known: map[place]lanes.Word{}}
}

// gatesAtRow starts a circuit that runs at each row, and reads the columns around it.
func (b *batchLayout) gatesAtRow() *gateBuilder {
	c := b.layout.NewCircuit()
	return b.newGateBuilder(c, c.LoadCell)
}

func (g *gateBuilder) holds(id network.NodeID, offset int) lanes.Bit {
	return g.value(id, offset).Bit(0)
}

// value returns the gates of a node at the process offset places to the right. It builds them only once.
func (g *gateBuilder) value(id network.NodeID, offset int) lanes.Word {
	at := place{id, g.System.Nearest(offset), g.ports.only(g.freeLoops[id])}
	word, known := g.known[at]
	if g.layout.Overfull() || g.unfit {
		return lanes.Constant(g.System.Nodes[id].Lo) // these gates will not be used
	}
	if !known {
		n := g.System.Nodes[id]
		word = g.lower(id, offset).Within(n.Lo, n.Hi)
		g.known[at] = word
	}
	return word
}

// lower builds the gates of one operation. What depends on the index alone is looked up in a fixed column.
func (g *gateBuilder) lower(id network.NodeID, offset int) lanes.Word {
	n, c := g.System.Nodes[id], g.c
	if g.indexOnly[id] {
		evaluator := g.System.NewEvaluator()
		return g.byProcess(n.Span, offset, func(j int) int64 { return evaluator.Value(id, nil, j, nil) })
	}
	if n.Op.IsLink() {
		return g.lowerLink(id)
	}
	operand := func(id network.NodeID) lanes.Word { return g.value(id, offset) }
	switch n.Op {
	case network.OpRead:
		return g.read(n.Ref, g.shifted(offset+n.Offset))
	case network.OpBelow:
		return g.below(n, operand(n.A))
	case network.OpDraw:
		return g.draws[n.Ref]
	case network.OpTotal:
		return g.totals[n.A]
	case network.OpAdd:
		return c.Sum(g.summands(g.summands(nil, n.A, offset), n.B, offset))
	case network.OpSub:
		return c.Sub(operand(n.A), operand(n.B))
	case network.OpMul:
		return c.Mul(operand(n.A), operand(n.B))
	case network.OpDiv:
		quotient, _ := c.DivMod(operand(n.A), operand(n.B))
		return quotient
	case network.OpMod:
		_, remainder := c.DivMod(operand(n.A), operand(n.B))
		return remainder
	case network.OpEqual:
		return c.Equal(operand(n.A), operand(n.B)).Word()
	case network.OpLess:
		return c.Less(operand(n.A), operand(n.B)).Word()
	case network.OpAnd:
		return c.And(g.holds(n.A, offset), g.holds(n.B, offset)).Word()
	case network.OpOr:
		return c.Or(g.holds(n.A, offset), g.holds(n.B, offset)).Word()
	case network.OpNot:
		return g.holds(n.A, offset).Not().Word()
	case network.OpIf:
		return c.Select(g.holds(n.A, offset), operand(n.B), operand(n.C))
	default:
		return lanes.Constant(n.Lo)
	}
}

// summands flattens nested sums that only one node reads, such as a count over tracks, into one list to add.
func (g *gateBuilder) summands(words []lanes.Word, id network.NodeID, offset int) []lanes.Word {
	if n := g.System.Nodes[id]; n.Op == network.OpAdd && len(g.readers[id]) == 1 && !g.indexOnly[id] && n.Lo >= 0 &&
		n.Hi < 1<<20 {
		return g.summands(g.summands(words, n.A, offset), n.B, offset)
	}
	return append(words, g.value(id, offset))
}

// shifted returns the offset or the slot of the process some places to the right.
func (g *gateBuilder) shifted(places int) int {
	if g.near != nil {
		return g.near.shifted(places)
	}
	return g.System.Nearest(places)
}

func (g *gateBuilder) read(variable, offset int) lanes.Word {
	return g.c.Add(g.stored(variable, offset), lanes.Constant(g.System.Vars[variable].Bounds().Lo))
}

// stored returns a variable less its lowest value.
func (g *gateBuilder) stored(variable, offset int) lanes.Word {
	bounds := g.System.Vars[variable].Bounds()
	if g.near != nil {
		bounds.Hi = g.near.highest(variable, offset)
	}
	return lanes.NewWord(0, bounds.Size()-1, func(i int) lanes.Bit {
		return g.at(g.state[variable][i], offset)
	})
}

func (g *gateBuilder) at(column lanes.Column, offset int) lanes.Bit {
	if g.near == nil {
		offset = g.System.Nearest(offset)
	}
	return g.cell(lanes.Cell{Column: column, Offset: offset})
}

// byProcess returns a number that depends on the process alone.
func (g *gateBuilder) byProcess(span network.Span, offset int, value func(j int) int64) lanes.Word {
	if g.near != nil {
		return g.bySlot(offset, value)
	}
	values := make([]int64, g.System.N)
	for j := range values {
		values[j] = value(j)
	}
	return lanes.NewWord(span.Lo, span.Hi, func(i int) lanes.Bit {
		column, constant, varies := g.fixedColumn(func(j int) bool { return values[j]>>i&1 != 0 })
		if !varies {
			return constant
		}
		return g.at(column, offset)
	})
}

// byDomain returns a number that depends on a variable's domain at a process.
func (g *gateBuilder) byDomain(
	variable network.Variable, offset int, value func(network.Domain) lanes.Word,
) lanes.Word {
	word := value(variable.Domains[0])
	if len(variable.Domains) == 1 {
		return word
	}
	which := g.byProcess(network.Span{Hi: int64(len(variable.Domains) - 1)}, offset, func(j int) int64 {
		return int64(variable.DomainOf[j])
	})
	for i, domain := range variable.Domains[1:] {
		word = g.c.Select(g.c.Equal(which, lanes.Constant(int64(i+1))), value(domain), word)
	}
	return word
}

// draw makes every draw that any rule can ask for, so that whether one fails is independent of the state. The more
// firings a step has, the rarer it makes a failure.
func (g *gateBuilder) draw(firings int) (ok lanes.Bit) {
	ok = lanes.True
	odds := sampling.VoidOdds * int64(firings*len(g.System.Draws))
	for _, d := range g.System.Draws {
		var word lanes.Word
		var drawn lanes.Bit
		switch {
		case d.Bounded: // made where its size is known
			drawn = lanes.True
		case d.Chances == nil:
			word, drawn = g.c.Uniform(d.Size, odds)
		default:
			word, drawn = g.c.Weighted(d.Chances, odds)
		}
		g.draws, ok = append(g.draws, word), g.c.And(ok, drawn)
	}
	return ok
}
