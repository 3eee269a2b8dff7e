package game

import (
	"context"
	"math/big"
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
	traits := model.Traits{
		LeastSteps: e.leastRounds(), RoughSteps: e.roughRounds, OtherMeasure: e.game.Measure != janken.Rounds,
		Lanes: protocols.Batch, ProbeSteps: 1024,
	}
	if election.ByCounts(e.game, e.players) {
		const stepsPerHand = 8 // a binomial draw, in steps of a small ring
		traits.Lanes, traits.Work.Step = 0, float64(stepsPerHand*len(e.game.Hands))
	}
	return traits, nil
}

// leastRounds is a lower bound on the mean length of a trial. Nobody leaves until somebody does not throw
// the likeliest hand, nor, where a round is a draw if every hand shows, until some hand is missing.
func (e instance) leastRounds() float64 {
	if e.game.Start(e.players).Ended() {
		return 1
	}
	first, err := e.game.Among(e.players)
	if err != nil || first.FewestToDecide() != 2 {
		return 1 // a trial stops at once where only draws can follow
	}
	others, _ := new(big.Rat).Sub(big.NewRat(1, 1), slices.MaxFunc(first.Chances, (*big.Rat).Cmp)).Float64()
	least := max(1, 1/(float64(e.players)*others))
	if first.DrawsIfAllShow() {
		return max(least, 1/first.SomeHandMissing(e.players))
	}
	return least
}

// inRounds returns the game with its time counted in rounds.
func (e instance) inRounds() *janken.Game {
	rules := e.game.Rules
	rules.Measure = janken.Rounds
	return e.game.With(rules)
}

// roughRounds solves the election if that is quick, and else one of fewer players, which mostly ends sooner.
func (e instance) roughRounds(ctx context.Context) (rounds float64, sure bool) {
	quick := exact.Options{MaxStates: 2000, Workers: 1}
	for players := e.players; players > 0 && ctx.Err() == nil; players /= 2 {
		if law, err := exact.Election(ctx, e.inRounds(), players, quick); err == nil && law.Never > 0 {
			break
		} else if err == nil {
			return max(e.leastRounds(), law.Mean.Float64()), players == e.players
		}
	}
	return e.leastRounds(), false
}

func (e instance) Trials(maxSteps uint64, inSteps bool) (sim.Source, error) {
	if inSteps {
		return election.New(e.inRounds(), e.players, maxSteps)
	}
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
	players := make([]int, e.players)
	for i := range players {
		players[i] = i
	}
	for state := e.game.Start(e.players); !state.Ended() && ctx.Err() == nil; {
		if state.Rounds == maxSteps {
			trace.End = results.Capped
			break
		}
		game, err := e.game.Among(len(players))
		if err != nil {
			return trace, err
		}
		round := results.Round{Throws: slices.Repeat([]int{results.Out}, e.players)}
		throws, throw := make([]int, len(players)), game.Thrower(random)
		for i, player := range players {
			throws[i] = throw()
			round.Throws[player] = throws[i]
		}
		staying := game.Round(throws)
		var next []int
		for i, player := range players {
			if _, stays := slices.BinarySearch(staying, i); stays {
				next = append(next, player)
			} else {
				round.Left = append(round.Left, player)
			}
		}
		if len(next) <= state.Seats && game.Seats() > 1 {
			round.Elected = next
		}
		if len(next) < state.Seats { // the others play on for the seats that are left
			next, round.Left = round.Left, nil
		}
		if state = state.After(len(staying), game.Measure); game.Measure != janken.Rounds {
			round.Time = state.Cost
		}
		players, trace.Rounds = next, append(trace.Rounds, round)
	}
	return trace, ctx.Err()
}
