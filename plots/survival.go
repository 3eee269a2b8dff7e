package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/results"
)

// survivalPoint is P(time > t). A figure that is unknown is NaN.
type survivalPoint struct{ t, simulated, low, high, exact float64 }

// survival shows P(time > t) with a band, on a log scale unless asked otherwise.
func (d *distribution) survival() *layout.Panel {
	p := &layout.XYPanel{Panel: &layout.Panel{X: layout.Axis{Log: d.logTime, Integer: true}, Y: layout.Axis{Label: "P(time > $t$)", Log: d.YScale != results.Linear}}}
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
		p.Marks = append(p.Marks, s.Scatter(plotter.XYs{{X: p.X.PlaceFloat(curve[0].t), Y: p.Y.Min + 0.12*(p.Y.Max-p.Y.Min)}}, layout.Arrow(-1), 0))
		d.offScale.Add("0, off the log scale", layout.Lowered(d.keyPen.Scatter(nil, layout.Arrow(-1), 0), -layout.ArrowLength/2.0))
	}
}
