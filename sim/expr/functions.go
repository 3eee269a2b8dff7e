package expr

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
)

// function is an operator or function of numbers alone.
type function struct {
	least, most int // arguments
	apply       func(c *calculator, args []Number) Number
}

func unary(f func(*calculator, Number) Number) function {
	return function{1, 1, func(c *calculator, args []Number) Number { return f(c, args[0]) }}
}

func binary(f func(*calculator, Number, Number) Number) function {
	return function{2, 2, func(c *calculator, args []Number) Number { return f(c, args[0], args[1]) }}
}

func folding(f func(*calculator, Number, Number) Number) function {
	return function{2, math.MaxInt, func(c *calculator, args []Number) Number {
		result := args[0]
		for _, arg := range args[1:] {
			result = f(c, result, arg)
		}
		return result
	}}
}

func test(signs ...int) function {
	return binary(func(c *calculator, x, y Number) Number { return truth(slices.Contains(signs, c.compare(x, y))) })
}

func logTo(base int64) function {
	return unary(func(c *calculator, x Number) Number { return c.logTo(x, Whole(base)) })
}

var operators = map[string]function{
	"+": binary((*calculator).add), "*": binary((*calculator).multiply), "/": binary((*calculator).divide),
	"%": binary((*calculator).modulo), "^": binary((*calculator).power),
	"-": {1, 2, func(c *calculator, args []Number) Number {
		if len(args) == 1 {
			return c.negate(args[0])
		}
		return c.subtract(args[0], args[1])
	}},
	"==": test(0), "!=": test(-1, 1), "<": test(-1), "<=": test(-1, 0), ">": test(1), ">=": test(0, 1),
}

var functions = map[string]function{
	"floor": unary((*calculator).floor),
	"ceil":  unary(func(c *calculator, x Number) Number { return c.negate(c.floor(c.negate(x))) }),
	"abs":   unary(func(c *calculator, x Number) Number { return c.greater(x, c.negate(x)) }),
	"min":   folding((*calculator).lesser), "max": folding((*calculator).greater),
	"sqrt": unary((*calculator).sqrt), "exp": unary((*calculator).exp),
	"sin": unary((*calculator).sin), "cos": unary((*calculator).cos),
	"gamma": unary((*calculator).gamma), "zeta": unary((*calculator).zeta),
	"ln": unary((*calculator).log), "log2": logTo(2), "log10": logTo(10),
	"log": {1, 2, func(c *calculator, args []Number) Number {
		if len(args) == 1 {
			return c.log(args[0])
		}
		return c.logTo(args[0], args[1])
	}},
	"C": binary((*calculator).binomial), "binomial": binary((*calculator).binomial),
	"binom": binary((*calculator).binomial), "pow": binary((*calculator).power),
	"factorial": unary((*calculator).factorial),
	"H":         unary((*calculator).harmonic), "harmonic": unary((*calculator).harmonic),
	"prime": unary((*calculator).prime), "gcd": folding((*calculator).gcd),
	"even": unary(func(c *calculator, x Number) Number { return truth(c.wholeArgument("even", x).Bit(0) == 0) }),
	"odd":  unary(func(c *calculator, x Number) Number { return truth(c.wholeArgument("odd", x).Bit(0) == 1) }),
}

// Functions lists the functions of numbers alone, such as floor and prime.
func Functions() []string { return slices.Sorted(maps.Keys(functions)) }

// CheckArguments returns an error unless one of the Functions takes so many arguments.
func CheckArguments(name string, count int) error {
	f := functions[name]
	switch {
	case f.least <= count && count <= f.most:
		return nil
	case f.least == f.most:
		return ArgumentsError(name, f.least, count)
	case f.most == math.MaxInt:
		return fmt.Errorf("%s takes %d or more arguments, not %d", name, f.least, count)
	}
	return fmt.Errorf("%s takes %d or %d arguments, not %d", name, f.least, f.most, count)
}

// ArgumentsError says that a function was called with the wrong number of arguments.
func ArgumentsError(name string, want, got int) error {
	if want == 1 {
		return fmt.Errorf("%s takes 1 argument, not %d", name, got)
	}
	return fmt.Errorf("%s takes %d arguments, not %d", name, want, got)
}

