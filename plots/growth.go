package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
	"example.org/settle/results/fit"
)

// growthChart draws a quantity against a parameter, with a series for each setting of the other parameters. A
// second panel shows the residuals if they are asked for, or if a fifth of the simulated means have one.
func growthChart(t layout.Theme, figure results.Figure) (chart, error) {
	g, err := newGrowth(t, figure)
	if err != nil {
		return chart{}, err
	}
	asked := asksForResiduals(figure)
	if asked {
		g.findResiduals()
	}
	c := chart{data: g.table()}
	c.addNote("%s", series.SharedNote(figure.Points))
	g.noteMissingValues(&c)
	main := &layout.XYPanel{Panel: &layout.Panel{Height: t.PanelHeight()}}
	if !g.setAxes(main.Panel) {
		return c.empty(t, main.X.Label, main.Y.Label, "no values to draw"), nil
	}

	var values []results.XY
	for _, s := range g.series {
		c.seriesLabels = append(c.seriesLabels, s.Label())
		values = append(values, s.values(func(e estimate) results.Number { return cmp.Or(e.best(), e.atLeast, e.longest) })...)
	}
	c.fixRanges(main.Panel, figure, values)
	var names layout.Legend
	for _, s := range g.series {
		g.drawLines(main, s)
	}
	g.drawCurves(main)
	for _, s := range g.series {
		names.Add(g.seriesLabel(s), g.drawValues(main, s))
	}
	c.Stacks = [][]*layout.Panel{{main.Panel}}
	residuals, means := g.residualCount()
	if residuals > 0 && (asked || figure.Residuals == nil && 5*residuals >= means) {
		main.SharesX = true
		c.Stacks[0] = append(c.Stacks[0], g.residualPanel(main, max(0.3*main.Height, 5*t.Em())))
		if !g.relative {
			c.addNote("The lower panel gives residuals in standard errors, over the band that should hold %s of them.",
				numeric.LevelText)
		}
	}
	g.noteMethods(&c)
	if g.relative && residuals > 0 {
		c.addNote("The lower panel gives each value over its formula or fit, less 1.")
	}
	if asked && residuals < len(values) {
		c.addNote("%d of %d points have no residual.", len(values)-residuals, len(values))
	}
	g.noteMissingFits(&c)
	c.noteScale("y", figure.YScale, main.Y)
	c.Names, c.Key = names, main.SortedKey()
	switch {
	case slices.ContainsFunc(g.series, growthSeries.isSearched):
		c.addNote("The longest run found is a lower bound on the worst case.")
		if time, isMean := strings.CutPrefix(g.yLabel(), "mean time"); isMean {
			main.Y.Label = cmp.Or(g.YLabel, "time"+time)
			for i, e := range c.Key {
				if e.Label == "simulated" || e.Label == "exact" {
					c.Key[i].Label += " mean"
				}
			}
		}
	case len(names) > 0 && len(c.Key) == 1 && c.Key[0].Label == "simulated":
		c.Key = nil // beside the names, it would read as one more series
		c.addNote("The values are simulated.")
	case len(names) > 0 && !slices.ContainsFunc(g.series, growthSeries.isSimulated):
		// Beside the names, an entry for exact values would read as one more series.
		if figure.YLabel == "" && !hasFormulas(figure) {
			main.Y.Label = "exact " + main.Y.Label
		} else {
			c.addNote("The values are exact.")
		}
		c.Key = slices.DeleteFunc(c.Key, func(e layout.Entry) bool { return e.Label == "exact" })
	}
	return c, nil
}

