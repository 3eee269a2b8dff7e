// Package rulefile reads a rule file (docs/rules.md) into syntax trees, and checks its names.
//
// It finds the mistakes that do not depend on the values of the parameters. Package bind finds the others.
package rulefile

import (
	"math/big"
	"strings"

	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// Header is what a rule file says about its protocol, apart from the rules.
type Header struct {
	Name       string
	Title      string // one line about it; may be empty
	File       string
	Text       string            // the rule file as written
	Parameters []Parameter       // n first
	Daemons    []network.Daemon  // those allowed, the default first
	Starts     []string          // those allowed, the default first
	Measures   []network.Measure // the usual ones, the costs, and the names of the rules
	Claims     []Claim
	Properties []Property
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

// Claim is a closed form that a rule file states.
type Claim struct {
	Name     string
	Formula  string // for expr.ParseFormula, in the protocol's parameters and the GraphFacts
	Of       string // "mean", "variance", "max_mean" or "worst_case"
	Relation string // "equal", "at-most", "at-least" or "asymptotic"
	Start    string // the start, daemon and measure that it speaks of; never empty
	Daemon   network.Daemon
	Measure  network.Measure
	Graph    string // the family that it speaks of, or AnyGraph; never empty
	When     string // a condition on the parameters; empty where there is none

	Condition Expression // When, parsed
}

// AnyGraph is the Graph of a claim that speaks of every graph.
const AnyGraph = "any"

// GraphFacts are the names by which a formula reads the graph. A parameter of the same name hides one.
func GraphFacts() []string { return []string{"max_degree", "diameter", "edges"} }

// RandomStart and ZeroStart are the starts that every protocol has, unless it lists its own.
const (
	RandomStart = "random"
	ZeroStart   = "zero"
)

// ParameterNames lists the protocol's own parameters, then those of a start.
func (p *Header) ParameterNames(start string) []string {
	var list []string
	for _, parameter := range p.Parameters {
		if parameter.Start == "" || parameter.Start == start {
			list = append(list, parameter.Name)
		}
	}
	return list
}

// FormatParams writes values in the order of the parameters, as in "n=5 k=2".
func (p *Header) FormatParams(params Params) string {
	var parts []string
	for _, parameter := range p.Parameters {
		if x := params[parameter.Name]; x != nil {
			parts = append(parts, parameter.Name+"="+input.FormatNumber(x))
		}
	}
	return strings.Join(parts, " ")
}
