package plots

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// pointTimes is the distribution of one point's time, with the name and pen that it is drawn with.
type pointTimes struct {
	series.Series
	layout.Pen
	numeric.Times
}

// distribution is a histogram, a survival curve or both while they are being built.
type distribution struct {
	results.Figure
	series   []pointTimes
	logTime  bool
	keyPen   layout.Pen
	table    results.Table
	offScale layout.Legend // the key to the survival curves that a log scale cannot show
}

// distributionChart builds a histogram, a survival curve, or the two side by side or one above the other.
func distributionChart(t layout.Theme, figure results.Figure) (chart, error) {
	d := newDistribution(t, figure)
	label, height := cmp.Or(figure.XLabel, series.TimeLabel("time $t$", figure.Points)), t.PanelHeight()
	if len(d.series) == 0 {
		return chart{data: d.table}.empty(t, label, cmp.Or(figure.YLabel, "probability"),
			"no trials and no exact distribution"), nil
	}

	var panels []*layout.Panel
	if figure.Kind != results.Survival {
		panels = append(panels, d.histogram())
	}
	if figure.Kind != results.Histogram {
		panels = append(panels, d.survival())
	}
	c := chart{data: d.table, note: series.SharedNote(figure.Points)}
	c.Stacks, c.Names, c.Key, c.KeyAbove = [][]*layout.Panel{panels}, d.names(), d.key(), len(panels) > 1
	c.noteScale("time", figure.XScale, panels[0].X)
	d.noteEnds(&c)
	switch {
	case len(panels) == 1:
		panels[0].Y.Label = cmp.Or(figure.YLabel, panels[0].Y.Label)
	case t.Columns == 2:
		c.Stacks, height = [][]*layout.Panel{panels[:1], panels[1:]}, 0.85*height
	default:
		height *= 0.72
	}
	for _, p := range panels {
		p.X.Label, p.Height = label, height
	}
	return c, nil
}

// newDistribution reads the times of each point, and chooses the time scale from their 99th percentiles.
func newDistribution(t layout.Theme, figure results.Figure) *distribution {
	d := &distribution{Figure: figure, keyPen: layout.Pen{Colour: layout.KeyGrey}}
	d.table.Columns = results.Columns("series", "panel", "time_from", "time_to", "simulated",
		"band_low", "band_high", "exact")
	points := series.Filter(series.Merge(figure.Points), hasDistribution)
	all := series.Split(points, "")
	var reaches []results.Number
	for i, s := range all {
		d.series = append(d.series, pointTimes{s, t.Pen(i, len(all)), numeric.TimesOf(s.Points[0])})
		reaches = append(reaches, results.Float(d.series[i].Quantile(0.01)))
	}
	if len(all) == 1 {
		d.keyPen = d.series[0].Pen
	}
	// A point that always settles at once has no place on a log scale.
	d.logTime = layout.UseLog(figure.XScale, reaches, layout.LogYMultiple) &&
		!slices.Contains(reaches, results.Float(0))
	return d
}

// noteEnds adds notes to the caption for times of 0, which a log scale cannot show, and for exact distributions
// that end before the longest trial.
func (d *distribution) noteEnds(c *chart) {
	var instant, short []results.Point
	for _, s := range d.series {
		if d.logTime && (s.Simulated(0) < 1 || s.Exact(0) < 1-numeric.MinTail) {
			instant = append(instant, s.Points[0])
		}
		if s.Trials > 0 && NeedsSurvival(d.Figure, s.Points[0].Law) && math.IsNaN(s.Exact(s.LastTime())) {
			short = append(short, s.Points[0])
		}
	}
	if len(instant) > 0 {
		c.addNote("A time of 0, which is off the log scale, occurs for %s.", listPoints(instant))
	}
	if len(short) > 0 {
		c.addNote("The exact distribution is not known as far as the trials go for %s.", listPoints(short))
	}
}

