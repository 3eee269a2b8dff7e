// Package protocols samples the time that a protocol takes to reach a legitimate configuration.
//
// It compiles the rules to circuits of package lanes, and runs a [Batch] of trials side by side, one in each
// lane. A lane whose trial has ended gets a new one. On a ring, the synchronous and distributed daemons evaluate
// every process in each step, until a [finisher] is cheaper. The others fetch and fire one process, from columns or
// from lists, or visit all in turn. On a graph,
// every process is evaluated by the program of its degree. Where lanes do not pay, the stepper plays the trials.
package protocols

import (
	"fmt"
	"math"
	"sync"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// Engine names this sampler in stored results. Raise its version with any change to the seeded trials.
var Engine = sim.Engine{Name: "protocols", Version: 2}

// Batch is the number of trials that run side by side.
const Batch = lanes.Width

// tallyCost is that of tallying the lanes that have stopped, as [lanes.Program.Cost].
const tallyCost = 1500

// method is a way to take the steps of the trials on one machine: in columns, in lists, all processes in
// parallel, or on a graph.
type method interface {
	// admit takes on the trials whose configurations were just put in the columns.
	admit(m *lanes.Machine, fresh *lanes.Vector)
	// step takes a step, unless a draw fails, in each running lane, and stops the trials that are over.
	step(m *lanes.Machine) error
}

// protocolSource is a compiled setup. Costs are in the units of [lanes.Program.Cost].
type protocolSource struct {
	*batchLayout
	gauge                *gauge // nil unless an expression is observed
	starter              *starter
	newMethod            func() method   // one that keeps the rings in the columns
	columns              *columnPrograms // nil unless there is one mover
	turns                *turnPrograms   // nil unless it is the better way to play round-robin
	relay                *relay          // nil unless another way may finish the trials of several movers
	ahead                func() *movers  // for few trials of the central daemon; it or its result may be nil
	stepCost, refillCost int

	// Lists take over from the columns once no more than listLanes trials are left to run side by side.
	listed    *listPrograms
	listLanes int

	trialSteps uint64 // a guess, which sizes the chunks
	// On a graph, a chunk of less than fewestTrials is played one trial at a time.
	oneAtATime   sim.Source
	fewestTrials uint64
}

// New returns the trials of a setup, each stopped after maxSteps steps of the daemon unless that is 0.
func New(setup network.Setup, maxSteps uint64) (sim.Source, error) {
	source, err := inLanes(setup, maxSteps)
	switch {
	case err != nil:
		return nil, err
	case source == nil:
		return OneAtATime(setup, maxSteps), nil
	}
	return source, nil
}

// IdleStep returns a function that takes a step with no trial in any lane. That is about what a step costs at the
// end of a chunk, while its longest trials finish. It does nothing where trials are played one at a time.
func IdleStep(setup network.Setup) (func() error, error) {
	source, err := inLanes(setup, 0)
	if err != nil || source == nil {
		return func() error { return nil }, err
	}
	c := (&protocolSampler{protocolSource: source}).newChunk(sim.Key{}, 0, nil)
	return func() error { return c.method.step(c.machine) }, nil
}

// inLanes compiles a setup. It returns nil where the stepper is the better way, or the only one.
func inLanes(s network.Setup, maxSteps uint64) (*protocolSource, error) {
	if !s.System.Linked() && s.Chance == nil && s.Daemon != network.LocallyCentral && s.System.Graph.IsRing() {
		return compileSetup(s, maxSteps, (*columnPrograms).mostLanesForLists)
	}
	if source := compileGraph(s, maxSteps); source != nil && source.fewestTrials <= Batch {
		return source, nil
	}
	return nil, nil
}

// compileSetup chooses the method by the daemon and the estimated costs, and builds its programs. Tests pass their
// own mostLanesForLists to force a method.
func compileSetup(
	setup network.Setup, maxSteps uint64, mostLanesForLists func(*columnPrograms, *lanes.RingShape) int,
) (*protocolSource, error) {
	if n := setup.System.N; n > math.MaxUint16 {
		return nil, fmt.Errorf("n=%d cannot be simulated: a ring takes up to %d processes", n, math.MaxUint16)
	}
	b := newBatchLayout(setup, maxSteps)
	if err := sampling.CheckSize(b.layout, 0); err != nil {
		return nil, err
	}
	r := &protocolSource{batchLayout: b, trialSteps: uint64(b.System.N * b.System.N / 2)}
	needsCheck := !setup.System.ConservesInvariant()
	if b.oneMover() {
		s := b.newSingleMove().compileColumns()
		r.useColumns(s)
		if r.stepCost = s.stepCost; b.Daemon == network.RoundRobin {
			r.considerTurns()
		}
		if b.Daemon == network.Central && b.Measure != network.Rounds && b.canHandOver() {
			r.ahead = sync.OnceValue(func() *movers { return compileMovers(setup, b.steps.limit) })
		}
		if shape := s.ringShape(); shape != nil && b.Daemon == network.Central && b.System.Observed == nil {
			if r.listLanes = mostLanesForLists(s, shape); r.listLanes > 0 {
				r.listed = s.compileLists(shape)
			}
		}
	} else {
		p := b.compileParallel()
		r.newMethod, r.stepCost, r.starter = p.newMethod, p.cost(), b.compileStarter(p.needs())
		if needsCheck {
			p.addInvariantCheck()
		}
		r.relay = p.newRelay()
	}
	if r.refillCost = r.starter.cost() + tallyCost; r.listLanes == Batch {
		r.stepCost, r.refillCost = r.listed.cost(Batch), r.refillCost+r.listed.shape.LoadCost()
	}
	if needsCheck && b.oneMover() && !b.layout.Overfull() {
		r.recompileWithCheck(newBatchLayout(setup, maxSteps))
	}
	r.gauge = r.compileGauge(false)
	var listBytes int64
	if r.listed != nil {
		listBytes = r.listed.shape.Bytes()
	}
	if err := sampling.CheckSize(r.layout, listBytes); err != nil {
		return nil, err
	}
	return r, nil
}

// recompileWithCheck compiles the moves again on a new layout, with a test of the invariant. It keeps the old costs,
// so that the test changes no choice of method and no trial.
func (r *protocolSource) recompileWithCheck(b *batchLayout) {
	plain, m := r.columns, b.newSingleMove()
	m.addInvariantCheck()
	r.batchLayout = b
	r.useColumns(m.compileColumns())
	if r.turns != nil {
		r.turns = r.columns.compileTurns()
	}
	if r.columns.stepCost = plain.stepCost; r.listed == nil {
		return
	}
	if cost, shape := r.listed.cost, r.columns.ringShape(); shape != nil {
		r.listed = m.compileLists(shape)
		r.listed.cost = cost
	} else { // the invariant reads too far round the ring
		r.listed, r.listLanes = nil, 0
	}
}

func (r *protocolSource) useColumns(s *columnPrograms) {
	r.columns, r.newMethod, r.starter = s, s.newMethod, r.compileStarter(s.needs())
}

// mostLanesForLists returns the most running trials for which lists are cheaper than columns, or 0 if those are too
// few to matter.
func (s *columnPrograms) mostLanesForLists(shape *lanes.RingShape) int {
	const least = Batch / 16
	live := (s.stepCost - s.moveOne.Cost() - shape.Cost(0)) / (shape.Cost(1) - shape.Cost(0))
	if live < least {
		return 0
	}
	return min(live, Batch)
}

// ChunkTrials is as many batches as fit about half a second, if a trial takes trialSteps. Lanes are idle while a
// chunk's last trials end, so longer chunks waste less. A chunk may take four times as long to reach three batches.
// Where one batch would take half a minute and a finisher fits, a chunk is a narrow batch, so that all cores get some.
func (r *protocolSource) ChunkTrials() uint64 {
	const chunkCycles, fewFills, maxFills = 2_000_000_000, 3, 64
	fill := uint64(r.stepCost)*min(r.trialSteps, r.steps.limit) + uint64(r.refillCost)
	if fill > 50*chunkCycles && r.relay != nil {
		return lanes.NarrowWidth
	}
	return Batch * max(1, min(4*chunkCycles/fill, fewFills), min(chunkCycles/fill, maxFills))
}

func (r *protocolSource) NewSampler() sim.Sampler {
	return &protocolSampler{protocolSource: r}
}

// Alone reports whether [New] plays a setup's trials one at a time, which is far slower than in lanes.
func Alone(setup network.Setup) bool {
	source, err := inLanes(setup, 0)
	return source == nil && err == nil
}
