package plots

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/picture"
	"example.org/settle/results"
	"example.org/settle/sim"
)

func boundsOf(l picture.Label) vg.Rectangle {
	a, b := l.OnPage(vg.Point{Y: l.Bottom}), l.OnPage(vg.Point{X: l.Width, Y: l.Top})
	return layout.Rectangle(min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X), max(a.Y, b.Y))
}

func overlap(a, b vg.Rectangle) bool {
	const touch = 0.01
	return min(a.Max.X, b.Max.X)-max(a.Min.X, b.Min.X) > touch && min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y) > touch
}

// layoutFault describes the first thing that is off the page or on top of a label.
func layoutFault(d *Drawing) string {
	onPage := func(p vg.Point) bool {
		return p.X >= 0 && p.X <= d.picture.Width && p.Y <= 0 && p.Y >= -d.picture.Height
	}
	if len(d.picture.Labels) == 0 || len(d.picture.Shapes) == 0 {
		return "the figure is empty"
	}
	for _, s := range d.picture.Shapes {
		for _, c := range s.Path {
			if !onPage(c.Pos) {
				return fmt.Sprintf("a shape reaches %v, off a page of %v by %v", c.Pos,
					d.picture.Width, d.picture.Height)
			}
		}
	}
	for i, l := range d.picture.Labels {
		if box := boundsOf(l); !onPage(box.Min) || !onPage(box.Max) {
			return fmt.Sprintf("%q at %v is clipped by a page of %v by %v", l.Text, box,
				d.picture.Width, d.picture.Height)
		}
		for _, other := range d.picture.Labels[:i] {
			if overlap(boundsOf(l), boundsOf(other)) {
				return fmt.Sprintf("%q overlaps %q", l.Text, other.Text)
			}
		}
	}
	return ""
}

func anyNumber(t *rapid.T) results.Number {
	switch rapid.IntRange(0, 9).Draw(t, "kind of number") {
	case 0:
		return rapid.SampledFrom([]results.Number{{}, results.Inf(), results.Float(0), results.Float(1)}).Draw(t,
			"special")
	case 1:
		return results.Ldexp(rapid.Float64Range(-1, 1).Draw(t, "fraction"),
			rapid.IntRange(-9000, 900000).Draw(t, "exponent"))
	case 2:
		return results.Float(1000 + 1e-7*float64(rapid.IntRange(0, 200).Draw(t, "hair")))
	}
	return results.Float(rapid.Float64Range(0, 5000).Draw(t, "value"))
}

func anyText(t *rapid.T) string {
	return rapid.OneOf(
		rapid.SampledFrom(append([]string{"", "", "", "", "mean", strings.Repeat("a long name ", 30),
			strings.Repeat("W", 200)}, awkward...)),
		rapid.StringOf(rapid.SampledFrom([]rune("ab1 \n$^_{}\\-αЖ"))),
	).Draw(t, "text")
}

func anyTally(t *rapid.T) *sim.Tally {
	var tally sim.Tally
	longest := rapid.SampledFrom([]uint64{0, 1, 30, 1e5, math.MaxUint64}).Draw(t, "longest")
	for range rapid.IntRange(0, 8).Draw(t, "times") {
		add := rapid.SampledFrom([]func(time, count uint64){tally.Add, tally.Add, tally.Add,
			tally.AddCapped, tally.AddDeadlocked}).Draw(t, "ending")
		add(rapid.Uint64Range(0, longest).Draw(t, "time"), rapid.Uint64Range(1, 1e10).Draw(t, "count"))
	}
	return &tally
}

func anyLaw(t *rapid.T) *results.Law {
	law := &results.Law{Mean: anyNumber(t), WorstCase: anyNumber(t), Tail: 1}
	for range rapid.IntRange(0, 12).Draw(t, "horizon") {
		chance := law.Tail * rapid.SampledFrom([]float64{0, 1e-300, 0.01, 0.5, 1}).Draw(t, "hazard")
		law.PMF, law.Tail = append(law.PMF, chance), law.Tail-chance
	}
	return law
}

func anyPoint(t *rapid.T) results.Point {
	p := results.Point{Model: rapid.SampledFrom([]string{"m", "m", "m", awkward[0]}).Draw(t, "model"), Unit: "steps"}
	p.Params = results.Params{
		{Name: "n", Value: rapid.SampledFrom([]string{"1", "2", "3", "5", "8", "31", "100000",
			"1000000000", "0", "-4", "1/3", "0.001"}).Draw(t, "n")},
		{Name: "k", Value: rapid.SampledFrom([]string{"1", "1", "2", "3"}).Draw(t, "k")},
	}
	if rapid.IntRange(0, 7).Draw(t, "words") == 7 {
		p.Params = append(p.Params, results.Param{Name: "from", Value: anyText(t)})
	}
	if rapid.Bool().Draw(t, "solved") {
		p.Law = anyLaw(t)
	}
	if rapid.Bool().Draw(t, "simulated") {
		p.Tally = anyTally(t)
		p.Comparison = &results.Comparison{
			Trials: p.Tally.Trials(), Unfinished: p.Tally.Unfinished(), Mean: anyNumber(t),
			StdErr: anyNumber(t), Z: anyNumber(t),
			Interval: results.Interval{Low: anyNumber(t), High: anyNumber(t), Level: 0.95, Method: "t"},
		}
	}
	return p
}

