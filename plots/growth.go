package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.org/settle/results"
)

func (t theme) growthChart(figure results.Figure) (chart, error) {
	g, err := t.newGrowth(figure)
	if err != nil {
		return chart{}, err
	}
	asked := asksForResiduals(figure)
	if asked {
		g.findResiduals()
	}
	c := chart{data: g.table(), note: sharedNote(figure.Points)}
	main := &xyPanel{panel: &panel{height: t.panelHeight()}}
	if !g.setAxes(main.panel) {
		c.stacks = [][]*panel{{t.emptyPanel(main.x.label, main.y.label, "no values to draw")}}
		return c, nil
	}

	var names legend
	for _, tr := range g.tracks {
		g.drawLines(main, tr)
	}
	g.drawCurves(main)
	for _, tr := range g.tracks {
		names.add(g.trackLabel(tr), g.drawValues(main, tr))
	}
	c.stacks = [][]*panel{{main.panel}}
	residuals, means := g.residualCount()
	if residuals > 0 && (asked || figure.Residuals == nil && 5*residuals >= means) {
		main.sharesX = true
		c.stacks[0] = append(c.stacks[0], g.residualPanel(main, max(0.3*main.height, 5*t.fontSize())))
	}
	if slices.ContainsFunc(g.tracks, track.hasInterval) {
		c.remark("A marker hides an interval smaller than itself.")
	}
	if g.relative && residuals > 0 {
		c.remark("The lower panel gives each value over its formula or fit, less 1.")
	}
	if asked && residuals < len(figure.Points) {
		c.remark("%d of %d points have no residual.", len(figure.Points)-residuals, len(figure.Points))
	}
	g.remarkOnFits(&c)
	c.remarkOnScale("y", figure.YScale, main.y)
	c.names, c.key = names, main.sortedKey()
	if len(names) > 0 && figure.YLabel == "" && !slices.ContainsFunc(g.tracks, track.isSimulated) {
		// Beside the names, an entry for exact values would read as one more series.
		main.y.label = "exact " + main.y.label
		c.key = slices.DeleteFunc(c.key, func(e entry) bool { return e.label == "exact" })
	}
	return c, nil
}

// setAxes reports whether there is anything to draw.
func (g *growth) setAxes(p *panel) bool {
	var values, extremes []results.Number
	for _, tr := range g.tracks {
		for _, r := range tr.readings {
			values = append(values, r.exact, r.mean, r.atLeast)
			extremes = append(extremes, r.interval.Low, r.interval.High, tr.fit.at(r.x))
		}
	}
	for _, curve := range g.Curves {
		for _, v := range curve.Values {
			extremes = append(extremes, v.Y)
		}
	}
	if len(g.tracks) == 0 {
		values = extremes
	}
	p.y = verticalAxis(cmp.Or(g.YLabel, quantityLabel(g.Of, g.Points)), g.YScale, values, extremes, slices.ContainsFunc(g.tracks, track.hasLowerBound))
	p.x = g.xAxis(p.y.log)
	return slices.ContainsFunc(slices.Concat(values, extremes), results.Number.Exists)
}

func (tr track) isSimulated() bool {
	return slices.ContainsFunc(tr.readings, func(r reading) bool { return r.mean.Exists() || r.atLeast.Exists() })
}

func (tr track) hasLowerBound() bool {
	return slices.ContainsFunc(tr.readings, func(r reading) bool { return r.atLeast.Exists() })
}

// xAxis is logarithmic, unasked, where that straightens power laws in the size, or fitted ones, on a log y axis.
func (g *growth) xAxis(logY bool) axis {
	label := cmp.Or(g.XLabel, paramLabel(g.param))
	if g.words != nil {
		return nominalAxis(label, wordLabels(g.words))
	}
	var xs []float64
	multiple, powerLaws := float64(logXMultiple), 0
	for _, tr := range g.tracks {
		for _, r := range tr.readings {
			xs = append(xs, r.x)
		}
		if f := cmp.Or(tr.fit, bestFit("", tr.observations())); f != nil && f.law == results.PowerLaw {
			powerLaws++
		} else if f != nil {
			multiple = math.Inf(1)
		}
	}
	if logY && powerLaws > 0 && finite(multiple) && (g.param == sizeParam || g.Fit != "") {
		multiple = 3
	}
	for _, curve := range g.Curves {
		for _, v := range curve.Values {
			xs = append(xs, v.X)
		}
	}
	return horizontalAxis(label, g.XScale, xs, multiple)
}

func (g *growth) trackLabel(tr track) string {
	if tr.fit == nil {
		return tr.label()
	}
	return strings.TrimPrefix(tr.label()+": "+tr.fit.label(paramLabel(g.param)), ": ")
}

// remarkOnFits names the series that lack the fit that was asked for.
func (g *growth) remarkOnFits(c *chart) {
	var unfitted []string
	for _, tr := range g.tracks {
		if tr.fit == nil && asksForFit(g.Figure) {
			unfitted = append(unfitted, cmp.Or(tr.name(), tr.points[0].Model))
		}
	}
	if len(unfitted) > 0 {
		c.remark("No fit, which needs %d finite values above 0, for %s.", fewestFitted, listSome(unfitted))
	}
}

// keyLook is the look of the legend entries that hold for every track.
func (g *growth) keyLook() look {
	if len(g.tracks) == 1 {
		return g.tracks[0].look
	}
	return look{colour: keyGrey}
}
