package rulefile

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
)

// Protocol is all that a rule file says, before its parameters have values.
type Protocol struct {
	Header
	Defaults    map[string]Expression // of parameters
	Require     []Expression
	State       []Declaration
	Labels      map[string]int64 // the named values of variables
	Definitions map[string]Definition
	Commands    []Command
	Costs       map[network.Measure][]Expression // by rule
	Legitimate  Expression
	Invariant   Expression
	NamedStarts map[string]Start

	declared map[string]string // what each name is: "a parameter"
}

// Expression is a syntax tree and where it was written. Its tree is nil if it was left out.
type Expression struct {
	Tree  *expr.Node
	Text  string
	Line  int
	Place string // "rule BP-A"
}

// Declaration declares a variable, or one on each track.
type Declaration struct {
	Name   string
	Track  string     // what the domain calls the track; may be empty
	Tracks Expression // a set
	Domain Expression // a set
	Labels []string
	// Pointer and Identifier mark the variables that are declared by those words, which Domain then holds.
	Pointer, Identifier bool
	NeverNone           bool // the pointer is declared as "neighbours"
}

// Definition is a named expression, which may take arguments.
type Definition struct {
	Arguments []string
	Body      Expression
}

// Command is a rule as written.
type Command struct {
	Name     string
	Line     int
	On, When Expression
	Set      []Block
}

// Block is a group of assignments, made for each value of a loop where a condition holds.
type Block struct {
	Loop, Condition Expression
	Assignments     []Assignment
}

// Assignment gives a variable a value.
type Assignment struct{ Target, Value Expression }

// Start is a named first configuration, as assignments that each process makes.
type Start struct {
	Line    int
	Require []Expression
	Where   Expression // a condition on the whole network
	Set     []Block
}

func (p *Protocol) variable(name string) (Declaration, bool) {
	i := slices.IndexFunc(p.State, func(d Declaration) bool { return d.Name == name })
	if i < 0 {
		return Declaration{}, false
	}
	return p.State[i], true
}

// Fingerprint is a hash of what decides the protocol's trials at given parameters:
// its state, definitions, rules, legitimate set, invariant and starts. Comments,
// layout, titles, rules' names, costs, defaults, requirements, claims and properties are no part of it.
func (p *Protocol) Fingerprint() string {
	hash := sha256.New()
	for _, d := range p.State {
		fmt.Fprintln(hash, "state", d.Name, d.Track, d.Tracks, d.Domain, d.Labels)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Definitions)) {
		fmt.Fprintln(hash, "define", name, p.Definitions[name].Arguments, p.Definitions[name].Body)
	}
	for _, c := range p.Commands {
		fmt.Fprintln(hash, "rule", c.On, c.When)
		writeBlocks(hash, c.Set)
	}
	fmt.Fprintln(hash, "legitimate", p.Legitimate, p.Invariant)
	for _, name := range slices.Sorted(maps.Keys(p.NamedStarts)) {
		fmt.Fprintln(hash, "start", name)
		if writeBlocks(hash, p.NamedStarts[name].Set); p.NamedStarts[name].Where.Tree != nil {
			fmt.Fprintln(hash, "where", p.NamedStarts[name].Where)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func writeBlocks(w io.Writer, blocks []Block) {
	for _, b := range blocks {
		fmt.Fprintln(w, "set", b.Loop, b.Condition)
		for _, a := range b.Assignments {
			fmt.Fprintln(w, a.Target, a.Value)
		}
	}
}

func (e Expression) String() string {
	if e.Tree == nil {
		return "``"
	}
	return "`" + e.Tree.String() + "`"
}
