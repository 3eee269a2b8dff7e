package exact

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

func solve(t *testing.T, args string, opts Options) results.Law {
	t.Helper()
	return must(Protocol(t.Context(), protocoltest.Builtin(t, args), opts))(t)
}

func TestRingReference(t *testing.T) {
	for _, row := range reference(t, "rings.csv") {
		t.Run(row["args"], func(t *testing.T) {
			setup := protocoltest.Builtin(t, row["args"])
			law := must(Protocol(t.Context(), setup, Options{WorstCase: true, Fraction: true}))(t)
			matchesRow(t, law, row, 1e-11)
			checkWitness(t, setup, law)
		})
	}
}

// eachWay calls do for every daemon and measure that the setup allows.
func eachWay(t *testing.T, setup network.Setup, do func(t *testing.T, setup network.Setup)) {
	for _, setup.Daemon = range protocoltest.Daemons(setup.System) {
		for _, setup.Measure = range []network.Measure{network.Steps, network.Moves, network.Rounds} {
			t.Run(fmt.Sprint(setup.Daemon, " ", setup.Measure), func(t *testing.T) { do(t, setup) })
		}
	}
}

// crossCheck holds a law against the unreduced chain's, its own distribution
// and witness, and a dense solution where that is small.
func crossCheck(t *testing.T, setup network.Setup) {
	opts := Options{WorstCase: true, Horizon: 15, MaxStates: 20_000, Workers: 1}
	whole := opts.exploration()
	whole.Unreduced = true
	want, err := solveProtocol(t.Context(), setup, opts, whole)
	if pastLimit(err) {
		t.Skip(err)
	}
	if opts.Fraction = true; want.States <= 3000 {
		opts.Horizon, opts.Tail = 0, 1e-18
	}
	law, reducedErr := Protocol(t.Context(), setup, opts)
	if _, outside := errors.AsType[*network.RangeError](err); outside && reducedErr != nil {
		return
	}
	if err != nil || reducedErr != nil {
		t.Fatal(err, reducedErr)
	}
	tolerance := law.RelativeError + want.RelativeError
	near(t, "the mean", law.Mean, want.Mean, tolerance)
	near(t, "the variance", law.Variance, want.Variance, tolerance)
	near(t, "the largest mean", law.MaxMean, want.MaxMean, tolerance)
	near(t, "the worst case", law.WorstCase, want.WorstCase, 0)
	nearFloat(t, "the chance of never settling", law.Never, want.Never, tolerance)
	for time := range min(len(law.PMF), len(want.PMF)) {
		nearFloat(t, fmt.Sprintf("P(time = %d)", time), law.PMF[time], want.PMF[time], 1e-11)
	}
	checkWitness(t, setup, law)
	if law.Never > 0 {
		return
	}
	if law.Fraction != "" {
		matchesFraction(t, law)
	}
	if len(law.PMF) > 0 && law.Tail < opts.Tail {
		matchesPMF(t, law)
	}
	if want.States <= 300 && setup.System.N*len(setup.System.Vars) <= 10 && plainCanSolve(setup) {
		mean, variance := plainMoments(t, setup)
		if math.Abs(law.Mean.Float64()-mean) > 1e-9*(1+mean) ||
			math.Abs(law.Variance.Float64()-variance) > 1e-9*(1+mean*mean+variance) {
			t.Errorf("mean %v and variance %v, but the dense system gives %v and %v", law.Mean, law.Variance, mean,
				variance)
		}
	}
}

func TestBuiltinsInEveryWay(t *testing.T) {
	for _, args := range []string{
		"burns-pachl n=5 start=home faults=1", "kmutex-uni n=5 k=3 --from 'l=0,1,2,3,1 t=0,0,0,0,2'",
		"kmutex-bi n=7 k=3 start=pile",
		"token-balance n=5 k=3", "dijkstra n=4", "dijkstra n=4 states=2", "dijkstra3 n=4", "dijkstra4 n=4",
		"dijkstra4 n=4 start=home faults=2", "herman n=5", "herman n=5 p=0.3", "israeli-jalfon n=6",
	} {
		t.Run(args, func(t *testing.T) { eachWay(t, protocoltest.Builtin(t, args), crossCheck) })
	}
}

