package exact

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

// choices lists the sets of processes that the daemon can choose.
func choices(setup network.Setup, trial *stepper.Trial) (sets [][]int) {
	daemon := setup.Daemon
	switch {
	case trial.Deadlocked():
		return nil
	case daemon == network.Synchronous:
		return [][]int{trial.Privileged()}
	case daemon == network.RoundRobin: // only the draws are random
		return [][]int{{trial.Choose(rand.New(rand.NewPCG(0, 0)))[0].Process}}
	}
	for _, j := range trial.Privileged() {
		for i, before := 0, len(sets); daemon != network.Central && i < before; i++ {
			if daemon == network.Distributed || !adjoins(setup, sets[i], j) {
				sets = append(sets, append(slices.Clone(sets[i]), j))
			}
		}
		sets = append(sets, []int{j})
	}
	return sets
}

func adjoins(setup network.Setup, set []int, j int) bool {
	return slices.ContainsFunc(set, func(i int) bool { return setup.System.Graph.Port(i, j) > 0 })
}

// after returns a copy of a trial that has taken one more step.
func after(t *testing.T, trial *stepper.Trial, firings []stepper.Firing) *stepper.Trial {
	next := trial.Clone()
	if err := cmp.Or(trial.Allows(firings), next.Step(firings)); err != nil {
		t.Fatalf("step %d, %+v: %v", trial.Steps, firings, err)
	}
	return next
}

// replay checks that a trace is a run of the setup that ends as it says, and returns the trial before each step.
func replay(t *testing.T, setup network.Setup, trace results.Trace, anyRule bool) []*stepper.Trial {
	t.Helper()
	start := stepper.New(setup).At(trace.Steps[0].State)
	if !start.KeepsInvariant() || setup.Start != nil && differences(setup, start.Config) > setup.Faults {
		t.Fatalf("%v is no start", start.Config)
	}
	stages := []*stepper.Trial{start}
	for i, step := range trace.Steps {
		trial := stages[i]
		if !slices.Equal(step.State, trial.Config) || step.Time != trial.Time ||
			!slices.Equal(step.Privileged, trial.Privileged()) || step.Legitimate != trial.Legitimate() {
			t.Fatalf("step %d is %+v, but the replay has %v at time %d", i, step, trial.Config, trial.Time)
		}
		if i == len(trace.Steps)-1 {
			break
		}
		if step.Legitimate && !anyRule {
			t.Fatalf("the run goes on after settling at step %d", i)
		}
		var movers []int
		var firings []stepper.Firing
		for _, f := range step.Fired {
			rule := slices.IndexFunc(setup.System.Rules, func(rule network.Rule) bool { return rule.Name == f.Rule })
			if place := slices.Index(trial.Enabled(f.Process), rule); place < 0 || place > 0 && !anyRule {
				t.Fatalf("step %d: %+v cannot fire", i, f)
			}
			movers = append(movers, f.Process)
			firings = append(firings, stepper.Firing{Process: f.Process, Rule: rule, Draws: f.Draws})
		}
		if !slices.ContainsFunc(choices(setup, trial),
			func(set []int) bool { return slices.Equal(set, movers) }) {
			t.Fatalf("step %d: the daemon cannot choose %v", i, movers)
		}
		stages = append(stages, after(t, trial, firings))
	}
	end := len(stages) - 1
	last, settled := stages[end], trace.Steps[end].Legitimate
	if !map[results.Ending]bool{
		results.Settled:    settled,
		results.Deadlocked: (anyRule || !settled) && last.Deadlocked(),
		results.Escaped:    !settled && trace.Steps[max(end-1, 0)].Legitimate,
		results.Loops:      trace.LoopStart < end && stages[trace.LoopStart].Key() == last.Key(),
	}[trace.End] {
		t.Fatalf("the run does not end as %q: %+v", trace.End, trace)
	}
	return stages
}

// differences counts the processes at which c differs from the setup's start.
func differences(setup network.Setup, c network.Config) (count int) {
	vars := len(setup.System.Vars)
	for at := 0; at < len(c); at += vars {
		if !slices.Equal(c[at:at+vars], setup.Start[at:at+vars]) {
			count++
		}
	}
	return count
}

// checkWitness checks that the witness takes exactly the worst case, or shows that there is no bound.
func checkWitness(t *testing.T, setup network.Setup, law results.Law) {
	t.Helper()
	stages := replay(t, setup, *law.Witness, false)
	time := stages[len(stages)-1].Time
	switch end := law.Witness.End; {
	case law.WorstCase.IsFinite():
		if end != results.Settled || results.Float(float64(time)) != law.WorstCase {
			t.Errorf("the witness is %s at time %d, but the worst case is %v", end, time, law.WorstCase)
		}
	case end == results.Settled, law.Never == 0 && time == stages[law.Witness.LoopStart].Time:
		t.Errorf("the witness does not show an infinite worst case: %+v", law.Witness)
	}
}
