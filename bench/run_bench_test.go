package bench_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"example.org/settle/bench"
)

// benchmarkRun times whole runs of a point such as "herman n=21", as the command makes them.
// An operation is one run of the given number of trials; a step is a unit of the point's measure.
func benchmarkRun(b *testing.B, point string, trials uint64, workers int) {
	name, params, _ := strings.Cut(point, " ")
	model, err := bench.Load(name)
	if err != nil {
		b.Fatal(err)
	}
	point = strings.TrimPrefix(point, "../examples/")
	b.Run(fmt.Sprintf("%s/workers=%d", benchName(point), workers), func(b *testing.B) {
		sweep := bench.Sweep{Model: model, Params: params, Trials: trials, MaxSteps: 1e12, NoExact: true}
		if strings.Contains(params, "daemon=") {
			sweep.MaxSteps = 1e4 // some starts never settle under the other daemons
		}
		runner, steps := bench.Runner{Workers: workers}, 0.0
		for b.Loop() {
			runner.Seed++
			points, err := runner.Run(b.Context(), sweep)
			if err != nil {
				b.Fatal(err)
			}
			steps += points[0].Comparison.Mean.Float64() * float64(trials)
		}
		b.ReportMetric(float64(b.N)*float64(trials)/b.Elapsed().Seconds(), "trials/s")
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/steps, "ns/step")
	})
}

type workload struct {
	point  string
	trials uint64
}

func benchmarkWorkloads(b *testing.B, workloads ...workload) {
	for _, w := range workloads {
		benchmarkRun(b, w.point, w.trials, 1)
	}
}

// The headline and wide workloads are those of baseline/compare.
func BenchmarkHeadline(b *testing.B) {
	benchmarkWorkloads(b,
		workload{"janken hands=3 n=10", 1 << 21}, workload{"janken hands=3 n=20", 1 << 16},
		workload{"janken hands=4 n=20", 1 << 20}, workload{"janken hands=5 n=20", 1 << 21},
		workload{"burns-pachl n=5", 1 << 22}, workload{"burns-pachl n=13", 1 << 20}, workload{"burns-pachl n=31", 1 << 17},
		workload{"kmutex-uni k=4 n=13", 1 << 19}, workload{"kmutex-bi k=3 n=7", 1 << 19}, workload{"kmutex-bi k=4 n=13", 1 << 17},
	)
}

func BenchmarkWide(b *testing.B) {
	benchmarkWorkloads(b,
		workload{"janken hands=5 n=3", 1 << 23}, workload{"janken hands=3 n=30", 1 << 11},
		workload{"janken hands=13 n=70", 1 << 18},
		workload{"burns-pachl n=101", 1 << 14}, workload{"burns-pachl n=1009", 1 << 11},
		workload{"kmutex-uni k=20 n=61", 1 << 14},
		workload{"kmutex-bi k=8 n=31", 1 << 14}, workload{"dijkstra n=31", 1 << 19}, workload{"israeli-jalfon n=50", 1 << 17},
		workload{"herman n=21", 1 << 22},
	)
}

// BenchmarkGraphs has a workload for each way to take a step on a graph.
func BenchmarkGraphs(b *testing.B) {
	benchmarkWorkloads(b,
		workload{"mis graph=grid n=25", 1 << 21}, workload{"mis graph=grid n=10000", 1 << 6},
		workload{"mis graph=torus n=1024 daemon=locally-central measure=rounds", 1 << 14},
		workload{"greedy-colouring graph=hypercube n=64", 1 << 17},
		workload{"random-colouring graph=grid n=1024 daemon=synchronous", 1 << 14},
		workload{"matching graph=tree n=500 measure=rounds", 1 << 12},
		workload{"bfs-tree graph=grid n=64", 1 << 15}, workload{"bfs-tree graph=grid n=1024 daemon=round-robin", 1 << 12},
		workload{"coalescence graph=complete n=20", 1 << 16},
	)
}

// BenchmarkDaemons takes each protocol through every daemon and measure, at a small and a large size.
func BenchmarkDaemons(b *testing.B) {
	for _, name := range append(bench.ModelNames(), "../examples/colouring.toml", "../examples/huang.toml") {
		model, err := bench.Load(name)
		if err != nil {
			b.Fatal(err)
		}
		for _, daemon := range model.Choices("daemon") {
			for _, measure := range []string{"steps", "moves", "rounds"} {
				point := fmt.Sprintf("%s daemon=%s measure=%s n=", name, daemon, measure)
				benchmarkWorkloads(b, workload{point + "7", 1 << 16}, workload{point + "31", 1 << 12})
			}
		}
	}
}

func BenchmarkGames(b *testing.B) {
	for _, game := range []string{"janken hands=7", "janken hands=61", "coin p=0.5", "coin p=0.3",
		"../examples/well.csv", "../examples/weighted.csv"} {
		benchmarkWorkloads(b, workload{game + " n=3", 1 << 20}, workload{game + " n=15", 1 << 16})
	}
	benchmarkWorkloads(b, workload{"coin p=0.5 n=1000", 1 << 16})
}

// BenchmarkSize and BenchmarkWorkers are the ones that benchtrack draws best.
func BenchmarkSize(b *testing.B) {
	for _, name := range []string{"burns-pachl", "dijkstra", "herman"} {
		for _, n := range []uint64{5, 11, 23, 47, 101, 211} {
			benchmarkRun(b, fmt.Sprintf("%s n=%d", name, n), max(1<<11, 1<<26/(n*n)), 1)
		}
	}
}

func BenchmarkWorkers(b *testing.B) {
	for _, w := range []workload{{"janken hands=5 n=20", 1 << 23}, {"burns-pachl n=13", 1 << 22}} {
		for workers := 1; workers <= runtime.GOMAXPROCS(0); workers *= 2 {
			benchmarkRun(b, w.point, w.trials, workers)
		}
	}
}
