package rulefile

import (
	"context"
	"math/rand/v2"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/protocols"
	"example.org/settle/sim/search"
	"example.org/settle/sim/topology"
)

// varying is a point over a random family. Each trial draws its own graph, so the trials are independent,
// and their spread includes that between graphs.
type varying struct {
	// instance is on one graph of the family. It stands for the others in planning, and refuses what needs a single graph.
	instance
	setupOn func(instance uint64) (network.Setup, error)
}

var errVaries = refusal.Mark(model.ErrVaries)

func (v varying) Bind() (model.Traits, error) {
	traits, err := v.instance.Bind()
	if err != nil {
		return traits, err
	}
	setup, _ := v.setup() // Bind has shown that it succeeds
	traits.NoLaw, traits.Scales, traits.Lanes, traits.IdleStep = errVaries, true, 0, nil
	traits.Work = workOf(setup, true, true)
	traits.StepCost = nil
	return traits, nil
}

func (v varying) Trials(maxSteps uint64, inSteps bool) (sim.Source, error) {
	first, err := v.setup()
	if err != nil {
		return nil, err
	}
	return protocols.Varying(func(random *rand.Rand) (network.Setup, error) {
		setup, err := v.setupOn(random.Uint64())
		if inSteps {
			setup.Measure = network.Steps
		}
		return setup, refusal.Mark(err)
	}, maxSteps, first.System.N+first.System.Graph.Edges()), nil
}

func (varying) Solve(_ context.Context, batch []*model.Point, _ exact.Options) ([]results.Law, error) {
	return model.SameLaw(batch, results.Law{}), model.ErrNoLaw
}

func (varying) Graph() (*topology.Graph, error) { return nil, errVaries }

func (varying) Trace(context.Context, *rand.Rand, uint64) (results.Trace, error) {
	return results.Trace{}, errVaries
}

func (varying) Play(context.Context, *rand.Rand, uint64, exact.Options) (results.Trace, error) {
	return results.Trace{}, errVaries
}

func (varying) Verify(context.Context, exact.Options) (results.Verification, error) {
	return results.Verification{}, errVaries
}

func (varying) Replay(context.Context, string) (results.Trace, error) {
	return results.Trace{}, errVaries
}

func (varying) Script(results.Trace) (from, schedule string, err error) { return "", "", errVaries }

func (varying) Search(context.Context, search.Options) (results.Search, error) {
	return results.Search{}, errVaries
}
