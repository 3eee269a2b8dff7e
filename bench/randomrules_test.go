package bench_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/sampler/protocols"
)

// randomSetup returns a random rule file with a random daemon, measure and start.
func randomSetup(r *rand.Rand) network.Setup {
	s := protocoltest.System(r)
	daemons := protocoltest.Daemons(s)
	setup := network.Setup{System: s, Daemon: daemons[r.IntN(len(daemons))],
		Measure: []network.Measure{network.Steps, network.Moves, network.Rounds}[r.IntN(3)]}
	if hasInvariant := s.Nodes[s.Invariant].Op != network.OpConst; !hasInvariant && r.IntN(2) == 0 {
		setup.Start, setup.Faults = protocoltest.Config(r, s), r.IntN(s.N+1)
	}
	return setup
}

func TestRandomRuleFilesFollowTheirExactLaws(t *testing.T) {
	const wanted, trials, maxSteps = 60, 20_000, 300
	r := rand.New(rand.NewPCG(8, 9))
	var points []results.Point
	for tried := 0; len(points) < wanted; tried++ {
		setup := randomSetup(r)
		law, err := exact.Protocol(t.Context(), setup, exact.Options{MaxStates: 1000, Horizon: maxSteps})
		// Most random protocols are too large, start out settled, or seldom settle.
		if err != nil || law.MaxMean.IsInf() || law.Mean.Float64() < 0.3 || law.Mean.Float64() > maxSteps/30 {
			continue
		}
		source, err := protocols.New(setup, 1000*maxSteps)
		if err != nil {
			t.Fatal(err)
		}
		tally := new(sim.Tally)
		key := sim.Key{byte(len(points))}
		if err := source.NewSampler().Sample(t.Context(), key, trials, tally); errors.Is(err, network.ErrRareStart) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		points = append(points, results.Point{Model: fmt.Sprint("rule file ", tried, " ", setup.Daemon, " ",
			setup.Measure), Tally: tally, Law: &law})
	}
	verdict.Compare(points, 0.001)
	for _, p := range points {
		if p.Comparison.Verdict != results.Agrees {
			t.Errorf("%s: %s, mean %v against %v", p.Model, p.Comparison.Verdict, p.Comparison.Mean, p.Law.Mean)
		}
	}
}
