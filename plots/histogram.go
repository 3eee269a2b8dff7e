package plots

import (
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"example.org/settle/results"
)

// histogram shows the chance of each time, averaged over a bin.
func (d *distribution) histogram() *panel {
	logChance := d.YScale == results.Log || d.logTime && d.YScale != results.Linear
	p := &xyPanel{panel: &panel{x: axis{log: d.logTime, whole: true}, y: axis{label: "P(time = $t$)", log: logChance}}}
	simulated, exact := make([][]bar, len(d.spreads)), make([][]bar, len(d.spreads))
	for i, s := range d.spreads {
		count := 60.0
		if len(s.bins) > 0 {
			count = clamp(2*math.Cbrt(float64(s.trials)), 5, count) // Rice's rule
		}
		first, last := s.bulk()
		if d.logTime {
			first = max(first, 1)
		}
		cuts := s.cuts(first, max(first, last), count, d.logTime)
		for j, to := range cuts[1:] {
			from := cuts[j]
			chance := func(beyond func(float64) float64) bar {
				return bar{from + 0.5, to + 0.5, max(beyond(from)-beyond(to), 0) / (to - from)}
			}
			simulated[i], exact[i] = append(simulated[i], chance(s.simulated)), append(exact[i], chance(s.exact))
			d.addRow(s, "histogram", from+1, to, simulated[i][j].height, math.NaN(), math.NaN(), exact[i][j].height)
			p.x.cover(p.x.placeFloat(from+0.5), p.x.placeFloat(to+0.5))
			p.y.cover(p.y.placeFloat(simulated[i][j].height))
			if s.trials == 0 || !logChance || simulated[i][j].height > 0 {
				p.y.cover(p.y.placeFloat(exact[i][j].height))
			}
		}
	}
	if !p.y.filled || !logChance && p.y.max == 0 {
		p.message = "no trial finished"
		p.x.names = []string{}
	}
	p.x.pad(0.02, 0.02)
	if p.y.pad(0.06, 0.08); !logChance {
		p.y.min = 0
	}
	for i, s := range d.spreads {
		if p.message == "" {
			d.drawBars(p, s, simulated[i])
		}
	}
	for i, s := range d.spreads {
		if p.message == "" {
			d.drawLaw(p, s, simulated[i], exact[i])
		}
	}
	return p.panel
}

// bar is a bin of a histogram. Its height is NaN if that is unknown.
type bar struct{ left, right, height float64 }

func (d *distribution) drawBars(p *xyPanel, s spread, bars []bar) {
	var outline plotter.XYs
	for _, b := range bars {
		if y := max(p.y.placeFloat(b.height), p.y.min); finite(y) {
			outline = append(outline, plotter.XY{X: p.x.placeFloat(b.left), Y: y}, plotter.XY{X: p.x.placeFloat(b.right), Y: y})
		}
	}
	if len(outline) == 0 {
		return
	}
	outline = append(outline, plotter.XY{X: outline[len(outline)-1].X, Y: p.y.min}, plotter.XY{X: outline[0].X, Y: p.y.min})
	p.marks = append(p.marks, d.bars(s.look, outline, len(d.spreads) == 1 || len(s.exactBeyond) == 0))
}

// bars fills the outline of a histogram, more faintly where several overlap.
func (d *distribution) bars(l look, outline plotter.XYs, edged bool) *plotter.Polygon {
	area := l.area(outline)
	if l.colour.A = 45; len(d.spreads) > 2 {
		l.colour.A = 28
	}
	if area.Color = l.colour; edged {
		l.colour.A = 170
		area.LineStyle = draw.LineStyle{Color: l.colour, Width: hairline}
	}
	return area
}

// drawLaw joins the exact chances at the middles of the bins, and marks the series.
func (d *distribution) drawLaw(p *xyPanel, s spread, simulated, exact []bar) {
	middles := func(bars []bar) (values []results.XY) {
		for _, b := range bars {
			values = append(values, results.XY{X: (b.left + b.right) / 2, Y: results.Float(b.height)})
		}
		return values
	}
	law := middles(exact)
	p.line(s.look, law, dataLine)
	marked := s.dots(nil)
	switch {
	case len(d.spreads) > 1 && len(s.bins) > 0:
		marked = s.markers(p.apart(middles(simulated), markerGap))
	case len(d.spreads) > 1:
		marked = s.dots(p.apart(law, markerGap))
	case len(law) <= 2*mostDots:
		marked = s.dots(p.points(law))
	}
	p.marks = append(p.marks, marked, s.dots(p.points(p.isolated(law))))
}
