package verdict

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/tail"
)

// Splitting is trusted only if the crowds' estimates are even enough: their effective number, (Σx)²/Σx²,
// must be at least fewestEffective, and at least evenShare of them all. docs/calibration.md has the coverage.
const fewestEffective, evenShare = 25, 0.25

// chance is an estimate of P(time > T).
type chance struct {
	trials, unfinished uint64
	value, stdErr      float64
	method             string
	// doubt says why there is no interval, and then the next two are of no use.
	doubt string
	// bounds leaves out so much mass on each side. beyond gives the mass that lies past a value, on either side.
	bounds func(mass float64) (low, high float64)
	beyond func(value float64) (under, over float64)
	// ceiling, if not nil, is an upper bound that holds despite the doubt, and fails with at most the given chance.
	ceiling func(mass float64) float64
}

func chanceOf(p results.Point) chance {
	tally := cmp.Or(p.Crowds, p.Tally)
	c := counted(tally)
	if p.Crowds != nil {
		c = split(tally)
	}
	if c.trials, c.unfinished = tally.Trials(), tally.Unfinished(); c.unfinished > 0 {
		c.doubt, c.ceiling = "the cap on steps stopped trials before the time, so this is only a lower bound", nil
	}
	return c
}

// counted takes the share of plain trials that passed, with Clopper and Pearson's bounds.
func counted(tally *sim.Tally) chance {
	n := float64(tally.Trials())
	passed := math.Round(estimateMean(tally.Elapsed()).value * n)
	lower, upper := distuv.Beta{Alpha: passed, Beta: n - passed + 1}, distuv.Beta{Alpha: passed + 1, Beta: n - passed}
	return chance{
		value: passed / n, stdErr: math.Sqrt(passed * (n - passed) / (n * n * n)), method: "Clopper-Pearson",
		bounds: func(mass float64) (low, high float64) {
			if high = 1; passed > 0 {
				low = lower.Quantile(mass)
			}
			if passed < n {
				high = upper.Quantile(1 - mass)
			}
			return low, high
		},
		beyond: func(value float64) (under, over float64) {
			if under, over = 1, 1; passed > 0 {
				under = lower.CDF(value)
			}
			if passed < n {
				over = upper.Survival(value)
			}
			return under, over
		},
	}
}

// split takes the mean of the crowds' estimates, with the bounds that a mean time would get.
func split(tally *sim.Tally) chance {
	c, estimates := chance{method: "splitting"}, tail.Estimates(tally)
	var largest float64
	var reached sim.Tally
	for _, e := range estimates {
		largest = max(largest, e.Chance)
		reached.Add(uint64(math.Ceil(min(e.Chance, 1))), e.Crowds)
	}
	// The trials that a crowd begins with are plain ones, so it reaches the time with a chance of at least 1-(1-p)^Places.
	c.ceiling = func(mass float64) float64 {
		_, share := counted(&reached).bounds(mass)
		return -math.Expm1(math.Log1p(-share) / tail.Places)
	}
	if largest == 0 {
		c.doubt = "splitting lost every trial before that time: the chance is 0, or rests on runs that it did not meet"
		return c
	}
	var scaled sim.Tally
	unit := largest * 0x1p-30
	for _, e := range estimates {
		scaled.Add(uint64(math.Round(e.Chance/unit)), e.Crowds)
	}
	mean := estimateMean(&scaled.Finished)
	c.value, c.stdErr = mean.value*unit, mean.stdErr()*unit
	if effective := mean.n / (1 + mean.second/(mean.value*mean.value)); effective < max(fewestEffective, evenShare*mean.n) {
		c.doubt = fmt.Sprintf("splitting cannot be trusted here: its %.0f crowds are so uneven that they count as %.0f, "+
			"and the true chance may be far larger", mean.n, math.Floor(effective))
		return c
	}
	c.bounds = func(mass float64) (low, high float64) {
		return mean.lower().bound(mass) * unit, min(1, mean.upper().bound(mass)*unit)
	}
	c.beyond = func(value float64) (under, over float64) {
		value = min(value/unit, vast)
		return mean.lower().beyond(value), mean.upper().beyond(value)
	}
	return c
}

