package bench_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"example.org/settle/bench"
	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/sim"
)

func ExampleRunner_Run() {
	model, err := bench.Load("janken")
	if err != nil {
		log.Fatal(err)
	}
	points, err := bench.Runner{Seed: 1}.Run(context.Background(), bench.Sweep{Model: model, Params: "hands=3,5 n=5"})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range points {
		fmt.Printf("%v: %.1f rounds, %s\n", p, p.Comparison.Mean.Float64(), p.Comparison.Verdict)
	}
	// Output:
	// janken hands=3 n=5: 4.5 rounds, agrees
	// janken hands=5 n=5: 1.6 rounds, agrees
}

func ExampleNewGraph() {
	model, err := bench.Load("mis")
	if err != nil {
		log.Fatal(err)
	}
	house, err := bench.NewGraph(5, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {2, 4}, {3, 4}})
	if err == nil {
		model, err = model.WithGraph("house", house)
	}
	if err != nil {
		log.Fatal(err)
	}
	points, err := bench.Runner{}.Solve(context.Background(), bench.Sweep{Model: model, Params: "graph=house,star n=5"})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range points {
		fmt.Println(p.Params.Get("graph"), "worst case", p.Law.WorstCase)
	}
	// Output:
	// house worst case 5
	// star worst case 7
}

func ExampleRunner_Solve() {
	model, err := bench.Load("dijkstra")
	if err != nil {
		log.Fatal(err)
	}
	points, err := bench.Runner{}.Solve(context.Background(), bench.Sweep{Model: model, Params: "n=5"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("mean", points[0].Law.Mean.Text(9), "worst case", points[0].Law.WorstCase)
	// Output: mean 3.18300348 worst case 24
}

func ExampleRunner_Check() {
	model, err := bench.Load("israeli-jalfon")
	if err != nil {
		log.Fatal(err)
	}
	claim, _, err := bench.Runner{Seed: 1}.Check(context.Background(), bench.Claim{
		Sweep:   bench.Sweep{Model: model, Params: "n=2..9 start=full"},
		Formula: "2^(n-1) - 1",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(claim.Outcome)
	fmt.Println(claim.Finding)
	// Output:
	// refuted
	// Fails at 6 of 8 points. The smallest is israeli-jalfon n=4 start=full: claimed 7, exactly 6. This is for the random central daemon.
}

// Points from any runner can be drawn. A runner with Out draws the usual figures by itself.
func Example_figure() {
	model, err := bench.Load("herman")
	if err != nil {
		log.Fatal(err)
	}
	points, err := bench.Runner{Seed: 1}.Run(context.Background(), bench.Sweep{Model: model, Params: "n=3..11", Trials: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	drawing, err := plots.Draw(results.Figure{Kind: results.Growth, X: "n", Points: points}, results.Style{Columns: 1})
	if err != nil {
		log.Fatal(err)
	}
	pdf, err := drawing.Encode("pdf") // or drawing.Save("herman.pdf")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", pdf[:4])
	// Output: %PDF
}

// The coupon collector, written in Go, goes through the same pool, verdicts and figures as a built-in model.
func ExampleCustom() {
	model := bench.Custom{
		Name:       "coupons",
		Parameters: []string{"n"},
		Trial: func(params map[string]float64) (sim.Func, error) {
			n := int(params["n"])
			return func(random *rand.Rand) (draws uint64, settled bool) {
				for have := 0; have < n; draws++ {
					if random.IntN(n) >= have {
						have++
					}
				}
				return draws, true
			}, nil
		},
	}.Model()

	folder, err := os.MkdirTemp("", "coupons")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	sweep := bench.Sweep{Name: "collect", Model: model, Params: "n=2..16:x2", Trials: 100_000}
	findings, err := bench.Runner{Out: folder}.Study(context.Background(), &bench.Study{
		Title: "Coupons", Seed: 1,
		Sweeps: []bench.Sweep{sweep},
		Claims: []bench.Claim{{Name: "harmonic", Sweep: sweep, Formula: "n * sum(i in 1..n, 1/i)"}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	figures, _ := filepath.Glob(filepath.Join(folder, "figures", "growth.pdf"))
	fmt.Println(findings.Claims[0].Outcome, "by", findings.Claims[0].Method, "with", len(figures), "growth curve")
	// Output: consistent by simulation with 1 growth curve
}
