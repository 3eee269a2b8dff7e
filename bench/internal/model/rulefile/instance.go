package rulefile

import (
	"context"
	"math"
	"sync"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/protocols"
	"example.org/settle/sim/topology"
)

// instance is one network with its daemon, measure and start. The rules are bound on first use.
type instance struct {
	setup func() (network.Setup, error)
	// alone says that the graph is large and its trials run one at a time. Finding that out takes a compilation.
	alone func() bool
	// oneSize says that the graph is no family's, so that there is no smaller one to time.
	oneSize   bool
	adversary exact.Adversary // empty for the random daemon
}

func newInstance(bind func() (network.Setup, error)) instance {
	const small = 2000 // below this size the difference is not worth a compilation
	once := sync.OnceValues(bind)
	return instance{setup: once, alone: sync.OnceValue(func() bool {
		setup, err := once()
		return err == nil && followsEdges(setup.System) && sizeOf(setup.System.Graph) > small && protocols.Alone(setup)
	})}
}

func followsEdges(s *network.System) bool { return s.Linked() || !s.Graph.IsRing() }

// sizeOf counts the processes and the ends of the edges.
func sizeOf(g *topology.Graph) int { return g.N() + 2*g.Edges() }

func (i instance) Bind() (model.Traits, error) {
	setup, err := i.setup()
	if err != nil {
		return model.Traits{}, refusal.Mark(err)
	}
	system := setup.System
	traits := model.Traits{
		Values: system.N * len(system.Vars), States: 1, MayNotEnd: true, Lanes: protocols.Batch,
		OtherMeasure: setup.Measure.IsCost(), Scales: !i.oneSize, VisitsAll: !setup.Daemon.OneMover(),
		IdleStep: func() (func() error, error) { return protocols.IdleStep(setup) },
	}
	if followsEdges(system) {
		if traits.Work = workOf(setup, i.alone(), false); i.alone() {
			// Smaller graphs run in lanes, and so say nothing of its speed.
			traits.Scales, traits.Lanes, traits.IdleStep = false, 0, nil
		}
		traits.StepCost = sync.OnceValue(func() float64 { return protocols.StepCost(setup) })
	}
	traits.Names = system.Graph.Names()
	for _, v := range system.Vars {
		traits.Variables = append(traits.Variables, v.Name)
		for j := 0; j < system.N && !math.IsInf(traits.States, 1); j++ {
			traits.States *= float64(v.Domain(j).Size())
		}
	}
	return traits, nil
}

// workOf gives the rough cost of a trial on a graph. Unless it is played alone, it shares
// its walks over the graph with the trials beside it. One that draws its graph also builds it and binds the rules.
func workOf(setup network.Setup, alone, drawsGraph bool) (work model.Work) {
	const (
		visit    = 10  // the cost of reading one neighbour, alone
		together = 64  // how many times less a trial in lanes pays for a walk
		building = 100 // a graph, for each process and each end of an edge
		binding  = 50_000
	)
	g := setup.System.Graph
	size := float64(sizeOf(g))
	switch around := size / float64(g.N()); {
	case !alone:
		work = model.Work{Start: size / 8, Step: max(1, size/together)}
	case setup.Daemon.OneMover():
		work = model.Work{Start: visit * size, Step: visit * around * around}
	default:
		work = model.Work{Start: visit * size, Step: visit * size}
	}
	if drawsGraph {
		work.Start += binding + building*size
	}
	if !setup.Daemon.OneMover() {
		work.Patience = func() float64 { return 10 * float64(g.Diameter()) }
	}
	return work
}

func (i instance) Graph() (*topology.Graph, error) {
	setup, err := i.setup()
	if err != nil {
		return nil, refusal.Mark(err)
	}
	return setup.System.Graph, nil
}

func (i instance) Trials(maxSteps uint64, inSteps bool) (sim.Source, error) {
	setup, err := i.setup()
	if err != nil {
		return nil, err
	}
	if inSteps {
		setup.Measure = network.Steps
	}
	if i.alone() {
		return protocols.OneAtATime(setup, maxSteps), nil
	}
	return protocols.New(setup, maxSteps)
}

func (i instance) Solve(ctx context.Context, batch []*model.Point, opts exact.Options) ([]results.Law, error) {
	var law results.Law
	setup, err := i.setup()
	if err == nil {
		law, err = i.law(ctx, setup, opts)
		publish(setup.System, law.Witness)
	}
	return model.SameLaw(batch, law), err
}

func (i instance) Verify(ctx context.Context, opts exact.Options) (results.Verification, error) {
	setup, err := i.setup()
	if err != nil {
		return results.Verification{}, refusal.Mark(err)
	}
	home, err := setup.System.Home()
	if err != nil {
		return results.Verification{}, refusal.Mark(err)
	}
	if _, err := setup.System.Properties(); err != nil {
		return results.Verification{}, refusal.Mark(err)
	}
	v, err := exact.Verify(ctx, setup.System, setup.Daemon, home, opts)
	for k := range v.Counterexamples {
		publish(setup.System, &v.Counterexamples[k].Trace)
	}
	return v, err
}

func (i instance) GuardsMayOverlap() bool {
	setup, err := i.setup()
	return err != nil || setup.System.GuardsMayOverlap()
}
