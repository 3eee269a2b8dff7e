package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// smallSizes gives each built-in model sizes that the exact solver reaches from every start.
// Two tracks have too many configurations for a random start or faults, so there S2 runs on
// a ring of three, which its "require" rules out.
var smallSizes = map[string]string{
	"janken": "hands=3..7 n=1,2,7", "coin": "p=0.3,0.5 n=2,30",
	"burns-pachl": "n=5", "kmutex-uni": "n=5 k=3", "kmutex-bi": "n=5 k=2", "token-balance": "n=6 k=4",
	"dijkstra": "n=4", "dijkstra3": "n=5", "dijkstra4": "n=5", "herman": "n=5 p=0.4", "israeli-jalfon": "n=6",
	"mis": "graph=ring,tree,grid width=3 n=6", "greedy-colouring": "graph=path,complete n=4",
	"random-colouring": "graph=star,gnp degree=2 instance=1 n=4", "matching": "graph=tree,complete n=4",
	"bfs-tree": "graph=ring,star n=4", "unison": "graph=path,star n=4", "coalescence": "graph=tree,torus width=3 n=6",
}

// conformanceSweeps takes a model through every daemon, measure and start that it allows, and through faults.
func conformanceSweeps(t *testing.T, name string) []Sweep {
	base := sweepOf(t, name+" "+smallSizes[name])
	base.Trials, base.MaxSteps, base.MaxStates = 20_000, 2000, 2_000_000
	if strings.Contains(base.Params, "graph=") {
		base.Trials, base.MaxSteps = 1000, 1000 // they have many points, of which some never settle
	}
	if base.Model.Choices("daemon") == nil {
		base.Name = name
		return []Sweep{base}
	}
	starts := base.Model.Choices("start")
	if _, err := study.OnePoint(t.Context(), Sweep{Model: base.Model, Params: base.Params + " start=home faults=1"}); err == nil {
		starts = append(starts, "home faults=1")
	}
	var sweeps []Sweep
	for _, start := range starts {
		s := base
		if name == "kmutex-bi" && (start == "random" || strings.Contains(start, "faults")) {
			s.Params, s.Unchecked = "n=3 k=2", true
		}
		own := s.Params
		s.Name = start
		s.Params += fmt.Sprintf(" start=%s daemon=%s measure=%s", start,
			strings.Join(s.Model.Choices("daemon"), ","), "steps,moves,rounds")
		sweeps = append(sweeps, s)
		if len(sweeps) == 1 && slices.Contains(s.Model.Choices("daemon"), "distributed") {
			s.Name, s.Params = "chance", own+fmt.Sprintf(" start=%s daemon=distributed chance=0.3 measure=steps,rounds", start)
			sweeps = append(sweeps, s)
		}
	}
	return sweeps
}

func TestConformance(t *testing.T) {
	for _, name := range ModelNames() {
		t.Run(name, func(t *testing.T) {
			if (testing.Short() || raceDetector) && (name == "burns-pachl" || strings.HasPrefix(name, "kmutex")) {
				t.Skip("its chains are the largest")
			}
			t.Parallel()
			findings, err := Runner{}.Study(t.Context(), &Study{Seed: DefaultSeed, Sweeps: conformanceSweeps(t, name)})
			if err != nil || len(findings.Points) == 0 {
				t.Fatal(err)
			}
			for _, p := range findings.Points {
				checkConforms(t, p)
			}
		})
	}
}

// checkConforms wants agreement or, where some trials never end, as many of those as the law says.
func checkConforms(t *testing.T, p results.Point) {
	c := p.Comparison
	switch {
	case p.Law == nil:
		t.Errorf("%v has no law", p)
	case p.Law.Never == 0 && c.Verdict != results.Agrees:
		t.Errorf("%v: %s: mean %v, exactly %v; %v", p, c.Verdict, c.Mean, p.Law.Mean, c.Warnings)
	case p.Law.Never > 0:
		expected := p.Law.Never * float64(c.Trials)
		if spread := math.Sqrt(expected * max(0, 1-p.Law.Never)); c.Verdict == results.Differs ||
			math.Abs(float64(c.Unfinished)-expected) > 5*spread+1 {
			t.Errorf("%v: %s, with %d unfinished for an expected %.1f", p, c.Verdict, c.Unfinished, expected)
		}
	}
}

