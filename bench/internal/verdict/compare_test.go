package verdict_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// tallyOf returns the tally with the given count of each time from 0 on.
func tallyOf(counts ...uint64) *sim.Tally {
	tally := new(sim.Tally)
	for time, count := range counts {
		tally.Add(uint64(time), count)
	}
	return tally
}

func near(got results.Number, want, tolerance float64) bool {
	return math.Abs(got.Float64()-want) <= tolerance*math.Abs(want)
}

func TestSummary(t *testing.T) {
	// A million throws of a fair die: mean 3.5, variance 35/12.
	const each = 1_000_000 / 6
	stdErr := math.Sqrt(35.0 / 12 / (6*each - 1))
	c := compare(tallyOf(0, each, each, each, each, each, each), nil)
	if c.Verdict != results.NoExact || c.Mean != results.Float(3.5) || !near(c.StdErr, stdErr, 1e-12) ||
		c.Median != results.Float(3) || c.P99 != results.Float(6) || c.Max != results.Float(6) {
		t.Errorf("%+v", c)
	}
	for _, reach := range []float64{c.Interval.High.Float64() - 3.5, 3.5 - c.Interval.Low.Float64()} {
		if !near(results.Float(reach), 1.96*stdErr, 0.01) {
			t.Errorf("the interval reaches %g standard errors", reach/stdErr)
		}
	}

	var huge sim.Tally // a float64 sum of squares would lose this spread
	huge.Add(1e15, 5e9)
	huge.Add(1e15+2, 5e9)
	if c := compare(&huge, nil); c.Mean != results.Float(1e15+1) || !near(c.StdErr, 1e-5, 1e-9) {
		t.Errorf("%+v", c)
	}
}

func TestEdgesGiveNoFalseCertainty(t *testing.T) {
	short, long := electionLaw(hands(5), 2), electionLaw(hands(3), 20)
	capped := tallyOf()
	for bin := range drawer(long)(1, 100_000).Finished.Bins() {
		if bin.Low <= 1000 {
			capped.Add(bin.Low, bin.Count)
		} else {
			capped.AddCapped(1000, bin.Count)
		}
	}
	onlyCapped, deadlocked, looping := tallyOf(), tallyOf(0, 990), tallyOf(0, 990)
	onlyCapped.AddCapped(1, 100)
	deadlocked.AddDeadlocked(1, 10)
	looping.AddCapped(500, 10)
	mayNeverEnd := func(chance float64) *results.Law {
		return &results.Law{Mean: results.Inf(), Variance: results.Inf(), PMF: []float64{0, 1 - chance}, Tail: chance, Never: chance}
	}
	vast := &results.Law{Mean: results.Ldexp(1, 5000), Variance: results.Ldexp(1, 10000)}
	bounded := *short
	bounded.WorstCase = results.Float(2)

	for _, tc := range []struct {
		name     string
		tally    *sim.Tally
		law      *results.Law
		want     results.Verdict
		interval bool
		warning  string
	}{
		{"no trials", tallyOf(), short, results.NoExact, false, ""},
		{"one trial", tallyOf(0, 1), short, results.Inconclusive, false, "too few"},
		{"ten alike", tallyOf(0, 10), short, results.Inconclusive, true, "too few"},
		{"ten alike, no law", tallyOf(0, 10), nil, results.NoExact, false, "too few"},
		{"a million alike, no law", tallyOf(0, 1e6), nil, results.NoExact, false, "no spread"},
		{"a million alike, against a law with spread", tallyOf(0, 1e6), short, results.Differs, true, "mean"},
		{"a start that has settled", tallyOf(1000), lawOf(1), results.Agrees, true, ""},
		{"a fixed time, known from its variance", tallyOf(0, 0, 9), &results.Law{Mean: results.Float(2), Variance: results.Float(0)}, results.Agrees, true, ""},
		{"a fixed time missed once", tallyOf(0, 1, 1e6), &results.Law{Mean: results.Float(2), Variance: results.Float(0)}, results.Differs, true, "only 2"},
		{"one impossible time", tallyOf(5e5, 1, 5e5), lawOf(0.5, 0, 0.5), results.Differs, true, "took 1"},
		{"one time past the last", tallyOf(5e5, 5e5, 1), lawOf(0.5, 0.5), results.Differs, true, "took 2"},
		{"one time past the worst case", tallyOf(0, 80, 19, 1), &bounded, results.Differs, true, "took 3"},
		{"42% capped", capped, long, results.Inconclusive, false, "lower bound"},
		{"42% capped, of a law that ends sooner", capped, electionLaw(hands(3), 19), results.Differs, false, "distribution"},
		{"all capped", onlyCapped, long, results.Inconclusive, false, "100 of 100"},
		{"all capped, a mean past float64", onlyCapped, vast, results.Inconclusive, false, "100 of 100"},
		{"deadlocks", deadlocked, mayNeverEnd(0.01), results.Inconclusive, false, "10 of 1000 trials ended in a deadlock"},
		{"deadlocks that the law rules out", deadlocked, short, results.Differs, false, "rules out"},
		{"loops", looping, mayNeverEnd(0.01), results.Inconclusive, false, "lower bound"},
		{"too few loops", looping, mayNeverEnd(0.2), results.Differs, false, "distribution"},
		{"loops too rare to meet", tallyOf(0, 1000), mayNeverEnd(1e-6), results.Inconclusive, false, "infinite"},
	} {
		c := compare(tc.tally, tc.law)
		if c.Verdict != tc.want || c.Interval.High.Exists() != tc.interval || !strings.Contains(strings.Join(c.Warnings, "\n"), tc.warning) {
			t.Errorf("%s: %+v", tc.name, c)
		}
		if constant := results.Variance.Of(tc.law) == results.Float(0); !constant && (c.StdErr == results.Float(0) || tc.interval && c.Interval.Low == c.Interval.High) {
			t.Errorf("%s claims to have no error: %+v", tc.name, c)
		}
		if _, err := json.Marshal(c); err != nil {
			t.Errorf("%s: %v", tc.name, err)
		}
	}
}

