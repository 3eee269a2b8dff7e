package network

import "slices"

// Evaluator applies a system's rules to one configuration at a time. It evaluates only what a
// result depends on. It is not safe for concurrent use.
//
// Wherever a method takes draws, they hold a value for each of System.Draws;
// only those that the node or rule reads matter, and nil will do if it reads none.
type Evaluator struct {
	system *System
	code   []func() int64 // of each node, once it has been asked for
	reused []bool         // the node is worth remembering
	facts  []facts

	// What is being evaluated.
	config  Config
	process int
	draws   []int64
	loops   [MaxLoops]struct{ port, process int64 }
	// A remembered value is good while the stamp of its innermost loop stands. stamps[0] is for those in no loop.
	stamps [MaxLoops + 1]uint64
	clock  uint64

	totalsOf [][]NodeID // under each condition that Holds has tested
	given    []int64    // by node: the totals that Holds was given
	made     []bool     // the draws that NextDraw was told are made
	awaited  Awaited
}

// NewEvaluator returns an evaluator of s.
func (s *System) NewEvaluator() *Evaluator {
	e := &Evaluator{system: s, code: make([]func() int64, len(s.Nodes)), reused: make([]bool, len(s.Nodes)), facts: s.facts()}
	read := make([]bool, len(s.Nodes))
	for id, n := range s.Nodes {
		for _, operand := range n.Operands() {
			e.reused[operand] = read[operand] || e.facts[operand].loops != e.facts[id].loops
			read[operand] = true
		}
	}
	return e
}

// at begins an evaluation at process j.
func (e *Evaluator) at(c Config, j int, draws []int64) {
	e.clock++
	e.config, e.process, e.draws, e.stamps[0] = c, j, draws, e.clock
}

// Value returns the value of a node at process j.
func (e *Evaluator) Value(node NodeID, c Config, j int, draws []int64) int64 {
	e.at(c, j, draws)
	return e.compiled(node)()
}

// Holds tests a condition on the whole network, given the sum over the processes of each of its [System.Terms].
func (e *Evaluator) Holds(node NodeID, totals []int64) bool { return e.FromTotals(node, totals) != 0 }

// FromTotals is Holds for a node that may be any number.
func (e *Evaluator) FromTotals(node NodeID, totals []int64) int64 {
	if e.given == nil {
		e.given, e.totalsOf = make([]int64, len(e.code)), make([][]NodeID, len(e.code))
	}
	if e.system.Nodes[node].Op != OpConst {
		ids := e.totalsOf[node]
		if ids == nil {
			ids = slices.DeleteFunc(e.system.Needs(node), func(id NodeID) bool { return e.system.Nodes[id].Op != OpTotal })
			e.totalsOf[node] = ids
		}
		for i, id := range ids {
			e.given[id] = totals[i]
		}
	}
	return e.Value(node, nil, 0, nil)
}

// Enabled reports whether the guard of Rules[rule] holds at process j.
func (e *Evaluator) Enabled(rule int, c Config, j int) bool {
	return e.Value(e.system.Rules[rule].Guard, c, j, nil) != 0
}

// FirstEnabled returns the rule that process j fires when chosen, or -1 if it is not privileged.
func (e *Evaluator) FirstEnabled(c Config, j int) int {
	e.at(c, j, nil)
	for rule := range e.system.Rules {
		if e.compiled(e.system.Rules[rule].Guard)() != 0 {
			return rule
		}
	}
	return -1
}

// Privileged reports whether some rule's guard holds at process j.
func (e *Evaluator) Privileged(c Config, j int) bool {
	return e.Value(e.system.Privileged, c, j, nil) != 0
}

// Legitimate reports whether c is legitimate.
func (e *Evaluator) Legitimate(c Config) bool { return e.Value(e.system.Legitimate, c, 0, nil) != 0 }

// Invariant reports whether c keeps the invariant.
func (e *Evaluator) Invariant(c Config) bool { return e.Value(e.system.Invariant, c, 0, nil) != 0 }

// Change gives one cell of a configuration a new value.
type Change struct {
	Cell  int
	Value int64
}

// Changes appends what Rules[rule] changes when process j fires it: each cell at most once, and
// none that keeps its value. So the firing is a move if it appends anything. Any write whose
// When holds and whose value is outside the domain gives a *RangeError.
func (e *Evaluator) Changes(rule int, c Config, j int, draws []int64, changes []Change) ([]Change, error) {
	s, first := e.system, len(changes)
	e.at(c, j, draws)
	for i := range s.Rules[rule].Writes {
		w := &s.Rules[rule].Writes[i]
		if e.compiled(w.When)() == 0 {
			continue
		}
		target, value := e.target(w), e.compiled(w.Value)()
		if !w.InRange && !s.Vars[w.Var].Domain(target).Contains(value) {
			return changes, s.rangeError(rule, *w, c, j, target, value)
		}
		cell := target*len(s.Vars) + w.Var
		if i := slices.IndexFunc(changes[first:], func(earlier Change) bool { return earlier.Cell == cell }); i >= 0 {
			changes = slices.Delete(changes, first+i, first+i+1)
		}
		if value != c[cell] {
			changes = append(changes, Change{cell, value})
		}
	}
	return changes, nil
}

// target returns the process that a write goes to.
func (e *Evaluator) target(w *Write) int {
	if w.Linked {
		return int(e.compiled(w.Process)())
	}
	return e.system.Neighbour(e.process, w.Offset)
}

// Fire makes the changes of Rules[rule] at process j in next, which starts a step as a copy of old.
// It reports whether the firing is a move.
func (e *Evaluator) Fire(rule int, old, next Config, j int, draws []int64) (moved bool, err error) {
	changes, err := e.Changes(rule, old, j, draws, nil)
	for _, c := range changes {
		next[c.Cell] = c.Value
	}
	return len(changes) > 0, err
}

// Awaited is a draw that a firing needs next. Size is the number of its values, which the state may decide.
type Awaited struct {
	Draw int // index in System.Draws, or -1 for none
	Size int64
}

// NextDraw returns the first draw that is not yet made and that the writes of Rules[rule] at process j read.
// A draw in a branch that is not taken never counts. The draws not made may hold any of their values.
func (e *Evaluator) NextDraw(rule int, c Config, j int, draws []int64, made []bool) Awaited {
	e.at(c, j, draws)
	e.made, e.awaited = made, Awaited{Draw: -1}
	for i := 0; i < len(e.system.Rules[rule].Writes) && e.awaited.Draw < 0; i++ {
		if w := &e.system.Rules[rule].Writes[i]; e.compiled(w.When)() != 0 {
			e.target(w)
			e.compiled(w.Value)()
		}
	}
	e.made = nil
	return e.awaited
}

// drawn returns the value of a draw that has so many values.
func (e *Evaluator) drawn(draw int, size int64) int64 {
	if e.made != nil && !e.made[draw] && e.awaited.Draw < 0 && size > 1 {
		e.awaited = Awaited{draw, size}
	}
	if e.draws[draw] >= size {
		e.draws[draw] %= size
	}
	return e.draws[draw]
}
