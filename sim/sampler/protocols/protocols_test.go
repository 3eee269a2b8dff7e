package protocols

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/stepper"
)

// compiled returns a ring whose lists, if it can have them, take over at the given number of trials.
func compiled(t *testing.T, setup network.Setup, maxSteps uint64, listLanes int) *protocolSource {
	t.Helper()
	source, err := compileSetup(setup, maxSteps, func(*columnPrograms, *lanes.RingShape) int { return listLanes })
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// ringDaemons returns the daemons that the methods for rings take.
func ringDaemons(s *network.System) []network.Daemon {
	return slices.DeleteFunc(protocoltest.Daemons(s), func(d network.Daemon) bool { return d == network.LocallyCentral })
}

func sample(t *testing.T, source sim.Source, trials uint64) *sim.Tally {
	t.Helper()
	var tally sim.Tally
	if err := source.NewSampler().Sample(t.Context(), sim.Key{7}, trials, &tally); err != nil {
		t.Fatal(err)
	}
	if tally.Trials() != trials {
		t.Fatalf("played %d trials, want %d", tally.Trials(), trials)
	}
	return &tally
}

// firings returns every configuration that process j's firing can give. The trial's daemon is central.
func firings(t *testing.T, s *network.System, trial *stepper.Trial, j int) (results []network.Config) {
	enabled := trial.Enabled(j)
	if len(enabled) == 0 {
		return nil
	}
	rule := enabled[0]
	sizes := []int{1} // so that a rule without draws has one outcome
	for _, draw := range s.DrawsOf(rule) {
		sizes = append(sizes, int(s.Draws[draw].Size))
	}
	for _, values := range combin.Cartesian(sizes) {
		step := []stepper.Firing{{Process: j, Rule: rule}}
		for _, value := range values[1:] {
			step[0].Draws = append(step[0].Draws, int64(value))
		}
		if trial.Allows(step) != nil {
			continue
		}
		next := trial.Clone()
		if err := next.Step(step); err != nil {
			t.Fatal(err)
		}
		results = append(results, next.Config)
	}
	return results
}

// isStep reports whether the plain stepper can take the daemon from old to next.
func isStep(t *testing.T, b *batchLayout, trial *stepper.Trial, next network.Config) bool {
	s, old := b.System, trial.Config
	for j := range s.N {
		results := firings(t, s, trial, j)
		if b.oneMover() {
			if slices.ContainsFunc(results, func(c network.Config) bool { return slices.Equal(c, next) }) {
				return true
			}
			continue
		}
		if len(results) == 0 || b.Daemon != network.Synchronous {
			results = append(results, old)
		}
		own := func(c network.Config) network.Config { return c[j*len(s.Vars):][:len(s.Vars)] }
		if !slices.ContainsFunc(results, func(c network.Config) bool { return slices.Equal(own(c), own(next)) }) {
			return false
		}
	}
	return !b.oneMover()
}

// watcher checks every step of some lanes against the plain stepper.
type watcher struct {
	method
	t       *testing.T
	source  *protocolSource
	has     cellReader
	checked int
}

func (w *watcher) step(m *lanes.Machine) error {
	const spacing = 131
	b, oracle := w.source.batchLayout, stepper.New(network.Setup{System: w.source.System, Daemon: network.Central})
	running, steps := *m.At(b.running), m.Unpack(nil, b.steps.low, m.At(lanes.Ones))
	old := map[int]network.Config{}
	for lane := 0; lane < Batch; lane += spacing {
		old[lane] = b.config(w.has, lane)
	}
	if err := w.method.step(m); err != nil {
		return err
	}
	if s, waits := w.method.(*columnMethod); waits {
		s.finish(m)
	}
	stepsNow := m.Unpack(nil, b.steps.low, m.At(lanes.Ones))
	for lane, old := range old {
		if !running.Has(lane) {
			continue
		}
		next, stepped, stopped := b.config(w.has, lane), stepsNow[lane] != steps[lane], !m.At(b.running).Has(lane)
		switch {
		case stepped && (oracle.At(old).Legitimate() || !isStep(w.t, b, oracle.At(old), next)), !stepped && !stopped &&
			!slices.Equal(old, next):
			return fmt.Errorf("no such step: %s to %s", b.System.FormatConfig(old), b.System.FormatConfig(next))
		case stopped && !stepped:
			next = old
		}
		w.checked++
		end := oracle.At(next)
		stuck := end.Deadlocked() && !end.Legitimate()
		if stopped && (m.At(b.settled).Has(lane) != end.Legitimate() || m.At(b.deadlocked).Has(lane) != stuck) {
			return fmt.Errorf("wrong end at %s", b.System.FormatConfig(next))
		}
	}
	return nil
}

// watch plays a ring in columns, and in lists where it can, and returns how many steps it checked.
func watch(t *testing.T, setup network.Setup, maxSteps uint64) (inColumns, inLists int) {
	t.Helper()
	source := compiled(t, setup, maxSteps, 1)
	source.listLanes, source.turns = 0, nil // a turn is many steps
	play := func(useLists bool) int {
		s := source.NewSampler().(*protocolSampler)
		c := s.newChunk(sim.Key{3}, 3*Batch/2, new(sim.Tally))
		w := &watcher{method: c.method, t: t, source: source, has: s.machine.Has}
		if useLists {
			w.method, w.has = s.lazyLists(), s.lazyLists().rings.Has
		}
		c.method = w
		if err := c.play(t.Context()); err != nil && !errors.Is(err, network.ErrRareStart) {
			t.Fatalf("%s daemon, lists %v: %v", setup.Daemon, useLists, err)
		}
		return w.checked
	}
	if inColumns = play(false); source.listed != nil {
		inLists = play(true)
	}
	return inColumns, inLists
}

func TestBuiltinsStepAsThePlainStepperDoes(t *testing.T) {
	for _, point := range []string{
		"burns-pachl n=17", "kmutex-uni n=17 k=6", "kmutex-bi n=13 k=3", "kmutex-bi n=13 k=5 start=pile",
		"token-balance n=19 k=9",
		"dijkstra n=20", "dijkstra3 n=17", "dijkstra4 n=18", "dijkstra4 n=16 start=home faults=5",
		"herman n=17 p=0.3 daemon=central",
		"israeli-jalfon n=16",
	} {
		t.Run(point, func(t *testing.T) {
			if inColumns, inLists := watch(t, protocoltest.Builtin(t, point), 80); inColumns == 0 || inLists == 0 {
				t.Errorf("checked %d steps in columns and %d in lists", inColumns, inLists)
			}
		})
	}
}

func TestRandomRulesStepAsThePlainStepperDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var inColumns, inLists int
	for range 150 {
		parsed, err := protocol.Parse("random.toml", protocoltest.RuleFile(r))
		if err != nil {
			t.Fatal(err)
		}
		s, err := parsed.Bind(protocol.Params{"n": big.NewRat([]int64{2, 3, 5, 8, 17, 24}[r.IntN(6)], 1)})
		if err != nil {
			t.Fatal(err)
		}
		for _, daemon := range ringDaemons(s) {
			columns, lists := watch(t, network.Setup{System: s, Daemon: daemon, Measure: network.Steps}, 6)
			inColumns, inLists = inColumns+columns, inLists+lists
		}
	}
	if inColumns < 10_000 || inLists < 1000 {
		t.Errorf("checked only %d steps in columns and %d in lists", inColumns, inLists)
	}
}

