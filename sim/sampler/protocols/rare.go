package protocols

import (
	"context"
	"errors"

	"example.org/settle/sim"
	"example.org/settle/sim/network"
)

// rareStartSource plays a chunk on the stepper if the lanes, which draw until a start keeps the invariant, give up.
type rareStartSource struct {
	sim.Source
	stepped sim.Source
}

// withRareStarts lets a source of a setup start under any invariant that the stepper can meet.
func withRareStarts(source sim.Source, setup network.Setup, maxSteps uint64) sim.Source {
	if s := setup.System; setup.Start != nil || s.Nodes[s.Invariant].Op == network.OpConst {
		return source
	}
	return rareStartSource{source, oneAtATime(setup, maxSteps)}
}

func (s rareStartSource) NewSampler() sim.Sampler {
	return &rareStartSampler{lanes: s.Source.NewSampler(), stepped: s.stepped.NewSampler()}
}

type rareStartSampler struct {
	lanes, stepped sim.Sampler
	tally          sim.Tally // of the lanes, kept only if they finish the chunk
}

func (s *rareStartSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	s.tally.Reset()
	err := s.lanes.Sample(ctx, key, trials, &s.tally)
	if errors.Is(err, network.ErrRareStart) {
		return s.stepped.Sample(ctx, key, trials, into)
	}
	into.Merge(&s.tally)
	return err
}
