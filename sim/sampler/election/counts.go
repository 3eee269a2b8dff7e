package election

import (
	"context"
	"math/rand/v2"

	"example.org/settle/sim"
	"example.org/settle/sim/janken"
)

// byCounts is the trials of an election whose rounds are played one by one, by drawing counts.
type byCounts struct {
	game    *janken.Game
	players int
	limit   uint64
	reading
}

func (byCounts) ChunkTrials() uint64 { return 1 << 12 }

func (e byCounts) NewSampler() sim.Sampler { return countSampler{e, e.game.NewCounter()} }

type countSampler struct {
	byCounts
	counter *janken.Counter
}

// Sample counts a trial whose players can only draw as deadlocked.
func (s countSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) (err error) {
	const roundsBetweenChecks = 256
	random, played := rand.New(rand.NewChaCha8(key)), 0
	for range trials {
		state, stuck := s.game.Start(s.players), false
		for !state.Ended() && !stuck && state.Rounds < s.limit {
			if played++; played%roundsBetweenChecks == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			if state, stuck, err = s.counter.Play(random, state); err != nil {
				return err
			}
		}
		if state.Ended() {
			into.Add(s.ended(state), 1)
		} else {
			s.addStopped(state, stuck, into)
		}
	}
	return nil
}
