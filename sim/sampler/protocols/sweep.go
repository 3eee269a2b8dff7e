package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// sweepMethod runs the round-robin daemon with all lanes at the same process. It visits the processes in order, and
// fires each in the lanes where it is privileged. So its step is a whole turn, and evaluates each process only twice.
type sweepMethod struct {
	*graphMethod
	stops []stop      // by process
	open  lanes.Plane // the process has yet to fire, since a draw failed
	visit *lanes.Program
}

// stop is where a process is in a graphProgram.
type stop struct{ part, run int32 }

// canSweep reports whether it is enough to look at a setup's trials once a turn. That takes a legitimate set in which
// nobody is privileged, so that no trial can pass through it.
func canSweep(setup network.Setup) bool {
	s := setup.System
	if setup.Daemon != network.RoundRobin || setup.Measure == network.Rounds || writesOthers(s) || s.Observed != nil ||
		!s.ConservesInvariant() || !slices.Equal(s.Terms(s.Legitimate), []network.NodeID{s.Privileged}) {
		return false
	}
	evaluator := s.NewEvaluator()
	for privileged := range int64(s.N) {
		if evaluator.Holds(s.Legitimate, []int64{privileged + 1}) {
			return false
		}
	}
	return true
}

// compileSweep builds the visit to a process whose rules have just been evaluated.
func (b *batchLayout) compileSweep() *sweepMethod {
	n := b.System.N
	b.steps = newClock(b.layout, n, b.steps.limit)
	if b.time = b.steps; b.chargesFirings() {
		b.time = newClock(b.layout, n*b.mostCharge(), sampling.NoLimit)
	}
	s := &sweepMethod{graphMethod: b.compileGraphStep(fireInTurn), stops: make([]stop, n), open: b.layout.Plane()}
	for part, members := range degreeClasses(b.System) {
		for run, j := range members {
			s.stops[j] = stop{int32(part), int32(run)}
		}
	}
	g := b.gatesAtRow()
	c := g.c
	due, failed := c.And(c.Load(s.open), g.at(s.privileged, 0), b.steps.atLimit(c).Not()), s.failed.load(c).Bit(0)
	c.Store(s.open, c.And(due, failed))
	fires, moved := c.And(due, failed.Not()), lanes.False
	for _, column := range s.misfits {
		b.markOutOfRange(c, c.And(fires, g.at(column, 0)))
		fires = c.And(fires, g.at(column, 0).Not()) // the error is found from the state before
	}
	for _, column := range s.written {
		flip := c.And(fires, g.at(s.flips[column], 0))
		c.StoreRow(column, c.Xor(g.at(column, 0), flip))
		moved = c.Or(moved, flip)
	}
	charge := moved.Word()
	if s.costs != nil {
		charge = s.costAtRow(g, fires)
	}
	b.count(c, fires, charge)
	for _, t := range append(slices.Clip(s.totals), s.failed) {
		clearPlanes(c, t.planes, lanes.True)
	}
	s.visit = c.Compile()
	return s
}

func (s *sweepMethod) cost() int {
	return 2*s.evaluate.cost() + s.System.N*s.visit.Cost()
}

func (s *sweepMethod) step(m *lanes.Machine) error {
	if err := s.survey(m); err != nil || m.At(s.running).Empty() {
		return err
	}
	for j, at := range s.stops {
		for *m.At(s.open) = *m.At(s.running); !m.At(s.open).Empty(); {
			m.RunLinked(s.evaluate[at.part], int(at.run), int(at.run)+1)
			m.RunRows(s.visit, j, j+1)
			if err := s.checkDomains(m, m.Has); err != nil {
				return err
			}
		}
	}
	return nil
}
