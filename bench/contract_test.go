package bench

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// modelOf loads a model from a file with the given text.
func modelOf(t *testing.T, file, text string) *Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), file)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	m, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Every kind of model keeps the contract of package model. A new kind adds a sweep here.
func TestModelsKeepTheContract(t *testing.T) {
	sweeps := []Sweep{
		{Model: die(6, new(atomic.Uint64))},
		{Model: modelOf(t, "weighted.csv", ",a,b,weight\na,0,1,1\nb,-1,0,3\n"), Params: "n=2,6"},
	}
	for _, text := range []string{
		"janken hands=4 n=3,5", "coin p=0.3 n=4", "israeli-jalfon n=4 daemon=central,round-robin",
		"herman n=5 p=0.2 measure=moves", "janken hands=4 n=5 stay=top,unbeaten winners=1,3 measure=throws,decisive",
		"coin p=1/players n=7 winners=1,2", "janken weights=p:1:players p=2 n=4",
		"dijkstra n=4 daemon=central,round-robin,distributed,synchronous measure=steps,moves,rounds",
		"dijkstra3 n=4 start=home faults=2", "matching graph=path,gnp instance=2 n=4 daemon=central,locally-central",
	} {
		sweeps = append(sweeps, sweepOf(t, text))
	}
	for _, sweep := range sweeps {
		points, again := pointsOf(t, sweep), pointsOf(t, sweep)
		var stored Sweep
		if text, err := json.Marshal(sweep); err != nil || json.Unmarshal(text, &stored) != nil {
			t.Fatalf("%s cannot be stored: %v", sweep.Model.Name(), err)
		}
		for i, p := range points {
			t.Run(p.String(), func(t *testing.T) {
				if id := pointsOf(t, stored)[i].ID; id != p.ID || i > 0 && p.ID == points[i-1].ID {
					t.Errorf("the ID is %q, and %q once stored", p.ID, id)
				}
				law := checkSolution(t, p, points)
				checkTrials(t, p, again[i], law)
				checkTraces(t, p, law)
			})
		}
	}
}

func pointsOf(t *testing.T, sweep Sweep) []*model.Point {
	t.Helper()
	l, err := listing.Of(t.Context(), sweep.Study(1))
	if err != nil {
		t.Fatal(err)
	}
	return l.Points(l.Sweeps[0])
}

// checkSolution wants the same mean alone as in a batch, and no less than the traits promise.
func checkSolution(t *testing.T, p *model.Point, others []*model.Point) results.Law {
	batch := []*model.Point{p}
	for _, other := range others {
		if other.ID == p.ID || p.Batch != "" && other.Batch == p.Batch {
			batch = append(batch, other)
		}
	}
	traits, bindErr := p.Bind()
	alone, aloneErr := p.Solve(t.Context(), batch[:1], exact.Options{})
	together, err := p.Solve(t.Context(), batch, exact.Options{})
	if bindErr != nil || aloneErr != nil || err != nil || len(together) != len(batch) {
		t.Fatal(bindErr, aloneErr, err)
	}
	if mean := alone[0].Mean.Float64(); math.Abs(together[0].Mean.Float64()/mean-1) > 1e-12 ||
		traits.LeastSteps > mean && !traits.OtherMeasure {
		t.Errorf("the mean is %v alone, %v in a batch, and at least %v", mean, together[0].Mean, traits.LeastSteps)
	}
	return alone[0]
}

// checkTrials wants trials that follow the solution, depend on their key alone, and stop at a cap.
func checkTrials(t *testing.T, p, twin *model.Point, law results.Law) {
	play := func(p *model.Point, maxSteps uint64, inSteps bool) *sim.Tally {
		source, err := p.Trials(maxSteps, inSteps)
		if err != nil {
			t.Fatal(err)
		}
		tally := new(sim.Tally)
		if err := source.NewSampler().Sample(t.Context(), sim.Job{ID: p.ID}.Key(0), 5000, tally); err != nil {
			t.Fatal(err)
		}
		return tally
	}
	judged := []results.Point{{Tally: play(p, 0, false), Law: &law}}
	if verdict.Compare(judged, 1e-5); judged[0].Comparison.Verdict != results.Agrees {
		t.Errorf("the trials take %v on average, and the solution says %v", judged[0].Comparison.Mean, law.Mean)
	}
	first, _ := judged[0].Tally.MarshalText()
	if second, _ := play(twin, 0, false).MarshalText(); string(first) != string(second) {
		t.Error("the same key gave other trials")
	}
	if capped := play(p, 1, true); capped.Elapsed().Max() != 1 || capped.Capped.Count() == 0 {
		t.Errorf("under a cap of 1 the longest trial took %d steps, and %d were stopped", capped.Elapsed().Max(),
			capped.Capped.Count())
	}
}

// checkTraces wants traces that follow the solution, or a refusal.
func checkTraces(t *testing.T, p *model.Point, law results.Law) {
	const trials = 1500
	random, total := rand.New(rand.NewPCG(1, 2)), 0.0
	for range trials {
		trace, err := p.Trace(t.Context(), random, 0)
		if IsRefusal(err) && p.Engine == sim.FuncEngine {
			return
		} else if err != nil || trace.End != results.Settled {
			t.Fatalf("a trace ends %q: %v", trace.End, err)
		}
		total += float64(timeOf(trace))
	}
	if z := (total/trials - law.Mean.Float64()) / math.Sqrt(law.Variance.Float64()/trials); math.Abs(z) > 4.5 {
		t.Errorf("traces take %v on average, and the solution says %v", total/trials, law.Mean)
	}
}
