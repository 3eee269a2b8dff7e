package verdict

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/montanaflynn/stats"

	"example.org/settle/results"
)

// ratio is a point's value over the claimed one.
type ratio struct {
	x     float64
	value results.Number // positive
	log   float64        // the natural logarithm of the value
	noise float64        // the standard error of log
}

// Asymptote judges whether the ratio of the points' values to the claimed ones tends
// to 1 as x grows, where claims[i] is at x[i]. The verdict is that of the whole sweep, and
// every check carries it. The finding gives the evidence in a sentence.
//
// No sweep proves a limit. It agrees if the trend of all the points extrapolates to 1, differs
// if they follow a trend that does not and none that does, and is otherwise inconclusive.
func Asymptote(claims []Claim, x []float64, level float64) (checks []results.Check, finding string, err error) {
	checks, ratios, unknown, err := ratiosOf(claims, x, level)
	if err != nil {
		return nil, "", err
	}
	verdict, finding := judgeTrend(ratios, level)
	var gap results.Number
	switch {
	case verdict != results.Agrees:
	case unknown > ratios[0].x:
		verdict, finding = results.Inconclusive, fmt.Sprintf("%s, but it is not known at %g", finding, unknown)
	default:
		last := ratios[len(ratios)-1]
		gap = results.Float(math.Expm1(math.Abs(last.log) + stats.NormIsf(level/2, 0, 1)*last.noise))
		finding += fmt.Sprintf(". That is no proof: the gap left at %g is %s, and larger sizes could behave otherwise",
			last.x, gapText(gap.Float64()))
	}
	for i := range checks {
		checks[i].Verdict, checks[i].Detectable = verdict, gap
	}
	return checks, finding, nil
}

// ratiosOf returns the check of each claim, with no verdict; the known ratios, by rising x; and the last x that has none.
func ratiosOf(claims []Claim, x []float64, level float64) (checks []results.Check, ratios []ratio, unknown float64, err error) {
	if len(x) != len(claims) {
		return nil, nil, 0, fmt.Errorf("%d claims are at %d places", len(claims), len(x))
	}
	unknown = math.Inf(-1)
	for i, claim := range claims {
		value, margin, err := claim.claimed()
		if err != nil {
			return nil, nil, 0, err
		}
		check := claim.evidence(value)
		if r, why := claim.ratio(check, margin, level); why != "" {
			unknown, check.Note = max(unknown, x[i]), why
		} else {
			r.x, check.Note = x[i], "ratio "+r.value.Text(7)
			ratios = append(ratios, r)
		}
		checks = append(checks, check)
	}
	ratios = slices.DeleteFunc(ratios, func(r ratio) bool { return r.x <= 1 }) // the trends are in powers of log x
	slices.SortStableFunc(ratios, func(a, b ratio) int { return cmp.Compare(a.x, b.x) })
	ratios = slices.CompactFunc(ratios, func(a, b ratio) bool { return a.x == b.x })
	return checks, ratios, unknown, nil
}

func gapText(gap float64) string {
	if gap < 1e-6 {
		return "under 0.0001%"
	}
	return "about " + results.Float(100*gap).Text(2) + "%"
}

// ratio returns the point's ratio, or why it has none. The margin is the rounding of the claimed value.
func (c Claim) ratio(check results.Check, margin results.Number, level float64) (r ratio, why string) {
	var found results.Number
	switch {
	case check.Method == "":
		return r, check.Note
	case !check.Claimed.IsFinite() || check.Claimed.Sign() <= 0:
		return r, "no ratio, as the claimed value is not positive and finite"
	case check.Method == byLaw:
		found, r.noise = c.Of.Of(c.Point.Law), c.exactError()
	case !c.Point.Tail && c.Point.Tally.Deadlocked.Count() > 0:
		found = results.Inf()
	default:
		m := c.measure(level / 2)
		if !m.value.Exists() {
			return r, m.note
		}
		// The bounds allow for skew and for a tail that was not met, so the error is taken from them.
		found = m.value
		r.noise = max(m.up.Float64(), m.down.Float64()) / stats.NormIsf(level/2, 0, 1) / found.Float64()
	}
	if found.Sign() == 0 {
		return r, "no ratio, as the value is 0"
	}
	r.noise += quotient(margin, check.Claimed)
	if c.StdErr.Exists() {
		r.noise = math.Hypot(r.noise, quotient(c.StdErr, check.Claimed))
	}
	r.value = results.BigFloat(new(big.Float).Quo(found.Big(), check.Claimed.Big()))
	r.log = r.value.Log10() * math.Ln10
	return r, ""
}
