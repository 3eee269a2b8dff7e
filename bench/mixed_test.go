package bench

import (
	"slices"
	"strings"
	"testing"

	"example.org/settle/results"
)

// solvedAlike returns two observed expressions and a tail, at points with the same parameters.
func solvedAlike(t *testing.T) (sweeps []Sweep, points [][]results.Point) {
	t.Helper()
	const point = "coin n=2 p=0.25,0.5"
	tail := sweepOf(t, point)
	tail.Tail = "1"
	sweeps = []Sweep{observing(t, point, "players", "1"), observing(t, point, "players == 1", "1"), tail}
	for _, s := range sweeps {
		solved, err := Runner{}.Solve(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		points = append(points, solved)
	}
	return sweeps, points
}

func TestTablesKeepQuantitiesApart(t *testing.T) {
	_, points := solvedAlike(t)
	all := slices.Concat(points...)
	wide, err := results.TableLayout{Columns: []string{"exact_mean"}, Across: "p"}.Build(all)
	if err != nil {
		t.Fatal(err)
	}
	tails, err := results.TableLayout{}.Build(points[2])
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		table results.Table
		want  []string
	}{
		{wide, []string{",players,1.625,1.5", ",players == 1,0.375,0.5", ",survival,0.625,0.5"}},
		{results.ExactTable(all), []string{",quantity,mean,", ",players,1.625,", ",survival,0.625,"}},
		{tails, []string{",survival,stderr,exact_survival,", ",0.625,"}},
	} {
		var out strings.Builder
		if err := c.table.Write(&out, results.CSV); err != nil {
			t.Fatal(err)
		}
		for _, want := range c.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("no %q in\n%s", want, &out)
			}
		}
	}
}

func TestTrendsNameTheirQuantity(t *testing.T) {
	sweeps, points := solvedAlike(t)
	for i, want := range []string{"mean of players is", "mean of players == 1 is", "chance of taking longer is"} {
		sweeps[i].Trends.Least = "p"
		trends, err := Runner{}.Trends(t.Context(), sweeps[i], points[i])
		if err != nil || len(trends) != 1 || !strings.Contains(trends[0].Finding, want) {
			t.Errorf("no %q in %v (%v)", want, trends, err)
		}
	}
}
