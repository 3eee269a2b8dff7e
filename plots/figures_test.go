package plots

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/picture"
	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
	"example.org/settle/sim"
)

func withModel(model string, p results.Point) results.Point {
	p.Model = model
	return p
}

func exactOnly(text string, mean results.Number) results.Point {
	return results.Point{Model: "wait", Params: params(text), Law: &results.Law{Mean: mean}}
}

func onlyUnfinished() results.Point {
	tally := new(sim.Tally)
	tally.AddCapped(1000, 50)
	return results.Point{
		Model: "wait", Params: params("n=20"), Tally: tally,
		Comparison: &results.Comparison{Trials: 50, Unfinished: 50, Mean: results.Float(1000)},
	}
}

func TestFiguresSayWhatTheyShow(t *testing.T) {
	huge, _ := results.ParseNumber("2.7e1760")
	var quadratic []results.Point
	for _, n := range []float64{5, 10, 20, 40} {
		p := unsolved(geometric(fmt.Sprintf("n=%v states=%v", n, n), n*n, 10))
		p.Comparison.Mean, p.Comparison.StdErr = results.Float(n*n), results.Number{}
		quadratic = append(quadratic, p)
	}
	type points = []results.Point
	for name, c := range map[string]struct {
		figure results.Figure
		want   []string
	}{
		"sweep": {results.Figure{Points: sweep()},
			[]string{"hands = 4", "simulated", "exact", "mean time (rounds)", "n"}},
		"past float64": {results.Figure{YScale: results.Linear,
			Points: points{exactOnly("n=2", results.Float(2)), exactOnly("n=10000", huge)}}, []string{"10^(1000)"}},
		"fit": {results.Figure{Points: quadratic},
			[]string{"n^(2.00000 ± 0.00020)", "fit"}},
		"0 on a log scale": {
			results.Figure{YScale: results.Log,
				Points: points{exactOnly("n=1", results.Float(0)), exactOnly("n=2", results.Float(1))}},
			[]string{"0 or less, off the log scale", "1"},
		},
		"infinite":   {results.Figure{Points: points{exactOnly("n=5", results.Inf())}}, []string{"infinite", "5"}},
		"unfinished": {results.Figure{Points: points{onlyUnfinished()}}, []string{"lower bound: unfinished trials"}},
		"none finished": {results.Figure{Kind: results.Distribution, Points: points{onlyUnfinished()}},
			[]string{"no trial finished", "100% unfinished"}},
		"band": {results.Figure{Kind: results.Survival, Points: sweep()[:1]},
			[]string{"simulated", "P(time > t)"}},
		"one trial": {results.Figure{Points: points{{Comparison: &results.Comparison{Trials: 1,
			Mean: results.Float(3)}}}}, []string{"simulated, no interval"}},
		"heat map of two models": {
			results.Figure{Kind: results.HeatMap,
				Points: append(sweep(), withModel("other", geometric("hands=6 n=2", 2, 0)))},
			[]string{"wait, hands = 3"},
		},
		"no points": {results.Figure{}, []string{"no values to draw"}},
		"words on x": {results.Figure{Points: points{geometric("daemon=central", 3, 9),
			geometric("daemon=distributed", 4, 9)}}, []string{"central", "distributed"}},
		"users' names": {results.Figure{Points: points{withModel(awkward[0], sweep()[0]),
			withModel(awkward[2], sweep()[0])}, X: "n"}, []string{awkward[0], awkward[2]}},
		"heat map values": {results.Figure{Kind: results.HeatMap, Points: sweep(), Columns: 2},
			[]string{"38.4", "2.25", "hands"}},
		"trace": {results.Figure{Kind: results.SpaceTime, Trace: ringTrace(5, 400)},
			[]string{"privileged", "fires", "up", "300 of 400 steps"}},
	} {
		d := mustDraw(t, c.figure)
		for _, want := range c.want {
			if !strings.Contains(says(d), "\n"+want+"\n") {
				t.Errorf("%s: no label %q among %s", name, want, says(d))
			}
		}
		if fault := layoutFault(d); fault != "" {
			t.Errorf("%s: %s", name, fault)
		}
	}
}

