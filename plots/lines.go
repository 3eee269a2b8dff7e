package plots

import (
	"cmp"
	"strings"

	"example.org/settle/results"
)

// linesChart draws each curve as a line with markers.
func (t theme) linesChart(figure results.Figure) (chart, error) {
	c := chart{data: results.Table{Columns: results.Columns("x", "series", "y")}}
	var xs []float64
	var ys []results.Number
	labels := curveLabels(figure.Curves)
	for i, curve := range figure.Curves {
		name := results.TextCell(plainText(parseMarkup(labels[i])))
		for _, v := range curve.Values {
			if c.data.Rows = append(c.data.Rows, []results.Cell{floatCell(v.X), name, results.NumberCell(v.Y)}); finite(v.X) && v.Y.Exists() {
				xs, ys = append(xs, v.X), append(ys, v.Y)
			}
		}
	}
	xLabel := cmp.Or(figure.XLabel, paramLabel(figure.X))
	if len(xs) == 0 {
		c.stacks = [][]*panel{{t.emptyPanel(xLabel, figure.YLabel, "no values to draw")}}
		return c, nil
	}
	p := &xyPanel{panel: &panel{
		x:      horizontalAxis(xLabel, figure.XScale, xs, logYMultiple),
		y:      verticalAxis(figure.YLabel, figure.YScale, ys, nil, false),
		height: t.panelHeight(),
	}}
	var names legend
	for i, curve := range figure.Curves {
		l := t.look(i, len(figure.Curves))
		p.line(l, curve.Values, dataLine)
		p.marks = append(p.marks, l.rings(append(p.marked(curve.Values), p.points(p.isolated(curve.Values))...)))
		p.offScale(l, look{colour: keyGrey}, curve.Values)
		names.add(labels[i], l.line(nil, dataLine), l.rings(nil))
	}
	c.remarkOnScale("y", figure.YScale, p.y)
	c.stacks, c.names, c.key = [][]*panel{{p.panel}}, names, p.sortedKey()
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
		for _, s := range splitSeries(points, "") {
			traits[[2]string{label, s.points[0].String()}] = s.label()
		}
	}
	labels := make([]string, len(curves))
	for i, curve := range curves {
		owner := results.Point{Model: curve.Model, Params: curve.Params}
		labels[i] = strings.TrimPrefix(traits[[2]string{curve.Label, owner.String()}]+": "+curve.Label, ": ")
	}
	return labels
}