// smallSystem returns a random system with few configurations.
func smallSystem(r *rand.Rand) *network.System {
	for {
		system, count := protocoltest.System(r), 1.0
		for j := range system.N {
			for _, v := range system.Vars {
				count *= float64(v.Domain(j).Size())
			}
		}
		if count <= 300 && len(everyConfig(system)) > 0 {
			return system
		}
	}
}

func TestRandomRuleFiles(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		setup := network.Setup{System: smallSystem(r)}
		if configs := everyConfig(setup.System); seed%2 == 0 {
			setup.Start = configs[r.IntN(len(configs))]
			if setup.System.Nodes[setup.System.Invariant].Op == network.OpConst {
				setup.Faults = r.IntN(setup.System.N + 1)
			}
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { eachWay(t, setup, crossCheck) })
	}
}

func TestSymmetriesAreFound(t *testing.T) {
	for args, order := range map[string]int{
		"burns-pachl n=5 start=zero":            5,  // rotations
		"herman n=7":                            14, // and the flip of all bits
		"herman n=7 p=0.3":                      7,
		"israeli-jalfon n=6":                    12, // rotations and reflections
		"israeli-jalfon n=6 daemon=round-robin": 6,
		"dijkstra n=4 states=5":                 5, // shifts of the values
	} {
		if method := solve(t, args, Options{}).Method; !strings.Contains(method, fmt.Sprintf(" %d symmetries", order)) {
			t.Errorf("%s is solved as a %s, want %d", args, method, order)
		}
	}
}

// Three tokens of Herman's ring at distances a, b and c take 4abc/n steps, and
// Israeli and Jalfon's take (n² - Σ distance²)/2. These chains mix slowly, and their keys span words.
func TestClosedFormsOnLongRings(t *testing.T) {
	const n, a, b, c = 101, 21, 33, 47
	herman := protocoltest.Builtin(t, fmt.Sprintf("herman n=%d start=zero", n))
	tokens := protocoltest.Builtin(t, fmt.Sprintf("israeli-jalfon n=%d start=full", n))
	for j := 1; j < n; j++ {
		if herman.Start[j] = herman.Start[j-1]; j != a && j != a+b {
			herman.Start[j], tokens.Start[j] = 1-herman.Start[j], 0
		}
	}
	law := must(Protocol(t.Context(), herman, Options{}))(t)
	nearFloat(t, "Herman's mean", law.Mean.Float64(), 4.0*a*b*c/n, law.RelativeError)
	law = must(Protocol(t.Context(), tokens, Options{}))(t)
	nearFloat(t, "Israeli and Jalfon's mean", law.Mean.Float64(), (n*n-a*a-b*b-c*c)/2, law.RelativeError)
}

func TestRingFractions(t *testing.T) {
	for args, want := range map[string]string{
		"herman n=5": "29/15", "dijkstra n=3": "13/27", "israeli-jalfon n=3": "9/7", "token-balance n=5 k=4": "49/4",
		"herman n=5 start=home": "0", "herman n=13": "",
	} {
		if got := solve(t, args, Options{Fraction: true}).Fraction; got != want {
			t.Errorf("%s: the fraction is %q, want %q", args, got, want)
		}
	}
	// A rare coin makes a chain that iteration would never finish.
	law := solve(t, "herman n=5 p=1e-12", Options{Fraction: true})
	matchesFraction(t, law)
}

func matchesFraction(t *testing.T, law results.Law) {
	t.Helper()
	mean, _ := new(big.Rat).SetString(law.Fraction)
	near(t, "the mean beside its fraction", law.Mean, results.Rat(mean), law.RelativeError)
}

func TestVarianceOfANearlyConstantTime(t *testing.T) {
	// Both processes count to 50, and slip once in a million steps.
	law := must(Protocol(t.Context(), network.Setup{System: system(t, `name = "count"
legitimate = "all(x == 50)"
parameters = { n = { default = 2 } }
state = { x = "0..50" }
rule = [{ name = "up", when = "x < 50", set = { x = "coin(1/1000000) ? x : x + 1" } }]
`), Daemon: network.RoundRobin, Measure: network.Steps, Start: network.Config{0, 0}}, Options{}))(t)
	nearFloat(t, "the variance", law.Variance.Float64(), 100*1e-6/(1-1e-6)/(1-1e-6), law.RelativeError)
}

