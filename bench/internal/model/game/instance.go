package game

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/election"
	"example.org/settle/sim/sampler/protocols"
)

// instance is one election.
type instance struct {
	game    *janken.Game
	players int
}

func (e instance) Bind() (model.Traits, error) {
	return model.Traits{LeastSteps: e.leastRounds(), RoughSteps: e.roughRounds, Lanes: protocols.Batch, ProbeSteps: 1024}, nil
}

// leastRounds is a lower bound on the mean. Where a round is a draw if every hand shows,
// nobody leaves until some hand is missing.
func (e instance) leastRounds() float64 {
	if !e.game.DrawsIfAllShow() {
		return 1
	}
	return max(1, 1/e.game.SomeHandMissing(e.players))
}

// roughRounds solves the election if that is quick, and else one of fewer players, which ends sooner.
func (e instance) roughRounds(ctx context.Context) (rounds float64, sure bool) {
	const quickStates = 2000
	for players := e.players; players > 0 && ctx.Err() == nil; players /= 2 {
		if law, err := exact.Election(ctx, e.game, players, exact.Options{MaxStates: quickStates, Workers: 1}); err == nil {
			return max(e.leastRounds(), law.Mean.Float64()), players == e.players
		}
	}
	return e.leastRounds(), false
}

func (e instance) Trials(maxSteps uint64, _ bool) (sim.Source, error) {
	return election.New(e.game, e.players, maxSteps)
}

func (e instance) Solve(ctx context.Context, batch []*model.Point, opts exact.Options) ([]results.Law, error) {
	players := make([]int, len(batch))
	for i, p := range batch {
		players[i] = int(p.Size())
	}
	return exact.Elections(ctx, e.game, players, opts)
}

func (e instance) Trace(ctx context.Context, random *rand.Rand, maxSteps uint64) (results.Trace, error) {
	maxSteps, err := model.TraceCap(maxSteps, e.players)
	if err != nil {
		return results.Trace{}, err
	}
	trace := results.Trace{Hands: e.game.Hands, End: results.Settled}
	players, throw := make([]int, e.players), e.game.Thrower(random)
	for i := range players {
		players[i] = i
	}
	for len(players) > 1 && ctx.Err() == nil {
		if uint64(len(trace.Rounds)) == maxSteps {
			trace.End = results.Capped
			break
		}
		round := results.Round{Throws: slices.Repeat([]int{results.Out}, e.players)}
		throws := make([]int, len(players))
		for i, player := range players {
			throws[i] = throw()
			round.Throws[player] = throws[i]
		}
		staying := e.game.Round(throws)
		var next []int
		for i, player := range players {
			if _, stays := slices.BinarySearch(staying, i); stays {
				next = append(next, player)
			} else {
				round.Left = append(round.Left, player)
			}
		}
		players, trace.Rounds = next, append(trace.Rounds, round)
	}
	return trace, ctx.Err()
}
