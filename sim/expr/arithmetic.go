package expr

import (
	"math"
	"math/big"
	"sync"

	"github.com/ALTree/bigfloat"
)

// exactly applies an operation to two rationals. It uses the faster integer form if both are whole.
func (c *calculator) exactly(x, y Number, whole func(z, x, y *big.Int) *big.Int, fraction func(z, x, y *big.Rat) *big.Rat) Number {
	z, size := new(big.Rat).SetInt64(0), x.words()+y.words()
	if whole != nil && x.isWhole() && y.isWhole() {
		c.spend(size/16 + x.words()*y.words()/256)
		whole(z.Num(), x.exact.Num(), y.exact.Num())
	} else {
		c.spend(4 + size + size*size/64)
		fraction(z, x.exact, y.exact)
	}
	return c.rational(z)
}

// floats returns both numbers in floating point, for one operation on them.
func (c *calculator) floats(x, y Number) (Number, Number) {
	words := int(c.precision / 64)
	c.spend(2 + words*words/64)
	return c.float(x), c.float(y)
}

func (c *calculator) add(x, y Number) Number {
	if x.exact != nil && y.exact != nil {
		return c.exactly(x, y, (*big.Int).Add, (*big.Rat).Add)
	}
	if x, y = c.floats(x, y); magnitude(x.approx) < magnitude(y.approx) {
		x, y = y, x
	}
	logError := logSum(x.logError, y.logError)
	if magnitude(y.approx) < magnitude(x.approx)-float64(c.precision) {
		return c.rounded(x.approx, logError) // Add would line up all the bits between them
	}
	return c.rounded(c.newFloat().Add(x.approx, y.approx), logError)
}

func (c *calculator) negate(x Number) Number {
	if x.exact != nil {
		return Exactly(new(big.Rat).Neg(x.exact))
	}
	return Number{approx: new(big.Float).Neg(x.approx), logError: x.logError}
}

func (c *calculator) subtract(x, y Number) Number { return c.add(x, c.negate(y)) }

func (c *calculator) compare(x, y Number) int {
	if x.isWhole() && y.isWhole() {
		return x.exact.Num().Cmp(y.exact.Num())
	}
	return c.sign(c.subtract(x, y))
}

func (c *calculator) multiply(x, y Number) Number {
	if x.exact != nil && y.exact != nil {
		return c.exactly(x, y, (*big.Int).Mul, (*big.Rat).Mul)
	}
	x, y = c.floats(x, y)
	logError := logSum(logSum(logSize(x.approx)+y.logError, logSize(y.approx)+x.logError), x.logError+y.logError)
	return c.rounded(c.newFloat().Mul(x.approx, y.approx), logError)
}

func (c *calculator) divide(x, y Number) Number {
	switch {
	case c.sign(y) == 0:
		return c.failf("division by zero")
	case x.exact != nil && y.exact != nil:
		return c.exactly(x, y, nil, (*big.Rat).Quo)
	}
	x, y = c.floats(x, y)
	quotient, divisor := c.newFloat().Quo(x.approx, y.approx), logSize(y.approx)
	least := divisor + math.Log2(1-math.Exp2(y.logError-divisor)) // of the true divisor
	return c.rounded(quotient, logSum(x.logError, logSize(quotient)+y.logError)-least)
}

func (c *calculator) floor(x Number) Number {
	floor, _ := c.floorOf(x)
	return wholeNumber(floor)
}

// modulo returns the remainder, which is never negative.
func (c *calculator) modulo(x, m Number) Number {
	if c.sign(m) <= 0 {
		return c.failf("the modulus is %v; it must be above 0", m)
	}
	return c.subtract(x, c.multiply(m, c.floor(c.divide(x, m))))
}

func (c *calculator) power(x, y Number) Number {
	if k, ok := y.Int64(); ok && k > math.MinInt64 {
		return c.wholePower(x, k)
	}
	switch sign := c.sign(x); {
	case sign == 0 && c.sign(y) > 0:
		return Whole(0)
	case sign <= 0:
		return c.failf("%v to the power %v is not a real number", x, y)
	case y.exact != nil && y.exact.Denom().Cmp(big.NewInt(2)) == 0 && y.exact.Num().BitLen() < 60:
		return c.wholePower(c.sqrt(x), y.exact.Num().Int64())
	}
	return c.exp(c.multiply(y, c.log(x)))
}

