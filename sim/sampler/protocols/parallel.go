package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// parallelMethod steps the synchronous and distributed daemons: it evaluates the rules at every process.
type parallelMethod struct {
	*batchLayout
	from, to []lanes.Column // the next state, and where it belongs
	evaluate *lanes.Program // at each row: the next state, and the totals of this one
	decide   *lanes.Program
	commit   *lanes.Program // at each row; nil where no step is void, so that a copy will do
	rounds   *rounds
	check    *invariantCheck // nil where the invariant is not tested
}

// compileParallel builds a step: evaluate fires the chosen processes into the next state, decide stops the trials
// that are over, and commit keeps the next state where no draw failed.
func (b *batchLayout) compileParallel() *parallelMethod {
	p, s := &parallelMethod{batchLayout: b}, b.System
	g := b.gatesAtRow()
	c := g.c
	privileged := g.holds(s.Privileged, 0)
	var totals []*total
	for _, term := range s.Terms(s.Legitimate) {
		t := b.newSaturatingTotal(term)
		t.add(c, g.value(term, 0))
		totals = append(totals, t)
	}
	anyPrivileged := b.anyRow(c, privileged)
	chosen, anyChosen := privileged, b.anyRow(c, lanes.True)
	if b.Daemon == network.Distributed {
		// An empty subset voids the step, which leaves the others equally likely.
		chosen = c.And(privileged, c.Random())
		anyChosen = b.anyRow(c, chosen)
	}
	drawn := g.draw(s.N)
	f := g.fire(chosen)
	anyFailed, anyOutOfRange := b.anyRow(c, drawn.Not()), b.anyRow(c, f.outOfRange)
	for _, cell := range f.cells {
		next := b.layout.Column()
		p.from, p.to = append(p.from, next), append(p.to, cell.Column)
		c.StoreRow(next, f.after[cell])
	}
	moves := &total{}
	switch {
	case b.chargesFirings():
		moves = newSum(b.layout, 0, network.Span{Hi: int64(s.N * b.mostCharge())})
		moves.add(c, b.charge(f))
	case b.Measure == network.Rounds:
		columns := b.layout.Columns(2)
		c.StoreRow(columns[0], privileged)
		c.StoreRow(columns[1], chosen)
		p.rounds = b.compileRounds(columns[0], columns[1])
	}
	p.evaluate = c.Compile()

	g = b.gatesOnTotals(totals)
	c = g.c
	stepping := c.And(b.stopFinished(c, g.holds(s.Legitimate, 0), anyPrivileged(c)), anyChosen(c), anyFailed(c).Not())
	c.Store(b.stepping, stepping)
	b.count(c, stepping, c.Select(stepping, moves.load(c), lanes.Constant(0)))
	b.markOutOfRange(c, c.And(stepping, anyOutOfRange(c)))
	for _, t := range append(slices.Clip(totals), moves) {
		clearPlanes(c, t.planes, lanes.True)
	}
	p.decide = c.Compile()

	if drawn != lanes.True || s.Observed != nil { // a trial that has stopped must then keep its state
		g = b.gatesAtRow()
		for i, column := range p.to {
			g.c.StoreRow(column, g.c.If(g.c.Load(b.stepping), g.at(p.from[i], 0), g.at(column, 0)))
		}
		p.commit = g.c.Compile()
	}
	return p
}

func (p *parallelMethod) needs() (needs startNeeds) {
	if p.rounds != nil {
		needs.clearColumns = []lanes.Column{p.rounds.pending}
	}
	return needs
}

func (p *parallelMethod) cost() int {
	cost := p.System.N*(p.evaluate.Cost()+6*len(p.to)) + p.decide.Cost()
	if p.rounds != nil {
		cost += p.rounds.cost(p.System.N)
	}
	return cost
}

// newMethod returns p, which keeps nothing outside the machine.
func (p *parallelMethod) newMethod() method { return p }

func (p *parallelMethod) admit(*lanes.Machine, *lanes.Vector) {}

func (p *parallelMethod) step(m *lanes.Machine) error {
	n := p.System.N
	p.wrapState(m)
	m.RunRows(p.evaluate, 0, n)
	m.Run(p.decide)
	if err := p.checkDomains(m, m.Has); err != nil {
		return err
	}
	if err := p.checkInvariant(m); err != nil {
		return err
	}
	if p.rounds != nil {
		p.rounds.step(m, n)
	}
	p.advance(m)
	return nil
}

// advance makes the next state the present one.
func (p *parallelMethod) advance(m *lanes.Machine) {
	if p.commit != nil {
		m.RunRows(p.commit, 0, p.System.N)
		return
	}
	for i, column := range p.to {
		m.Copy(column, p.from[i])
	}
}
