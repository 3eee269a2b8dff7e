package protocols

import (
	"context"
	"math/rand/v2"

	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
	"example.org/settle/sim/stepper"
)

// scalarSource plays one trial after another on the stepper.
type scalarSource struct {
	setupOf            func(*rand.Rand) (network.Setup, error)
	limit, chunkTrials uint64
}

// Varying returns trials that each have a setup of their own, such as one on a new random graph. setupOf is called
// from many goroutines at once, and must take all its randomness from the generator that it is given. size is about
// the number of processes and edges of a setup, and decides how many trials make a chunk.
func Varying(setupOf func(random *rand.Rand) (network.Setup, error), maxSteps uint64, size int) sim.Source {
	const chunkSize, mostTrials = 1 << 16, 256
	return &scalarSource{setupOf, sampling.StepLimit(maxSteps), uint64(max(1, min(chunkSize/max(1, size), mostTrials)))}
}

// OneAtATime returns the trials of one setup on the stepper.
func OneAtATime(setup network.Setup, maxSteps uint64) sim.Source {
	return Varying(func(*rand.Rand) (network.Setup, error) { return setup, nil }, maxSteps,
		setup.System.N+setup.System.Graph.Edges())
}

func (s *scalarSource) ChunkTrials() uint64 { return s.chunkTrials }

func (s *scalarSource) NewSampler() sim.Sampler { return &scalarSampler{scalarSource: s} }

type scalarSampler struct {
	*scalarSource
	stepper *stepper.Stepper // of the last trial
}

func (s *scalarSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	random := rand.New(rand.NewChaCha8(key))
	for range trials {
		t, err := s.begin(ctx, random)
		if err == nil {
			err = playUntil(ctx, t, s.limit, random)
		}
		switch {
		case err != nil:
			return err
		case s.stepper.System.Observed == nil:
			tallyTime(t, into)
		case t.Legitimate() || t.Deadlocked():
			into.Add(s.value(t), 1)
		default:
			into.AddCapped(0, 1)
		}
	}
	return nil
}

// begin draws a trial's setup and its start.
func (s *scalarSampler) begin(ctx context.Context, random *rand.Rand) (*stepper.Trial, error) {
	setup, err := s.setupOf(random)
	if err != nil {
		return nil, err
	}
	if s.stepper == nil || s.stepper.System != setup.System {
		s.stepper = stepper.New(setup)
	}
	return s.stepper.Begin(ctx, random)
}

// playUntil plays a trial until it is legitimate, deadlocked or has taken so many steps.
func playUntil(ctx context.Context, t *stepper.Trial, limit uint64, random *rand.Rand) error {
	for ctx.Err() == nil && !t.Legitimate() && !t.Deadlocked() && t.Steps < limit {
		if err := t.Step(t.Choose(random)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// tallyTime tallies a trial that has stopped.
func tallyTime(t *stepper.Trial, into *sim.Tally) {
	switch {
	case t.Legitimate():
		into.Add(t.Time, 1)
	case t.Deadlocked():
		into.AddDeadlocked(t.Time, 1)
	default:
		into.AddCapped(t.Time, 1)
	}
}
