package network

import (
	"fmt"
	"slices"
	"strings"
)

// Evaluator applies a system's rules to one configuration at a time, in the
// plainest way. It is not safe for concurrent use.
//
// Wherever a method takes draws, they hold a value for each of System.Draws;
// only those that the node or rule reads matter, and nil will do if it reads none.
type Evaluator struct {
	system  *System
	values  []int64    // of each node, at the process last evaluated
	plans   [][]NodeID // of each node asked for so far: what it needs, operands first
	guards  []NodeID   // the plan of all guards
	firings [][]NodeID // the plan of each rule's writes
	awaits  []int      // of each node, as awaited last found
	given   []int64    // the totals that Holds has yet to read
	inner   *Evaluator // evaluates the operand of an OpTotal
}

// NewEvaluator returns an evaluator of s.
func (s *System) NewEvaluator() *Evaluator {
	return &Evaluator{
		system: s, values: make([]int64, len(s.Nodes)),
		plans: make([][]NodeID, len(s.Nodes)), firings: make([][]NodeID, len(s.Rules)),
	}
}

// Value returns the value of a node at process j.
func (e *Evaluator) Value(node NodeID, c Config, j int, draws []int64) int64 {
	if e.plans[node] == nil {
		e.plans[node] = e.system.Needs(node)
	}
	e.follow(e.plans[node], c, j, draws)
	return e.values[node]
}

// Holds tests a condition on the whole ring, given the sum over the processes of each of its [System.Terms].
func (e *Evaluator) Holds(node NodeID, totals []int64) bool {
	e.given = totals
	return e.Value(node, nil, 0, nil) != 0
}

// follow evaluates the nodes of a plan at process j.
func (e *Evaluator) follow(plan []NodeID, c Config, j int, draws []int64) {
	s := e.system
	for _, id := range plan {
		switch n := &s.Nodes[id]; n.Op {
		case OpConst:
			e.values[id] = n.Lo
		case OpRead:
			e.values[id] = c[s.Neighbour(j, n.Offset)*len(s.Vars)+n.Ref]
		case OpIndex:
			e.values[id] = int64(s.Neighbour(j, n.Offset))
		case OpDraw:
			e.values[id] = draws[n.Ref]
		case OpTotal:
			if c == nil {
				e.values[id], e.given = e.given[0], e.given[1:]
			} else {
				e.values[id] = e.total(n.A, c)
			}
		default:
			e.values[id] = n.Op.Apply(e.values[n.A], e.values[n.B], e.values[n.C])
		}
	}
}

// total sums a node over all the processes.
func (e *Evaluator) total(node NodeID, c Config) int64 {
	if e.inner == nil {
		e.inner = e.system.NewEvaluator()
	}
	var sum int64
	for j := range e.system.N {
		sum += e.inner.Value(node, c, j, nil)
	}
	return sum
}

// Enabled reports whether the guard of Rules[rule] holds at process j.
func (e *Evaluator) Enabled(rule int, c Config, j int) bool {
	return e.Value(e.system.Rules[rule].Guard, c, j, nil) != 0
}

