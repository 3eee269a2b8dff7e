package layout

import (
	"math"
	"slices"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/results"
)

// Axis is a linear, logarithmic or nominal scale with its range. A value's "place" is its coordinate on the axis:
// on a log axis that is its decimal logarithm, so that values too large for a float64 can be drawn.
type Axis struct {
	Label    string // markup
	Log      bool
	Integer  bool     // ticks stand at whole numbers only
	Dense    bool     // the labels of a vertical axis may stand as close as lines of text
	Names    []string // markup; if set, the values are indices in it
	Min, Max float64
	HasRange bool // Min and Max have been set
}

// Values of greater magnitude than 10^linearLimit have no place on a linear axis.
const linearLimit = 100

// An axis left to choose is logarithmic where its values span more than these multiples.
const (
	LogYMultiple = 25
	LogXMultiple = 200
)

// UseLog reports whether an axis for these values should be logarithmic. If no scale is asked for, it is so when
// the largest value is more than the given multiple of the smallest. A log axis cannot show 0, so where a value is
// 0 or less the others must also span 2.5 decades.
func UseLog(scale results.Scale, values []results.Number, multiple float64) bool {
	var logs Axis
	positive := true
	for _, v := range values {
		logs.Include(v.Log10())
		positive = positive && (!v.Exists() || v.Sign() > 0)
	}
	switch {
	case !logs.HasRange:
		return false
	case scale == results.Log || math.Abs(logs.Max) > linearLimit:
		return true
	}
	decades := logs.Max - logs.Min
	return scale == "" && decades > math.Log10(multiple) && (positive || decades > 2.5)
}

// Place returns where a number lies: ±Inf if it is off the scale, and NaN if it is absent.
func (a *Axis) Place(n results.Number) float64 {
	x := n.Float64()
	switch {
	case a.Log && n.Exists() && n.Sign() <= 0:
		return math.Inf(-1)
	case a.Log:
		return n.Log10()
	case math.Abs(x) > math.Pow10(linearLimit):
		return math.Inf(n.Sign())
	}
	return x
}

// PlaceFloat is Place for a float64.
func (a *Axis) PlaceFloat(x float64) float64 { return a.Place(results.Float(x)) }

// Include widens the range to hold the given places. It ignores those that are not finite.
func (a *Axis) Include(places ...float64) {
	for _, x := range places {
		if !numeric.Finite(x) {
			continue
		}
		if !a.HasRange {
			a.Min, a.Max, a.HasRange = x, x, true
		}
		a.Min, a.Max = min(a.Min, x), max(a.Max, x)
	}
}

// Pad widens the range at each end by a fraction of its length. A range of one value is first given a width.
func (a *Axis) Pad(below, above float64) {
	size := max(math.Abs(a.Min), math.Abs(a.Max))
	if span := a.Max - a.Min; span <= 1e-9*size || span < math.Pow10(-linearLimit) || a.Log && span < 1e-9 {
		half := 0.1 * size
		switch {
		case a.Log:
			half = 0.35
		case a.Integer || size < math.Pow10(-linearLimit):
			half = max(half, 1)
		}
		a.Min, a.Max = a.Min-half, a.Max+half
	}
	span := a.Max - a.Min
	a.Min, a.Max = a.Min-below*span, a.Max+above*span
}

// Value is the inverse of Place.
func (a *Axis) Value(place float64) results.Number {
	if !a.Log {
		return results.Float(place)
	}
	whole, fraction := math.Modf(place * math.Ln10 / math.Ln2)
	return results.Ldexp(math.Exp2(fraction), int(whole))
}

// Fix gives the axis the range that was asked for, if there is one and the scale has a place for it.
func (a *Axis) Fix(r results.Range) {
	if len(r) == 2 && a.Names == nil && numeric.Finite(a.Place(r[0])) && numeric.Finite(a.Place(r[1])) {
		// The slack keeps a value at the very end from being lost to rounding.
		slack := 1e-10 * (a.Place(r[1]) - a.Place(r[0]))
		a.Min, a.Max, a.HasRange = a.Place(r[0])-slack, a.Place(r[1])+slack, true
	}
}

// IsOutside reports whether a finite place lies outside the range.
func (a *Axis) IsOutside(place float64) bool {
	return numeric.Finite(place) && (place < a.Min || place > a.Max)
}

// SharedRange returns the range that holds those of some axes of one scale, and a fraction more at each end. It
// returns none if they differ in scale.
func SharedRange(axes []Axis, margin float64) results.Range {
	if len(axes) == 0 || slices.ContainsFunc(axes, func(a Axis) bool { return a.Log != axes[0].Log }) {
		return nil
	}
	all := Axis{Log: axes[0].Log}
	for _, a := range axes {
		all.Include(a.Min, a.Max)
	}
	all.Pad(margin, margin)
	return results.Range{all.Value(all.Min), all.Value(all.Max)}
}

// HorizontalAxis returns an x axis that holds the given values. It is never logarithmic if one is 0 or less.
func HorizontalAxis(label string, scale results.Scale, xs []float64, multiple float64) Axis {
	a := Axis{Label: label, Integer: true}
	var numbers []results.Number
	for _, x := range xs {
		numbers = append(numbers, results.Float(x))
		a.Integer = a.Integer && x == math.Trunc(x)
	}
	a.Log = UseLog(scale, numbers, multiple) && !slices.ContainsFunc(xs, func(x float64) bool { return x <= 0 })
	for _, n := range numbers {
		a.Include(a.Place(n))
	}
	a.Pad(0.04, 0.04)
	return a
}

// VerticalAxis returns a y axis whose scale suits the values, and whose range also holds the extremes, such as the
// ends of error bars. It leaves room for the arrows that mark values off the scale, and for arrows at the top if
// arrowsAbove is set.
func VerticalAxis(label string, scale results.Scale, values, extremes []results.Number, arrowsAbove bool) Axis {
	const plain, roomForArrow = 0.06, 0.16
	a := Axis{Label: label, Log: UseLog(scale, values, LogYMultiple)}
	below, above := plain, plain
	for _, v := range values {
		if math.IsInf(a.Place(v), -1) {
			below = roomForArrow
		}
		if math.IsInf(a.Place(v), 1) || arrowsAbove {
			above = roomForArrow
		}
	}
	for _, v := range slices.Concat(values, extremes) {
		a.Include(a.Place(v))
	}
	a.Pad(below, above)
	return a
}

// NominalAxis returns an axis with one slot for each name.
func NominalAxis(label string, names []string) Axis {
	return Axis{Label: label, Names: names, Integer: true, Dense: true, Min: -0.5,
		Max: float64(max(len(names), 1)) - 0.5, HasRange: true}
}

// fraction returns how far along the axis a place lies, from 0 to 1.
func (a *Axis) fraction(place float64) float64 { return (place - a.Min) / (a.Max - a.Min) }
