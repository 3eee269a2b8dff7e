package plots

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"example.org/settle/results"
)

// spread is one point of a distribution figure.
type spread struct {
	series
	look
	times
}

// distribution holds the data of a distribution figure, and gathers its table.
type distribution struct {
	results.Figure
	spreads  []spread
	logTime  bool
	keyLook  look
	table    results.Table
	offScale legend // the key to the survival curves that a log scale cannot show
}

func (t theme) distributionChart(figure results.Figure) (chart, error) {
	d := t.newDistribution(figure)
	label, height := cmp.Or(figure.XLabel, timeLabel("time $t$", figure.Points)), t.panelHeight()
	if len(d.spreads) == 0 {
		empty := t.emptyPanel(label, cmp.Or(figure.YLabel, "probability"), "no trials and no exact distribution")
		return chart{stacks: [][]*panel{{empty}}, data: d.table}, nil
	}

	var panels []*panel
	if figure.Kind != results.Survival {
		panels = append(panels, d.histogram())
	}
	if figure.Kind != results.Histogram {
		panels = append(panels, d.survival())
	}
	c := chart{stacks: [][]*panel{panels}, names: d.names(), key: d.key(), keyAbove: len(panels) > 1, data: d.table, note: sharedNote(figure.Points)}
	c.remarkOnScale("time", figure.XScale, panels[0].x)
	d.remarkOnEnds(&c)
	switch {
	case len(panels) == 1:
		panels[0].y.label = cmp.Or(figure.YLabel, panels[0].y.label)
	case t.Columns == 2:
		c.stacks, height = [][]*panel{panels[:1], panels[1:]}, 0.85*height
	default:
		height *= 0.72
	}
	for _, p := range panels {
		p.x.label, p.height = label, height
	}
	return c, nil
}

func (t theme) newDistribution(figure results.Figure) *distribution {
	d := &distribution{Figure: figure, keyLook: look{colour: keyGrey}}
	d.table.Columns = results.Columns("series", "panel", "time_from", "time_to", "simulated", "band_low", "band_high", "exact")
	points := keeping(unrepeated(figure.Points), hasDistribution)
	all := splitSeries(points, "")
	var reaches []results.Number
	for i, s := range all {
		d.spreads = append(d.spreads, spread{s, t.look(i, len(all)), timesOf(s.points[0])})
		reaches = append(reaches, results.Float(d.spreads[i].quantile(0.01)))
	}
	if len(all) == 1 {
		d.keyLook = d.spreads[0].look
	}
	// A point that always settles at once has no place on a log scale.
	d.logTime = wantsLog(figure.XScale, reaches, logYMultiple) && !slices.Contains(reaches, results.Float(0))
	return d
}

// remarkOnEnds says where a log scale hides the start of a series, and where a law ends before its trials do.
func (d *distribution) remarkOnEnds(c *chart) {
	var instant, short []results.Point
	for _, s := range d.spreads {
		if d.logTime && (s.simulated(0) < 1 || s.exact(0) < 1-deepestTail) {
			instant = append(instant, s.points[0])
		}
		if s.trials > 0 && NeedsSurvival(d.Figure, s.points[0].Law) && math.IsNaN(s.exact(s.lastTime())) {
			short = append(short, s.points[0])
		}
	}
	if len(instant) > 0 {
		c.remark("A time of 0, which is off the log scale, occurs for %s.", listPoints(instant))
	}
	if len(short) > 0 {
		c.remark("The exact distribution is not known as far as the trials go for %s.", listPoints(short))
	}
}

func (d *distribution) key() (key legend) {
	simulated := slices.ContainsFunc(d.spreads, func(s spread) bool { return s.trials > 0 })
	var swatches []plot.Thumbnailer
	if d.Kind != results.Survival {
		swatches = append(swatches, d.bars(d.keyLook, nil, true))
	}
	if d.Kind != results.Histogram {
		swatches = append(swatches, d.keyLook.rings(nil))
	}
	if simulated {
		key.add("simulated", swatches...)
	}
	if slices.ContainsFunc(d.spreads, func(s spread) bool { return len(s.exactBeyond) > 0 }) {
		key.add("exact", d.keyLook.line(nil, dataLine))
	}
	if simulated && d.Kind != results.Histogram {
		key.add(levelText+" pointwise Wilson band", d.keyLook.area(nil))
	}
	return append(key, d.offScale...)
}

func (d *distribution) names() (names legend) {
	for _, s := range d.spreads {
		label := s.label()
		if s.unfinished > 0 {
			share := numberMarkup(results.Float(100*float64(s.unfinished)/float64(s.trials)).Round(3)) + "% unfinished"
			if label == "" {
				names.add(share)
				continue
			}
			label += " (" + share + ")"
		}
		names.add(label, s.line(nil, dataLine), s.markers(nil))
	}
	return names
}

// markerGap is the share of a panel between the markers of a curve.
const markerGap = 0.06

// markers are hollow on a simulated curve, and filled on an exact one.
func (s spread) markers(points plotter.XYs) *plotter.Scatter {
	if s.trials == 0 {
		return s.dots(points)
	}
	rings := s.rings(points)
	rings.Radius *= 0.85
	return rings
}

func (d *distribution) addRow(s spread, panel string, from, to float64, values ...float64) {
	row := []results.Cell{results.TextCell(cmp.Or(s.name(), s.points[0].String())), results.TextCell(panel), floatCell(from), floatCell(to)}
	for _, v := range values {
		row = append(row, floatCell(v))
	}
	d.table.Rows = append(d.table.Rows, row)
}
