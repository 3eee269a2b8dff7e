package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.org/settle/results"
)

func (t theme) heatMapChart(figure results.Figure) (chart, error) {
	x, y, mistake := heatMapParams(figure)
	if mistake != nil {
		return chart{}, mistake
	}
	figure.Points = unrepeated(figure.Points)
	c := chart{data: results.Table{Columns: dataColumns([]string{x, y}, "value", "source", "stderr")}, note: sharedNote(figure.Points)}
	columns, columnOf := sortedValues(figure.Points, x), map[string]int{}
	for i, value := range columns {
		columnOf[value] = i
	}
	rows, rowNames, rowLabel := heatMapRows(figure.Points, x, y)
	xLabel, yLabel := cmp.Or(figure.XLabel, paramLabel(x)), cmp.Or(figure.YLabel, rowLabel)

	var values []results.Number
	for _, p := range figure.Points {
		r := readingOf(p, figure.Of)
		values = append(values, cmp.Or(r.best(), r.atLeast))
	}
	if !slices.ContainsFunc(values, results.Number.Exists) {
		c.stacks = [][]*panel{{t.emptyPanel(xLabel, yLabel, "no values to draw")}}
		return c, nil
	}
	if hasTooManyCells(figure.Points, x, y) {
		return chart{}, &results.FieldError{Key: "kind", Cause: tooManyCells}
	}
	g := &grid{ramp: t.heatRamp(), grey: t.grey(), scale: axis{label: quantityLabel(figure.Of, figure.Points), log: wantsLog(figure.YScale, values, logYMultiple)}}
	for _, v := range values {
		g.scale.cover(g.scale.place(v))
	}
	g.scale.pad(0, 0)

	var bounds plotter.XYs
	for j, row := range rows {
		cells := slices.Repeat([]gridCell{{value: math.NaN()}}, len(columns))
		for _, p := range row.points {
			r := readingOf(p, figure.Of)
			value, source, cell := r.heatCell(&g.scale)
			cells[columnOf[valueOf(p, x)]] = cell
			switch {
			case source == lowerBound:
				bounds = append(bounds, plotter.XY{X: float64(columnOf[valueOf(p, x)]), Y: float64(j)})
				c.key.add("or ≥: unfinished trials make the value a lower bound", look{colour: black}.rings(nil))
			case math.IsInf(cell.value, 1):
				c.key.add("infinite", g.swatch(cell.value))
			case math.IsInf(cell.value, -1):
				c.key.add("0, off the log scale", g.swatch(cell.value))
			}
			stderr := results.Cell{}
			if source == simulatedSource {
				stderr = results.NumberCell(r.stderr)
			}
			name := cmp.Or(strings.TrimPrefix(row.name(), y+"="), valueOf(p, y))
			c.data.Rows = append(c.data.Rows, []results.Cell{
				results.ValueCell(valueOf(p, x)), results.ValueCell(name), results.NumberCell(value), results.TextCell(source), stderr,
			})
		}
		g.rows = append(g.rows, cells)
	}
	g.signs = []plot.Plotter{look{colour: white}.dots(bounds), look{colour: black}.rings(bounds)}
	height := clamp(vg.Length(len(rows))*1.35*t.fontSize(), t.panelHeight(), 1.6*t.panelHeight())
	c.stacks = [][]*panel{{{x: nominalAxis(xLabel, wordLabels(columns)), y: nominalAxis(yLabel, rowNames), height: height, grid: g}}}
	c.remark("Each cell is exact where a law is known, and else simulated.")
	c.remarkOnScale("colour", figure.YScale, g.scale)
	return c, nil
}

const (
	mostCells    = 1_000_000
	tooManyCells = "is heatmap, but the points spread over more than a million cells"
)

func hasTooManyCells(points []results.Point, x, y string) bool {
	rows, _, _ := heatMapRows(points, x, y)
	return len(rows)*len(valuesOf(points, x)) > mostCells
}

// The sources of a heat map's values.
const exactSource, simulatedSource, lowerBound = "exact", "simulated", "lower bound"

// heatCell writes three digits of the best value, or fewer if its error allows no more.
func (r reading) heatCell(scale *axis) (value results.Number, source string, cell gridCell) {
	digits := 3.0
	switch {
	case r.exact.Exists():
		value, source = r.exact, exactSource
	case r.mean.Exists():
		value, source = r.mean, simulatedSource
		if supported := value.Log10() - r.stderr.Log10() + 1.5; finite(supported) {
			digits = clamp(supported, 1, digits)
		}
	case r.atLeast.Exists():
		value, source, cell.text = r.atLeast, lowerBound, "≥"
	}
	rounded := value.Round(int(digits))
	if x := value.Float64(); digits == 3 && x < 99.9 && x != math.Trunc(x) {
		rounded = value.RoundTo(results.Float(x / 10)) // keeps a last 0
	}
	cell.value, cell.text = scale.place(value), cell.text+numberMarkup(rounded)
	return value, source, cell
}

// heatMapParams puts n across, unless asked otherwise.
func heatMapParams(figure results.Figure) (x, y string, err *results.FieldError) {
	swept := sweptParams(figure.Points)
	if i := slices.Index(swept, "n"); i > 0 {
		swept[0], swept[i] = swept[i], swept[0]
	}
	other := func(taken string) string {
		return cmp.Or(slices.DeleteFunc(slices.Concat(swept, []string{modelParam}), func(s string) bool { return s == taken })...)
	}
	if x, err = axisParam(figure.Points, "x", cmp.Or(figure.X, other(figure.Y))); err != nil {
		return "", "", err
	}
	y, err = axisParam(figure.Points, "y", cmp.Or(figure.Y, other(x)))
	return x, y, err
}

// heatMapRows gives a row to each value of y. If the points differ in more than
// x and y, each combination has a row, under its full name.
func heatMapRows(points []results.Point, x, y string) (rows []series, names []string, label string) {
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(a, b results.Point) int { return a.Params.Number(y).Cmp(b.Params.Number(y)) })
	rows = splitSeries(points, x)
	another := func(trait results.Param) bool { return trait.Name != y }
	if slices.ContainsFunc(rows, func(row series) bool { return slices.ContainsFunc(row.traits, another) }) {
		for _, row := range rows {
			names = append(names, cmp.Or(row.label(), "other"))
		}
		return rows, names, ""
	}
	rows = nil
	for _, group := range groupBy(points, func(p results.Point) string { return valueOf(p, y) }) {
		rows = append(rows, series{points: group})
	}
	return rows, wordLabels(valuesOf(points, y)), paramLabel(y)
}

// sortedValues returns numbers in rising order, and words as they come.
func sortedValues(points []results.Point, param string) []string {
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(a, b results.Point) int { return a.Params.Number(param).Cmp(b.Params.Number(param)) })
	return valuesOf(points, param)
}

func wordLabels(words []string) []string {
	labels := make([]string, len(words))
	for i, word := range words {
		labels[i] = cmp.Or(literal(word), "none")
	}
	return labels
}
