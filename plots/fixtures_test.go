package plots

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim"
)

// awkward holds names that must stay text.
var awkward = []string{`50% a_b & <i>"x"</i>`, "=1+1", `$x^{2}$ \alpha`, "]]><script>alert(1)</script>"}

func params(text string) (ps results.Params) {
	for word := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(word, "=")
		ps = append(ps, results.Param{Name: name, Value: value})
	}
	return ps
}

// geometric returns a point whose time is the wait for an event of chance 1/mean.
func geometric(text string, mean float64, trials int) results.Point {
	p := results.Point{Model: "wait", Params: params(text), Unit: "rounds"}
	p.Law = &results.Law{Mean: results.Float(mean), Variance: results.Float(mean * (mean - 1)),
		PMF: []float64{0}, Tail: 1}
	for p.Law.Tail > 1e-7 && len(p.Law.PMF) < 1<<14 {
		p.Law.PMF = append(p.Law.PMF, p.Law.Tail/mean)
		p.Law.Tail *= 1 - 1/mean
	}
	if trials == 0 {
		return p
	}
	random := rand.New(rand.NewPCG(1, math.Float64bits(mean)))
	p.Tally = new(sim.Tally)
	sum := 0.0
	for range trials {
		time := 1 + math.Floor(random.ExpFloat64()/-math.Log1p(-1/mean))
		p.Tally.Add(uint64(time), 1)
		sum += time
	}
	found, stderr := sum/float64(trials), math.Sqrt(mean*(mean-1)/float64(trials))
	p.Comparison = &results.Comparison{
		Trials: uint64(trials), Mean: results.Float(found), StdErr: results.Float(stderr),
		Z: results.Float((found - mean) / stderr),
		Interval: results.Interval{Low: results.Float(found - 1.96*stderr),
			High: results.Float(found + 1.96*stderr), Level: 0.95, Method: "normal"},
		Verdict: results.Agrees,
	}
	return p
}

// sweep returns n = 2..9 for three bases of exponential growth.
func sweep() (points []results.Point) {
	for hands := 3.0; hands <= 5; hands++ {
		for n := 2.0; n <= 9; n++ {
			points = append(points,
				geometric(fmt.Sprintf("hands=%v n=%v", hands, n), math.Pow(hands/(hands-1), n), 500))
		}
	}
	return points
}

func unsolved(p results.Point) results.Point {
	c := *p.Comparison
	c.Z, c.Verdict = results.Number{}, results.NoExact
	p.Law, p.Comparison = nil, &c
	return p
}

func ringTrace(processes, steps int) *results.Trace {
	trace := &results.Trace{Model: "ring", Variables: []string{"x", "up"}, End: results.Settled}
	state := make([]int64, 2*processes)
	for i := range steps {
		mover := i % processes
		trace.Steps = append(trace.Steps, results.Step{
			Time: uint64(i), State: state, Privileged: []int{mover},
			Fired: []*results.Firing{{Process: mover, Rule: "A"}},
		})
		state = append([]int64(nil), state...)
		state[2*mover]++
		state[2*mover+1] ^= 1
	}
	return trace
}

// everyKind returns a figure of each kind.
func everyKind() []results.Figure {
	points := sweep()
	line := results.Curve{Label: "$1.5^n$",
		Values: []results.XY{{X: 2, Y: results.Float(2.25)}, {X: 9, Y: results.Float(38.4)}}}
	return []results.Figure{
		{Name: "growth", Kind: results.Growth, Points: points, Curves: []results.Curve{line}},
		{Name: "distribution", Kind: results.Distribution, Points: points[5:8]},
		{Name: "heat", Kind: results.HeatMap, Points: points},
		{Name: "trace", Kind: results.SpaceTime, Trace: ringTrace(5, 30)},
		{Name: "lines", Kind: results.Lines, Curves: []results.Curve{line}, Columns: 2},
	}
}

func mustDraw(t *testing.T, figure results.Figure) *Drawing {
	t.Helper()
	d, err := Draw(figure, results.Style{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func mustEncode(t *testing.T, d *Drawing, format string) []byte {
	t.Helper()
	data, err := d.Encode(format)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// says returns all the text of a drawing, a label to a line.
func says(d *Drawing) string {
	var lines []string
	for _, l := range d.picture.Labels {
		lines = append(lines, strings.ReplaceAll(l.Text, "\u00a0", " "))
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

// TestMain seeds the property tests, unless -rapid.seed asks for another seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
