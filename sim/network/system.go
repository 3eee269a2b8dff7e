// Package network defines a protocol on a network of processes, once its parameters have values.
//
// A [System] holds the variables and the rules, as integer operations that the sampler compiles and the
// solver explores. A [Setup] adds the daemon, the measure and the start. The [Evaluator] applies the rules
// to one configuration in the plainest way. Package protocol makes systems from rule files.
package network

import (
	"math/big"
	"slices"

	"example.org/settle/sim/topology"
)

// System is a protocol with every parameter bound: tracks are unrolled into
// variables and definitions are inlined. It is immutable.
type System struct {
	File  string // the rule file, for messages
	N     int    // processes, at least 2
	Graph *topology.Graph
	Vars  []Variable
	Nodes []Node // operands come before their users, and no two nodes are equal
	Draws []Draw
	Rules []Rule

	Privileged NodeID // of one process: some rule's guard holds
	Legitimate NodeID // of the network: reads the state through OpTotal only
	Invariant  NodeID // likewise; the constant 1 where the protocol has none

	// Costs holds, by rule, what a firing adds to a measure that is a cost. It is nil under any other.
	// Each is never negative, and reads no draw and no total.
	Costs []NodeID
	// Observed is nil unless trials are played for the value of an expression.
	Observed *Observable

	InvariantName string                 // for messages: "the invariant of token-balance at n=5 k=2: ..."
	BuildHome     func() (Config, error) // nil where the protocol has no start named "home"; it gives nil where that is drawn

	BuildProperties func() ([]Property, error) // nil where the protocol states none
}

// Home returns the start named "home", which the protocol promises to be legitimate, or nil if it has none.
func (s *System) Home() (Config, error) {
	if s.BuildHome == nil {
		return nil, nil
	}
	return s.BuildHome()
}

// Variable is one integer of each process's state.
type Variable struct {
	Name     string   // as a configuration is written: "l", or "l[2]" on a track
	Domains  []Domain // the distinct sets of values, at least one
	DomainOf []int    // for each process, its index in Domains; nil where there is one domain
	Labels   []string // the names of the values 0, 1, ...; nil where they are plain numbers
	// A Pointer holds the port of a neighbour, or 0 for none. Users see the neighbour's number.
	Pointer bool
	// An Identifier holds each of 0..N-1 at one process. No rule writes it, and faults leave it alone.
	Identifier bool
}

// Domain is a non-empty set of integers, as rising spans that do not touch.
type Domain []Span

// Span holds the integers from Lo to Hi, both included.
type Span struct{ Lo, Hi int64 }

// Draw is a random integer in 0..Size-1, drawn anew each time a process fires.
type Draw struct {
	Size    int64
	Chances []*big.Rat // of each value, summing to 1, some perhaps 0; nil means uniform
	// Bounded says that an OpBelow reads it, so that Size is only the most values that it can have.
	// An evaluator takes any number for it, and replaces that by its remainder.
	Bounded bool
}

// Rule is a guarded command. Its guard reads no draw and no total.
type Rule struct {
	Name   string
	Line   int // in System.File
	Guard  NodeID
	Writes []Write // none for an idle rule; all read the old configuration, and the last to hit a variable wins
}

// Write sets a variable of the process Offset places to the right, if When holds.
type Write struct {
	Var, Offset int
	When, Value NodeID
	// A Linked write goes to the process that is the value of Process, an OpNeighbour, and has no Offset.
	Linked  bool
	Process NodeID
	Line    int  // in System.File
	InRange bool // proved: whenever the rule's guard and When hold, Value is in the variable's domain
}

// Config is a configuration: variable v of process j is at j*len(Vars)+v.
type Config []int64

// Neighbour returns the process offset places to the right of j.
func (s *System) Neighbour(j, offset int) int {
	if j += offset; 0 <= j && j < s.N {
		return j
	}
	return (j%s.N + s.N) % s.N
}

// Needs returns, in rising order, the roots and all the nodes that they read at
// the same process. It does not look inside an OpTotal.
func (s *System) Needs(roots ...NodeID) []NodeID {
	var needed []NodeID
	seen := map[NodeID]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[id] {
			continue
		}
		seen[id] = true
		needed = append(needed, id)
		if n := s.Nodes[id]; n.Op != OpTotal {
			pending = append(pending, n.Operands()...)
		}
	}
	slices.Sort(needed)
	return needed
}

func (s *System) needsOfWrites(rule int) []NodeID {
	var roots []NodeID
	for _, w := range s.Rules[rule].Writes {
		roots = append(roots, w.Reads()...)
	}
	return s.Needs(roots...)
}

// Reads returns the nodes that a write evaluates.
func (w Write) Reads() []NodeID {
	if w.Linked {
		return []NodeID{w.When, w.Value, w.Process}
	}
	return []NodeID{w.When, w.Value}
}

// Roots returns every field that names a node, apart from the nodes' own.
func (s *System) Roots() []*NodeID {
	roots := []*NodeID{&s.Privileged, &s.Legitimate, &s.Invariant}
	for r := range s.Costs {
		roots = append(roots, &s.Costs[r])
	}
	if s.Observed != nil {
		roots = append(roots, &s.Observed.Node)
	}
	for r := range s.Rules {
		roots = append(roots, &s.Rules[r].Guard)
		for i := range s.Rules[r].Writes {
			w := &s.Rules[r].Writes[i]
			if roots = append(roots, &w.When, &w.Value); w.Linked {
				roots = append(roots, &w.Process)
			}
		}
	}
	return roots
}

// DrawsOf returns the indexes in Draws of the draws that Rules[rule] reads.
func (s *System) DrawsOf(rule int) []int {
	if len(s.Draws) == 0 {
		return nil
	}
	var draws []int
	for _, id := range s.needsOfWrites(rule) {
		if n := s.Nodes[id]; n.Op == OpDraw || n.Op == OpBelow {
			draws = append(draws, n.Ref)
		}
	}
	return draws
}

// Zero returns the configuration in which every variable has its lowest value, and process j the identifier j.
func (s *System) Zero() Config {
	c := make(Config, 0, s.N*len(s.Vars))
	for j := range s.N {
		for _, v := range s.Vars {
			if c = append(c, v.Domain(j)[0].Lo); v.Identifier {
				c[len(c)-1] = int64(j)
			}
		}
	}
	return c
}

// Chance returns the probability that d takes the given value.
func (d Draw) Chance(value int64) *big.Rat {
	if d.Chances == nil {
		return big.NewRat(1, d.Size)
	}
	return d.Chances[value]
}

// Nearest returns the offset closest to 0 that names the same process as the given one.
func (s *System) Nearest(offset int) int { return s.Neighbour((s.N-1)/2, offset) - (s.N-1)/2 }
