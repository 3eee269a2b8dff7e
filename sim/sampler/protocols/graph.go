package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// graphMethod steps any daemon on any graph. It evaluates the guards at every process, and with them the bits that
// would flip if that process fired. The daemon chooses among the privileged, and the flips of the chosen are made.
// With one mover, it can instead fire just that one once it is known. Rules that write to a neighbour need that.
type graphMethod struct {
	*batchLayout
	privileged, chosen lanes.Column
	flips              map[lanes.Column]lanes.Column // by the columns of the state that rules write
	written            []lanes.Column                // those columns
	misfits            []lanes.Column                // one or none: a firing leaves a domain
	costs              []lanes.Column                // of a firing, where the measure is a cost
	previous           []lanes.Column                // of written, before the last step, where the invariant is tested
	writesOthers       bool

	totals            []*total     // the first counts the privileged
	failed, anyChosen *total       // the second is nil where the daemon always chooses somebody
	draws             *sharedDraws // nil where each process makes its own

	// The parts of a step, in order. Those that a setup does not need are nil.
	draw         *lanes.Program
	evaluate     graphProgram
	sums         []*columnSum
	choose       graphProgram
	decide       *lanes.Program
	rank         []lanes.Plane
	roundRobin   *roundRobin
	fire         graphProgram
	review       *lanes.Program // at each row: moves and misfits
	sumMoves     *columnSum
	advanceClock *lanes.Program
	rounds       *rounds
	commit       *lanes.Program // at each row
}

// firingStyle says where the rules' actions are worked out.
type firingStyle int

const (
	fireEverywhere firingStyle = iota // at every process, along with its guards
	fireOnce                          // at the one mover
	fireInTurn                        // as fireEverywhere, for a [sweepMethod]
)

// newFlag returns a total that only tells whether anything was added.
func (b *batchLayout) newFlag() *total { return &total{planes: b.layout.Planes(1), unary: true} }

// compileGraphStep builds the programs of a step. They are of no use if the layout is then unfit or overfull.
func (b *batchLayout) compileGraphStep(style firingStyle) *graphMethod {
	s := b.System
	b.truths, _, _ = b.fixedColumn(func(j int) bool { return j == 1 })
	p := &graphMethod{batchLayout: b, privileged: b.layout.Column(), flips: map[lanes.Column]lanes.Column{},
		failed: b.newFlag(), writesOthers: writesOthers(s)}
	if b.oneMover() && style != fireInTurn {
		p.draws = b.newSharedDraws()
	}
	for _, rule := range s.Rules {
		for _, w := range rule.Writes {
			p.allotWrite(w)
		}
	}
	if b.Measure.IsCost() {
		p.costs = b.layout.Columns(lanes.BitsFor(0, int64(b.mostCharge())))
	}
	terms := s.Terms(s.Legitimate)
	if !s.ConservesInvariant() {
		terms, p.violated = append(terms, s.Terms(s.Invariant)...), b.layout.Plane()
		p.previous = b.layout.Columns(len(p.written))
	}
	p.compileEvaluate(terms, style != fireOnce)
	p.compileDaemon()
	if style == fireOnce {
		p.fire = p.compileFireOnce()
	}
	if p.draws != nil && len(s.Draws) > 0 {
		g := b.gatesOnTotals(nil)
		p.failed.add(g.c, p.draws.make(g).Not().Word())
		p.draw = g.c.Compile()
	}
	p.compileDecide()
	p.compileReview()
	if b.Measure == network.Rounds {
		p.rounds = b.compileRounds(p.privileged, p.chosen)
	}
	p.compileCommit()
	return p
}

// allotWrite allots the columns that a write needs.
func (p *graphMethod) allotWrite(w network.Write) {
	if !w.InRange && p.misfits == nil {
		p.misfits = p.layout.Columns(1)
	}
	for _, column := range p.state[w.Var] {
		if _, known := p.flips[column]; !known {
			p.flips[column], p.written = p.layout.Column(), append(p.written, column)
		}
	}
}

