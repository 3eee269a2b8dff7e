package expr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Number is a real number: an exact rational, or a float with a bound on its error. It is immutable.
type Number struct {
	exact    *big.Rat
	approx   *big.Float
	logError float64 // log2 of the most by which approx can be off
}

// Exactly returns x as a Number. The caller must not change x afterwards.
func Exactly(x *big.Rat) Number { return Number{exact: x} }

// Whole returns x as a Number.
func Whole(x int64) Number { return Number{exact: new(big.Rat).SetInt64(x)} }

// Rat returns x, or a rational very near it. The caller must not change it.
func (x Number) Rat() *big.Rat {
	if x.exact != nil {
		return x.exact
	}
	approx, _ := x.approx.Rat(nil)
	return approx
}

// Int64 returns x, if it is a whole number that fits.
func (x Number) Int64() (int64, bool) {
	if x.exact != nil {
		return x.exact.Num().Int64(), x.exact.IsInt() && x.exact.Num().IsInt64()
	}
	c := &calculator{precision: x.approx.Prec()}
	whole, ok := c.floorOf(x)
	return whole.Int64(), ok && whole.IsInt64()
}

func (x Number) String() string {
	switch {
	case x.isWhole() && x.exact.Num().IsInt64():
		return strconv.FormatInt(x.exact.Num().Int64(), 10)
	case x.isShort():
		return x.exact.RatString()
	case x.exact != nil:
		x.approx = new(big.Float).SetPrec(64).SetRat(x.exact)
	}
	if exponent := x.approx.MantExp(nil); exponent > 1<<12 || exponent < -1<<12 { // slow to turn into decimal
		return fmt.Sprintf("about %d * 2^%d", x.approx.Sign(), exponent)
	}
	return x.approx.Text('g', 10)
}

func (x Number) isShort() bool { return x.exact != nil && x.words() < 3 }

func (x Number) isWhole() bool { return x.exact != nil && x.exact.IsInt() }

// words is about the memory that x takes, in machine words.
func (x Number) words() int {
	if x.exact == nil {
		return int(x.approx.Prec() / 64)
	}
	if x.exact.IsInt() {
		return x.exact.Num().BitLen() / 64
	}
	return (x.exact.Num().BitLen() + x.exact.Denom().BitLen()) / 64
}

const (
	basePrecision  = 256
	maxPrecision   = 1 << 15
	maxWholeBits   = 1 << 18 // longer numerators are rounded
	maxExactBits   = 1 << 13 // of a denominator, in a result that is to be exact
	maxCarriedBits = 128     // of a denominator, once the result cannot be exact
	maxExponent    = 1 << 22 // of two
	closeEnough    = -128    // log2 of the error within which two numbers count as equal
	maxWork        = 1e8     // in units of about one operation on small numbers
)

var (
	errLongFraction = errors.New("a fraction is too long to keep exact")
	errImprecise    = fmt.Errorf("the value cannot be found to enough digits with %d bits", maxPrecision)
	errOverflow     = fmt.Errorf("a value is past the limit of 2^%d or 2^-%[1]d", maxExponent)
	errWork         = errors.New("the formula takes more than the limit of about 100 million operations")
)

// calculator does arithmetic at one precision. It keeps its first error, after
// which its results mean nothing.
type calculator struct {
	ctx       context.Context // may be nil
	precision uint
	rounding  bool // whether a long fraction is rounded; else it fails with errLongFraction
	growing   bool // whether some fraction is long enough that a rounding pass would round it
	work      int
	polled    int // the value of work when ctx was last checked
	err       error

	lastBinomial binomialEntry
	powers       map[[2]int64]Number
}

func (c *calculator) fail(err error) Number {
	if c.err == nil {
		c.err = err
	}
	return Whole(1)
}

func (c *calculator) failf(format string, args ...any) Number {
	return c.fail(fmt.Errorf(format, args...))
}

// spend counts work that is about to be done, and reports whether to go on.
func (c *calculator) spend(work int) bool {
	if c.work += work; c.work > maxWork {
		c.fail(errWork)
	}
	if c.work-c.polled > 1<<12 && c.ctx != nil {
		c.polled, c.err = c.work, cmp.Or(c.err, c.ctx.Err())
	}
	return c.err == nil
}

func (c *calculator) newFloat() *big.Float { return new(big.Float).SetPrec(c.precision) }

// rational returns x, rounded if it has grown too long.
func (c *calculator) rational(x *big.Rat) Number {
	bits := 0
	if !x.IsInt() {
		bits = x.Denom().BitLen()
	}
	c.growing = c.growing || bits > maxCarriedBits
	switch {
	case bits > maxExactBits && !c.rounding:
		return c.fail(errLongFraction)
	case bits > maxCarriedBits && c.rounding, x.Num().BitLen() > maxWholeBits:
		return c.float(Exactly(x))
	}
	return Exactly(x)
}

// float returns x in floating point.
func (c *calculator) float(x Number) Number {
	if x.exact == nil {
		return x
	}
	return c.rounded(c.newFloat().SetRat(x.exact), math.Inf(-1))
}

// rounded returns a result that was off by at most 2^logError before it was rounded.
func (c *calculator) rounded(approx *big.Float, logError float64) Number {
	if exponent := approx.MantExp(nil); approx.IsInf() || exponent > maxExponent || exponent < -maxExponent {
		return c.float(c.fail(errOverflow))
	}
	return Number{approx: approx, logError: logSum(logError, magnitude(approx)-float64(c.precision))}
}

// magnitude bounds log2 |x| from above, within 1.
func magnitude(x *big.Float) float64 {
	if x.Sign() == 0 {
		return math.Inf(-1)
	}
	return float64(x.MantExp(nil))
}

// logSize is log2 |x|. Repeated products need it: magnitude rounds up, and would double their error bound each time.
func logSize(x *big.Float) float64 {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log2(math.Abs(m)) + float64(exponent)
}

// logSum returns log2(2^a + 2^b).
func logSum(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if math.IsInf(b, -1) || a-b > 50 {
		return a
	}
	return a + math.Log2(1+math.Exp2(b-a))
}

// nearZero reports whether the float x is not well clear of 0.
func (x Number) nearZero() bool { return magnitude(x.approx) <= x.logError+4 }

// sign returns the sign of x. A float that is within a tiny error of 0 counts as 0.
func (c *calculator) sign(x Number) int {
	switch {
	case x.exact != nil:
		return x.exact.Sign()
	case !x.nearZero():
		return x.approx.Sign()
	case x.logError > closeEnough:
		c.fail(errImprecise)
	}
	return 0
}

// floorOf returns the floor of x, and whether x is whole.
func (c *calculator) floorOf(x Number) (floor *big.Int, whole bool) {
	if x.exact != nil {
		c.spend(x.words() * x.words() / 64)
		return new(big.Int).Div(x.exact.Num(), x.exact.Denom()), x.exact.IsInt()
	}
	if x.logError > closeEnough {
		return c.fail(errImprecise).exact.Num(), false
	}
	nearest, _ := c.add(x, Exactly(big.NewRat(int64(x.approx.Sign()), 2))).approx.Int(nil)
	side := c.sign(c.subtract(x, wholeNumber(nearest)))
	if side < 0 {
		nearest.Sub(nearest, big.NewInt(1))
	}
	return nearest, side == 0
}

func wholeNumber(x *big.Int) Number { return Exactly(new(big.Rat).SetInt(x)) }
