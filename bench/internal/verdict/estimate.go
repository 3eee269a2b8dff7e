package verdict

import (
	"math"
	"math/big"

	"github.com/montanaflynn/stats"

	"example.org/settle/sim"
)

// phantomReach is how far the phantom trials lie outside the sample, in multiples of its range.
const phantomReach = 3

// estimate is the average of a sample, and what the sample alone says about the true mean.
//
// Its bounds come from the Bayesian bootstrap, the law of the sample's average
// under flat Dirichlet weights. Each side adds one phantom value beyond the sample,
// which stands for the tail that was not seen; without it, skewed times are covered
// too seldom. The phantom's effect falls as 1/n, so on many trials the bounds are
// the normal ones.
type estimate struct {
	n, value        float64
	second, third   float64 // the sample's central moments
	lowest, highest float64 // the phantoms
	// claimedError is the standard error of the figure that it is held against. It widens the bounds.
	claimedError float64
}

// estimateMean estimates the mean of the times, of which there must be some.
func estimateMean(times *sim.Histogram) estimate {
	n := new(big.Int).SetUint64(times.Count())
	sum, squares := times.Sums()
	scatter := new(big.Int).Mul(n, squares)
	scatter.Sub(scatter, new(big.Int).Mul(sum, sum))

	e := estimate{n: float64(times.Count())}
	e.value, _ = new(big.Rat).SetFrac(sum, n).Float64()
	e.second, _ = new(big.Rat).SetFrac(scatter, new(big.Int).Mul(n, n)).Float64()
	// Wide bins blur the moments, so take only the shape from them.
	if second, third := binMoments(times, func(time float64) float64 { return time }); second > 0 {
		e.third = third * math.Pow(e.second/second, 1.5)
	}
	shortest, longest := float64(times.Min()), float64(times.Max())
	reach := phantomReach * (longest - shortest)
	if reach == 0 {
		reach = phantomReach * max(longest, 1)
	}
	e.lowest, e.highest = max(0, shortest-reach), longest+reach
	return e
}

// estimateVariance estimates the variance of the times, as the mean of their squared deviations.
func estimateVariance(times *sim.Histogram) estimate {
	mean := estimateMean(times)
	square := func(time float64) float64 { return (time - mean.value) * (time - mean.value) }
	e := estimate{n: mean.n, value: mean.variance(), highest: max(square(mean.lowest), square(mean.highest))}
	e.second, e.third = binMoments(times, square)
	if low, high := sim.BinOf(times.Max()); float64(high-low) > math.Sqrt(mean.second) {
		// The bins hide the spread. No values in [0, most] with this mean vary more.
		most := max(square(float64(times.Min())), square(float64(times.Max())))
		e.second, e.third = mean.second*most, mean.second*most*most
	}
	return e
}

// binMoments returns the second and third central moments of f over the middles of the bins.
func binMoments(times *sim.Histogram, f func(time float64) float64) (second, third float64) {
	n, shortest, longest := float64(times.Count()), times.Min(), times.Max()
	at := func(bin sim.Bin) float64 {
		return f((float64(max(bin.Low, shortest)) + float64(min(bin.High, longest))) / 2)
	}
	var mean float64
	for bin := range times.Bins() {
		mean += float64(bin.Count) / n * at(bin)
	}
	for bin := range times.Bins() {
		share, d := float64(bin.Count)/n, at(bin)-mean
		second += share * d * d
		third += share * d * d * d
	}
	return second, third
}

// variance is the unbiased variance of the sample.
func (e estimate) variance() float64 { return e.second * e.n / max(e.n-1, 1) }

func (e estimate) stdErr() float64 { return math.Sqrt(e.variance() / e.n) }

// side is one tail of the bootstrap law, as the gamma law with the same three moments.
type side struct {
	centre float64
	spread float64 // the standard deviation, negative for the lower tail
	skew   float64 // towards the tail
}

func (e estimate) upper() side { return e.side(e.highest, 1) }
func (e estimate) lower() side { return e.side(e.lowest, -1) }

func (e estimate) side(phantom, sign float64) side {
	m, d := e.n+1, phantom-e.value
	shift := d / m
	second := e.n / m * (e.second + d*shift)
	third := e.n / m * (e.third - 3*shift*e.second + d*d*shift*(e.n-1)/m)
	// A flat Dirichlet average of m values has variance second/(m+1) and third moment 2 third/((m+1)(m+2)).
	spread := math.Hypot(math.Sqrt(second/(m+1)), e.claimedError)
	// A gamma law ends abruptly on its short side, so the normal tail stands in there.
	const nearlyNormal = 1e-6
	skew := nearlyNormal
	if spread > 0 {
		skew = max(skew, sign*2*third/((m+1)*(m+2))/(spread*spread*spread))
	}
	return side{e.value + shift, sign * spread, skew}
}

// bound returns the value beyond which the tail has the given mass. The cube root of a
// gamma variable is close to normal (the Wilson-Hilferty approximation).
func (s side) bound(mass float64) float64 {
	// The root is 1+d. Its cube less 1 is multiplied out, or a slight skew would lose six digits.
	d := s.skew / 6 * (stats.NormIsf(mass, 0, 1) - s.skew/6)
	return max(0, s.centre+s.spread*2/s.skew*d*(3+d*(3+d)))
}

// beyond returns the mass of the tail beyond a value. It is the inverse of bound.
func (s side) beyond(value float64) float64 {
	if value == s.centre {
		return 1
	}
	x := s.skew / 2 * (value - s.centre) / s.spread
	root := math.Cbrt(1 + x)
	d := root - 1
	if math.Abs(x) < 1 {
		d = x / (root*root + root + 1) // the same, with no digits lost
	}
	return stats.NormSf(6/s.skew*d+s.skew/6, 0, 1)
}
