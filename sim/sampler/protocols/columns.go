package protocols

import (
	"maps"
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// pickRowCost is the cost of a row of [lanes.Machine.Pick], as [lanes.Program.Cost].
const pickRowCost = 10

// columnPrograms move one process a step, with the configurations in columns. They scan every column to fetch the
// cells around that process, so a step is O(n), at about a cycle for 256 bits of state.
type columnPrograms struct {
	*singleMove
	rank       []lanes.Plane
	roundRobin *roundRobin // under the round-robin daemon, in place of the rank

	marks           [2]lanes.Column // of the process chosen in this step, and in the last
	flips           []lanes.Plane   // the changes of the state, which wait for the next step's scan
	window          []lanes.Cell    // all that a move reads
	lowest, highest int             // the offsets in it

	choice         *choice
	moveOne        *lanes.Program
	fetch, recount *lanes.Exchange
	stepCost       int
}

// compileColumns builds the daemon's choice and the move, with the scans that fetch its cells and write them back.
func (m *singleMove) compileColumns() *columnPrograms {
	layout := m.layout
	s := &columnPrograms{singleMove: m, marks: [2]lanes.Column(layout.Columns(2))}
	if m.Daemon == network.RoundRobin {
		s.roundRobin = m.compileRoundRobin(m.candidates, s.marks[0])
	} else {
		s.rank = layout.Rank()
	}
	s.choice = m.compileChoice(s.rank)

	c := layout.NewCircuit()
	fetched := map[lanes.Cell]lanes.Plane{}
	cell := func(at lanes.Cell) lanes.Bit {
		if _, known := fetched[at]; !known {
			fetched[at] = layout.Plane()
			s.lowest, s.highest = min(s.lowest, at.Offset), max(s.highest, at.Offset)
		}
		return c.Load(fetched[at])
	}
	f := m.move(c, cell, c.Load(m.stepping))
	stateFlips, candidateFlips := map[lanes.Cell]lanes.Plane{}, map[lanes.Cell]lanes.Plane{}
	for _, at := range f.cells {
		flip := layout.Plane()
		c.Store(flip, c.Xor(cell(at), f.after[at]))
		if at.Column == m.candidates {
			candidateFlips[at] = flip
		} else {
			stateFlips[at], s.flips = flip, append(s.flips, flip)
		}
	}
	s.moveOne, s.window = c.Compile(), slices.Collect(maps.Keys(fetched))
	s.fetch, s.recount = layout.NewExchange(stateFlips, fetched), layout.NewExchange(candidateFlips, nil)
	s.stepCost = s.cost()
	return s
}

// ringShape returns the form of the records for [listPrograms], or nil if the ring is too small for them.
func (s *columnPrograms) ringShape() *lanes.RingShape {
	cells := slices.Clone(s.window)
	for _, column := range slices.Concat(s.state...) {
		cells = append(cells, lanes.Cell{Column: column})
	}
	return s.layout.NewRingShape(s.candidates, cells)
}

func (s *columnPrograms) needs() startNeeds {
	needs := startNeeds{clearPlanes: append(slices.Clip(s.flips), s.hit),
		totals: slices.Concat(s.totals, s.invariantTotals), flags: s.flags}
	if s.roundRobin != nil {
		needs.clearColumns = append(needs.clearColumns, s.roundRobin.last)
	}
	if s.rounds != nil {
		needs.clearPlanes = append(append(needs.clearPlanes, s.rounds.parity), s.rounds.pending.planes...)
		needs.clearColumns = append(needs.clearColumns, s.rounds.marks)
	}
	return needs
}

// cost estimates a step, in the units of [lanes.Program.Cost].
func (s *columnPrograms) cost() int {
	n, walks := s.System.N, s.fetch.Cost()+s.recount.Cost()
	if spillsFromCache := s.fetch.Cost() > 34_000; spillsFromCache {
		walks = walks * 4 / 3
	}
	cost := s.choice.decide.Cost() + s.moveOne.Cost() + walks + n*pickRowCost
	if s.roundRobin != nil {
		cost += s.roundRobin.cost(n)
	}
	return cost
}

// columnMethod runs [columnPrograms] on one machine.
type columnMethod struct {
	*columnPrograms
	chosen, lastChosen lanes.Column
}

func (s *columnPrograms) newMethod() method { return &columnMethod{s, s.marks[0], s.marks[1]} }

func (s *columnMethod) admit(m *lanes.Machine, _ *lanes.Vector) { s.choice.run(m, s.stepCost) }

// step picks a process, fetches its cells and fires it. The changes are written by the next step's scan.
func (s *columnMethod) step(m *lanes.Machine) error {
	if s.roundRobin != nil {
		s.roundRobin.choose(m, s.System.N)
	} else {
		m.Pick(s.chosen, s.candidates, s.rank, s.stepping)
	}
	m.Wrap(s.chosen, s.highest, -s.lowest)
	m.Exchange(s.fetch, s.lastChosen, s.chosen)
	m.Run(s.moveOne)
	if err := s.checkDomains(m, m.Has); err != nil {
		return err
	}
	if lane, found := firstLane(m, s.violated); found {
		return s.violation(m, lane, m.Has, func() { m.Exchange(s.fetch, s.chosen, s.chosen) })
	}
	m.Exchange(s.recount, s.chosen, s.chosen)
	if s.roundRobin == nil {
		s.chosen, s.lastChosen = s.lastChosen, s.chosen
	} else { // its programs know the first mark only
		m.Copy(s.lastChosen, s.chosen)
	}
	s.choice.run(m, s.stepCost)
	return nil
}

// finish writes the changes that wait for the next step.
func (s *columnMethod) finish(m *lanes.Machine) {
	m.Exchange(s.fetch, s.lastChosen, s.chosen)
	for _, flip := range s.flips {
		*m.At(flip) = lanes.Vector{}
	}
}
