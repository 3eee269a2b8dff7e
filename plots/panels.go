package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
)

// builder makes the chart of one kind of figure.
type builder func(layout.Theme, results.Figure) (chart, error)

// panelKinds lists the kinds of figure that can have panels.
var panelKinds = []results.FigureKind{
	results.Growth, results.Histogram, results.Survival, results.Cumulative, results.HeatMap,
}

// panelsOf returns each panel as a figure of its own, or the figure itself if it has none.
func panelsOf(f results.Figure) (parts []results.Figure) {
	if len(f.Panels) == 0 {
		return []results.Figure{f}
	}
	for _, panel := range f.Panels {
		part := f
		part.Points, part.Curves, part.Panels = series.Filter(f.Points, panel.Points.Has), panel.Curves, nil
		part.Residuals = cmp.Or(f.Residuals, new(false))
		parts = append(parts, part)
	}
	return parts
}

// panelledChart builds the panels three times: to choose the scales, to find the ranges, and on the shared axes.
func panelledChart(t layout.Theme, f results.Figure, build builder) (c chart, err error) {
	if f.Kind == results.HeatMap {
		f.X, f.Y, _ = heatMapParams(f)
	} else if !f.Kind.IsDistribution() {
		f.X, _ = series.AxisParam(f.Points, "x", f.X)
	}
	t.Height = t.HeightOr(max(t.PanelHeight()*0.9, 6*t.Em()))
	charts := make([]chart, len(f.Panels))
	mixed := false
	for pass := range 3 {
		var xs, ys []layout.Axis
		for i, part := range panelsOf(f) {
			if charts[i], err = build(t, part); err != nil {
				return c, err
			}
			switch main := charts[i].Stacks[0][0]; {
			case main.Grid != nil:
				ys = append(ys, main.Grid.Scale)
			case main.Message == "" && main.X.Names == nil:
				xs = append(xs, main.X)
				fallthrough
			case main.Message == "":
				ys = append(ys, main.Y)
			}
		}
		switch pass {
		case 0:
			f.XScale, f.YScale = cmp.Or(f.XScale, sharedScale(xs)), cmp.Or(f.YScale, sharedScale(ys))
		case 1:
			mixed = len(xs) > 0 && layout.SharedRange(xs, 0) == nil || len(ys) > 0 && layout.SharedRange(ys, 0) == nil
			const margin = 0.02 // the narrowest panel's own is too small on the whole range
			if len(f.XRange) == 0 {
				f.XRange = layout.SharedRange(xs, margin)
			}
			if len(f.YRange) == 0 && kindOf(f) == results.Growth {
				f.YRange = layout.SharedRange(ys, margin)
			} else if len(f.YRange) == 0 {
				f.YRange = layout.SharedRange(ys, 0)
			}
			for _, part := range charts {
				t.SeriesLabels = append(t.SeriesLabels, part.seriesLabels...)
			}
			t.SeriesLabels = series.Distinct(t.SeriesLabels, func(label string) string { return label })
		}
	}
	if c = sideBySide(f, charts); mixed {
		c.addNote("The panels differ in scale, since no one scale holds the values of all.")
	}
	return c, nil
}

// sharedScale is logarithmic if any of the axes is.
func sharedScale(axes []layout.Axis) results.Scale {
	switch {
	case len(axes) == 0:
		return ""
	case slices.ContainsFunc(axes, func(a layout.Axis) bool { return a.Log }):
		return results.Log
	}
	return results.Linear
}

// sideBySide joins charts into one, with one legend, one colour bar and one table.
func sideBySide(f results.Figure, charts []chart) (c chart) {
	c.data.Columns = results.Columns("part")
	for i, part := range charts {
		letter, stack := string(rune('a'+i)), part.Stacks[0]
		stack[0].Title = strings.TrimSpace(fmt.Sprintf("(%s) %s", letter, f.Panels[i].Title))
		stack[0].NoBar = slices.ContainsFunc(charts[i+1:], func(c chart) bool { return c.Stacks[0][0].Grid != nil })
		for j, p := range stack {
			if i > 0 && j < len(c.Stacks[0]) && p.Y.Label == c.Stacks[0][j].Y.Label {
				p.Y.Label = ""
			}
		}
		c.Stacks = append(c.Stacks, stack)
		for _, e := range part.Names {
			c.Names.Add(e.Label, e.Swatches...)
		}
		for _, e := range part.Key {
			c.Key.Add(e.Label, e.Swatches...)
		}
		appendRows(&c.data, part.data, letter)
	}
	// What holds for every panel is said once.
	for i, part := range charts {
		var own []string
		for _, note := range part.notes {
			if slices.ContainsFunc(charts, func(other chart) bool { return !slices.Contains(other.notes, note) }) {
				own = append(own, note)
			}
		}
		if len(own) > 0 {
			c.addNote("(%c) %s", 'a'+i, strings.Join(own, " "))
		}
		if i == 0 {
			c.notes = append(slices.DeleteFunc(slices.Clone(part.notes), func(note string) bool {
				return slices.Contains(own, note)
			}), c.notes...)
		}
	}
	return c
}

// appendRows adds a panel's rows to a table after the panel's letter, with any columns that the table lacks.
func appendRows(all *results.Table, part results.Table, letter string) {
	var places []int
	for _, column := range part.Columns {
		if !slices.Contains(all.Columns[1:], column) {
			all.Columns = append(all.Columns, column)
			for i := range all.Rows {
				all.Rows[i] = append(all.Rows[i], results.Cell{})
			}
		}
		places = append(places, 1+slices.Index(all.Columns[1:], column))
	}
	for _, cells := range part.Rows {
		row := make([]results.Cell, len(all.Columns))
		row[0] = results.TextCell(letter)
		for i, cell := range cells {
			row[places[i]] = cell
		}
		all.Rows = append(all.Rows, row)
	}
}
