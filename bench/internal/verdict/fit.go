package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// extrapolation is what trends that are fitted to all the points say of the limit.
type extrapolation struct {
	// The logarithm of the limit: by the best trend, and by the best with one lower-order term.
	limit, simpleLimit float64
	// exact is whether the best trend passes through exact values, with points to spare.
	exact bool
	// Whether a trend to 1 explains the points about as well, with one lower-order term or with two.
	oneTermReturns, twoTermsReturn bool
}

// extrapolate fits trends to any limit, and trends to 1.
//
// A point may miss a trend by its noise, and by the terms that the trend leaves out. Those are
// measured by how far the best trend to any limit misses, and are taken to fall as x^-1.5.
func (s sweep) extrapolate() extrapolation {
	const (
		leastError   = 1e-9 // keeps the fits within float64
		exactly      = 1e-6
		commonLeeway = 2e-4
	)
	terms, n := vanishingTerms(s.ratios), len(s.ratios)
	growth := func(r ratio) float64 { return math.Pow(s.last.x/r.x, 1.5) }
	withErrors := func(leftOut float64) fitter {
		return fitter{s.ratios, column(s.ratios, func(r ratio) float64 { return r.noise + leftOut*growth(r) }), terms}
	}
	first := withErrors(leastError)
	simple := first.toAnyLimit(1)
	best := simple
	// A second term makes the limit far less sure, so it needs two points to spare and must earn its place.
	if n >= 5 {
		if t := first.toAnyLimit(2); t.misfit+s.z*s.z < simple.misfit {
			best = t
		}
	}
	leftOut, widestMiss := leastError, 0.0
	for i, r := range s.ratios {
		miss := math.Abs(best.residuals[i]) * first.errors[i]
		leftOut, widestMiss = max(leftOut, (miss-s.z*r.noise)/growth(r)), max(widestMiss, miss+r.noise)
	}
	second, allowed := withErrors(leftOut), distuv.ChiSquared{K: float64(n)}.Quantile(1-s.level)
	e := extrapolation{
		limit: best.limit, simpleLimit: simple.limit, exact: widestMiss < exactly*math.Abs(best.limit),
		oneTermReturns: second.toOne(1).misfit <= allowed,
	}
	if n < 4 {
		return e
	}
	// Two slow terms can mimic a constant. Against a clear factor with the commonest of lower-order
	// terms, 1/x or 1/log x, they count only if they fit clearly better, or if the sweep is short.
	common := withErrors(commonLeeway)
	common.terms = [][]float64{
		column(s.ratios, func(r ratio) float64 { return 1 / r.x }),
		column(s.ratios, func(r ratio) float64 { return 1 / math.Log(r.x) }),
	}
	factor := common.toAnyLimit(1)
	misfit := second.toOne(2).misfit
	isPlain := factor.misfit <= allowed && math.Abs(factor.limit) >= clearGap && !s.isShort()
	e.twoTermsReturn = misfit <= allowed && (!isPlain || misfit+s.z*s.z < second.toAnyLimit(1).misfit)
	return e
}

// vanishingTerms returns the usual lower-order terms, each at every ratio's x. All tend to 0.
func vanishingTerms(ratios []ratio) (terms [][]float64) {
	end := ratios[len(ratios)-1].x
	add := func(term func(x, log float64) float64) {
		terms = append(terms, column(ratios, func(r ratio) float64 { return term(r.x, math.Log(r.x)) }))
	}
	for _, power := range []float64{0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 3} {
		add(func(x, _ float64) float64 { return math.Pow(x, -power) })
	}
	for _, power := range []float64{0.25, 0.5, 1} {
		add(func(x, log float64) float64 { return log * math.Pow(x, -power) })
	}
	for _, power := range []float64{0.5, 1, 2} {
		add(func(_, log float64) float64 { return math.Pow(log, -power) })
	}
	add(func(x, log float64) float64 { return log * log / math.Sqrt(x) })
	add(func(_, log float64) float64 { return math.Log(log) / log })
	for _, rate := range []float64{3, 6, 12, 24} {
		add(func(x, _ float64) float64 { return math.Exp(-rate * x / end) })
	}
	return terms
}

