package protocols

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
)

// eager is a finisher that claims to cost nothing, so that it gets the trials within a few steps.
type eager struct{ finisher }

func (eager) cost(int, int) int { return 0 }

// ways returns a ring's trials by each method that can play them. "plain" is columns, or all processes in parallel.
func ways(t *testing.T, setup network.Setup, maxSteps uint64) map[string]*protocolSource {
	t.Helper()
	plain := compiled(t, setup, maxSteps, 1)
	all, handing, ahead := map[string]*protocolSource{"plain": plain}, plain.relay, plain.ahead
	plain.relay, plain.turns, plain.ahead, plain.listLanes = nil, nil, nil, 0
	add := func(name string) *protocolSource {
		copied := *plain
		all[name] = &copied
		return &copied
	}
	if plain.listed != nil {
		add("lists").listLanes = Batch
	}
	if setup.Daemon == network.RoundRobin {
		add("turns").turns = plain.columns.compileTurns()
	}
	if ahead != nil && ahead() != nil {
		add("ahead").ahead = ahead
	}
	if handing == nil {
		return all
	}
	for _, f := range []finisher{handing.dense, handing.sparse} {
		if f != nil {
			way := add(fmt.Sprintf("%T", f))
			way.relay, way.stepCost = &relay{sparse: eager{f}, rounds: handing.rounds}, math.MaxInt32
		}
	}
	return all
}

// Without draws, a start decides the whole trial under these daemons.
func TestEveryMethodEndsADeterministicTrialAsTheStepperDoes(t *testing.T) {
	r, played := rand.New(rand.NewPCG(8, 9)), map[string]int{}
	var systems []*network.System
	for _, point := range []string{"burns-pachl n=67", "burns-pachl n=131", "dijkstra n=64", "dijkstra3 n=129",
		"dijkstra4 n=191", "kmutex-uni n=17 k=6"} {
		systems = append(systems, protocoltest.Builtin(t, point).System)
	}
	for len(systems) < 30 {
		parsed, err := protocol.Parse("random.toml", protocoltest.RuleFile(r))
		if err != nil {
			t.Fatal(err)
		}
		if s, err := parsed.Bind(protocol.Params{"n": big.NewRat(128+r.Int64N(70), 1)}); err == nil && len(s.Draws) == 0 &&
			s.Nodes[s.Invariant].Op == network.OpConst {
			systems = append(systems, s)
		}
	}
	for i, s := range systems {
		for _, daemon := range []network.Daemon{network.RoundRobin, network.Synchronous} {
			for m, measure := range network.Measures() {
				if !slices.Contains(ringDaemons(s), daemon) || i >= 6 && m != i%3 {
					continue
				}
				setup, limit := network.Setup{System: s, Daemon: daemon, Measure: measure}, uint64(5000)
				if i >= 6 {
					limit = 300
				}
				var err error
				if setup.Start, err = stepper.New(setup).FirstConfig(t.Context(), r); err != nil {
					t.Fatal(err)
				}
				const trials = 3
				want := digest(t, sample(t, OneAtATime(setup, limit), trials))
				for name, way := range ways(t, setup, limit) {
					if played[name]++; digest(t, sample(t, way, trials)) != want {
						t.Errorf("system %d, %s daemon, %s: %s differs from the stepper", i, daemon, measure, name)
					}
				}
			}
		}
	}
	for _, name := range []string{"turns", "*protocols.folded", "*protocols.movers"} {
		if played[name] < 15 {
			t.Errorf("%s played only %d setups", name, played[name])
		}
	}
}

// The exact laws test the plain methods; rings large enough for the others are past their reach.
func TestEveryMethodHasOneLaw(t *testing.T) {
	const trials = Batch + 100
	for _, point := range []string{
		"burns-pachl n=67 daemon=distributed", "burns-pachl n=67 daemon=distributed measure=rounds",
		"dijkstra3 n=70 daemon=distributed measure=moves", "herman n=65", "herman n=67 p=0.3 measure=rounds",
		"herman n=65 p=0.3 daemon=distributed measure=moves", "herman n=17 p=0.3 daemon=round-robin measure=moves",
		"kmutex-bi n=17 k=3 daemon=round-robin measure=rounds", "burns-pachl n=19 measure=rounds",
		"israeli-jalfon n=16 daemon=round-robin",
		"kmutex-bi n=13 k=3 measure=rounds", "burns-pachl n=67", "dijkstra3 n=70 measure=moves",
	} {
		all := ways(t, protocoltest.Builtin(t, point), 1500)
		if len(all) < 2 {
			t.Errorf("%s has one method", point)
		}
		mean, variance := moments(sample(t, all["plain"], trials))
		delete(all, "plain")
		for name, way := range all {
			size := uint64(trials)
			if name == "ahead" {
				size = mostTrialsAhead
			}
			tallies, err := sim.Pool{Workers: 1}.Run(t.Context(), []sim.Job{{Source: inChunks{way, size}, Trials: trials}})
			if err != nil {
				t.Fatal(err)
			}
			if got, _ := moments(&tallies[0]); !(math.Abs(got-mean) <= 4*math.Sqrt(2*variance/trials)) {
				t.Errorf("%s: mean %.3f by %s, and %.3f by the plain method", point, got, name, mean)
			}
		}
	}
}

type inChunks struct {
	sim.Source
	size uint64
}

func (c inChunks) ChunkTrials() uint64 { return c.size }

func moments(tally *sim.Tally) (mean, variance float64) {
	sum, squares := tally.Elapsed().Sums()
	first, _ := sum.Float64()
	second, _ := squares.Float64()
	trials := float64(tally.Trials())
	return first / trials, second/trials - first*first/(trials*trials)
}

func TestEveryMethodReportsARuleThatLeavesItsDomain(t *testing.T) {
	const text = `legitimate = "count(x == 1) == n"
state = { x = "0..99999" }
start = { odd = { x = "j % 2" } }
rule = [{ name = "grow", when = "x <= left.x", set = { x = "left.x + 50" } }]`
	for _, daemon := range []string{"central", "round-robin", "synchronous"} {
		for name, way := range ways(t, ruleFile(t, text, "n=70 start=odd daemon="+daemon), 0) {
			var rangeError *network.RangeError
			if err := way.NewSampler().Sample(t.Context(), sim.Key{}, 3, new(sim.Tally)); !errors.As(err, &rangeError) {
				t.Errorf("%s daemon, %s: got %v", daemon, name, err)
			}
		}
	}
}

func TestTurnsReportABrokenInvariantAsColumnsDo(t *testing.T) {
	const text = `legitimate = "all(x == 0)"
invariant = "sum(x) >= 3"
state = { x = "0..1" }
start = { full = { x = 1 } }
rule = [{ name = "drop", when = "x == 1", set = { x = 0 } }]`
	all := ways(t, ruleFile(t, text, "n=20 start=full daemon=round-robin"), 0)
	failure := func(name string) error {
		return all[name].NewSampler().Sample(t.Context(), sim.Key{}, 3, new(sim.Tally))
	}
	if got, want := failure("turns"), failure("plain"); got == nil || want == nil || got.Error() != want.Error() {
		t.Errorf("got %v, want %v", got, want)
	}
}
