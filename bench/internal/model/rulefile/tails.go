package rulefile

import (
	"context"
	"math/rand/v2"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/protocols"
)

func (i instance) crowds(time, maxSteps uint64) (model.Crowds, error) {
	setup, err := i.setup()
	if err != nil {
		return model.Crowds{}, err
	}
	newCrowd, inLanes, err := protocols.Crowds(setup, time, maxSteps)
	return model.Crowds{New: newCrowd, Cost: crowdCost(setup, inLanes)}, err
}

func (v varying) crowds(time, maxSteps uint64) (model.Crowds, error) {
	first, err := v.setup()
	if err != nil {
		return model.Crowds{}, err
	}
	return model.Crowds{Cost: crowdCost(first, false), New: protocols.VaryingCrowds(func(random *rand.Rand) (network.Setup, error) {
		setup, err := v.setupOn(random.Uint64())
		return setup, refusal.Mark(err)
	}, time, maxSteps)}, nil
}

// crowdCost allows for copies of whole configurations, and for the many steps of a round.
func crowdCost(setup network.Setup, inLanes bool) float64 {
	n := float64(setup.System.N)
	cost := 1 + n/32
	if !inLanes {
		cost *= 50
	}
	if setup.Measure == network.Rounds && setup.Daemon.OneMover() {
		cost *= n / 2
	}
	return cost
}

// extremeTails returns the largest or smallest P(time > T) that any daemon can get.
func (i instance) extremeTails(ctx context.Context, times []uint64, opts exact.Options) ([]results.Survivors, error) {
	setup, err := i.setup()
	if err != nil {
		return nil, err
	}
	return i.adversary.Survival(ctx, setup, times, opts)
}
