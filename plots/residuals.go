package plots

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/results"
)

// residualCount returns how many estimates have a residual, and how many have a simulated mean.
func (g *growth) residualCount() (residuals, means int) {
	for _, s := range g.series {
		for _, e := range s.estimates {
			if e.mean.Exists() {
				means++
			}
			if e.residual.Exists() {
				residuals++
			}
		}
	}
	return residuals, means
}

// findResiduals fills in residuals where no point has an exact mean to compare with. It measures from the formulas
// or fits: in standard errors if there are any, and otherwise as value/reference − 1.
func (g *growth) findResiduals() {
	if found, _ := g.residualCount(); found == 0 {
		g.measure(func(e estimate, reference results.Number) float64 {
			return (e.mean.Float64() - reference.Float64()) / e.stderr.Float64()
		})
	}
	if found, _ := g.residualCount(); found == 0 {
		g.relative = true
		g.measure(func(e estimate, reference results.Number) float64 {
			value := e.best()
			if x, y := value.Float64(), reference.Float64(); numeric.Finite(x) && numeric.Finite(y) {
				return x/y - 1
			}
			return math.Pow(10, value.Log10()-reference.Log10()) - 1 // past float64
		})
	}
}

// measure gives each estimate its distance from its series's first formula, or else from its fit.
func (g *growth) measure(distance func(e estimate, reference results.Number) float64) {
	for i, s := range g.series {
		reference := s.fit.At
		own := slices.IndexFunc(g.Curves, func(c results.Curve) bool {
			return g.owner(c) == &g.series[i] || len(g.series) == 1
		})
		if own < 0 { // a formula that all series share
			own = slices.IndexFunc(g.Curves, func(c results.Curve) bool { return g.owner(c) == nil })
		}
		if own >= 0 {
			values := map[float64]results.Number{}
			for _, v := range g.Curves[own].Values {
				if other, seen := values[v.X]; seen && other != v.Y { // two points share a place along x
					v.Y = results.Number{}
				}
				values[v.X] = v.Y
			}
			reference = func(x float64) results.Number { return values[x] }
		}
		for j, e := range s.estimates {
			if d := distance(e, reference(e.x)); numeric.Finite(d) || g.relative {
				s.estimates[j].residual = results.Float(d)
			}
		}
	}
}

// residualPanel draws the residuals around 0, over the band that should hold 95% of them.
func (g *growth) residualPanel(main *layout.XYPanel, height vg.Length) *layout.Panel {
	c := &layout.XYPanel{Panel: &layout.Panel{X: main.X, Y: layout.Axis{Label: "ratio − 1", Dense: true},
		Height: height, NoLegend: true}}
	if c.Y.Include(0); !g.relative {
		c.Y.Label, c.Y.Integer = "residual / SE", true
		c.Y.Include(-3, 3)
	}
	for _, s := range g.series {
		for _, e := range s.estimates {
			c.Y.Include(c.Y.Place(e.residual), -c.Y.Place(e.residual))
		}
	}
	c.Y.Pad(0.1, 0.1)

	if !g.relative {
		shade, z := layout.Pen{Colour: layout.RGB(0x909090)}, distuv.UnitNormal.Quantile((1+numeric.Level)/2)
		band := shade.Area(plotter.XYs{{X: c.X.Min, Y: -z}, {X: c.X.Max, Y: -z},
			{X: c.X.Max, Y: z}, {X: c.X.Min, Y: z}})
		c.Marks = []plot.Plotter{band}
	}
	c.Marks = append(c.Marks,
		layout.Pen{Colour: layout.KeyGrey}.Line(plotter.XYs{{X: c.X.Min}, {X: c.X.Max}}, layout.Hairline))
	for _, s := range g.series {
		residuals := s.values(func(e estimate) results.Number { return e.residual })
		markers := s.Filled(c.Points(residuals))
		if s.isSimulated() {
			markers = s.Hollow(c.Points(residuals))
			markers.Radius *= 0.8
		}
		c.Marks = append(c.Marks, layout.ShrinkIfCrowded(markers))
		c.OffScale(s.Pen, g.keyPen(), residuals)
	}
	for _, e := range c.Key {
		main.AddKey(e.Rank, e.Label, e.Swatches...)
	}
	return c.Panel
}
