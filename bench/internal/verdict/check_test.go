package verdict_test

import (
	"context"
	"math"
	"math/big"
	"strings"
	"testing"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/janken"
)

const (
	agrees       = results.Agrees
	differs      = results.Differs
	inconclusive = results.Inconclusive
)

func number(text string) results.Number { return must(results.ParseNumber(text)) }

// relations returns the verdicts of a claim as an equality, an upper bound and a lower bound.
func relations(claim verdict.Claim) (verdicts [3]results.Verdict) {
	for i, relation := range []verdict.Relation{verdict.Equal, verdict.AtMost, verdict.AtLeast} {
		claim.Relation = relation
		verdicts[i] = check(claim).Verdict
	}
	return verdicts
}

var (
	same    = [3]results.Verdict{agrees, agrees, agrees}
	tooHigh = [3]results.Verdict{differs, agrees, differs}
	tooLow  = [3]results.Verdict{differs, differs, agrees}
	// Trials that hold a value do not clear it as a bound.
	within  = [3]results.Verdict{agrees, inconclusive, inconclusive}
	unknown = [3]results.Verdict{inconclusive, inconclusive, inconclusive}
)

func TestExactValues(t *testing.T) {
	for _, tc := range []struct {
		exact, claimed, printed string
		solverError             float64
		want                    [3]results.Verdict
	}{
		{"780", "780", "", 0, same},
		{"780", "780.0000001", "", 1e-9, same},
		{"780", "780.00001", "", 1e-9, tooHigh},
		{"780", "779.9999999", "", 0, tooLow},
		{"0", "0", "", 0, same},
		{"0", "1e-400", "", 1e-9, tooHigh},
		{"2.7e1760", "2.7e1760", "", 0, same},
		{"2.7e1760", "2.8e1760", "", 1e-9, tooHigh},
		{"inf", "inf", "", 0, same},
		{"inf", "1e500", "", 0, tooLow},
		{"5", "", "inf", 0, tooHigh},
		{"17.0919", "", "17.09", 0, same},
		{"17.0919", "", "17.10", 0, tooHigh},
		{"17.0919", "", "17.1", 0, same},
		{"17.0919", "", "17", 0, same},
		{"24.3496", "", "24.34", 0, tooLow},
		{"2.25", "", "2.2", 0, same},
		{"2.25", "", "2.3", 0, same},
		{"1.005", "", "1.01", 0, same},
		{"2.2500001", "", "2.2", 0, tooLow},
		{"1142.9", "", "1.14e3", 0, same},
		{"1142.9", "", "1.140E+3", 0, tooLow},
		{"2.74e1760", "", "2.7e+1760", 0, same},
	} {
		law := &results.Law{Mean: number(tc.exact), RelativeError: tc.solverError}
		if got := relations(verdict.Claim{Point: results.Point{Law: law}, Value: number(tc.claimed), Printed: tc.printed}); got != tc.want {
			t.Errorf("%+v: %v", tc, got)
		}
	}

	third := results.Point{Law: &results.Law{Mean: results.Float(1.0 / 3), Fraction: "1/3", WorstCase: results.Float(1e10), RelativeError: 1e-9}}
	nearlyThird := big.NewRat(1e18+1, 3e18)
	if got := relations(verdict.Claim{Point: third, Value: results.Rat(nearlyThird), Fraction: nearlyThird}); got != tooHigh {
		t.Errorf("a fraction off by 1e-18: %v", got)
	}
	if got := relations(verdict.Claim{Point: third, Of: results.WorstCase, Value: results.Float(1e10 + 1)}); got != tooHigh {
		t.Errorf("a worst case off by one: %v", got)
	}
	if got := check(verdict.Claim{Point: results.Point{Tally: tallyOf(1)}, Of: results.MaxMean, Value: results.Float(1)}); got.Verdict != results.NoExact {
		t.Errorf("a largest mean with no law: %+v", got)
	}
	for _, printed := range []string{"", "1/2", "NaN", ".", "1,5"} {
		if _, err := verdict.Check([]verdict.Claim{{Point: third, Printed: printed}}, verdict.DefaultLevel); err == nil {
			t.Errorf("%q is taken as a figure", printed)
		}
	}
}

