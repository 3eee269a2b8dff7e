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
	styledSeries
	numeric.Times
	axis timeAxis
}

// distribution is a histogram, a survival curve or both while they are being built.
type distribution struct {
	results.Figure
	chart    chart
	series   []pointTimes
	logTime  bool
	keyPen   layout.Pen
	extraKey layout.Legend // to the formulas, and the survival curves that a log scale cannot show
	// exactDots and exactLines say how the exact distributions have been drawn.
	exactDots, exactLines bool
}

// distributionChart builds a histogram, a survival or cumulative curve, or the first two side by side or one above
// the other.
func distributionChart(t layout.Theme, figure results.Figure) (chart, error) {
	d := newDistribution(t, figure)
	c, label, height := &d.chart, series.TimeLabel("time $t$", figure.Points), t.PanelHeight()
	if figure.XFormula != nil {
		label = "$x$ = " + series.FormulaLabel(*figure.XFormula)
	}
	if label = cmp.Or(figure.XLabel, label); len(d.series) == 0 {
		return c.empty(t, label, cmp.Or(figure.YLabel, "probability"), "no trials and no exact distribution"), nil
	}

	var panels []*layout.Panel
	if d.hasHistogram() {
		panels = append(panels, d.histogram())
	}
	if figure.Kind != results.Histogram {
		panels = append(panels, d.survival())
	}
	c.Stacks, c.Names, c.Key = [][]*layout.Panel{panels}, d.names(), d.key()
	c.noteScale("time", figure.XScale, panels[0].X)
	d.noteEnds(c)
	switch {
	case len(panels) == 1:
		panels[0].Y.Label = cmp.Or(figure.YLabel, panels[0].Y.Label)
	case t.Columns == 2:
		c.Stacks, height = [][]*layout.Panel{panels[:1], panels[1:]}, 0.85*height
	default:
		height *= 0.72
	}
	for _, p := range panels {
		p.X.Label, p.Height = label, t.HeightOr(height)
	}
	return *c, nil
}

func (d *distribution) hasHistogram() bool {
	return d.Kind == results.Histogram || d.Kind == results.Distribution
}

