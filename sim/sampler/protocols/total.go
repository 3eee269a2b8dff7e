package protocols

import (
	"slices"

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

func (t *total) add(c *lanes.Circuit, amounts ...lanes.Word) {
	if !t.unary {
		t.addExactly(c, c.Sum(amounts))
		return
	}
	below := slices.Repeat([]lanes.Bit{lanes.True}, len(amounts)) // the last plane, before each amount
	for _, plane := range t.planes {
		passed := c.Load(plane)
		for i, amount := range amounts {
			passed, below[i] = c.Or(passed, c.And(below[i], amount.Bit(0))), passed
		}
		c.Store(plane, passed)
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

// note says whether a bit was set at any row that some circuits ran at. Where the first of them finds the bit
// constant, so must the others.
type note struct {
	plane    lanes.Plane // Zeros where the bit is constant
	constant lanes.Bit
}

func (n *note) add(layout *lanes.Layout, c *lanes.Circuit, bit lanes.Bit) {
	if n.plane == lanes.Zeros {
		if bit <= lanes.True {
			n.constant = bit
			return
		}
		n.plane = layout.Plane()
	}
	c.Store(n.plane, c.Or(c.Load(n.plane), bit))
}

// take reads the note in a later circuit, and clears it.
func (n *note) take(c *lanes.Circuit) lanes.Bit {
	if n.plane == lanes.Zeros {
		return n.constant
	}
	c.Store(n.plane, lanes.False)
	return c.Load(n.plane)
}

// anyRow notes a bit of one circuit, and returns [note.take].
func (b *batchLayout) anyRow(c *lanes.Circuit, bit lanes.Bit) func(*lanes.Circuit) lanes.Bit {
	var n note
	n.add(b.layout, c, bit)
	return n.take
}
