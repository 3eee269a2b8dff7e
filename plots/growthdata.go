package plots

import (
	"cmp"
	"math"
	"slices"

	"example.org/settle/results"
)

// sizeParam counts the processes or players.
const sizeParam = "n"

// reading is what one point gives a growth curve or a heat map.
type reading struct {
	typed    string  // the value of the x parameter
	x        float64 // that as a number, or its index among words
	exact    results.Number
	mean     results.Number // simulated, with every trial finished
	atLeast  results.Number // simulated, with some unfinished
	stderr   results.Number
	interval results.Interval
	residual results.Number // in standard errors, unless the figure's are relative
}

func readingOf(p results.Point, of results.Quantity) reading {
	r := reading{exact: of.Of(p.Law)}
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
func (r reading) best() results.Number { return cmp.Or(r.exact, r.mean) }

// track is a series ready to draw as a growth curve.
type track struct {
	series
	look
	readings []reading // by rising x
	fit      *fit      // may be nil
}

// growth holds the data of a growth figure.
type growth struct {
	results.Figure
	param  string
	words  []string // the values of param, if they are not all numbers
	tracks []track
	// relative says that the residuals are value/reference − 1.
	relative bool
}

func (t theme) newGrowth(figure results.Figure) (*growth, error) {
	param, mistake := axisParam(figure.Points, "x", figure.X)
	if mistake != nil {
		return nil, mistake
	}
	g := &growth{Figure: figure, param: param}
	if !isNumeric(figure.Points, param) {
		g.words = valuesOf(figure.Points, param)
	}
	all := splitSeries(figure.Points, param)
	for i, s := range all {
		tr := track{series: s, look: t.look(i, len(all))}
		for _, p := range s.points {
			r := readingOf(p, figure.Of)
			r.typed, r.x = valueOf(p, param), p.Params.Number(param).Float64()
			if g.words != nil {
				r.x = float64(slices.Index(g.words, r.typed))
			}
			tr.readings = append(tr.readings, r)
		}
		slices.SortStableFunc(tr.readings, func(a, b reading) int { return cmp.Compare(a.x, b.x) })
		// Unasked, fit only growth with the size, and only where some size has no exact value.
		switch {
		case param == sizeParam && (figure.Fit != "" || tr.isUnsolved()):
			tr.fit = growthFit(figure.Fit, tr.observations())
		case g.words == nil && figure.Fit != "":
			tr.fit = bestFit(figure.Fit, tr.observations())
		}
		g.tracks = append(g.tracks, tr)
	}
	return g, nil
}

// isUnsolved reports whether some simulated mean has no exact value.
func (tr track) isUnsolved() bool {
	return slices.ContainsFunc(tr.readings, func(r reading) bool { return r.mean.Exists() && !r.exact.Exists() })
}

func (tr track) observations() (observations []observation) {
	for _, r := range tr.readings {
		o := observation{x: r.x, logY: r.best().Log10() * math.Ln10}
		if relative := r.stderr.Float64() / r.mean.Float64(); !r.exact.Exists() && finite(relative) {
			o.stderr = relative
		}
		if finite(o.logY) {
			observations = append(observations, o)
		}
	}
	return observations
}

// owner returns the track that a curve belongs to, or nil.
func (g *growth) owner(curve results.Curve) *track {
	for i, tr := range g.tracks {
		first := tr.points[0]
		differs := func(p results.Param) bool { return p.Name != g.param && valueOf(first, p.Name) != p.Value }
		if (curve.Model != "" || len(curve.Params) > 0) && cmp.Or(curve.Model, first.Model) == first.Model && !slices.ContainsFunc(curve.Params, differs) {
			return &g.tracks[i]
		}
	}
	return nil
}

func (g *growth) table() results.Table {
	t := results.Table{Columns: dataColumns([]string{g.param}, "series", "mean", "ci_low", "ci_high", "interval", "mean_at_least",
		"exact", "residual", "formula", "fit", "fit_law", "exponent", "exponent_low", "exponent_high")}
	if g.relative {
		t.Columns[slices.Index(t.Columns, results.Column{Name: "residual"})].Name = "relative_residual"
	}
	text, number := results.TextCell, results.NumberCell
	add := func(row ...results.Cell) {
		t.Rows = append(t.Rows, append(row, make([]results.Cell, len(t.Columns)-len(row))...))
	}
	for _, tr := range g.tracks {
		for _, r := range tr.readings {
			row := []results.Cell{
				results.ValueCell(r.typed), text(cmp.Or(tr.name(), tr.points[0].Model)),
				number(r.mean), number(r.interval.Low), number(r.interval.High), text(r.intervalText()), number(r.atLeast),
				number(r.exact), number(r.residual), {}, number(tr.fit.at(r.x)),
			}
			if f := tr.fit; f != nil {
				row = append(row, text(string(f.law)), floatCell(f.exponent), floatCell(f.exponent-f.margin), floatCell(f.exponent+f.margin))
			}
			add(row...)
		}
	}
	formula := slices.Index(t.Columns, results.Column{Name: "formula"})
	for _, curve := range g.Curves {
		name := plainText(parseMarkup(curve.Label))
		if tr := g.owner(curve); tr != nil && tr.name() != "" {
			name = tr.name() + ": " + name
		}
		for _, v := range curve.Values {
			add(floatCell(v.X), text(name))
			t.Rows[len(t.Rows)-1][formula] = number(v.Y)
		}
	}
	return t
}

// intervalText gives the interval's level and method, or "" if there is none.
func (r reading) intervalText() string {
	if !r.interval.Low.Exists() || !r.interval.High.Exists() {
		return ""
	}
	return r.interval.Description()
}

func floatCell(x float64) results.Cell { return results.NumberCell(results.Float(x)) }
