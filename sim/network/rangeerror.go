package network

import (
	"fmt"
	"strings"
)

// RangeError says that a rule sets a variable to a value outside its domain.
type RangeError struct {
	File     string
	Line     int
	Rule     string
	Variable string // as the firing process names it: "t" or "right.pi"
	Value    int64
	Domain   Domain
	Process  int
	Pointer  bool     // the value is a process that is no neighbour, and Value and Domain are ports
	Reads    []string // the state that led to it, as "left.l = 3"
}

func (e *RangeError) Error() string {
	text := fmt.Sprintf("%s:%d: rule %s: sets %s to %d, outside its range %v, at process %d",
		e.File, e.Line, e.Rule, e.Variable, e.Value, e.Domain, e.Process)
	if e.Pointer {
		text = fmt.Sprintf("%s:%d: rule %s: points %s to what is neither a neighbour nor none, at process %d",
			e.File, e.Line, e.Rule, e.Variable, e.Process)
	}
	if len(e.Reads) > 0 {
		text += " when " + strings.Join(e.Reads, ", ")
	}
	return text
}

// rangeError describes a write that leaves its domain, with the values that led to it.
func (s *System) rangeError(rule int, w Write, c Config, j, target int, value int64) *RangeError {
	r := s.Rules[rule]
	err := &RangeError{
		File: s.File, Line: w.Line, Rule: r.Name, Variable: s.nameAt(w.Var, w.Offset),
		Value: value, Domain: s.Vars[w.Var].Domain(target), Process: j, Pointer: s.Vars[w.Var].Pointer,
	}
	if w.Linked {
		err.Variable = fmt.Sprintf("%s of process %d", s.Vars[w.Var].Name, target)
	}
	for _, id := range s.Needs(r.Guard, w.When, w.Value) {
		if n := s.Nodes[id]; n.Op == OpRead {
			owner := s.Neighbour(j, n.Offset)
			err.Reads = append(err.Reads, s.nameAt(n.Ref, n.Offset)+" = "+s.Format(n.Ref, owner, c[owner*len(s.Vars)+n.Ref]))
		}
	}
	return err
}

// nameAt spells a variable of the process offset places to the right.
func (s *System) nameAt(variable, offset int) string {
	return strings.Repeat("left.", max(-offset, 0)) + strings.Repeat("right.", max(offset, 0)) + s.Vars[variable].Name
}

// Misfit says what is wrong with a value that a variable cannot take at a process.
func (s *System) Misfit(variable, j int, value int64) string {
	if s.Vars[variable].Pointer {
		return fmt.Sprintf("to what is neither a neighbour nor none at process %d", j)
	}
	return fmt.Sprintf("to %d at process %d, outside its range %v", value, j, s.Vars[variable].Domain(j))
}
