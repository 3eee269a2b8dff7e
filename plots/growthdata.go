package plots

import (
	"cmp"
	"slices"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
	"example.org/settle/results/fit"
)

// estimate is what is known of the plotted quantity at one point: its exact value, its simulated value, or both.
type estimate struct {
	typed    string         // the value of the x parameter
	param    results.Number // that as a number
	x        float64        // its place: the parameter, a formula, or its index among words
	exact    results.Number
	mean     results.Number // simulated, with every trial finished
	atLeast  results.Number // simulated, with some unfinished
	longest  results.Number // the longest run that a search found
	stderr   results.Number
	interval results.Interval
	residual results.Number // in standard errors, unless the figure's are relative
	// across is the interval of x, where that is a formula in a simulated value.
	across  results.Interval
	missing error // why nothing is known
}

// estimateOf reads a quantity from a point. Trials estimate only the mean, and only bound it from below if some are
// unfinished.
func estimateOf(p results.Point, of results.Quantity) estimate {
	e := estimate{exact: of.Of(p.Law)}
	if cmp.Or(of, results.Mean) == results.Mean || of == results.WorstCase && !e.exact.Exists() {
		e.longest = p.Longest()
	}
	switch c := p.Comparison; {
	case c == nil || cmp.Or(of, results.Mean) != results.Mean:
	case c.Unfinished > 0:
		e.atLeast = c.Mean
	default:
		e.mean, e.stderr, e.interval, e.residual = c.Mean, c.StdErr, c.Interval, c.Z
	}
	return e
}

// best is the exact value, or else the simulated one.
func (e estimate) best() results.Number { return cmp.Or(e.exact, e.mean) }

// growthSeries is one curve of a growth figure.
type growthSeries struct {
	styledSeries
	estimates []estimate // by rising x
	fit       *fit.Fit   // may be nil
	unjoined  bool       // neighbours along x have nothing between them, so no line joins them
}

// growth holds the data of a growth figure.
type growth struct {
	results.Figure
	param  string
	words  []string // the values of param, if they are not all numbers
	series []growthSeries
	// relative says that the residuals are value/reference − 1.
	relative bool
	hasPeers bool     // other panels have other series
	unplaced []string // the points where the formula for x has no value
}

// newGrowth splits a figure's points into series, sorts each along x and fits it.
func newGrowth(t layout.Theme, figure results.Figure) (*growth, error) {
	param, mistake := series.AxisParam(figure.Points, "x", figure.X)
	if mistake != nil {
		return nil, mistake
	}
	if slices.ContainsFunc(figure.Points, func(p results.Point) bool { return p.Search != nil }) {
		figure.Points = series.Merge(figure.Points) // one sweep may have searched what another simulated
	}
	g := &growth{Figure: figure, param: param, hasPeers: len(t.SeriesLabels) > 1}
	if figure.XFormula == nil && !series.IsNumeric(figure.Points, param) {
		g.words = series.Values(figure.Points, param)
	}
	all := seriesOf(figure, figure.Points, param, shownIn(figure)...)
	givePens(t, figure, all)
	for _, styled := range all {
		s := growthSeries{styledSeries: styled}
		for _, p := range s.Points {
			if e := g.estimateAt(p, s.y); numeric.Finite(e.x) {
				s.estimates = append(s.estimates, e)
			} else {
				g.unplaced = append(g.unplaced, p.String())
			}
		}
		s.unjoined = g.words != nil || figure.XFormula != nil && foldsBack(s.estimates)
		slices.SortStableFunc(s.estimates, func(a, b estimate) int { return cmp.Compare(a.x, b.x) })
		// By default, fit only growth with n, and only where some size has no exact value.
		if g.words == nil && (figure.Fit != "" || param == series.SizeParam && !hasFormulas(figure) && s.isUnsolved()) {
			s.fit = fit.Of(figure.Fit, s.observations())
		}
		g.series = append(g.series, s)
	}
	return g, nil
}

// hasFormulas reports whether an axis shows more than the name of a parameter or a quantity.
func hasFormulas(f results.Figure) bool {
	return f.XFormula != nil || slices.ContainsFunc(f.YFormulas, func(y results.Formula) bool { return y.At != nil })
}

