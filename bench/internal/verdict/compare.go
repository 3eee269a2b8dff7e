package verdict

import (
	"fmt"
	"math"

	"example.org/settle/results"
	"example.org/settle/sim"
)

// Compare fills in the Comparison of every point that has a tally. Where the point has
// a law too, it tests the mean and the whole distribution. If all the laws are
// right, the chance that any point differs is at most the level.
func Compare(points []results.Point, level float64) {
	var tests []*lawTest
	var pValues []float64
	tails := map[*results.Comparison]chanceTest{}
	for i, point := range points {
		if point.Tail && (point.Tally != nil || point.Crowds != nil) {
			if test, exists := compareTail(&points[i]); exists {
				if tails[points[i].Comparison] = test; test.pValue().Exists() {
					pValues = append(pValues, test.pValue().Float64())
				}
			}
		}
		if point.Tally == nil || point.Tail {
			continue
		}
		point.Law = indexedLaw(point)
		c := summarize(point)
		defer decode(c, point.Encoding)
		points[i].Comparison = c
		if point.Law == nil || !point.Law.Mean.Exists() || c.Trials == 0 {
			continue
		}
		test := newLawTest(c, point.Tally, point.Law)
		if share, mean := test.detectable, point.Law.Mean.Float64(); share != nil && point.Encoding.Floor < 0 && c.StdErr.Sign() > 0 {
			size := axisOf(point, results.Mean).size(mean, point.Law.Variance.Float64())
			test.detectable = func(level float64) float64 { return share(level) * mean / size }
		}
		tests = append(tests, test)
		for _, p := range []results.Number{c.MeanP, c.DistributionP} {
			if p.Exists() {
				pValues = append(pValues, p.Float64())
			}
		}
	}
	cutoff := holm(pValues, level)
	for _, test := range tests {
		test.judge(cutoff, level/float64(max(1, len(pValues))))
	}
	for c, test := range tails {
		var note string
		if c.Verdict, c.Detectable, note = test.decide(cutoff, level/float64(max(1, len(pValues)))); note != "" {
			c.Warnings = []string{note}
		} else {
			c.Warnings = nil
		}
	}
}

// lawTest is one point's tests against its law, waiting for the rest of their family.
type lawTest struct {
	*results.Comparison
	impossible string
	infinite   bool // the exact mean
	// detectable returns the least relative error of the mean that is rejected at a
	// level. It is nil if the mean was not tested.
	detectable func(level float64) float64
}

func newLawTest(c *results.Comparison, tally *sim.Tally, law *results.Law) *lawTest {
	t := &lawTest{Comparison: c, impossible: impossibility(tally, law), infinite: law.Mean.IsInf()}
	c.DistributionP = distributionP(tally, law)
	mean, variance := law.Mean.Float64(), law.Variance.Float64()
	switch {
	case math.IsInf(mean, 0) || math.IsInf(variance, 0):
	case !law.Variance.Exists():
		t.testMeanAlone(tally, law)
	case variance <= 1e-20*mean*mean:
		t.testConstant(tally, math.Round(mean))
	default:
		t.testMean(law)
	}
	return t
}

// testMean tests the mean by the law's own tails.
func (t *lawTest) testMean(law *results.Law) {
	mean, sd, n := law.Mean.Float64(), math.Sqrt(law.Variance.Float64()), float64(t.Trials)
	gap, slack := t.Mean.Float64()-mean, mean*(law.RelativeError+rounding)
	if t.Unfinished == 0 {
		t.Z = results.Float(gap / sd * math.Sqrt(n))
	} else if gap < 0 {
		gap = 0 // a lower bound may well be low
	}
	k := newCumulant(law)
	t.MeanP = results.Float(min(1, 2*k.chance(n, math.Copysign(max(0, math.Abs(gap)-slack), gap)/sd)))
	t.detectable = func(level float64) float64 { return (k.reach(n, level/2)*sd + slack) / mean }
}

// testMeanAlone tests the mean of a law that gives nothing else.
func (t *lawTest) testMeanAlone(tally *sim.Tally, law *results.Law) {
	mean, slack := law.Mean.Float64(), law.RelativeError+rounding
	if test := newSampleTest(tally, results.Mean, mean*(1-slack), mean*(1+slack), 0); test.p.Exists() {
		t.MeanP, t.detectable = test.p, test.detectable
	}
}

// testConstant tests a law under which every trial takes the same time.
func (t *lawTest) testConstant(tally *sim.Tally, time float64) {
	if tally.Finished.Count() == 0 {
		return
	}
	for _, seen := range []uint64{tally.Finished.Min(), tally.Finished.Max()} {
		if math.Abs(float64(seen)-time) > 1e-12*time {
			t.impossible = fmt.Sprintf("a trial took %d, and the exact law allows only %.0f", seen, time)
			return
		}
	}
	if t.Unfinished == 0 {
		t.StdErr, t.Interval.Low, t.Interval.High = results.Float(0), t.Mean, t.Mean
		t.detectable = func(float64) float64 { return 0 }
	}
}

// judge gives the verdict. A p-value up to the cutoff is rejected, and one up to
// the sure level would have been, whatever the rest of the family showed.
func (t *lawTest) judge(cutoff, sureLevel float64) {
	if t.detectable != nil && t.Unfinished == 0 {
		t.Detectable = results.Float(t.detectable(sureLevel))
	}
	var warning string
	t.Verdict, warning = t.decide(cutoff)
	if warning != "" {
		t.Warnings = append(t.Warnings, warning)
	}
}

func (t *lawTest) decide(cutoff float64) (verdict results.Verdict, warning string) {
	switch {
	case t.impossible != "":
		return results.Differs, t.impossible
	case t.MeanP.Float64() <= cutoff:
		return results.Differs, "the mean is too far from the exact mean (" + pText(t.MeanP) + ")"
	case t.DistributionP.Float64() <= cutoff:
		return results.Differs, "the times do not follow the exact distribution (" + pText(t.DistributionP) + ")"
	case t.Unfinished > 0:
		return results.Inconclusive, "" // the summary has said why
	case t.infinite:
		return results.Inconclusive, "the exact mean is infinite, yet every trial settled: those that never do are too rare to meet"
	case !t.Detectable.Exists():
		return results.Inconclusive, "these trials are too few to test the exact mean"
	case t.Detectable.Float64() > coarsest:
		return results.Inconclusive, tooFewNote(t.Trials, t.Detectable.Float64())
	}
	return results.Agrees, ""
}

func pText(p results.Number) string {
	if p.Float64() < 1e-300 {
		return "p < 1e-300"
	}
	return "p = " + p.Text(2)
}

// tooFewNote says how many trials would catch an error of a tenth, as errors fall with the root of the trials.
func tooFewNote(trials uint64, detectable float64) string {
	enough := roundUp(100 * detectable * detectable * float64(trials))
	return fmt.Sprintf("too few trials: an error of %.0f%% could go unseen; %.0f would catch one of 10%%", 100*detectable, enough)
}