// compileEvaluate builds the pass over the processes, and the sums of the terms that it leaves in columns.
func (p *graphMethod) compileEvaluate(terms []network.NodeID, withEffects bool) {
	s, columnsOf := p.System, map[*total][]lanes.Column{}
	for _, term := range slices.Concat([]network.NodeID{s.Privileged}, terms) {
		if slices.ContainsFunc(p.totals, func(t *total) bool { return t.term == term }) {
			continue
		}
		t, span := p.newSaturatingTotal(term), s.Nodes[term].Span
		if term == s.Privileged && p.Daemon == network.Central { // it draws a rank below the exact count
			t = p.newTotal(term)
		} else if term == s.Privileged && !slices.Contains(terms, term) {
			t = &total{term: term, planes: p.layout.Planes(1), unary: true}
		}
		if p.totals = append(p.totals, t); t.unary {
			continue
		}
		columns := []lanes.Column{p.privileged}
		if term != s.Privileged {
			columns = p.layout.Columns(lanes.BitsFor(span.Lo, span.Hi))
			columnsOf[t] = columns
		}
		p.sums = append(p.sums, p.sumOfColumns(t, columns, span))
	}
	p.evaluate = p.compileAtProcesses(func(g *gateBuilder) {
		privileged := g.holds(s.Privileged, 0)
		g.c.StoreRow(p.privileged, privileged)
		for _, t := range p.totals {
			if t.unary {
				t.add(g.c, g.value(t.term, 0))
			}
			for i, column := range columnsOf[t] {
				g.c.StoreRow(column, g.value(t.term, 0).Bit(i))
			}
		}
		if withEffects {
			p.storeEffect(g.c, p.effect(g))
		}
	})
}

// compileDecide builds the program that stops the trials that are over, and says which of the others take a step.
func (p *graphMethod) compileDecide() {
	const rankTries = 4
	s, g := p.System, p.gatesOnTotals(p.totals)
	c, privileged := g.c, g.totals[s.Privileged]
	if p.violated != lanes.Zeros {
		g.markViolated(c.Load(p.running))
	}
	stepping := p.stopFinished(c, g.holds(s.Legitimate, 0), c.Less(lanes.Constant(0), privileged))
	stepping = c.And(stepping, p.failed.load(c).Bit(0).Not())
	used := append(slices.Clip(p.totals), p.failed)
	if p.anyChosen != nil {
		stepping, used = c.And(stepping, p.anyChosen.load(c).Bit(0)), append(used, p.anyChosen)
	}
	if p.rank != nil {
		rank, ok := c.Below(privileged, rankTries)
		c.StoreWord(p.rank, rank)
		stepping = c.And(stepping, ok)
	}
	c.Store(p.stepping, stepping)
	for _, t := range used {
		clearPlanes(c, t.planes, lanes.True)
	}
	p.decide = c.Compile()
}

// fires returns whether the process at a circuit's row fires in this step.
func (p *graphMethod) fires(g *gateBuilder) lanes.Bit {
	if p.oneMover() {
		return g.at(p.chosen, 0)
	}
	return g.c.And(g.at(p.chosen, 0), g.c.Load(p.stepping))
}

// flip returns whether a bit of the state at a circuit's row changes in this step.
func (p *graphMethod) flip(g *gateBuilder, column lanes.Column) lanes.Bit {
	if p.writesOthers {
		return g.at(p.flips[column], 0)
	}
	return g.c.And(p.fires(g), g.at(p.flips[column], 0))
}