func TestCapIsExact(t *testing.T) {
	for _, point := range []string{"burns-pachl n=31", "herman n=41 start=full", "kmutex-uni n=23 k=15",
		"israeli-jalfon n=30"} {
		for _, limit := range []uint64{1, 255, 256, 257, 420, 513} {
			tally := sample(t, compiled(t, protocoltest.Builtin(t, point), limit, Batch/2), 3*Batch)
			if tally.Elapsed().Max() != limit || tally.Capped.Min() != limit {
				t.Errorf("%s capped at %d: longest trial %d, shortest capped %d", point, limit, tally.Elapsed().Max(),
					tally.Capped.Min())
			}
		}
	}
}

func TestDeadlocksAndLegitimateStartsEndAtOnce(t *testing.T) {
	if tally := sample(t, compiled(t, protocoltest.Builtin(t, "burns-pachl n=4 --unchecked"), 1000, 0),
		20_000); tally.Deadlocked.Count() == 0 {
		t.Error("no deadlock was seen")
	}
	for _, daemon := range []string{"central", "round-robin", "distributed", "synchronous"} {
		tally := sample(t, compiled(t, protocoltest.Builtin(t, "dijkstra n=5 start=home daemon="+daemon), 0, 0), 5001)
		if tally.Unfinished() > 0 || tally.Elapsed().Max() > 0 {
			t.Errorf("%s daemon: a legitimate start took %d steps", daemon, tally.Elapsed().Max())
		}
	}
}

