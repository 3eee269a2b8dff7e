package exact

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
)

func summary(v results.Verification) string {
	closed := "<nil>"
	if v.Closed != nil {
		closed = fmt.Sprint(*v.Closed)
	}
	return fmt.Sprintf("%v %v %v %s %s %s %v/%v", v.Configurations, v.Legitimate, v.Deadlocks, closed, v.Converges, v.Against,
		v.PlacementsReached, v.Placements)
}

// checkCounterexamples replays them, and checks that they are the ones that the verdicts call for.
func checkCounterexamples(t *testing.T, setup network.Setup, v results.Verification) {
	t.Helper()
	setup.Start, setup.Measure = nil, network.Steps
	shown := map[string]bool{}
	for _, c := range v.Counterexamples {
		shown[c.Property] = true
		if len(c.Trace.Steps) == 1 && c.Trace.End != results.Deadlocked {
			continue // a configuration that breaks a property
		}
		replay(t, setup, c.Trace, true)
		settles := slices.ContainsFunc(c.Trace.Steps, func(s results.Step) bool { return s.Legitimate })
		if settles && (c.Property == results.BreaksConvergence || c.Property == results.BreaksAgainst) {
			t.Errorf("the counterexample for %s settles", c.Property)
		}
		if c.Trace.End != results.Loops {
			continue
		}
		fair := true
		for j := range setup.System.N {
			fair = fair && slices.ContainsFunc(c.Trace.Steps[c.Trace.LoopStart:], func(s results.Step) bool {
				return !slices.Contains(s.Privileged, j) ||
					slices.ContainsFunc(s.Fired, func(f *results.Firing) bool { return f.Process == j })
			})
		}
		if unfair := c.Property == results.BreaksConvergence && v.Converges == results.Fair ||
			c.Property == results.BreaksAgainst && v.Against == results.FairDaemon; fair == unfair {
			t.Errorf("%s, but the fairness of the loop for %s is %v", summary(v), c.Property, fair)
		}
	}
	if shown["closure"] == *v.Closed || shown["convergence"] == (v.Converges == results.Always) ||
		shown["against"] == (v.Against == results.AnyDaemon) || shown["freeze"] && *v.Silent ||
		shown["deadlock"] && v.Converges != results.NotConvergent {
		t.Errorf("%s comes with counterexamples to %v", summary(v), shown)
	}
}

func TestVerifyBuiltins(t *testing.T) {
	for args, want := range map[string]string{
		"burns-pachl n=5":                    "248832 20 0 true always any-daemon 5/5",
		"burns-pachl n=5 daemon=synchronous": "248832 20 0 true no none 5/5",
		"kmutex-uni n=5 k=2":                 "248832 20 0 true fair fair-daemon 10/10",
		"kmutex-uni n=7 k=5":                 "21870000000 42 0 true   14/21",
		"kmutex-uni n=13 k=11":               "3693695630658192526679212032 156 0 true   26/78",
		"kmutex-bi n=5 k=2":                  "61917364224 320 0 true   10/10",
		"token-balance n=11 k=4":             "1001 330 0 true fair fair-daemon 330/330",
		"dijkstra n=4":                       "256 40 0 true always any-daemon 4/4",
		"herman n=5":                         "32 10 0 true probability-1 any-daemon 1/1",
		"israeli-jalfon n=6":                 "63 6 0 true probability-1 any-daemon 6/6",
	} {
		t.Run(args, func(t *testing.T) {
			setup := protocoltest.Builtin(t, args)
			v := must(Verify(t.Context(), setup.System, setup.Daemon, must(setup.System.Home())(t), Options{}))(t)
			if got := summary(v); got != want || (v.Converges == "") != (len(v.Notes) == 1) {
				t.Fatalf("got %s %q, want %s", got, v.Notes, want)
			}
			if v.Converges != "" {
				checkCounterexamples(t, setup, v)
			}
		})
	}
}

func TestVerifyFindsDeadlocks(t *testing.T) {
	setup := protocoltest.Builtin(t, "burns-pachl n=4 --unchecked")
	v := must(Verify(t.Context(), setup.System, setup.Daemon, nil, Options{}))(t)
	if v.Deadlocks.Int64() != 2 || v.Converges != results.NotConvergent ||
		v.Counterexamples[0].Property != "deadlock" || v.Placements != nil {
		t.Errorf("got %s", summary(v))
	}
	checkCounterexamples(t, setup, v)
}

func TestVerifyPastTheLimit(t *testing.T) {
	setup := protocoltest.Builtin(t, "kmutex-bi n=7 k=3")
	for _, home := range []network.Config{nil, must(setup.System.Home())(t)} {
		_, err := Verify(t.Context(), setup.System, setup.Daemon, home, Options{MaxStates: 50})
		refusal(t, err)
	}
}

// crossVerify holds a verification against the unreduced graph's, and its counts against a plain listing.
func crossVerify(t *testing.T, setup network.Setup) {
	if setup.Measure != network.Steps {
		return
	}
	setup.Start = nil
	whole := Options{MaxStates: 20_000}.exploration()
	whole.Unreduced = true
	want, err := verify(t.Context(), setup, Options{MaxStates: 20_000}, whole)
	if _, outside := errors.AsType[*network.RangeError](err); outside || pastLimit(err) {
		t.Skip(err)
	}
	v := must(Verify(t.Context(), setup.System, setup.Daemon, nil, Options{}))(t)
	if summary(v) != summary(want) {
		t.Errorf("got %s, but %s unreduced", summary(v), summary(want))
	}
	plain := stepper.New(setup)
	var counts [3]int64
	for _, c := range everyConfig(setup.System) {
		trial := plain.At(c)
		for i, counted := range []bool{true, trial.Legitimate(), trial.Deadlocked()} {
			if counted {
				counts[i]++
			}
		}
	}
	if counts != [3]int64{v.Configurations.Int64(), v.Legitimate.Int64(), v.Deadlocks.Int64()} {
		t.Errorf("got %s, want the counts %v", summary(v), counts)
	}
	checkCounterexamples(t, setup, v)
}

func TestVerifyInEveryWay(t *testing.T) {
	for _, args := range []string{"token-balance n=5 k=3", "dijkstra n=5 states=3", "dijkstra3 n=5", "dijkstra4 n=4",
		"herman n=5", "israeli-jalfon n=6"} {
		t.Run(args, func(t *testing.T) { eachWay(t, protocoltest.Builtin(t, args), crossVerify) })
	}
	for seed := range uint64(60) {
		setup := network.Setup{System: smallSystem(rand.New(rand.NewPCG(seed, 1)))}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { eachWay(t, setup, crossVerify) })
	}
}
