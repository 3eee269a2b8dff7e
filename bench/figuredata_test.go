package bench

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"testing"

	"example.org/settle/plots"
	"example.org/settle/results"
)

// drawnRow is a row of a figure's CSV.
type drawnRow map[string]string

// number is NaN for an empty cell.
func (r drawnRow) number(column string) float64 {
	if x, err := strconv.ParseFloat(r[column], 64); err == nil {
		return x
	}
	return math.NaN()
}

// drawnRows runs a study, and returns the data of each of its figures.
func drawnRows(t *testing.T, s *Study) (figures [][]drawnRow) {
	t.Helper()
	found, err := Runner{}.Study(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	for _, figure := range found.Figures {
		drawing, err := plots.Draw(figure, results.Style{})
		if err != nil {
			t.Fatal(err)
		}
		data, _ := drawing.Encode("csv")
		records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		if err != nil || len(records) < 2 {
			t.Fatalf("%s has no data: %v", figure.Name, err)
		}
		var rows []drawnRow
		for _, record := range records[1:] {
			rows = append(rows, drawnRow{})
			for i, cell := range record {
				rows[len(rows)-1][records[0][i]] = cell
			}
		}
		figures = append(figures, rows)
	}
	return figures
}

func drawnFrom(t *testing.T, text string) [][]drawnRow {
	t.Helper()
	s, err := ParseStudy("s.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	return drawnRows(t, s)
}

func wantCell(t *testing.T, row drawnRow, column string, want float64) {
	t.Helper()
	if got := row.number(column); !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("%s is %v, want %v, in %v", column, got, want, row)
	}
}

func TestIntervalsGoThroughFormulas(t *testing.T) {
	figures := drawnFrom(t, `trials = 500
sweep = { model = "israeli-jalfon", params = "n=4,8,16 start=full" }
figure = [
  { name = "plain" },
  { name = "rising", x = "log2(n)", y = "mean / n^1.5" },
  { name = "falling", y = "n / mean" },
  { name = "turning", y = "abs(mean - n(n-1)/2)" },
]`)
	for i, plain := range figures[0] {
		n, rising, falling, turning := plain.number("n"), figures[1][i], figures[2][i], figures[3][i]
		wantCell(t, rising, "axis_x", float64(i+2))
		wantCell(t, rising, "exact", (n-1)/2/math.Sqrt(n))
		for _, column := range []string{"mean", "ci_low", "ci_high"} {
			wantCell(t, rising, column, plain.number(column)/math.Pow(n, 1.5))
		}
		wantCell(t, falling, "ci_low", n/plain.number("ci_high"))
		wantCell(t, falling, "ci_high", n/plain.number("ci_low"))
		wantCell(t, falling, "residual", -plain.number("residual"))
		if turning["mean"] == "" || turning["ci_low"] != "" {
			t.Errorf("a formula that turns inside the interval gives %v", turning)
		}
	}
}

func TestBoundsStayLowerBounds(t *testing.T) {
	figures := drawnFrom(t, `trials = 100
sweep = { model = "janken", params = "n=12", max_steps = 5 }
figure = [{ name = "plain" }, { name = "rising", y = "2*mean" }, { name = "falling", y = "1/mean" }]`)
	wantCell(t, figures[1][0], "mean_at_least", 2*figures[0][0].number("mean_at_least"))
	if falling := figures[2][0]; falling["mean_at_least"] != "" || falling["exact"] == "" {
		t.Errorf("an upper bound is drawn as a lower one: %v", falling)
	}
}

func TestQuantitiesShareAFigure(t *testing.T) {
	figures := drawnFrom(t, `trials = 10
sweep = { model = "dijkstra", params = "n=4" }
figure = [
  { name = "both", of = ["mean", "worst_case"], series = { y = "worst_case", label = "=longest" } },
  { name = "mean" },
  { name = "worst", of = "worst_case" },
]`)
	both := figures[0]
	if len(both) != 2 || both[0]["series"] != "'=longest" || both[1]["series"] != "mean" {
		t.Fatalf("the series are %v", both)
	}
	wantCell(t, both[0], "exact", figures[2][0].number("exact"))
	wantCell(t, both[1], "exact", figures[1][0].number("exact"))
}

// Two players with a coin take t rounds with chance 2^-t, so the mean is 2.
func TestDistributionsMeetTheirFormulas(t *testing.T) {
	figures := drawnFrom(t, `sweep = { model = "coin", params = "n=2", simulate = false }
figure = [
  { name = "mass", kind = "histogram", curve = { formula = "2^-time" } },
  { name = "density", kind = "histogram", x = "time/mean", curve = { formula = "2 * 4^-x" } },
  { name = "shifted", kind = "cumulative", x = "time - n", curve = { formula = "1 - 2^-(x+2)" } },
]`)
	for i, law := range []func(float64) float64{
		func(x float64) float64 { return math.Exp2(-x) },
		func(x float64) float64 { return 2 * math.Pow(4, -x) },
		func(x float64) float64 { return 1 - math.Exp2(-x-2) },
	} {
		rows := map[string]int{}
		for _, row := range figures[i] {
			column := "exact"
			if row["formula"] != "" {
				column = "formula"
			}
			rows[column]++
			wantCell(t, row, column, law(row.number("x_to")))
		}
		if rows["exact"] < 8 || rows["formula"] < 8 {
			t.Errorf("figure %d has %v", i, rows)
		}
	}
}

// The study's constants for Prodinger's term come from gamma and zeta at 1 - 2πi/ln 2, and not from a fit. The next
// term is about |2π/ln 2|²/2n of the amplitude, which is 4% at n = 1024.
func TestTheCoinFollowsProdingersTerm(t *testing.T) {
	s, err := ParseStudy("paper.toml", BuiltinStudy)
	if err != nil {
		t.Fatal(err)
	}
	s.Claims, s.Tables = nil, nil
	s.Figures = slices.DeleteFunc(s.Figures, func(f Figure) bool { return f.Name != "coin-oscillation" })
	s.Sweeps = slices.DeleteFunc(s.Sweeps, func(w Sweep) bool { return !s.Figures[0].DrawsOn(w.Name) })
	rows := drawnRows(t, s)[0]
	for i, row := range rows[:len(rows)/2] {
		term := rows[len(rows)/2+i].number("formula")
		if !(math.Abs(row.number("exact")-term) < 1.93*45/row.number("n")) {
			t.Errorf("n = %s: the oscillation is %s, and the term %v", row["n"], row["exact"], term)
		}
	}
}