func column(ratios []ratio, of func(ratio) float64) []float64 {
	values := make([]float64, len(ratios))
	for i, r := range ratios {
		values[i] = of(r)
	}
	return values
}

// scale is what a trend is linear in. A lower-order term may be in the true value or in the
// formula, so both the ratio and its reciprocal are tried.
type scale float64

const (
	plain      scale = 1
	reciprocal scale = -1
)

// trend is a weighted least-squares fit to the ratios.
type trend struct {
	limit     float64   // the logarithm of the ratio that it tends to; infinite if that is 0 or infinite
	residuals []float64 // in units of the errors that it was fitted with
	misfit    float64   // the sum of their squares
}

// fitter fits trends to ratios whose logarithms have the given errors.
type fitter struct {
	ratios []ratio
	errors []float64
	terms  [][]float64
}

// toOne returns the best trend 1 + a·f(x) + b·g(x), where f and g vanish. It has only f if count is 1.
func (f fitter) toOne(count int) trend {
	best := trend{misfit: math.Inf(1)}
	for _, s := range []scale{plain, reciprocal} {
		gaps, weights := f.on(s)
		if t, _ := f.best(gaps, weights, nil, count); t.misfit < best.misfit {
			best = t
		}
	}
	return best
}

// toAnyLimit returns the best trend c + a·f(x) + b·g(x), with so many vanishing terms.
func (f fitter) toAnyLimit(count int) trend {
	best := trend{misfit: math.Inf(1)}
	for _, s := range []scale{plain, reciprocal} {
		gaps, weights := f.on(s)
		if t, gap := f.best(gaps, weights, weights, count); t.misfit < best.misfit {
			best, best.limit = t, float64(s)*math.Log1p(max(gap, -1))
		}
	}
	return best
}

// on returns each ratio's gap from 1 on a scale, in units of its error, and the weights that make it so.
func (f fitter) on(s scale) (gaps, weights []float64) {
	for i, r := range f.ratios {
		weight := math.Exp(-float64(s)*r.log) / f.errors[i]
		gaps, weights = append(gaps, weight*math.Expm1(float64(s)*r.log)), append(weights, weight)
	}
	return gaps, weights
}

// best fits y with every choice of one or two of the terms, and with the constant column if that
// is not nil. It returns the best fit, and the constant's coefficient in it.
func (f fitter) best(y, weights, constant []float64, count int) (best trend, coefficient float64) {
	best.misfit = math.Inf(1)
	columns := make([][]float64, len(f.terms))
	for i, term := range f.terms {
		columns[i] = floats.MulTo(make([]float64, len(y)), term, weights)
	}
	// The vectors are y, the constant, and the terms that may still be chosen. Choosing one takes
	// its direction out of the others, as the Gram-Schmidt process does.
	var choose func(y, constant []float64, columns [][]float64, count int)
	choose = func(y, constant []float64, columns [][]float64, count int) {
		if count == 0 {
			residuals, share := without(y, constant)
			if misfit := floats.Dot(residuals, residuals); misfit < best.misfit {
				best, coefficient = trend{residuals: residuals, misfit: misfit}, share
			}
			return
		}
		for i, chosen := range columns {
			less := func(v []float64) []float64 { rest, _ := without(v, chosen); return rest }
			var others [][]float64
			if count > 1 {
				for _, other := range columns[i+1:] {
					others = append(others, less(other))
				}
			}
			choose(less(y), less(constant), others, count-1)
		}
	}
	choose(y, constant, columns, count)
	return best, coefficient
}

// without returns what is left of v at right angles to a direction, and how much of that was taken out.
func without(v, direction []float64) (rest []float64, share float64) {
	length := floats.Dot(direction, direction)
	if v == nil || length == 0 {
		return v, 0
	}
	rest, share = slices.Clone(v), floats.Dot(v, direction)/length
	floats.AddScaled(rest, -share, direction)
	return rest, share
}
