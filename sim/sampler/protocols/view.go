package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// view lowers a system's nodes to gates, as seen from one process.
type view struct {
	*board
	c      *lanes.Circuit
	cell   func(lanes.Cell) lanes.Bit
	draws  []lanes.Word
	totals map[network.NodeID]lanes.Word // by their terms
	known  map[place]lanes.Word
}

// place is a node at the process some way to the right.
type place struct {
	node   network.NodeID
	offset int
}

func (b *board) newView(c *lanes.Circuit, cell func(lanes.Cell) lanes.Bit) *view {
	return &view{board: b, c: c, cell: cell, totals: map[network.NodeID]lanes.Word{}, known: map[place]lanes.Word{}}
}

// rowView sees from the row that a program runs at.
func (b *board) rowView() *view {
	c := b.layout.NewCircuit()
	return b.newView(c, c.LoadCell)
}

func (v *view) holds(id network.NodeID, offset int) lanes.Bit { return v.value(id, offset).Bit(0) }

func (v *view) value(id network.NodeID, offset int) lanes.Word {
	at := place{id, v.nearest(offset)}
	word, known := v.known[at]
	if v.layout.Overfull() {
		return lanes.Constant(v.System.Nodes[id].Lo) // the ring will be refused
	}
	if !known {
		n := v.System.Nodes[id]
		word = v.lower(id, offset).Within(n.Lo, n.Hi)
		v.known[at] = word
	}
	return word
}

func (v *view) lower(id network.NodeID, offset int) lanes.Word {
	n, c := v.System.Nodes[id], v.c
	if v.indexOnly[id] {
		evaluator := v.System.NewEvaluator()
		return v.byProcess(n.Span, offset, func(j int) int64 { return evaluator.Value(id, nil, j, nil) })
	}
	operand := func(id network.NodeID) lanes.Word { return v.value(id, offset) }
	switch n.Op {
	case network.OpRead:
		return c.Add(v.stored(n.Ref, offset+n.Offset), lanes.Constant(v.System.Vars[n.Ref].Bounds().Lo))
	case network.OpDraw:
		return v.draws[n.Ref]
	case network.OpTotal:
		return v.totals[n.A]
	case network.OpAdd:
		return c.Sum(v.summands(v.summands(nil, n.A, offset), n.B, offset))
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
		return c.And(v.holds(n.A, offset), v.holds(n.B, offset)).Word()
	case network.OpOr:
		return c.Or(v.holds(n.A, offset), v.holds(n.B, offset)).Word()
	case network.OpNot:
		return v.holds(n.A, offset).Not().Word()
	case network.OpIf:
		return c.Select(v.holds(n.A, offset), operand(n.B), operand(n.C))
	default:
		return lanes.Constant(n.Lo)
	}
}

// summands opens up the sums of truth values that only one node reads, such as a count over tracks.
func (v *view) summands(words []lanes.Word, id network.NodeID, offset int) []lanes.Word {
	if n := v.System.Nodes[id]; n.Op == network.OpAdd && len(v.readers[id]) == 1 && !v.indexOnly[id] && n.Lo >= 0 && n.Hi < 1<<20 {
		return v.summands(v.summands(words, n.A, offset), n.B, offset)
	}
	return append(words, v.value(id, offset))
}

// stored returns a variable less its lowest value.
func (v *view) stored(variable, offset int) lanes.Word {
	return lanes.NewWord(0, v.System.Vars[variable].Bounds().Size()-1, func(i int) lanes.Bit {
		return v.at(v.state[variable][i], offset)
	})
}

func (v *view) at(column lanes.Column, offset int) lanes.Bit {
	return v.cell(lanes.Cell{Column: column, Offset: v.nearest(offset)})
}

// byProcess returns a number that depends on the process alone.
func (v *view) byProcess(span network.Span, offset int, value func(j int) int64) lanes.Word {
	values := make([]int64, v.System.N)
	for j := range values {
		values[j] = value(j)
	}
	return lanes.NewWord(span.Lo, span.Hi, func(i int) lanes.Bit {
		column, constant, varies := v.fixedColumn(func(j int) bool { return values[j]>>i&1 != 0 })
		if !varies {
			return constant
		}
		return v.at(column, offset)
	})
}

// byDomain returns a number that depends on a variable's domain at a process.
func (v *view) byDomain(variable network.Variable, offset int, value func(network.Domain) lanes.Word) lanes.Word {
	word := value(variable.Domains[0])
	if len(variable.Domains) == 1 {
		return word
	}
	which := v.byProcess(network.Span{Hi: int64(len(variable.Domains) - 1)}, offset, func(j int) int64 {
		return int64(variable.DomainOf[j])
	})
	for i, domain := range variable.Domains[1:] {
		word = v.c.Select(v.c.Equal(which, lanes.Constant(int64(i+1))), value(domain), word)
	}
	return word
}

// draw draws all that a firing can ask for, whichever rule fires, so that a
// failure says nothing about the state. A step has the given number of firings.
func (v *view) draw(firings int) (ok lanes.Bit) {
	ok = lanes.True
	odds := sampling.VoidOdds * int64(firings*len(v.System.Draws))
	for _, d := range v.System.Draws {
		var word lanes.Word
		var drawn lanes.Bit
		if d.Chances == nil {
			word, drawn = v.c.Uniform(d.Size, odds)
		} else {
			word, drawn = v.c.Weighted(d.Chances, odds)
		}
		v.draws, ok = append(v.draws, word), v.c.And(ok, drawn)
	}
	return ok
}
