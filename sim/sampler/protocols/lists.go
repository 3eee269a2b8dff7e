package protocols

import "example.org/settle/sim/internal/lanes"

// listPrograms take a step of the central daemon in O(1). They keep the configurations in [lanes.Rings], with a list
// of the privileged processes, and run the same move as [columnPrograms].
//
// A process stays listed for a while after it loses its privilege. A step that picks it is void, which leaves the
// privileged ones equally likely.
type listPrograms struct {
	*singleMove
	shape   *lanes.RingShape
	choice  *choice
	moveOne *lanes.Program
	cost    func(live int) int // of a step
}

// compileLists builds the move on a window of records, and the gates that keep the lists up to date.
func (m *singleMove) compileLists(shape *lanes.RingShape) *listPrograms {
	shape.Allot(m.layout)
	c := m.layout.NewCircuit()
	cell := func(at lanes.Cell) lanes.Bit { return c.Load(shape.Plane(at)) }
	stepping := c.Load(m.stepping)
	f := m.move(c, cell, c.And(stepping, cell(lanes.Cell{Column: m.candidates})))
	for _, at := range f.cells {
		c.Store(shape.Plane(at), f.after[at])
	}
	shape.Relist(c, stepping, f.over(cell))
	l := &listPrograms{singleMove: m, shape: shape, moveOne: c.Compile(), choice: m.compileChoice(nil)}
	l.cost = func(live int) int { return l.moveOne.Cost() + shape.Cost(live) }
	return l
}

// listMethod runs [listPrograms] on one machine.
type listMethod struct {
	*listPrograms
	rings *lanes.Rings
}

func (l *listMethod) admit(m *lanes.Machine, fresh *lanes.Vector) {
	l.rings.Load(fresh, m.At(l.running))
	l.choice.run(m, l.cost(l.rings.Live()))
}

func (l *listMethod) step(m *lanes.Machine) error {
	// Lanes that have stopped do no harm, but cost time.
	if running := m.At(l.running); 32*running.Count() < 31*l.rings.Live() {
		l.rings.Keep(running)
	}
	l.rings.Open()
	m.Run(l.moveOne)
	if err := l.checkDomains(m, l.rings.Has); err != nil {
		return err
	}
	if lane, found := firstLane(m, l.violated); found {
		return l.violation(m, lane, l.rings.Has, l.rings.Close)
	}
	l.rings.Close()
	l.choice.run(m, l.cost(l.rings.Live()))
	return nil
}
