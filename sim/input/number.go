package input

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// Decimal is a number as it was printed.
type Decimal struct {
	Value *big.Rat
	Text  string   // with a plain minus and a decimal point, and the digits as printed: "12.10"
	Unit  *big.Rat // of the last digit printed: 1/100 for 12.10; 0 for a fraction such as 9/4, which is exact
}

const maxDigits, maxExponent = 20_000, 100_000

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	decimalPattern  = lazyPattern(`^([-+]?\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$`)
	fractionPattern = lazyPattern(`^([-+]?\d+) */ *(\d+)$`)
)

// ParseNumber reads a decimal such as 0.3 or 1e6, or a fraction such as 1/3, exactly.
func ParseNumber(text string) (Decimal, error) {
	if len(text) > maxDigits {
		return Decimal{}, fmt.Errorf("a number has more than the limit of %d digits", maxDigits)
	}
	plain := plainNumber(strings.TrimSpace(text))
	if m := fractionPattern().FindStringSubmatch(plain); m != nil {
		top, _ := new(big.Int).SetString(m[1], 10)
		if bottom, _ := new(big.Int).SetString(m[2], 10); bottom.Sign() != 0 {
			return Decimal{new(big.Rat).SetFrac(top, bottom), plain, new(big.Rat)}, nil
		}
	}
	if m := decimalPattern().FindStringSubmatch(plain); m != nil {
		if digits, ok := new(big.Int).SetString(m[1]+m[2], 10); ok {
			exponent, _ := strconv.Atoi(m[3]) // 0 if absent, and clamped if huge
			if exponent < -maxExponent || exponent > maxExponent {
				return Decimal{}, fmt.Errorf("the exponent of %q is past the limit of %d", text, maxExponent)
			}
			unit, _ := new(big.Rat).SetString("1e" + strconv.Itoa(exponent-len(m[2])))
			value := new(big.Rat).SetInt(digits)
			return Decimal{value.Mul(value, unit), plain, unit}, nil
		}
	}
	return Decimal{}, fmt.Errorf("%q is not a number such as 3, -0.5, 1e6 or 1/3", text)
}

// typeset maps the minus signs of typeset numbers, and drops the fixed spaces that group their digits.
var typeset = strings.NewReplacer("−", "-", "–", "-", "\u00a0", "", "\u202f", "", "\u2009", "")

// plainNumber also narrows full-width digits.
func plainNumber(text string) string { return typeset.Replace(width.Fold.String(text)) }

// FormatNumber spells x exactly: as a decimal where it has one, and else as a fraction.
func FormatNumber(x *big.Rat) string {
	if digits, exact := x.FloatPrec(); exact {
		return x.FloatString(digits)
	}
	return x.RatString()
}
