package bench

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"sync/atomic"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim"
)

// raceDetector makes solving some ten times slower, so the heaviest tests leave it out.
var raceDetector bool

func runPoints(t *testing.T, r Runner, sweep Sweep) []results.Point {
	t.Helper()
	points, err := r.Run(t.Context(), sweep)
	if err != nil {
		t.Fatal(err)
	}
	return points
}

func TestPointDependsOnNothingElseInItsSweep(t *testing.T) {
	for alone, among := range map[string]string{"janken n=7": "janken hands=5,3 n=7,30", "dijkstra n=9": "dijkstra n=4,9,10"} {
		a, b := sweepOf(t, alone), sweepOf(t, among)
		a.Trials, b.Trials = 1001, 1001
		want, found := runPoints(t, Runner{Workers: 1}, a)[0], false
		for _, p := range runPoints(t, Runner{Workers: 3}, b) {
			if p.String() == want.String() {
				got, _ := p.Tally.MarshalText()
				wanted, _ := want.Tally.MarshalText()
				found = string(got) == string(wanted) && p.MaxSteps == want.MaxSteps && reflect.DeepEqual(p.Law, want.Law)
			}
		}
		if !found {
			t.Errorf("%s is not the same within %s", alone, among)
		}
	}
}

func TestDefaultTrialsAndCaps(t *testing.T) {
	for _, c := range []struct {
		sweep   string
		noExact bool
		trials  uint64
		capped  bool
	}{
		{"janken n=10", false, 1_000_000, false},
		{"janken n=20", false, 870_000, false}, // 1e9 / 1142.9
		{"janken n=20", true, 870_000, false},
		{"janken n=50", false, 1000, false},
		{"dijkstra n=4", false, 1_000_000, false},
		{"dijkstra n=4", true, 1_000_000, true},
		{"dijkstra n=4 states=2 daemon=synchronous", false, 0, true},
	} {
		sweep := sweepOf(t, c.sweep)
		sweep.NoExact = c.noExact
		f, l, err := Runner{}.list(t.Context(), sweep.Study(1))
		if err != nil {
			t.Fatal(err)
		}
		w, _, err := Runner{}.prepare(t.Context(), f, l)
		if err != nil {
			t.Fatal(err)
		}
		got := w.plan.Loads[0].Sizing
		if (got.MaxSteps > 0) != c.capped || c.trials > 0 && got.Trials != c.trials ||
			got.Trials > 1000 && float64(got.Trials)*got.Steps > 1.05e9 {
			t.Errorf("%+v is sized %+v", c, got)
		}
	}
}

// Nearly all trials of one fault among many processes are short, and the rest are very long.
func TestDefaultCapLeavesALongTailWhole(t *testing.T) {
	sweep := sweepOf(t, "israeli-jalfon n=150 start=three a=1 b=1")
	sweep.Trials, sweep.NoExact = 20_000, true
	if p := runPoints(t, Runner{}, sweep)[0]; p.Tally.Unfinished() > 0 || p.MaxSteps < 2*p.Tally.Finished.Max() {
		t.Errorf("a cap of %d stopped %d trials, and the longest took %d", p.MaxSteps, p.Tally.Unfinished(),
			p.Tally.Finished.Max())
	}
}

func TestPrecisionIsReached(t *testing.T) {
	sweep := sweepOf(t, "dijkstra n=6,12 measure=rounds")
	sweep.Precision = 0.005
	for _, p := range runPoints(t, Runner{}, sweep) {
		c := p.Comparison
		half := (c.Interval.High.Float64() - c.Interval.Low.Float64()) / 2 / c.Mean.Float64()
		if half > sweep.Precision || half < sweep.Precision/2 {
			t.Errorf("%v: %d trials give a half-width of %v", p, c.Trials, half)
		}
	}
}

func TestFewFalseAlarmsOnTable6(t *testing.T) {
	if testing.Short() || raceDetector {
		t.Skip("it plays 57 million elections")
	}
	sweep, alarms := sweepOf(t, "janken hands=3,4,5 n=2..20"), 0
	sweep.Trials = 10_000
	for seed := range uint64(100) {
		findings, err := Runner{}.Study(t.Context(), sweep.Study(seed))
		if err != nil {
			t.Fatal(err)
		}
		if findings.Failed() {
			alarms++
		}
	}
	if alarms > 2 {
		t.Errorf("%d of 100 sweeps had a false alarm", alarms)
	}
}

// die is the throws until a six shows, with the law of a die of the given sides. It counts its trials.
func die(sides float64, played *atomic.Uint64) *Model {
	return Custom{
		Name: "die",
		Trial: func(map[string]float64) (sim.Func, error) {
			return func(random *rand.Rand) (throws uint64, settled bool) {
				played.Add(1)
				for random.IntN(6) != 5 {
					throws++
				}
				return throws + 1, true
			}, nil
		},
		Law: func(map[string]float64) *results.Law {
			return &results.Law{Mean: results.Float(sides), Variance: results.Float(sides * (sides - 1))}
		},
	}.Model()
}

func TestTrialInGoIsJudgedStoredAndReported(t *testing.T) {
	var played atomic.Uint64
	if p := runPoints(t, Runner{}, Sweep{Model: die(6.2, &played), Trials: 1e5})[0]; p.Comparison.Verdict != results.Differs {
		t.Errorf("a wrong law %s", p.Comparison.Verdict)
	}
	r, sweep := Runner{Out: t.TempDir()}, Sweep{Model: die(6, &played), Trials: 1e5}
	first := runPoints(t, r, sweep)[0].Comparison
	played.Store(0)
	again := runPoints(t, r, sweep)[0].Comparison
	findings, err := r.Report(t.Context(), nil, results.Style{})
	if err != nil {
		t.Fatal(err)
	}
	if first.Verdict != results.Agrees || played.Load() > 0 || !reflect.DeepEqual(first, again) ||
		!reflect.DeepEqual(first, findings.Points[0].Comparison) {
		t.Errorf("first %+v, then %+v after %d more trials, and reported %+v", first, again, played.Load(),
			findings.Points[0].Comparison)
	}
}

func TestProgressRisesToOneAndCancelStops(t *testing.T) {
	sweep, last := sweepOf(t, "janken n=5,6"), 0.0
	runPoints(t, Runner{Progress: func(stage string, share float64) {
		if stage == "sampling" {
			if share < last {
				t.Errorf("progress fell from %v to %v", last, share)
			}
			last = share
		}
	}}, sweep)
	if last < 0.999 {
		t.Errorf("progress ended at %v", last)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sweep.Trials = MaxTrials
	_, err := Runner{Progress: func(stage string, share float64) {
		if stage == "sampling" && share > 0 {
			cancel()
		}
	}}.Run(ctx, sweep)
	if !errors.Is(err, context.Canceled) || IsRefusal(err) {
		t.Errorf("a cancelled run gives %v", err)
	}
}
