package election_test

import (
	"math"
	"math/big"
	"testing"

	"example.org/settle/sim"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/election"
)

// Only the last of 101 hands wins, so two players decide a round if just one throws it, with chance 2·100/101².
func TestTheLastOfManyHandsCounts(t *testing.T) {
	const hands, chance = janken.MaxHands, 2 * 100.0 / (101 * 101)
	game := &janken.Game{Hands: make([]string, hands)}
	for range hands {
		game.Scores, game.Chances = append(game.Scores, make([]int64, hands)),
			append(game.Chances, big.NewRat(1, hands))
	}
	game.Scores[hands-1][hands-1] = 1
	source, err := election.New(game, 2, 0)
	if err != nil {
		t.Fatal(err)
	}
	const trials = 20_000
	var tally sim.Tally
	if err := source.NewSampler().Sample(t.Context(), sim.Key{}, trials, &tally); err != nil {
		t.Fatal(err)
	}
	sum, _ := tally.Finished.Sums()
	mean := float64(sum.Int64()) / trials
	if stdErr := math.Sqrt((1-chance)/trials) / chance; math.Abs(mean-1/chance) > 4*stdErr {
		t.Errorf("the mean is %g, want %g", mean, 1/chance)
	}
}