func anyCurve(t *rapid.T) results.Curve {
	curve := results.Curve{Label: anyText(t)}
	for range rapid.IntRange(0, 5).Draw(t, "values") {
		curve.Values = append(curve.Values, results.XY{X: anyNumber(t).Float64(), Y: anyNumber(t)})
	}
	return curve
}

func anyTrace(t *rapid.T) *results.Trace {
	actors := rapid.SampledFrom([]int{1, 2, 5, 40, 130}).Draw(t, "actors")
	steps := rapid.SampledFrom([]int{0, 1, 2, 20, 400}).Draw(t, "steps")
	if rapid.Bool().Draw(t, "ring") {
		trace := ringTrace(actors, steps)
		trace.Variables[0] = anyText(t)
		if steps > 0 {
			trace.Steps[0].State[0] = rapid.Int64().Draw(t, "state")
		}
		return trace
	}
	trace := &results.Trace{Hands: rapid.SliceOfN(rapid.Custom(anyText), 2, 20).Draw(t, "hands")}
	for round := range steps {
		trace.Rounds = append(trace.Rounds,
			results.Round{Throws: slices.Repeat([]int{round%3 - 1}, actors), Left: []int{0}})
	}
	return trace
}

func anyFigure(t *rapid.T) results.Figure {
	scale := rapid.SampledFrom([]results.Scale{"", results.Linear, results.Log})
	figure := results.Figure{
		Kind: rapid.SampledFrom([]results.FigureKind{
			results.Growth, results.Distribution, results.Histogram, results.Survival,
			results.HeatMap, results.SpaceTime, results.OnGraph, results.Lines,
		}).Draw(t, "kind"),
		Title: anyText(t), XLabel: anyText(t), YLabel: anyText(t),
		XScale: scale.Draw(t, "x scale"), YScale: scale.Draw(t, "y scale"),
		Of: rapid.SampledFrom([]results.Quantity{"", "", results.WorstCase}).Draw(t, "of"),
		Fit: rapid.SampledFrom([]results.Fit{"", results.NoFit, results.PowerLaw, results.Exponential}).Draw(t,
			"fit"),
		Residuals: rapid.Ptr(rapid.Bool(), true).Draw(t, "residuals"),
		Columns:   rapid.IntRange(0, 2).Draw(t, "columns"),
		Points:    rapid.SliceOfN(rapid.Custom(anyPoint), 0, 30).Draw(t, "points"),
		Curves:    rapid.SliceOfN(rapid.Custom(anyCurve), 0, 3).Draw(t, "curves"),
	}
	if figure.Kind.IsTrace() {
		if figure.Trace = anyTrace(t); figure.Trace != nil && len(figure.Trace.Hands) > 0 {
			figure.Kind = results.SpaceTime
		}
	}
	return figure
}

func TestAnyDataGivesATidyFigure(t *testing.T) {
	styles := []results.Style{{}, {Font: "sans", Palette: "grey", FontSize: 11}, {ColumnWidth: 50},
		{FontSize: 5, TextWidth: 120}}
	check := func(t *rapid.T) {
		d, err := Draw(anyFigure(t), rapid.SampledFrom(styles).Draw(t, "style"))
		if err != nil {
			t.Fatal(err)
		}
		if fault := layoutFault(d); fault != "" {
			t.Fatal(fault)
		}
		for _, format := range figureFormats[:rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 2, 4}).Draw(t, "formats")] {
			if data, err := d.Encode(format); err != nil || len(data) == 0 {
				t.Fatalf("%s: %d bytes, %v", format, len(data), err)
			}
		}
	}
	rapid.Check(t, check)
}

func TestDefaultsDrawAnyPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		figures := Defaults(rapid.SliceOfN(rapid.Custom(anyPoint), 1, 30).Draw(t, "points"))
		if len(figures) == 0 {
			t.Fatal("no figure")
		}
		for _, figure := range figures {
			d, err := Draw(figure, results.Style{})
			if err != nil {
				t.Fatal(err)
			}
			if fault := layoutFault(d); fault != "" {
				t.Fatalf("%s: %s", figure.Name, fault)
			}
		}
	})
}
