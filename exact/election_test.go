package exact

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/janken"
)

// referenceGame reads the args of a reference row.
func referenceGame(t *testing.T, args string) (*janken.Game, int) {
	words := strings.Fields(args)
	values := map[string]string{"p": "1/2"}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		values[name] = value
	}
	players := must(strconv.Atoi(values["n"]))(t)
	switch words[0] {
	case "janken":
		return must(janken.Janken(must(strconv.Atoi(values["hands"]))(t)))(t), players
	case "coin":
		p, _ := new(big.Rat).SetString(values["p"])
		return must(janken.Coin(p))(t), players
	}
	return must(janken.Parse(words[0], string(must(os.ReadFile("testdata/"+words[0]))(t))))(t), players
}

func upTo(n int) (players []int) {
	for m := range n {
		players = append(players, m+1)
	}
	return players
}

func TestElectionReference(t *testing.T) {
	for _, row := range reference(t, "janken.csv") {
		t.Run(row["args"], func(t *testing.T) {
			game, n := referenceGame(t, row["args"])
			matchesRow(t, must(Election(t.Context(), game, n, Options{Fraction: true}))(t), row, 1e-14)
		})
	}
	for _, row := range reference(t, "janken-distribution.csv") {
		game, n := referenceGame(t, row["args"])
		rounds := must(strconv.Atoi(row["rounds"]))(t)
		law := must(Election(t.Context(), game, n, Options{Horizon: rounds}))(t)
		nearFloat(t, fmt.Sprint(row), law.PMF[rounds], must(strconv.ParseFloat(row["probability"], 64))(t), 1e-14)
	}
}

// powers returns Σ factors[base]·base^n.
func powers(n int, factors map[int64]int64) *big.Int {
	sum := new(big.Int)
	for base, factor := range factors {
		term := new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(n)), nil)
		sum.Add(sum, term.Mul(term, big.NewInt(factor)))
	}
	return sum
}

// Suzaki and Osaki's equations (12), (13) and (1), each as
// E(n) = (hands^(n-1) + Σ C(n,m)·weight(n-m)·E(m)) / divisor(n).
func TestPapersRecurrences(t *testing.T) {
	for hands, eq := range map[int]struct{ weight, divisor map[int64]int64 }{
		3: {map[int64]int64{1: 1}, map[int64]int64{2: 1, 1: -2}},
		4: {map[int64]int64{2: 1, 1: -1}, map[int64]int64{3: 1, 2: -2, 1: 1}},
		5: {map[int64]int64{3: 1, 2: -1, 1: 1}, map[int64]int64{4: 1, 3: -2, 2: 2, 1: -2}},
	} {
		laws := must(Elections(t.Context(), must(janken.Janken(hands))(t), upTo(80), Options{Fraction: true}))(t)
		means := []*big.Rat{nil, new(big.Rat)}
		for n := 2; n <= len(laws); n++ {
			sum := new(big.Rat).SetInt(powers(n-1, map[int64]int64{int64(hands): 1}))
			for m := 2; m < n; m++ {
				factor := new(big.Int).Binomial(int64(n), int64(m))
				term := new(big.Rat).SetInt(factor.Mul(factor, powers(n-m, eq.weight)))
				sum.Add(sum, term.Mul(term, means[m]))
			}
			means = append(means, sum.Quo(sum, new(big.Rat).SetInt(powers(n, eq.divisor))))
			if law := laws[n-1]; law.Fraction != sum.RatString() {
				t.Errorf("hands=%d n=%d: the fraction is %s, want %s", hands, n, law.Fraction, sum.RatString())
			}
			near(t, fmt.Sprintf("hands=%d n=%d: the mean", hands, n), laws[n-1].Mean, results.Rat(sum),
				laws[n-1].RelativeError)
		}
	}
}

