package plots

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// pointTimes is one point of a distribution figure.
type pointTimes struct {
	series.Series
	layout.Pen
	numeric.Times
}

// distribution holds the data of a distribution figure, and gathers its table.
type distribution struct {
	results.Figure
	series   []pointTimes
	logTime  bool
	keyPen   layout.Pen
	table    results.Table
	offScale layout.Legend // the key to the survival curves that a log scale cannot show
}

func distributionChart(t layout.Theme, figure results.Figure) (chart, error) {
	d := newDistribution(t, figure)
	label, height := cmp.Or(figure.XLabel, series.TimeLabel("time $t$", figure.Points)), t.PanelHeight()
	if len(d.series) == 0 {
		return chart{data: d.table}.empty(t, label, cmp.Or(figure.YLabel, "probability"), "no trials and no exact distribution"), nil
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

func newDistribution(t layout.Theme, figure results.Figure) *distribution {
	d := &distribution{Figure: figure, keyPen: layout.Pen{Colour: layout.KeyGrey}}
	d.table.Columns = results.Columns("series", "panel", "time_from", "time_to", "simulated", "band_low", "band_high", "exact")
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
	d.logTime = layout.UseLog(figure.XScale, reaches, layout.LogYMultiple) && !slices.Contains(reaches, results.Float(0))
	return d
}

// noteEnds says where a log scale hides the start of a series, and where a law ends before its trials do.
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

func (d *distribution) names() (names layout.Legend) {
	for _, s := range d.series {
		label := s.Label()
		if s.Unfinished > 0 {
			share := typeset.NumberMarkup(results.Float(100*float64(s.Unfinished)/float64(s.Trials)).Round(3)) + "% unfinished"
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

func (d *distribution) addRow(s pointTimes, panel string, from, to float64, values ...float64) {
	row := []results.Cell{results.TextCell(cmp.Or(s.Name(), s.Points[0].String())), results.TextCell(panel), floatCell(from), floatCell(to)}
	for _, v := range values {
		row = append(row, floatCell(v))
	}
	d.table.Rows = append(d.table.Rows, row)
}
