package verdict_test

import (
	"context"
	"math/big"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wholeLaw asks for so much of the distribution that drawing from it misses nothing.
var wholeLaw = exact.Options{Tail: 1e-13}

func electionLaw(game *janken.Game, players int) *results.Law {
	return new(must(exact.Election(context.Background(), game, players, wholeLaw)))
}

func hands(count int) *janken.Game { return must(janken.Janken(count)) }

func coin(perMille int64) *janken.Game { return must(janken.Coin(big.NewRat(perMille, 1000))) }

func setup(model string, n int64, request protocol.Request) network.Setup {
	request.Params = protocol.Params{"n": big.NewRat(n, 1)}
	return must(must(protocol.Builtin(model)).Setup(request))
}

func ringLaw(s network.Setup) *results.Law {
	return new(must(exact.Protocol(context.Background(), s, wholeLaw)))
}

func play(source sim.Source, seed, trials uint64) *sim.Tally {
	job := sim.Job{Seed: seed, Source: source, Trials: trials}
	return &must(sim.Pool{}.Run(context.Background(), []sim.Job{job}))[0]
}

// lawOf returns the law with the given chance of each time.
func lawOf(pmf ...float64) *results.Law {
	var mean, variance float64
	for time, p := range pmf {
		mean += p * float64(time)
	}
	for time, p := range pmf {
		variance += p * (float64(time) - mean) * (float64(time) - mean)
	}
	return &results.Law{Mean: results.Float(mean), Variance: results.Float(variance), PMF: pmf}
}

// mixture returns the law of a time that comes from rare with the given chance, and else from usual.
func mixture(usual, rare *results.Law, chance float64) *results.Law {
	pmf := make([]float64, max(len(usual.PMF), len(rare.PMF)))
	for time, p := range usual.PMF {
		pmf[time] += (1 - chance) * p
	}
	for time, p := range rare.PMF {
		pmf[time] += chance * p
	}
	return lawOf(pmf...)
}

// drawer returns a function that draws a tally straight from a law, at a cost that does not grow with the trials.
func drawer(law *results.Law) func(seed, trials uint64) *sim.Tally {
	survival := make([]float64, len(law.PMF)+1)
	for time := len(law.PMF) - 1; time >= 0; time-- {
		survival[time] = survival[time+1] + law.PMF[time]
	}
	return func(seed, trials uint64) *sim.Tally {
		random := rand.New(rand.NewChaCha8(sim.Job{ID: law.Mean.String(), Seed: seed}.Key(trials)))
		tally, time := new(sim.Tally), 0
		for ; float64(trials)*law.PMF[time] > 10*survival[time] || trials > 1e4; time++ {
			count := trials
			if p := law.PMF[time] / survival[time]; p < 1 {
				count = uint64(distuv.Binomial{N: float64(trials), P: p, Src: random}.Rand())
			}
			tally.Add(uint64(time), count)
			if trials -= count; trials == 0 {
				return tally
			}
		}
		for range trials {
			u := (1 - random.Float64()) * survival[time]
			tally.Add(uint64(sort.Search(len(law.PMF), func(t int) bool { return survival[t+1] < u })), 1)
		}
		return tally
	}
}
