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
	// Where no process reads to its right and nothing needs the old state afterwards, the rows are evaluated from the
	// last to the first, and each is overwritten at once.
	inPlace  bool
	evaluate []stretch // the next state, and the totals of this one
	decide   *lanes.Program
	commit   *lanes.Program // at each row; nil where no step is void, so that a copy will do
	rounds   *rounds
	check    *invariantCheck // nil where the invariant is not tested

	// What evaluate leaves.
	totals                                             []*total
	moves                                              *total
	anyPrivileged, anyChosen, anyFailed, anyOutOfRange note
	privileged, chosen                                 lanes.Column // where rounds are measured
}

// compileParallel builds a step: evaluate fires the chosen processes into the next state, decide stops the trials
// that are over, and commit keeps the next state where no draw failed.
func (b *batchLayout) compileParallel() *parallelMethod {
	p, s := &parallelMethod{batchLayout: b}, b.System
	p.moves = &total{}
	for _, term := range s.Terms(s.Legitimate) {
		p.totals = append(p.totals, b.newSaturatingTotal(term))
	}
	switch {
	case b.chargesFirings():
		p.moves = newSum(b.layout, 0, network.Span{Hi: int64(s.N * b.mostCharge())})
	case b.Measure == network.Rounds:
		p.privileged, p.chosen = b.layout.Column(), b.layout.Column()
		p.rounds = b.compileRounds(p.privileged, p.chosen)
	}
	single := p.compileRows(&usualRows{}, 1)
	p.evaluate = []stretch{{single, 0, s.N}}
	// Rows in one program share their loads and their adders.
	const fewestForBlocks, blockCost, mostRows = 24, 6000, 8
	if s.N >= fewestForBlocks && single.Cost() < 10*blockCost {
		usual, rows := b.newUsualRows(-b.before, b.after), max(1, min(blockCost/single.Cost(), mostRows))
		p.inPlace = b.after == 0 && p.anyFailed == note{} && p.anyOutOfRange == note{} && s.Observed == nil &&
			s.ConservesInvariant()
		if p.inPlace {
			p.from = p.to
			single = p.compileRows(&usualRows{}, 1)
		}
		if p.evaluate = usual.cover(single, p.compileRows(usual, rows), rows); p.inPlace {
			p.evaluate = backwards(p.evaluate)
		}
	}

	g := b.gatesOnTotals(p.totals)
	c, totals, moves := g.c, p.totals, p.moves
	goesOn := b.stopFinished(c, g.holds(s.Legitimate, 0), p.anyPrivileged.take(c))
	stepping := c.And(goesOn, p.anyChosen.take(c), p.anyFailed.take(c).Not())
	c.Store(b.stepping, stepping)
	b.count(c, stepping, c.Select(stepping, moves.load(c), lanes.Constant(0)))
	b.markOutOfRange(c, c.And(stepping, p.anyOutOfRange.take(c)))
	for _, t := range append(slices.Clip(totals), moves) {
		clearPlanes(c, t.planes, lanes.True)
	}
	p.decide = c.Compile()

	if p.anyFailed != (note{}) || s.Observed != nil { // a trial that has stopped must then keep its state
		g = b.gatesAtRow()
		for i, column := range p.to {
			g.c.StoreRow(column, g.c.If(g.c.Load(b.stepping), g.at(p.from[i], 0), g.at(column, 0)))
		}
		p.commit = g.c.Compile()
	}
	return p
}

// compileRows builds the program that evaluates so many rows, from its own on.
func (p *parallelMethod) compileRows(usual *usualRows, rows int) *lanes.Program {
	c, s := p.layout.NewCircuit(), p.System
	var anyPrivileged, anyChosen, anyFailed, anyOutOfRange lanes.Bit
	terms, charges := make([][]lanes.Word, len(p.totals)), []lanes.Word(nil)
	for row := range rows {
		g := p.newGateBuilder(c, usual.cells(c, row))
		store := func(column lanes.Column, bit lanes.Bit) { c.StoreCell(lanes.Cell{Column: column, Offset: row}, bit) }
		privileged := g.holds(s.Privileged, 0)
		for i, t := range p.totals {
			terms[i] = append(terms[i], g.value(t.term, 0))
		}
		chosen := privileged
		if p.Daemon == network.Distributed {
			chosen = c.And(privileged, c.Random())
		}
		drawn := g.draw(s.N)
		f := g.fire(chosen)
		anyPrivileged, anyChosen = c.Or(anyPrivileged, privileged), c.Or(anyChosen, chosen)
		anyFailed, anyOutOfRange = c.Or(anyFailed, drawn.Not()), c.Or(anyOutOfRange, f.outOfRange)
		for i, cell := range f.cells {
			if i == len(p.to) {
				p.from, p.to = append(p.from, p.layout.Column()), append(p.to, cell.Column)
			}
			store(p.from[i], f.after[cell])
		}
		if charges = append(charges, p.charge(f)); p.rounds != nil {
			store(p.privileged, privileged)
			store(p.chosen, chosen)
		}
	}
	for i, t := range p.totals {
		t.add(c, terms[i]...)
	}
	if p.chargesFirings() {
		p.moves.add(c, charges...)
	}
	if p.Daemon != network.Distributed { // there an empty subset voids the step, which leaves the others equally likely
		anyChosen = lanes.True
	}
	p.anyPrivileged.add(p.layout, c, anyPrivileged)
	p.anyChosen.add(p.layout, c, anyChosen)
	p.anyFailed.add(p.layout, c, anyFailed)
	p.anyOutOfRange.add(p.layout, c, anyOutOfRange)
	return c.Compile()
}

func (p *parallelMethod) needs() (needs startNeeds) {
	if p.rounds != nil {
		needs.clearColumns = []lanes.Column{p.rounds.pending}
	}
	return needs
}

func (p *parallelMethod) cost() int {
	cost := p.decide.Cost()
	if !p.inPlace {
		cost += p.System.N * 6 * len(p.to)
	}
	for _, s := range p.evaluate {
		cost += (s.end - s.first) * s.program.Cost()
	}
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
	for _, s := range p.evaluate {
		m.RunRows(s.program, s.first, s.end)
	}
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
	if p.inPlace {
		return
	}
	for i, column := range p.to {
		m.Copy(column, p.from[i])
	}
}