// foldsBack reports whether x both rises and falls as the parameter grows, as a fractional part does.
func foldsBack(estimates []estimate) bool {
	ordered := slices.SortedStableFunc(slices.Values(estimates), func(a, b estimate) int { return a.param.Cmp(b.param) })
	return !slices.IsSortedFunc(ordered, func(a, b estimate) int { return cmp.Compare(a.x, b.x) }) &&
		!slices.IsSortedFunc(ordered, func(a, b estimate) int { return cmp.Compare(b.x, a.x) })
}

// estimateAt returns what is known of y at a point, with its place along x.
func (g *growth) estimateAt(p results.Point, y results.Formula) estimate {
	e, err := estimateThrough(y, p)
	if worst := results.WorstCase; !slices.Contains(quantitiesIn(y), worst) &&
		slices.Contains(quantitiesIn(g.YFormulas...), worst) {
		e.longest = results.Number{} // it is drawn with the worst case
	}
	e.typed, e.param, e.missing = series.Value(p, g.param), p.Params.Number(g.param), err
	if e.x = e.param.Float64(); g.words != nil {
		e.x = float64(slices.Index(g.words, e.typed))
	} else if g.XFormula != nil {
		x, _ := estimateThrough(*g.XFormula, p)
		if e.x = x.best().Float64(); !x.exact.Exists() {
			e.across = x.interval
		}
	}
	return e
}

// isUnsolved reports whether some simulated mean has no exact value.
func (s growthSeries) isUnsolved() bool {
	return slices.ContainsFunc(s.estimates, func(e estimate) bool { return e.mean.Exists() && !e.exact.Exists() })
}

// observations returns the data for a fit.
func (s growthSeries) observations() (observations []fit.Observation) {
	for _, e := range s.estimates {
		if o, found := fit.Observe(e.x, e.exact, e.mean, e.stderr); found {
			observations = append(observations, o)
		}
	}
	return observations
}

// owner returns the series that a curve belongs to, or nil.
func (g *growth) owner(curve results.Curve) *growthSeries {
	for i, s := range g.series {
		first := s.Points[0]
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
	searched := slices.ContainsFunc(g.series, growthSeries.isSearched)
	if searched {
		t.Columns = append(t.Columns, results.Column{Name: "longest"})
	}
	longest := len(t.Columns) - 1
	if g.XFormula != nil {
		t.Columns = append(t.Columns, results.Columns("axis_x", "axis_x_low", "axis_x_high")...)
	}
	text, number := results.TextCell, results.NumberCell
	placed := func(cells ...results.Cell) {
		if g.XFormula != nil {
			copy(t.Rows[len(t.Rows)-1][longest+1:], cells)
		}
	}
	add := func(row ...results.Cell) {
		t.Rows = append(t.Rows, append(row, make([]results.Cell, len(t.Columns)-len(row))...))
	}
	for _, s := range g.series {
		for _, e := range s.estimates {
			row := []results.Cell{
				results.ValueCell(e.typed), text(cmp.Or(s.Name(), s.Points[0].Model)),
				number(e.mean), number(e.interval.Low), number(e.interval.High),
				text(e.intervalText()), number(e.atLeast),
				number(e.exact), number(e.residual), {}, number(s.fit.At(e.x)),
			}
			if f := s.fit; f != nil {
				row = append(row, text(string(f.Form)), floatCell(f.Rate),
					floatCell(f.Rate-f.Margin), floatCell(f.Rate+f.Margin))
			}
			if add(row...); searched {
				t.Rows[len(t.Rows)-1][longest] = number(e.longest)
			}
			placed(floatCell(e.x), number(e.across.Low), number(e.across.High))
		}
	}
	formula := slices.Index(t.Columns, results.Column{Name: "formula"})
	for _, curve := range g.Curves {
		name := typeset.PlainText(typeset.ParseMarkup(curve.Label))
		if s := g.owner(curve); s != nil && s.Name() != "" {
			name = s.Name() + ": " + name
		}
		for _, v := range curve.Values {
			if add(floatCell(v.X), text(name)); g.XFormula != nil {
				t.Rows[len(t.Rows)-1][0] = results.Cell{}
			}
			placed(floatCell(v.X))
			t.Rows[len(t.Rows)-1][formula] = number(v.Y)
		}
	}
	return t
}

// intervalText gives the interval's level and method, or "" if there is none.
func (e estimate) intervalText() string {
	if !e.interval.Low.Exists() || !e.interval.High.Exists() {
		return ""
	}
	return e.interval.Description()
}

func floatCell(x float64) results.Cell { return results.NumberCell(results.Float(x)) }