func TestSimulatedValues(t *testing.T) {
	law := electionLaw(hands(3), 10) // mean 24.3496
	mean, variance := law.Mean.Float64(), law.Variance.Float64()
	many, few := drawer(law)(1, 1e6), drawer(law)(1, 20)
	capped, deadlocked := drawer(law)(1, 1e5), drawer(law)(1, 20)
	capped.AddCapped(1000, 1)
	deadlocked.AddDeadlocked(3, 1)
	var narrow sim.Tally // all in one bin
	narrow.Add(1e9, 5e5)
	narrow.Add(1e9+2, 5e5)

	for _, tc := range []struct {
		name  string
		tally *sim.Tally
		claim verdict.Claim
		want  [3]results.Verdict
	}{
		{"the mean", many, verdict.Claim{Value: law.Mean}, within},
		{"1% over", many, verdict.Claim{Value: results.Float(1.01 * mean)}, tooHigh},
		{"1% under", many, verdict.Claim{Value: results.Float(0.99 * mean)}, tooLow},
		{"a rounded figure", many, verdict.Claim{Printed: "24"}, same},
		{"a wrong figure", many, verdict.Claim{Printed: "24.0"}, tooLow},
		{"a negative mean", many, verdict.Claim{Value: results.Float(-1)}, tooLow},
		{"an infinite mean", many, verdict.Claim{Value: results.Inf()}, [3]results.Verdict{inconclusive, agrees, inconclusive}},
		{"a mean past float64", many, verdict.Claim{Value: number("1e999")}, tooHigh},
		{"the variance", many, verdict.Claim{Of: results.Variance, Value: law.Variance}, within},
		{"3% over the variance", many, verdict.Claim{Of: results.Variance, Value: results.Float(1.03 * variance)}, tooHigh},
		{"a variance within one bin", &narrow, verdict.Claim{Of: results.Variance, Value: results.Float(1.001)}, within},
		{"twice a variance within one bin", &narrow, verdict.Claim{Of: results.Variance, Value: results.Float(2)}, tooHigh},
		{"few trials", few, verdict.Claim{Value: law.Mean}, unknown},
		{"ten alike", tallyOf(0, 10), verdict.Claim{Value: results.Float(1)}, unknown},
		{"a million alike", tallyOf(0, 1e6), verdict.Claim{Value: results.Float(1)}, within},
		{"a million alike, and a rare exception claimed", tallyOf(0, 1e6), verdict.Claim{Value: results.Float(1 + 5e-6)}, within},
		{"a million alike, and another time claimed", tallyOf(0, 1e6), verdict.Claim{Value: results.Float(2)}, tooHigh},
		{"a million zeros", tallyOf(1e6), verdict.Claim{Value: results.Float(0)}, [3]results.Verdict{agrees, inconclusive, agrees}},
		{"zeros but one", tallyOf(1e6, 1), verdict.Claim{Value: results.Float(0)}, tooLow},
		{"a capped trial", capped, verdict.Claim{Value: results.Float(2 * mean)}, unknown},
		{"a lower bound above the claim", capped, verdict.Claim{Value: results.Float(mean / 2)}, tooLow},
		{"a capped trial's variance", capped, verdict.Claim{Of: results.Variance, Value: law.Variance}, unknown},
		{"a deadlock", deadlocked, verdict.Claim{Value: results.Float(1e9)}, tooLow},
		{"a deadlock, as claimed", deadlocked, verdict.Claim{Value: results.Inf()}, same},
	} {
		tc.claim.Point.Tally = tc.tally
		if got := relations(tc.claim); got != tc.want {
			t.Errorf("%s: %v; %+v", tc.name, got, check(tc.claim))
		}
	}
	if got := check(verdict.Claim{Point: results.Point{Tally: many}, Value: law.Mean}); got.Method != "simulation" || !near(got.Detectable, 0.003, 0.2) {
		t.Errorf("%+v", got)
	}
}

