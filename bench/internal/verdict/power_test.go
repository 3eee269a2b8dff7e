package verdict_test

import (
	"math/rand/v2"
	"testing"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/election"
	"example.org/settle/sim/sampler/protocols"
)

// dijkstra plays Dijkstra's ring of five from a random start. Its central daemon is
// fair, but for the given share of steps, in which it takes process 0 if it can.
func dijkstra(favour float64) sim.Func {
	const n = 5
	return func(random *rand.Rand) (steps uint64, settled bool) {
		var x [n]int
		for j := range x {
			x[j] = random.IntN(n)
		}
		for ; ; steps++ {
			privileged := make([]int, 0, n)
			for j := range x {
				if (x[j] == x[(j+n-1)%n]) == (j == 0) {
					privileged = append(privileged, j)
				}
			}
			if len(privileged) == 1 {
				return steps, true
			}
			if j := privileged[random.IntN(len(privileged))]; j == 0 || privileged[0] == 0 && random.Float64() < favour {
				x[0] = (x[0] + 1) % n
			} else {
				x[j] = x[j-1]
			}
		}
	}
}

// rewritten returns a tally with each bin's trials moved or dropped.
func rewritten(tally *sim.Tally, rewrite func(bin sim.Bin, into *sim.Tally)) *sim.Tally {
	into := new(sim.Tally)
	for bin := range tally.Finished.Bins() {
		rewrite(bin, into)
	}
	return into
}

// Each fault must be caught at the default million trials, among as many points as Table 6 has,
// and the same trials without the fault must agree.
func TestPlantedFaultsAreCaught(t *testing.T) {
	const trials, sweep = 1_000_000, 57
	flips := func(perMille int64, players int) *sim.Tally {
		return play(must(election.New(coin(perMille), players, 0)), 1, trials)
	}
	burnsPachl := setup("burns-pachl", 5, protocol.Request{})
	ringTimes, ringExact := play(must(protocols.New(burnsPachl, 0)), 1, trials), ringLaw(burnsPachl)
	gameTimes, gameExact := play(must(election.New(hands(3), 12, 0)), 1, trials), electionLaw(hands(3), 12)

	oneMore := func(bin sim.Bin, into *sim.Tally) { into.Add(bin.Low+1, bin.Count) }
	dropLongest := func(bin sim.Bin, into *sim.Tally) { into.Add(bin.Low, min(bin.Count, trials*999/1000-into.Trials())) }
	// A tenth of the trials of each time go one up and as many one down, which keeps the mean.
	blur := func(bin sim.Bin, into *sim.Tally) {
		moved := bin.Count / 10 * min(1, bin.Low/2)
		into.Add(bin.Low-1, moved)
		into.Add(bin.Low, bin.Count-2*moved)
		into.Add(bin.Low+1, moved)
	}

	for _, tc := range []struct {
		fault        string
		law          *results.Law
		right, wrong *sim.Tally
	}{
		{"a coin of 0.305 for 0.3 at n = 2", electionLaw(coin(300), 2), flips(300, 2), flips(305, 2)},
		{"a coin of 0.31 for 0.3 at n = 10", electionLaw(coin(300), 10), flips(300, 10), flips(310, 10)},
		{"a daemon that favours process 0", ringLaw(setup("dijkstra", 5, protocol.Request{})), play(dijkstra(0), 1, trials), play(dijkstra(0.1), 1, trials)},
		{"a ring's time off by one", ringExact, ringTimes, rewritten(ringTimes, oneMore)},
		{"a game's time off by one", gameExact, gameTimes, rewritten(gameTimes, oneMore)},
		{"a ring's longest 0.1% dropped", ringExact, ringTimes, rewritten(ringTimes, dropLongest)},
		{"a game's longest 0.1% dropped", gameExact, gameTimes, rewritten(gameTimes, dropLongest)},
		{"the right mean in a wrong distribution", ringExact, ringTimes, rewritten(ringTimes, blur)},
	} {
		points := []results.Point{{Tally: tc.right, Law: tc.law}, {Tally: tc.wrong, Law: tc.law}}
		verdict.Compare(points, verdict.DefaultLevel/sweep)
		right, wrong := points[0].Comparison, points[1].Comparison
		t.Logf("%s: p = %s for the mean, %s for the distribution", tc.fault, wrong.MeanP.Text(1), wrong.DistributionP.Text(1))
		if right.Verdict != results.Agrees || wrong.Verdict != results.Differs {
			t.Errorf("%s: %s, and without it %s", tc.fault, wrong.Verdict, right.Verdict)
		}
	}
}
