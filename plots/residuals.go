package plots

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.org/settle/results"
)

// residualCount returns how many readings have a residual, and how many have a simulated mean.
func (g *growth) residualCount() (residuals, means int) {
	for _, tr := range g.tracks {
		for _, r := range tr.readings {
			if r.mean.Exists() {
				means++
			}
			if r.residual.Exists() {
				residuals++
			}
		}
	}
	return residuals, means
}

// findResiduals measures from the curves where no mean has an exact value to be measured from:
// in standard errors, or as a share if no value has an error.
func (g *growth) findResiduals() {
	if found, _ := g.residualCount(); found == 0 {
		g.measure(func(r reading, reference results.Number) float64 {
			return (r.mean.Float64() - reference.Float64()) / r.stderr.Float64()
		})
	}
	if found, _ := g.residualCount(); found == 0 {
		g.relative = true
		g.measure(func(r reading, reference results.Number) float64 {
			value := r.best()
			if ratio := value.Float64() / reference.Float64(); finite(value.Float64()) && finite(reference.Float64()) {
				return ratio - 1
			}
			return math.Pow(10, value.Log10()-reference.Log10()) - 1 // past float64
		})
	}
}

// measure gives each reading its distance from its track's first formula, or else from its fit.
func (g *growth) measure(distance func(r reading, reference results.Number) float64) {
	for i, tr := range g.tracks {
		reference := tr.fit.at
		own := slices.IndexFunc(g.Curves, func(c results.Curve) bool { return g.owner(c) == &g.tracks[i] || len(g.tracks) == 1 })
		if own < 0 { // a formula that all series share
			own = slices.IndexFunc(g.Curves, func(c results.Curve) bool { return g.owner(c) == nil })
		}
		if own >= 0 {
			values := map[float64]results.Number{}
			for _, v := range g.Curves[own].Values {
				values[v.X] = v.Y
			}
			reference = func(x float64) results.Number { return values[x] }
		}
		for j, r := range tr.readings {
			if d := distance(r, reference(r.x)); finite(d) || g.relative {
				tr.readings[j].residual = results.Float(d)
			}
		}
	}
}

func (g *growth) residualPanel(main *xyPanel, height vg.Length) *panel {
	c := &xyPanel{panel: &panel{x: main.x, y: axis{label: "ratio − 1", dense: true}, height: height, noLegend: true}}
	if c.y.cover(0); !g.relative {
		c.y.label, c.y.whole = "residual / SE", true
		c.y.cover(-3, 3)
	}
	for _, tr := range g.tracks {
		for _, r := range tr.readings {
			c.y.cover(c.y.place(r.residual), -c.y.place(r.residual))
		}
	}
	c.y.pad(0.1, 0.1)

	if !g.relative {
		shade, z := look{colour: rgb(0x909090)}, distuv.UnitNormal.Quantile((1+level)/2)
		band := shade.area(plotter.XYs{{X: c.x.min, Y: -z}, {X: c.x.max, Y: -z}, {X: c.x.max, Y: z}, {X: c.x.min, Y: z}})
		c.marks = []plot.Plotter{band}
		main.note(bandRank, levelText+" normal band", band)
	}
	c.marks = append(c.marks, look{colour: keyGrey}.line(plotter.XYs{{X: c.x.min}, {X: c.x.max}}, hairline))
	for _, tr := range g.tracks {
		residuals := tr.values(func(r reading) results.Number { return r.residual })
		markers := tr.dots(c.points(residuals))
		if tr.isSimulated() {
			markers = tr.rings(c.points(residuals))
			markers.Radius *= 0.8
		}
		c.marks = append(c.marks, crowded(markers))
		c.offScale(tr.look, g.keyLook(), residuals)
	}
	for _, e := range c.key {
		main.note(e.rank, e.label, e.swatches...)
	}
	return c.panel
}
