package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// parallelStepper steps the synchronous and distributed daemons: it evaluates the rules at every process.
type parallelStepper struct {
	*board
	from, to []lanes.Column // the next state, and where it belongs
	look     *lanes.Program // at each row: the next state, and the totals of this one
	decide   *lanes.Program
	commit   *lanes.Program // at each row; nil where no step is void, so that a copy will do
	rounds   *rounds
	watch    *nextWatch // nil where the invariant is not tested
}

func (b *board) compileParallel() *parallelStepper {
	p, s := &parallelStepper{board: b}, b.System
	v := b.rowView()
	c := v.c
	privileged := v.holds(s.Privileged, 0)
	var totals []*total
	for _, term := range termsOf(s, s.Legitimate) {
		t := b.newRisingTotal(term)
		t.add(c, v.value(term, 0))
		totals = append(totals, t)
	}
	anyPrivileged := b.anyRow(c, privileged)
	chosen, anyChosen := privileged, b.anyRow(c, lanes.True)
	if b.Daemon == network.Distributed {
		// An empty subset voids the step, which leaves the others equally likely.
		chosen = c.And(privileged, c.Random())
		anyChosen = b.anyRow(c, chosen)
	}
	drawn := v.draw(s.N)
	f := v.fire(chosen)
	anyFailed, anyBroken := b.anyRow(c, drawn.Not()), b.anyRow(c, f.broken)
	for _, cell := range f.cells {
		next := b.layout.Column()
		p.from, p.to = append(p.from, next), append(p.to, cell.Column)
		c.StoreRow(next, f.after[cell])
	}
	moves := &total{}
	switch b.Measure {
	case network.Moves:
		moves = newSum(b.layout, 0, network.Span{Hi: int64(s.N)})
		moves.add(c, f.moved.Word())
	case network.Rounds:
		columns := b.layout.Columns(2)
		c.StoreRow(columns[0], privileged)
		c.StoreRow(columns[1], chosen)
		p.rounds = b.compileRounds(columns[0], columns[1])
	}
	p.look = c.Compile()

	v = b.totalsView(totals)
	c = v.c
	stepping := c.And(b.judge(c, v.holds(s.Legitimate, 0), anyPrivileged(c)), anyChosen(c), anyFailed(c).Not())
	c.Store(b.stepping, stepping)
	b.count(c, stepping, c.Select(stepping, moves.load(c), lanes.Constant(0)))
	b.markBroken(c, c.And(stepping, anyBroken(c)))
	for _, t := range append(slices.Clip(totals), moves) {
		clearPlanes(c, t.planes, lanes.True)
	}
	p.decide = c.Compile()

	if drawn != lanes.True {
		v = b.rowView()
		for i, column := range p.to {
			v.c.StoreRow(column, v.c.If(v.c.Load(b.stepping), v.at(p.from[i], 0), v.at(column, 0)))
		}
		p.commit = v.c.Compile()
	}
	return p
}

func (p *parallelStepper) needs() (needs startNeeds) {
	if p.rounds != nil {
		needs.clearColumns = []lanes.Column{p.rounds.pending}
	}
	return needs
}

func (p *parallelStepper) cost() int {
	cost := p.System.N*(p.look.Cost()+6*len(p.to)) + p.decide.Cost()
	if p.rounds != nil {
		cost += p.rounds.cost(p.System.N)
	}
	return cost
}

// newStepper returns p, which keeps nothing outside the machine.
func (p *parallelStepper) newStepper() stepper { return p }

func (p *parallelStepper) admit(*lanes.Machine, *lanes.Vector) {}

func (p *parallelStepper) step(m *lanes.Machine) error {
	n := p.System.N
	p.wrapState(m)
	m.RunRows(p.look, 0, n)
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
func (p *parallelStepper) advance(m *lanes.Machine) {
	if p.commit != nil {
		m.RunRows(p.commit, 0, p.System.N)
		return
	}
	for i, column := range p.to {
		m.Copy(column, p.from[i])
	}
}
