package plots

import (
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/results"
)

// histogram shows the chance of each time, averaged over a bin.
func (d *distribution) histogram() *layout.Panel {
	logChance := d.YScale == results.Log || d.logTime && d.YScale != results.Linear
	p := &layout.XYPanel{Panel: &layout.Panel{X: layout.Axis{Log: d.logTime, Integer: true}, Y: layout.Axis{Label: "P(time = $t$)", Log: logChance}}}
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
	for i, s := range d.series {
		if p.Message == "" {
			d.drawBars(p, s, simulated[i])
		}
	}
	for i, s := range d.series {
		if p.Message == "" {
			d.drawLaw(p, s, simulated[i], exact[i])
		}
	}
	return p.Panel
}

// bar is a bin of a histogram. Its height is NaN if that is unknown.
type bar struct{ left, right, height float64 }

func (d *distribution) drawBars(p *layout.XYPanel, s pointTimes, bars []bar) {
	var outline plotter.XYs
	for _, b := range bars {
		if y := max(p.Y.PlaceFloat(b.height), p.Y.Min); numeric.Finite(y) {
			outline = append(outline, plotter.XY{X: p.X.PlaceFloat(b.left), Y: y}, plotter.XY{X: p.X.PlaceFloat(b.right), Y: y})
		}
	}
	if len(outline) == 0 {
		return
	}
	outline = append(outline, plotter.XY{X: outline[len(outline)-1].X, Y: p.Y.Min}, plotter.XY{X: outline[0].X, Y: p.Y.Min})
	p.Marks = append(p.Marks, d.bars(s.Pen, outline, len(d.series) == 1 || len(s.Survivals) == 0))
}

// bars fills the outline of a histogram, more faintly where several overlap.
func (d *distribution) bars(l layout.Pen, outline plotter.XYs, edged bool) *plotter.Polygon {
	area := l.Area(outline)
	if l.Colour.A = 45; len(d.series) > 2 {
		l.Colour.A = 28
	}
	if area.Color = l.Colour; edged {
		l.Colour.A = 170
		area.LineStyle = draw.LineStyle{Color: l.Colour, Width: layout.Hairline}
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
