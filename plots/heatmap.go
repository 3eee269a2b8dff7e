package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// heatMapChart draws a quantity over two parameters as a grid of coloured cells.
func heatMapChart(t layout.Theme, figure results.Figure) (chart, error) {
	x, y, mistake := heatMapParams(figure)
	if mistake != nil {
		return chart{}, mistake
	}
	figure.Points = series.Merge(figure.Points)
	c := chart{data: results.Table{Columns: series.DataColumns([]string{x, y}, "value", "source", "stderr")}}
	c.addNote("%s", series.SharedNote(figure.Points))
	columns, columnOf := series.Values(series.Sorted(figure.Points, x), x), map[string]int{}
	for i, value := range columns {
		columnOf[value] = i
	}
	rows, rowNames, rowLabel := heatMapRows(figure.Points, x, y)
	xLabel, yLabel := cmp.Or(figure.XLabel, series.ParamLabel(x)), cmp.Or(figure.YLabel, rowLabel)

	var values []results.Number
	for _, p := range figure.Points {
		e := estimateOf(p, figure.Of)
		values = append(values, cmp.Or(e.best(), e.atLeast))
	}
	if !slices.ContainsFunc(values, results.Number.Exists) {
		return c.empty(t, xLabel, yLabel, "no values to draw"), nil
	}
	if hasTooManyCells(figure.Points, x, y) {
		return chart{}, &results.FieldError{Key: "kind", Cause: tooManyCells}
	}
	g := &layout.Grid{Ramp: t.HeatRamp(), Grey: t.IsGrey()}
	g.Scale.Label = series.QuantityLabel(figure.Of, figure.Points)
	g.Scale.Log = layout.UseLog(figure.YScale, values, layout.LogYMultiple)
	for _, v := range values {
		g.Scale.Include(g.Scale.Place(v))
	}
	g.Scale.Pad(0, 0)
	g.Scale.Fix(figure.YRange)
	if slices.ContainsFunc(values, func(v results.Number) bool {
		return len(figure.YRange) > 0 && g.Scale.IsOutside(g.Scale.Place(v))
	}) {
		c.addNote("A value beyond the colour bar has the colour of its end.")
	}

	var bounds plotter.XYs
	for j, row := range rows {
		cells := slices.Repeat([]layout.GridCell{{Value: math.NaN()}}, len(columns))
		for _, p := range row.Points {
			e := estimateOf(p, figure.Of)
			value, source, cell := e.heatCell(&g.Scale)
			cells[columnOf[series.Value(p, x)]] = cell
			switch {
			case source == lowerBound:
				bounds = append(bounds, plotter.XY{X: float64(columnOf[series.Value(p, x)]), Y: float64(j)})
				c.Key.Add("or ≥: unfinished trials make the value a lower bound",
					layout.Pen{Colour: layout.Black}.Hollow(nil))
			case math.IsInf(cell.Value, 1):
				c.Key.Add("infinite", g.Swatch(cell.Value))
			case math.IsInf(cell.Value, -1):
				c.Key.Add("0, off the log scale", g.Swatch(cell.Value))
			}
			stderr := results.Cell{}
			if source == simulatedSource {
				stderr = results.NumberCell(e.stderr)
			}
			name := cmp.Or(strings.TrimPrefix(row.Name(), y+"="), series.Value(p, y))
			c.data.Rows = append(c.data.Rows, []results.Cell{
				results.ValueCell(series.Value(p, x)), results.ValueCell(name),
				results.NumberCell(value), results.TextCell(source), stderr,
			})
		}
		g.Rows = append(g.Rows, cells)
	}
	g.Signs = []plot.Plotter{layout.Pen{Colour: layout.White}.Filled(bounds),
		layout.Pen{Colour: layout.Black}.Hollow(bounds)}
	height := t.HeightOr(numeric.Clamp(vg.Length(len(rows))*1.35*t.Em(), t.PanelHeight(), 1.6*t.PanelHeight()))
	c.Stacks = [][]*layout.Panel{{{X: layout.NominalAxis(xLabel, series.WordLabels(columns)),
		Y: layout.NominalAxis(yLabel, rowNames), Height: height, Grid: g}}}
	c.addNote("Each cell is exact where a law is known, and else simulated.")
	c.noteScale("colour", figure.YScale, g.Scale)
	return c, nil
}

const (
	maxCells     = 1_000_000
	tooManyCells = "is heatmap, but the points spread over more than a million cells"
)

func hasTooManyCells(points []results.Point, x, y string) bool {
	rows, _, _ := heatMapRows(points, x, y)
	return len(rows)*len(series.Values(points, x)) > maxCells
}

// The sources of a heat map's values.
const exactSource, simulatedSource, lowerBound = "exact", "simulated", "lower bound"

// heatCell returns the value that a heat map shows, where it comes from, and its cell. The cell's text has three
// digits, or fewer if the standard error does not support three.
func (e estimate) heatCell(scale *layout.Axis) (value results.Number, source string, cell layout.GridCell) {
	digits := 3.0
	switch {
	case e.exact.Exists():
		value, source = e.exact, exactSource
	case e.mean.Exists():
		value, source = e.mean, simulatedSource
		if supported := value.Log10() - e.stderr.Log10() + 1.5; numeric.Finite(supported) {
			digits = numeric.Clamp(supported, 1, digits)
		}
	case e.atLeast.Exists():
		value, source, cell.Text = e.atLeast, lowerBound, "≥"
	}
	rounded := value.Round(int(digits))
	if x := value.Float64(); digits == 3 && x < 99.9 && x != math.Trunc(x) {
		rounded = value.RoundTo(results.Float(x / 10)) // keeps a trailing 0
	}
	cell.Value, cell.Text = scale.Place(value), cell.Text+typeset.NumberMarkup(rounded)
	return value, source, cell
}

// heatMapParams returns the parameters along x and y. Unless the figure names them, they are the two that vary
// most, with n along x.
func heatMapParams(figure results.Figure) (x, y string, err *results.FieldError) {
	swept := series.SweptParams(figure.Points)
	if i := slices.Index(swept, series.SizeParam); i > 0 {
		swept[0], swept[i] = swept[i], swept[0]
	}
	other := func(taken string) string {
		candidates := slices.Concat(swept, []string{series.ModelParam})
		return cmp.Or(slices.DeleteFunc(candidates, func(s string) bool { return s == taken })...)
	}
	if x, err = series.AxisParam(figure.Points, "x", cmp.Or(figure.X, other(figure.Y))); err != nil {
		return "", "", err
	}
	y, err = series.AxisParam(figure.Points, "y", cmp.Or(figure.Y, other(x)))
	return x, y, err
}

// heatMapRows gives a row to each value of y. If the points differ in more than
// x and y, each combination has a row, under its full name.
func heatMapRows(points []results.Point, x, y string) (rows []series.Series, names []string, label string) {
	points = series.Sorted(points, y)
	rows = series.Split(points, x)
	another := func(trait results.Param) bool { return trait.Name != y }
	if slices.ContainsFunc(rows, func(s series.Series) bool { return slices.ContainsFunc(s.Distinguishing, another) }) {
		for _, row := range rows {
			names = append(names, cmp.Or(row.Label(), "other"))
		}
		return rows, names, ""
	}
	rows = nil
	for _, group := range series.GroupBy(points, func(p results.Point) string { return series.Value(p, y) }) {
		rows = append(rows, series.Series{Points: group})
	}
	return rows, series.WordLabels(series.Values(points, y)), series.ParamLabel(y)
}
