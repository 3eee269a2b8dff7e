package numeric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
)

// Level is the confidence of the intervals and bands that figures compute themselves.
const (
	Level     = 0.95
	LevelText = "95%"
	FitMethod = LevelText + " CI, Student's t"
)

// MinFitPoints is how many values of x a fit needs: one more than it has parameters.
const MinFitPoints = 3

// Fit is ln y = intercept + exponent·u, by least squares, where u is ln x for a
// power law and x for an exponential.
type Fit struct {
	Form                results.Fit
	intercept, Exponent float64
	Margin              float64 // half the exponent's interval
	rss                 float64 // the sum of squared residuals
	From                float64 // the least x that was fitted
}

// Observation is ln y at x, with its standard error.
type Observation struct{ X, LogY, Stderr float64 }

// BestFit fits the given law, or the better of the two, to observations that rise in x.
// It returns nil where they leave no degree of freedom for an interval.
func BestFit(law results.Fit, observations []Observation) *Fit {
	if law != "" {
		return newFit(law, observations)
	}
	power, exponential := newFit(results.PowerLaw, observations), newFit(results.Exponential, observations)
	if power == nil || exponential != nil && exponential.rss < power.rss {
		return exponential
	}
	return power
}

// GrowthFit fits the larger half of the observations, and at least five; they must rise in x. Terms of lower order
// bend the curve at small sizes, so a line through all of them would misstate the growth. The choice between a
// power law and an exponential still uses all, since a short range hardly tells them apart.
func GrowthFit(law results.Fit, observations []Observation) *Fit {
	const fewest = 5
	whole := BestFit(law, observations)
	if whole == nil {
		return nil
	}
	skipped := max(0, min(len(observations)/2, len(observations)-fewest))
	return cmp.Or(newFit(whole.Form, observations[skipped:]), whole)
}

// newFit fits by ordinary least squares. It weights all observations alike, because a growth law misses the data by
// far more than the sampling error. The exponent's interval is Student's t interval from the residuals, widened if
// need be to what the sampling error alone would give.
func newFit(law results.Fit, observations []Observation) *Fit {
	f := &Fit{Form: law}
	observations = slices.DeleteFunc(slices.Clone(observations), func(o Observation) bool {
		return !Finite(f.abscissa(o.X))
	})
	xs := series.Distinct(observations, func(o Observation) float64 { return o.X })
	if law == results.NoFit || len(xs) < MinFitPoints {
		return nil
	}
	f.From = observations[0].X
	var us, ys []float64
	for _, o := range observations {
		us, ys = append(us, f.abscissa(o.X)), append(ys, o.LogY)
	}
	f.intercept, f.Exponent = stat.LinearRegression(us, ys, nil, false)

	centre, freedom := stat.Mean(us, nil), float64(len(us)-2)
	var spread, sampling float64
	for i, o := range observations {
		offset, miss := us[i]-centre, o.LogY-f.intercept-f.Exponent*us[i]
		spread += offset * offset
		sampling += offset * offset * o.Stderr * o.Stderr
		f.rss += miss * miss
	}
	variance := max(f.rss/freedom/spread, sampling/(spread*spread))
	f.Margin = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1+Level)/2) * math.Sqrt(variance)
	if !Finite(f.Margin) || !Finite(f.Exponent) {
		return nil
	}
	return f
}

// abscissa returns u, the variable in which the fit is a straight line.
func (f *Fit) abscissa(x float64) float64 {
	if f.Form == results.PowerLaw {
		return math.Log(x)
	}
	return x
}

// At returns the fitted value, absent where there is no fit and below its range.
func (f *Fit) At(x float64) results.Number {
	if f == nil || x < f.From {
		return results.Number{}
	}
	bits := (f.intercept + f.Exponent*f.abscissa(x)) / math.Ln2
	if !(math.Abs(bits) < math.MaxInt32) {
		return results.Number{}
	}
	whole, fraction := math.Modf(bits)
	return results.Ldexp(math.Exp2(fraction), int(whole))
}
