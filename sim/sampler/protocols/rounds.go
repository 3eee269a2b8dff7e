package protocols

import "example.org/settle/sim/internal/lanes"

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
