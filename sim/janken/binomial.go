package janken

import (
	"math"
	"math/rand/v2"
)

// binomial draws the number of successes in n trials of chance p, where p is at most 1/2.
//
// Gonum's distuv.Binomial does not serve here. Its test subtracts values of log n!,
// which at n = 1e9 leaves five digits, and for np < 1 it approximates logarithms.
func binomial(random *rand.Rand, n int, p float64) int {
	if float64(n)*p < 10 {
		return binomialByInversion(random, n, p)
	}
	return binomialByRejection(random, float64(n), p)
}

// binomialByInversion adds up the chances of 0, 1, 2, ... successes until they pass a uniform number.
// In this file, conversions keep arm64 from fusing operations.
func binomialByInversion(random *rand.Rand, n int, p float64) int {
	none, odds := math.Exp(float64(n)*math.Log1p(-p)), p/(1-p)
	for { // again only if rounding left the sum short of the number
		u := random.Float64()
		for k, chance := 0, none; chance > 0; k++ {
			if u < chance {
				return k
			}
			u, chance = u-chance, float64(chance*(odds*float64(n-k)/float64(k+1)))
		}
	}
}

// binomialByRejection is Hörmann's algorithm BTRS ("The generation of binomial random variates", 1993).
// It needs np >= 10, and takes the same time for any n.
func binomialByRejection(random *rand.Rand, n, p float64) int {
	mean, mode := float64(n*p), math.Floor((n+1)*p)
	deviation := math.Sqrt(mean * (1 - p))
	b := 1.15 + float64(2.53*deviation)
	a := -0.0873 + float64(0.0248*b) + float64(0.01*p)
	centre, sure := math.FMA(n, p, -mode)+0.5, 0.92-4.2/b // the centre is counted from the mode, to keep its digits
	for {
		u, v := random.Float64()-0.5, random.Float64()
		edge := 0.5 - math.Abs(u)
		k := mode + math.Floor(float64((2*a/edge+b)*u)+centre)
		if k < 0 || k > n {
			continue
		}
		if edge >= 0.07 && v <= sure ||
			math.Log(v*(2.83+5.1/b)*deviation/(a/(edge*edge)+b)) <= logChanceRatio(n, p, k, mode) {
			return int(k)
		}
	}
}

// logChanceRatio returns log(P(k)/P(m)). It uses Stirling's formula with the large terms cancelled beforehand.
func logChanceRatio(n, p, k, m float64) float64 {
	return (k-m)*math.Log(p*(n-k+1)/((1-p)*(k+1))) -
		(m+0.5)*math.Log1p((k-m)/(m+1)) - (n-m+0.5)*math.Log1p((m-k)/(n-m+1)) +
		stirlingError(m+1) + stirlingError(n-m+1) - stirlingError(k+1) - stirlingError(n-k+1)
}

// stirlingError returns log Γ(x) - ((x-1/2) log x - x + log √(2π)).
func stirlingError(x float64) float64 {
	if x < 16 {
		logGamma, _ := math.Lgamma(x)
		return logGamma - (x-0.5)*math.Log(x) + x - math.Log(2*math.Pi)/2
	}
	y := 1 / (x * x)
	return (1.0/12 - y*(1.0/360-y*(1.0/1260-y/1680))) / x
}