// At this size the time is geometric with mean (hands/(hands-1))^n / hands, to far more than 16 digits.
func TestElectionPastFloat64(t *testing.T) {
	const n = 2000
	for hands := int64(3); hands <= 5; hands++ {
		law := must(Election(t.Context(), must(janken.Janken(int(hands)))(t), n, Options{}))(t)
		mean := new(big.Rat).SetFrac(powers(n-1, map[int64]int64{hands: 1}), powers(n, map[int64]int64{hands - 1: 1}))
		near(t, "the mean", law.Mean, results.Rat(mean), law.RelativeError)
		near(t, "the variance", law.Variance, results.Rat(mean.Mul(mean, mean)), law.RelativeError)
		if law.RelativeError > 1e-12 {
			t.Errorf("hands=%d: the proved error is %g", hands, law.RelativeError)
		}
	}
}

func TestLopsidedCoins(t *testing.T) {
	for _, p := range []string{"1e-30", "0.999999999999", "1e-400"} {
		game, _ := referenceGame(t, "coin n=1 p="+p)
		law := must(Election(t.Context(), game, 12, Options{Fraction: true}))(t)
		if matchesFraction(t, law); law.RelativeError > 1e-14 {
			t.Errorf("p=%s: the proved error is %g", p, law.RelativeError)
		}
	}
}

// playedMeans finds the means by playing out every combination of throws.
func playedMeans(game *janken.Game, players int) []*big.Rat {
	means := []*big.Rat{nil, new(big.Rat)}
	for n := 2; n <= players; n++ {
		sum, decided := big.NewRat(1, 1), new(big.Rat)
		var throw func(throws []int, chance *big.Rat)
		throw = func(throws []int, chance *big.Rat) {
			if len(throws) < n {
				for hand, p := range game.Chances {
					throw(append(throws, hand), new(big.Rat).Mul(chance, p))
				}
			} else if m := len(game.Round(throws)); m < n {
				decided.Add(decided, chance)
				sum.Add(sum, chance.Mul(chance, means[m]))
			}
		}
		throw(nil, big.NewRat(1, 1))
		means = append(means, sum.Quo(sum, decided))
	}
	return means
}

func TestRandomWeightedTables(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		hands := 2 + random.IntN(5)
		game, total := &janken.Game{Hands: make([]string, hands)}, new(big.Rat)
		for range hands {
			row := make([]int64, hands)
			for j := range row {
				row[j] = random.Int64N(3)
			}
			weight := big.NewRat(1+random.Int64N(4), 1)
			game.Scores, game.Chances = append(game.Scores, row), append(game.Chances, weight)
			total.Add(total, weight)
		}
		for _, weight := range game.Chances {
			weight.Quo(weight, total)
		}
		game.Scores[0][1] = 5 // so that some pair of hands decides
		for n, want := range playedMeans(game, 4)[1:] {
			law := must(Election(t.Context(), game, n+1, Options{Fraction: true, Tail: 1e-18}))(t)
			if law.Fraction != want.RatString() {
				t.Errorf("%v n=%d: the fraction is %s, want %s", game, n+1, law.Fraction, want)
			}
			near(t, "the mean", law.Mean, results.Rat(want), law.RelativeError)
			matchesPMF(t, law)
		}
	}
}

func TestManyHands(t *testing.T) {
	for hands, players := range map[int]int{13: 4, 16: 3, 17: 3, 61: 2} {
		game := must(janken.Janken(hands))(t)
		law := must(Election(t.Context(), game, players, Options{Fraction: true}))(t)
		if want := playedMeans(game, players)[players].RatString(); law.Fraction != want {
			t.Errorf("hands=%d: the fraction is %s, want %s", hands, law.Fraction, want)
		}
	}
}

// largeGame returns random scores and weights of the given number of kinds, or rotations of one random row.
func largeGame(random *rand.Rand, hands int, weights int64, cyclic bool) *janken.Game {
	game, total := &janken.Game{Hands: make([]string, hands)}, new(big.Rat)
	for i := range hands {
		row := make([]int64, hands)
		for j := range row {
			if row[j] = random.Int64N(3); cyclic && i > 0 {
				row[j] = game.Scores[0][(j-i+hands)%hands]
			}
		}
		weight := big.NewRat(1+random.Int64N(weights), 1)
		game.Scores, game.Chances = append(game.Scores, row), append(game.Chances, weight)
		total.Add(total, weight)
	}
	for _, weight := range game.Chances {
		weight.Quo(weight, total)
	}
	return game
}