// Apply returns the value of an arithmetic operator, a comparison or one of the
// Functions, and the work that it took, in operations on small numbers.
func Apply(name string, args ...Number) (result Number, work int, err error) {
	c := &calculator{precision: basePrecision, rounding: true, work: maxWork - maxApplyWork}
	f, ok := operators[name]
	if !ok {
		f = functions[name]
	}
	if result = f.apply(c, args); c.work > maxWork {
		return result, maxApplyWork, fmt.Errorf("%s of %v takes too long to work out", name, args)
	}
	return result, c.work - (maxWork - maxApplyWork), c.err
}

const maxApplyWork = 2e6

func truth(holds bool) Number {
	if holds {
		return Whole(1)
	}
	return Whole(0)
}

func (c *calculator) lesser(x, y Number) Number { return slices.MinFunc([]Number{x, y}, c.compare) }

func (c *calculator) greater(x, y Number) Number { return slices.MaxFunc([]Number{x, y}, c.compare) }

// logTo is exact for a whole power of the base.
func (c *calculator) logTo(x, base Number) Number {
	log := c.divide(c.log(x), c.log(base))
	if k, ok := log.Int64(); ok && x.exact != nil && base.exact != nil {
		if power := c.wholePower(base, k); power.exact != nil && power.exact.Cmp(x.exact) == 0 {
			return Whole(k)
		}
	}
	return log
}

func (c *calculator) wholeArgument(name string, x Number) *big.Int {
	whole, ok := c.floorOf(x)
	if !ok {
		return c.failf("%s takes whole numbers, not %v", name, x).exact.Num()
	}
	return whole
}

// maxTerms is the most terms of one sum or product.
const maxTerms = 10_000_000

func (c *calculator) countArgument(name string, x Number) int64 {
	count, ok := x.Int64()
	if !ok || count < 0 || count > maxTerms {
		c.failf("%s takes whole numbers from 0 to %d, not %v", name, maxTerms, x)
		return 0
	}
	return count
}

func (c *calculator) prime(x Number) Number {
	whole, ok := c.floorOf(x)
	words := whole.BitLen()/64 + 1
	return truth(ok && c.spend(100*words*words*words) && whole.ProbablyPrime(0)) // no composite is known to pass
}

func (c *calculator) gcd(x, y Number) Number {
	c.spend(x.words() * y.words() / 16)
	return wholeNumber(new(big.Int).GCD(nil, nil, c.wholeArgument("gcd", x), c.wholeArgument("gcd", y)))
}

func (c *calculator) factorial(x Number) Number {
	product := Whole(1)
	for i := c.countArgument("factorial", x); i > 1 && c.spend(1); i-- {
		product = c.multiply(product, Whole(i))
	}
	return product
}

func (c *calculator) harmonic(x Number) Number {
	sum := Whole(0)
	for i := c.countArgument("harmonic", x); i > 0 && c.spend(1); i-- {
		sum = c.add(sum, Exactly(big.NewRat(1, i)))
	}
	return sum
}

type binomialEntry struct {
	n, k  int64
	value Number
}

// binomial is 0 for k outside 0..n. Where it can, as in a sum over k, it starts from its last result.
func (c *calculator) binomial(top, bottom Number) Number {
	n := c.countArgument("the top of a binomial", top)
	whole := c.wholeArgument("a binomial", bottom)
	if whole.Sign() < 0 || whole.Cmp(big.NewInt(n)) > 0 {
		return Whole(0)
	}
	k, at := whole.Int64(), c.lastBinomial
	if at.n != n || max(k-at.k, at.k-k) > min(k, n-k) || at.value.exact == nil {
		at = binomialEntry{n, 0, Whole(1)}
		if n-k < k {
			at.k = n
		}
	}
	for at.k != k && c.spend(1) {
		times, over, next := n-at.k, at.k+1, at.k+1
		if at.k > k {
			times, over, next = at.k, n-at.k+1, at.k-1
		}
		if at.k, at.value = next, c.multiply(at.value, Whole(times)); at.value.exact != nil {
			at.value = c.exactly(at.value, Whole(over), (*big.Int).Quo, nil)
		} else {
			at.value = c.divide(at.value, Whole(over))
		}
	}
	c.lastBinomial = at
	return at.value
}
