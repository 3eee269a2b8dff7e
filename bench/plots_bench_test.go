package bench_test

import (
	"fmt"
	"io"
	"math"
	"testing"

	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// drawnPoints returns a made-up sweep over n and k, whose times are geometric with mean n·k.
func drawnPoints(ns, ks int) (points []results.Point) {
	const trials = 1e6
	for n := 2; n < 2+ns; n++ {
		for k := 1; k <= ks; k++ {
			mean, stderr := float64(n*k), float64(n*k)/math.Sqrt(trials)
			points = append(points, results.Point{
				Model:  "made-up",
				Params: results.Params{{Name: "n", Value: fmt.Sprint(n)}, {Name: "k", Value: fmt.Sprint(k)}},
				Law:    &results.Law{Mean: results.Float(mean)},
				Comparison: &results.Comparison{
					Trials: trials, Mean: results.Float(mean), StdErr: results.Float(stderr),
					Z: results.Float(math.Sin(mean)), Verdict: results.Agrees,
					Interval: results.Interval{Low: results.Float(mean - 2*stderr), High: results.Float(mean + 2*stderr),
						Level: 0.95, Method: "normal"},
				},
			})
		}
	}
	return points
}

// withTimes gives each point its distribution, and a tally that follows it.
func withTimes(points []results.Point) []results.Point {
	for i, p := range points {
		points[i].Tally, p.Law.Tail = new(sim.Tally), 1
		for time := uint64(0); p.Law.Tail > 1e-7; time++ {
			chance := p.Law.Tail / p.Law.Mean.Float64()
			p.Law.PMF, p.Law.Tail = append(p.Law.PMF, chance), p.Law.Tail-chance
			points[i].Tally.Add(time, uint64(chance*float64(p.Comparison.Trials)))
		}
	}
	return points
}

func drawnTrace(processes, steps int) *results.Trace {
	trace := &results.Trace{Variables: []string{"x"}}
	for step := range steps {
		state := make([]int64, processes)
		for j := range state {
			state[j] = int64((step + processes - j) / processes % 5)
		}
		mover := step % processes
		trace.Steps = append(trace.Steps, results.Step{State: state, Privileged: []int{mover},
			Fired: []*results.Firing{{Process: mover}}})
	}
	return trace
}

func drawnFigures(size string) []results.Figure {
	ns, ks, shown, processes, steps := 19, 3, 1, 5, 60
	if size == "large" {
		ns, ks, shown, processes, steps = 500, 20, 8, 200, 10_000
	}
	distributed := drawnPoints(ns, ks)
	return []results.Figure{
		{Kind: results.Growth, Points: drawnPoints(ns, ks)},
		{Kind: results.Distribution, Points: withTimes(distributed[len(distributed)-shown:])},
		{Kind: results.HeatMap, Points: drawnPoints(ns, ks)},
		{Kind: results.SpaceTime, Trace: drawnTrace(processes, steps)},
	}
}

// BenchmarkFigure lays out a figure and encodes it.
func BenchmarkFigure(b *testing.B) {
	for _, size := range []string{"small", "large"} {
		for _, figure := range drawnFigures(size) {
			for _, format := range []string{"pdf", "svg", "png"} {
				b.Run(fmt.Sprintf("kind=%s/size=%s/format=%s", figure.Kind, size, format), func(b *testing.B) {
					var file []byte
					for b.Loop() {
						drawing, err := plots.Draw(figure, results.Style{})
						if err == nil {
							file, err = drawing.Encode(format)
						}
						if err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(len(file)), "file-B")
				})
			}
		}
	}
}

// BenchmarkReport writes a folder with four figures in every format, the tables and report.html.
func BenchmarkReport(b *testing.B) {
	for _, size := range []string{"small", "large"} {
		b.Run("size="+size, func(b *testing.B) {
			figures, folder := drawnFigures(size), b.TempDir()
			for b.Loop() {
				if err := plots.Write(b.Context(), folder,
					results.Report{Points: figures[0].Points, Figures: figures}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkTable(b *testing.B) {
	for _, rows := range []int{50, 10_000} {
		for _, format := range []results.Format{results.Text, results.CSV, results.JSON, results.LaTeX} {
			b.Run(fmt.Sprintf("rows=%d/format=%s", rows, format), func(b *testing.B) {
				points := drawnPoints(rows/2, 2)
				for b.Loop() {
					if err := results.RunTable(points).Write(io.Discard, format); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