// newDistribution reads the times of each point, and chooses the time scale from their 99th percentiles.
func newDistribution(t layout.Theme, figure results.Figure) *distribution {
	d := &distribution{Figure: figure, keyPen: layout.Pen{Colour: layout.KeyGrey}}
	columns := []string{"series", "panel", "time_from", "time_to", "simulated", "band_low", "band_high", "exact"}
	if figure.XFormula != nil || len(figure.Overlays) > 0 {
		columns = append(columns, "x_from", "x_to", "formula")
	}
	d.chart.data.Columns = results.Columns(columns...)
	d.chart.addNote("%s", series.SharedNote(figure.Points))
	all := seriesOf(figure, series.Filter(series.Merge(figure.Points), hasDistribution), "", shownIn(figure)[0])
	givePens(t, figure, all)
	var reaches []results.Number
	shifted := false
	for _, styled := range all {
		s, p := pointTimes{styled, numeric.TimesOf(styled.Points[0]), timeAxis{scale: 1}}, styled.Points[0]
		if f := figure.XFormula; f != nil {
			var err error
			if s.axis, err = timeAxisOf(f, p, bestValues(*f, p)); err != nil {
				d.chart.addNote("Not shown, since x has no value for %v: %v.", p, err)
				continue
			}
			if slices.ContainsFunc(quantitiesIn(*f), func(q results.Quantity) bool { return !q.Of(p.Law).Exists() }) {
				d.chart.addNote("Where x has no exact value to read it takes the simulated one, as if it had no error.")
			}
		}
		d.series, shifted = append(d.series, s), shifted || s.axis.shift != 0
		d.chart.seriesLabels = append(d.chart.seriesLabels, s.Label())
		reaches = append(reaches, results.Float(s.axis.scale*s.Quantile(0.01)))
	}
	if len(d.series) == 1 && len(t.SeriesLabels) < 2 {
		d.keyPen = d.series[0].Pen
	}
	// A point that always settles at once has no place on a log scale.
	d.logTime = layout.UseLog(figure.XScale, reaches, layout.LogYMultiple) && !shifted &&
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

// key returns the legend that explains the kinds of mark: simulated, exact and the formulas.
func (d *distribution) key() (key layout.Legend) {
	var simulated, exact []plot.Thumbnailer
	if d.hasHistogram() {
		simulated = append(simulated, d.bars(d.keyPen, nil, true))
	}
	if d.Kind != results.Histogram {
		simulated = append(simulated, d.keyPen.Hollow(nil))
	}
	if slices.ContainsFunc(d.series, func(s pointTimes) bool { return s.Trials > 0 }) {
		key.Add("simulated", simulated...)
		if d.Kind != results.Histogram {
			d.chart.addNote("A shaded band is a %s pointwise Wilson interval.", numeric.LevelText)
		}
	}
	if d.exactLines {
		exact = append(exact, d.keyPen.Line(nil, layout.DataLine))
	}
	if d.exactDots {
		exact = append(exact, d.keyPen.Filled(nil))
	}
	if len(key) == 0 && len(d.series) > 1 { // beside the names, it would read as one more series
		d.chart.addNote("The distributions are exact.")
	} else if len(exact) > 0 {
		key.Add("exact", exact...)
	}
	return append(key, d.extraKey...)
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
		if d.exactDots && d.Kind == results.Histogram && !d.exactLines {
			names.Add(label, d.bars(s.Pen, nil, false), s.Filled(nil))
		} else {
			names.Add(label, s.Line(nil, layout.DataLine), s.markers(nil))
		}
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

// addRow adds the times from first to last to the table of the figure's data.
func (d *distribution) addRow(s pointTimes, panel string, first, last float64, values map[string]float64) {
	values["time_from"], values["time_to"] = first, last
	values["x_from"], values["x_to"] = s.axis.x(first), s.axis.x(last)
	d.addCells(cmp.Or(s.Name(), s.Points[0].String()), panel, values)
}

// addCells adds a row that has the values under their columns.
func (d *distribution) addCells(name, panel string, values map[string]float64) {
	row := []results.Cell{results.TextCell(name), results.TextCell(panel)}
	for _, column := range d.chart.data.Columns[len(row):] {
		value, given := values[column.Name]
		if !given {
			value = math.NaN()
		}
		row = append(row, floatCell(value))
	}
	d.chart.data.Rows = append(d.chart.data.Rows, row)
}

// newPanel returns an empty panel with the time along x, and along y the chance of its relation to a value.
func (d *distribution) newPanel(relation string, logY bool) *layout.XYPanel {
	label := "P(" + typeset.Literal(series.Measured(d.Points)) + " " + relation + " $t$)"
	if d.XFormula != nil {
		label = "P(" + series.FormulaLabel(*d.XFormula) + " " + relation + " $x$)"
	}
	x, y := layout.Axis{Log: d.logTime, Integer: d.XFormula == nil}, layout.Axis{Label: label, Log: logY}
	return &layout.XYPanel{Panel: &layout.Panel{X: x, Y: y}}
}

// maxAtoms is the most times that are drawn one by one, as those of a discrete law.
const maxAtoms = 160

// bins returns the bars of a point's trials and of its exact distribution.
func (d *distribution) bins(s pointTimes) (simulated, exact []bar) {
	first, last := s.Bulk()
	if d.logTime {
		first = max(first, 1)
	}
	last = max(first, last)
	const trialsPerAtom = 50
	count := 60.0
	if len(s.Bins) > 0 {
		count = numeric.Clamp(2*math.Cbrt(float64(s.Trials)), 5, count) // Rice's rule
	}
	if atoms := last - first + 1; atoms <= maxAtoms && (s.Trials == 0 || float64(s.Trials) >= trialsPerAtom*atoms) {
		count = max(count, atoms)
	}
	cuts := s.BinEdges(first, last, count, d.logTime)
	for j, to := range cuts[1:] {
		from := cuts[j]
		chance := func(beyond func(float64) float64) bar {
			height := max(beyond(from)-beyond(to), 0) / (to - from) / s.axis.scale
			return bar{s.axis.x(from + 0.5), s.axis.x(to + 0.5), height, to-from == 1}
		}
		simulated, exact = append(simulated, chance(s.Simulated)), append(exact, chance(s.Exact))
		d.addRow(s, "histogram", from+1, to, map[string]float64{"simulated": simulated[j].height, "exact": exact[j].height})
	}
	return simulated, exact
}

// histogram draws P(time = t), averaged over each bin, as bars for the trials with the exact distribution over them.
// Where the time is rescaled it draws the density, so that the area stays 1.
func (d *distribution) histogram() *layout.Panel {
	logChance := d.YScale == results.Log || d.logTime && d.YScale != results.Linear
	p := d.newPanel("=", logChance)
	simulated, exact := make([][]bar, len(d.series)), make([][]bar, len(d.series))
	for i, s := range d.series {
		simulated[i], exact[i] = d.bins(s)
		for j, b := range simulated[i] {
			p.X.Include(p.X.PlaceFloat(b.left), p.X.PlaceFloat(b.right))
			p.Y.Include(p.Y.PlaceFloat(b.height))
			if s.Trials == 0 || !logChance || b.height > 0 {
				p.Y.Include(p.Y.PlaceFloat(exact[i][j].height))
			}
		}
		if s.axis.scale != 1 {
			p.Y.Label = "density"
		}
	}
	if !p.Y.HasRange || !logChance && p.Y.Max == 0 {
		p.Message = "no trial finished"
		p.X.Names = []string{}
	}
	p.X.Pad(0.02, 0.02)
	p.X.Fix(d.XRange)
	overlays := d.overlays(p)
	for _, o := range overlays {
		for i := 0; i < len(o.values) && !logChance; i++ { // a log scale would follow its tail too far
			p.Y.Include(p.Y.Place(o.values[i].Y))
		}
	}
	if p.Y.Pad(0.06, 0.08); !logChance {
		p.Y.Min = 0
	}
	if p.Message != "" {
		return p.Panel
	}
	p.Y.Fix(d.YRange)
	for i, s := range d.series {
		d.drawBars(p, s, simulated[i])
	}
	for i, s := range d.series {
		d.drawLaw(p, s, simulated[i], exact[i])
	}
	d.drawOverlays(p, "histogram", overlays)
	return p.Panel
}

// bar is a bin of a histogram. Its height is NaN if that is unknown.
type bar struct {
	left, right, height float64
	atom                bool // it holds one time
}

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

// drawLaw draws the exact chances: as dots if each bin holds one time, and else joined at the middles of the bins.
// It also marks the series.
func (d *distribution) drawLaw(p *layout.XYPanel, s pointTimes, simulated, exact []bar) {
	middles := func(bars []bar) (values []results.XY) {
		for _, b := range bars {
			values = append(values, results.XY{X: (b.left + b.right) / 2, Y: results.Float(b.height)})
		}
		return values
	}
	law := middles(exact)
	atoms := p.Points(law)
	if len(atoms) > 0 && !slices.ContainsFunc(exact, func(b bar) bool { return !b.atom }) {
		for i := 0; i < len(atoms) && s.Trials == 0; i++ { // stems stand in for the bars
			p.Marks = append(p.Marks, s.Line(plotter.XYs{{X: atoms[i].X, Y: p.Y.Min}, atoms[i]}, layout.Hairline))
		}
		p.Marks, d.exactDots = append(p.Marks, layout.ShrinkIfCrowded(s.Filled(atoms))), true
		return
	}
	p.Line(s.Pen, law, layout.DataLine)
	d.exactLines = d.exactLines || len(atoms) > 0
	marked := s.Filled(nil)
	switch {
	case len(d.series) > 1 && len(s.Bins) > 0:
		marked = s.markers(p.Thin(middles(simulated), markerGap))
	case len(d.series) > 1:
		marked = s.Filled(p.Thin(law, markerGap))
	}
	p.Marks = append(p.Marks, marked, s.Filled(p.Points(p.Isolated(law))))
}

// survivalPoint is P(time > t), or P(time ≤ t) in a cumulative figure. A figure that is unknown is NaN.
type survivalPoint struct{ t, x, simulated, low, high, exact float64 }

// survival shows P(time > t) with a band, on a log scale unless asked otherwise; or P(time ≤ t), on a linear one.
func (d *distribution) survival() *layout.Panel {
	p, panel := d.newPanel(">", d.YScale != results.Linear), "survival"
	if d.Kind == results.Cumulative {
		p, panel = d.newPanel("≤", d.YScale == results.Log), "cumulative"
	}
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
		if d.Kind == results.Cumulative && s.Unfinished == 0 { // the rest is too near 1 to see
			last = s.Quantile(numeric.TailCutoff)
		}
		curves[i] = d.survivalCurve(s, last)
		for _, v := range curves[i] {
			d.addRow(s, panel, v.t, v.t,
				map[string]float64{"simulated": v.simulated, "band_low": v.low, "band_high": v.high, "exact": v.exact})
			p.X.Include(p.X.PlaceFloat(v.x))
			if s.Trials > 0 {
				p.Y.Include(p.Y.PlaceFloat(v.simulated / 2))
			} else {
				p.Y.Include(p.Y.PlaceFloat(max(v.exact, numeric.MinTail)))
			}
		}
	}
	p.X.Pad(0.03, 0.03)
	p.Y.Pad(0.03, 0.05)
	p.X.Fix(d.XRange)
	p.Y.Fix(d.YRange)
	for i, s := range d.series {
		d.drawBand(p, s, curves[i])
	}
	for i, s := range d.series {
		d.drawSurvival(p, s, curves[i])
	}
	d.drawOverlays(p, panel, d.overlays(p))
	return p.Panel
}

// survivalCurve samples P(time > t) up to the time last, at enough times for a smooth line.
func (d *distribution) survivalCurve(s pointTimes, last float64) (curve []survivalPoint) {
	const samplesPerDecade = 14
	first, samples := 1.0, float64(maxAtoms)
	if d.logTime {
		first, samples = 2, max(samples, samplesPerDecade*math.Log10(max(last, 1)))
	}
	for _, t := range s.BinEdges(first, max(last, first), samples, d.logTime) {
		v := survivalPoint{t: t, x: s.axis.x(t), simulated: s.Simulated(t), exact: s.Exact(t)}
		if d.Kind == results.Cumulative {
			v.simulated, v.exact = 1-v.simulated, 1-v.exact
		}
		v.low, v.high = s.Wilson(v.simulated)
		curve = append(curve, v)
	}
	return curve
}

// maxStairs is the most times of a curve whose steps are wide enough to draw.
const maxStairs = 80

// stairs adds the corners that hold each value until the next time, if a curve has every time and they are few.
func stairs(curve []survivalPoint) (corners []survivalPoint) {
	if len(curve) > maxStairs || curve[len(curve)-1].t-curve[0].t >= float64(len(curve)) {
		return curve
	}
	for i, v := range curve {
		if corners = append(corners, v); i+1 < len(curve) {
			v.x = curve[i+1].x
			corners = append(corners, v)
		}
	}
	return corners
}

// drawBand shades the confidence band around a simulated survival curve.
func (d *distribution) drawBand(p *layout.XYPanel, s pointTimes, curve []survivalPoint) {
	var upper, lower plotter.XYs
	for _, v := range stairs(curve) {
		if x := p.X.PlaceFloat(v.x); numeric.Finite(p.Y.PlaceFloat(v.simulated)) {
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
	split := func(curve []survivalPoint) (simulated, exact []results.XY) {
		for _, v := range curve {
			simulated = append(simulated, results.XY{X: v.x, Y: results.Float(v.simulated)})
			exact = append(exact, results.XY{X: v.x, Y: results.Float(v.exact)})
		}
		return simulated, exact
	}
	simulated, exact := split(stairs(curve))
	p.Line(s.Pen, simulated, layout.Hairline, layout.Dotted...)
	p.Line(s.Pen, exact, layout.DataLine)
	d.exactLines = d.exactLines || len(s.Survivals) > 0
	marked, exact := split(curve)
	if s.Trials == 0 {
		marked = exact
	}
	p.Marks = append(p.Marks, s.markers(p.Thin(marked, markerGap)), s.Filled(p.Points(p.Isolated(exact))))
	if len(p.Points(marked)) == 0 { // every trial took no time
		at := plotter.XY{X: p.X.PlaceFloat(curve[0].x), Y: p.Y.Min + 0.12*(p.Y.Max-p.Y.Min)}
		p.Marks = append(p.Marks, s.Scatter(plotter.XYs{at}, layout.Arrow(-1), 0))
		d.extraKey.Add("0, off the log scale",
			layout.Lowered(d.keyPen.Scatter(nil, layout.Arrow(-1), 0), -layout.ArrowLength/2.0))
	}
}
