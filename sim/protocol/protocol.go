// Package protocol defines protocols on a ring of processes.
//
// A rule file (docs/rules.md) is parsed into a [Protocol]. Given values for its
// parameters it becomes a [System], a graph of integer operations that the sampler
// compiles and the solver explores. A [Setup] adds the daemon, measure and start.
// The [Evaluator] applies a system's rules in the plainest way.
package protocol

import (
	"math/big"

	"example.org/settle/sim/network"
)

// Protocol is a parsed rule file. It is immutable and safe for concurrent use.
type Protocol struct {
	Name       string
	Title      string // one line about it; may be empty
	File       string
	Text       string           // the rule file as written
	Parameters []Parameter      // n first
	Daemons    []network.Daemon // those allowed, the default first
	Starts     []string         // those allowed, the default first
	Claims     []Claim

	rules
}

// Parameter is a number that the user can set or sweep.
type Parameter struct {
	Name     string
	About    string
	Default  string // an expression of earlier parameters; empty where a value must be given
	Fraction bool   // whether it takes other values than whole numbers
	Start    string // if not empty, only this start takes the parameter
}

// Params holds the values of parameters by name.
type Params map[string]*big.Rat

// Request names one point of a protocol. An empty field asks for the default.
type Request struct {
	Params    Params
	Daemon    network.Daemon
	Measure   network.Measure
	Start     string // "random", "zero" or a start that the protocol names; empty with From
	From      string // a configuration, as System.ParseConfig reads it
	Faults    int
	Unchecked bool // take parameters that the protocol's "require" rules out
}

// Claim is a closed form that a rule file states.
type Claim struct {
	Name     string
	Formula  string // for expr.ParseFormula, in the protocol's parameters
	Of       string // "mean", "variance", "max_mean" or "worst_case"
	Relation string // "equal", "at-most", "at-least" or "asymptotic"
	Start    string // the start, daemon and measure that it speaks of; never empty
	Daemon   network.Daemon
	Measure  network.Measure
	When     string // a condition on the parameters; empty where there is none

	when expression
}

// RuledOutError says that a protocol does not allow some values of its
// parameters. A range in a sweep passes over such points.
type RuledOutError struct {
	Protocol string
	Values   string   // "n=9"
	Names    []string // the parameters in Values
	Needs    string   // "prime(n) and n >= 5"
}

func (e *RuledOutError) Error() string {
	return e.Protocol + " does not allow " + e.Values + ": it needs " + e.Needs
}