// The sum of n times of chance 1/2 each to go on is negative binomial, and that of n coin flips binomial.
func TestMeanPBoundsTheTrueTail(t *testing.T) {
	geometric := electionLaw(coin(500), 2)
	momentsOnly := &results.Law{Mean: geometric.Mean, Variance: geometric.Variance}
	for _, trials := range []uint64{1, 10, 1000, 1_000_000} {
		for _, z := range []float64{2, 4, 7} {
			n := float64(trials)
			sum := math.Ceil(2*n + z*math.Sqrt(2*n))
			tally := tallyOf(0, trials-1)
			tally.Add(uint64(sum)-(trials-1), 1)
			truth := 2 * distuv.Binomial{N: sum - 1, P: 0.5}.CDF(n-1)
			for _, law := range []*results.Law{geometric, momentsOnly} {
				if p := compare(tally, law).MeanP.Float64(); p < truth || p > 25*truth {
					t.Errorf("%d trials, z = %g: p = %g for a true %g", trials, z, p, truth)
				}
			}

			const rare = 0.001
			hits := min(n, math.Ceil(rare*n+z*math.Sqrt(rare*n)))
			truth = 2 * distuv.Binomial{N: n, P: 1 - rare}.CDF(n-hits)
			if p := compare(tallyOf(trials-uint64(hits), uint64(hits)), lawOf(1-rare, rare)).MeanP.Float64(); p < truth*(1-1e-6) || p > 25*truth {
				t.Errorf("%d trials, %g rare times: p = %g for a true %g", trials, hits, p, truth)
			}
		}
	}
}

func TestDetectableIsWhereTheVerdictTurns(t *testing.T) {
	law := &results.Law{Mean: results.Float(1), Variance: results.Float(1)}
	for _, trials := range []uint64{1e4, 1e12} {
		detectable := compare(tallyOf(trials/2, 0, trials/2), law).Detectable.Float64()
		for factor, want := range map[float64]results.Verdict{0.98: results.Agrees, 1.02: results.Differs} {
			more := uint64(factor * detectable * float64(trials) / 2)
			if got := compare(tallyOf(trials/2-more, 0, trials/2+more), law).Verdict; got != want {
				t.Errorf("%d trials, %g times the detectable %g: %s", trials, factor, detectable, got)
			}
		}
	}
}

func TestHolmStepsDown(t *testing.T) {
	law := &results.Law{Mean: results.Float(1), Variance: results.Float(1)}
	point := func(z float64) results.Point {
		more := uint64(z * 500)
		return results.Point{Tally: tallyOf(5e5-more, 0, 5e5+more), Law: law}
	}
	// z = 4 has p = 0.0007: rejected alone, or when it is the last one standing.
	for _, tc := range []struct {
		other float64
		want  results.Verdict
	}{{0, results.Agrees}, {4, results.Agrees}, {10, results.Differs}} {
		points := []results.Point{point(4), point(tc.other), {}}
		verdict.Compare(points, verdict.DefaultLevel)
		if c := points[0].Comparison; c.Verdict != tc.want || !near(c.Z, 4, 1e-9) || points[2].Comparison != nil {
			t.Errorf("beside z = %g: %+v", tc.other, c)
		}
	}
}
