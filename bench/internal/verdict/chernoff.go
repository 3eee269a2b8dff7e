package verdict

import (
	"math"

	"example.org/settle/results"
)

// cumulant is the cumulant generating function K of a law, in standard units:
// K(θ) = log E exp(θx), where x = (time - mean)/sd.
//
// Chernoff's bound says that the average of n trials exceeds d with a chance of at
// most exp(-n(θd - K(θ))), for every θ > 0. Unlike a normal tail, that holds at any
// number of trials and any skew.
type cumulant struct {
	head []atom
	tail remainder
}

type atom struct{ x, mass float64 }

// remainder stands for the times past the law's horizon. It has their mass, mean and
// variance, and falls off exponentially, as the time of a finite Markov chain does.
type remainder struct {
	mass, start    float64
	excess, square float64 // the mean and mean square of x - start
}

func newCumulant(law *results.Law) cumulant {
	const (
		// The tail's moments are found by subtraction, so they must stay well above the solver's error.
		leastTailVariance = 1e-5
		atomsPerSD        = 16
	)
	mean, sd := law.Mean.Float64(), math.Sqrt(law.Variance.Float64())
	standard := func(time int) float64 { return (float64(time) - mean) / sd }

	end, first, second := 0, 0.0, 1.0 // where the head ends, and the moments left for the tail
	for time, p := range law.PMF {
		x := standard(time)
		if law.Tail > 0 && second-p*x*x < leastTailVariance {
			break
		}
		end, first, second = time+1, first-p*x, second-p*x*x
	}

	// Sharing each time's mass between its neighbours on a grid keeps the mean and can only raise K.
	var c cumulant
	step := int(max(1, min(sd/atomsPerSD, float64(end))))
	grid := make([]float64, end/step+2)
	for time, p := range law.PMF[:end] {
		above := float64(time%step) / float64(step)
		grid[time/step] += p * (1 - above)
		grid[time/step+1] += p * above
	}
	for i, mass := range grid {
		if mass > 0 {
			c.head = append(c.head, atom{standard(i * step), mass})
		}
	}

	mass := law.Tail
	for _, p := range law.PMF[end:] {
		mass += p
	}
	if len(law.PMF) == 0 {
		mass = 1
	}
	if mass > 0 {
		c.tail = newRemainder(mass, standard(end), first/mass, second/mass)
	}
	return c
}

// newRemainder returns the tail from start on that has the given mean and mean square.
func newRemainder(mass, start, mean, square float64) remainder {
	const noise = 1e-4 // in standard units; keeps a tail of one time from rounding to nonsense
	excess := max(mean-start, noise)
	variance := max(square-mean*mean, noise*noise)
	return remainder{mass, start, excess, variance + excess*excess}
}

// logMGF returns log E exp(θx) over the tail. Of the simple laws with its moments, it
// takes the one that reaches furthest in the direction of θ.
func (t remainder) logMGF(theta float64) float64 {
	variance := t.square - t.excess*t.excess
	sd := math.Sqrt(variance)
	switch scale := t.square / (2 * t.excess); {
	case theta < 0: // a gamma law
		return theta*t.start - t.excess*t.excess/variance*math.Log1p(-theta*variance/t.excess)
	case sd <= t.excess && theta*sd < 1: // a delayed exponential law
		return theta*(t.start+t.excess-sd) - math.Log1p(-theta*sd)
	case sd > t.excess && theta*scale < 1: // an atom at the start, and an exponential law
		return theta*t.start + math.Log1p(theta*t.excess/(1-theta*scale))
	}
	return math.Inf(1)
}

// at returns K(θ). It sums exp(θx) - 1 - θx, which keeps its digits at the tiny θ of many trials.
func (c cumulant) at(theta float64) float64 {
	var sum float64
	for _, a := range c.head {
		sum += a.mass * (math.Expm1(theta*a.x) - theta*a.x)
	}
	if t := c.tail; t.mass > 0 {
		sum += t.mass * (math.Expm1(t.logMGF(theta)) - theta*(t.start+t.excess))
	}
	return math.Log1p(sum)
}

// chance bounds the chance that the average of n trials lies as far out as d, on that side.
func (c cumulant) chance(n, d float64) float64 {
	sign := math.Copysign(1, d)
	return min(1, math.Exp(n*minimum(func(theta float64) float64 { return c.at(sign*theta) - theta*sign*d })))
}

// reach returns how far above the mean the average of n trials must lie for its chance to fall to the given one.
func (c cumulant) reach(n, chance float64) float64 {
	return minimum(func(theta float64) float64 { return (c.at(theta) - math.Log(chance)/n) / theta })
}

// minimum returns the least value of a function of θ > 0 that falls and then rises,
// perhaps to infinity. It is a golden-section search over log θ.
func minimum(f func(theta float64) float64) float64 {
	low, high := math.Log(1e-12), math.Log(1e3)
	a, b := high-(high-low)/math.Phi, low+(high-low)/math.Phi
	fa, fb := f(math.Exp(a)), f(math.Exp(b))
	for high-low > 1e-3 {
		if fa <= fb {
			high, b, fb = b, a, fa
			a = high - (high-low)/math.Phi
			fa = f(math.Exp(a))
		} else {
			low, a, fa = a, b, fb
			b = low + (high-low)/math.Phi
			fb = f(math.Exp(b))
		}
	}
	return min(fa, fb)
}
