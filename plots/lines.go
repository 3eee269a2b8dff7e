package plots

import (
	"cmp"
	"strings"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// linesChart draws each curve as a line with markers.
func linesChart(t layout.Theme, figure results.Figure) (chart, error) {
	c := chart{data: results.Table{Columns: results.Columns("x", "series", "y")}}
	var xs []float64
	var ys []results.Number
	labels := curveLabels(figure.Curves)
	for i, curve := range figure.Curves {
		name := results.TextCell(typeset.PlainText(typeset.ParseMarkup(labels[i])))
		for _, v := range curve.Values {
			c.data.Rows = append(c.data.Rows, []results.Cell{floatCell(v.X), name, results.NumberCell(v.Y)})
			if numeric.Finite(v.X) && v.Y.Exists() {
				xs, ys = append(xs, v.X), append(ys, v.Y)
			}
		}
	}
	xLabel := cmp.Or(figure.XLabel, series.ParamLabel(figure.X))
	if len(xs) == 0 {
		return c.empty(t, xLabel, figure.YLabel, "no values to draw"), nil
	}
	p := &layout.XYPanel{Panel: &layout.Panel{
		X:      layout.HorizontalAxis(xLabel, figure.XScale, xs, layout.LogYMultiple),
		Y:      layout.VerticalAxis(figure.YLabel, figure.YScale, ys, nil, false),
		Height: t.PanelHeight(),
	}}
	var values []results.XY
	for _, curve := range figure.Curves {
		values = append(values, curve.Values...)
	}
	c.fixRanges(p.Panel, figure, values)
	var names layout.Legend
	for i, curve := range figure.Curves {
		pen := t.Pen(i, len(figure.Curves))
		p.Line(pen, curve.Values, layout.DataLine)
		p.Marks = append(p.Marks, pen.Hollow(append(p.MarkerPoints(curve.Values), p.Points(p.Isolated(curve.Values))...)))
		p.OffScale(pen, layout.Pen{Colour: layout.KeyGrey}, curve.Values)
		names.Add(labels[i], pen.Line(nil, layout.DataLine), pen.Hollow(nil))
	}
	c.noteScale("y", figure.YScale, p.Y)
	c.Stacks, c.Names, c.Key = [][]*layout.Panel{{p.Panel}}, names, p.SortedKey()
	return c, nil
}

// curveLabels tells curves of one label apart, by the series that they were evaluated for.
func curveLabels(curves []results.Curve) []string {
	owners := map[string][]results.Point{}
	for _, curve := range curves {
		owners[curve.Label] = append(owners[curve.Label], results.Point{Model: curve.Model, Params: curve.Params})
	}
	traits := map[[2]string]string{}
	for label, points := range owners {
		for _, s := range series.Split(points, "") {
			traits[[2]string{label, s.Points[0].String()}] = s.Label()
		}
	}
	labels := make([]string, len(curves))
	for i, curve := range curves {
		owner := results.Point{Model: curve.Model, Params: curve.Params}
		labels[i] = strings.TrimPrefix(traits[[2]string{curve.Label, owner.String()}]+": "+curve.Label, ": ")
	}
	return labels
}