// key returns the legend that explains the kinds of mark: simulated, exact and the confidence band.
func (d *distribution) key() (key layout.Legend) {
	simulated := slices.ContainsFunc(d.series, func(s pointTimes) bool { return s.Trials > 0 })
	var swatches []plot.Thumbnailer
	if d.Kind != results.Survival {
		swatches = append(swatches, d.bars(d.keyPen, nil, true))
	}
	if d.Kind != results.Histogram {
		swatches = append(swatches, d.keyPen.Hollow(nil))
	}
	if simulated {
		key.Add("simulated", swatches...)
	}
	if slices.ContainsFunc(d.series, func(s pointTimes) bool { return len(s.Survivals) > 0 }) {
		key.Add("exact", d.keyPen.Line(nil, layout.DataLine))
	}
	if simulated && d.Kind != results.Histogram {
		key.Add(numeric.LevelText+" pointwise Wilson band", d.keyPen.Area(nil))
	}
	return append(key, d.offScale...)
}

// names returns the legend that names each point, with its share of unfinished trials.
func (d *distribution) names() (names layout.Legend) {
	for _, s := range d.series {
		label := s.Label()
		if s.Unfinished > 0 {
			share := typeset.NumberMarkup(results.Float(100*float64(s.Unfinished)/float64(s.Trials)).Round(3)) +
				"% unfinished"
			if label == "" {
				names.Add(share)
				continue
			}
			label += " (" + share + ")"
		}
		names.Add(label, s.Line(nil, layout.DataLine), s.markers(nil))
	}
	return names
}

// markerGap is the share of a panel between the markers of a curve.
const markerGap = 0.06

// markers are hollow on a simulated curve, and filled on an exact one.
func (s pointTimes) markers(points plotter.XYs) *plotter.Scatter {
	if s.Trials == 0 {
		return s.Filled(points)
	}
	rings := s.Hollow(points)
	rings.Radius *= 0.85
	return rings
}

// addRow adds a row to the table of the figure's data.
func (d *distribution) addRow(s pointTimes, panel string, from, to float64, values ...float64) {
	row := []results.Cell{results.TextCell(cmp.Or(s.Name(), s.Points[0].String())),
		results.TextCell(panel), floatCell(from), floatCell(to)}
	for _, v := range values {
		row = append(row, floatCell(v))
	}
	d.table.Rows = append(d.table.Rows, row)
}

// newPanel returns an empty panel with the time along x and a probability along y.
func (d *distribution) newPanel(yLabel string, logY bool) *layout.XYPanel {
	x, y := layout.Axis{Log: d.logTime, Integer: true}, layout.Axis{Label: yLabel, Log: logY}
	return &layout.XYPanel{Panel: &layout.Panel{X: x, Y: y}}
}

// histogram draws P(time = t), averaged over each bin: bars for the trials and a line for the exact distribution.
func (d *distribution) histogram() *layout.Panel {
	logChance := d.YScale == results.Log || d.logTime && d.YScale != results.Linear
	p := d.newPanel("P(time = $t$)", logChance)
	simulated, exact := make([][]bar, len(d.series)), make([][]bar, len(d.series))
	for i, s := range d.series {
		count := 60.0
		if len(s.Bins) > 0 {
			count = numeric.Clamp(2*math.Cbrt(float64(s.Trials)), 5, count) // Rice's rule
		}
		first, last := s.Bulk()
		if d.logTime {
			first = max(first, 1)
		}
		cuts := s.BinEdges(first, max(first, last), count, d.logTime)
		for j, to := range cuts[1:] {
			from := cuts[j]
			chance := func(beyond func(float64) float64) bar {
				return bar{from + 0.5, to + 0.5, max(beyond(from)-beyond(to), 0) / (to - from)}
			}
			simulated[i], exact[i] = append(simulated[i], chance(s.Simulated)), append(exact[i], chance(s.Exact))
			d.addRow(s, "histogram", from+1, to, simulated[i][j].height, math.NaN(), math.NaN(), exact[i][j].height)
			p.X.Include(p.X.PlaceFloat(from+0.5), p.X.PlaceFloat(to+0.5))
			p.Y.Include(p.Y.PlaceFloat(simulated[i][j].height))
			if s.Trials == 0 || !logChance || simulated[i][j].height > 0 {
				p.Y.Include(p.Y.PlaceFloat(exact[i][j].height))
			}
		}
	}
	if !p.Y.HasRange || !logChance && p.Y.Max == 0 {
		p.Message = "no trial finished"
		p.X.Names = []string{}
	}
	p.X.Pad(0.02, 0.02)
	if p.Y.Pad(0.06, 0.08); !logChance {
		p.Y.Min = 0
	}
	if p.Message != "" {
		return p.Panel
	}
	for i, s := range d.series {
		d.drawBars(p, s, simulated[i])
	}
	for i, s := range d.series {
		d.drawLaw(p, s, simulated[i], exact[i])
	}
	return p.Panel
}

