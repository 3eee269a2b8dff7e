package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/results"
)

// level is the confidence of the intervals and bands that figures compute themselves.
const (
	level     = 0.95
	levelText = "95%"
	fitMethod = levelText + " CI, Student's t"
)

// fewestFitted is how many values of x a fit needs: one more than it has parameters.
const fewestFitted = 3

// fit is ln y = intercept + exponent·u, by least squares, where u is ln x for a
// power law and x for an exponential.
type fit struct {
	law                 results.Fit
	intercept, exponent float64
	margin              float64 // half the exponent's interval
	misfit              float64 // the sum of squared residuals
	from                float64 // the least x that was fitted
}

// observation is ln y at x, with its standard error.
type observation struct{ x, logY, stderr float64 }

// bestFit fits the given law, or the better of the two, to observations that rise in x.
// It returns nil where they leave no degree of freedom for an interval.
func bestFit(law results.Fit, observations []observation) *fit {
	if law != "" {
		return newFit(law, observations)
	}
	power, exponential := newFit(results.PowerLaw, observations), newFit(results.Exponential, observations)
	if power == nil || exponential != nil && exponential.misfit < power.misfit {
		return exponential
	}
	return power
}

// growthFit fits the larger half of the observations, which rise in x, and at least five.
// Terms of lower order bend the small sizes, so a line through all would misstate the growth.
// All of them still choose the law, which a short range tells poorly.
func growthFit(law results.Fit, observations []observation) *fit {
	const fewest = 5
	whole := bestFit(law, observations)
	if whole == nil {
		return nil
	}
	skipped := max(0, min(len(observations)/2, len(observations)-fewest))
	return cmp.Or(newFit(whole.law, observations[skipped:]), whole)
}

// newFit weighs all observations alike, since a law misses its data by far more than
// sampling does. The interval comes from that scatter, and is never narrower than sampling alone gives.
func newFit(law results.Fit, observations []observation) *fit {
	f := &fit{law: law}
	observations = slices.DeleteFunc(slices.Clone(observations), func(o observation) bool { return !finite(f.abscissa(o.x)) })
	if law == results.NoFit || len(distinct(observations, func(o observation) float64 { return o.x })) < fewestFitted {
		return nil
	}
	f.from = observations[0].x
	var us, ys []float64
	for _, o := range observations {
		us, ys = append(us, f.abscissa(o.x)), append(ys, o.logY)
	}
	f.intercept, f.exponent = stat.LinearRegression(us, ys, nil, false)

	centre, freedom := stat.Mean(us, nil), float64(len(us)-2)
	var spread, sampling float64
	for i, o := range observations {
		offset, miss := us[i]-centre, o.logY-f.intercept-f.exponent*us[i]
		spread += offset * offset
		sampling += offset * offset * o.stderr * o.stderr
		f.misfit += miss * miss
	}
	variance := max(f.misfit/freedom/spread, sampling/(spread*spread))
	f.margin = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1+level)/2) * math.Sqrt(variance)
	if !finite(f.margin) || !finite(f.exponent) {
		return nil
	}
	return f
}

func (f *fit) abscissa(x float64) float64 {
	if f.law == results.PowerLaw {
		return math.Log(x)
	}
	return x
}

// at returns the fitted value, absent where there is no fit and below its range.
func (f *fit) at(x float64) results.Number {
	if f == nil || x < f.from {
		return results.Number{}
	}
	bits := (f.intercept + f.exponent*f.abscissa(x)) / math.Ln2
	if !(math.Abs(bits) < math.MaxInt32) {
		return results.Number{}
	}
	whole, fraction := math.Modf(bits)
	return results.Ldexp(math.Exp2(fraction), int(whole))
}

// label gives the law of growth in the named variable, with the exponent's interval.
func (f *fit) label(variable string) string {
	margin := results.Float(max(f.margin, 1e-4*math.Abs(f.exponent))) // a perfect fit needs no more digits
	exponent := numberMarkup(results.Float(f.exponent).RoundTo(margin)) + "\u00a0±\u00a0" + numberMarkup(results.Float(f.margin).RoundTo(margin))
	if f.law == results.PowerLaw {
		return fmt.Sprintf("%s^{%s}", variable, exponent)
	}
	return fmt.Sprintf("e^{(%s)\u00a0%s}", exponent, variable)
}
