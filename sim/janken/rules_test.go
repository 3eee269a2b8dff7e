package janken

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// The draws are held against the chances from the recurrence P(k+1)/P(k) = (n-k)p / ((k+1)(1-p)), in about 40 bins.
func TestBinomialFollowsItsDistribution(t *testing.T) {
	const draws = 200_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ n, p float64 }{
		{1, 0.5}, {19, 0.5}, {20, 0.5}, {101, 0.1}, {5000, 1.0 / 3}, {1e9, 0.5}, {1e9, 1e-9}, {1e9, 1.1e-8}, {2e9, 0.01},
	} {
		reach := 10*math.Sqrt(c.n*c.p) + 10
		low, high := math.Floor(max(0, c.n*c.p-reach)), min(c.n, c.n*c.p+reach)
		chances, total := []float64{1}, 1.0
		for k := low; k < high; k++ {
			next := chances[len(chances)-1] * (c.n - k) * c.p / ((k + 1) * (1 - c.p))
			chances, total = append(chances, next), total+next
		}
		if got := logChanceRatio(c.n, c.p, low+float64(len(chances)/2), low); !(math.Abs(got-math.Log(chances[len(chances)/2])) < 1e-9) {
			t.Errorf("%+v: the log of a ratio of chances is %v, want %v", c, got, math.Log(chances[len(chances)/2]))
		}
		counts := make([]float64, len(chances))
		for range draws {
			counts[binomial(random, int(c.n), c.p)-int(low)]++
		}
		var statistic, bins, seen, expected, passed float64
		for k, chance := range chances {
			seen, expected, passed = seen+counts[k], expected+draws*chance/total, passed+chance/total
			if expected > draws/40 && passed < 0.999 || k == len(chances)-1 {
				statistic, bins, seen, expected = statistic+(seen-expected)*(seen-expected)/expected, bins+1, 0, 0
			}
		}
		if p := (distuv.ChiSquared{K: bins - 1}).Survival(statistic); !(p > 1e-4) {
			t.Errorf("%+v: chi-squared is %g in %g bins", c, statistic, bins)
		}
	}
}

func withWeights(t *testing.T, g *Game, weights string) *Game {
	t.Helper()
	table := g.Table()
	table.Weights = must(ParseWeights(weights))
	return must(table.Bind(nil))
}

func TestGrowthFollowsTheLikeliestDecisiveSets(t *testing.T) {
	three, five := must(Janken(3)), must(Janken(5))
	for i, c := range []struct {
		game *Game
		want string
	}{
		{three, "{false 3/2 3}"}, {must(Janken(4)), "{false 4/3 4}"}, {must(Janken(61)), "{false 61/60 61}"},
		{must(Coin(big.NewRat(3, 10))), "{true 10/3 0}"}, {withWeights(t, three, "2:1:1"), "{false 4/3 2}"},
		{withWeights(t, three, "1:3:0"), "{true 4/3 0}"},
		{five.With(Rules{Stay: Unbeaten}), "{false 5/3 5}"}, // only three neighbours leave a hand unbeaten
		{three.With(Rules{Winners: 2}), ""}, {three.With(Rules{Measure: Throws}), ""},
		{withWeights(t, three, "players:1:1"), ""}, {withWeights(t, three, "sqrt(2):1:1"), ""}, {withWeights(t, three, "1:0:0"), ""},
	} {
		got := ""
		if growth, known := c.game.Growth(); known {
			got = fmt.Sprint(growth)
		}
		if got != c.want {
			t.Errorf("game %d grows as %q, want %q", i, got, c.want)
		}
	}
}

func TestWeightsThatAreFormulas(t *testing.T) {
	for _, text := range []string{
		",a,b,weight\na,0,1,p(1-p)\nb,-1,0,2/players\n",
		"hand,beats,weight\na,b,p*(1-p)\nb,,2/players\n",
		";a;b\na;0;1\nb;-1;0\nweight;p - p^2;min(1, 2/players)\n",
	} {
		table, err := ParseTable("f", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		g := must(table.Bind(map[string]Weight{"p": WeightOf(big.NewRat(1, 2))}))
		if got := fmt.Sprint(table.Parameters(), must(g.Among(4)).Chances); got != "[p] [1/3 2/3]" {
			t.Errorf("%q gives %s", text, got)
		}
	}
	for weights, want := range map[string]string{
		"1:1:4-players":         `with 5 players left, the weight of "scissors" is -1`,
		"5-players:0:0":         "with 5 players left, no hand has a weight above 0",
		"1:1:1/(players-5)":     `of "scissors" has no value`,
		"1:1:2^(-1000*players)": "past the limits",
	} {
		if _, err := withWeights(t, must(Janken(3)), weights).Among(5); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", weights, err, want)
		}
	}
}
