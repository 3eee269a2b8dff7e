// Package protocol reads rule files (docs/rules.md), and holds the built-in ones.
//
// [Parse] gives a [Protocol]. With values for its parameters, that binds to a [network.System].
// The work is done in three internal packages: rulefile reads the text, dag builds and simplifies
// integer operations, and bind turns the one into the other.
package protocol

import (
	"math/big"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/rulefile"
	"example.org/settle/sim/topology"
)

// Protocol is a parsed rule file. It is immutable and safe for concurrent use.
type Protocol struct {
	// Header holds the Name, Title, File, Text, Parameters, Daemons, Starts, Claims and Properties.
	rulefile.Header
	rules *rulefile.Protocol
}

type (
	// Parameter is a number that the user can set or sweep.
	Parameter = rulefile.Parameter
	// Params holds the values of parameters by name.
	Params = rulefile.Params
	// Claim is a closed form that a rule file states.
	Claim = rulefile.Claim
)

// Parse reads the text of a rule file. The file's name is for messages, and names
// the protocol if the text does not. Mistakes are of type *input.Error.
func Parse(file, text string) (*Protocol, error) {
	rules, err := rulefile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	return &Protocol{rules.Header, rules}, nil
}

// Fingerprint is a hash of all that decides the protocol's trials at given parameters.
func (p *Protocol) Fingerprint() string { return p.rules.Fingerprint() }

// CostFingerprint is a hash of what a measure adds up. It is empty for steps, moves and rounds.
func (p *Protocol) CostFingerprint(measure network.Measure) string {
	return p.rules.CostFingerprint(measure)
}

// Counted says in words what a measure that is a cost counts. It is empty for steps, moves and rounds.
func (p *Protocol) Counted(measure network.Measure) string {
	switch {
	case !measure.IsCost():
		return ""
	case p.rules.Costs[measure] == nil:
		return "firings of " + string(measure)
	}
	return string(measure)
}

// Request names one point of a protocol. An empty field asks for the default.
type Request struct {
	Params Params
	// Graph gives n. nil means the ring, unless AnyGraph is set.
	Graph *topology.Graph
	// Family names the family of Graph, or of AnyGraph, for the claims. It is empty for a graph from a file.
	Family string
	// AnyGraph asks Resolve for what holds whatever the graph is, as for a random family.
	// It leaves out the defaults and requirements that read the graph.
	AnyGraph  bool
	Chance    *big.Rat // of moving, under the distributed daemon; nil means 1/2
	Daemon    network.Daemon
	Measure   network.Measure
	Start     string // "random", "zero" or a start that the protocol names; empty with From
	From      string // a configuration, as System.ParseConfig reads it
	Observe   string // an expression over the whole network, for System.Observed
	Faults    int
	Unchecked bool // take parameters that the protocol's "require" rules out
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
