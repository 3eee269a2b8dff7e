package fit

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"example.org/settle/results"
)

// law is a form of growth, written so that it is linear in its unknowns:
//
//	ordinate = a + b·abscissa(x) + c₁·term₁(x) + c₂·term₂(x)
//
// The ordinate is y/factor(x) if the law is additive, and else the logarithm of that.
type law struct {
	form      results.Fit
	abscissa  func(x float64) float64
	logFactor func(x float64) float64
	additive  bool
	terms     []term // of lower order; a fit takes up to two
}

// term is a function of x, in a sweep that ends at the given x.
type term func(x, end float64) float64

func falling(power float64) term {
	return func(x, end float64) float64 { return math.Pow(end/x, power) }
}

func logOver(power float64) term {
	return func(x, end float64) float64 { return math.Log(x) * math.Pow(end/x, power) }
}

func decaying(rate float64) term {
	return func(x, end float64) float64 { return math.Exp(-rate * x / end) }
}

func zero(float64) float64 { return 0 }

var (
	vanishing = []term{falling(0.5), falling(1), falling(2), logOver(0.5), logOver(1)}

	power = law{form: results.PowerLaw, abscissa: math.Log, logFactor: zero, terms: vanishing}
	// powerWithLog is a·x^b·ln x.
	powerWithLog = law{form: results.PowerLaw, abscissa: math.Log, terms: vanishing,
		logFactor: func(x float64) float64 { return math.Log(math.Log(x)) }}

	laws = []law{
		power,
		{form: results.Exponential, abscissa: func(x float64) float64 { return x }, logFactor: zero,
			terms: []term{func(x, _ float64) float64 { return math.Log(x) }, falling(1), decaying(3), decaying(8), decaying(20)}},
		{form: results.Logarithmic, abscissa: math.Log, logFactor: zero, additive: true, terms: vanishing},
		{form: results.NLogN, abscissa: math.Log, logFactor: math.Log, additive: true, terms: vanishing},
	}
)

// curve is a law fitted with some of its lower-order terms.
type curve struct {
	law          law
	terms        []term
	end          float64
	rate         float64
	coefficients []float64 // the constant's, and then each term's

	misfit  float64 // chi-square
	freedom int
	stderr  float64 // of the rate, from the noise of the observations
	bias    float64 // the most that the terms left out could move the rate
}

// fit is weighted least squares. A point may miss the curve by its noise, and by the terms that are left out. Those
// are taken to be leftOut of y at the last point, and to fall as x^-1.5.
func (l law) fit(terms []term, points []Observation, leftOut float64) (c curve, found bool) {
	n, k := len(points), 1+len(terms)
	c = curve{law: l, terms: terms, end: points[n-1].X, freedom: n - k - 1}
	others, sides := mat.NewDense(n, k, nil), mat.NewDense(n, 2, nil)
	noises, slacks := make([]float64, n), make([]float64, n) // as shares of each point's whole error
	for i, o := range points {
		slack := leftOut
		if points[0].X > 0 {
			slack *= math.Pow(c.end/o.X, 1.5)
		}
		whole := math.Hypot(o.Stderr, slack)
		noises[i], slacks[i] = o.Stderr/whole, slack/whole
		y, weight := o.LogY-l.logFactor(o.X), 1/whole
		if l.additive {
			y = math.Exp(y)
			weight /= y
		}
		others.Set(i, 0, weight)
		for j, t := range terms {
			others.Set(i, 1+j, weight*t(o.X, c.end))
		}
		sides.SetRow(i, []float64{weight * y, weight * l.abscissa(o.X)})
	}
	// Take the other columns out of the ordinate and the abscissa. The rate is the slope of what remains.
	var shares, rest mat.Dense
	if !finite(mat.Sum(others)+mat.Sum(sides)) || shares.Solve(others, sides) != nil {
		return c, false
	}
	rest.Mul(others, &shares)
	rest.Sub(sides, &rest)
	y, u := rest.ColView(0), rest.ColView(1)
	spread := mat.Dot(u, u)
	c.rate = mat.Dot(u, y) / spread
	for j := range k {
		c.coefficients = append(c.coefficients, shares.At(j, 0)-c.rate*shares.At(j, 1))
	}
	for i := range n {
		miss, influence := y.AtVec(i)-c.rate*u.AtVec(i), u.AtVec(i)/spread
		c.misfit += miss * miss
		c.stderr = math.Hypot(c.stderr, influence*noises[i])
		c.bias += math.Abs(influence) * slacks[i]
	}
	return c, finite(c.rate+c.misfit+c.bias) && c.termsAreLower()
}

// termsAreLower reports whether the terms are small by the last point. Huge ones that cancel can fit any noise.
// An exponential's are exempt, since one of them is a power.
func (c curve) termsAreLower() bool {
	var size float64
	for j, t := range c.terms {
		size += math.Abs(c.coefficients[1+j] * t(c.end, c.end))
	}
	if c.law.additive {
		size /= math.Exp(c.logAt(c.end) - c.law.logFactor(c.end))
	}
	return size < 1 || c.law.form == results.Exponential
}

// curves fits the law with no term, with each one, and with each two, so far as a degree of freedom is left.
func (l law) curves(points []Observation, leftOut float64) (all []curve) {
	add := func(terms ...term) {
		if len(points) < len(terms)+MinPoints {
			return
		}
		if c, found := l.fit(terms, points, leftOut); found {
			all = append(all, c)
		}
	}
	add()
	for i, first := range l.terms {
		add(first)
		for _, second := range l.terms[:i] {
			add(first, second)
		}
	}
	return all
}

// logAt returns ln y on the curve.
func (c curve) logAt(x float64) float64 {
	y := c.coefficients[0] + c.rate*c.law.abscissa(x)
	for j, t := range c.terms {
		y += c.coefficients[1+j] * t(x, c.end)
	}
	if c.law.additive {
		y = math.Log(y)
	}
	return y + c.law.logFactor(x)
}
