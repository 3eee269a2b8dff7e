package exact

import (
	"slices"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// plainRun is a run in the plainest terms, to hold the solver against.
type plainRun struct {
	network.Setup
	eval    *network.Evaluator
	config  network.Config
	turn    int
	pending []int
	time    uint64
}

func newPlainRun(setup network.Setup, start network.Config) plainRun {
	return plainRun{Setup: setup, eval: setup.System.NewEvaluator(), config: start}
}

func (r plainRun) privileged() (processes []int) {
	for j := range r.System.N {
		if r.eval.Privileged(r.config, j) {
			processes = append(processes, j)
		}
	}
	return processes
}

// choices lists the sets of processes that the daemon can choose.
func (r plainRun) choices() (sets [][]int) {
	privileged := r.privileged()
	switch {
	case len(privileged) == 0:
		return nil
	case r.Daemon == network.Synchronous:
		return [][]int{privileged}
	case r.Daemon == network.RoundRobin:
		return [][]int{{privileged[max(slices.IndexFunc(privileged, func(j int) bool { return j >= r.turn }), 0)]}}
	}
	for _, j := range privileged {
		for i, before := 0, len(sets); r.Daemon == network.Distributed && i < before; i++ {
			sets = append(sets, append(slices.Clone(sets[i]), j))
		}
		sets = append(sets, []int{j})
	}
	return sets
}

type plainFiring struct {
	process, rule int
	draws         []int64
}

func (r plainRun) after(t *testing.T, firings []plainFiring) plainRun {
	next := r
	next.config = slices.Clone(r.config)
	var moves, begun uint64
	if next.pending = slices.Clone(r.pending); len(r.pending) == 0 && r.Measure == network.Rounds {
		next.pending, begun = r.privileged(), 1
	}
	for _, f := range firings {
		if must(r.eval.Fire(f.rule, r.config, next.config, f.process, f.draws))(t) {
			moves++
		}
		next.pending = slices.DeleteFunc(next.pending, func(j int) bool { return j == f.process })
		if r.Daemon == network.RoundRobin {
			next.turn = (f.process + 1) % r.System.N
		}
	}
	next.pending = slices.DeleteFunc(next.pending, func(j int) bool { return !r.eval.Privileged(next.config, j) })
	next.time += map[network.Measure]uint64{network.Steps: 1, network.Moves: moves, network.Rounds: begun}[r.Measure]
	return next
}

// replay checks that a trace is a run of the setup that ends as it says, and returns its stages.
func replay(t *testing.T, setup network.Setup, trace results.Trace, anyRule bool) []plainRun {
	t.Helper()
	stages := []plainRun{newPlainRun(setup, trace.Steps[0].State)}
	if start := stages[0]; !start.eval.Invariant(start.config) || setup.Start != nil && differences(setup, start.config) > setup.Faults {
		t.Fatalf("%v is no start", start.config)
	}
	for i, step := range trace.Steps {
		r := stages[i]
		if !slices.Equal(step.State, r.config) || step.Time != r.time || !slices.Equal(step.Privileged, r.privileged()) || step.Legitimate != r.eval.Legitimate(r.config) {
			t.Fatalf("step %d is %+v, but the replay has %v at time %d", i, step, r.config, r.time)
		}
		if i == len(trace.Steps)-1 {
			break
		}
		if step.Legitimate && trace.End != results.Escaped {
			t.Fatalf("the run goes on after settling at step %d", i)
		}
		var movers []int
		var firings []plainFiring
		for _, f := range step.Fired {
			rule := slices.IndexFunc(setup.System.Rules, func(rule network.Rule) bool { return rule.Name == f.Rule })
			if !r.eval.Enabled(rule, r.config, f.Process) || !anyRule && rule != r.eval.FirstEnabled(r.config, f.Process) {
				t.Fatalf("step %d: %+v cannot fire", i, f)
			}
			read, draws := setup.System.DrawsOf(rule), make([]int64, len(setup.System.Draws))
			if len(f.Draws) != len(read) {
				t.Fatalf("step %d: %+v, but its rule reads %d draws", i, f, len(read))
			}
			for at, draw := range read {
				draws[draw] = f.Draws[at]
			}
			movers, firings = append(movers, f.Process), append(firings, plainFiring{f.Process, rule, draws})
		}
		if !slices.ContainsFunc(r.choices(), func(set []int) bool { return slices.Equal(set, movers) }) {
			t.Fatalf("step %d: the daemon cannot choose %v", i, movers)
		}
		stages = append(stages, r.after(t, firings))
	}
	end := len(stages) - 1
	last, first := stages[end], stages[trace.LoopStart]
	settled := trace.Steps[end].Legitimate
	if !map[results.Ending]bool{
		results.Settled:    settled,
		results.Deadlocked: !settled && len(last.privileged()) == 0,
		results.Escaped:    !settled && trace.Steps[max(end-1, 0)].Legitimate,
		results.Loops:      trace.LoopStart < end && slices.Equal(first.config, last.config) && first.turn == last.turn && slices.Equal(first.pending, last.pending),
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
	time := stages[len(stages)-1].time
	switch end := law.Witness.End; {
	case law.WorstCase.IsFinite():
		if end != results.Settled || results.Float(float64(time)) != law.WorstCase {
			t.Errorf("the witness is %s at time %d, but the worst case is %v", end, time, law.WorstCase)
		}
	case end == results.Settled, law.Never == 0 && time == stages[law.Witness.LoopStart].time:
		t.Errorf("the witness does not show an infinite worst case: %+v", law.Witness)
	}
}
