package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
)

// rounds counts asynchronous rounds. A process is pending from the start of a
// round in which it is privileged until it fires or loses its privilege.
type rounds struct {
	pending              lanes.Column
	expire, begin, renew *lanes.Program
}

// compileRounds builds three programs: expire drops the pending processes that lost their privilege, begin counts a
// round where none is left, and renew marks who is pending after the step.
func (b *batchLayout) compileRounds(privileged, chosen lanes.Column) *rounds {
	r, begins := &rounds{pending: b.layout.Column()}, b.layout.Plane()

	g := b.gatesAtRow()
	pending := g.c.And(g.at(r.pending, 0), g.at(privileged, 0))
	g.c.StoreRow(r.pending, pending)
	anyPending := b.anyRow(g.c, pending)
	r.expire = g.c.Compile()

	c := b.layout.NewCircuit()
	newRound := c.And(c.Load(b.stepping), anyPending(c).Not())
	c.Store(begins, newRound)
	b.time.advance(c, newRound.Word())
	r.begin = c.Compile()

	g = b.gatesAtRow()
	c = g.c
	fires := c.And(g.at(chosen, 0), c.Load(b.stepping))
	c.StoreRow(r.pending, c.And(c.If(c.Load(begins), g.at(privileged, 0), g.at(r.pending, 0)), fires.Not()))
	r.renew = c.Compile()
	return r
}

// step counts a step whose movers are chosen but have not moved.
func (r *rounds) step(m *lanes.Machine, n int) {
	m.RunRows(r.expire, 0, n)
	m.Run(r.begin)
	m.RunRows(r.renew, 0, n)
}

func (r *rounds) cost(n int) int { return n*(r.expire.Cost()+r.renew.Cost()) + r.begin.Cost() }

// roundMarks counts rounds in O(1) a step, where there is one mover. A privileged process is pending if its mark
// differs from the parity. A round ends when none does, so flipping the parity makes them all pending at once.
type roundMarks struct {
	marks   lanes.Column
	parity  lanes.Plane
	pending *total
}

// countRounds adds the changes of the marks to a firing, which may change who is privileged at some offsets.
func (m *singleMove) countRounds(
	c *lanes.Circuit, cell func(lanes.Cell) lanes.Bit, acting lanes.Bit, f *firing, offsets []int,
) {
	r := m.rounds
	begins := c.And(acting, c.Equal(r.pending.load(c), lanes.Constant(0)))
	parity := c.Xor(c.Load(r.parity), begins)
	c.Store(r.parity, parity)
	m.time.advance(c, begins.Word())
	if !slices.Contains(offsets, 0) {
		offsets = append(offsets, 0)
	}
	var released []lanes.Word
	for _, offset := range offsets {
		mark, flag := lanes.Cell{Column: r.marks, Offset: offset}, lanes.Cell{Column: m.candidates, Offset: offset}
		was, stays := c.And(cell(flag), c.Xor(cell(mark), parity)), lanes.False
		if offset != 0 {
			stays = c.And(was, f.after[flag])
		}
		released = append(released, c.And(acting, was, stays.Not()).Word())
		f.cells, f.after[mark] = append(f.cells, mark), c.If(acting, c.Xor(parity, stays), cell(mark))
	}
	privileged := m.totals[0].load(c)
	c.StoreWord(r.pending.planes, c.Sub(c.Select(begins, privileged, r.pending.load(c)), c.Sum(released)))
}
