package protocols

import "example.org/settle/sim/internal/lanes"

// roundRobin holds the programs of the round-robin daemon.
type roundRobin struct {
	last               lanes.Column // the last process chosen; none at the start
	search, turn, take *lanes.Program
}

// compileRoundRobin builds two passes over the rows. The first finds whether a process after the last one chosen is
// privileged. The second takes the first privileged one from there, or else from row 0.
func (b *batchLayout) compileRoundRobin(candidates, chosen lanes.Column) *roundRobin {
	t := &roundRobin{last: b.layout.Column()}
	pastLast, open, looking := b.layout.Plane(), b.layout.Plane(), b.layout.Plane()

	g := b.gatesAtRow()
	c := g.c
	anyPastLast := b.anyRow(c, c.And(c.Load(pastLast), g.at(candidates, 0)))
	c.Store(pastLast, c.Or(c.Load(pastLast), g.at(t.last, 0)))
	t.search = c.Compile()

	// Where nobody past the last is privileged, the search is open from row 0.
	c = b.layout.NewCircuit()
	c.Store(open, anyPastLast(c).Not())
	c.Store(looking, c.Load(b.stepping))
	c.Store(pastLast, lanes.False)
	t.turn = c.Compile()

	g = b.gatesAtRow()
	c = g.c
	taken := c.And(c.Load(looking), c.Load(open), g.at(candidates, 0))
	c.StoreRow(chosen, taken)
	c.Store(looking, c.And(c.Load(looking), taken.Not()))
	c.Store(open, c.Or(c.Load(open), g.at(t.last, 0)))
	c.StoreRow(t.last, c.If(c.Load(b.stepping), taken, g.at(t.last, 0)))
	t.take = c.Compile()
	return t
}

func (t *roundRobin) choose(m *lanes.Machine, n int) {
	m.RunRows(t.search, 0, n)
	m.Run(t.turn)
	m.RunRows(t.take, 0, n)
}

func (t *roundRobin) cost(n int) int { return n * (t.search.Cost() + t.take.Cost()) }