func TestAsymptotes(t *testing.T) {
	type series func(n int) results.Point
	solved := func(game *janken.Game) series {
		return func(n int) results.Point {
			return results.Point{Law: new(must(exact.Election(context.Background(), game, n, exact.Options{})))}
		}
	}
	given := func(mean func(n float64) float64) series {
		return func(n int) results.Point {
			return results.Point{Law: &results.Law{Mean: results.Float(mean(float64(n)))}}
		}
	}
	simulated := func(n int) results.Point { return results.Point{Tally: drawer(electionLaw(coin(500), n))(1, 1e6)} }
	// pairs has a mean of n(n-1)/2 and a spread as large, in a million trials.
	pairs := func(n int) results.Point {
		var tally sim.Tally
		tally.Add(0, 5e5)
		tally.Add(uint64(n*(n-1)), 5e5)
		return results.Point{Tally: &tally}
	}
	growth := func(factor, hands float64) func(float64) float64 {
		return func(n float64) float64 { return factor * math.Pow(hands/(hands-1), n) / hands }
	}
	power := func(factor, exponent float64) func(float64) float64 {
		return func(n float64) float64 { return factor * math.Pow(n, exponent) }
	}
	triangle := func(n float64) float64 { return n * (n - 1) / 2 }
	for _, tc := range []struct {
		name    string
		points  series
		formula func(n float64) float64
		sizes   []int
		want    results.Verdict
	}{
		{"five hands", solved(hands(5)), growth(1, 5), []int{2, 10, 20, 40, 60, 80}, agrees},
		{"three hands, in any order", solved(hands(3)), growth(1, 3), []int{200, 50, 100, 3}, agrees},
		{"three hands, to 20", solved(hands(3)), growth(1, 3), []int{2, 4, 6, 8, 10, 12, 14, 16, 18, 20}, agrees},
		{"1% over", solved(hands(5)), growth(1.01, 5), []int{20, 40, 60, 80, 100, 120}, differs},
		{"1% under", solved(hands(5)), growth(0.99, 5), []int{10, 20, 30, 40, 50, 60, 70, 80}, differs},
		{"twice", solved(hands(3)), growth(2, 3), []int{10, 20, 40}, differs},
		{"too fast a growth", solved(hands(5)), growth(1, 4), []int{20, 40, 80}, differs},
		{"too slow a growth", solved(hands(4)), growth(1, 5), []int{20, 40, 80}, differs},
		{"too short a sweep", solved(hands(3)), growth(1, 3), []int{2, 3, 4}, inconclusive},
		{"two points", solved(hands(3)), growth(1, 3), []int{40, 80}, inconclusive},
		{"the coin", solved(coin(500)), math.Log2, []int{10, 30, 100, 300, 1000}, agrees},
		{"the coin, finely", solved(coin(500)), math.Log2, []int{250, 500, 1000}, agrees},
		{"the coin, not far", solved(coin(500)), math.Log2, []int{4, 8, 16}, inconclusive},
		{"the coin, in the wrong base", solved(coin(500)), math.Log, []int{250, 500, 1000}, differs},
		{"the coin, simulated", simulated, math.Log2, []int{50, 100, 200}, agrees},
		{"a formula that is exact", given(triangle), triangle, []int{4, 5, 6}, agrees},
		{"a leading term", given(triangle), power(0.5, 2), []int{10, 20, 40}, agrees},
		{"a leading term, 1% over", given(triangle), power(0.505, 2), []int{200, 400, 800}, differs},
		{"a ratio that only crosses 1", given(triangle), power(19.5, 1), []int{10, 20, 40}, inconclusive},
		{"an infinite mean", given(func(float64) float64 { return math.Inf(1) }), triangle, []int{10, 20, 40}, differs},
		{"simulated, exact", pairs, triangle, []int{10, 20, 40}, agrees},
		{"simulated, a leading term", pairs, power(0.5, 2), []int{10, 20, 40}, agrees},
		{"simulated, twice", pairs, func(n float64) float64 { return 2 * triangle(n) }, []int{10, 20, 40}, differs},
		{"simulated, the wrong power", pairs, power(0.5, 3), []int{10, 20, 40}, differs},
	} {
		var claims []verdict.Claim
		var x []float64
		for _, n := range tc.sizes {
			claims = append(claims, verdict.Claim{Point: tc.points(n), Value: results.Float(tc.formula(float64(n)))})
			x = append(x, float64(n))
		}
		checks, finding, err := verdict.Asymptote(claims, x, verdict.DefaultLevel)
		if err != nil || checks[0].Verdict != tc.want || !strings.Contains(finding, "ratio") {
			t.Errorf("%s: %s, %s, %v", tc.name, checks[0].Verdict, finding, err)
		}
	}
}