func timeOf(trace results.Trace) uint64 {
	if len(trace.Steps) == 0 {
		if last := len(trace.Rounds) - 1; last >= 0 && trace.Rounds[last].Time > 0 {
			return trace.Rounds[last].Time
		}
		return uint64(len(trace.Rounds))
	}
	return trace.Steps[len(trace.Steps)-1].Time
}

func TestWitnessTakesTheWorstCase(t *testing.T) {
	for _, name := range []string{"dijkstra n=4", "dijkstra3 n=4", "dijkstra4 n=4 start=home faults=2",
		"token-balance n=5 k=3", "herman n=3", "israeli-jalfon n=4"} {
		for _, daemon := range sweepOf(t, name).Model.Choices("daemon") {
			for _, measure := range []network.Measure{network.Steps, network.Moves, network.Rounds} {
				sweep := sweepOf(t, fmt.Sprintf("%s daemon=%s measure=%s", name, daemon, measure))
				points, err := Runner{}.Solve(t.Context(), sweep)
				if err != nil {
					t.Fatal(err)
				}
				trace, err := Runner{}.WorstCase(t.Context(), sweep)
				switch worst := points[0].Law.WorstCase; {
				case err != nil:
					t.Errorf("%v: %v", points[0], err)
				case worst.IsInf() && trace.End != results.Loops:
					t.Errorf("%v has no bound, but its witness ends %s", points[0], trace.End)
				case !worst.IsInf() && (trace.End != results.Settled || float64(timeOf(trace)) != worst.Float64()):
					t.Errorf("%v: the witness ends %s at %d, and the worst case is %v", points[0], trace.End,
						timeOf(trace), worst)
				}
			}
		}
	}
}

// leaky leaves its legitimate set by a rule that is never the first enabled, and has a deadlock.
const leaky = `
name = "leaky"
legitimate = "count(x == 1) == 1"
state = { x = "0..2" }
rule = [
  { name = "keep", when = "x == 1", set = { x = "1" } },
  { name = "drop it", when = "x == 1", set = { x = "coin(1/2) ? 1 : 2" } },
]`

func TestCounterexamplesReplay(t *testing.T) {
	model := modelOf(t, "leaky.toml", leaky)
	for _, daemon := range model.Choices("daemon") {
		own, loops := Sweep{Model: model, Params: "n=3 daemon=" + daemon}, sweepOf(t, "herman n=5 daemon="+daemon)
		for _, c := range []struct {
			sweep    Sweep
			property string
			want     results.Ending
		}{{own, "closure", results.Escaped}, {own, "deadlock", results.Deadlocked}, {loops, "convergence", results.Loops}} {
			if trace, err := (Runner{}).Counterexample(t.Context(), c.sweep, c.property); err != nil || trace.End != c.want {
				t.Errorf("%s under %s ends %q, %v; want %q", c.property, daemon, trace.End, err, c.want)
			}
		}
	}
}

func TestReplayRefusesWhatCannotHappen(t *testing.T) {
	for _, c := range []struct{ params, schedule, want string }{
		{"daemon=central", "0=0+1=0", "one process a step"},
		{"daemon=synchronous", "0=0", "all the privileged"},
		{"daemon=round-robin", "0=0 2=0", "turn of process 1"},
		{"daemon=distributed", "0=0+0=1", "fires twice"},
		{"daemon=central", "0", "draws 1 random value"},
		{"daemon=central", "0=2", "cannot give 2"},
		{"daemon=central", "0:copy", `no rule "copy" is enabled`},
		{"daemon=central", "7", "not privileged"},
		{"faults=1", "", "fixed start"},
	} {
		_, err := Runner{}.Replay(t.Context(), sweepOf(t, "herman n=3 start=full "+c.params), c.schedule)
		if !IsRefusal(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q gives %v; want a refusal with %q", c.params, c.schedule, err, c.want)
		}
	}
}
