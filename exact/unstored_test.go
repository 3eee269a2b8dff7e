package exact

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

// matchesStored holds the solver that stores no transitions against the one that does, and against itself.
func matchesStored(t *testing.T, setup network.Setup) {
	opts := Options{WorstCase: true, MaxStates: 20_000, Workers: 1}
	want, storedErr := Protocol(t.Context(), setup, opts)
	if pastLimit(storedErr) {
		t.Skip(storedErr)
	}
	law, err := solveUnstored(t.Context(), setup, opts)
	if storedErr != nil {
		if reflect.TypeOf(err) != reflect.TypeOf(storedErr) {
			t.Fatalf("got %v, want an error like %v", err, storedErr)
		}
		return
	}
	opts.Workers = 3
	if constant := want.Variance.Sign() == 0; !constant || !pastLimit(err) { // which is left to the stored solver
		if err != nil {
			t.Fatal(err)
		}
		bound := law.RelativeError + want.RelativeError
		near(t, "the mean", law.Mean, want.Mean, bound)
		near(t, "the variance", law.Variance, want.Variance, bound)
		near(t, "the largest mean", law.MaxMean, want.MaxMean, bound)
		nearFloat(t, "the chance of never settling", law.Never, want.Never, bound)
		if again := must(solveUnstored(t.Context(), setup, opts))(t); !reflect.DeepEqual(again, law) {
			t.Errorf("three workers give %+v, and one %+v", again, law)
		}
	}
	opts.WorstCaseOnly = true
	alone := must(solveUnstored(t.Context(), setup, opts))(t)
	if alone.WorstCase != want.WorstCase || err == nil && law.WorstCase != want.WorstCase || alone.States != want.States {
		t.Errorf("worst cases %v and %v in %d states, want %v in %d",
			law.WorstCase, alone.WorstCase, alone.States, want.WorstCase, want.States)
	}
	want.Witness = alone.Witness
	checkWitness(t, setup, want)
	if setup.Measure == network.Steps && setup.Start == nil && setup.Drawn == nil {
		convergesAsStored(t, setup, opts)
	}
}

func convergesAsStored(t *testing.T, setup network.Setup, opts Options) {
	want, err := Verify(t.Context(), setup.System, setup.Daemon, nil, opts)
	if err != nil || want.Converges == "" {
		return
	}
	v, err := checkUnstored(t.Context(), setup, opts)
	if pastLimit(err) && want.Converges != results.Always {
		return
	} else if err != nil || v.Converges != want.Converges {
		t.Fatalf("converges is %q with the error %v, want %q", v.Converges, err, want.Converges)
	}
	for _, c := range v.Counterexamples {
		replay(t, setup, c.Trace, true)
	}
}

func TestUnstoredBuiltins(t *testing.T) {
	for _, args := range []string{
		"dijkstra n=4", "dijkstra n=5 states=3", "dijkstra3 n=5", "dijkstra4 n=4", "herman n=7", "herman n=5 p=1/3",
		"israeli-jalfon n=8", "israeli-jalfon n=7 start=full", "token-balance n=6 k=3", "mis n=6", "mis graph=star n=6",
		"burns-pachl n=5 start=home faults=1",
	} {
		t.Run(args, func(t *testing.T) { eachWay(t, protocoltest.Builtin(t, args), matchesStored) })
	}
}

func TestUnstoredCountsOneRule(t *testing.T) {
	for _, args := range []string{"dijkstra n=5 measure=copy", "dijkstra n=4 measure=count daemon=distributed"} {
		t.Run(args, func(t *testing.T) { matchesStored(t, protocoltest.Builtin(t, args)) })
	}
}

func TestUnstoredReference(t *testing.T) {
	for _, row := range reference(t, "rings.csv") {
		t.Run(row["args"], func(t *testing.T) {
			law := must(solveUnstored(t.Context(), protocoltest.Builtin(t, row["args"]), Options{WorstCase: true}))(t)
			delete(row, "fraction")
			matchesRow(t, law, row, 1e-11)
		})
	}
}

// These have enough starts for several workers to meet, on loops too.
func TestUnstoredWorkers(t *testing.T) {
	for _, args := range []string{
		"burns-pachl n=5", "israeli-jalfon n=17", "kmutex-uni n=5 k=2", "mis graph=grid n=16", "dijkstra n=10 states=3",
	} {
		t.Run(args, func(t *testing.T) {
			setup := protocoltest.Builtin(t, args)
			one := must(solveUnstored(t.Context(), setup, Options{WorstCase: true, Workers: 1}))(t)
			four := must(solveUnstored(t.Context(), setup, Options{WorstCase: true, Workers: 4}))(t)
			if !reflect.DeepEqual(one, four) {
				t.Errorf("four workers give %+v, and one %+v", four, one)
			}
			near(t, "the mean", four.Mean, solve(t, args, Options{}).Mean, 1e-11)
		})
	}
}

func TestUnstoredRandomRules(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 5))
		setup := network.Setup{System: protocoltest.System(r), Daemon: network.Central}
		if seed%3 == 0 {
			setup.System = system(t, nearlySymmetric(r))
		}
		if daemons := protocoltest.Daemons(setup.System); seed%2 == 0 {
			setup.Daemon = daemons[r.IntN(len(daemons))]
		}
		setup.Measure = []network.Measure{network.Steps, network.Moves, network.Rounds}[r.IntN(3)]
		t.Run(fmt.Sprint(seed), func(t *testing.T) { matchesStored(t, setup) })
	}
}

func TestUnstoredProgressAndCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var shares []float64
	opts := Options{MaxStates: 1e8, Workers: 1, Progress: func(share float64) {
		if shares = append(shares, share); len(shares) == 2 {
			cancel()
		}
	}}
	_, err := Protocol(ctx, protocoltest.Builtin(t, "dijkstra3 n=16"), opts)
	if !errors.Is(err, context.Canceled) || len(shares) != 2 || !(0 < shares[0] && shares[0] < shares[1] && shares[1] < 0.1) {
		t.Errorf("got %v after the shares %v", err, shares)
	}
}

func TestTooLittleMemory(t *testing.T) {
	t.Setenv("SLURM_MEM_PER_NODE", "200")
	for _, opts := range []Options{{MaxStates: 1e8}, {MaxStates: 1e8, Horizon: 5}} {
		_, err := Protocol(t.Context(), protocoltest.Builtin(t, "dijkstra n=9"), opts)
		tooLarge, ok := errors.AsType[*MemoryError](err)
		if !ok || tooLarge.Need < 43_046_721*24 || !strings.Contains(err.Error(), "Slurm job has 0.21 GB") {
			t.Errorf("got %v, want a refusal that names the job's memory", err)
		}
	}
}
