package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// maxUnary is the highest count that is cheaper to keep in unary than in binary.
const maxUnary = 3

// total is the sum of a term over the processes, in each lane.
type total struct {
	term   network.NodeID
	span   network.Span
	planes []lanes.Plane
	unary  bool // plane i is set once the count passes i, and the count stops at the last
}

// newTotal returns an exact total, which can also go down.
func (b *batchLayout) newTotal(term network.NodeID) *total {
	n, each := int64(b.System.N), b.System.Nodes[term].Span
	return newSum(b.layout, term, network.Span{Lo: n * min(each.Lo, 0), Hi: n * max(each.Hi, 0)})
}

func newSum(layout *lanes.Layout, term network.NodeID, span network.Span) *total {
	return &total{term: term, span: span, planes: layout.Planes(lanes.BitsFor(span.Lo, span.Hi))}
}

// newSaturatingTotal returns a total that only rises, and may stop at a count past which its readers see no change.
func (b *batchLayout) newSaturatingTotal(term network.NodeID) *total {
	if saturation := b.saturation(b.System, term); 0 < saturation && saturation <= maxUnary {
		return &total{term: term, planes: b.layout.Planes(int(saturation)), unary: true}
	}
	return b.newTotal(term)
}

func (t *total) load(c *lanes.Circuit) lanes.Word {
	if !t.unary {
		return c.LoadWord(t.planes, t.span.Lo, t.span.Hi)
	}
	var marks []lanes.Word
	for _, plane := range t.planes {
		marks = append(marks, c.Load(plane).Word())
	}
	return c.Sum(marks)
}

func (t *total) add(c *lanes.Circuit, amount lanes.Word) {
	if !t.unary {
		t.addExactly(c, amount)
		return
	}
	below := lanes.True
	for _, plane := range t.planes {
		c.Store(plane, c.Or(c.Load(plane), c.And(below, amount.Bit(0))))
		below = c.Load(plane)
	}
}

// addExactly adds to a total that is not unary, and returns the sum.
func (t *total) addExactly(c *lanes.Circuit, amount lanes.Word) lanes.Word {
	sum := c.Add(t.load(c), amount)
	c.StoreWord(t.planes, sum)
	return sum.Within(t.span.Lo, t.span.Hi)
}

// clearPlanes sets planes to 0 in some lanes.
func clearPlanes(c *lanes.Circuit, planes []lanes.Plane, where lanes.Bit) {
	for _, plane := range planes {
		c.Store(plane, c.And(c.Load(plane), where.Not()))
	}
}

// gatesOnTotals starts a circuit that reads the totals and no process.
func (b *batchLayout) gatesOnTotals(totals []*total) *gateBuilder {
	g := b.newGateBuilder(b.layout.NewCircuit(), nil)
	for _, t := range totals {
		g.totals[t.term] = t.load(g.c)
	}
	return g
}

// anyRow notes whether a bit is set at any row that its circuit runs at. The
// result reads the note in a later circuit, and clears it.
func (b *batchLayout) anyRow(c *lanes.Circuit, bit lanes.Bit) func(*lanes.Circuit) lanes.Bit {
	if bit <= lanes.True {
		return func(*lanes.Circuit) lanes.Bit { return bit }
	}
	note := b.layout.Plane()
	c.Store(note, c.Or(c.Load(note), bit))
	return func(later *lanes.Circuit) lanes.Bit {
		later.Store(note, lanes.False)
		return later.Load(note)
	}
}
