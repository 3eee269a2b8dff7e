package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// choice ends the trials that are over, and makes the draws for the next step of the others.
//
// A step by an idle rule changes nothing, so it can be counted without touching the configuration. Where such steps
// are skipped, the central daemon draws among all the privileged processes until it hits an effective one, whose
// rule writes something.
type choice struct {
	*singleMove
	decide *lanes.Program
	retry  *lanes.Program // nil unless idle steps are skipped
	open   lanes.Plane    // the lane has yet to hit an effective process
}

// maxRetries bounds the idle steps between two real ones.
const maxRetries = 62

// compileChoice draws the mover's rank into the given planes, if there are any.
func (m *singleMove) compileChoice(rank []lanes.Plane) *choice {
	const rankTries = 3
	ch := &choice{singleMove: m}
	g := m.gatesOnTotals(m.totals)
	c, privileged := g.c, g.totals[m.System.Privileged]
	ready := c.And(m.stopFinished(c, g.holds(m.System.Legitimate, 0), c.Less(lanes.Constant(0), privileged)), g.draw(1))
	for i, planes := range m.draws {
		c.StoreWord(planes, g.draws[i])
	}
	switch {
	case m.skipsIdle():
		// A hit stands until its move is made.
		ch.open = m.layout.Plane()
		hit := c.Load(m.hit)
		c.Store(m.stepping, c.And(ready, hit))
		c.Store(ch.open, c.And(ready, hit.Not()))
		ch.retry = ch.compileRetry(rank)
	case rank != nil:
		drawn, ok := c.Below(privileged, rankTries)
		c.StoreWord(rank, drawn)
		c.Store(m.stepping, c.And(ready, ok))
	default:
		c.Store(m.stepping, ready)
	}
	ch.decide = c.Compile()
	return ch
}

// compileRetry builds one more draw of the daemon. The lowest ranks stand for the effective processes.
func (ch *choice) compileRetry(rank []lanes.Plane) *lanes.Program {
	g := ch.gatesOnTotals(ch.totals)
	c := g.c
	open := c.And(c.Load(ch.open), ch.steps.atLimit(c).Not())
	drawn, ok := c.Below(g.totals[ch.System.Privileged], 1)
	hits := c.And(open, ok, c.Less(drawn, g.totals[ch.effective]))
	ch.steps.advance(c, c.And(open, ok, hits.Not()).Word())
	c.Store(ch.open, c.And(open, hits.Not()))
	c.Store(ch.hit, c.Or(c.Load(ch.hit), hits))
	c.Store(ch.stepping, c.Or(c.Load(ch.stepping), hits))
	if rank != nil {
		c.StoreWord(rank, c.Select(hits, drawn, c.LoadWord(rank, 0, 1<<len(rank)-1)))
	}
	return c.Compile()
}

// run makes the choice. It retries for as long as a retry gives more draws for its cost than the step has so far.
func (ch *choice) run(m *lanes.Machine, stepCost int) {
	const callCost = 100
	m.Run(ch.decide)
	if ch.retry == nil {
		return
	}
	draws, retryCost := 0, ch.retry.Cost()+callCost
	for retries := range maxRetries {
		open := m.At(ch.open).Count()
		if open*(stepCost+retries*retryCost) <= draws*retryCost {
			return
		}
		m.Run(ch.retry)
		draws += open
	}
}

// withEffective returns a copy of a system with one more node, which says that a process is effective: it is
// privileged, and the rule that it fires writes something.
func withEffective(s *network.System) (*network.System, network.NodeID) {
	copied := *s
	copied.Nodes = slices.Clone(s.Nodes)
	add := func(n network.Node) network.NodeID {
		copied.Nodes = append(copied.Nodes, n)
		return network.NodeID(len(copied.Nodes) - 1)
	}
	truth, effective := network.Span{Hi: 1}, add(network.Node{Op: network.OpConst})
	for _, rule := range slices.Backward(s.Rules) {
		if len(rule.Writes) > 0 {
			effective = add(network.Node{Op: network.OpOr, A: rule.Guard, B: effective, Span: truth})
		} else {
			effective = add(network.Node{Op: network.OpAnd,
				A: add(network.Node{Op: network.OpNot, A: rule.Guard, Span: truth}), B: effective, Span: truth})
		}
	}
	return &copied, effective
}

// hasIdleSteps reports whether a setup has steps that can be counted without being made.
func hasIdleSteps(setup network.Setup) bool {
	s := setup.System
	return setup.Daemon == network.Central && setup.Measure != network.Rounds && !idleStepsCost(setup) &&
		s.Observed == nil &&
		slices.ContainsFunc(s.Rules, func(rule network.Rule) bool {
			return len(rule.Writes) == 0 && s.Nodes[rule.Guard].Hi > 0
		})
}
