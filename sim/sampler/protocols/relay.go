package protocols

import (
	"context"
	"math/bits"
	"slices"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// A step of a [parallelMethod] costs the same however few trials are left, and however few processes move. So it
// hands its trials to a finisher once that is cheaper. A trial's future depends only on what is handed over, so the
// moment of that cannot bias it.

// finisher plays on trials on a ring.
type finisher interface {
	// cost estimates a step of so many trials with so many privileged processes each, as [lanes.Program.Cost].
	cost(trials, privileged int) int
	// finish plays all the trials to their ends, and tallies them.
	finish(ctx context.Context, key sim.Key, trials *handover, into *sim.Tally) error
}

// progress is the clocks of a trial.
type progress struct{ steps, time uint64 }

// handover is the trials in some lanes of a machine.
type handover struct {
	from     *batchLayout
	machine  *lanes.Machine
	pending  *rounds // nil unless rounds are measured
	lanes    []int
	progress []progress
}

// next takes a trial. It fills in a state for each process, with the bits of all the variables side by side, and
// then a bit that says whether the round waits for it.
func (h *handover) next(states []uint64) progress {
	columns, lane, clocks := slices.Concat(h.from.state...), h.lanes[0], h.progress[0]
	if h.lanes, h.progress = h.lanes[1:], h.progress[1:]; h.pending != nil {
		columns = append(columns, h.pending.pending)
	}
	h.machine.ReadLane(states, columns, lane)
	return clocks
}

// relay decides when a chunk's trials are handed over.
type relay struct {
	dense, sparse finisher // for many movers and for few; either may be nil
	rounds        *rounds
}

// relayState is what a chunk has seen since its last refill.
type relayState struct {
	steps, privileged int
	wasted            int // by not handing over
}

// newRelay returns nil where no finisher fits.
func (p *parallelMethod) newRelay() *relay {
	if !p.canHandOver() {
		return nil
	}
	r := &relay{rounds: p.rounds}
	if f := compileFolded(p.Setup, p.steps.limit); f != nil {
		r.dense = f
	}
	if f := compileMovers(p.Setup, p.steps.limit); f != nil {
		r.sparse = f
	}
	if r.dense == nil && r.sparse == nil {
		return nil
	}
	return r
}

// canHandOver reports whether a ring is large enough for a finisher, and needs nothing that those lack.
func (b *batchLayout) canHandOver() bool {
	const fewest = 64
	return b.System.N >= fewest && b.stateBits() < 64 && b.System.Observed == nil && b.System.ConservesInvariant()
}

func (b *batchLayout) stateBits() (count int) {
	for _, columns := range b.state {
		count += len(columns)
	}
	return count
}

// cheaperFinisher returns a finisher once the work wasted without it equals that of handing the trials over, so at
// most twice the least is spent.
func (c *chunk) cheaperFinisher(live int) finisher {
	const lookCost, lookEvery, loadCost, bitCost = 200, 100, 10, 1 // of a process
	const patience = 64
	n, s := c.System.N, &c.relayState
	if s.steps%(1+lookEvery*lookCost*n/c.stepCost) == 0 {
		s.privileged = n
		if s.steps > 0 {
			s.privileged = c.countPrivileged()
		}
	}
	if s.steps++; c.toStart > 0 {
		live = Batch // the idle lanes will be filled
	}
	// The privileged mostly thin out, and a trial is not handed over twice. So they must have stayed many for a while.
	best, dense := c.relay.sparse, c.relay.dense
	if best == nil || dense != nil && s.steps > patience && 4*s.privileged > n {
		best = dense
	}
	s.wasted = max(0, s.wasted+c.stepCost-best.cost(live, s.privileged))
	if s.wasted < live*n*(loadCost+bitCost*c.stateBits()) {
		return nil
	}
	return best
}

// countPrivileged looks at the first running trial.
func (c *chunk) countPrivileged() (count int) {
	lane, _ := firstLane(c.machine, c.running)
	config, rules := c.config(c.machine.Has, lane), c.System.NewEvaluator()
	for j := range c.System.N {
		count += int(network.Truth(rules.Privileged(config, j)))
	}
	return count
}

// handOver has a finisher play the running trials, and frees their lanes.
func (c *chunk) handOver(ctx context.Context, to finisher) error {
	c.tallyStopped()
	h := &handover{from: c.batchLayout, machine: c.machine, lanes: slices.Collect(c.busy.All)}
	if c.relay != nil {
		h.pending = c.relay.rounds
	}
	steps := c.highBits[0].take(c.machine, &c.busy, nil)
	times := steps
	if c.time != c.steps {
		times = c.highBits[1].take(c.machine, &c.busy, nil)
	}
	for i := range steps {
		h.progress = append(h.progress, progress{steps[i], times[i]})
	}
	c.busy, *c.machine.At(c.running) = lanes.Vector{}, lanes.Vector{}
	var key sim.Key
	for i := range key {
		key[i] = byte(c.random.Uint64())
	}
	return to.finish(ctx, key, h, c.into)
}

// packedTotals holds the totals that decide legitimacy side by side in one word. Each counts from its term's lowest.
type packedTotals struct {
	system *network.System
	terms  []network.NodeID
	shifts []int // of each term, and then the end
}

func newPackedTotals(s *network.System) *packedTotals {
	p := &packedTotals{system: s, terms: s.Terms(s.Legitimate), shifts: []int{0}}
	for _, term := range p.terms {
		p.shifts = append(p.shifts, p.width()+bits.Len64(uint64(s.N)*uint64(s.Nodes[term].Size()-1)))
	}
	return p
}

func (p *packedTotals) width() int { return p.shifts[len(p.shifts)-1] }

// share returns what the process at offset 0 adds to a total.
func (p *packedTotals) share(g *gateBuilder, term network.NodeID) lanes.Word {
	span := p.system.Nodes[term].Span
	return g.c.Sub(g.value(term, 0), lanes.Constant(span.Lo)).Within(0, span.Size()-1)
}

// judge says whether packed totals are legitimate, and remembers its last answers.
type judge struct {
	*packedTotals
	rules  *network.Evaluator
	totals []int64
	known  [1 << 10]uint64 // twice the totals plus two, plus the answer
}

func (p *packedTotals) newJudge() *judge {
	return &judge{packedTotals: p, rules: p.system.NewEvaluator(), totals: make([]int64, len(p.terms))}
}

func (j *judge) legitimate(packed uint64) bool {
	known := &j.known[packed*0x9e3779b97f4a7c15>>54]
	if *known>>1 != packed+1 {
		j.learn(known, packed)
	}
	return *known&1 != 0
}

func (j *judge) learn(known *uint64, packed uint64) {
	for i, term := range j.terms {
		j.totals[i] = int64(packed%(1<<j.shifts[i+1])>>j.shifts[i]) + int64(j.system.N)*j.system.Nodes[term].Lo
	}
	*known = 2*(packed+1) + uint64(network.Truth(j.rules.Holds(j.system.Legitimate, j.totals)))
}

// tally counts a trial that has stopped.
func (p progress) tally(legitimate, anyPrivileged bool, into *sim.Tally) {
	switch {
	case legitimate:
		into.Add(p.time, 1)
	case anyPrivileged:
		into.AddCapped(p.time, 1)
	default:
		into.AddDeadlocked(p.time, 1)
	}
}
