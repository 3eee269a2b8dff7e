package protocols

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
)

// The rules treat 0, 1 and 2 alike, and both ways round the ring. The costs and the observables do not.
const (
	costlyRing = `
legitimate = "not any(x == left.x)"
state = { x = "0..2" }
cost = { work = "x + 2*left.x", far = "shift(2, x) * 300 + j" }
[[rule]]
name = "wait"
when = "x == left.x and x != right.x and j == 0"
cost = { work = 5 }
[[rule]]
name = "redraw"
when = "x == left.x or x == right.x"
set = { x = "uniform(0..2)" }`
	symmetricRing = `
legitimate = "not any(x == left.x)"
state = { x = "0..2" }
cost = { work = "x + 2*left.x" }
[[rule]]
when = "x == left.x or x == right.x"
set = { x = "uniform(0..2)" }`
	costlyGraph = `
legitimate = "not any(privileged)"
state = { in_set = "bool" }
cost = { work = "degree", far = "j == 1 ? 700 : 0" }
[[rule]]
name = "join"
when = "not in_set and not any(q in neighbours, q.in_set)"
set = { in_set = "coin(2/3)" }
[[rule]]
name = "leave"
when = "in_set and any(q in neighbours, q.in_set)"
set = { in_set = "coin(1/3)" }
cost = { work = "count(q in neighbours, q.in_set)" }`
)

