package protocols

import (
	"math"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// compileGraph compiles a setup on any graph. It returns nil if that takes too many gates or too much memory, or if
// the rules do what the gates cannot.
func compileGraph(setup network.Setup, maxSteps uint64) *protocolSource {
	s := setup.System
	if unrolledNodes(s) > lanes.MaxGates/4 {
		return nil
	}
	b := newBatchLayout(setup, maxSteps)
	p := b.compileGraphStep()
	r := &protocolSource{batchLayout: b, newMethod: p.newMethod, starter: b.compileStarter(p.needs()), stepCost: p.cost(),
		oneAtATime: oneAtATime(setup, maxSteps), trialSteps: 32}
	if b.unfit || sampling.CheckSize(b.layout, 0) != nil {
		return nil
	}
	if r.refillCost = r.starter.cost() + tallyCost; b.oneMover() {
		r.trialSteps = uint64(2 * s.N)
	}
	// A batch lasts as long as its longest trial, which is taken to be half as long again as the mean.
	r.fewestTrials = uint64(1.5 * float64(r.stepCost) / scalarStepCost(setup))
	return r
}

// unrolledNodes is about the least number of nodes that the programs of all the degrees have between them.
func unrolledNodes(s *network.System) (nodes int) {
	inLoops := 0
	for _, loops := range s.FreeLoops() {
		if loops != 0 {
			inLoops++
		}
	}
	for _, members := range degreeClasses(s) {
		nodes += len(s.Nodes) + inLoops*s.Graph.Degree(int(members[0]))
	}
	return nodes
}

// scalarStepCost estimates a step of one trial on the stepper, in the units of [lanes.Program.Cost].
func scalarStepCost(setup network.Setup) float64 {
	const (
		stepCost, processCost, nodeCost = 300, 40, 6
		busyShare                       = 0.25 // of the processes, that a step of several movers evaluates
	)
	s := setup.System
	degree := 2 * float64(s.Graph.Edges()) / float64(s.N)
	loops, guards := s.FreeLoops(), float64(processCost)
	for _, id := range s.Needs(s.Privileged) {
		if guards += nodeCost; loops[id] != 0 {
			guards += nodeCost * degree / 2
		}
	}
	readers := min(float64(s.N), math.Pow(1+degree, float64(max(1, s.Reach(s.Privileged).Hops))))
	if !setup.Daemon.OneMover() {
		readers = max(readers, busyShare*float64(s.N))
	}
	return stepCost + readers*guards
}
