package plots

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
)

// Defaults proposes figures for any points: growth curves along the parameter that
// varies most, a heat map where two numbers vary widely, and a few distributions.
// It returns at least one figure unless there are no points.
func Defaults(points []results.Point) (figures []results.Figure) {
	const seriesPerFigure, mostGrowthFigures, distributions = 6, 4, 4
	swept := series.SweptParams(points)
	if i := slices.Index(swept, series.SizeParam); i > 0 && len(series.Values(points, series.SizeParam)) >= 3 {
		swept[0], swept[i] = swept[i], swept[0]
	}

	if i := slices.Index(swept, results.TimeParam); i > 0 && len(series.Values(points, results.TimeParam)) >= 3 {
		swept[0], swept[i] = swept[i], swept[0]
	}

	quantity := "Mean " + series.Measured(points)
	if len(points) > 0 && points[0].Tail {
		quantity = "The chance of taking longer than the given time,"
	}
	distributed := series.Filter(points, hasDistribution)
	if len(swept) > 0 || len(points) > len(distributed) {
		x, _ := series.AxisParam(points, "x", cmp.Or(swept...))
		along, note := withoutEnd(points, x)
		every := series.Split(along, x)
		all := series.Spaced(every, seriesPerFigure*mostGrowthFigures)
		caption := quantity + " against " + x + "." + note + sampleNote(len(all), len(every), "series")
		parts := (len(all) + seriesPerFigure - 1) / seriesPerFigure
		for i := range parts {
			figure := results.Figure{Name: "growth", Kind: results.Growth, X: x, Caption: caption}
			if i > 0 {
				figure.Name += fmt.Sprint("-", i+1)
			}
			for _, s := range all[i*len(all)/parts : (i+1)*len(all)/parts] {
				figure.Points = append(figure.Points, s.Points...)
			}
			figures = append(figures, figure)
		}
	}
	if len(swept) >= 2 && len(series.Values(points, swept[1])) >= 4 && len(series.Split(points, swept[0])) >= 4 &&
		!hasTooManyCells(points, swept[0], swept[1]) {
		caption := fmt.Sprintf("%s over %s and %s.", quantity, swept[0], swept[1])
		figures = append(figures, results.Figure{Name: "heatmap", Kind: results.HeatMap,
			X: swept[0], Y: swept[1], Caption: caption, Points: points})
	}
	if len(distributed) > 0 {
		shown := series.Spaced(distributed, distributions)
		caption := "Distribution of the " + series.Measured(shown) + "." + sampleNote(len(shown), len(points), "points")
		figures = append(figures,
			results.Figure{Name: "distribution", Kind: results.Distribution, Caption: caption, Points: shown})
	}
	for i := range figures {
		figures[i].Unasked = true
	}
	return figures
}

// withoutEnd leaves the values at the end out of a curve along the time, where they have no place.
func withoutEnd(points []results.Point, x string) (kept []results.Point, note string) {
	kept = series.Filter(points, func(p results.Point) bool { return p.Params.Number(x).Exists() })
	if x != results.TimeParam || len(kept) == len(points) || len(series.Values(kept, x)) < 3 {
		return points, ""
	}
	return kept, " The values at the end are in the table."
}

// sampleNote returns a sentence for the caption if only some of the series or points are drawn.
func sampleNote(shown, all int, things string) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf(" %d of the %d %s are drawn.", shown, all, things)
}
