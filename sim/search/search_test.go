package search

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
)

// replay checks that the daemon can play a run and that it ends as it says, and returns its length.
func replay(t *testing.T, setup network.Setup, r Run, anyRule bool) float64 {
	t.Helper()
	trial, times := stepper.New(setup).At(r.Start), map[string]uint64{}
	if !trial.KeepsInvariant() {
		t.Fatalf("the start %v breaks the invariant", r.Start)
	}
	for step := range r.Steps {
		times[trial.Key()] = trial.Time
		for _, f := range step {
			if trial.Legitimate() || !anyRule && f.Rule != trial.FirstEnabled(f.Process) {
				t.Fatalf("step %d fires %v in %v", trial.Steps, f, trial.Config)
			}
		}
		if err := errors.Join(trial.Allows(step), trial.Step(step)); err != nil {
			t.Fatalf("step %d: %v", trial.Steps, err)
		}
	}
	earlier, seen := times[trial.Key()]
	if looped := seen && earlier < trial.Time; trial.Time != r.Time || r.End == Loops && !looped || r.End != Loops && r.End != endOf(trial) {
		t.Fatalf("the run takes %d and ends as %d, but says %d and %d", trial.Time, endOf(trial), r.Time, r.End)
	}
	return (&run{time: r.Time, end: r.End}).length()
}

func longest(t *testing.T, setup network.Setup, opts Options) Run {
	t.Helper()
	r, err := Longest(t.Context(), setup, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFindsKnownWorstCases(t *testing.T) {
	for point, want := range map[string]float64{
		"dijkstra n=6":                           38, // 3n(n-1)/2 - n - 1
		"matching graph=complete n=6":            22, // n^2/2 + n - 2
		"mis graph=star n=12":                    21, // 2n - 3
		"unison graph=path n=5":                  10, // 3 diameter - 2
		"dijkstra n=6 start=home":                0,
		"dijkstra n=6 states=4":                  math.Inf(1),
		"herman n=11":                            math.Inf(1),
		"kmutex-uni n=13 k=3":                    math.Inf(1),
		"mis graph=path n=50 daemon=distributed": math.Inf(1),
	} {
		setup := protocoltest.Builtin(t, point)
		if got := replay(t, setup, longest(t, setup, Options{Effort: 50, Workers: 2}), false); got != want {
			t.Errorf("%s: the longest run takes %v, want %v", point, got, want)
		}
	}
}

func TestRunsOfRandomRulesReplay(t *testing.T) {
	random, played := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 150 {
		system := protocoltest.System(random)
		daemons := protocoltest.Daemons(system)
		setup := network.Setup{System: system, Daemon: daemons[i%len(daemons)], Measure: network.Measures()[i%3]}
		// Some of the rules leave a range or break their invariant.
		if r, err := Longest(t.Context(), setup, Options{Effort: 2, AnyRule: i%2 == 0}); err == nil {
			replay(t, setup, r, i%2 == 0)
			played++
		}
	}
	if played < 50 {
		t.Errorf("only %d runs were played", played)
	}
}

func TestStartsAreThoseOfTheSetup(t *testing.T) {
	setup := protocoltest.Builtin(t, "dijkstra n=9 start=home faults=2")
	r := longest(t, setup, Options{Effort: 10})
	struck := slices.DeleteFunc(slices.Clone(r.Start), func(x int64) bool { return x == 0 })
	if replay(t, setup, r, false) == 0 || len(struck) > 2 {
		t.Errorf("two faults cannot give %v, which takes %d", r.Start, r.Time)
	}
}

func TestResultDependsOnTheSeedAndNotOnTheWorkers(t *testing.T) {
	setup := protocoltest.Builtin(t, "dijkstra3 n=10")
	find := func(seed uint64, workers int) (steps []int) {
		for step := range longest(t, setup, Options{Seed: [2]uint64{seed}, Effort: 60, Workers: workers}).Steps {
			steps = append(steps, step[0].Process)
		}
		return steps
	}
	if one := find(1, 1); !reflect.DeepEqual(one, find(1, 5)) || reflect.DeepEqual(one, find(2, 5)) {
		t.Error("the run must change with the seed, and with nothing else")
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Longest(ctx, protocoltest.Builtin(t, "dijkstra n=30"), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