// setAxes sizes the axes to hold every value, interval, fit and formula. It reports whether there is anything to
// draw.
func (g *growth) setAxes(p *layout.Panel) bool {
	var values, extremes []results.Number
	for _, s := range g.series {
		for _, e := range s.estimates {
			values = append(values, e.exact, e.mean, e.atLeast, e.longest)
			extremes = append(extremes, e.interval.Low, e.interval.High, s.fit.At(e.x))
		}
	}
	for _, curve := range g.Curves {
		for _, v := range curve.Values {
			extremes = append(extremes, v.Y)
		}
	}
	if len(g.series) == 0 {
		values = extremes
	}
	p.Y = layout.VerticalAxis(cmp.Or(g.YLabel, g.yLabel()),
		g.YScale, values, extremes, slices.ContainsFunc(g.series, growthSeries.hasLowerBound))
	p.X = g.xAxis(p.Y.Log)
	return slices.ContainsFunc(slices.Concat(values, extremes), results.Number.Exists)
}

// yLabel names what the y axis shows. Where that is several things, the legend names each.
func (g *growth) yLabel() string {
	switch ys := shownIn(g.Figure); {
	case len(ys) == 1 && ys[0].At == nil:
		return series.QuantityLabel(results.Quantity(ys[0].Text), g.Points)
	case len(ys) == 1:
		return series.FormulaLabel(ys[0])
	case slices.ContainsFunc(ys, func(y results.Formula) bool { return y.At != nil || y.Text == string(results.Variance) }):
		return "value"
	}
	return series.TimeLabel("time", g.Points)
}

// variable names what lies along x, in a fit's formula.
func (g *growth) variable() string {
	if g.XFormula != nil {
		return "$x$"
	}
	return series.ParamLabel(g.param)
}

// noteMethods says in the caption how the intervals and the fits were made.
func (g *growth) noteMethods(c *chart) {
	var methods []string
	for _, s := range g.series {
		methods = append(methods, series.Distinct(s.estimates, estimate.intervalText)...)
	}
	methods = slices.DeleteFunc(series.Distinct(methods, strings.TrimSpace), func(m string) bool { return m == "" })
	if len(methods) > 0 {
		c.addNote("Error bars: %s. A marker hides an interval smaller than itself.", strings.Join(methods, "; "))
	}
	if slices.ContainsFunc(g.series, func(s growthSeries) bool { return s.fit != nil }) {
		c.addNote("The ± of a fit is its %s.", fit.Method)
	}
}

// noteMissingValues names the points at which a formula along an axis has no value.
func (g *growth) noteMissingValues(c *chart) {
	if len(g.unplaced) > 0 {
		c.addNote("Not shown, since x has no value: %s.", listSome(series.Distinct(g.unplaced, strings.TrimSpace)))
	}
	for _, s := range g.series {
		var places []string
		var cause error
		for _, e := range s.estimates {
			if len(g.YFormulas) > 0 && !cmp.Or(e.best(), e.atLeast, e.longest).Exists() {
				places, cause = append(places, e.typed), cmp.Or(cause, e.missing, errors.New("it is not known"))
			}
		}
		if len(places) > 0 {
			c.addNote("Not shown: %s at %s = %s, since %v.", cmp.Or(s.Name(), s.y.Text), g.param, listSome(places), cause)
		}
	}
}

func (s growthSeries) isSimulated() bool {
	return slices.ContainsFunc(s.estimates, func(e estimate) bool { return e.mean.Exists() || e.atLeast.Exists() })
}

func (s growthSeries) isSearched() bool {
	return slices.ContainsFunc(s.estimates, func(e estimate) bool { return e.longest.Exists() })
}

// drawLongest draws the longest runs found as arrows, since the worst case lies at or above them.
func (g *growth) drawLongest(c *layout.XYPanel, s growthSeries) {
	key, longest := g.keyPen(), s.values(func(e estimate) results.Number { return e.longest })
	if !s.unjoined {
		c.Line(s.Pen, longest, layout.Hairline)
	}
	c.Marks = append(c.Marks, s.Scatter(c.Points(longest), layout.Arrow(1), 0), s.Filled(c.Points(longest)))
	c.AddKey(layout.BoundRank, "longest run found",
		layout.Lowered(key.Scatter(nil, layout.Arrow(1), 0), 2.5), layout.Lowered(key.Filled(nil), 2.5))
	c.OffScale(s.Pen, key, longest)
}

