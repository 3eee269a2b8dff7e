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

func play(t *testing.T, game *janken.Game, players int, maxSteps, trials uint64) *sim.Tally {
	t.Helper()
	source, err := election.New(game, players, maxSteps)
	if err != nil {
		t.Fatal(err)
	}
	tally := new(sim.Tally)
	if err := source.NewSampler().Sample(t.Context(), sim.Key{}, trials, tally); err != nil {
		t.Fatal(err)
	}
	return tally
}

// A fair coin takes log2(n) + 1/2 rounds, to within 2e-5 for large n (Prodinger), and 2n throws.
func TestTheCoinAmongManyPlayers(t *testing.T) {
	const trials = 20_000
	coin, _ := janken.Coin(big.NewRat(1, 2))
	throws := coin.With(janken.Rules{Measure: janken.Throws})
	for _, c := range []struct {
		game    *janken.Game
		players int
		want    float64
	}{{coin, 1e9, math.Log2(1e9) + 0.5}, {throws, 1e6, 2e6}, {throws, 1000, 2000}} {
		total, totalSquares := play(t, c.game, c.players, 0, trials).Finished.Sums()
		sum, _ := total.Float64()
		squares, _ := totalSquares.Float64()
		mean := sum / trials
		if stdErr := math.Sqrt((squares/trials - mean*mean) / trials); !(math.Abs(mean-c.want) < 4*stdErr) {
			t.Errorf("%d players take %g ± %g, want %g", c.players, mean, stdErr, c.want)
		}
	}
}

// Two players of rock-paper-scissors are still playing after two rounds with chance 1/9, and have then thrown four hands.
func TestTheCapCountsRounds(t *testing.T) {
	const trials, chance = 90_000, 1.0 / 9
	game, _ := janken.Janken(3)
	capped := play(t, game.With(janken.Rules{Measure: janken.Throws}), 2, 2, trials).Capped
	off := (float64(capped.Count()) - trials*chance) / math.Sqrt(trials*chance*(1-chance))
	if math.Abs(off) > 4 || capped.Min() != 4 || capped.Max() != 4 {
		t.Errorf("%d trials were capped, at times from %d to %d", capped.Count(), capped.Min(), capped.Max())
	}
}

func TestPlayersWhoCanOnlyDrawAreDeadlocked(t *testing.T) {
	game, _ := janken.Parse("f", ",a,b\na,1,0\nb,0,0\n")
	if tally := play(t, game.With(janken.Rules{Stay: janken.Unbeaten}), 5, 0, 100); tally.Deadlocked.Count() != 100 {
		t.Errorf("%d of 100 trials were deadlocked", tally.Deadlocked.Count())
	}
}
