package protocols

import (
	"math"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// graphStep is a method for any graph. It keeps nothing outside the machine.
type graphStep interface {
	method
	needs() startNeeds
	cost() int
}

// firingStyles returns the ways to compile a setup's step that are worth comparing.
func firingStyles(setup network.Setup) []firingStyle {
	switch {
	case canSweep(setup):
		return []firingStyle{fireInTurn}
	case writesOthers(setup.System):
		return []firingStyle{fireOnce}
	case setup.Daemon.OneMover():
		return []firingStyle{fireEverywhere, fireOnce}
	}
	return []firingStyle{fireEverywhere}
}

// compileGraph compiles a setup on any graph, by the cheapest method. It returns nil if none will do.
func compileGraph(setup network.Setup, maxSteps uint64) (best *protocolSource) {
	if unrolledNodes(setup) > lanes.MaxGates/8 {
		return nil
	}
	for _, style := range firingStyles(setup) {
		source := compileGraphBy(style, setup, maxSteps)
		if source == nil {
			break
		} else if best == nil || source.stepCost < best.stepCost {
			best = source
		}
	}
	return best
}

// compileGraphBy returns nil if a method takes too many gates or too much memory, or if the rules do what it cannot.
func compileGraphBy(style firingStyle, setup network.Setup, maxSteps uint64) *protocolSource {
	b, n := newBatchLayout(setup, maxSteps), setup.System.N
	var p graphStep
	if style == fireInTurn {
		p = b.compileSweep()
	} else {
		p = b.compileGraphStep(style)
	}
	r := &protocolSource{batchLayout: b, newMethod: func() method { return p }, starter: b.compileStarter(p.needs()),
		stepCost: p.cost(), oneAtATime: OneAtATime(setup, maxSteps), trialSteps: 32}
	if r.gauge = b.compileGauge(true); b.unfit || sampling.CheckSize(b.layout, 0) != nil {
		return nil
	}
	r.refillCost = r.starter.cost() + tallyCost
	scalarCost := scalarStepCost(setup)
	if style == fireInTurn {
		scalarCost *= busyShare * float64(n)
	} else if b.oneMover() {
		r.trialSteps = uint64(2 * n)
	}
	if setup.Chance != nil { // a step in which nobody moves is void, and at the end few are privileged
		chance, _ := setup.Chance.Float64()
		scalarCost *= min(1, chance*math.Sqrt(float64(n)))
	}
	// A batch lasts as long as its longest trial, which is taken to be half as long again as the mean.
	r.fewestTrials = uint64(min(1.5*float64(r.stepCost)/scalarCost, 2*Batch))
	return r
}

// StepCost estimates a step of one trial among many on a graph, from counts alone. Its unit is arbitrary.
func StepCost(setup network.Setup) float64 {
	cost := scalarStepCost(setup)
	if source := compileGraph(setup, 0); source != nil {
		cost *= min(1, float64(source.fewestTrials+1)/Batch)
	}
	return cost
}

// busyShare is a guess at the share of the processes that are privileged, over a trial.
const busyShare = 0.25

// unrolledNodes is about the least number of nodes that the programs of all the degrees have between them.
func unrolledNodes(setup network.Setup) (nodes int) {
	const nodesOfDraw = 500
	s, inLoops := setup.System, 0
	for _, draw := range s.Draws {
		if draw.Bounded && setup.Daemon.OneMover() && !canSweep(setup) { // it is made for every size
			nodes += nodesOfDraw * int(draw.Size)
		}
	}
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
	const stepCost, processCost, nodeCost = 300, 40, 6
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