func (s growthSeries) hasLowerBound() bool {
	return slices.ContainsFunc(s.estimates, func(e estimate) bool { return e.atLeast.Exists() || e.longest.Exists() })
}

// xAxis returns the x axis. If the y axis is logarithmic and the series follow power laws, it prefers a log scale
// too, because a power law is a straight line on log-log axes.
func (g *growth) xAxis(logY bool) layout.Axis {
	label := cmp.Or(g.XLabel, series.ParamLabel(g.param))
	if g.XFormula != nil {
		label = cmp.Or(g.XLabel, series.FormulaLabel(*g.XFormula))
	}
	if g.words != nil {
		return layout.NominalAxis(label, series.WordLabels(g.words))
	}
	var xs []float64
	multiple, powerLaws := float64(layout.LogXMultiple), 0
	for _, s := range g.series {
		for _, e := range s.estimates {
			if xs = append(xs, e.x); e.across.Low.IsFinite() && e.across.High.IsFinite() && e.across.Low.Sign() > 0 {
				xs = append(xs, e.across.Low.Float64(), e.across.High.Float64())
			}
		}
		if f := cmp.Or(s.fit, fit.Of("", s.observations())); f != nil && f.Form != results.Exponential {
			powerLaws++
		} else if f != nil {
			multiple = math.Inf(1)
		}
	}
	if logY && powerLaws > 0 && numeric.Finite(multiple) && (g.param == series.SizeParam && g.XFormula == nil || g.Fit != "") {
		multiple = 3
	}
	for _, curve := range g.Curves {
		for _, v := range curve.Values {
			xs = append(xs, v.X)
		}
	}
	return layout.HorizontalAxis(label, g.XScale, xs, multiple)
}

// seriesLabel names a series in the legend, followed by its fitted formula if it has one.
func (g *growth) seriesLabel(s growthSeries) string {
	if s.fit == nil {
		return s.Label()
	}
	return strings.TrimPrefix(s.Label()+": "+fitFormula(s.fit, g.variable()), ": ")
}

// noteMissingFits names the series that lack the fit that was asked for.
func (g *growth) noteMissingFits(c *chart) {
	var unfitted []string
	for _, s := range g.series {
		if s.fit == nil && asksForFit(g.Figure) {
			unfitted = append(unfitted, cmp.Or(s.Name(), s.Points[0].Model))
		}
	}
	if len(unfitted) > 0 {
		c.addNote("No fit, which needs %d finite values above 0, for %s.", fit.MinPoints, listSome(unfitted))
	}
}

// keyPen returns the pen for legend entries that apply to every series: grey, unless there is only one series.
func (g *growth) keyPen() layout.Pen {
	if len(g.series) == 1 && !g.hasPeers {
		return g.series[0].Pen
	}
	return layout.Pen{Colour: layout.KeyGrey}
}

// fitFormula writes a fit as markup, such as n^{2.01 ± 0.03}, with the given name for the variable.
func fitFormula(f *fit.Fit, variable string) string {
	if !f.HasInterval() {
		return "growth unclear"
	}
	rate, margin := f.Rounded()
	b := typeset.NumberMarkup(rate) + "\u00a0±\u00a0" + typeset.NumberMarkup(margin)
	return fmt.Sprintf(map[results.Fit]string{
		results.PowerLaw:    "%[2]s^{%[1]s}",
		results.Exponential: "e^{(%s)\u00a0%s}",
		results.Logarithmic: "(%s)\u00a0ln\u00a0%s",
		results.NLogN:       "(%s)\u00a0%s\u00a0ln\u00a0%[2]s",
	}[f.Form], b, variable)
}

// values returns the series as a curve, taking y from each estimate with the given function.
func (s growthSeries) values(of func(estimate) results.Number) (values []results.XY) {
	for _, e := range s.estimates {
		values = append(values, results.XY{X: e.x, Y: of(e)})
	}
	return values
}

