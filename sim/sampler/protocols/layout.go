package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// batchLayout is the memory that all the programs of a setup share: a lane for each trial of a batch, and a row for
// each process.
type batchLayout struct {
	network.Setup
	*analysis
	effective network.NodeID // who can be picked: the privileged, less those whose idle steps are skipped
	layout    *lanes.Layout
	// before and after are how far to the left and right a process reads or writes. reach is the greater.
	before, after, reach int

	state [][]lanes.Column        // the bits of each variable, less its lowest value
	fixed map[string]lanes.Column // columns that no trial changes, by their rows' bits

	running, settled, deadlocked lanes.Plane // the last two hold once a trial has stopped
	stepping                     lanes.Plane // the lane takes this step: it runs, and no draw failed
	outOfRange                   lanes.Plane // a rule left its variable's domain; Zeros where none can
	violated                     lanes.Plane // a step broke the invariant; Zeros where that is not tested
	steps, time                  *clock      // one clock where steps are measured

	// On a graph.
	truths lanes.Column // zeros in row 0, and ones in row 1
	links  int          // the entries of all the neighbourhoods' tables
	unfit  bool         // the rules cannot be run on this graph in lanes
}

// newBatchLayout allots the state, the clocks and the planes that say how each trial stands.
func newBatchLayout(setup network.Setup, maxSteps uint64) *batchLayout {
	return newLayoutOfRows(setup, maxSteps, setup.System.N)
}

func newLayoutOfRows(setup network.Setup, maxSteps uint64, rows int) *batchLayout {
	effective := setup.System.Privileged
	if hasIdleSteps(setup) {
		setup.System, effective = withEffective(setup.System)
	}
	window := setup.System.Window()
	reach := max(-window.Lo, window.Hi)
	layout := lanes.NewLayout(rows, min(3*reach, setup.System.N/2))
	b := &batchLayout{
		Setup: setup, analysis: newAnalysis(setup.System), effective: effective, layout: layout,
		fixed:   map[string]lanes.Column{},
		running: layout.Plane(), settled: layout.Plane(), deadlocked: layout.Plane(), stepping: layout.Plane(),
		before: -window.Lo, after: window.Hi, reach: reach, steps: newClock(layout, 1, sampling.StepLimit(maxSteps)),
	}
	for _, v := range b.System.Vars {
		b.state = append(b.state, layout.Columns(lanes.BitsFor(0, v.Bounds().Size()-1)))
	}
	switch {
	case b.Measure == network.Steps:
		b.time = b.steps
	case b.chargesFirings() && !b.oneMover():
		b.time = newClock(layout, b.System.N*b.mostCharge(), sampling.NoLimit)
	default:
		b.time = newClock(layout, b.mostCharge(), sampling.NoLimit)
	}
	return b
}

func (b *batchLayout) oneMover() bool {
	return b.Daemon == network.Central || b.Daemon == network.RoundRobin
}

func (b *batchLayout) skipsIdle() bool { return b.effective != b.System.Privileged }

// clocks returns the distinct clocks.
func (b *batchLayout) clocks() []*clock {
	if b.time == b.steps {
		return []*clock{b.steps}
	}
	return []*clock{b.steps, b.time}
}

// fixedColumn returns a column with the given bit at each process. Rows that all
// agree need none, and give a constant.
func (b *batchLayout) fixedColumn(bit func(j int) bool) (column lanes.Column, constant lanes.Bit, varies bool) {
	rows := make([]byte, b.System.N)
	for j := range rows {
		if bit(j) {
			rows[j] = 1
		}
		varies = varies || rows[j] != rows[0]
	}
	if !varies {
		return 0, lanes.Bit(rows[0]), false
	}
	column, known := b.fixed[string(rows)]
	if !known {
		column = b.layout.Column()
		b.fixed[string(rows)] = column
	}
	return column, lanes.False, true
}

// newMachine returns a machine with the fixed columns filled in.
func (b *batchLayout) newMachine(set *lanes.InstructionSet) *lanes.Machine {
	m := lanes.NewMachine(b.layout, set)
	for rows, column := range b.fixed {
		for j := range b.System.N {
			m.Fill(column, j, rows[j] == 1)
		}
		m.Wrap(column, b.before, b.after)
	}
	return m
}

// wrapState copies the rows at each end of the state past the other end, so that every row can read its neighbours.
func (b *batchLayout) wrapState(m *lanes.Machine) {
	for _, columns := range b.state {
		for _, column := range columns {
			m.Wrap(column, b.before, b.after)
		}
	}
}

// stopFinished stops the trials that are legitimate, deadlocked or at the cap, and returns those that go on.
func (b *batchLayout) stopFinished(c *lanes.Circuit, legitimate, anyPrivileged lanes.Bit) lanes.Bit {
	running := c.Load(b.running)
	c.Store(b.settled, c.If(running, legitimate, c.Load(b.settled)))
	c.Store(b.deadlocked, c.If(running, c.Or(legitimate, anyPrivileged).Not(), c.Load(b.deadlocked)))
	goesOn := c.And(running, legitimate.Not(), anyPrivileged, b.steps.atLimit(c).Not())
	c.Store(b.running, goesOn)
	return goesOn
}

// count advances the clocks of steps, and of moves or a cost. Rounds have programs of their own.
func (b *batchLayout) count(c *lanes.Circuit, stepped lanes.Bit, moves lanes.Word) {
	b.steps.advance(c, stepped.Word())
	if b.chargesFirings() {
		b.time.advance(c, moves)
	}
}

// markOutOfRange stores where a rule left its variable's domain, if one can.
func (b *batchLayout) markOutOfRange(c *lanes.Circuit, outOfRange lanes.Bit) {
	if outOfRange == lanes.False {
		return
	}
	if b.outOfRange == lanes.Zeros {
		b.outOfRange = b.layout.Plane()
	}
	c.Store(b.outOfRange, outOfRange)
}
