// Package stepper plays one trial at a time, a step at a time, in plain Go.
//
// It shares no code with the samplers or the exact solver, so tests hold both against it.
// It also plays traces and replays. A step takes time in proportion to the processes that
// it changes, and a trial can be copied at any step.
package stepper

import (
	"fmt"
	"slices"

	"example.org/settle/sim/network"
)

// Stepper makes and advances the trials of one setup. It belongs to one goroutine, and so do its trials.
type Stepper struct {
	network.Setup
	rules *network.Evaluator
	// terms are what each process adds to the totals: first those of the legitimate set, then those of the invariant.
	terms           []network.NodeID
	legitimateTerms int
	reach           network.Reach // of the guards and the terms
	drawsOf         [][]int       // by rule
	chances         [][]float64
	chance          float64 // Setup.Chance, rounded
	starts          starts

	// Scratch memory of a step.
	firings []Firing
	draws   []int64 // of all the firings
	values  []int64 // by draw, of one firing
	made    []bool  // by draw
	changes []network.Change
	moved   []int // the rules that changed something
	stale   []int // the processes that read a changed one
	isStale []bool
	ball    []int
	inBall  []bool
}

// New returns the stepper of a setup.
func New(setup network.Setup) *Stepper {
	system := setup.System
	s := &Stepper{Setup: setup, rules: system.NewEvaluator(), terms: system.Terms(system.Legitimate),
		isStale: make([]bool, system.N), values: make([]int64, len(system.Draws)), made: make([]bool, len(system.Draws))}
	if setup.Chance != nil {
		s.chance, _ = setup.Chance.Float64()
	}
	s.legitimateTerms, s.terms = len(s.terms), append(s.terms, system.Terms(system.Invariant)...)
	s.reach = system.Reach(append(slices.Clip(s.terms), system.Privileged)...)
	s.inBall = make([]bool, system.N)
	for rule := range system.Rules {
		s.drawsOf = append(s.drawsOf, system.DrawsOf(rule))
	}
	for _, draw := range system.Draws {
		var chances []float64
		for _, chance := range draw.Chances {
			share, _ := chance.Float64()
			chances = append(chances, share)
		}
		s.chances = append(s.chances, chances)
	}
	return s
}

// Trial is a configuration, with what the daemon and the measure remember of the run so far.
type Trial struct {
	// Config is the present configuration. Only [Trial.Step] may change it.
	Config network.Config
	// Steps counts the daemon's choices, and Time the setup's measure.
	Steps, Time uint64

	stepper    *Stepper
	privileged processSet
	pending    processSet // those that the present round still waits for
	last       int        // the process chosen last, or -1
	terms      []int64    // of each process in turn
	totals     []int64
}

// At returns a trial at time 0 in a copy of the given configuration.
func (s *Stepper) At(c network.Config) *Trial {
	n := s.System.N
	t := &Trial{
		Config: slices.Clone(c), stepper: s, privileged: newProcessSet(n), pending: newProcessSet(n), last: -1,
		terms: make([]int64, n*len(s.terms)), totals: make([]int64, len(s.terms)),
	}
	for j := range n {
		t.refresh(j)
	}
	return t
}

// Clone returns a copy that goes on independently.
func (t *Trial) Clone() *Trial {
	clone := new(Trial)
	clone.CopyFrom(t)
	return clone
}

// CopyFrom makes the trial a copy of another, in the memory that it has.
func (t *Trial) CopyFrom(from *Trial) {
	t.Steps, t.Time, t.stepper, t.last = from.Steps, from.Time, from.stepper, from.last
	t.Config = append(t.Config[:0], from.Config...)
	t.terms, t.totals = append(t.terms[:0], from.terms...), append(t.totals[:0], from.totals...)
	t.privileged.copy(&from.privileged)
	t.pending.copy(&from.pending)
}

// refresh evaluates the guards and terms of one process again.
func (t *Trial) refresh(j int) {
	s := t.stepper
	privileged := s.rules.Privileged(t.Config, j)
	if t.privileged.put(j, privileged); t.pending.size > 0 && !privileged {
		t.pending.put(j, false)
	}
	for i, term := range s.terms {
		value, old := network.Truth(privileged), &t.terms[j*len(s.terms)+i]
		if term != s.System.Privileged {
			value = s.rules.Value(term, t.Config, j, nil)
		}
		t.totals[i] += value - *old
		*old = value
	}
}

// Legitimate reports whether the configuration is.
func (t *Trial) Legitimate() bool {
	return t.stepper.rules.Holds(t.stepper.System.Legitimate, t.totals)
}

// KeepsInvariant reports whether the configuration does.
func (t *Trial) KeepsInvariant() bool {
	return t.stepper.rules.Holds(t.stepper.System.Invariant, t.totals[t.stepper.legitimateTerms:])
}

// Observed returns the value of the node of the system's observable.
func (t *Trial) Observed() int64 {
	return t.stepper.rules.Value(t.stepper.System.Observed.Node, t.Config, 0, nil)
}

// Cost returns what a firing would add to a measure that is a cost.
func (t *Trial) Cost(f Firing) int64 { return t.stepper.rules.Cost(f.Rule, t.Config, f.Process) }

// Deadlocked reports whether no process is privileged.
func (t *Trial) Deadlocked() bool { return t.privileged.size == 0 }

// Privileged lists the privileged processes in rising order.
func (t *Trial) Privileged() []int { return slices.Collect(t.privileged.all) }

// Enabled lists the rules whose guards hold at a process. A daemon fires the first.
func (t *Trial) Enabled(process int) (rules []int) {
	for rule := range t.stepper.System.Rules {
		if t.stepper.rules.Enabled(rule, t.Config, process) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Key identifies all that the trial's future depends on: the configuration, the place of the
// round-robin daemon, and the processes that the present round waits for.
func (t *Trial) Key() string {
	turn := 0
	if t.stepper.Daemon == network.RoundRobin {
		turn = (t.last + 1) % t.stepper.System.N
	}
	return fmt.Sprint(t.Config, turn, t.pending.words)
}
