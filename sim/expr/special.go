package expr

import (
	"math"
	"math/big"
)

// maxSpecialArgument bounds the arguments of gamma and zeta, whose work grows with them.
const maxSpecialArgument = 100_000

// offBy returns x with 2^logError added to the bound on its error, for the terms that a series left out.
func (c *calculator) offBy(x Number, logError float64) Number {
	x = c.float(x)
	x.logError = logSum(x.logError, logError)
	return x
}

func (c *calculator) sin(x Number) Number { return c.circular(x, 1) }

func (c *calculator) cos(x Number) Number { return c.circular(x, 0) }

// circular sums the Taylor series of the cosine, whose first power is 0, or of the sine, whose first is 1.
func (c *calculator) circular(x Number, power int64) Number {
	if x.exact != nil && x.exact.Sign() == 0 {
		return Whole(1 - power)
	}
	x = c.modulo(x, c.multiply(Whole(2), c.pi()))
	term, square := c.wholePower(x, power), c.multiply(x, x)
	sum := term
	// No term is larger than 7^power / power!, and the signs alternate.
	for bound := 3.0; bound > -float64(c.precision) && c.err == nil; power += 2 {
		bound += math.Log2(49 / float64((power+1)*(power+2)))
		term = c.divide(c.multiply(term, square), Whole(-(power+1)*(power+2)))
		sum = c.add(sum, term)
	}
	return c.offBy(sum, -float64(c.precision))
}

// specialArgument returns the floor of x, and whether x is whole.
func (c *calculator) specialArgument(name string, x Number) (int64, bool) {
	floor, whole := c.floorOf(x)
	if floor.CmpAbs(big.NewInt(maxSpecialArgument)) > 0 {
		c.failf("%s takes numbers from -%d to %[2]d, not %v", name, maxSpecialArgument, x)
		return 1, true
	}
	return floor.Int64(), whole
}

// gamma moves x into (1, 2) by Γ(x+1) = xΓ(x), and there sums the series of the lower incomplete gamma function,
// N^x e^-N Σ N^k / (x(x+1)...(x+k)) (DLMF 8.7.1). That falls short of Γ(x) by at most (N+1) e^-N.
func (c *calculator) gamma(x Number) Number {
	floor, whole := c.specialArgument("gamma", x)
	switch {
	case whole && floor <= 0:
		return c.failf("gamma has a pole at %d", floor)
	case whole:
		return c.factorial(Whole(floor - 1))
	}
	x, factor := c.float(x), Whole(1)
	for ; floor > 1 && c.err == nil; floor-- {
		x = c.subtract(x, Whole(1))
		factor = c.multiply(factor, x)
	}
	for ; floor < 1 && c.err == nil; floor++ {
		factor, x = c.divide(factor, x), c.add(x, Whole(1))
	}
	n := Whole(int64(c.precision))
	term := c.divide(Whole(1), x)
	sum := term
	for k := int64(1); k <= 3*int64(c.precision) && c.err == nil; k++ { // the rest adds less than e^-N
		term = c.divide(c.multiply(term, n), c.add(x, Whole(k)))
		sum = c.add(sum, term)
	}
	scale := c.exp(c.subtract(c.multiply(x, c.log(n)), n))
	return c.multiply(factor, c.offBy(c.multiply(sum, scale), -float64(c.precision)))
}

// zeta is Riemann's function. Above 0 it sums the alternating series Σ (-1)^k / (k+1)^s = (1 - 2^(1-s)) ζ(s) by
// algorithm 1 of Cohen, Rodriguez Villegas and Zagier (2000), whose error after n terms is under 2/5.8^n.
func (c *calculator) zeta(s Number) Number {
	floor, whole := c.specialArgument("zeta", s)
	mirror := c.subtract(Whole(1), s)
	switch {
	case c.err != nil:
		return s
	case whole && floor == 1:
		return c.failf("zeta has a pole at 1")
	case whole && floor == 0:
		return Exactly(big.NewRat(-1, 2))
	case whole && floor < 0 && floor%2 == 0:
		return Whole(0)
	case floor < 0: // ζ(s) = 2 (2π)^(s-1) sin(πs/2) Γ(1-s) ζ(1-s)
		pi := c.pi()
		factor := c.divide(c.sin(c.divide(c.multiply(pi, s), Whole(2))), c.power(c.add(pi, pi), mirror))
		return c.multiply(c.add(factor, factor), c.multiply(c.gamma(mirror), c.zeta(mirror)))
	}
	n := int64(c.precision)*2/5 + 1
	d := c.wholePower(c.add(Whole(3), c.sqrt(Whole(8))), n)
	d = c.divide(c.add(d, c.divide(Whole(1), d)), Whole(2))
	b, weight, sum := Whole(-1), c.negate(d), Whole(0)
	for k := int64(0); k < n && c.err == nil; k++ {
		weight = c.subtract(b, weight)
		if float64(floor)*math.Log2(float64(k+1)) < 2*float64(c.precision) { // else it is lost in the rounding
			sum = c.add(sum, c.divide(weight, c.power(Whole(k+1), s)))
		}
		b = c.multiply(b, Exactly(big.NewRat(2*(k+n)*(k-n), (2*k+1)*(k+1))))
	}
	return c.divide(c.offBy(c.divide(sum, d), 2-float64(c.precision)), c.subtract(Whole(1), c.power(Whole(2), mirror)))
}