// compileReview builds the programs that count a step and its moves, and find a firing that leaves a domain.
func (p *graphMethod) compileReview() {
	g, moves, misfit := p.gatesAtRow(), p.newFlag(), lanes.False
	if p.costs != nil {
		moves = p.sumCosts(g)
	} else if p.Measure == network.Moves {
		moved := lanes.False
		for _, column := range p.written {
			moved = g.c.Or(moved, p.flip(g, column))
		}
		if p.oneMover() {
			moves.add(g.c, moved.Word())
		} else {
			movers := p.layout.Columns(1)
			g.c.StoreRow(movers[0], moved)
			moves = newSum(p.layout, 0, network.Span{Hi: int64(p.System.N)})
			p.sumMoves = p.sumOfColumns(moves, movers, network.Span{Hi: 1})
		}
	}
	for _, column := range p.misfits {
		misfit = g.c.And(p.fires(g), g.at(column, 0))
	}
	anyMisfit := p.anyRow(g.c, misfit)
	if p.chargesFirings() || p.misfits != nil {
		p.review = g.c.Compile()
	}

	c := p.layout.NewCircuit()
	p.count(c, c.Load(p.stepping), moves.load(c))
	clearPlanes(c, moves.planes, lanes.True)
	p.markOutOfRange(c, anyMisfit(c))
	p.advanceClock = c.Compile()
}

func (p *graphMethod) compileCommit() {
	g := p.gatesAtRow()
	for i, column := range p.written {
		if p.previous != nil {
			g.c.StoreRow(p.previous[i], g.at(column, 0))
		}
		g.c.StoreRow(column, g.c.Xor(g.at(column, 0), p.flip(g, column)))
		if p.writesOthers {
			g.c.StoreRow(p.flips[column], lanes.False)
		}
	}
	p.commit = g.c.Compile()
}

func (p *graphMethod) needs() (needs startNeeds) {
	if p.rounds != nil {
		needs.clearColumns = append(needs.clearColumns, p.rounds.pending)
	}
	if p.roundRobin != nil {
		needs.clearColumns = append(needs.clearColumns, p.roundRobin.last)
	}
	return needs
}

// cost estimates a step, in the units of [lanes.Program.Cost].
func (p *graphMethod) cost() int {
	n := p.System.N
	cost := p.evaluate.cost() + p.choose.cost() + p.fire.cost() + p.decide.Cost() + n*(p.commit.Cost()+pickRowCost)
	for _, sum := range p.sums {
		cost += sum.cost()
	}
	if p.draw != nil {
		cost += p.draw.Cost()
	}
	if p.roundRobin != nil {
		cost += p.roundRobin.cost(n)
	}
	if p.rounds != nil {
		cost += p.rounds.cost(n)
	}
	return cost
}

func (p *graphMethod) admit(*lanes.Machine, *lanes.Vector) {}

// survey evaluates every process, and stops the trials that are over.
func (p *graphMethod) survey(m *lanes.Machine) error {
	if p.draw != nil {
		m.Run(p.draw)
	}
	p.evaluate.run(m)
	for _, sum := range p.sums {
		sum.run(m)
	}
	p.choose.run(m)
	m.Run(p.decide)
	if lane, found := firstLane(m, p.violated); found {
		return p.breach(m, lane)
	}
	return nil
}

func (p *graphMethod) step(m *lanes.Machine) error {
	if err := p.survey(m); err != nil {
		return err
	}
	n := p.System.N
	p.chooseOne(m)
	p.fire.run(m)
	if p.review != nil {
		m.RunRows(p.review, 0, n)
	}
	if p.sumMoves != nil {
		p.sumMoves.run(m)
	}
	m.Run(p.advanceClock)
	if err := p.checkDomains(m, m.Has); err != nil {
		return err
	}
	if p.rounds != nil {
		p.rounds.step(m, n)
	}
	m.RunRows(p.commit, 0, n)
	return nil
}

// breach returns the error for a lane whose last step broke the invariant.
func (p *graphMethod) breach(m *lanes.Machine, lane int) error {
	to, from := p.config(m.Has, lane), p.config(func(column lanes.Column, j, lane int) bool {
		if i := slices.Index(p.written, column); i >= 0 {
			column = p.previous[i]
		}
		return m.Has(column, j, lane)
	}, lane)
	if !p.oneMover() {
		return breachBySeveral(p.System, from, to)
	}
	mover := 0
	for !m.Has(p.chosen, mover, lane) {
		mover++
	}
	return p.System.Breach([]int{p.System.NewEvaluator().FirstEnabled(from, mover)}, from, to)
}
