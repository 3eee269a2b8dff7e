package markov

import "math"

const (
	// refinedAccuracy is the error past which a solution is refined.
	refinedAccuracy = 2e-12
	maxRefinements  = 3
)

// solve returns the solution and a bound on its relative error, unless work runs out.
func (it *iteration) solve(b []float64) (x []float64, bound float64, done bool) {
	x = it.vector(solution)
	if !it.converge(b, x, fullAccuracy) {
		return nil, 0, false
	}
	// The last bit of x leaves a residual that adds up over every step spent in
	// the component. Where those are many, the solution is carried as x + d.
	d := it.vector(correction)
	bound, done = it.prove(b, x, d)
	for i, before := 0, math.Inf(1); done && i < maxRefinements && bound > refinedAccuracy && bound <= before/2; i++ {
		if done, before = it.refine(b, x, d), bound; done {
			bound, done = it.prove(b, x, d)
		}
	}
	for _, state := range it.members {
		x[state] += d[state]
	}
	return x, bound + Unit, done
}

// residual returns b + Σ chance·(y[to] - y[state]) for y = x + d, where y is 0 past
// the exits, and a bound on its error. It subtracts before it multiplies, so the error in a chance
// scales a difference and not y itself. In a slow chain the differences are far smaller than y.
func (it *iteration) residual(state uint32, b, x, d []float64) (value, rounding float64) {
	edges, exit := it.innerEdges(state), mass(it.exits(state))
	value = expect(edges, func(e Edge) float64 { return (x[e.To] - x[state]) + (d[e.To] - d[state]) })
	size := expect(edges, func(e Edge) float64 { return math.Abs(x[e.To]-x[state]) + math.Abs(d[e.To]-d[state]) })
	value += b[state] - exit*(x[state]+d[state])
	size += b[state] + exit*(x[state]+math.Abs(d[state]))
	return value, size * (it.sumError(int(it.moving[state])) + 6*Unit)
}

// refine adds to d the solution for the residual, whose positive and negative parts are solved apart.
func (it *iteration) refine(b, x, d []float64) bool {
	values := make([]float64, len(it.members))
	for i, state := range it.members {
		values[i], _ = it.residual(state, b, x, d)
	}
	for _, sign := range []float64{1, -1} {
		part, e := it.vector(residual), it.vector(margin)
		for i, state := range it.members {
			part[state] = max(sign*values[i], 0)
		}
		if !it.converge(part, e, fullAccuracy) {
			return false
		}
		for _, state := range it.members {
			d[state] += sign * e[state]
		}
	}
	return true
}

// prove bounds the relative error of x + d.
//
// The error solves the same system with the residual in place of b. So if r
// bounds the residual, any vector e with e ≥ step(r, e) bounds the error. A rough
// solution for 2r is such a vector, and one more pass checks that it is.
func (it *iteration) prove(b, x, d []float64) (bound float64, done bool) {
	twice, e := it.vector(residual), it.vector(margin)
	for _, state := range it.members {
		value, rounding := it.residual(state, b, x, d)
		twice[state] = 2 * (math.Abs(value) + rounding)
	}
	for tolerance := 0.1; !it.boundsError(twice, e); tolerance /= 4 {
		if tolerance < Unit {
			return math.Inf(1), true
		}
		if !it.converge(twice, e, tolerance) {
			return 0, false
		}
	}
	for _, state := range it.members {
		if least := max(x[state]+d[state]-e[state], 0); e[state] > bound*least {
			bound = e[state] / least
		}
	}
	return bound, true
}

// boundsError checks that e ≥ step(r, e), rounding included, given 2r.
func (it *iteration) boundsError(twice, e []float64) bool {
	for _, state := range it.members {
		if !(e[state] >= it.step(state, twice[state]/2, e)*(1+2*it.rowError(state))) {
			return false
		}
	}
	return true
}
