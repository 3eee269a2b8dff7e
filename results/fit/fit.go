// Package fit estimates how a quantity grows, from its values at some sizes. Figures and the terminal both show these fits.
//
// A straight line through the points misstates the growth, because terms of lower order bend the curve. So each law is
// fitted with several choices of such terms and over two ranges, and its interval spans all the choices that suit the points.
package fit

import (
	"cmp"
	"math"
	"slices"

	"example.org/settle/results"
)

const (
	// MinPoints is how many values of x a fit needs.
	MinPoints = 3
	// MinIntervalPoints is the fewest points that give an interval.
	MinIntervalPoints = 4
	// MinSpan is the factor that they must span, unless the law is exponential.
	MinSpan = 3
	// Method says what the interval is.
	Method = "95% CI, allowing for lower-order terms"
)

// Observation is ln y at x, with its standard error.
type Observation struct{ X, LogY, Stderr float64 }

// Observe returns the observation of the exact value at x, or else of the simulated one. It reports whether that is
// finite and above 0. The standard error of ln y is, to first order, the relative error of y.
func Observe(x float64, exact, simulated, stderr results.Number) (Observation, bool) {
	o := Observation{X: x, LogY: cmp.Or(exact, simulated).Log10() * math.Ln10}
	if relative := stderr.Float64() / simulated.Float64(); !exact.Exists() && finite(relative) {
		o.Stderr = relative
	}
	return o, finite(o.LogY)
}

// Fit is a law of growth: a·x^b, a·e^(bx), b·ln x or b·x·ln x.
type Fit struct {
	Form results.Fit
	// Rate is b, and Margin is half its interval. Where the points cannot tell how the growth goes on, Margin is
	// infinite, and Rate describes only the largest three.
	Rate, Margin float64
	From, To     float64 // the range of x that was fitted
	// Rivals lists the other laws that suit the points about as well, or better, with the best first.
	Rivals []results.Fit
	// Unsuited says that the first of the rivals suits them far better.
	Unsuited bool

	curve curve
}

// HasInterval reports whether the points tell anything of the growth beyond them.
func (f *Fit) HasInterval() bool { return finite(f.Margin) }

// Rounded returns the rate and the margin, to the digits that the margin warrants.
func (f *Fit) Rounded() (rate, margin results.Rounded) {
	if !f.HasInterval() {
		return results.Float(f.Rate).RoundTo(results.Float(math.Abs(f.Rate) / 10)), margin
	}
	least := results.Float(max(f.Margin, 1e-4*math.Abs(f.Rate), 1e-9)) // a perfect fit needs no more digits
	return results.Float(f.Rate).RoundTo(least), least.RoundTo(least)
}

// At returns the fitted value, lower-order terms included. It is absent where there is no fit and below its range.
func (f *Fit) At(x float64) results.Number {
	if f == nil || x < f.From {
		return results.Number{}
	}
	bits := f.curve.logAt(x) / math.Ln2
	if !(math.Abs(bits) < math.MaxInt32) {
		return results.Number{}
	}
	whole, fraction := math.Modf(bits)
	return results.Ldexp(math.Exp2(fraction), int(whole))
}

// Of fits a law to observations that rise in x. With [results.BestFit] or no law, it takes the one that suits them
// best. It returns nil if the law applies to fewer than [MinPoints] of them.
func Of(form results.Fit, observations []Observation) *Fit {
	observations = slices.CompactFunc(slices.Clone(observations), func(a, b Observation) bool { return a.X == b.X })
	ranked := rank(usable(power, observations))
	if form == "" || form == results.BestFit {
		if form = results.Exponential; len(ranked) > 0 { // which alone takes any x
			form = ranked[0].form
		}
	}
	index := slices.IndexFunc(laws, func(l law) bool { return l.form == form })
	if index < 0 {
		return nil
	}
	l := laws[index]
	points := usable(l, observations)
	if len(points) < MinPoints {
		return nil
	}
	f := &Fit{Form: form, From: points[0].X, To: points[len(points)-1].X, Margin: math.Inf(1)}
	if len(points) >= MinIntervalPoints && (form == results.Exponential || f.To >= MinSpan*f.From) {
		f.compare(ranked)
		if !f.Unsuited {
			f.estimate(l, points)
		}
	}
	if !f.HasInterval() {
		points = points[len(points)-MinPoints:]
		var found bool
		if f.curve, found = l.fit(nil, points, 1); !found {
			return nil
		}
		f.Rate, f.From = f.curve.rate, points[0].X
	}
	return f
}

// usable returns the observations that a law is fitted to. The smallest sizes say least about growth, and are left
// out while enough remain. Of very many, an even selection is kept.
func usable(l law, observations []Observation) []Observation {
	const widest, enough, most = 100, 7, 100
	points := slices.DeleteFunc(slices.Clone(observations), func(o Observation) bool { return !finite(l.abscissa(o.X)) })
	for len(points) > enough && points[0].X > 0 && points[0].X*widest < points[len(points)-1].X {
		points = points[1:]
	}
	if len(points) <= most {
		return points
	}
	selection := make([]Observation, most)
	for i := range selection {
		selection[i] = points[i*(len(points)-1)/(most-1)]
	}
	return selection
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
