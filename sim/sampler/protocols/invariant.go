package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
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
	// To add up many rows at once takes about two gates a row. One at a time, it takes two for each bit of the total.
	addBlock, addRow *lanes.Program
	block            int // the rows in a block
	verdict          *lanes.Program
	wrapped          []lanes.Column // those of the next state that are read at a neighbour
}

func (p *parallelStepper) watchInvariant() {
	const mostRows, mostNodes = 64, 4096 // in a block, whose offsets also stay within half the ring
	s := p.System
	most := max(1, min(mostRows, mostNodes/len(s.Nodes), (s.N-1)/2-p.reach))
	w := &nextWatch{block: s.N / ((s.N + most - 1) / most)} // which leaves few rows over
	p.breached, p.watch = p.layout.Plane(), w
	var totals []*total
	for _, term := range termsOf(s, s.Invariant) {
		totals = append(totals, p.newTotal(term))
	}
	add := func(rows int) *lanes.Program {
		c := p.layout.NewCircuit()
		v := p.newView(c, func(at lanes.Cell) lanes.Bit {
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
				terms[row] = v.value(t.term, row)
			}
			t.add(c, c.Sum(terms))
		}
		return c.Compile()
	}
	w.addRow, w.addBlock = add(1), add(w.block)

	v := p.totalsView(totals)
	v.markBreached(v.c.Load(p.stepping))
	for _, t := range totals {
		clearPlanes(v.c, t.planes, lanes.True)
	}
	w.verdict = v.c.Compile()
}

func (w *nextWatch) run(m *lanes.Machine, b *board) {
	for _, column := range w.wrapped {
		m.Wrap(column, b.before, b.after)
	}
	row, n := 0, b.System.N
	for ; row+w.block <= n; row += w.block {
		m.RunRows(w.addBlock, row, row+1)
	}
	if row < n {
		m.RunRows(w.addRow, row, n)
	}
	m.Run(w.verdict)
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
	p.watch.run(m, p.board)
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
