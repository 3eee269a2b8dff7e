package plots

import (
	"cmp"
	"slices"
	"strings"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
)

// styledSeries is a series with the name and the pen that it is drawn with.
type styledSeries struct {
	series.Series
	layout.Pen
	y     results.Formula // what it shows, in a growth figure
	style int             // its index among the figure's styles, or their number if it has none
}

// seriesOf splits points into a series for each of the formulas ys, and gives each the first style that fits it. Those
// with a style come first, in the order of the styles.
func seriesOf(f results.Figure, points []results.Point, x string, ys ...results.Formula) (all []styledSeries) {
	for _, s := range series.Split(points, x) {
		for _, y := range ys {
			style := slices.IndexFunc(f.Series, func(style results.SeriesStyle) bool {
				return cmp.Or(style.Y, y.Text) == y.Text && slices.ContainsFunc(s.Points, style.Points.Has)
			})
			if style < 0 {
				style = len(f.Series)
			}
			all = append(all, styledSeries{Series: s, y: y, style: style})
		}
	}
	slices.SortStableFunc(all, func(a, b styledSeries) int { return a.style - b.style })
	titles := make([]string, len(all))
	for i := range all {
		titles[i] = titleOf(f, all[i], all)
	}
	for i := range all {
		all[i].Title = titles[i]
	}
	return all
}

// titleOf returns a series's name, or "" if its parameters name it. A label that several series share is followed by
// what tells them apart.
func titleOf(f results.Figure, s styledSeries, all []styledSeries) string {
	label, peers := "", all
	if s.style < len(f.Series) && f.Series[s.style].Label != "" {
		label = f.Series[s.style].Label
		peers = slices.DeleteFunc(slices.Clone(all), func(o styledSeries) bool {
			return o.style == len(f.Series) || f.Series[o.style].Label != label
		})
		s.Distinguishing = slices.DeleteFunc(slices.Clone(s.Distinguishing), func(trait results.Param) bool {
			return !slices.ContainsFunc(peers, func(o styledSeries) bool { return !slices.Contains(o.Distinguishing, trait) })
		})
	}
	words := []string{label, s.Label()}
	if slices.ContainsFunc(peers, func(o styledSeries) bool { return o.y.Text != s.y.Text }) {
		words = append(words, series.FormulaLabel(s.y))
	} else if label == "" {
		return ""
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}

// givePens gives each series its pen. A series has the same one in every panel, and no series gets by default a
// colour that another has by its style.
func givePens(t layout.Theme, f results.Figure, all []styledSeries) {
	var taken []results.Colour
	for _, style := range f.Series {
		if style.Colour != "" {
			taken = append(taken, style.Colour)
		}
	}
	for i := range all {
		s, place, count := &all[i], i, len(all)
		if shared := slices.Index(t.SeriesLabels, s.Label()); shared >= 0 {
			place, count = shared, len(t.SeriesLabels)
		}
		s.Pen = t.Pen(place, count, taken...)
		if s.style < len(f.Series) && f.Series[s.style].Colour != "" && !t.IsGrey() {
			s.Colour = layout.ColourOf(f.Series[s.style].Colour)
		}
	}
}

// UnusedStyle returns the index of the first of a figure's styles that no series takes, or -1.
func UnusedStyle(f results.Figure) int {
	x := ""
	if !f.Kind.IsDistribution() {
		x, _ = series.AxisParam(f.Points, "x", f.X)
	}
	var all []styledSeries
	for _, panel := range panelsOf(f) {
		all = append(all, seriesOf(f, panel.Points, x, shownIn(f)...)...)
	}
	for i := range f.Series {
		if !slices.ContainsFunc(all, func(s styledSeries) bool { return s.style == i }) {
			return i
		}
	}
	return -1
}
