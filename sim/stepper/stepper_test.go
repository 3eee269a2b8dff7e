package stepper

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

func TestProcessSetKeepsItsOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 63, 64, 65, 700} {
		set, want := newProcessSet(n), make([]bool, n)
		for range 5 * n {
			j := r.IntN(n)
			want[j] = r.IntN(2) == 0
			set.put(j, want[j])
		}
		var members []int
		for j, member := range want {
			if set.below(j) != len(members) || member && set.nth(len(members)) != j {
				t.Fatalf("n=%d: the rank of %d is wrong", n, j)
			}
			if member {
				members = append(members, j)
			}
		}
		if got := slices.Collect(set.all); !slices.Equal(got, members) || set.below(n) != len(members) {
			t.Errorf("n=%d: the members are %v, want %v", n, got, members)
		}
	}
}

// What a trial keeps up to date step by step must be what a look at the whole configuration gives.
func TestStepsKeepTheBookkeeping(t *testing.T) {
	r, steps := rand.New(rand.NewPCG(3, 4)), uint64(0)
	for range 200 {
		parsed, err := protocol.Parse("random.toml", protocoltest.RuleFile(r))
		if err != nil {
			t.Fatal(err)
		}
		system, err := parsed.Bind(protocol.Params{"n": big.NewRat([]int64{2, 3, 7, 70}[r.IntN(4)], 1)})
		if err != nil {
			t.Fatal(err)
		}
		daemons, rules := protocoltest.Daemons(system), system.NewEvaluator()
		s := New(network.Setup{System: system, Daemon: daemons[r.IntN(len(daemons))], Measure: network.Rounds})
		trial, err := s.Begin(t.Context(), r)
		for err == nil && trial.Steps < 20 && !trial.Deadlocked() {
			firings := trial.Choose(r)
			if err = trial.Allows(firings); err == nil {
				err = trial.Step(firings)
			}
			if !slices.Equal(trial.Privileged(), s.At(trial.Config).Privileged()) ||
				trial.Legitimate() != rules.Legitimate(trial.Config) {
				t.Fatalf("stale at %s in\n%s", system.FormatConfig(trial.Config), parsed.Text)
			}
			steps++
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, parsed.Text)
		}
	}
	if steps < 1000 {
		t.Errorf("only %d steps were checked", steps)
	}
}

func TestACloneGoesOnByItself(t *testing.T) {
	s := New(protocoltest.Builtin(t, "burns-pachl n=71 daemon=round-robin measure=rounds"))
	play := func(trial *Trial, steps uint64) *Trial {
		for trial.Steps < steps {
			if err := trial.Step(trial.Choose(nil)); err != nil {
				t.Fatal(err)
			}
		}
		return trial
	}
	original, err := s.Begin(t.Context(), rand.New(rand.NewPCG(5, 6)))
	if err != nil {
		t.Fatal(err)
	}
	clone := play(original, 30).Clone()
	if play(original, 300); clone.Steps != 30 || slices.Equal(clone.Config, original.Config) {
		t.Fatal("the clone has moved with the original")
	}
	if play(clone, 300); !slices.Equal(clone.Config, original.Config) || clone.Time != original.Time {
		t.Errorf("the clone took %d rounds, and the original %d", clone.Time, original.Time)
	}
}
