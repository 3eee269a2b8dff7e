package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
)

// turnPrograms run the round-robin daemon on a ring with all lanes at the same process, so that nothing is searched
// for or fetched. A step is a whole turn. They make the same move as [columnPrograms], at each row in order.
type turnPrograms struct {
	*singleMove
	open            lanes.Plane // the process has yet to fire
	decide, visit   *lanes.Program
	flips           []lanes.Plane // of the written cells, where the invariant is tested
	usualVisit      *lanes.Program
	usualRows       *usualRows
	written         []lanes.Cell
	wrapped         []lanes.Column // all that are read at a neighbour
	lowest, highest int            // the offsets that a visit reads
}

// compileTurns builds the visit to a process.
func (s *columnPrograms) compileTurns() *turnPrograms {
	t := &turnPrograms{singleMove: s.singleMove, open: s.layout.Plane(), decide: s.choice.decide,
		lowest: s.lowest, highest: s.highest}
	for _, cell := range s.window {
		t.wrapped = append(t.wrapped, cell.Column)
	}
	slices.Sort(t.wrapped)
	t.wrapped = slices.Compact(t.wrapped)
	t.usualRows = s.newUsualRows(s.lowest, s.highest)
	t.usualVisit, t.visit = t.compileVisit(t.usualRows), t.compileVisit(&usualRows{})
	return t
}

func (t *turnPrograms) compileVisit(rows *usualRows) *lanes.Program {
	c := t.layout.NewCircuit()
	due, drawn := c.And(c.Load(t.open), c.Load(t.running), c.LoadCell(lanes.Cell{Column: t.candidates})), c.Load(t.stepping)
	c.Store(t.open, c.And(due, drawn.Not()))
	f := t.move(c, rows.cells(c, 0), c.And(due, drawn))
	for _, at := range f.cells { // an error is found from the state before
		c.StoreCell(at, c.If(f.outOfRange, c.LoadCell(at), f.after[at]))
	}
	if t.written = f.cells; t.violated != lanes.Zeros {
		if t.flips == nil {
			t.flips = t.layout.Planes(len(f.cells))
		}
		for i, at := range f.cells {
			c.Store(t.flips[i], c.Xor(c.LoadCell(at), f.after[at]))
		}
	}
	return c.Compile()
}

// considerTurns plays in turns if that is cheaper for as many movers as a turn has in a survey.
func (r *protocolSource) considerTurns() {
	const fewest = 16 // a smaller ring costs little to search
	if r.System.N < fewest || r.System.Observed != nil {
		return
	}
	t, n := r.columns.compileTurns(), r.System.N
	turnCost, seen := n*(t.usualVisit.Cost()+t.decide.Cost()), survey(r.Setup)
	if float64(turnCost) < seen.movers*float64(r.stepCost) {
		r.turns, r.stepCost = t, turnCost
		if r.trialSteps = uint64(n); seen.ended {
			r.trialSteps = seen.turns
		}
	}
}

// turnMethod runs [turnPrograms] on one machine.
type turnMethod struct {
	*turnPrograms
	flushCarries func() // a turn may have more steps than a clock's low bits hold
}

func (t *turnMethod) admit(m *lanes.Machine, _ *lanes.Vector) { m.Run(t.decide) }

func (t *turnMethod) step(m *lanes.Machine) error {
	n, running := t.System.N, m.At(t.running)
	for j := range n {
		if j%(1<<flushBits) == 0 {
			t.flushCarries()
		}
		privileged := m.Row(t.candidates, j)
		for *m.At(t.open) = privileged.And(running); !m.At(t.open).Empty(); {
			switch {
			case j+t.lowest < 0 || j+t.highest >= n:
				t.visitAnEnd(m, j)
			case t.usualRows.usual[j]:
				m.RunRows(t.usualVisit, j, j+1)
			default:
				m.RunRows(t.visit, j, j+1)
			}
			if err := t.checkDomains(m, m.Has); err != nil {
				return err
			}
			if lane, found := firstLane(m, t.violated); found {
				t.flip(m, j, lane) // back
				return t.violation(m, lane, m.Has, func() { t.flip(m, j, lane) })
			}
			m.Run(t.decide)
		}
	}
	m.Run(t.decide)
	return nil
}

// flip makes or undoes, in one lane, the changes of the last visit.
func (t *turnPrograms) flip(m *lanes.Machine, j, lane int) {
	for i, cell := range t.written {
		row := t.System.Neighbour(j, cell.Offset)
		m.Put(cell.Column, row, lane, m.Has(cell.Column, row, lane) != m.At(t.flips[i]).Has(lane))
	}
}

// visitAnEnd visits a process whose surroundings pass an end of the columns.
func (t *turnPrograms) visitAnEnd(m *lanes.Machine, j int) {
	for _, column := range t.wrapped {
		m.Wrap(column, -t.lowest, t.highest)
	}
	m.RunRows(t.visit, j, j+1)
	for _, cell := range t.written {
		m.Unwrap(cell.Column, j+cell.Offset)
	}
}
