package bench

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// walk takes one ring through its steps with the plain evaluator, and records them.
type walk struct {
	network.Setup
	rules   *network.Evaluator
	tracker *network.Tracker
	trace   results.Trace
	last    int   // the process chosen last
	pending []int // the processes that the present round still waits for
	records map[firingKey]*results.Firing
}

// firing is a process with the rule that it fires, and a value for each of the system's draws.
type firing struct {
	process, rule int
	draws         []int64
}

func newWalk(setup network.Setup, start network.Config) *walk {
	w := &walk{
		Setup: setup, rules: setup.System.NewEvaluator(), tracker: setup.System.NewTracker(start),
		last: -1, records: map[firingKey]*results.Firing{},
	}
	w.trace.Labels = map[string][]string{}
	for _, v := range setup.System.Vars {
		if w.trace.Variables = append(w.trace.Variables, v.Name); v.Labels != nil {
			w.trace.Labels[v.Name] = v.Labels
		}
	}
	w.arrive(start, 0)
	return w
}

func (w *walk) now() *results.Step { return &w.trace.Steps[len(w.trace.Steps)-1] }

func (w *walk) arrive(c network.Config, time uint64) {
	step := results.Step{Time: time, State: c, Legitimate: w.tracker.Legitimate(), Privileged: w.tracker.Privileged()}
	if len(w.trace.Steps) > 0 && slices.Equal(step.Privileged, w.now().Privileged) {
		step.Privileged = w.now().Privileged
	}
	w.trace.Steps = append(w.trace.Steps, step)
}

// inTurn is the round-robin daemon's choice.
func (w *walk) inTurn() int {
	privileged := w.now().Privileged
	i, _ := slices.BinarySearch(privileged, w.last+1)
	return privileged[i%len(privileged)]
}

// step fires distinct privileged processes, given in rising order, together.
func (w *walk) step(firings []firing) error {
	now := w.now()
	next, moves := slices.Clone(now.State), uint64(0)
	var chosen, rules []int
	now.Fired = make([]*results.Firing, 0, len(firings))
	for _, f := range firings {
		moved, err := w.rules.Fire(f.rule, now.State, next, f.process, f.draws)
		if err != nil {
			return err
		}
		if moved {
			moves, rules = moves+1, append(rules, f.rule)
		}
		now.Fired, chosen, w.last = append(now.Fired, w.record(f)), append(chosen, f.process), f.process
	}
	if w.tracker.Step(next, chosen); moves > 0 && !w.tracker.Invariant() {
		return w.System.Breach(rules, now.State, next)
	}
	begun := uint64(0)
	if w.Measure == network.Rounds && len(w.pending) == 0 {
		w.pending, begun = slices.Clone(now.Privileged), 1
	}
	w.arrive(next, now.Time+map[network.Measure]uint64{network.Steps: 1, network.Moves: moves, network.Rounds: begun}[w.Measure])
	w.pending = slices.DeleteFunc(w.pending, func(j int) bool {
		_, fired := slices.BinarySearch(chosen, j)
		_, privileged := slices.BinarySearch(w.now().Privileged, j)
		return fired || !privileged
	})
	return nil
}

// firingKey tells firings apart. It holds the bytes of the draws.
type firingKey struct {
	process, rule int
	draws         string
}

// record returns the trace's one record of a firing.
func (w *walk) record(f firing) *results.Firing {
	var drawn []byte
	for _, draw := range w.System.DrawsOf(f.rule) {
		drawn = binary.AppendVarint(drawn, f.draws[draw])
	}
	key := firingKey{f.process, f.rule, string(drawn)}
	record := w.records[key]
	if record == nil {
		record = &results.Firing{Process: f.process, Rule: w.System.Rules[f.rule].Name}
		for _, draw := range w.System.DrawsOf(f.rule) {
			record.Draws = append(record.Draws, f.draws[draw])
		}
		w.records[key] = record
	}
	return record
}

// end says why the walk stopped where it did. Only a schedule can show a loop: a random walk may well return to where it was.
func (w *walk) end(scheduled bool) results.Trace {
	steps, now := w.trace.Steps, w.now()
	before := steps[:len(steps)-1]
	earlier := slices.IndexFunc(before, func(s results.Step) bool { return slices.Equal(s.State, now.State) })
	switch {
	case now.Legitimate:
		w.trace.End = results.Settled
	case len(before) > 0 && before[len(before)-1].Legitimate:
		w.trace.End = results.Escaped
	case len(now.Privileged) == 0:
		w.trace.End = results.Deadlocked
	case scheduled && earlier >= 0:
		w.trace.End, w.trace.LoopStart = results.Loops, earlier
	default:
		w.trace.End = results.Capped
	}
	return w.trace
}

// allows checks that the daemon can choose the given privileged processes. The round-robin
// daemon of a verification may stand anywhere at the start, so its first choice is free.
func (w *walk) allows(firings []firing) error {
	switch single := w.Daemon == network.Central || w.Daemon == network.RoundRobin; {
	case single && len(firings) > 1:
		return fmt.Errorf("the %s daemon chooses one process a step", w.Daemon)
	case w.Daemon == network.RoundRobin && w.last >= 0 && firings[0].process != w.inTurn():
		return fmt.Errorf("it is the turn of process %d", w.inTurn())
	case w.Daemon == network.Synchronous && len(firings) != len(w.now().Privileged):
		return fmt.Errorf("the synchronous daemon fires all the privileged processes, which are %v", w.now().Privileged)
	}
	return nil
}