func TestBadDescriptionsNameTheKey(t *testing.T) {
	for want, figure := range map[string]results.Figure{
		`x is "m"`:       {X: "m", Points: sweep()},
		`y is "m"`:       {Kind: results.HeatMap, Y: "m", Points: sweep()},
		`y is "q"`:       {Kind: results.SpaceTime, Y: "q", Trace: ringTrace(3, 3)},
		`kind is "pie"`:  {Kind: "pie"},
		`columns is 3`:   {Columns: 3},
		`x_scale is "x"`: {XScale: "x"},
	} {
		if _, err := Draw(figure, results.Style{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The marker of each mean must stand where the tick labels say that its value lies.
func TestMarkersStandAtTheirValues(t *testing.T) {
	points := []results.Point{exactOnly("n=2", results.Float(10)), exactOnly("n=4", results.Float(100)),
		exactOnly("n=6", results.Float(10000))}
	d := mustDraw(t, results.Figure{Points: points, XScale: results.Linear})
	find := func(text string) picture.Label {
		return d.picture.Labels[slices.IndexFunc(d.picture.Labels, func(l picture.Label) bool {
			return l.Text == text
		})]
	}
	for x, power := range map[string]int{"2": 1, "4": 2, "6": 4} {
		across, up := find(x), find(fmt.Sprintf("10^(%d)", power))
		want := vg.Point{X: across.Origin.X + across.Width/2 + layout.DotRadius, Y: up.Origin.Y + up.Middle}
		if !slices.ContainsFunc(d.picture.Shapes, func(s picture.Shape) bool {
			off := s.Path[0].Pos.Sub(want)
			return math.Hypot(float64(off.X), float64(off.Y)) < 0.01
		}) {
			t.Errorf("no marker at n=%s, 10^%d", x, power)
		}
	}
}

func TestLegendAvoidsData(t *testing.T) {
	for name, y := range map[string]func(x float64) float64{
		"rising":     func(x float64) float64 { return x },
		"falling":    func(x float64) float64 { return -x },
		"arch":       func(x float64) float64 { return math.Min(math.Min(x, 100-x), 5) },
		"everywhere": func(x float64) float64 { return math.Mod(x, 2) },
	} {
		curve := results.Curve{Label: "the series"}
		for x := range 101 {
			curve.Values = append(curve.Values, results.XY{X: float64(x), Y: results.Float(y(float64(x)))})
		}
		d := mustDraw(t, results.Figure{Kind: results.Lines, Curves: []results.Curve{curve}})
		legend := d.picture.Labels[slices.IndexFunc(d.picture.Labels, func(l picture.Label) bool {
			return l.Text == curve.Label
		})]
		data := slices.DeleteFunc(d.picture.Shapes, func(s picture.Shape) bool {
			return s.Colour != (layout.Theme{}).Pen(0, 1).Colour
		})
		if len(data) == 0 || slices.Min(picture.Rasterize(data, boundsOf(legend), 150).Pix) < 255 {
			t.Errorf("%s: the legend covers the curve", name)
		}
	}
}

func dataOf(t *testing.T, figure results.Figure) (rows []map[string]float64) {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(mustEncode(t, mustDraw(t, figure), "csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]float64{}
		for i, cell := range record {
			if value, err := strconv.ParseFloat(cell, 64); err == nil {
				row[records[0][i]] = value
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// A mean of 1500 takes the times into the tally's wide bins.
func TestDistributionData(t *testing.T) {
	const trials = 100_000
	for _, mean := range []float64{3, 1500} {
		beyond := func(t float64) float64 { return math.Pow(1-1/mean, t) }
		points := []results.Point{geometric("n=2", mean, trials)}
		mass := 0.0
		for _, row := range dataOf(t, results.Figure{Kind: results.Histogram, Points: points}) {
			width := row["time_to"] - row["time_from"] + 1
			want := beyond(row["time_from"]-1) - beyond(row["time_to"])
			if math.Abs(row["exact"]*width-want) > 1e-9 ||
				math.Abs(row["simulated"]*width-want) > 5*math.Sqrt(want/trials) {
				t.Errorf("mean %v: bin %v, want a mass of %v", mean, row, want)
			}
			mass += row["simulated"] * width
		}
		if mass < 0.997 || mass > 1+1e-9 {
			t.Errorf("mean %v: the histogram holds a mass of %v", mean, mass)
		}
		for _, row := range dataOf(t, results.Figure{Kind: results.Survival, Points: points}) {
			want := beyond(row["time_to"])
			if math.Abs(row["simulated"]-want) > 5*math.Sqrt(want/trials) ||
				row["band_low"] > row["simulated"] || row["band_high"] < row["simulated"]-1e-12 {
				t.Errorf("mean %v: %v, want %v", mean, row, want)
			}
		}
	}
}

func TestUnfinishedTrialsStayInTheDenominator(t *testing.T) {
	p := onlyUnfinished()
	p.Tally.Add(10, 150)
	rows := dataOf(t, results.Figure{Kind: results.Survival, Points: []results.Point{p}})
	if last := rows[len(rows)-1]; last["simulated"] != 0.25 {
		t.Errorf("the curve ends at %v", last)
	}
}

func TestDefaults(t *testing.T) {
	var grid []results.Point
	for i := range 5 * 8 {
		grid = append(grid, exactOnly(fmt.Sprintf("n=%d k=%d", 2+i%5, i/5), results.Float(1)))
	}
	for want, points := range map[string][]results.Point{
		"":                        nil,
		"distribution":            sweep()[:1],
		"growth":                  grid[:1],
		"growth distribution":     sweep(),
		"growth growth-2 heatmap": grid,
	} {
		got := series.Distinct(Defaults(points), func(f results.Figure) string { return f.Name })
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
