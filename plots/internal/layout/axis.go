package layout

import (
	"math"
	"slices"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/results"
)

// Axis is a scale with its range. A log axis holds decimal logarithms, so
// values past float64 have a place on it.
type Axis struct {
	Label    string // markup
	Log      bool
	Integer  bool     // ticks stand at whole numbers only
	Dense    bool     // the labels of a vertical axis may stand as close as lines of text
	Names    []string // markup; if set, the values are indices in it
	Min, Max float64
	HasRange bool // min and max hold something
}

// Values of greater magnitude than 10^linearLimit have no place on a linear axis.
const linearLimit = 100

// An axis left to choose is logarithmic where its values span more than these multiples.
const LogYMultiple, LogXMultiple = 25, 200

// UseLog chooses the scale for some values. Left to itself it takes the logarithm
// where all are positive and the largest is over the given multiple of the smallest. A 0,
// which then needs an arrow, gives way only to values that a linear scale would flatten.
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

func (a *Axis) PlaceFloat(x float64) float64 { return a.Place(results.Float(x)) }

// Include widens the range to hold the finite ones among some places.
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

// Pad adds shares of the range below and above it, and gives an empty range a width.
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

// HorizontalAxis holds the given values. It is never
// logarithmic if that would lose one of them.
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

// VerticalAxis takes its scale from the values, and holds the extremes too. It leaves
// room for the arrows of values off the scale, and for others above if asked.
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

// NominalAxis has a slot for each name.
func NominalAxis(label string, names []string) Axis {
	return Axis{Label: label, Names: names, Integer: true, Dense: true, Min: -0.5, Max: float64(max(len(names), 1)) - 0.5, HasRange: true}
}

func (a *Axis) fraction(place float64) float64 { return (place - a.Min) / (a.Max - a.Min) }
