package verdict

import (
	"fmt"
	"math"

	"example.org/settle/results"
	"example.org/settle/sim"
)

// sampleTest tests whether the mean or variance lies between low and high, from the trials alone.
type sampleTest struct {
	tally     *sim.Tally
	axis      axis // of the tally, and of all the numbers here
	estimate  estimate
	low, high float64 // either may be infinite

	p    results.Number // absent if the trials cannot tell
	note string         // why not
}

// newSampleTest takes the standard error of low and high, which is 0 unless they are an estimate's.
func newSampleTest(tally *sim.Tally, of results.Quantity, low, high, claimedError float64) *sampleTest {
	times := tally.Elapsed()
	t := &sampleTest{tally: tally, estimate: estimateOf(of, times), low: low, high: high}
	t.estimate.claimedError = claimedError
	switch {
	case tally.Deadlocked.Count() > 0:
		t.p = results.Float(0)
		if math.IsInf(high, 1) {
			t.p = results.Float(1)
		}
	case tally.Unfinished() > 0 && of == results.Variance:
	case claimedError == 0 && (high < 0 || high == 0 && t.estimate.value > 0):
		t.p = results.Float(0) // nothing is negative, so nothing could make up for it
	case math.IsInf(low, 1):
		t.note = "trials cannot tell a value as large as that from a rare, long tail"
	case !showsSpread(times, of):
		t.note = "too few trials to judge " + withoutLawNote(times, of)
	default:
		p := 1.0
		if !math.IsInf(high, 1) {
			p = t.estimate.lower().beyond(high)
		}
		if !math.IsInf(low, -1) && tally.Unfinished() == 0 {
			p = min(p, t.estimate.upper().beyond(low))
		}
		t.p = results.Float(min(1, t.sides()*p))
	}
	if tally.Unfinished() > 0 {
		t.note = unfinishedNote(tally)
	}
	return t
}

func (t *sampleTest) pValue() results.Number { return t.p }

func (t *sampleTest) isBound() bool { return math.IsInf(t.low, -1) || math.IsInf(t.high, 1) }

func (t *sampleTest) sides() float64 {
	if t.isBound() {
		return 1
	}
	return 2
}

// bounds returns the values that the test would not reject at a level.
func (t *sampleTest) bounds(level float64) (low, high float64) {
	return t.estimate.lower().bound(level / t.sides()), t.estimate.upper().bound(level / t.sides())
}

// detectable returns the least relative error that is rejected at a level, on whichever side is harder.
func (t *sampleTest) detectable(level float64) float64 {
	value := t.estimate.value
	if value == 0 && t.low <= 0 {
		return 0 // a single trial above 0 would have refuted a claim of 0
	}
	low, high := t.bounds(level)
	return max(high-value, value-low) / t.axis.size(max(value, t.low), t.estimate.second)
}

// decide lets a bound agree only if the whole interval clears it.
func (t *sampleTest) decide(cutoff, sureLevel float64) (verdict results.Verdict, detectable results.Number, note string) {
	low, high := t.bounds(sureLevel)
	switch {
	case !t.p.Exists():
		return results.Inconclusive, detectable, t.note
	case t.tally.Deadlocked.Count() > 0 && t.p.Sign() > 0:
		return results.Agrees, detectable, t.note
	case t.p.Float64() <= cutoff && t.note != "":
		return results.Differs, detectable, t.note
	case t.tally.Unfinished() > 0 && math.IsInf(t.high, 1) && low >= t.low:
		return results.Agrees, detectable, t.note // even the lower bound is high enough
	case t.tally.Unfinished() > 0:
		return results.Inconclusive, detectable, t.note
	}
	detectable = results.Float(t.detectable(sureLevel))
	switch {
	case t.p.Float64() <= cutoff:
		return results.Differs, detectable, pText(t.p)
	case low >= t.low && high <= t.high:
	case t.isBound():
		return results.Inconclusive, detectable, fmt.Sprintf("the trials allow %.6g to %.6g, on both sides of the bound",
			t.axis.value(low), t.axis.value(high))
	case detectable.Float64() > coarsest && t.estimate.claimedError > t.estimate.stdErr():
		return results.Inconclusive, detectable, vagueNote
	case detectable.Float64() > coarsest:
		return results.Inconclusive, detectable, tooFewNote(t.tally.Trials(), detectable.Float64())
	}
	return results.Agrees, detectable, ""
}

// tolerance is absent if the claimed value is 0 or infinite.
func (t *sampleTest) tolerance(claimed results.Number, level float64) results.Number {
	if !claimed.IsFinite() || claimed.Sign() == 0 {
		return results.Number{}
	}
	low, high := t.bounds(level)
	value := claimed.Float64()
	return results.Float(max(t.axis.value(high)-value, value-t.axis.value(low)) / math.Abs(value))
}

// estimateOf estimates the variance of the times if that is asked for, and else their mean.
func estimateOf(of results.Quantity, times *sim.Histogram) estimate {
	if of == results.Variance {
		return estimateVariance(times)
	}
	return estimateMean(times)
}
