package protocols

import "example.org/settle/sim/internal/lanes"

// rounds counts asynchronous rounds. A process is pending from the start of a
// round in which it is privileged until it fires or loses its privilege.
type rounds struct {
	pending              lanes.Column
	expire, begin, renew *lanes.Program
}

func (b *board) compileRounds(privileged, chosen lanes.Column) *rounds {
	r, begins := &rounds{pending: b.layout.Column()}, b.layout.Plane()

	v := b.rowView()
	pending := v.c.And(v.at(r.pending, 0), v.at(privileged, 0))
	v.c.StoreRow(r.pending, pending)
	anyPending := b.anyRow(v.c, pending)
	r.expire = v.c.Compile()

	c := b.layout.NewCircuit()
	newRound := c.And(c.Load(b.stepping), anyPending(c).Not())
	c.Store(begins, newRound)
	b.time.advance(c, newRound.Word())
	r.begin = c.Compile()

	v = b.rowView()
	c = v.c
	fires := c.And(v.at(chosen, 0), c.Load(b.stepping))
	c.StoreRow(r.pending, c.And(c.If(c.Load(begins), v.at(privileged, 0), v.at(r.pending, 0)), fires.Not()))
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
