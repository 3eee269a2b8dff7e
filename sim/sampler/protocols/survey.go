package protocols

import (
	"context"
	"math/rand/v2"

	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// activity is what the beginning of one trial shows. A turn is a step, or under round-robin one pass round the ring.
type activity struct {
	movers float64 // in a turn; of the last few turns, if those have fewer and the trial goes on
	turns  uint64
	ended  bool
}

// survey plays the beginning of a trial on the stepper, to choose a method by. Its random numbers are fixed, so the
// choice depends on the setup alone. It leaves errors for the trials to report.
func survey(setup network.Setup) (seen activity) {
	const firingsEach, memory = 12, 8
	n, random := setup.System.N, rand.New(rand.NewPCG(1, 1))
	t, err := stepper.New(setup).Begin(context.Background(), random)
	firings, inTurn, last, lately := 0, 0, -1, 0.0
	for err == nil && firings < firingsEach*n {
		if seen.ended = t.Legitimate() || t.Deadlocked(); seen.ended {
			break
		}
		step := t.Choose(random)
		if setup.Daemon != network.RoundRobin || step[0].Process <= last {
			seen.turns++
			lately += (float64(inTurn) - lately) / float64(min(seen.turns, memory))
			inTurn = 0
		}
		firings, inTurn, last, err = firings+len(step), inTurn+len(step), step[0].Process, t.Step(step)
	}
	seen.turns++
	if seen.movers = float64(firings) / float64(seen.turns); !seen.ended {
		seen.movers = min(seen.movers, lately)
	}
	return seen
}