// drawLines draws the exact curve, the fit, and a guide through the simulated means that the fit leaves out.
func (g *growth) drawLines(c *layout.XYPanel, s growthSeries) {
	if g.words != nil {
		return
	}
	unfitted := s
	if s.fit != nil {
		const segments = 48
		var fitted []results.XY
		first, last := s.fit.From, s.estimates[len(s.estimates)-1].x
		for i := range segments + 1 {
			x := first + (last-first)*float64(i)/segments
			if c.X.Log {
				x = first * math.Pow(last/first, float64(i)/segments)
			}
			fitted = append(fitted, results.XY{X: x, Y: s.fit.At(x)})
		}
		c.Line(s.Pen, fitted, layout.DataLine, layout.Dotted...)
		c.AddKey(layout.FitRank, g.fitLabel(), g.keyPen().Line(nil, layout.DataLine, layout.Dotted...))
		unfitted.estimates = slices.DeleteFunc(slices.Clone(s.estimates), func(e estimate) bool { return e.x > first })
	}
	if s.unjoined {
		return
	}
	if unfitted.isUnsolved() {
		guide := s.Pen
		guide.Colour.A = 110
		c.Line(guide, unfitted.values(estimate.best), layout.Hairline)
	}
	c.Line(s.Pen, s.values(func(e estimate) results.Number { return e.exact }), layout.DataLine)
}

// fitLabel gives the range of the fits, where they leave out small sizes.
func (g *growth) fitLabel() string {
	fitted := slices.DeleteFunc(slices.Clone(g.series), func(s growthSeries) bool { return s.fit == nil })
	starts := series.Distinct(fitted, func(s growthSeries) float64 { return s.fit.From })
	switch {
	case !slices.ContainsFunc(fitted, func(s growthSeries) bool { return s.fit.From > s.estimates[0].x }):
		return "fit"
	case len(starts) == 1:
		return fmt.Sprintf("fit for %s ≥ %.15g", g.variable(), starts[0])
	}
	return "fit for larger " + g.variable()
}

// drawCurves draws the user's formulas as dashed lines, each in the colour of the series that it belongs to.
func (g *growth) drawCurves(c *layout.XYPanel) {
	labels := series.Distinct(g.Curves, func(curve results.Curve) string { return curve.Label })
	for _, curve := range g.Curves {
		own, key := layout.Pen{Colour: layout.KeyGrey}, layout.Pen{Colour: layout.KeyGrey}
		if s := g.owner(curve); s != nil && len(g.series) > 1 {
			own = s.Pen
		}
		shared := func(k results.Curve) bool { return k.Label == curve.Label && g.owner(k) != g.owner(curve) }
		if !slices.ContainsFunc(g.Curves, shared) {
			key = own
		}
		dashes := layout.FormulaDashes[slices.Index(labels, curve.Label)%len(layout.FormulaDashes)]
		c.Line(own, curve.Values, layout.ThinLine, dashes...)
		if alone := c.Points(c.Isolated(curve.Values)); len(alone) > 0 { // these have no neighbour to be joined to
			c.Marks = append(c.Marks, own.Scatter(alone, layout.Dash{}, layout.MarkerRadius))
		}
		c.OffScale(own, layout.Pen{Colour: layout.KeyGrey}, curve.Values)
		c.AddKey(layout.FormulaRank, curve.Label, key.Line(nil, layout.ThinLine, dashes...))
	}
}

