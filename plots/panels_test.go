package plots

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/results"
)

func setOf(points []results.Point) (set results.PointSet) {
	for _, p := range points {
		set = append(set, p.String())
	}
	return set
}

func mustTheme(t *testing.T) layout.Theme {
	t.Helper()
	theme, err := layout.NewTheme(results.Style{})
	if err != nil {
		t.Fatal(err)
	}
	return theme
}

func TestPanelsShareOneScaleAndOneLegend(t *testing.T) {
	points := sweep()
	panels := []results.Panel{{Title: "few", Points: setOf(points[:12])}, {Points: setOf(points[12:])}}
	for kind, build := range map[results.FigureKind]builder{
		results.Growth: growthChart, results.HeatMap: heatMapChart, results.Survival: distributionChart,
	} {
		figure := results.Figure{Kind: kind, Points: points, Panels: panels}
		c, err := panelledChart(mustTheme(t), figure, build)
		if err != nil {
			t.Fatal(err)
		}
		a, b := c.Stacks[0][0].Y, c.Stacks[1][0].Y
		if kind == results.HeatMap {
			a, b = c.Stacks[0][0].Grid.Scale, c.Stacks[1][0].Grid.Scale
		}
		if a.Min != b.Min || a.Max != b.Max || a.Log != b.Log {
			t.Errorf("%s: the scales are %v and %v", kind, a, b)
		}
		d := mustDraw(t, figure)
		text := says(d)
		if !strings.Contains(text, "\n(a) few\n(b)\n") || strings.Count(text, "mean time") > 1 ||
			strings.Count(text, "\nhands = 4\n") > 1 || layoutFault(d) != "" {
			t.Errorf("%s: %s%s", kind, layoutFault(d), text)
		}
	}
}

func TestSeriesTakeTheirNamesOrderAndColours(t *testing.T) {
	points := sweep()
	figure := results.Figure{Points: points, Series: []results.SeriesStyle{
		{Label: "many", Colour: "blue", Points: setOf(points[8:])},
	}}
	g, err := newGrowth(mustTheme(t), figure)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for i, s := range g.series {
		if names = append(names, s.Name()); (s.Colour == layout.ColourOf("blue")) != (i < 2) {
			t.Errorf("%s has the colour %v", s.Name(), s.Colour)
		}
	}
	if want := []string{"many, hands = 4", "many, hands = 5", "hands=3"}; !slices.Equal(names, want) {
		t.Errorf("the series are %q, want %q", names, want)
	}
}

func TestRangeHeightAndLegendAreObeyed(t *testing.T) {
	figure := results.Figure{Points: sweep(), Residuals: new(false), Height: 50, Legend: results.NoLegend,
		YRange: results.Range{results.Float(0), results.Float(20)}}
	bare := mustDraw(t, figure)
	if text := says(bare); strings.Contains(text, "hands") || !strings.Contains(text, "\n20\n") ||
		strings.Contains(text, "\n30\n") || !strings.Contains(bare.note, "leave out 2 of 24") ||
		!strings.Contains(bare.note, "95% CI, normal") {
		t.Errorf("%s%s", bare.note, text)
	}
	figure.Height, figure.Legend = 70, results.BottomRight
	tall := mustDraw(t, figure).picture
	if more := (tall.Height - bare.picture.Height) / vg.Millimeter; more < 19.9 || more > 20.1 {
		t.Errorf("the figure grew by %v mm, want 20", more)
	}
	if last := tall.Labels[len(tall.Labels)-1]; last.Text != "exact" || last.Origin.X < tall.Width/2 {
		t.Errorf("the legend ends with %q at %v", last.Text, last.Origin)
	}
}

func TestThinningKeepsTheModes(t *testing.T) {
	p := layout.XYPanel{Panel: &layout.Panel{X: layout.Axis{Max: 1000}, Y: layout.Axis{Max: 1}}}
	var values []results.XY
	for i, y := range []float64{0.9, 0.91, 0.92, 0.9, 0.3, 0.25, 0.33, 0.25} {
		values = append(values, results.XY{X: float64(i), Y: results.Float(y)})
	}
	var kept []float64
	for _, at := range p.Thin(values, markerGap) {
		kept = append(kept, at.X)
	}
	if want := []float64{2, 4, 6}; !slices.Equal(kept, want) {
		t.Errorf("markers at %v, want %v", kept, want)
	}
}
