package protocols

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

// onGraph returns a setup's trials in lanes, however few they are.
func onGraph(t *testing.T, setup network.Setup, maxSteps uint64) *protocolSource {
	t.Helper()
	source := compileGraph(setup, maxSteps)
	if source == nil {
		t.Fatal("the rules were not compiled")
	}
	source.fewestTrials = 0
	return source
}

func TestRandomRulesOnGraphsStepAsThePlainStepperDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	checked, compiled, tried := 0, 0, 0
	for try := range 120 {
		s := protocoltest.GraphSystem(r, 2+r.IntN(7))
		if try%4 == 0 {
			s = protocoltest.System(r)
		}
		daemons := protocoltest.Daemons(s)
		for _, i := range r.Perm(len(daemons))[:2] {
			style := fireEverywhere
			if writesOthers(s) || daemons[i].OneMover() && r.IntN(2) == 0 {
				style = fireOnce
			}
			source := compileGraphBy(style, network.Setup{System: s, Daemon: daemons[i], Measure: network.Steps}, 5)
			if tried++; source == nil {
				continue
			}
			sampler := source.NewSampler().(*protocolSampler)
			c := sampler.newChunk(sim.Key{3}, 3*Batch/2, new(sim.Tally))
			w := &watcher{method: c.method, t: t, source: source, has: sampler.machine.Has}
			c.method = w
			if err := c.play(t.Context()); err != nil && !errors.Is(err, network.ErrRareStart) {
				t.Fatalf("%s daemon: %v", daemons[i], err)
			}
			checked, compiled = checked+w.checked, compiled+1
		}
	}
	if checked < 5000 || 10*compiled < 9*tried {
		t.Errorf("checked only %d steps, in %d of %d setups", checked, compiled, tried)
	}
}

// sameMean fails unless two sources' mean times agree, within the error of their samples.
func sameMean(t *testing.T, name string, a, b sim.Source) {
	t.Helper()
	const trials = 3000
	var difference, variance float64
	for i, source := range []sim.Source{a, b} {
		sum, squares := sample(t, source, trials).Elapsed().Sums()
		first, _ := sum.Float64()
		second, _ := squares.Float64()
		mean := first / trials
		difference, variance = difference+float64(1-2*i)*mean, variance+second/trials-mean*mean
	}
	if !(math.Abs(difference) <= 4.5*math.Sqrt(variance/trials)) {
		t.Errorf("%s: the means differ by %.3f, with a standard error of %.3f", name, difference,
			math.Sqrt(variance/trials))
	}
}

func TestLanesAndTheStepperHaveOneLaw(t *testing.T) {
	for _, point := range []string{
		"mis graph=grid n=9", "mis graph=gnp n=70 degree=3 start=zero faults=20", "greedy-colouring graph=gnp n=8 degree=4",
		"random-colouring graph=complete n=6", "matching graph=gnp n=8 degree=4", "bfs-tree graph=tree n=7",
		"unison graph=path n=4", "coalescence graph=star n=5 start=random", "herman n=5 p=0.3", "israeli-jalfon n=6",
	} {
		setup, turn := protocoltest.Builtin(t, point), len(point)
		for _, setup.Daemon = range protocoltest.Daemons(setup.System) {
			turn++
			if setup.Measure, setup.Chance = network.Measures()[turn%3], nil; setup.Daemon == network.Distributed {
				setup.Chance = []*big.Rat{nil, big.NewRat(1, 5)}[turn%2]
			}
			sameMean(t, fmt.Sprint(point, " ", setup.Daemon, " ", setup.Measure), onGraph(t, setup, 40), OneAtATime(setup, 40))
		}
	}
}

