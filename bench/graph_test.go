package bench

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"

	"example.org/settle/results"
)

// Of the 16 labelled trees of four nodes, 4 are stars and 12 are paths. So the law over the family is known,
// and its variance includes that between the two.
func TestRandomFamilyDrawsAGraphForEachTrial(t *testing.T) {
	laws, err := Runner{}.Solve(t.Context(), sweepOf(t, "unison graph=star,path n=4"))
	if err != nil {
		t.Fatal(err)
	}
	var mean, square float64
	for i, share := range []float64{0.25, 0.75} {
		m := laws[i].Law.Mean.Float64()
		mean, square = mean+share*m, square+share*(laws[i].Law.Variance.Float64()+m*m)
	}
	sweep := sweepOf(t, "unison graph=random-tree n=4")
	sweep.Trials = 4000
	points, err := Runner{Seed: DefaultSeed}.Run(t.Context(), sweep)
	if err != nil {
		t.Fatal(err)
	}
	c, stderr := points[0].Comparison, math.Sqrt((square-mean*mean)/4000)
	if math.Abs(c.Mean.Float64()-mean) > 4*stderr || math.Abs(c.StdErr.Float64()/stderr-1) > 0.05 {
		t.Errorf("the mean is %v ± %v, and should be %v ± %v", c.Mean, c.StdErr, mean, stderr)
	}
}

func TestGraphFromGoIsKnownByItsEdges(t *testing.T) {
	path := simple.NewUndirectedGraph()
	for id := range 4 {
		path.SetEdge(simple.Edge{F: simple.Node(10 * id), T: simple.Node(10*id + 10)})
	}
	g, err := GraphOf(path)
	if err != nil {
		t.Fatal(err)
	}
	sweep := sweepOf(t, "matching graph=mine,path n=5")
	if sweep.Model, err = sweep.Model.WithGraph("mine", g); err != nil {
		t.Fatal(err)
	}
	sweep.Trials = 1000
	runner := Runner{Out: t.TempDir()}
	points, err := runner.Run(t.Context(), sweep)
	if err != nil || points[0].Tally != points[1].Tally {
		t.Fatalf("the two paths have different trials; %v", err)
	}
	again, err := runner.Report(t.Context(), nil, results.Style{})
	if err != nil || again.Points[0].Comparison.Mean != points[0].Comparison.Mean {
		t.Errorf("the report has %v; %v", again.Points, err)
	}
	if _, err := runner.WorstCase(t.Context(), Sweep{Model: sweep.Model, Params: "graph=mine"}); err != nil {
		t.Error(err)
	}
}

func TestBuiltinClosedFormsHoldOnTheirGraphs(t *testing.T) {
	for text, points := range map[string]int{
		"mis n=3..7": 5, "matching n=3..5": 3, "unison n=3..5": 3, "coalescence n=3..6": 8,
	} {
		claim, checks, err := Runner{}.Check(t.Context(), Claim{Sweep: sweepOf(t, text)})
		if err != nil || claim.Outcome != results.Confirmed || len(checks) != points {
			t.Errorf("%s: %s at %d points; %v", text, claim.Outcome, len(checks), err)
		}
	}
}

// A step that is counted at its cost, and then timed as well, would make a minute's work look like hours.
func TestTailOnAGraphIsEstimatedFromItsOwnSteps(t *testing.T) {
	for graph, crowds := range map[string]uint64{"random-tree": 64, "path": 1000} {
		sweep := sweepOf(t, "mis n=8 graph="+graph)
		sweep.Name, sweep.Tail = "tail", "30"
		table, err := Runner{}.Estimate(t.Context(), &Study{Sweeps: []Sweep{sweep}})
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]results.Cell{
			"trials": results.CountCell(crowds * 2048), "steps": results.NumberCell(results.Float(30)),
		} {
			at := slices.IndexFunc(table.Columns, func(c results.Column) bool { return c.Name == name })
			if got := table.Rows[0][at]; got != want {
				t.Errorf("%s: %s is %v, and should be %v", graph, name, got, want)
			}
		}
	}
}
