package verdict

import (
	"math"

	"example.org/settle/results"
)

// Check judges each claim: by the point's law where that has the quantity, and else by
// its trials. If all the claims are true, the chance that any differs is at most the
// level. It fails only on a claimed value that is not a number.
func Check(claims []Claim, level float64) ([]results.Check, error) {
	checks := make([]results.Check, len(claims))
	tests := map[int]test{}
	var pValues []float64
	for i, claim := range claims {
		value, margin, err := claim.claimed()
		if err != nil {
			return nil, err
		}
		checks[i] = claim.evidence(value)
		switch {
		case checks[i].Method == bySimulation && claim.Point.Tail:
			low, high := claim.span(value, margin)
			tests[i] = chanceTest{chanceOf(claim.Point), low, high}
		case checks[i].Method == bySimulation:
			tests[i] = claim.sampleTest(value, margin)
		case checks[i].Method == bySearch:
			checks[i].Verdict, checks[i].Note = claim.searchVerdict(value, margin)
		case checks[i].Method != byLaw:
		case claim.StdErr.Sign() > 0 && value.IsFinite() && claim.Of.Of(claim.Point.Law).IsFinite():
			tests[i] = claim.figureTest(value, margin)
		default:
			checks[i].Verdict = results.Differs
			if claim.Relation.allows(claim.exactOrder(value, margin)) {
				checks[i].Verdict = results.Agrees
			}
		}
		if t := tests[i]; t != nil && t.pValue().Exists() {
			pValues = append(pValues, t.pValue().Float64())
		}
	}
	cutoff, sureLevel := holm(pValues, level), level/float64(max(1, len(pValues)))
	for i, t := range tests {
		c := &checks[i]
		c.Verdict, c.Detectable, c.Note = t.decide(cutoff, sureLevel)
		if c.Verdict == results.Agrees && claims[i].Relation == Equal {
			c.Tolerance = t.tolerance(c.Claimed, sureLevel)
		}
	}
	return checks, nil
}

// test is a statistical test of one claim, waiting for the rest of its family.
type test interface {
	// pValue is absent if the evidence cannot tell.
	pValue() results.Number
	// decide rejects a p-value up to the cutoff. One up to the sure level would have been
	// rejected whatever the rest of the family showed.
	decide(cutoff, sureLevel float64) (verdict results.Verdict, detectable results.Number, note string)
	// tolerance bounds the gap between the true value and the claimed one, as a share of the latter.
	tolerance(claimed results.Number, level float64) results.Number
}

// Proves reports whether a check that agrees is a proof: an exact value or a run, held against a figure that is no estimate.
func Proves(c results.Check) bool {
	return (c.Method == byLaw || c.Method == bySearch) && !c.ClaimedStdErr.Exists()
}

// The methods of a check.
const (
	byLaw        = "exact"
	bySimulation = "simulation"
	bySearch     = "search"
)

// evidence returns the check of a claim with all that the point shows, but no verdict
// other than no-exact. Its Method is empty if nothing can decide it.
func (c Claim) evidence(claimed results.Number) results.Check {
	point := c.Point
	check := results.Check{
		Model: point.Model, Params: point.Params,
		Claimed: claimed, Printed: c.Printed, ClaimedStdErr: c.StdErr,
		ExactMean: results.Mean.Of(point.Law),
		Verdict:   results.NoExact, Tail: point.Tail,
	}
	if !c.isMean() {
		check.Of, check.Value = c.Of, c.Of.Of(point.Law)
	}
	switch {
	case c.Of.Of(point.Law).Exists():
		check.Method = byLaw
	case c.Of == results.WorstCase && point.Search != nil:
		check.Method, check.Longest = bySearch, point.Longest()
	case !c.isMean() && c.Of != results.Variance:
		check.Note = "only an exact solution gives the " + string(c.Of)
	case point.Tail && (point.Tally != nil || point.Crowds != nil):
		summary := chanceOf(point).summary()
		check.Method, check.Trials, check.Mean, check.StdErr = bySimulation, summary.Trials, summary.Mean, summary.StdErr
	case point.Tally == nil || point.Tally.Trials() == 0:
		check.Note = "neither solved nor simulated"
	default:
		point.Law = nil
		summary := summarize(point)
		decode(summary, point.Encoding)
		check.Method, check.Trials = bySimulation, summary.Trials
		check.Mean, check.StdErr, check.LowerBound = summary.Mean, summary.StdErr, summary.Unfinished > 0
		if !c.isMean() && summary.Unfinished == 0 && summary.Trials > 1 {
			check.Value = results.Float(axisOf(point, c.Of).value(estimateMean(&point.Tally.Finished).variance()))
		}
	}
	return check
}

// searchVerdict holds a claimed worst case against the longest run found, which is a lower bound, and is exact if it is inf.
func (c Claim) searchVerdict(value, margin results.Number) (results.Verdict, string) {
	longest := c.Point.Longest()
	order := longest.Cmp(value)
	if gap := math.Abs(longest.Float64() - value.Float64()); gap <= margin.Float64()+rounding*longest.Float64() && longest.IsFinite() {
		order = 0
	}
	switch {
	case c.StdErr.Sign() > 0:
	case order > 0 && c.Relation != AtLeast:
		return results.Differs, ""
	case order >= 0 && (c.Relation == AtLeast || longest.IsInf()), c.Relation == AtMost && value.IsInf() && value.Sign() > 0:
		return results.Agrees, ""
	}
	return results.Inconclusive, "a longer one may exist"
}

// span returns the true values that the claim allows.
func (c Claim) span(value, margin results.Number) (low, high float64) {
	low, high = value.Float64(), value.Float64()
	if value.IsFinite() {
		centre, reach := clamp(value.Float64()), min(margin.Float64(), vast/2)
		low, high = centre-reach, centre+reach
	}
	switch c.Relation {
	case AtMost:
		low = math.Inf(-1)
	case AtLeast, Above:
		high = math.Inf(1)
	}
	return low, high
}

func (c Claim) sampleTest(value, margin results.Number) *sampleTest {
	low, high := c.span(value, margin)
	var claimedError float64
	if c.StdErr.Exists() {
		claimedError = min(c.StdErr.Float64(), vast)
	}
	a := axisOf(c.Point, c.Of)
	t := newSampleTest(c.Point.Tally, c.Of, a.index(low), a.index(high), claimedError/a.unit())
	t.axis = a
	return t
}

// vast is past anything that trials can show, and leaves room for arithmetic.
const vast = 1e100

func clamp(x float64) float64 { return max(-vast, min(x, vast)) }
