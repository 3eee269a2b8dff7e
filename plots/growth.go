package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

func growthChart(t layout.Theme, figure results.Figure) (chart, error) {
	g, err := newGrowth(t, figure)
	if err != nil {
		return chart{}, err
	}
	asked := asksForResiduals(figure)
	if asked {
		g.findResiduals()
	}
	c := chart{data: g.table(), note: series.SharedNote(figure.Points)}
	main := &layout.XYPanel{Panel: &layout.Panel{Height: t.PanelHeight()}}
	if !g.setAxes(main.Panel) {
		return c.empty(t, main.X.Label, main.Y.Label, "no values to draw"), nil
	}

	var names layout.Legend
	for _, tr := range g.series {
		g.drawLines(main, tr)
	}
	g.drawCurves(main)
	for _, tr := range g.series {
		names.Add(g.seriesLabel(tr), g.drawValues(main, tr))
	}
	c.Stacks = [][]*layout.Panel{{main.Panel}}
	residuals, means := g.residualCount()
	if residuals > 0 && (asked || figure.Residuals == nil && 5*residuals >= means) {
		main.SharesX = true
		c.Stacks[0] = append(c.Stacks[0], g.residualPanel(main, max(0.3*main.Height, 5*t.Em())))
	}
	if slices.ContainsFunc(g.series, growthSeries.hasInterval) {
		c.addNote("A marker hides an interval smaller than itself.")
	}
	if g.relative && residuals > 0 {
		c.addNote("The lower panel gives each value over its formula or fit, less 1.")
	}
	if asked && residuals < len(figure.Points) {
		c.addNote("%d of %d points have no residual.", len(figure.Points)-residuals, len(figure.Points))
	}
	g.noteMissingFits(&c)
	c.noteScale("y", figure.YScale, main.Y)
	c.Names, c.Key = names, main.SortedKey()
	if len(names) > 0 && figure.YLabel == "" && !slices.ContainsFunc(g.series, growthSeries.isSimulated) {
		// Beside the names, an entry for exact values would read as one more series.
		main.Y.Label = "exact " + main.Y.Label
		c.Key = slices.DeleteFunc(c.Key, func(e layout.Entry) bool { return e.Label == "exact" })
	}
	return c, nil
}

// setAxes reports whether there is anything to draw.
func (g *growth) setAxes(p *layout.Panel) bool {
	var values, extremes []results.Number
	for _, tr := range g.series {
		for _, r := range tr.estimates {
			values = append(values, r.exact, r.mean, r.atLeast)
			extremes = append(extremes, r.interval.Low, r.interval.High, tr.fit.At(r.x))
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
	p.Y = layout.VerticalAxis(cmp.Or(g.YLabel, series.QuantityLabel(g.Of, g.Points)), g.YScale, values, extremes, slices.ContainsFunc(g.series, growthSeries.hasLowerBound))
	p.X = g.xAxis(p.Y.Log)
	return slices.ContainsFunc(slices.Concat(values, extremes), results.Number.Exists)
}

func (tr growthSeries) isSimulated() bool {
	return slices.ContainsFunc(tr.estimates, func(r estimate) bool { return r.mean.Exists() || r.atLeast.Exists() })
}

func (tr growthSeries) hasLowerBound() bool {
	return slices.ContainsFunc(tr.estimates, func(r estimate) bool { return r.atLeast.Exists() })
}

// xAxis is logarithmic, unasked, where that straightens power laws in the size, or fitted ones, on a log y axis.
func (g *growth) xAxis(logY bool) layout.Axis {
	label := cmp.Or(g.XLabel, series.ParamLabel(g.param))
	if g.words != nil {
		return layout.NominalAxis(label, series.WordLabels(g.words))
	}
	var xs []float64
	multiple, powerLaws := float64(layout.LogXMultiple), 0
	for _, tr := range g.series {
		for _, r := range tr.estimates {
			xs = append(xs, r.x)
		}
		if f := cmp.Or(tr.fit, numeric.BestFit("", tr.observations())); f != nil && f.Form == results.PowerLaw {
			powerLaws++
		} else if f != nil {
			multiple = math.Inf(1)
		}
	}
	if logY && powerLaws > 0 && numeric.Finite(multiple) && (g.param == series.SizeParam || g.Fit != "") {
		multiple = 3
	}
	for _, curve := range g.Curves {
		for _, v := range curve.Values {
			xs = append(xs, v.X)
		}
	}
	return layout.HorizontalAxis(label, g.XScale, xs, multiple)
}

func (g *growth) seriesLabel(tr growthSeries) string {
	if tr.fit == nil {
		return tr.Label()
	}
	return strings.TrimPrefix(tr.Label()+": "+fitFormula(tr.fit, series.ParamLabel(g.param)), ": ")
}

// noteMissingFits names the series that lack the fit that was asked for.
func (g *growth) noteMissingFits(c *chart) {
	var unfitted []string
	for _, tr := range g.series {
		if tr.fit == nil && asksForFit(g.Figure) {
			unfitted = append(unfitted, cmp.Or(tr.Name(), tr.Points[0].Model))
		}
	}
	if len(unfitted) > 0 {
		c.addNote("No fit, which needs %d finite values above 0, for %s.", numeric.MinFitPoints, listSome(unfitted))
	}
}

// keyPen is the look of the legend entries that hold for every track.
func (g *growth) keyPen() layout.Pen {
	if len(g.series) == 1 {
		return g.series[0].Pen
	}
	return layout.Pen{Colour: layout.KeyGrey}
}

// fitFormula gives the law of growth in the named variable, with the exponent's interval.
func fitFormula(f *numeric.Fit, variable string) string {
	margin := results.Float(max(f.Margin, 1e-4*math.Abs(f.Exponent))) // a perfect fit needs no more digits
	exponent := typeset.NumberMarkup(results.Float(f.Exponent).RoundTo(margin)) + "\u00a0±\u00a0" + typeset.NumberMarkup(results.Float(f.Margin).RoundTo(margin))
	if f.Form == results.PowerLaw {
		return fmt.Sprintf("%s^{%s}", variable, exponent)
	}
	return fmt.Sprintf("e^{(%s)\u00a0%s}", exponent, variable)
}
