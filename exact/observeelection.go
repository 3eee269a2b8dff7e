package exact

import (
	"cmp"
	"context"
	"errors"

	"example.org/settle/exact/internal/election"
	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/results"
	"example.org/settle/sim/janken"
)

// ObserveElection is [Observe] for a function of the players left after some rounds.
// The function gives a whole number, as a tally holds it under the encoding.
func ObserveElection(ctx context.Context, game *janken.Game, players int, value func(players int) uint64,
	encoding results.Encoding, times []uint64, opts Options) ([]results.Law, error) {
	chain, states, err := electionChain(ctx, game, players, opts)
	if err != nil {
		return make([]results.Law, len(times)), err
	}
	o := observed{Chain: chain, encoding: encoding, method: "Markov chain", opts: opts}
	for _, state := range states {
		o.values = append(o.values, int64(value(state.Players))+encoding.Floor)
	}
	laws, err := o.laws(ctx, times)
	if errors.Is(err, ErrEndless) { // only rounding can have lost the way out
		err = limit.Passed("leading zeros in the chance of a decisive round", 300)
	}
	return laws, err
}

// electionChain returns the chain of an election's rounds, and its states. Players who can only draw stay as they are.
func electionChain(ctx context.Context, game *janken.Game, players int, opts Options) (*markov.Chain, []janken.State, error) {
	game = game.With(janken.Rules{Stay: game.Stay, Winners: game.Winners})
	plan := election.NewPlan(game)
	err := cmp.Or(plan.CheckSets(players, opts.maxWork(), opts.maxTransitions()),
		limit.Estimate("transitions", roundEntries(game, players), opts.maxTransitions()))
	if err != nil {
		return nil, nil, err
	}
	outcomes, err := plan.Analyse(ctx, players)
	if err == nil {
		err = outcomes.CheckMoments(players, opts.maxWork(), opts.maxTransitions())
	}
	if err != nil {
		return nil, nil, err
	}
	moments, err := outcomes.Moments(ctx, players, players)
	if err != nil {
		return nil, nil, err
	}
	chain := &markov.Chain{Start: []float64{1}, Slack: moments.RoundError() + markov.Unit}
	states := []janken.State{game.Start(players)}
	numbers := map[janken.State]uint32{states[0]: 0}
	for i := 0; i < len(states); i++ {
		var row []markov.Edge
		if state := states[i]; !state.Ended() && canDecide(game, state.Players) {
			for next, chance := range moments.Round(state) {
				next.Rounds, next.Cost = 0, 0
				if chance == 0 {
					continue
				} else if _, known := numbers[next]; !known {
					numbers[next], states = uint32(len(states)), append(states, next)
				}
				row = append(row, markov.Edge{To: numbers[next], Cost: 1, Chance: chance})
			}
		}
		chain.Rows, chain.Settled = append(chain.Rows, row), append(chain.Settled, states[i].Ended())
	}
	return chain, states, ctx.Err()
}

func canDecide(game *janken.Game, players int) bool {
	among, err := game.Among(players)
	return err == nil && 0 < among.FewestToDecide() && among.FewestToDecide() <= players
}
