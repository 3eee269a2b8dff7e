package plots

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"example.org/settle/results"
)

// values returns one figure of each reading.
func (tr track) values(of func(reading) results.Number) (values []results.XY) {
	for _, r := range tr.readings {
		values = append(values, results.XY{X: r.x, Y: of(r)})
	}
	return values
}

// drawLines draws the exact curve, the fit, and a guide through the simulated means that the fit leaves out.
func (g *growth) drawLines(c *xyPanel, tr track) {
	if g.words != nil {
		return
	}
	unfitted := tr
	if tr.fit != nil {
		const segments = 48
		var fitted []results.XY
		first, last := tr.fit.from, tr.readings[len(tr.readings)-1].x
		for i := range segments + 1 {
			x := first + (last-first)*float64(i)/segments
			if c.x.log {
				x = first * math.Pow(last/first, float64(i)/segments)
			}
			fitted = append(fitted, results.XY{X: x, Y: tr.fit.at(x)})
		}
		c.line(tr.look, fitted, dataLine, dotted...)
		c.note(fitRank, g.fitLabel(), g.keyLook().line(nil, dataLine, dotted...))
		unfitted.readings = slices.DeleteFunc(slices.Clone(tr.readings), func(r reading) bool { return r.x > first })
	}
	if unfitted.isUnsolved() {
		guide := tr.look
		guide.colour.A = 110
		c.line(guide, unfitted.values(reading.best), hairline)
	}
	c.line(tr.look, tr.values(func(r reading) results.Number { return r.exact }), dataLine)
}

// fitLabel gives the range of the fits, where they leave out small sizes, and the method of their intervals.
func (g *growth) fitLabel() string {
	fitted := slices.DeleteFunc(slices.Clone(g.tracks), func(tr track) bool { return tr.fit == nil })
	starts := distinct(fitted, func(tr track) float64 { return tr.fit.from })
	switch {
	case !slices.ContainsFunc(fitted, func(tr track) bool { return tr.fit.from > tr.readings[0].x }):
		return "fit, exponent with " + fitMethod
	case len(starts) == 1:
		return fmt.Sprintf("fit for %s ≥ %.15g, ± %s", paramLabel(g.param), starts[0], fitMethod)
	}
	return fmt.Sprintf("fit for larger %s, ± %s", paramLabel(g.param), fitMethod)
}

func (g *growth) drawCurves(c *xyPanel) {
	labels := distinct(g.Curves, func(curve results.Curve) string { return curve.Label })
	for _, curve := range g.Curves {
		own, key := look{colour: keyGrey}, look{colour: keyGrey}
		if tr := g.owner(curve); tr != nil && len(g.tracks) > 1 {
			own = tr.look
		}
		if !slices.ContainsFunc(g.Curves, func(other results.Curve) bool { return other.Label == curve.Label && g.owner(other) != g.owner(curve) }) {
			key = own
		}
		dashes := formulaDashes[slices.Index(labels, curve.Label)%len(formulaDashes)]
		c.line(own, curve.Values, thinLine, dashes...)
		if alone := c.points(c.isolated(curve.Values)); len(alone) > 0 { // no line shows these
			c.marks = append(c.marks, own.scatter(alone, dash{}, markerRadius))
		}
		c.offScale(own, look{colour: keyGrey}, curve.Values)
		c.note(formulaRank, curve.Label, key.line(nil, thinLine, dashes...))
	}
}

// drawValues draws a track's markers, and returns its swatch.
func (g *growth) drawValues(c *xyPanel, tr track) plot.Thumbnailer {
	var swatch []plot.Thumbnailer
	if tr.isSimulated() {
		g.drawSimulated(c, tr)
		swatch = append(swatch, tr.rings(nil))
	} else {
		swatch = append(swatch, tr.dots(nil))
	}
	joined := g.drawExact(c, tr)
	switch {
	case tr.fit != nil:
		swatch = slices.Insert(swatch, 0, plot.Thumbnailer(tr.line(nil, dataLine, dotted...)))
	case joined:
		swatch = slices.Insert(swatch, 0, plot.Thumbnailer(tr.line(nil, dataLine)))
	}
	return together(swatch)
}

// drawSimulated crosses out a mean with no interval, lest it pass for one whose marker hides the interval.
func (g *growth) drawSimulated(c *xyPanel, tr track) {
	key, bars := g.keyLook(), errorBars{look: tr.look}
	var unbounded []results.XY
	for _, r := range tr.readings {
		if text, x := r.intervalText(), c.x.placeFloat(r.x); text != "" && finite(x) {
			bars.bars = append(bars.bars, errorBar{x, c.y.place(r.interval.Low), c.y.place(r.interval.High)})
			c.note(simulatedRank, "simulated, "+literal(text), errorBars{look: key}, key.rings(nil))
		} else if r.mean.Exists() {
			unbounded = append(unbounded, results.XY{X: r.x, Y: r.mean})
			c.note(simulatedRank, "simulated, no interval", key.rings(nil), key.crosses(nil))
		}
	}
	means, bounds := tr.values(func(r reading) results.Number { return r.mean }), tr.values(func(r reading) results.Number { return r.atLeast })
	arrows := c.points(bounds)
	c.marks = append(c.marks, bars, crowded(tr.rings(c.points(means))), tr.crosses(c.points(unbounded)), tr.scatter(arrows, arrow(1), 0), tr.rings(arrows))
	if len(arrows) > 0 {
		c.note(boundRank, "lower bound: unfinished trials", lowered(key.scatter(nil, arrow(1), 0), 2.5), lowered(key.rings(nil), 2.5))
	}
	c.offScale(tr.look, key, slices.Concat(means, bounds))
}

// drawExact marks the exact values that neither a simulated marker nor a line
// shows, and reports whether a line joins any.
func (g *growth) drawExact(c *xyPanel, tr track) (joined bool) {
	key, exact := g.keyLook(), tr.values(func(r reading) results.Number { return r.exact })
	var unmarked []results.XY
	for i, r := range tr.readings {
		if !r.mean.Exists() && r.exact.Exists() {
			unmarked = append(unmarked, exact[i])
		}
	}
	alone := c.isolated(exact)
	if g.words != nil {
		alone = exact
	}
	if joined = len(c.points(exact)) > len(c.points(alone)); joined {
		c.note(exactRank, "exact", key.line(nil, dataLine))
	}
	if dots := append(c.marked(unmarked), c.points(alone)...); len(dots) > 0 {
		c.marks = append(c.marks, tr.dots(dots))
		c.note(exactRank, "exact", key.dots(nil))
	}
	c.offScale(tr.look, key, exact)
	return joined
}

func (tr track) hasInterval() bool {
	return slices.ContainsFunc(tr.readings, func(r reading) bool { return r.intervalText() != "" })
}