// summary gives the estimate as a point's comparison, with no verdict yet.
func (c chance) summary() *results.Comparison {
	s := &results.Comparison{
		Trials: c.trials, Unfinished: c.unfinished, Mean: results.Float(c.value), Verdict: results.NoExact,
		Interval: results.Interval{Level: Confidence, Method: c.method},
	}
	if c.doubt != "" {
		s.Verdict, s.Warnings = results.Inconclusive, []string{c.doubt}
		return s
	}
	low, high := c.bounds(intervalTail)
	s.StdErr, s.Interval.Low, s.Interval.High = results.Float(c.stdErr), results.Float(low), results.Float(high)
	return s
}

// chanceTest tests whether a chance lies between low and high, either of which may be infinite.
type chanceTest struct {
	chance
	low, high float64
}

func (t chanceTest) sides() float64 {
	if math.IsInf(t.low, -1) || math.IsInf(t.high, 1) {
		return 1
	}
	return 2
}

func (t chanceTest) pValue() results.Number {
	if t.high <= 0 && t.value > 0 || t.high < 0 || t.low > 1 {
		return results.Float(0) // a trial passed, or the value is no chance
	} else if t.doubt != "" {
		return results.Number{}
	}
	p := 1.0
	if t.high < t.value {
		p, _ = t.beyond(t.high)
	} else if t.low > t.value {
		_, p = t.beyond(t.low)
	}
	return results.Float(min(1, t.sides()*p))
}

func (t chanceTest) decide(cutoff, sureLevel float64) (verdict results.Verdict, detectable results.Number, note string) {
	switch p := t.pValue(); {
	case p.Exists() && p.Float64() <= cutoff:
		return results.Differs, detectable, pText(p)
	case t.value == 0 && t.high == 0 && t.unfinished == 0:
		return results.Agrees, detectable, "" // a single trial that passed would have refuted it
	case !p.Exists() && t.ceiling != nil && t.ceiling(sureLevel) < t.low:
		return results.Differs, detectable, fmt.Sprintf("the trials allow at most %.3g", t.ceiling(sureLevel))
	case !p.Exists() && t.ceiling != nil && t.ceiling(sureLevel) <= t.high && t.low <= 0:
		return results.Agrees, detectable, ""
	case !p.Exists():
		return results.Inconclusive, detectable, t.doubt
	}
	low, high := t.bounds(sureLevel / t.sides())
	if scale := max(t.value, t.low); scale > 0 {
		detectable = results.Float(max(high-t.value, t.value-low) / scale)
	}
	switch {
	case low >= t.low && high <= t.high:
	case t.sides() == 1:
		return results.Inconclusive, detectable, fmt.Sprintf("the trials allow %.6g to %.6g, on both sides of the bound", low, high)
	case !(detectable.Float64() <= coarsest):
		return results.Inconclusive, detectable, fmt.Sprintf("too few trials: they allow %.3g to %.3g", low, high)
	}
	return results.Agrees, detectable, ""
}

func (t chanceTest) tolerance(claimed results.Number, level float64) results.Number {
	if t.doubt != "" || claimed.Sign() <= 0 {
		return results.Number{}
	}
	low, high := t.bounds(level / t.sides())
	return results.Float(max(high-claimed.Float64(), claimed.Float64()-low) / claimed.Float64())
}

// compareTail fills in the comparison of a point of a tail, and returns its test against the exact chance, if there is one.
func compareTail(p *results.Point) (test chanceTest, exists bool) {
	test.chance = chanceOf(*p)
	if p.Comparison = test.summary(); p.Law == nil {
		return test, false
	}
	exact := p.Law.Mean.Float64()
	test.low, test.high = exact*(1-p.Law.RelativeError), exact*(1+p.Law.RelativeError)
	if p.Comparison.MeanP = test.pValue(); test.doubt == "" && test.stdErr > 0 {
		p.Comparison.Z = results.Float((test.value - exact) / test.stdErr)
	}
	return test, true
}