func TestLargeTablesAmongFewPlayers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		hands, players int
		weights        int64
		cyclic         bool
	}{{17, 4, 3, false}, {18, 3, 1, true}, {20, 3, 1000, false}, {101, 2, 1, false}, {101, 2, 1000, true}} {
		game, opts := largeGame(random, c.hands, c.weights, c.cyclic), Options{Fraction: true}
		law := must(Election(t.Context(), game, c.players, opts))(t)
		want := playedMeans(game, c.players)[c.players]
		if law.Fraction != want.RatString() {
			t.Errorf("%+v: the fraction is %s, want %s", c, law.Fraction, want)
		}
		near(t, "the mean", law.Mean, results.Rat(want), law.RelativeError)
		if swept := must(Elections(t.Context(), game, []int{c.players, c.players + 1},
			opts))(t); !reflect.DeepEqual(swept[0], law) {
			t.Errorf("%+v differs in a sweep", c)
		}
	}
	laws, err := Elections(t.Context(), largeGame(random, 101, 1, false), []int{20, 2}, Options{})
	if refusal(t, err); laws[0].Mean.Exists() || !laws[1].Mean.Exists() {
		t.Errorf("got %+v", laws)
	}
}

func TestRotationsAreCountedOnce(t *testing.T) {
	game := largeGame(rand.New(rand.NewPCG(5, 6)), 18, 1, true)
	want := must(Election(t.Context(), game, 20, Options{Fraction: true}))(t).Fraction
	game.Scores[0], game.Scores[1] = game.Scores[1], game.Scores[0] // the same game, with two hands' names swapped
	for _, row := range game.Scores {
		row[0], row[1] = row[1], row[0]
	}
	if got := must(Election(t.Context(), game, 20, Options{Fraction: true}))(t).Fraction; got != want || got == "" {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestElectionThatMayNotEnd(t *testing.T) {
	// Every pair ties, and hand 0 wins where all three show.
	third := big.NewRat(1, 3)
	game := &janken.Game{Hands: make([]string, 3), Scores: [][]int64{{0, 1, 1}, {1, 0, 0}, {1, 0, 0}},
		Chances: []*big.Rat{third, third, third}}
	laws := must(Elections(t.Context(), game, []int{2, 3, 4}, Options{Fraction: true, Tail: 1e-9}))(t)
	if !laws[0].Mean.IsInf() || laws[0].Never != 1 || laws[1].Fraction != "9/2" || !laws[2].Mean.IsInf() {
		t.Errorf("got %+v", laws)
	}
	nearFloat(t, "the chance that two of four are left", laws[2].Never, 1.0/3, 1e-15)
	nearFloat(t, "the tail", laws[2].Tail, 1.0/3, 1e-8)
}

func TestElectionDoesNotDependOnItsSweep(t *testing.T) {
	game, opts := must(janken.Janken(3))(t), Options{Fraction: true, WorstCase: true, Tail: 1e-7, MaxStates: 10_000}
	players := []int{20, 1, 1 << 40, 101, 7, 7, 26}
	laws, err := Elections(t.Context(), game, players, opts)
	if refusal(t, err).Count == nil {
		t.Errorf("%v does not name the count", err)
	}
	for i, n := range players {
		if alone, _ := Election(t.Context(), game, n, opts); !reflect.DeepEqual(alone, laws[i]) {
			t.Errorf("n=%d differs in a sweep", n)
		}
	}
	if one := laws[1]; one.WorstCase != results.Float(0) || !reflect.DeepEqual(one.PMF, []float64{1}) ||
		!laws[0].WorstCase.IsInf() {
		t.Errorf("one player: %+v", one)
	}
}

func TestElectionErrors(t *testing.T) {
	game := must(janken.Janken(3))(t)
	if _, err := Election(t.Context(), game, 0, Options{}); err == nil {
		t.Error("no players were accepted")
	}
	_, err := Election(t.Context(), game, 5, Options{Horizon: 1 << 40})
	refusal(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Election(ctx, game, 10_000, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}
