package rulefile

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/protocols"
)

// observation is an expression over the network of one point.
type observation struct {
	first  func() (network.Setup, error)
	course func() (sim.Course, error)
	// setupOn is nil unless each trial draws its own graph.
	setupOn func(instance uint64) (network.Setup, error)
}

func (r *rules) observe(p *model.Point, request protocol.Request, graph model.GraphChoice, text string) (model.Observation, error) {
	if request.Measure != network.Steps {
		return nil, fmt.Errorf("an expression is observed after some steps; leave out measure=%s", request.Measure)
	}
	if p.Adversary != "" {
		return nil, fmt.Errorf("an expression is observed under a random daemon; leave out choice=%s", p.Adversary)
	}
	request.Observe = text
	setupOn := func(instance uint64) (network.Setup, error) { return r.bind(request, graph, instance) }
	o := observation{first: sync.OnceValues(func() (network.Setup, error) { return setupOn(1) })}
	if request.AnyGraph {
		o.setupOn = setupOn
	}
	o.course = sync.OnceValues(func() (sim.Course, error) {
		source, err := o.Until(0)
		if err != nil {
			return nil, err
		}
		return protocols.Course(source), nil
	})
	return o, nil
}

func encodingOf(s *network.System) results.Encoding {
	return results.Encoding{Floor: s.ObservedFloor(), Denominator: s.Observed.Denominator}
}

func (o observation) Encoding() (results.Encoding, error) {
	setup, err := o.first()
	if err != nil {
		return results.Encoding{}, err
	}
	return encodingOf(setup.System), nil
}

var errEncodingVaries = refusal.Mark(errors.New("the expression's denominator, or its lowest negative value, depends on " +
	"the graph, and each trial draws another; give an instance, or divide by n"))

// drawSetup returns the setup of a trial that draws its graph. One tally holds them all, so they need one encoding.
func (o observation) drawSetup(random *rand.Rand) (network.Setup, error) {
	setup, err := o.setupOn(random.Uint64())
	if encoding, _ := o.Encoding(); err == nil && encodingOf(setup.System) != encoding {
		return setup, errEncodingVaries
	}
	return setup, refusal.Mark(err)
}

func (o observation) Until(maxSteps uint64) (sim.Source, error) {
	setup, err := o.first()
	switch {
	case err != nil:
		return nil, err
	case o.setupOn != nil:
		return protocols.Varying(o.drawSetup, maxSteps, setup.System.N+setup.System.Graph.Edges()), nil
	}
	return protocols.New(setup, maxSteps)
}

func (o observation) Course() (sim.Course, error) { return o.course() }

func (o observation) After(steps uint64) (sim.Source, error) {
	course, err := o.course()
	return sim.NewCurve(course).At(steps), err
}

func (o observation) Solve(ctx context.Context, times []uint64, opts exact.Options) ([]results.Law, error) {
	setup, err := o.first()
	if err == nil && o.setupOn != nil {
		err = model.ErrNoLaw
	}
	if err != nil {
		return make([]results.Law, len(times)), err
	}
	return exact.Observe(ctx, setup, times, opts)
}
