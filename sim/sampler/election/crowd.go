package election

import (
	"context"
	"math/rand/v2"

	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/internal/sampling"
	"example.org/settle/sim/tail"
)

// Crowds returns a maker of crowds that follow elections past a time, for at most maxRounds rounds unless that is 0.
func Crowds(game *janken.Game, players int, time, maxRounds uint64) func() tail.Crowd {
	return func() tail.Crowd {
		return tail.Walkers(walk{game.NewCounter(), game.Start(players), time, sampling.StepLimit(maxRounds)})
	}
}

// walk plays elections a round at a time, by counts.
type walk struct {
	counter     *janken.Counter
	start       janken.State
	time, limit uint64
}

type walker struct {
	janken.State
	stuck bool // every later round will be a draw
}

func (w walk) Begin(context.Context, *rand.Rand) (walker, error) { return walker{State: w.start}, nil }

func (w walk) Step(e *walker, random *rand.Rand) (err error) {
	e.State, e.stuck, err = w.counter.Play(random, e.State)
	return err
}

func (w walk) Standing(e *walker) tail.Standing {
	switch {
	case e.Cost > w.time:
		return tail.Passed
	case e.Ended():
		return tail.Settled
	case e.stuck:
		return tail.Passed
	case e.Rounds >= w.limit:
		return tail.Capped
	}
	return tail.Going
}

func (walk) Copy(to, from *walker) { *to = *from }
