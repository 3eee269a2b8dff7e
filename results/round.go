package results

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"example.org/settle/results/internal/tablefmt"
)

const (
	defaultDigits = 6
	// People see a number in positional form if its power of ten is in this range.
	minPlainPower, maxPlainPower = -5, 8
)

// Round returns n to the given significant digits, with no zeros at the end
// of a fraction. It keeps every digit before the point of a number below 10^9.
func (n Number) Round(digits int) Rounded {
	if !n.IsFinite() {
		return Rounded{Digits: n.String()}
	}
	mantissa, power := n.scientific(digits)
	if power >= minPlainPower && power <= max(maxPlainPower, digits-1) {
		mantissa, power = n.fixed(digits-1-power), 0
	}
	return Rounded{Digits: trimZeros(mantissa), Power: power}
}

// RoundTo returns n rounded at the second significant digit of its standard
// error. With no error to go by, it keeps six digits.
func (n Number) RoundTo(stderr Number) Rounded {
	if !n.IsFinite() || !stderr.IsFinite() || stderr.Sign() <= 0 {
		return n.Round(defaultDigits)
	}
	_, errorPower := stderr.scientific(2)
	_, power := n.scientific(maxDigits)
	last := max(errorPower-1, power-maxDigits+1) // the power of ten of the last digit kept
	if largest := max(power, errorPower); largest < minPlainPower || largest > maxPlainPower {
		mantissa, power := n.scientific(power - last + 1)
		return Rounded{Digits: mantissa, Power: power}
	}
	if last > 0 {
		unit := math.Pow10(last)
		n = Float(math.Round(n.Float64()/unit) * unit)
	}
	return Rounded{Digits: n.fixed(-last)}
}

// fixed returns n with the given digits after the point, and no sign on a zero.
func (n Number) fixed(decimals int) string {
	text := strconv.FormatFloat(n.Float64(), 'f', max(decimals, 0), 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func trimZeros(decimal string) string {
	if !strings.Contains(decimal, ".") {
		return decimal
	}
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
}

// rounded returns the value of a numeric cell as people see it.
func (c Cell) rounded() Rounded {
	switch {
	case c.Kind == digitsKind:
		return Rounded{Digits: c.Text}
	case c.Kind == percentKind:
		percent := Ldexp(c.Value.frac*100, c.Value.exp)
		return percent.RoundTo(percent)
	case c.Error.Sign() > 0:
		return c.Value.RoundTo(c.Error)
	}
	return c.Value.Round(cmp.Or(c.Digits, defaultDigits))
}

// Rounded is a number as people read it: Digits·10^Power, where Digits is such as "-17.09" or "inf".
type Rounded = tablefmt.Rounded
