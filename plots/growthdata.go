package plots

import (
	"cmp"
	"math"
	"slices"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// estimate is what is known of the plotted quantity at one point: its exact value, its simulated value, or both.
type estimate struct {
	typed    string  // the value of the x parameter
	x        float64 // that as a number, or its index among words
	exact    results.Number
	mean     results.Number // simulated, with every trial finished
	atLeast  results.Number // simulated, with some unfinished
	stderr   results.Number
	interval results.Interval
	residual results.Number // in standard errors, unless the figure's are relative
}

// estimateOf reads a quantity from a point. Trials estimate only the mean, and only bound it from below if some are
// unfinished.
func estimateOf(p results.Point, of results.Quantity) estimate {
	r := estimate{exact: of.Of(p.Law)}
	switch c := p.Comparison; {
	case c == nil || cmp.Or(of, results.Mean) != results.Mean:
	case c.Unfinished > 0:
		r.atLeast = c.Mean
	default:
		r.mean, r.stderr, r.interval, r.residual = c.Mean, c.StdErr, c.Interval, c.Z
	}
	return r
}

// best is the exact value, or else the simulated one.
func (r estimate) best() results.Number { return cmp.Or(r.exact, r.mean) }

// growthSeries is one curve of a growth figure.
type growthSeries struct {
	series.Series
	layout.Pen
	estimates []estimate   // by rising x
	fit       *numeric.Fit // may be nil
}

// growth holds the data of a growth figure.
type growth struct {
	results.Figure
	param  string
	words  []string // the values of param, if they are not all numbers
	series []growthSeries
	// relative says that the residuals are value/reference − 1.
	relative bool
}

// newGrowth splits a figure's points into series, sorts each along x and fits it.
func newGrowth(t layout.Theme, figure results.Figure) (*growth, error) {
	param, mistake := series.AxisParam(figure.Points, "x", figure.X)
	if mistake != nil {
		return nil, mistake
	}
	g := &growth{Figure: figure, param: param}
	if !series.IsNumeric(figure.Points, param) {
		g.words = series.Values(figure.Points, param)
	}
	all := series.Split(figure.Points, param)
	for i, s := range all {
		tr := growthSeries{Series: s, Pen: t.Pen(i, len(all))}
		for _, p := range s.Points {
			r := estimateOf(p, figure.Of)
			r.typed, r.x = series.Value(p, param), p.Params.Number(param).Float64()
			if g.words != nil {
				r.x = float64(slices.Index(g.words, r.typed))
			}
			tr.estimates = append(tr.estimates, r)
		}
		slices.SortStableFunc(tr.estimates, func(a, b estimate) int { return cmp.Compare(a.x, b.x) })
		// By default, fit only growth with n, and only where some size has no exact value.
		switch {
		case param == series.SizeParam && (figure.Fit != "" || tr.isUnsolved()):
			tr.fit = numeric.GrowthFit(figure.Fit, tr.observations())
		case g.words == nil && figure.Fit != "":
			tr.fit = numeric.BestFit(figure.Fit, tr.observations())
		}
		g.series = append(g.series, tr)
	}
	return g, nil
}

// isUnsolved reports whether some simulated mean has no exact value.
func (tr growthSeries) isUnsolved() bool {
	return slices.ContainsFunc(tr.estimates, func(r estimate) bool { return r.mean.Exists() && !r.exact.Exists() })
}

// observations returns the data for a fit: ln y at each x. The standard error of ln y is, to first order, the
// relative error of y.
func (tr growthSeries) observations() (observations []numeric.Observation) {
	for _, r := range tr.estimates {
		o := numeric.Observation{X: r.x, LogY: r.best().Log10() * math.Ln10}
		if relative := r.stderr.Float64() / r.mean.Float64(); !r.exact.Exists() && numeric.Finite(relative) {
			o.Stderr = relative
		}
		if numeric.Finite(o.LogY) {
			observations = append(observations, o)
		}
	}
	return observations
}

// owner returns the series that a curve belongs to, or nil.
func (g *growth) owner(curve results.Curve) *growthSeries {
	for i, tr := range g.series {
		first := tr.Points[0]
		differs := func(p results.Param) bool { return p.Name != g.param && series.Value(first, p.Name) != p.Value }
		if (curve.Model != "" || len(curve.Params) > 0) && cmp.Or(curve.Model, first.Model) == first.Model &&
			!slices.ContainsFunc(curve.Params, differs) {
			return &g.series[i]
		}
	}
	return nil
}

// table returns the figure's data: a row for each point, and then one for each value of a formula.
func (g *growth) table() results.Table {
	t := results.Table{Columns: series.DataColumns([]string{g.param}, "series", "mean", "ci_low", "ci_high", "interval",
		"mean_at_least", "exact", "residual", "formula", "fit", "fit_law", "exponent", "exponent_low", "exponent_high")}
	if g.relative {
		t.Columns[slices.Index(t.Columns, results.Column{Name: "residual"})].Name = "relative_residual"
	}
	text, number := results.TextCell, results.NumberCell
	add := func(row ...results.Cell) {
		t.Rows = append(t.Rows, append(row, make([]results.Cell, len(t.Columns)-len(row))...))
	}
	for _, tr := range g.series {
		for _, r := range tr.estimates {
			row := []results.Cell{
				results.ValueCell(r.typed), text(cmp.Or(tr.Name(), tr.Points[0].Model)),
				number(r.mean), number(r.interval.Low), number(r.interval.High),
				text(r.intervalText()), number(r.atLeast),
				number(r.exact), number(r.residual), {}, number(tr.fit.At(r.x)),
			}
			if f := tr.fit; f != nil {
				row = append(row, text(string(f.Form)), floatCell(f.Exponent),
					floatCell(f.Exponent-f.Margin), floatCell(f.Exponent+f.Margin))
			}
			add(row...)
		}
	}
	formula := slices.Index(t.Columns, results.Column{Name: "formula"})
	for _, curve := range g.Curves {
		name := typeset.PlainText(typeset.ParseMarkup(curve.Label))
		if tr := g.owner(curve); tr != nil && tr.Name() != "" {
			name = tr.Name() + ": " + name
		}
		for _, v := range curve.Values {
			add(floatCell(v.X), text(name))
			t.Rows[len(t.Rows)-1][formula] = number(v.Y)
		}
	}
	return t
}

// intervalText gives the interval's level and method, or "" if there is none.
func (r estimate) intervalText() string {
	if !r.interval.Low.Exists() || !r.interval.High.Exists() {
		return ""
	}
	return r.interval.Description()
}

func floatCell(x float64) results.Cell { return results.NumberCell(results.Float(x)) }