// With a given start and no draws, the round-robin daemon leaves nothing to chance.
func TestSweepsCountAndStopAsTheStepperDoes(t *testing.T) {
	for _, point := range []string{"bfs-tree graph=gnp n=40 degree=3 start=zero", "mis graph=tree n=700 start=zero",
		"greedy-colouring graph=grid n=400 start=zero measure=moves"} {
		setup := protocoltest.Builtin(t, point+" daemon=round-robin")
		if !canSweep(setup) {
			t.Fatalf("%s is not swept", point)
		}
		steps := sample(t, OneAtATime(setup, 0), 1).Finished.Max()
		for _, limit := range []uint64{0, 1, steps - 1, steps, steps + 1} {
			if digest(t, sample(t, onGraph(t, setup, limit), 2)) != digest(t, sample(t, OneAtATime(setup, limit), 2)) {
				t.Errorf("%s, capped at %d of %d steps: the tallies differ", point, limit, steps)
			}
		}
	}
	for _, name := range []string{"random-colouring", "matching"} {
		setup := protocoltest.Builtin(t, name+" graph=complete n=6 daemon=round-robin")
		sameMean(t, name, onGraph(t, setup, 0), OneAtATime(setup, 0))
	}
}

// As the chance goes to 0, the distributed daemon becomes the central one.
func TestATinyChanceTakesNoLonger(t *testing.T) {
	rare, err := New(protocoltest.Builtin(t, "matching graph=tree n=7 daemon=distributed chance=1e-15"), 0)
	if err != nil {
		t.Fatal(err)
	}
	sameMean(t, "matching", rare, onGraph(t, protocoltest.Builtin(t, "matching graph=tree n=7"), 0))
}

func TestStartsOfTheStepperAreLoadedIntoLanes(t *testing.T) {
	const text = `legitimate = "not any(privileged)"
state = { id = "identifier", x = "-1..n" }
start.drawn = { x = "coin(1/4) ? id : -1" }
start.own = { x = "j", id = "j" }
rule = [{ when = "x < max(id, %s)", set = { x = "x + 1" } }]`
	for _, start := range []string{"start=random", "start=drawn", "start=own faults=2"} {
		ring := ruleFile(t, fmt.Sprintf(text, "left.id"), "n=5 "+start)
		sameMean(t, "a ring, "+start, compiled(t, ring, 0, 0), OneAtATime(ring, 0))
		star := ruleFile(t, fmt.Sprintf(text, "max(q in neighbours, q.id)"), "graph=star n=5 "+start)
		sameMean(t, "a star, "+start, onGraph(t, star, 0), OneAtATime(star, 0))
	}
}

func TestMistakesOnAGraphAreErrors(t *testing.T) {
	const header = "legitimate = 'not any(privileged)'\nstate = { x = '0..3' }\nstart.one = { x = 'j == 5' }\n"
	for text, want := range map[string]string{
		`invariant = "all(x == 0 or all(q in neighbours, q.x == 0))"
rule = [{ name = "bad", when = "any(q in neighbours, q.x == 1)", set = { x = "coin(1/99)" } }]`: "breaks the invariant",
		`invariant = "sum(x) == 1"
define = { next = "uniform(neighbours)" }
rule = [{ name = "bad", when = "x == 1", set = { x = 0, next.x = "coin(99/100)" } }]`: "breaks the invariant",
		`rule = [{ name = "bad", when = "x == 0", set = { x = "2 * sum(q in neighbours, q.x)" } }]`:     "outside its range",
		`rule = [{ name = "bad", when = "x > 0", set = { for = "q in neighbours", q.x = "q.x + x" } }]`: "outside its range",
	} {
		setup := ruleFile(t, header+text, "graph=grid n=9 start=one")
		for _, setup.Daemon = range protocoltest.Daemons(setup.System) {
			err := onGraph(t, setup, 1000).NewSampler().Sample(t.Context(), sim.Key{}, Batch, new(sim.Tally))
			if err == nil || !strings.Contains(err.Error(), "rule bad: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("%s\nunder the %s daemon gave %v", text, setup.Daemon, err)
			}
		}
	}
}

func TestHugeGraphsAreSampled(t *testing.T) {
	for _, point := range []string{"mis graph=star n=100000", "mis graph=grid n=99856 daemon=distributed",
		"matching graph=complete n=1000"} {
		source, err := New(protocoltest.Builtin(t, point), 3)
		if err != nil {
			t.Fatal(err)
		}
		if tally := sample(t, source, 1); tally.Capped.Count() != 1 {
			t.Errorf("%s ended within three steps", point)
		}
	}
}