// bar is a bin of a histogram. Its height is NaN if that is unknown.
type bar struct{ left, right, height float64 }

// drawBars draws the bars of one point as a single polygon.
func (d *distribution) drawBars(p *layout.XYPanel, s pointTimes, bars []bar) {
	var outline plotter.XYs
	for _, b := range bars {
		if y := max(p.Y.PlaceFloat(b.height), p.Y.Min); numeric.Finite(y) {
			outline = append(outline, plotter.XY{X: p.X.PlaceFloat(b.left), Y: y},
				plotter.XY{X: p.X.PlaceFloat(b.right), Y: y})
		}
	}
	if len(outline) == 0 {
		return
	}
	outline = append(outline, plotter.XY{X: outline[len(outline)-1].X, Y: p.Y.Min},
		plotter.XY{X: outline[0].X, Y: p.Y.Min})
	p.Marks = append(p.Marks, d.bars(s.Pen, outline, len(d.series) == 1 || len(s.Survivals) == 0))
}

// bars fills the outline of a histogram, more faintly where several overlap.
func (d *distribution) bars(pen layout.Pen, outline plotter.XYs, edged bool) *plotter.Polygon {
	area := pen.Area(outline)
	if pen.Colour.A = 45; len(d.series) > 2 {
		pen.Colour.A = 28
	}
	if area.Color = pen.Colour; edged {
		pen.Colour.A = 170
		area.LineStyle = draw.LineStyle{Color: pen.Colour, Width: layout.Hairline}
	}
	return area
}

// drawLaw joins the exact chances at the middles of the bins, and marks the series.
func (d *distribution) drawLaw(p *layout.XYPanel, s pointTimes, simulated, exact []bar) {
	middles := func(bars []bar) (values []results.XY) {
		for _, b := range bars {
			values = append(values, results.XY{X: (b.left + b.right) / 2, Y: results.Float(b.height)})
		}
		return values
	}
	law := middles(exact)
	p.Line(s.Pen, law, layout.DataLine)
	marked := s.Filled(nil)
	switch {
	case len(d.series) > 1 && len(s.Bins) > 0:
		marked = s.markers(p.Thin(middles(simulated), markerGap))
	case len(d.series) > 1:
		marked = s.Filled(p.Thin(law, markerGap))
	case len(law) <= 2*layout.MaxMarkers:
		marked = s.Filled(p.Points(law))
	}
	p.Marks = append(p.Marks, marked, s.Filled(p.Points(p.Isolated(law))))
}

// survivalPoint is P(time > t). A figure that is unknown is NaN.
type survivalPoint struct{ t, simulated, low, high, exact float64 }

