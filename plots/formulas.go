package plots

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.org/settle/results"
)

// shownIn returns what a figure shows along y: its formulas, or else its one quantity.
func shownIn(f results.Figure) []results.Formula {
	if len(f.YFormulas) > 0 {
		return f.YFormulas
	}
	of := string(cmp.Or(f.Of, results.Mean))
	return []results.Formula{{Text: of, Reads: []string{of}}}
}

// quantitiesIn returns the quantities that some formulas read.
func quantitiesIn(formulas ...results.Formula) (quantities []results.Quantity) {
	for _, f := range formulas {
		for _, name := range f.Reads {
			if name != results.TimeName && name != results.XName {
				quantities = append(quantities, results.Quantity(name))
			}
		}
	}
	return quantities
}

// bestValues returns the exact value, or else the simulated one, of each quantity that a formula reads.
func bestValues(f results.Formula, p results.Point) map[string]results.Number {
	values := map[string]results.Number{}
	for _, q := range quantitiesIn(f) {
		values[string(q)] = estimateOf(p, q).best()
	}
	return values
}

// evaluate returns a formula's value. That of an infinite quantity is infinite if the formula grows with it.
func evaluate(f results.Formula, p results.Point, values map[string]results.Number) (results.Number, error) {
	const hugeExponent, hugeDigits = 4000, 100
	finite, infinite := maps.Clone(values), ""
	for _, name := range f.Reads {
		if !values[name].Exists() {
			return results.Number{}, fmt.Errorf("its %s is not known", name)
		} else if values[name].IsInf() {
			finite[name], infinite = results.Ldexp(1, hugeExponent), cmp.Or(infinite, name)
		}
	}
	value, err := f.At(p, finite)
	switch {
	case err != nil || infinite == "":
		return value, err
	case math.Abs(value.Float64()) > math.Pow10(hugeDigits):
		return results.Float(math.Inf(value.Sign())), nil
	}
	return results.Number{}, fmt.Errorf("its %s is infinite", infinite)
}

// estimateThrough returns what is known of a formula at a point. Its exact value needs that of every quantity. Its
// simulated value, interval and bounds are those of the one quantity that has any, put through the formula. The
// error says why nothing is known.
func estimateThrough(f results.Formula, p results.Point) (e estimate, err error) {
	if f.At == nil {
		return estimateOf(p, results.Quantity(f.Text)), nil
	}
	exact, inner, varied := map[string]results.Number{}, estimate{}, ""
	for _, name := range f.Reads {
		known := estimateOf(p, results.Quantity(name))
		exact[name] = known.exact
		if cmp.Or(known.mean, known.atLeast, known.longest).Exists() && (varied == "" || !known.exact.Exists()) {
			inner, varied = known, name
		}
	}
	e.exact, err = evaluate(f, p, exact)
	through := func(value results.Number) results.Number {
		if !value.Exists() {
			return value
		}
		exact[varied] = value
		result, mistake := evaluate(f, p, exact)
		if !e.exact.Exists() {
			err = cmp.Or(mistake, errors.New("it falls as the "+varied+" rises, of which only a lower bound is known"))
		}
		return result
	}
	// A lower bound stays one only if the formula rises from there.
	bound := func(value results.Number) results.Number {
		if !value.Exists() || direction(through, value.Float64(), 2*value.Float64()+1) <= 0 {
			return results.Number{}
		}
		return through(value)
	}
	e.atLeast, e.longest = bound(inner.atLeast), bound(inner.longest)
	if e.mean = through(inner.mean); e.mean.Exists() && inner.intervalText() != "" {
		e.carryInterval(inner, through)
	}
	if cmp.Or(e.best(), e.atLeast, e.longest).Exists() {
		return e, nil
	}
	return e, err
}

// carryInterval maps the ends of an interval through a formula, which keeps its level if the formula is monotone
// between them. If it is not, the estimate gets no interval.
func (e *estimate) carryInterval(inner estimate, through func(results.Number) results.Number) {
	low, high := inner.interval.Low.Float64(), inner.interval.High.Float64()
	sign := direction(through, low, high)
	if sign == 0 && low < high {
		return
	}
	e.interval = inner.interval
	e.interval.Low, e.interval.High = through(inner.interval.Low), through(inner.interval.High)
	if sign < 0 {
		e.interval.Low, e.interval.High = e.interval.High, e.interval.Low
	}
	slope := (e.interval.High.Float64() - e.interval.Low.Float64()) / (high - low)
	e.stderr = results.Float(slope * inner.stderr.Float64())
	e.residual = results.Float(float64(sign) * inner.residual.Float64())
}

// direction is 1 if a function rises at every one of eight steps from low to high, -1 if it falls, and else 0.
func direction(f func(results.Number) results.Number, low, high float64) int {
	const steps = 8
	var signs []int
	before := f(results.Float(low))
	for i := 1.0; i <= steps; i++ {
		next := f(results.Float(low + (high-low)*i/steps))
		if !before.Exists() || !next.Exists() {
			return 0
		}
		signs, before = append(signs, next.Cmp(before)), next
	}
	if len(slices.Compact(signs)) > 1 {
		return 0
	}
	return signs[0]
}

// timeAxis places a time t at x = shift + scale·t.
type timeAxis struct{ shift, scale float64 }

func (a timeAxis) x(t float64) float64 { return a.shift + a.scale*t }

var errNotAffine = errors.New("it must shift the time, or multiply it by a number above 0, or both")

// timeAxisOf reads the shift and the scale from a distribution's formula for x, given the quantities that it reads.
func timeAxisOf(f *results.Formula, p results.Point, values map[string]results.Number) (timeAxis, error) {
	const far = 1 << 30
	var xs []float64
	times := []float64{0, far, 1, 2, 1001}
	for _, t := range times {
		values[results.TimeName] = results.Float(t)
		x, err := evaluate(*f, p, values)
		if err != nil {
			return timeAxis{}, err
		}
		xs = append(xs, x.Float64())
	}
	a := timeAxis{xs[0], (xs[1] - xs[0]) / far}
	if math.Abs(a.scale-1) < 1e-12 {
		a.scale = 1
	}
	for i, t := range times {
		if !(a.scale > 0 && math.Abs(a.x(t)-xs[i]) <= 1e-9*(math.Abs(a.shift)+a.scale*t)) {
			return a, errNotAffine
		}
	}
	return a, nil
}
