package markov

import (
	"math"
	"slices"
)

// accelerate moves x towards the solution by BiCGSTAB (van der Vorst's
// stabilised biconjugate gradients), with a sweep as the preconditioner. A
// sweep is x ← c + G·x, so the correction d solves (I-G)·d = sweep(x) - x.
// It only saves time: x changes only if the residual fell, and the error bound is proved afterwards.
func (it *iteration) accelerate(b, x []float64) {
	const reduction, patience = 1e-8, 200
	vector := func() []float64 { return make([]float64, len(it.members)) }
	spread := it.vector(scratch)
	apply := func(out, v []float64) { // out = (I-G)·v
		it.spent += 2 * it.edges
		for i, state := range it.members {
			spread[state] = v[i]
		}
		for i, state := range it.members {
			spread[state] = it.step(state, 0, spread)
			out[i] = v[i] - spread[state]
		}
	}

	r, d, best, p, v, t := vector(), vector(), vector(), vector(), vector(), vector()
	for _, state := range it.members {
		spread[state] = x[state]
	}
	it.sweep(b, spread)
	for i, state := range it.members {
		r[i] = spread[state] - x[state]
	}
	shadow, first := slices.Clone(r), dot(r, r)
	least, rho, alpha, omega := first, 1.0, 1.0, 1.0
	for idle := 0; idle < patience && least > reduction*reduction*first && !it.stopped(); idle++ {
		next := dot(shadow, r)
		beta := next / rho * alpha / omega
		for i := range p {
			p[i] = r[i] + beta*(p[i]-omega*v[i])
		}
		apply(v, p)
		rho, alpha = next, next/dot(shadow, v)
		for i := range r {
			r[i] -= alpha * v[i]
		}
		apply(t, r)
		omega = dot(t, r) / dot(t, t)
		for i := range r {
			d[i] += alpha*p[i] + omega*r[i]
			r[i] -= omega * t[i]
		}
		size := dot(r, r)
		if math.IsNaN(size) {
			break
		}
		if size < least {
			least, idle = size, 0
			copy(best, d)
		}
	}
	for i, state := range it.members {
		if next := x[state] + best[i]; next > 0 && next < math.MaxFloat64 {
			x[state] = next
		}
	}
}

// dot adds in one fixed order, so that the result is the same on every processor.
func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}