// FirstEnabled returns the rule that process j fires when chosen, or -1 if it is not privileged.
func (e *Evaluator) FirstEnabled(c Config, j int) int {
	if e.guards == nil {
		var roots []NodeID
		for _, rule := range e.system.Rules {
			roots = append(roots, rule.Guard)
		}
		e.guards = e.system.Needs(roots...)
	}
	e.follow(e.guards, c, j, nil)
	for rule := range e.system.Rules {
		if e.values[e.system.Rules[rule].Guard] != 0 {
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
	writes := s.Rules[rule].Writes
	if e.firings[rule] == nil {
		e.firings[rule] = s.needsOfWrites(rule)
	}
	e.follow(e.firings[rule], c, j, draws)
	for _, w := range writes {
		if e.values[w.When] == 0 {
			continue
		}
		target, value := s.Neighbour(j, w.Offset), e.values[w.Value]
		if !s.Vars[w.Var].Domain(target).Contains(value) {
			return changes, s.rangeError(rule, w, c, j, value)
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

// Fire makes the changes of Rules[rule] at process j in next, which starts a step as a copy of old.
// It reports whether the firing is a move.
func (e *Evaluator) Fire(rule int, old, next Config, j int, draws []int64) (moved bool, err error) {
	changes, err := e.Changes(rule, old, j, draws, nil)
	for _, c := range changes {
		next[c.Cell] = c.Value
	}
	return len(changes) > 0, err
}

// NextDraw returns a draw that is not yet made and on which the writes of Rules[rule]
// at process j still depend, or -1. A draw in a branch that is not taken never counts.
// The draws not made may hold any of their values.
func (e *Evaluator) NextDraw(rule int, c Config, j int, draws []int64, made []bool) int {
	for _, w := range e.system.Rules[rule].Writes {
		draw := e.awaited(w.When, c, j, draws, made)
		if draw < 0 && e.values[w.When] != 0 {
			draw = e.awaited(w.Value, c, j, draws, made)
		}
		if draw >= 0 {
			return draw
		}
	}
	return -1
}

// awaited evaluates a node, and returns a draw not yet made on which it depends, or -1.
func (e *Evaluator) awaited(node NodeID, c Config, j int, draws []int64, made []bool) int {
	if e.Value(node, c, j, draws); e.awaits == nil {
		e.awaits = make([]int, len(e.values))
	}
	for _, id := range e.plans[node] {
		n := &e.system.Nodes[id]
		switch a, b := e.values[n.A], e.values[n.B]; {
		case n.Op == OpDraw && !made[n.Ref]:
			e.awaits[id] = n.Ref
		case n.Op < OpAdd,
			n.Op == OpAnd && (a == 0 && e.awaits[n.A] < 0 || b == 0 && e.awaits[n.B] < 0):
			e.awaits[id] = -1
		case e.awaits[n.A] >= 0 || n.Op == OpNot:
			e.awaits[id] = e.awaits[n.A]
		case n.Op == OpIf && a == 0:
			e.awaits[id] = e.awaits[n.C]
		default:
			e.awaits[id] = e.awaits[n.B]
		}
	}
	return e.awaits[node]
}

// RangeError says that a rule sets a variable to a value outside its domain.
type RangeError struct {
	File     string
	Line     int
	Rule     string
	Variable string // as the firing process names it: "t" or "right.pi"
	Value    int64
	Domain   Domain
	Process  int
	Reads    []string // the state that led to it, as "left.l = 3"
}

func (e *RangeError) Error() string {
	text := fmt.Sprintf("%s:%d: rule %s: sets %s to %d, outside its range %v, at process %d",
		e.File, e.Line, e.Rule, e.Variable, e.Value, e.Domain, e.Process)
	if len(e.Reads) > 0 {
		text += " when " + strings.Join(e.Reads, ", ")
	}
	return text
}

// rangeError describes a write that leaves its domain, with the values that led to it.
func (s *System) rangeError(rule int, w Write, c Config, j int, value int64) *RangeError {
	r := s.Rules[rule]
	err := &RangeError{
		File: s.File, Line: w.Line, Rule: r.Name, Variable: s.nameAt(w.Var, w.Offset),
		Value: value, Domain: s.Vars[w.Var].Domain(s.Neighbour(j, w.Offset)), Process: j,
	}
	for _, id := range s.Needs(r.Guard, w.When, w.Value) {
		if n := s.Nodes[id]; n.Op == OpRead {
			read := c[s.Neighbour(j, n.Offset)*len(s.Vars)+n.Ref]
			err.Reads = append(err.Reads, s.nameAt(n.Ref, n.Offset)+" = "+s.Vars[n.Ref].Format(read))
		}
	}
	return err
}

// nameAt spells a variable of the process offset places to the right.
func (s *System) nameAt(variable, offset int) string {
	return strings.Repeat("left.", max(-offset, 0)) + strings.Repeat("right.", max(offset, 0)) + s.Vars[variable].Name
}
