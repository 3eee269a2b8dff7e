package sampler

import (
	"slices"

	"example.org/settle/sim/lanes"
)

// The invariant is tested after every step of every trial, unless the rules provably conserve it.
// The gates for that draw nothing, and no estimate of cost counts them, so they change no trial.

// watchInvariant makes the moves that are compiled from now on test the invariant.
func (m *mover) watchInvariant() {
	m.breached = m.layout.Plane()
	for _, term := range termsOf(m.System, m.System.Invariant) {
		if !slices.ContainsFunc(m.totals, func(t *total) bool { return t.term == term }) {
			m.watched = append(m.watched, m.newTotal(term))
		}
	}
}

// nextWatch tests the invariant on the next state of a [parallelStepper].
type nextWatch struct {
	survey, verdict *lanes.Program
	wrapped         []lanes.Column // those of the next state that are read at a neighbour
}

func (p *parallelStepper) watchInvariant() {
	p.breached, p.watch = p.layout.Plane(), &nextWatch{}
	c := p.layout.NewCircuit()
	v := p.newView(c, func(at lanes.Cell) lanes.Bit {
		if i := slices.Index(p.to, at.Column); i >= 0 {
			if at.Column = p.from[i]; at.Offset != 0 && !slices.Contains(p.watch.wrapped, at.Column) {
				p.watch.wrapped = append(p.watch.wrapped, at.Column)
			}
		}
		return c.LoadCell(at)
	})
	var totals []*total
	for _, term := range termsOf(p.System, p.System.Invariant) {
		t := p.newRisingTotal(term)
		t.add(c, v.value(term, 0))
		totals = append(totals, t)
	}
	p.watch.survey = c.Compile()

	v = p.totalsView(totals)
	v.markBreached(v.c.Load(p.stepping))
	for _, t := range totals {
		clearPlanes(v.c, t.planes, lanes.True)
	}
	p.watch.verdict = v.c.Compile()
}

// markBreached stores where a step was taken, and the view's totals do not keep the invariant.
func (v *view) markBreached(stepped lanes.Bit) {
	v.c.Store(v.breached, v.c.And(stepped, v.holds(v.System.Invariant, 0).Not()))
}

// checkInvariant returns an error if the next state breaks the invariant in some lane.
func (p *parallelStepper) checkInvariant(m *lanes.Machine) error {
	if p.watch == nil {
		return nil
	}
	for _, column := range p.watch.wrapped {
		m.Wrap(column, p.before, p.after)
	}
	m.RunRows(p.watch.survey, 0, p.System.N)
	m.Run(p.watch.verdict)
	lane, found := firstLane(m, p.breached)
	if !found {
		return nil
	}
	from := p.config(m.Has, lane)
	p.advance(m)
	to, evaluator := p.config(m.Has, lane), p.System.NewEvaluator()
	var rules []int
	for at := range from {
		if from[at] != to[at] {
			rules = append(rules, evaluator.FirstEnabled(from, at/len(p.System.Vars)))
		}
	}
	return p.System.Breach(rules, from, to)
}

// breach returns the error for a move that breaks the invariant in a lane, and that write puts in the ring.
func (m *mover) breach(machine *lanes.Machine, lane int, has cellReader, write func()) error {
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