func ruleFile(t *testing.T, text string, request string) network.Setup {
	t.Helper()
	parsed, err := protocol.Parse("test.toml", "name = \"test\"\n"+text)
	if err != nil {
		t.Fatal(err)
	}
	setup, err := parsed.Setup(protocoltest.Request(t, request))
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

func TestLeavingADomainIsAnError(t *testing.T) {
	const text = `legitimate = "count(x == 1) == n"
state = { x = "0..999999" }
rule = [{ name = "grow", when = "x < left.x", set = { x = "x + left.x + coin(1/3)" } }]`
	for _, test := range []struct {
		request   string
		listLanes int
	}{{"n=20", 0}, {"n=20", Batch}, {"n=20 daemon=synchronous", 0}} {
		var rangeError *network.RangeError
		err := compiled(t, ruleFile(t, text, test.request), 0, test.listLanes).NewSampler().Sample(t.Context(),
			sim.Key{}, 100, new(sim.Tally))
		if !errors.As(err, &rangeError) || rangeError.Rule != "grow" {
			t.Errorf("%v gave %v", test, err)
		}
	}
}

func TestTooManyGatesAreRefused(t *testing.T) {
	setup := ruleFile(t, `legitimate = "all(x == 0)"
state = { x = "0..999999" }
rule = [{ name = "mix", when = "x > 0", set = { x = "sum(i in 1..2000, (x+i)*(left.x+i) % 1000003) % 1000000" } }]`, "n=5")
	if _, err := New(setup, 0); err == nil || !strings.Contains(err.Error(), "logic gates") {
		t.Errorf("got %v", err)
	}
}

func TestARareInvariantIsMetOnTheStepper(t *testing.T) {
	setup := ruleFile(t, `legitimate = "all(x == 0)"
invariant = "sum(x) <= 1"
state = { x = "0..1" }
rule = [{ name = "drop", when = "x == 1", set = { x = 0 } }]`, "n=40")
	source, err := New(setup, 0)
	if err != nil {
		t.Fatal(err)
	}
	var tally sim.Tally
	if err := source.NewSampler().Sample(t.Context(), sim.Key{}, 1000, &tally); err != nil || tally.Trials() != 1000 {
		t.Fatalf("%d trials: %v", tally.Trials(), err)
	}
	// One start in 41 has no token, and the others take one step.
	low, _ := tally.Quantile(0.005)
	if high, _ := tally.Quantile(0.06); low != 0 || high != 1 {
		t.Errorf("the quantiles are %d and %d", low, high)
	}
}

func TestCancelledChunkLeavesNothingBehind(t *testing.T) {
	source := compiled(t, protocoltest.Builtin(t, "burns-pachl n=7 measure=rounds"), 0, 0)
	sampler := source.NewSampler()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var tally sim.Tally
	if err := sampler.Sample(cancelled, sim.Key{1}, 5000, &tally); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	tally.Reset()
	if err := sampler.Sample(t.Context(), sim.Key{7}, 5000, &tally); err != nil ||
		digest(t, &tally) != digest(t, sample(t, source, 5000)) {
		t.Errorf("the next chunk changed, or failed with %v", err)
	}
}

// The exact laws test the columns; rings large enough for lists are past their reach.
func TestListsAndColumnsHaveOneLaw(t *testing.T) {
	const trials = 16 * Batch
	for _, point := range []string{
		"burns-pachl n=17", "kmutex-uni n=17 k=9 measure=moves", "kmutex-bi n=13 k=3", "token-balance n=19 k=9",
		"dijkstra3 n=17", "dijkstra4 n=18", "israeli-jalfon n=16",
	} {
		mean, variance := moments(sample(t, compiled(t, protocoltest.Builtin(t, point), 0, 0), trials))
		for _, listLanes := range []int{Batch - 1, Batch} {
			listed, _ := moments(sample(t, compiled(t, protocoltest.Builtin(t, point), 0, listLanes), trials))
			if z := (listed - mean) / math.Sqrt(2*variance/trials); !(math.Abs(z) < 4) {
				t.Errorf("%s: mean %.3f in lists and %.3f in columns", point, listed, mean)
			}
		}
	}
}

func digest(t *testing.T, tally *sim.Tally) string {
	t.Helper()
	text, err := tally.MarshalText()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
