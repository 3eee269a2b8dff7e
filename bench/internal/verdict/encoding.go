package verdict

import (
	"math"

	"example.org/settle/results"
	"example.org/settle/sim"
)

// The tests work on the whole numbers of a tally. Where those stand for the values of an
// observed expression, what goes in is converted to them, and what comes out is converted back.

// axis converts a quantity between the two.
type axis struct {
	results.Encoding
	squared bool // it is a variance
}

func axisOf(p results.Point, of results.Quantity) axis {
	return axis{p.Encoding, of == results.Variance}
}

// unit is the length of a step of 1 among the tally's numbers.
func (a axis) unit() float64 {
	if a.squared {
		return a.Unit() * a.Unit()
	}
	return a.Unit()
}

func (a axis) value(index float64) float64 {
	if a.squared {
		return index * a.unit()
	}
	return a.Value(index)
}

func (a axis) index(value float64) float64 {
	if a.squared {
		return value / a.unit()
	}
	return a.Index(value)
}

// size is what an error of a mean is taken relative to, among the tally's numbers. That is the mean itself
// or, where values may be negative and so cancel, their root mean square.
func (a axis) size(mean, variance float64) float64 {
	if a.Floor == 0 || a.squared {
		return mean
	}
	return math.Hypot(mean+float64(a.Floor), math.Sqrt(variance))
}

// indexedLaw returns the law of the numbers that a point's tally holds, or nil.
func indexedLaw(p results.Point) *results.Law {
	if p.Encoding.IsPlain() || p.Law == nil || !p.Law.Mean.Exists() {
		return p.Law
	}
	law, mean := *p.Law, max(0, p.Encoding.Index(p.Law.Mean.Float64()))
	law.Mean, law.Variance = results.Float(mean), results.Float(axisOf(p, results.Variance).index(law.Variance.Float64()))
	if mean > 0 {
		law.RelativeError = (law.RelativeError + rounding) * (1 - float64(p.Encoding.Floor)/mean)
	}
	return &law
}

// decode converts the figures of a comparison to the values that they stand for.
func decode(c *results.Comparison, s results.Encoding) {
	if s.IsPlain() {
		return
	}
	for _, quantile := range []*results.Number{&c.Median, &c.P99} {
		if quantile.Float64() >= sim.ExactBelow { // the middle of a wide bin may be no value at all
			*quantile = results.Number{}
		}
	}
	for _, figure := range []*results.Number{&c.Mean, &c.Interval.Low, &c.Interval.High, &c.Median, &c.P99, &c.Max} {
		if figure.Exists() {
			*figure = results.Float(s.Value(figure.Float64()))
		}
	}
	if c.StdErr.Exists() {
		c.StdErr = results.Float(c.StdErr.Float64() * s.Unit())
	}
}

// noSpreadNote is for a quantity other than the time on which all trials agree.
func noSpreadNote(p results.Point, tally *sim.Histogram) string {
	return "every trial gave " + results.Float(p.Encoding.Value(float64(tally.Max()))).Text(12) +
		", so there is no spread to make an interval from"
}