// wholePower remembers powers of small whole numbers, which the terms of a recurrence share.
func (c *calculator) wholePower(x Number, k int64) Number {
	if k < 0 {
		return c.divide(Whole(1), c.wholePower(x, -k))
	}
	base, _ := x.Int64()
	key, small := [2]int64{base, k}, x.isWhole() && x.exact.Num().BitLen() <= 6 && k <= 1<<12
	if known, ok := c.powers[key]; ok && small {
		return known
	}
	result := Whole(1)
	for ; k > 0 && c.err == nil; k /= 2 {
		if k%2 == 1 {
			result = c.multiply(result, x)
		}
		if k > 1 {
			x = c.multiply(x, x)
		}
	}
	if small && c.powers != nil && len(c.powers) < 1<<15 {
		c.powers[key] = result
	}
	return result
}

func (c *calculator) sqrt(x Number) Number {
	switch sign := c.sign(x); {
	case sign < 0:
		return c.failf("the square root of %v is not a real number", x)
	case sign == 0:
		return Whole(0)
	case x.exact != nil && c.spend(10+x.words()*x.words()/16):
		root := new(big.Rat).SetFrac(new(big.Int).Sqrt(x.exact.Num()), new(big.Int).Sqrt(x.exact.Denom()))
		if new(big.Rat).Mul(root, root).Cmp(x.exact) == 0 {
			return Exactly(root)
		}
	}
	x = c.float(x)
	c.spend(c.transcendentalCost() / 50)
	root := c.newFloat().Sqrt(x.approx)
	return c.rounded(root, logSum(x.logError-logSize(root), magnitude(root)+2-float64(c.precision)))
}

// bigfloatLock guards the value of pi that package bigfloat keeps and extends.
var bigfloatLock sync.Mutex

func (c *calculator) transcendentalCost() int {
	words := int(c.precision / 64)
	return 1000 + 20*words*words
}

// log is the natural logarithm.
func (c *calculator) log(x Number) Number {
	switch {
	case c.sign(x) <= 0:
		return c.failf("the logarithm of %v is not a real number", x)
	case x.exact != nil && c.compare(x, Whole(1)) == 0, !c.spend(c.transcendentalCost()):
		return Whole(0)
	}
	x = c.float(x)
	bigfloatLock.Lock()
	defer bigfloatLock.Unlock()
	log := bigfloat.Log(x.approx)
	return c.rounded(log, logSum(x.logError+1-logSize(x.approx), max(magnitude(log), 0)+4-float64(c.precision)))
}

func (c *calculator) exp(x Number) Number {
	if x.exact != nil && x.exact.Sign() == 0 {
		return Whole(1)
	}
	switch x = c.float(x); {
	case x.logError > -8:
		return c.fail(errImprecise)
	case magnitude(x.approx) > math.Log2(maxExponent):
		return c.fail(errOverflow)
	case x.approx.Sign() < 0: // bigfloat starts from float64's value, which has few digits near its underflow
		return c.divide(Whole(1), c.exp(c.negate(x)))
	case !c.spend(5 * c.transcendentalCost()):
		return x
	}
	bigfloatLock.Lock()
	defer bigfloatLock.Unlock()
	power := bigfloat.Exp(x.approx)
	return c.rounded(power, magnitude(power)+logSum(x.logError+1, 4-float64(c.precision)))
}

// pi follows Gauss and Legendre's iteration, each step of which doubles the digits.
func (c *calculator) pi() Number {
	half := Exactly(big.NewRat(1, 2))
	a, b, t := Whole(1), c.sqrt(half), Exactly(big.NewRat(1, 4))
	for weight := int64(1); weight < int64(c.precision); weight *= 2 {
		mean := c.multiply(c.add(a, b), half)
		t = c.subtract(t, c.multiply(Whole(weight), c.wholePower(c.subtract(a, mean), 2)))
		a, b = mean, c.sqrt(c.multiply(a, b))
	}
	return c.divide(c.multiply(a, a), t)
}
