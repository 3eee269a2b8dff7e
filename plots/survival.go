package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"example.org/settle/results"
)

// survivalPoint is P(time > t). A figure that is unknown is NaN.
type survivalPoint struct{ t, simulated, low, high, exact float64 }

// survival shows P(time > t) with a band, on a log scale unless asked otherwise.
func (d *distribution) survival() *panel {
	p := &xyPanel{panel: &panel{x: axis{log: d.logTime, whole: true}, y: axis{label: "P(time > $t$)", log: d.YScale != results.Linear}}}
	curves := make([][]survivalPoint, len(d.spreads))
	p.y.cover(p.y.placeFloat(1), p.y.placeFloat(0), p.y.placeFloat(0.1))
	longest := 0.0
	for _, s := range d.spreads {
		longest = max(longest, s.lastTime())
	}
	for i, s := range d.spreads {
		last := s.lastTime()
		if s.unfinished > 0 { // show the level at which the curve stays
			last = min(s.horizon, 1.2*longest)
		}
		curves[i] = d.survivalCurve(s, last)
		for _, v := range curves[i] {
			d.addRow(s, "survival", v.t, v.t, v.simulated, v.low, v.high, v.exact)
			p.x.cover(p.x.placeFloat(v.t))
			if s.trials > 0 {
				p.y.cover(p.y.placeFloat(v.simulated / 2))
			} else {
				p.y.cover(p.y.placeFloat(max(v.exact, deepestTail)))
			}
		}
	}
	p.x.pad(0.03, 0.03)
	p.y.pad(0.03, 0.05)
	for i, s := range d.spreads {
		d.drawBand(p, s, curves[i])
	}
	for i, s := range d.spreads {
		d.drawSurvival(p, s, curves[i])
	}
	return p.panel
}

// deepestTail is how far down a law is followed where there are no trials.
const deepestTail = 1e-6

// lastTime is where the survival curve ends its fall, as far as that is known.
func (d times) lastTime() float64 {
	switch {
	case d.trials == 0:
		return d.quantile(deepestTail)
	case len(d.bins) == 0 && finite(d.horizon):
		return d.horizon
	}
	return d.quantile(0)
}

func (d *distribution) survivalCurve(s spread, last float64) (curve []survivalPoint) {
	const samplesPerDecade = 14
	first, samples := 1.0, 160.0
	if d.logTime {
		first, samples = 2, max(samples, samplesPerDecade*math.Log10(max(last, 1)))
	}
	for _, t := range s.cuts(first, max(last, first), samples, d.logTime) {
		v := survivalPoint{t: t, simulated: s.simulated(t), exact: s.exact(t)}
		v.low, v.high = s.wilson(v.simulated)
		curve = append(curve, v)
	}
	return curve
}

func (d *distribution) drawBand(p *xyPanel, s spread, curve []survivalPoint) {
	var upper, lower plotter.XYs
	for _, v := range curve {
		if x := p.x.placeFloat(v.t); finite(p.y.placeFloat(v.simulated)) {
			upper = append(upper, plotter.XY{X: x, Y: max(p.y.placeFloat(v.high), p.y.min)})
			lower = append(lower, plotter.XY{X: x, Y: max(p.y.placeFloat(v.low), p.y.min)})
		}
	}
	if len(upper) > 0 {
		slices.Reverse(lower)
		p.marks = append(p.marks, s.area(append(upper, lower...)))
	}
}

func (d *distribution) drawSurvival(p *xyPanel, s spread, curve []survivalPoint) {
	var simulated, exact []results.XY
	for _, v := range curve {
		simulated = append(simulated, results.XY{X: v.t, Y: results.Float(v.simulated)})
		exact = append(exact, results.XY{X: v.t, Y: results.Float(v.exact)})
	}
	marked := simulated
	if s.trials == 0 {
		marked = exact
	}
	p.line(s.look, simulated, hairline, dotted...)
	p.line(s.look, exact, dataLine)
	p.marks = append(p.marks, s.markers(p.apart(marked, markerGap)), s.dots(p.points(p.isolated(exact))))
	if len(p.points(marked)) == 0 { // every trial took no time
		p.marks = append(p.marks, s.scatter(plotter.XYs{{X: p.x.placeFloat(curve[0].t), Y: p.y.min + 0.12*(p.y.max-p.y.min)}}, arrow(-1), 0))
		d.offScale.add("0, off the log scale", lowered(d.keyLook.scatter(nil, arrow(-1), 0), -arrowLength/2.0))
	}
}
