package game

import (
	"example.org/settle/bench/internal/model"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/election"
)

func (e instance) tails() model.Tails {
	const roundCost = 40 // of a round by counts, in steps in lanes
	inRounds := e.game.Measure == janken.Rounds
	return model.Tails{OtherMeasure: !inRounds, Crowds: func(time, maxRounds uint64) (model.Crowds, error) {
		if inRounds {
			maxRounds = time + 1
		}
		return model.Crowds{New: election.Crowds(e.game, e.players, time, maxRounds), Cost: roundCost}, nil
	}}
}
