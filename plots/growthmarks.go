package plots

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// values returns one figure of each reading.
func (tr growthSeries) values(of func(estimate) results.Number) (values []results.XY) {
	for _, r := range tr.estimates {
		values = append(values, results.XY{X: r.x, Y: of(r)})
	}
	return values
}

// drawLines draws the exact curve, the fit, and a guide through the simulated means that the fit leaves out.
func (g *growth) drawLines(c *layout.XYPanel, tr growthSeries) {
	if g.words != nil {
		return
	}
	unfitted := tr
	if tr.fit != nil {
		const segments = 48
		var fitted []results.XY
		first, last := tr.fit.From, tr.estimates[len(tr.estimates)-1].x
		for i := range segments + 1 {
			x := first + (last-first)*float64(i)/segments
			if c.X.Log {
				x = first * math.Pow(last/first, float64(i)/segments)
			}
			fitted = append(fitted, results.XY{X: x, Y: tr.fit.At(x)})
		}
		c.Line(tr.Pen, fitted, layout.DataLine, layout.Dotted...)
		c.AddKey(layout.FitRank, g.fitLabel(), g.keyPen().Line(nil, layout.DataLine, layout.Dotted...))
		unfitted.estimates = slices.DeleteFunc(slices.Clone(tr.estimates), func(r estimate) bool { return r.x > first })
	}
	if unfitted.isUnsolved() {
		guide := tr.Pen
		guide.Colour.A = 110
		c.Line(guide, unfitted.values(estimate.best), layout.Hairline)
	}
	c.Line(tr.Pen, tr.values(func(r estimate) results.Number { return r.exact }), layout.DataLine)
}

// fitLabel gives the range of the fits, where they leave out small sizes, and the method of their intervals.
func (g *growth) fitLabel() string {
	fitted := slices.DeleteFunc(slices.Clone(g.series), func(tr growthSeries) bool { return tr.fit == nil })
	starts := series.Distinct(fitted, func(tr growthSeries) float64 { return tr.fit.From })
	switch {
	case !slices.ContainsFunc(fitted, func(tr growthSeries) bool { return tr.fit.From > tr.estimates[0].x }):
		return "fit, exponent with " + numeric.FitMethod
	case len(starts) == 1:
		return fmt.Sprintf("fit for %s ≥ %.15g, ± %s", series.ParamLabel(g.param), starts[0], numeric.FitMethod)
	}
	return fmt.Sprintf("fit for larger %s, ± %s", series.ParamLabel(g.param), numeric.FitMethod)
}

func (g *growth) drawCurves(c *layout.XYPanel) {
	labels := series.Distinct(g.Curves, func(curve results.Curve) string { return curve.Label })
	for _, curve := range g.Curves {
		own, key := layout.Pen{Colour: layout.KeyGrey}, layout.Pen{Colour: layout.KeyGrey}
		if tr := g.owner(curve); tr != nil && len(g.series) > 1 {
			own = tr.Pen
		}
		if !slices.ContainsFunc(g.Curves, func(other results.Curve) bool { return other.Label == curve.Label && g.owner(other) != g.owner(curve) }) {
			key = own
		}
		dashes := layout.FormulaDashes[slices.Index(labels, curve.Label)%len(layout.FormulaDashes)]
		c.Line(own, curve.Values, layout.ThinLine, dashes...)
		if alone := c.Points(c.Isolated(curve.Values)); len(alone) > 0 { // no line shows these
			c.Marks = append(c.Marks, own.Scatter(alone, layout.Dash{}, layout.MarkerRadius))
		}
		c.OffScale(own, layout.Pen{Colour: layout.KeyGrey}, curve.Values)
		c.AddKey(layout.FormulaRank, curve.Label, key.Line(nil, layout.ThinLine, dashes...))
	}
}

// drawValues draws a track's markers, and returns its swatch.
func (g *growth) drawValues(c *layout.XYPanel, tr growthSeries) plot.Thumbnailer {
	var swatch []plot.Thumbnailer
	if tr.isSimulated() {
		g.drawSimulated(c, tr)
		swatch = append(swatch, tr.Hollow(nil))
	} else {
		swatch = append(swatch, tr.Filled(nil))
	}
	joined := g.drawExact(c, tr)
	switch {
	case tr.fit != nil:
		swatch = slices.Insert(swatch, 0, plot.Thumbnailer(tr.Line(nil, layout.DataLine, layout.Dotted...)))
	case joined:
		swatch = slices.Insert(swatch, 0, plot.Thumbnailer(tr.Line(nil, layout.DataLine)))
	}
	return layout.Overlay(swatch)
}

// drawSimulated crosses out a mean with no interval, lest it pass for one whose marker hides the interval.
func (g *growth) drawSimulated(c *layout.XYPanel, tr growthSeries) {
	key, bars := g.keyPen(), layout.ErrorBars{Pen: tr.Pen}
	var unbounded []results.XY
	for _, r := range tr.estimates {
		if text, x := r.intervalText(), c.X.PlaceFloat(r.x); text != "" && numeric.Finite(x) {
			bars.Bars = append(bars.Bars, layout.ErrorBar{X: x, Low: c.Y.Place(r.interval.Low), High: c.Y.Place(r.interval.High)})
			c.AddKey(layout.SimulatedRank, "simulated, "+typeset.Literal(text), layout.ErrorBars{Pen: key}, key.Hollow(nil))
		} else if r.mean.Exists() {
			unbounded = append(unbounded, results.XY{X: r.x, Y: r.mean})
			c.AddKey(layout.SimulatedRank, "simulated, no interval", key.Hollow(nil), key.Crosses(nil))
		}
	}
	means, bounds := tr.values(func(r estimate) results.Number { return r.mean }), tr.values(func(r estimate) results.Number { return r.atLeast })
	arrows := c.Points(bounds)
	c.Marks = append(c.Marks, bars, layout.ShrinkIfCrowded(tr.Hollow(c.Points(means))), tr.Crosses(c.Points(unbounded)), tr.Scatter(arrows, layout.Arrow(1), 0), tr.Hollow(arrows))
	if len(arrows) > 0 {
		c.AddKey(layout.BoundRank, "lower bound: unfinished trials", layout.Lowered(key.Scatter(nil, layout.Arrow(1), 0), 2.5), layout.Lowered(key.Hollow(nil), 2.5))
	}
	c.OffScale(tr.Pen, key, slices.Concat(means, bounds))
}

// drawExact marks the exact values that neither a simulated marker nor a line
// shows, and reports whether a line joins any.
func (g *growth) drawExact(c *layout.XYPanel, tr growthSeries) (joined bool) {
	key, exact := g.keyPen(), tr.values(func(r estimate) results.Number { return r.exact })
	var unmarked []results.XY
	for i, r := range tr.estimates {
		if !r.mean.Exists() && r.exact.Exists() {
			unmarked = append(unmarked, exact[i])
		}
	}
	alone := c.Isolated(exact)
	if g.words != nil {
		alone = exact
	}
	if joined = len(c.Points(exact)) > len(c.Points(alone)); joined {
		c.AddKey(layout.ExactRank, "exact", key.Line(nil, layout.DataLine))
	}
	if dots := append(c.MarkerPoints(unmarked), c.Points(alone)...); len(dots) > 0 {
		c.Marks = append(c.Marks, tr.Filled(dots))
		c.AddKey(layout.ExactRank, "exact", key.Filled(nil))
	}
	c.OffScale(tr.Pen, key, exact)
	return joined
}

func (tr growthSeries) hasInterval() bool {
	return slices.ContainsFunc(tr.estimates, func(r estimate) bool { return r.intervalText() != "" })
}