func TestEstimates(t *testing.T) {
	law := electionLaw(hands(3), 10) // mean 24.3496, with a standard error of 0.019 in a million trials
	solved, simulated := results.Point{Law: law}, results.Point{Tally: drawer(law)(1, 1e6)}
	for _, tc := range []struct {
		point           results.Point
		printed, stdErr string
		want            [3]results.Verdict
	}{
		{solved, "24.33", "0.02", within},
		{solved, "24.33", "0.002", tooLow},
		{solved, "24.50", "0.02", tooHigh},
		{solved, "24.3", "0.001", [3]results.Verdict{agrees, inconclusive, agrees}}, // the rounding covers the gap
		{solved, "24.30", "0.001", tooLow},
		{solved, "20", "15", unknown},
		{simulated, "24.60", "0.1", within},
		{simulated, "24.60", "0.01", tooHigh},
		{simulated, "20", "15", unknown},
	} {
		claim := verdict.Claim{Point: tc.point, Printed: tc.printed, StdErr: number(tc.stdErr)}
		if got := relations(claim); got != tc.want || verdict.Proves(check(claim)) {
			t.Errorf("%s ± %s: %v; %+v", tc.printed, tc.stdErr, got, check(claim))
		}
	}
	if _, err := verdict.Check([]verdict.Claim{{Point: solved, Printed: "24", StdErr: number("-1")}}, 0.001); err == nil {
		t.Error("a negative error is taken")
	}
}

func TestOrder(t *testing.T) {
	solved := func(mean, fraction string) results.Point {
		return results.Point{Law: &results.Law{Mean: number(mean), Fraction: fraction, RelativeError: 1e-9}}
	}
	drawn := func(n int, seed, trials uint64) results.Point {
		return results.Point{Tally: drawer(electionLaw(hands(3), n))(seed, trials)}
	}
	for name, tc := range map[string]struct {
		point, rival results.Point
		of           results.Quantity
		below, above results.Verdict
	}{
		"exact":              {solved("0", ""), solved("1e400", ""), "", agrees, differs},
		"infinite":           {solved("5", ""), solved("inf", ""), "", agrees, differs},
		"both infinite":      {solved("inf", ""), solved("inf", ""), "", differs, differs},
		"equal":              {solved("5", "5"), solved("5", "5"), "", differs, differs},
		"close fractions":    {solved("1", "1"), solved("1", "1000000000001/1000000000000"), "", agrees, differs},
		"simulated":          {drawn(9, 1, 1e4), drawn(10, 1, 1e4), "", agrees, differs},
		"variances":          {drawn(9, 1, 1e5), drawn(10, 1, 1e5), results.Variance, agrees, differs},
		"mixed":              {solved("20", ""), drawn(10, 1, 1e4), "", agrees, differs},
		"one law, two seeds": {drawn(10, 1, 1e4), drawn(10, 2, 1e4), "", inconclusive, inconclusive},
		"too few trials":     {solved("1", ""), drawn(10, 1, 10), "", inconclusive, inconclusive},
	} {
		pair := verdict.Pair{Point: tc.point, Rival: tc.rival, Of: tc.of}
		reversed := pair
		reversed.Above = true
		got := verdict.Order([]verdict.Pair{pair, reversed}, verdict.DefaultLevel)
		if got[0].Verdict != tc.below || got[1].Verdict != tc.above || verdict.Proves(got[0]) != (tc.rival.Law != nil) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
