package results

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Number is a real number with the 53 bits of a float64 and a far wider
// exponent, or an infinity. The zero Number is absent: it stands for a figure
// that does not exist. Equal numbers are ==.
type Number struct {
	frac    float64 // 0, ±Inf, or of magnitude in [0.5, 1)
	exp     int     // the value is frac·2^exp
	present bool
}

const (
	mantissaBits = 53
	maxDigits    = 15 // the most that every float64 carries
	// statisticDigits leaves out the digits that depend on the processor: arm64 fuses
	// multiplications with additions, and has its own code for exp and log.
	statisticDigits = 10
	// maxDecimalExponent bounds what ParseNumber reads, within big.Float's range.
	maxDecimalExponent = 100_000_000
)

// Float returns x as a Number. NaN gives the absent Number.
func Float(x float64) Number { return Ldexp(x, 0) }

// Ldexp returns frac·2^exp. NaN gives the absent Number.
func Ldexp(frac float64, exp int) Number {
	switch {
	case math.IsNaN(frac):
		return Number{}
	case frac == 0:
		return Number{present: true}
	case math.IsInf(frac, 0):
		return Number{frac: frac, present: true}
	}
	frac, shift := math.Frexp(frac)
	return Number{frac, exp + shift, true}
}

// Inf returns positive infinity.
func Inf() Number { return Float(math.Inf(1)) }

// BigFloat returns the Number nearest to x, or the absent one for nil.
func BigFloat(x *big.Float) Number {
	if x == nil {
		return Number{}
	}
	var mantissa big.Float
	exp := x.MantExp(&mantissa)
	frac, _ := mantissa.Float64()
	return Ldexp(frac, exp)
}

// Rat returns the Number nearest to x, or the absent one for nil.
func Rat(x *big.Rat) Number {
	if x == nil {
		return Number{}
	}
	return BigFloat(new(big.Float).SetPrec(mantissaBits).SetRat(x))
}

// ParseNumber reads a decimal number such as "2.7e+1760", "inf" or "-inf".
// The empty string gives the absent Number.
func ParseNumber(s string) (Number, error) {
	if s == "" {
		return Number{}, nil
	}
	if _, power, found := strings.Cut(strings.ToLower(s), "e"); found {
		if e, err := strconv.Atoi(power); err != nil || e > maxDecimalExponent || e < -maxDecimalExponent {
			return Number{}, fmt.Errorf("%q is not a number with an exponent within ±%d", s, maxDecimalExponent)
		}
	}
	x, _, err := big.ParseFloat(s, 10, mantissaBits, big.ToNearestEven)
	if err != nil || strings.ContainsAny(s, "pP") {
		return Number{}, fmt.Errorf("%q is not a number", s)
	}
	return BigFloat(x), nil
}

// IsZero reports whether n is absent, as the omitzero option of encoding/json
// asks. The number 0 is not absent.
func (n Number) IsZero() bool { return !n.present }

// Exists reports whether n is not absent.
func (n Number) Exists() bool { return n.present }

// IsInf reports whether n is an infinity.
func (n Number) IsInf() bool { return math.IsInf(n.frac, 0) }

// IsFinite reports whether n exists and is not an infinity.
func (n Number) IsFinite() bool { return n.present && !n.IsInf() }

// Sign returns -1, 0 or +1 as n is negative, 0 or absent, or positive.
func (n Number) Sign() int { return cmp.Compare(n.frac, 0) }

// Cmp returns -1, 0 or +1 as n is below, equal to or above m. An absent number counts as 0.
func (n Number) Cmp(m Number) int { return n.big().Cmp(m.big()) }

// Float64 returns the nearest float64: ±Inf past its range, and NaN if n is absent.
func (n Number) Float64() float64 {
	if !n.present {
		return math.NaN()
	}
	return math.Ldexp(n.frac, n.exp)
}

// Big returns n exactly, or nil if it is absent.
func (n Number) Big() *big.Float {
	if !n.present {
		return nil
	}
	return n.big()
}

func (n Number) big() *big.Float {
	x := big.NewFloat(n.frac)
	return x.SetMantExp(x, n.exp)
}

// Log10 returns the decimal logarithm: -Inf for 0, and NaN if n is negative or absent.
func (n Number) Log10() float64 {
	if !n.present || n.fitsFloat64() {
		return math.Log10(n.Float64())
	}
	return math.Log10(n.frac) + float64(n.exp)*(math.Ln2/math.Ln10)
}

// fitsFloat64 reports whether a float64 holds n exactly.
func (n Number) fitsFloat64() bool { return n.exp >= -1021 && n.exp <= 1024 }

// String returns n to 15 significant digits, or all the digits of an integer
// below 2^53; "inf" or "-inf"; or "" if it is absent.
func (n Number) String() string {
	if x := n.Float64(); x == math.Trunc(x) && n.exp >= 0 && math.Abs(x) < 1<<mantissaBits {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return n.Text(maxDigits)
}

// Text returns n to the given significant digits, as %g does.
func (n Number) Text(digits int) string {
	switch {
	case !n.present:
		return ""
	case n.IsInf() && n.frac > 0:
		return "inf"
	case n.IsInf():
		return "-inf"
	case n.fitsFloat64():
		return strconv.FormatFloat(n.Float64(), 'g', digits, 64)
	}
	mantissa, power := n.scientific(digits)
	return Rounded{Digits: trimZeros(mantissa), Power: power}.String()
}

// statistic rounds a p-value, the end of an interval or the like to statisticDigits, so that tables are the same on
// every processor.
func (n Number) statistic() Number {
	if rounded, err := ParseNumber(n.Text(statisticDigits)); err == nil {
		return rounded
	}
	return n // its exponent is too large to read back
}

// scientific returns the finite n as mantissa·10^power, with the given number of digits.
func (n Number) scientific(digits int) (mantissa string, power int) {
	decimals, shift := max(digits, 1)-1, 0
	text := strconv.FormatFloat(n.Float64(), 'e', decimals, 64)
	if !n.fitsFloat64() {
		// Scale first: big.Float.Text would expand every digit of a huge number.
		shift = int(float64(n.exp) * (math.Ln2 / math.Ln10))
		scale, _, _ := big.ParseFloat("1e"+strconv.Itoa(-shift), 10, 128, big.ToNearestEven)
		text = scale.Mul(scale, n.big()).Text('e', decimals)
	}
	mantissa, exponent, _ := strings.Cut(text, "e")
	power, _ = strconv.Atoi(exponent)
	return mantissa, power + shift
}

// MarshalJSON writes n without loss: null if it is absent, a JSON number where
// a float64 holds it, and else a string such as "inf" or "2.7e+1760".
func (n Number) MarshalJSON() ([]byte, error) {
	switch {
	case !n.present:
		return []byte("null"), nil
	case n.IsInf() || !n.fitsFloat64():
		return strconv.AppendQuote(nil, n.Text(18)), nil
	}
	return strconv.AppendFloat(nil, n.Float64(), 'g', -1, 64), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (n *Number) UnmarshalJSON(data []byte) (err error) {
	if string(data) == "null" {
		*n = Number{}
		return nil
	}
	*n, err = ParseNumber(strings.Trim(string(data), `"`))
	return err
}
