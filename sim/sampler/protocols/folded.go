package protocols

import (
	"context"
	"math/bits"
	"slices"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// foldedTrials is how many trials a [folded] plays side by side: one in each word of a plane.
const foldedTrials, narrowTrials = Batch / 64, lanes.NarrowWidth / 64

// folded is a finisher that cuts a ring into 64 arcs, and puts each in a lane. So a step runs the rules at a 64th of
// the rows. The first arcs have a process at every row, and the others lack the last.
type folded struct {
	*batchLayout
	rows     int
	long     uint64 // the arcs that have the last row
	inside   lanes.Column
	from, to []lanes.Column
	pending  lanes.Column
	totals   *packedTotals
	counted  []weighted // the planes that make up the totals
	charged  []weighted // likewise, for a measure of firings
	evaluate *lanes.Program
	commit   *lanes.Program // nil where a copy will do
	clear    *lanes.Program
	newRound lanes.Plane
	stepCost int
	// Whether any process of an arc is so.
	privileged, chosen, failed, misfit, awaited lanes.Plane
}

// weighted is a plane whose set lanes each count 2^shift.
type weighted struct {
	plane lanes.Plane
	shift int
}

// compileFolded returns nil where the arcs would be too short.
func compileFolded(setup network.Setup, limit uint64) *folded {
	s, window := setup.System, setup.System.Window()
	f := &folded{rows: (s.N + 63) / 64, totals: newPackedTotals(s)}
	if s.N/64 < max(1, -window.Lo, window.Hi) || f.totals.width() > 62 {
		return nil
	}
	b := newLayoutOfRows(setup, limit, f.rows)
	f.batchLayout, f.long, f.inside = b, ^uint64(0)>>(64*f.rows-s.N), b.layout.Column()
	g := b.gatesAtRow()
	c, inside := g.c, g.at(f.inside, 0)
	var sums []lanes.Plane
	add := func(t *total, amount lanes.Word, shift int) (planes []weighted) {
		t.add(c, c.Select(inside, amount, lanes.Constant(0)))
		for _, plane := range t.planes {
			if planes, sums = append(planes, weighted{plane, shift}), append(sums, plane); !t.unary {
				shift++
			}
		}
		return planes
	}
	note := func(bit lanes.Bit) lanes.Plane {
		if bit <= lanes.True {
			return lanes.Zeros + lanes.Plane(bit)
		}
		plane := b.layout.Plane()
		c.Store(plane, c.Or(c.Load(plane), c.And(inside, bit)))
		sums = append(sums, plane)
		return plane
	}
	for i, term := range f.totals.terms {
		t := b.newSaturatingTotal(term) // a sum of counts that stop is right up to where they stop
		if !t.unary {
			t = newSum(b.layout, term, network.Span{Hi: int64(f.rows) * (s.Nodes[term].Size() - 1)})
		}
		f.counted = append(f.counted, add(t, f.totals.share(g, term), f.totals.shifts[i])...)
	}
	privileged := g.holds(s.Privileged, 0)
	chosen := privileged
	if f.privileged, f.chosen = note(privileged), lanes.Ones; b.Daemon == network.Distributed {
		chosen = c.And(privileged, c.Random())
		f.chosen = note(chosen)
	}
	f.failed = note(g.draw(s.N).Not())
	firing := g.fire(chosen)
	f.misfit = note(firing.outOfRange)
	next := func(column lanes.Column, bit lanes.Bit) {
		f.from, f.to = append(f.from, b.layout.Column()), append(f.to, column)
		c.StoreRow(f.from[len(f.from)-1], bit)
	}
	for _, cell := range firing.cells {
		next(cell.Column, firing.after[cell])
	}
	var waiting lanes.Column // who is pending if a round begins
	switch {
	case b.chargesFirings():
		f.charged = add(newSum(b.layout, 0, network.Span{Hi: int64(f.rows * b.mostCharge())}), b.charge(firing), 0)
	case b.Measure == network.Rounds:
		f.pending, waiting, f.newRound = b.layout.Column(), b.layout.Column(), b.layout.Plane()
		f.awaited = note(c.And(g.at(f.pending, 0), privileged))
		c.StoreRow(waiting, c.And(privileged, chosen.Not()))
	}
	f.evaluate = c.Compile()
	if f.failed != lanes.Zeros || b.Measure == network.Rounds {
		f.compileCommit(waiting)
	}
	c = b.layout.NewCircuit()
	clearPlanes(c, sums, lanes.True)
	f.clear = c.Compile()

	const trialCost, wordCost = 8, 1
	words := len(sums) + (b.before+b.after)*b.stateBits()
	f.stepCost = f.rows*(f.evaluate.Cost()+6*len(f.to)) + foldedTrials*(trialCost+wordCost*words)
	if b.layout.Overfull() {
		return nil
	}
	return f
}

// compileCommit builds the program that keeps the next state of the trials that step.
func (f *folded) compileCommit(waiting lanes.Column) {
	g := f.gatesAtRow()
	c, stepping := g.c, g.c.Load(f.stepping)
	for i, column := range f.to {
		c.StoreRow(column, c.If(stepping, g.at(f.from[i], 0), g.at(column, 0)))
	}
	if f.Measure == network.Rounds {
		// Who has lost its privilege is seen again after a void step, so that need not drop it.
		pending := g.at(f.pending, 0)
		c.StoreRow(f.pending, c.If(stepping, c.And(c.Or(c.Load(f.newRound), pending), g.at(waiting, 0)), pending))
	}
	f.commit = c.Compile()
}

func (f *folded) cost(trials, _ int) int {
	return max(trials, foldedTrials) * f.stepCost / foldedTrials
}

// first returns the process at which an arc begins.
func (f *folded) first(arc int) int {
	return arc*f.rows - max(0, arc-bits.OnesCount64(f.long))
}

// fold returns a row's bit of each arc. A row past an arc's end has the process that far on.
func (f *folded) fold(row int, bit func(j int) uint64) (word uint64) {
	for arc := range 64 {
		word |= bit((f.first(arc)+row+f.System.N)%f.System.N) << arc
	}
	return word
}

func (f *folded) newMachine(key sim.Key) *lanes.Machine {
	m := lanes.NewMachine(f.layout, sampling.InstructionSet)
	m.Seed(key)
	fill := func(column lanes.Column, row int, word uint64) {
		for trial := range foldedTrials {
			m.PutWord(column, row, trial, word)
		}
	}
	for rows, column := range f.fixed {
		for row := -f.before; row < f.rows+f.after; row++ {
			fill(column, row, f.fold(row, func(j int) uint64 { return uint64(rows[j]) }))
		}
	}
	for row := range f.rows - 1 {
		fill(f.inside, row, ^uint64(0))
	}
	fill(f.inside, f.rows-1, f.long)
	return m
}

func (f *folded) finish(ctx context.Context, key sim.Key, waiting *handover, into *sim.Tally) error {
	m, judge, state := f.newMachine(key), f.totals.newJudge(), slices.Concat(f.state...)
	loaded, states := state, make([]uint64, f.System.N)
	if f.Measure == network.Rounds {
		loaded = append(slices.Clip(state), f.pending)
	}
	var trials [foldedTrials]progress
	for live := uint32(0); live != 0 || len(waiting.lanes) > 0; {
		for len(waiting.lanes) > 0 && ^live != 0 {
			trial := bits.TrailingZeros32(^live)
			trials[trial], live = waiting.next(states), live|1<<trial
			for i, column := range loaded {
				for row := range f.rows {
					m.PutWord(column, row, trial, f.fold(row, func(j int) uint64 { return states[j] >> i & 1 }))
				}
			}
		}
		if bits.OnesCount32(live) <= narrowTrials {
			live = gather(m, loaded, &trials, live)
			m.Narrow(true) // none is waiting, or it would have been loaded
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, column := range state {
			m.WrapArcs(column, f.before, f.after, f.long)
		}
		m.RunRows(f.evaluate, 0, f.rows)
		if live = f.decide(m, judge, &trials, live, into); f.misfit != lanes.Zeros {
			misfit := m.At(f.misfit).And(m.At(f.stepping))
			for lane := range misfit.All {
				return findRangeError(f.System, f.config(f.reader(m), lane/64))
			}
		}
		if m.Run(f.clear); f.commit != nil {
			m.RunRows(f.commit, 0, f.rows)
			continue
		}
		for i, column := range f.to {
			m.CopyRows(column, f.from[i])
		}
	}
	return nil
}

// gather moves a few live trials to the first words, which a narrow machine works on, and returns their new places.
func gather(m *lanes.Machine, columns []lanes.Column, trials *[foldedTrials]progress, live uint32) uint32 {
	for live>>narrowTrials != 0 {
		to, from := bits.TrailingZeros32(^live), bits.Len32(live)-1
		for _, column := range columns {
			m.MoveWord(column, to, from)
		}
		trials[to], live = trials[from], live^1<<to^1<<from
	}
	return live
}

// decide tallies the trials that are over, and counts a step of the others unless it is void. It returns those.
func (f *folded) decide(m *lanes.Machine, judge *judge, trials *[foldedTrials]progress, live uint32, into *sim.Tally) uint32 {
	var totals, charges [foldedTrials]uint64
	for _, w := range f.counted {
		m.At(w.plane).AddCounts(&totals, w.shift)
	}
	for _, w := range f.charged {
		m.At(w.plane).AddCounts(&charges, w.shift)
	}
	privileged, chosen, failed, stepping := m.At(f.privileged), m.At(f.chosen), m.At(f.failed), m.At(f.stepping)
	*stepping = lanes.Vector{}
	perStep, limit := uint64(network.Truth(f.Measure == network.Steps)), f.steps.limit
	for rest := live; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) % foldedTrials
		switch t, legitimate := &trials[i], judge.legitimate(totals[i]); {
		case legitimate || privileged[i] == 0 || t.steps >= limit:
			t.tally(legitimate, privileged[i] != 0, into)
			live &^= 1 << i
		case chosen[i] != 0 && failed[i] == 0:
			t.steps, t.time, stepping[i] = t.steps+1, t.time+perStep+charges[i], ^uint64(0)
		}
	}
	if f.Measure == network.Rounds {
		for i, awaited := range m.At(f.awaited) {
			begins := stepping[i] & uint64(network.Truth(awaited == 0))
			trials[i].time, m.At(f.newRound)[i] = trials[i].time+begins, -begins
		}
	}
	return live
}

// reader takes the place of a trial for a lane.
func (f *folded) reader(m *lanes.Machine) cellReader {
	return func(column lanes.Column, j, trial int) bool {
		arc := 63
		for f.first(arc) > j {
			arc--
		}
		return m.Has(column, j-f.first(arc), 64*trial+arc)
	}
}
