package model

import (
	"context"
	"slices"

	"example.org/settle/results"
)

// Description is what is known of a model before its parameters have values.
type Description struct {
	Name, About string
	// Fingerprint changes whenever the model's trials do. A point's ID begins with it.
	Fingerprint string
	Parameters  []Parameter
	// Usage lists the model's own parameters with their defaults, as in "n k=2".
	Usage       string
	ClosedForms []ClosedForm
	Properties  []Property
	// Source returns a file that defines the model at some parameters. It is nil if one file defines it at all of them.
	Source func(ctx context.Context, p *Point) (string, error)
}

// Parameter is a name that a sweep can set.
type Parameter struct {
	Name string
	// Words lists the values of a parameter that is no number, the default first.
	Words []string
	// Limit is a word that a number may be instead, as a time may be "end".
	Limit string
	// Usual is the value at which a point's name leaves the parameter out, if there is one.
	Usual string
	// OfStart marks a parameter that only says how a run begins, and OfMeasure one that only says how it is timed.
	// A verification ignores both.
	OfStart, OfMeasure bool
	// MayRead names a quantity that changes during a trial, if a value may be a formula in it. That value is a word.
	MayRead string
	// NamesGraph marks the parameter whose words may also be files of graphs.
	NamesGraph bool
}

// Property is a property that a model's own file states.
type Property struct {
	Name, Statement string
	Part            results.Part // of a verification, which checks it
}

// ClosedForm is a formula that a model's own file states.
type ClosedForm struct {
	Name, Formula, Relation string
	Of                      results.Quantity
	// Words holds the daemon, the start and the like that it speaks of, and Scope says so in words.
	Words map[string]string
	Scope string
	// Applies reports whether it speaks of a point.
	Applies func(*Point) (bool, error)
}

// Parameter returns the parameter of a name, which is zero if there is none.
func (d Description) Parameter(name string) Parameter {
	if i := slices.IndexFunc(d.Parameters, func(p Parameter) bool { return p.Name == name }); i >= 0 {
		return d.Parameters[i]
	}
	return Parameter{}
}

// Names lists the parameters.
func (d Description) Names() (names []string) {
	for _, p := range d.Parameters {
		names = append(names, p.Name)
	}
	return names
}

// Numbers lists the parameters that formulas can read.
func (d Description) Numbers() []string {
	return slices.DeleteFunc(d.Names(), func(name string) bool { return d.Parameter(name).Words != nil })
}

// Numeric returns a numeric parameter for each name.
func Numeric(names ...string) (parameters []Parameter) {
	for _, name := range names {
		parameters = append(parameters, Parameter{Name: name})
	}
	return parameters
}