func TestStartsThatNeverSettle(t *testing.T) {
	setup := protocoltest.Builtin(t, "burns-pachl n=5 daemon=synchronous")
	law := must(Protocol(t.Context(), setup, Options{WorstCase: true, Fraction: true, Tail: 1e-9}))(t)
	if !law.Mean.IsInf() || !law.MaxMean.IsInf() || !law.WorstCase.IsInf() || law.Fraction != "" {
		t.Errorf("got %+v", law)
	}
	nearFloat(t, "the share of starts that loop", law.Never, 972.0/248832, law.RelativeError) // counted by running each
	nearFloat(t, "the tail", law.Tail, law.Never, 1e-12)
	checkWitness(t, setup, law)
}

func TestRingDoesNotDependOnWorkers(t *testing.T) {
	for _, args := range []string{"herman n=11 p=0.3", "burns-pachl n=7 start=zero measure=moves",
		"dijkstra n=5 daemon=distributed measure=rounds"} {
		opts := Options{WorstCase: true, Horizon: 10, Workers: 1}
		want := solve(t, args, opts)
		if opts.Workers = 7; !reflect.DeepEqual(solve(t, args, opts), want) {
			t.Errorf("%s differs between 1 and 7 workers", args)
		}
	}
}

func TestRuleThatLeavesItsDomain(t *testing.T) {
	// The windows are too many for the loader to list, so the fault shows only when it happens.
	setup := network.Setup{System: system(t, `name = "overrun"
legitimate = "all(x == 0)"
parameters = { n = { default = 3 } }
state = { x = "0..299" }
rule = [{ name = "add", when = "x > 0", set = { x = "x + left.x + right.x" } }]
`), Daemon: network.Central, Measure: network.Steps, Start: network.Config{1, 1, 0}}
	_, err := Protocol(t.Context(), setup, Options{})
	if fault, ok := errors.AsType[*network.RangeError](err); !ok || fault.Rule != "add" || fault.Value <= 299 {
		t.Errorf("got %v", err)
	}
}

func TestRingLimits(t *testing.T) {
	for _, test := range []struct {
		args, what string
		counted    bool
	}{
		{"burns-pachl n=1009", "states", true},
		{"israeli-jalfon n=40", "states", true},
		{"dijkstra n=101 start=home faults=50", "states", true},
		{"herman n=101 start=full", "transitions", true},
		{"herman n=15", "transitions", true},
		{"burns-pachl n=13 start=zero", "states", false},
	} {
		_, err := Protocol(t.Context(), protocoltest.Builtin(t, test.args), Options{MaxStates: 2000})
		if got := refusal(t, err); got.What != test.what || (got.Count != nil) != test.counted {
			t.Errorf("%s: %v", test.args, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Protocol(ctx, protocoltest.Builtin(t, "herman n=19"), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}

func TestAChoiceAmongAVaryingNumberOfValues(t *testing.T) {
	s := system(t, `legitimate = "all(x == 0)"
parameters = { n = 2 }
state = { x = "0..40" }
[[rule]]
when = "x > 0"
set = { x = "uniform(0..x-1)" }
`)
	want := new(big.Rat) // a process takes H(x) steps on average
	for x := range int64(40) {
		want.Add(want, big.NewRat(1, x+1))
	}
	law, err := Protocol(t.Context(), network.Setup{System: s, Daemon: network.Central, Measure: network.Steps,
		Start: network.Config{40, 0}}, Options{Fraction: true})
	if err != nil || law.Fraction != want.RatString() {
		t.Errorf("got %s, %v; want %v", law.Fraction, err, want)
	}
}

func TestAWitnessHoldsTheDrawsOfEachRuleAlone(t *testing.T) {
	s := system(t, `legitimate = "all(x == 0)"
parameters = { n = 2 }
state = { x = "0..3" }
[[rule]]
when = "x == 3"
set = { x = "uniform(0..2)" }
[[rule]]
when = "x > 0"
set = { x = "coin(1/3) ? x - 1 : 0" }
`)
	eachWay(t, network.Setup{System: s}, crossCheck)
}
