package plots

import (
	"cmp"
	"math"
	"slices"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// overlaid is a formula evaluated over the distribution of one point, or of all if owner is nil.
type overlaid struct {
	label  string
	dashes int // the index of its pattern
	owner  *pointTimes
	values []results.XY
}

// overlays evaluates the figure's formulas across a panel. One that is the same for several points is kept once.
func (d *distribution) overlays(p *layout.XYPanel) (all []overlaid) {
	for i, overlay := range d.Overlays {
		first := len(all)
		for j := range d.series {
			s := &d.series[j]
			if !overlay.Points.Has(s.Points[0]) {
				continue
			}
			values, err := d.overlayValues(overlay.Formula, s, p.X)
			if err != nil {
				d.chart.addNote("The formula %s is not drawn everywhere for %v: %v.", overlay.Text, s.Points[0], err)
			}
			if k := slices.IndexFunc(all[first:], func(o overlaid) bool { return slices.Equal(o.values, values) }); k >= 0 {
				all[first+k].owner = nil
			} else {
				all = append(all, overlaid{overlay.Label, i % len(layout.FormulaDashes), s, values})
			}
		}
	}
	return all
}

// overlayValues evaluates a formula along an axis: at whole times, as a mass function needs, unless it is a function
// of a shifted or rescaled x alone. It also returns the first error.
func (d *distribution) overlayValues(f results.Formula, s *pointTimes, a layout.Axis) (curve []results.XY, err error) {
	const samples = 160
	values := bestValues(f, s.Points[0])
	whole := d.XFormula == nil || slices.Contains(f.Reads, results.TimeName)
	for i := range samples + 1 {
		x := a.Value(a.Min + (a.Max-a.Min)*float64(i)/samples).Float64()
		t := (x - s.axis.shift) / s.axis.scale
		if whole {
			t = math.Round(t) + 0 // not -0
			x = s.axis.x(t)
		}
		if t < 0 || a.IsOutside(a.PlaceFloat(x)) || len(curve) > 0 && curve[len(curve)-1].X == x {
			continue
		}
		values[results.TimeName], values[results.XName] = results.Float(t), results.Float(x)
		y, mistake := evaluate(f, s.Points[0], values)
		curve, err = append(curve, results.XY{X: x, Y: y}), cmp.Or(err, mistake)
	}
	return curve, err
}

// drawOverlays draws formulas as dashed lines, and adds them to the key and the data.
func (d *distribution) drawOverlays(p *layout.XYPanel, panel string, all []overlaid) {
	for _, o := range all {
		pen, name := layout.Pen{Colour: layout.Black}, typeset.PlainText(typeset.ParseMarkup(o.label))
		key, dashes := pen, layout.FormulaDashes[o.dashes]
		if o.owner != nil && len(d.series) > 1 {
			pen, name = o.owner.Pen, o.owner.Name()+": "+name
		}
		if !slices.ContainsFunc(all, func(other overlaid) bool { return other.label == o.label && other.owner != o.owner }) {
			key = pen
		}
		p.Line(pen, o.values, layout.ThinLine, dashes...)
		d.extraKey.Add(o.label, key.Line(nil, layout.ThinLine, dashes...))
		for _, v := range o.values {
			d.addCells(name, panel, map[string]float64{"x_from": v.X, "x_to": v.X, "formula": v.Y.Float64()})
		}
	}
}
