package exact

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"example.org/settle/sim/janken"
)

func reweighted(t *testing.T, game *janken.Game, weights string) *janken.Game {
	table := game.Table()
	table.Weights = must(janken.ParseWeights(weights))(t)
	return must(table.Bind(nil))(t)
}

// playedPMF follows every combination of throws, round after round, until hardly any chance is left.
func playedPMF(t *testing.T, game *janken.Game, players int) map[uint64]float64 {
	stays := map[int][]float64{}
	for n := 2; n <= players; n++ {
		round, hands := must(game.Among(n))(t), len(game.Hands)
		stays[n] = make([]float64, n+1)
		for code := range int(math.Pow(float64(hands), float64(n))) {
			throws, chance := make([]int, n), 1.0
			for i := range throws {
				throws[i], code = code%hands, code/hands
				p, _ := round.Chances[throws[i]].Float64()
				chance *= p
			}
			stays[n][len(round.Round(throws))] += chance
		}
	}
	pmf := map[uint64]float64{}
	for now := map[janken.State]float64{game.Start(players): 1}; len(now) > 0; {
		next := map[janken.State]float64{}
		for state, chance := range now {
			if state.Ended() {
				pmf[state.Cost] += chance
				continue
			}
			for stay, p := range stays[state.Players] {
				if chance*p > 1e-18 {
					next[state.After(stay, game.Measure)] += chance * p
				}
			}
		}
		now = next
	}
	return pmf
}

func TestEveryRuleAgainstAllThrows(t *testing.T) {
	four := must(janken.Janken(4))(t)
	for _, weights := range []string{"1:1:1:1", "3:1:1:2", "players:1:1:abs(players-3)"} {
		for i := range 2 * 3 * 3 {
			rules := janken.Rules{Stay: janken.Stay(i % 2), Winners: 1 + i/2%3, Measure: janken.Measure(i / 6)}
			t.Run(fmt.Sprint(weights, rules), func(t *testing.T) {
				const players, horizon = 5, 40
				game := reweighted(t, four, weights).With(rules)
				opts := Options{Fraction: true, WorstCase: true, Horizon: horizon, Survival: 1e-6}
				law, pmf := must(Election(t.Context(), game, players, opts))(t), playedPMF(t, game, players)
				near := func(what string, got, want float64) {
					if !(math.Abs(got-want) <= 1e-10*max(want, 1e-3)) {
						t.Errorf("the %s is %v, want %v", what, got, want)
					}
				}
				var mean, square, longest float64
				for time, chance := range pmf {
					x := float64(time)
					mean, square, longest = mean+x*chance, square+x*x*chance, max(longest, x)
				}
				fraction, _ := new(big.Rat).SetString(law.Fraction)
				asFraction, _ := fraction.Float64()
				near("mean", law.Mean.Float64(), mean)
				near("fraction", asFraction, mean)
				near("variance", law.Variance.Float64(), square-mean*mean)
				beyond := 1.0
				for time, chance := range law.PMF {
					near(fmt.Sprint("chance of ", time), chance, pmf[uint64(time)])
					if beyond -= chance; time < len(law.Survival) {
						near(fmt.Sprint("chance beyond ", time), law.Survival[time].Chance, beyond)
					}
				}
				near("tail", law.Tail, beyond)
				if rules.Measure == janken.Decisive {
					near("worst case", law.WorstCase.Float64(), longest)
				} else if law.WorstCase.IsFinite() {
					t.Errorf("the worst case is %v", law.WorstCase)
				}
			})
		}
	}
}

// Three players all throw tails. Four come to three with chance 4/14.
func TestWeightsThatStopAnElection(t *testing.T) {
	game := reweighted(t, must(janken.Coin(big.NewRat(1, 2)))(t), "min(1, abs(players-3)):1")
	laws := must(Elections(t.Context(), game, []int{2, 3, 4}, Options{}))(t)
	if laws[0].Mean.Float64() != 2 || laws[1].Never != 1 || math.Abs(laws[2].Never-4.0/14) > 1e-15 || laws[2].Mean.IsFinite() {
		t.Errorf("the laws are %+v", laws)
	}
}

func TestGrowthMatchesTheMeans(t *testing.T) {
	five := must(janken.Janken(5))(t)
	unbeaten := janken.Rules{Stay: janken.Unbeaten}
	for _, game := range []*janken.Game{
		five.With(unbeaten), reweighted(t, five, "2:2:3:3:4"), reweighted(t, five, "1:1:1:2:2").With(unbeaten),
		must(janken.Coin(big.NewRat(1, 3)))(t),
	} {
		const n = 200
		laws := must(Elections(t.Context(), game, []int{n, 3 * n}, Options{}))(t)
		growth, _ := game.Growth()
		base, _ := growth.Base.Float64()
		off := laws[1].Mean.Log10() - 3*n*math.Log10(base) + math.Log10(float64(growth.Sets))
		if growth.Logarithmic {
			off = laws[1].Mean.Float64() - laws[0].Mean.Float64() - math.Log(3)/math.Log(base)
		}
		if !(math.Abs(off) < 0.01) {
			t.Errorf("the growth %v is off by %g", growth, off)
		}
	}
}
