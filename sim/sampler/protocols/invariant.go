package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// The invariant is tested after every step of every trial, unless the rules provably conserve it.
// The gates for that draw nothing, and no estimate of cost counts them, so they change no trial, except
// that no [finisher] takes over.

// addInvariantCheck makes the moves that are compiled from now on test the invariant.
func (m *singleMove) addInvariantCheck() {
	m.violated = m.layout.Plane()
	for _, term := range m.System.Terms(m.System.Invariant) {
		if !slices.ContainsFunc(m.totals, func(t *total) bool { return t.term == term }) {
			m.invariantTotals = append(m.invariantTotals, m.newTotal(term))
		}
	}
}

// invariantCheck tests the invariant on the next state of a [parallelMethod].
type invariantCheck struct {
	sum     *columnSum
	verdict *lanes.Program
	wrapped []lanes.Column // those of the next state that are read at a neighbour
}

// addInvariantCheck builds the programs that add up the invariant's totals over the next state, and test them.
func (p *parallelMethod) addInvariantCheck() {
	const mostRows, mostNodes = 64, 4096 // in a block, whose offsets also stay within half the ring
	s := p.System
	most := max(1, min(mostRows, mostNodes/len(s.Nodes), (s.N-1)/2-p.reach))
	w := &invariantCheck{}
	p.violated, p.check = p.layout.Plane(), w
	var totals []*total
	for _, term := range s.Terms(s.Invariant) {
		totals = append(totals, p.newTotal(term))
	}
	add := func(rows int) *lanes.Program {
		c := p.layout.NewCircuit()
		g := p.newGateBuilder(c, func(at lanes.Cell) lanes.Bit {
			if i := slices.Index(p.to, at.Column); i >= 0 {
				if at.Column = p.from[i]; rows == 1 && at.Offset != 0 && !slices.Contains(w.wrapped, at.Column) {
					w.wrapped = append(w.wrapped, at.Column)
				}
			}
			return c.LoadCell(at)
		})
		for _, t := range totals {
			terms := make([]lanes.Word, rows)
			for row := range terms {
				terms[row] = g.value(t.term, row)
			}
			t.add(c, c.Sum(terms))
		}
		return c.Compile()
	}
	w.sum = p.compileSum(most, add)

	g := p.gatesOnTotals(totals)
	g.markViolated(g.c.Load(p.stepping))
	for _, t := range totals {
		clearPlanes(g.c, t.planes, lanes.True)
	}
	w.verdict = g.c.Compile()
}

func (w *invariantCheck) run(m *lanes.Machine, b *batchLayout) {
	for _, column := range w.wrapped {
		m.Wrap(column, b.before, b.after)
	}
	w.sum.run(m)
	m.Run(w.verdict)
}

// markViolated stores where a step was taken, and the totals do not keep the invariant.
func (g *gateBuilder) markViolated(stepped lanes.Bit) {
	g.c.Store(g.violated, g.c.And(stepped, g.holds(g.System.Invariant, 0).Not()))
}

// checkInvariant returns an error if the next state breaks the invariant in some lane.
func (p *parallelMethod) checkInvariant(m *lanes.Machine) error {
	if p.check == nil {
		return nil
	}
	p.check.run(m, p.batchLayout)
	lane, found := firstLane(m, p.violated)
	if !found {
		return nil
	}
	from := p.config(m.Has, lane)
	p.advance(m)
	return breachBySeveral(p.System, from, p.config(m.Has, lane))
}

// breachBySeveral returns the error for a step that breaks the invariant, and whose movers wrote to themselves.
func breachBySeveral(s *network.System, from, to network.Config) error {
	evaluator := s.NewEvaluator()
	var rules []int
	for at := range from {
		if from[at] != to[at] {
			rules = append(rules, evaluator.FirstEnabled(from, at/len(s.Vars)))
		}
	}
	return s.Breach(rules, from, to)
}

// violation returns the error for a move that breaks the invariant in a lane. It calls write to make the move, and
// has the plain evaluator find the rule.
func (m *singleMove) violation(machine *lanes.Machine, lane int, has cellReader, write func()) error {
	s, from := m.System, m.config(has, lane)
	write()
	to, draws := m.config(has, lane), make([]int64, len(m.draws))
	for d, planes := range m.draws {
		for i, plane := range planes {
			if machine.At(plane).Has(lane) {
				draws[d] |= 1 << i
			}
		}
	}
	// The mover is near the first change, and its firing makes all the changes.
	changed, evaluator := 0, s.NewEvaluator()
	for changed < len(from)-1 && from[changed] == to[changed] {
		changed++
	}
	for offset := -m.reach; offset <= m.reach; offset++ {
		j, next := s.Neighbour(changed/len(s.Vars), offset), slices.Clone(from)
		if rule := evaluator.FirstEnabled(from, j); rule >= 0 {
			if _, err := evaluator.Fire(rule, from, next, j, draws); err == nil && slices.Equal(next, to) {
				return s.Breach([]int{rule}, from, to)
			}
		}
	}
	panic("sampler: the gates made a move that no rule makes")
}
