package fit

import (
	"cmp"
	"math"
	"slices"

	"example.org/settle/results"
)

// The thresholds of a fit. TestCoverage measures what they give.
const (
	z95 = 1.96
	// A curve's score is its chi-square, and termCost for each lower-order term, as in Akaike's criterion.
	termCost = 2
	// A curve or a law suits the points if its score is within this of the best.
	suits = 4
	// A law whose score is this far behind another's gets no interval.
	farBehind = 25
	// leastLeftOut keeps the weights of exact values within float64.
	leastLeftOut = 1e-9
)

func (c curve) score() float64 { return c.misfit + termCost*float64(len(c.terms)) }

// margin is half the interval of the rate, if this curve's terms are the right ones.
func (c curve) margin() float64 { return z95*c.stderr + 2*c.bias }

// leap is how far the rate is from the curve's own slope at the end of the sweep. That much of it is extrapolation.
func (c curve) leap() float64 {
	var change float64
	before := c.end - math.Abs(c.end)/100
	for j, t := range c.terms {
		change += c.coefficients[1+j] * (t(c.end, c.end) - t(before, c.end))
	}
	if change == 0 {
		return 0
	}
	return math.Abs(change / (c.law.abscissa(c.end) - c.law.abscissa(before)))
}

func best(curves []curve) curve {
	return slices.MinFunc(curves, func(a, b curve) int { return cmp.Compare(a.score(), b.score()) })
}

// leftOut returns how large the terms that the law leaves out must be for one of its curves to suit the points.
func (l law) leftOut(points []Observation) float64 {
	for size := leastLeftOut; ; {
		excess := math.Inf(1)
		for _, c := range l.curves(points, size) {
			freedom := float64(c.freedom)
			excess = min(excess, c.misfit/(freedom+2*math.Sqrt(2*freedom)))
		}
		if excess <= 1 || !finite(excess) {
			return size
		}
		size *= max(2, math.Sqrt(excess))
	}
}

// standing is how well a law suits the points.
type standing struct {
	form  results.Fit
	score float64
}

// rank returns the laws that could describe the points, with the best first.
func rank(points []Observation) (ranked []standing) {
	if len(points) < MinPoints {
		return nil
	}
	leftOut := math.Inf(1)
	for _, l := range laws {
		if len(l.curves(points, 1)) > 0 {
			leftOut = min(leftOut, l.leftOut(points))
		}
	}
	for _, l := range laws {
		// A law can pass nearer to exact values than the true one by luck, but seldom ten times nearer.
		curves := slices.DeleteFunc(l.curves(points, 10*leftOut), func(c curve) bool { return !c.leads(points[0].X) })
		if len(curves) > 0 {
			ranked = append(ranked, standing{l.form, best(curves).score()})
		}
	}
	slices.SortStableFunc(ranked, func(a, b standing) int { return cmp.Compare(a.score, b.score) })
	return ranked
}

// leads reports whether the curve's leading term accounts for much of its change. If not, its law is only a power
// in disguise, as b·x·ln x + a·x is when b is near 0.
func (c curve) leads(from float64) bool {
	switch {
	case c.law.form == results.PowerLaw:
		return true
	case c.law.additive:
		share := c.rate * math.Log(c.end) / math.Exp(c.logAt(c.end)-c.law.logFactor(c.end))
		return c.rate > c.margin() && share > 1.0/3 && share < 2
	}
	change := math.Abs(c.rate) * (c.end - from)
	return math.Abs(c.rate) > c.margin() && change > math.Abs(c.logAt(c.end)-c.logAt(from))/3
}

// compare finds the fit's rivals.
func (f *Fit) compare(ranked []standing) {
	own := math.Inf(1)
	for _, s := range ranked {
		if s.form == f.Form {
			own = s.score
		} else if s.score <= ranked[0].score+suits {
			f.Rivals = append(f.Rivals, s.form)
		}
	}
	f.Unsuited = len(f.Rivals) > 0 && own > ranked[0].score+farBehind
}

// estimate finds the rate, and an interval that holds those of all the curves that suit the points.
func (f *Fit) estimate(l law, points []Observation) {
	leftOut := l.leftOut(points)
	curves := l.curves(points, leftOut)
	if len(curves) == 0 {
		return
	}
	f.curve = best(curves)
	limit := f.curve.score() + suits
	curves = slices.DeleteFunc(curves, func(c curve) bool { return c.score() > limit })
	var sum, weights float64
	for _, c := range curves {
		weight := math.Exp((f.curve.score() - c.score()) / 2) // Akaike's
		sum, weights = sum+weight*c.rate, weights+weight
	}
	f.Rate, f.Margin = sum/weights, 0
	cover := func(rate, margin float64) { f.Margin = max(f.Margin, math.Abs(rate-f.Rate)+margin) }
	for _, c := range curves {
		// A second term that the points do not call for multiplies the noise, so it counts for one standard error.
		if len(c.terms) < 2 || c.score() < limit-suits+termCost/2 {
			cover(c.rate, c.margin())
		} else {
			cover(c.rate, c.stderr)
		}
	}
	// If the rate drifts when the smaller sizes are left out, it may drift several times as far beyond the sweep.
	if larger := points[max(1, len(points)/3):]; len(larger) >= len(f.curve.terms)+2 {
		if c, found := l.fit(f.curve.terms, larger, leftOut); found {
			drift := c.rate - f.curve.rate
			cover(f.curve.rate+math.Copysign(4*max(0, math.Abs(drift)-z95*c.stderr), drift), f.curve.margin())
		}
	}
	// The true terms need not be among those tried, so the extrapolation is not trusted in full.
	if f.Margin += f.curve.leap() / 2; l.form != results.PowerLaw {
		return
	}
	// A logarithm passes for a small power, so the interval reaches the exponent that would go with one.
	if withLog := powerWithLog.curves(points, leftOut); len(withLog) > 0 && best(withLog).score() < f.curve.score() {
		cover(best(withLog).rate, min(best(withLog).margin(), f.Margin))
	}
	for _, rival := range f.Rivals {
		if exponent, found := map[results.Fit]float64{results.Logarithmic: 0, results.NLogN: 1}[rival]; found {
			cover(exponent, 1e-9)
		}
	}
}