// survival shows P(time > t) with a band, on a log scale unless asked otherwise.
func (d *distribution) survival() *layout.Panel {
	p := d.newPanel("P(time > $t$)", d.YScale != results.Linear)
	curves := make([][]survivalPoint, len(d.series))
	p.Y.Include(p.Y.PlaceFloat(1), p.Y.PlaceFloat(0), p.Y.PlaceFloat(0.1))
	longest := 0.0
	for _, s := range d.series {
		longest = max(longest, s.LastTime())
	}
	for i, s := range d.series {
		last := s.LastTime()
		if s.Unfinished > 0 { // show the level at which the curve stays
			last = min(s.Horizon, 1.2*longest)
		}
		curves[i] = d.survivalCurve(s, last)
		for _, v := range curves[i] {
			d.addRow(s, "survival", v.t, v.t, v.simulated, v.low, v.high, v.exact)
			p.X.Include(p.X.PlaceFloat(v.t))
			if s.Trials > 0 {
				p.Y.Include(p.Y.PlaceFloat(v.simulated / 2))
			} else {
				p.Y.Include(p.Y.PlaceFloat(max(v.exact, numeric.MinTail)))
			}
		}
	}
	p.X.Pad(0.03, 0.03)
	p.Y.Pad(0.03, 0.05)
	for i, s := range d.series {
		d.drawBand(p, s, curves[i])
	}
	for i, s := range d.series {
		d.drawSurvival(p, s, curves[i])
	}
	return p.Panel
}

// survivalCurve samples P(time > t) up to the time last, at enough times for a smooth line.
func (d *distribution) survivalCurve(s pointTimes, last float64) (curve []survivalPoint) {
	const samplesPerDecade = 14
	first, samples := 1.0, 160.0
	if d.logTime {
		first, samples = 2, max(samples, samplesPerDecade*math.Log10(max(last, 1)))
	}
	for _, t := range s.BinEdges(first, max(last, first), samples, d.logTime) {
		v := survivalPoint{t: t, simulated: s.Simulated(t), exact: s.Exact(t)}
		v.low, v.high = s.Wilson(v.simulated)
		curve = append(curve, v)
	}
	return curve
}

// drawBand shades the confidence band around a simulated survival curve.
func (d *distribution) drawBand(p *layout.XYPanel, s pointTimes, curve []survivalPoint) {
	var upper, lower plotter.XYs
	for _, v := range curve {
		if x := p.X.PlaceFloat(v.t); numeric.Finite(p.Y.PlaceFloat(v.simulated)) {
			upper = append(upper, plotter.XY{X: x, Y: max(p.Y.PlaceFloat(v.high), p.Y.Min)})
			lower = append(lower, plotter.XY{X: x, Y: max(p.Y.PlaceFloat(v.low), p.Y.Min)})
		}
	}
	if len(upper) > 0 {
		slices.Reverse(lower)
		p.Marks = append(p.Marks, s.Area(append(upper, lower...)))
	}
}

// drawSurvival draws one point's simulated curve dotted and its exact curve solid.
func (d *distribution) drawSurvival(p *layout.XYPanel, s pointTimes, curve []survivalPoint) {
	var simulated, exact []results.XY
	for _, v := range curve {
		simulated = append(simulated, results.XY{X: v.t, Y: results.Float(v.simulated)})
		exact = append(exact, results.XY{X: v.t, Y: results.Float(v.exact)})
	}
	marked := simulated
	if s.Trials == 0 {
		marked = exact
	}
	p.Line(s.Pen, simulated, layout.Hairline, layout.Dotted...)
	p.Line(s.Pen, exact, layout.DataLine)
	p.Marks = append(p.Marks, s.markers(p.Thin(marked, markerGap)), s.Filled(p.Points(p.Isolated(exact))))
	if len(p.Points(marked)) == 0 { // every trial took no time
		at := plotter.XY{X: p.X.PlaceFloat(curve[0].t), Y: p.Y.Min + 0.12*(p.Y.Max-p.Y.Min)}
		p.Marks = append(p.Marks, s.Scatter(plotter.XYs{at}, layout.Arrow(-1), 0))
		d.offScale.Add("0, off the log scale",
			layout.Lowered(d.keyPen.Scatter(nil, layout.Arrow(-1), 0), -layout.ArrowLength/2.0))
	}
}