func setupOfText(t *testing.T, text, point, observe string) network.Setup {
	t.Helper()
	p, err := protocol.Parse("test.toml", text)
	if text == "" {
		var name string
		_, _ = fmt.Sscan(point, &name)
		p, err = protocol.Builtin(name)
		point = point[len(name):]
	}
	if err != nil {
		t.Fatal(err)
	}
	request := protocoltest.Request(t, point)
	request.Observe = observe
	setup, err := p.Setup(request)
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

// allSources returns the sources of all the methods that can play a setup, the stepper among them.
func allSources(t *testing.T, setup network.Setup) map[string]sim.Source {
	sources := map[string]sim.Source{"stepper": OneAtATime(setup, 0)}
	for _, style := range firingStyles(setup) {
		if source := compileGraphBy(style, setup, 0); source != nil {
			source.fewestTrials, sources[fmt.Sprint("graph ", style)] = 0, source
		}
	}
	if !setup.System.Linked() && setup.System.Graph.IsRing() && setup.Daemon != network.LocallyCentral {
		for _, listed := range []int{0, Batch} {
			source, err := compileSetup(setup, 0, func(*columnPrograms, *lanes.RingShape) int { return listed })
			if err != nil {
				t.Fatal(err)
			}
			sources[fmt.Sprint("ring ", listed)] = source
		}
	}
	return sources
}

const quantityTrials = 5000

// checkMean wants the mean of a tally within five standard errors of a law's.
func checkMean(t *testing.T, what string, tally *sim.Tally, encoding results.Encoding, law results.Law) {
	t.Helper()
	sum, _ := tally.Finished.Sums()
	index, _ := new(big.Rat).SetFrac(sum, big.NewInt(quantityTrials)).Float64()
	mean, allowed := encoding.Value(index), 5*math.Sqrt(law.Variance.Float64()/quantityTrials)+1e-12
	if tally.Finished.Count() != quantityTrials || !(math.Abs(mean-law.Mean.Float64()) <= allowed) {
		t.Errorf("%s: the mean of %d trials is %v, and exactly %v ± %.2g", what, tally.Finished.Count(), mean, law.Mean, allowed)
	}
}

func play(t *testing.T, source sim.Source) *sim.Tally {
	t.Helper()
	var tally sim.Tally
	if err := source.NewSampler().Sample(t.Context(), sim.Key{1}, quantityTrials, &tally); err != nil {
		t.Fatal(err)
	}
	return &tally
}

func TestCostsFollowTheExactLaw(t *testing.T) {
	for _, c := range [][2]string{
		{costlyRing, "n=6 measure=work"}, {costlyRing, "n=6 measure=far"}, {costlyRing, "n=6 measure=wait"},
		{costlyRing, "n=6 measure=redraw"}, {symmetricRing, "n=5 measure=work"},
		{costlyGraph, "graph=star n=5 measure=work"}, {costlyGraph, "graph=complete n=4 measure=far"},
		{costlyGraph, "graph=tree n=6 measure=leave"},
	} {
		for _, daemon := range network.Daemons() {
			setup := setupOfText(t, c[0], c[1]+" daemon="+string(daemon), "")
			law, err := exact.Protocol(t.Context(), setup, exact.Options{})
			if err != nil || !law.Mean.IsFinite() {
				t.Fatal(c[1], daemon, law.Mean, err)
			}
			for name, source := range allSources(t, setup) {
				checkMean(t, fmt.Sprint(c[1], " ", daemon, " by ", name), play(t, source), results.Encoding{}, law)
			}
		}
	}
}

func TestObservablesFollowTheExactLaw(t *testing.T) {
	times := []uint64{0, 1, 2, 5, exact.End}
	for _, c := range [][3]string{
		{symmetricRing, "n=5 start=zero", "count(x == 0 and right.x == 1)/n - 1/3"},
		{costlyRing, "n=6", "sum(j*x) - max(x) * count(privileged)"},
		{costlyGraph, "graph=star n=5", "sum(in_set ? degree : -1) / max(1, count(in_set))"},
		{costlyGraph, "graph=complete n=4", "any(j == 2 and in_set)"},
		{"", "israeli-jalfon n=5", "sum(token*j)"},
	} {
		for _, daemon := range protocoltest.Daemons(setupOfText(t, c[0], c[1], "").System) {
			setup := setupOfText(t, c[0], c[1]+" daemon="+string(daemon), c[2])
			laws, err := exact.Observe(t.Context(), setup, times, exact.Options{})
			if err != nil {
				t.Fatal(err)
			}
			encoding := results.Encoding{Floor: setup.System.ObservedFloor(), Denominator: setup.System.Observed.Denominator}
			for name, source := range allSources(t, setup) {
				curve := sim.NewCurve(Course(source), times[:4]...)
				for i, time := range slices.Backward(times) {
					at := source
					if time != exact.End {
						at = curve.At(time)
					}
					checkMean(t, fmt.Sprint(c[2], " ", daemon, " by ", name, " at ", time), play(t, at), encoding, laws[i])
				}
			}
		}
	}
}

// countedCourse counts the chunks that it plays.
type countedCourse struct {
	sim.Course
	played int
}

func (c *countedCourse) NewObserver() sim.Observer { return c }

func (c *countedCourse) Observe(ctx context.Context, key sim.Key, trials uint64, times []uint64, into []sim.Tally) error {
	c.played++
	return c.Course.NewObserver().Observe(ctx, key, trials, times, into)
}

func TestOtherTimesChangeNoTrial(t *testing.T) {
	times := []uint64{0, 3, 4, 9, 300}
	for _, daemon := range network.Daemons() {
		for name, source := range allSources(t, setupOfText(t, costlyRing, "n=9 daemon="+string(daemon), "sum(j*x)")) {
			course := &countedCourse{Course: Course(source)}
			together := sim.NewCurve(course, times...)
			for _, time := range slices.Backward(times) {
				shared, _ := play(t, together.At(time)).MarshalText()
				alone, _ := play(t, sim.NewCurve(Course(source)).At(time)).MarshalText()
				if string(shared) != string(alone) {
					t.Errorf("%s by %s: the trials at %d depend on the other times", daemon, name, time)
				}
			}
			if course.played != 1 {
				t.Errorf("%s by %s: the curve's chunk was played %d times", daemon, name, course.played)
			}
		}
	}
}