// drawValues draws the markers of a series, and returns its sample for the legend.
func (g *growth) drawValues(c *layout.XYPanel, s growthSeries) plot.Thumbnailer {
	var swatch []plot.Thumbnailer
	if s.isSimulated() {
		g.drawSimulated(c, s)
		swatch = append(swatch, s.Hollow(nil))
	} else {
		swatch = append(swatch, s.Filled(nil))
	}
	if s.isSearched() {
		g.drawLongest(c, s)
	}
	across := layout.ErrorBars{Pen: s.Pen}
	for _, e := range s.estimates {
		if y := c.Y.Place(e.best()); e.across.Low.Exists() && e.across.High.Exists() && numeric.Finite(y) {
			across.Across = append(across.Across,
				layout.ErrorBar{X: y, Low: c.X.Place(e.across.Low), High: c.X.Place(e.across.High)})
		}
	}
	c.Marks = slices.Insert(c.Marks, 0, plot.Plotter(across))
	joined := g.drawExact(c, s)
	switch {
	case s.fit != nil:
		swatch = slices.Insert(swatch, 0, plot.Thumbnailer(s.Line(nil, layout.DataLine, layout.Dotted...)))
	case joined:
		swatch = slices.Insert(swatch, 0, plot.Thumbnailer(s.Line(nil, layout.DataLine)))
	}
	return layout.Overlay(swatch)
}

// drawSimulated draws the simulated means with their error bars, and lower bounds as arrows. A mean with no
// interval is crossed out, so that nobody takes its interval for one too small to see.
func (g *growth) drawSimulated(c *layout.XYPanel, s growthSeries) {
	key, bars := g.keyPen(), layout.ErrorBars{Pen: s.Pen}
	var unbounded []results.XY
	for _, e := range s.estimates {
		if x := c.X.PlaceFloat(e.x); e.intervalText() != "" && numeric.Finite(x) {
			bars.Bars = append(bars.Bars,
				layout.ErrorBar{X: x, Low: c.Y.Place(e.interval.Low), High: c.Y.Place(e.interval.High)})
			c.AddKey(layout.SimulatedRank, "simulated", layout.ErrorBars{Pen: key}, key.Hollow(nil))
		} else if e.mean.Exists() {
			unbounded = append(unbounded, results.XY{X: e.x, Y: e.mean})
			c.AddKey(layout.SimulatedRank, "simulated, no interval", key.Hollow(nil), key.Crosses(nil))
		}
	}
	means := s.values(func(e estimate) results.Number { return e.mean })
	bounds := s.values(func(e estimate) results.Number { return e.atLeast })
	arrows := c.Points(bounds)
	c.Marks = append(c.Marks, bars, layout.ShrinkIfCrowded(s.Hollow(c.Points(means))),
		s.Crosses(c.Points(unbounded)), s.Scatter(arrows, layout.Arrow(1), 0), s.Hollow(arrows))
	if len(arrows) > 0 {
		c.AddKey(layout.BoundRank, "lower bound: unfinished trials",
			layout.Lowered(key.Scatter(nil, layout.Arrow(1), 0), 2.5), layout.Lowered(key.Hollow(nil), 2.5))
	}
	c.OffScale(s.Pen, key, slices.Concat(means, bounds))
}

// drawExact marks the exact values that neither a simulated marker nor a line
// shows, and reports whether a line joins any.
func (g *growth) drawExact(c *layout.XYPanel, s growthSeries) (joined bool) {
	key, exact := g.keyPen(), s.values(func(e estimate) results.Number { return e.exact })
	var unmarked []results.XY
	for i, e := range s.estimates {
		if !e.mean.Exists() && e.exact.Exists() {
			unmarked = append(unmarked, exact[i])
		}
	}
	alone := c.Isolated(exact)
	if s.unjoined {
		alone = exact
	}
	if joined = len(c.Points(exact)) > len(c.Points(alone)); joined {
		c.AddKey(layout.ExactRank, "exact", key.Line(nil, layout.DataLine))
	}
	if dots := append(c.MarkerPoints(unmarked), c.Points(alone)...); len(dots) > 0 {
		c.Marks = append(c.Marks, s.Filled(dots))
		c.AddKey(layout.ExactRank, "exact", key.Filled(nil))
	}
	c.OffScale(s.Pen, key, exact)
	return joined
}
