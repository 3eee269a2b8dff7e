package protocol

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.org/settle/sim/expr"
)

// rules is what a rule file says, before its parameters have values.
type rules struct {
	defaults    map[string]expression // of parameters
	require     []expression
	state       []declaration
	labels      map[string]int64 // the named values of variables
	definitions map[string]definition
	commands    []command
	legitimate  expression
	invariant   expression
	starts      map[string]start
}

// expression is a syntax tree and where it was written. Its tree is nil if it was left out.
type expression struct {
	tree  *expr.Node
	text  string
	line  int
	place string // "rule BP-A"
}

// declaration declares a variable, or one on each track.
type declaration struct {
	name   string
	track  string     // what the domain calls the track; may be empty
	tracks expression // a set
	domain expression // a set
	labels []string
}

type definition struct {
	arguments []string
	body      expression
}

// command is a rule as written.
type command struct {
	name     string
	line     int
	on, when expression
	set      []block
}

// block is a group of assignments, made for each value of a loop where a condition holds.
type block struct {
	loop, condition expression
	assignments     []assignment
}

type assignment struct{ target, value expression }

type start struct {
	line    int
	require []expression
	set     []block
}

func (r *rules) variable(name string) (declaration, bool) {
	i := slices.IndexFunc(r.state, func(d declaration) bool { return d.name == name })
	if i < 0 {
		return declaration{}, false
	}
	return r.state[i], true
}

// Fingerprint is a hash of what decides the protocol's trials at given parameters:
// its state, definitions, rules, legitimate set, invariant and starts. Comments,
// layout, titles, rules' names, defaults, requirements and claims are no part of it.
func (p *Protocol) Fingerprint() string {
	hash := sha256.New()
	for _, d := range p.state {
		fmt.Fprintln(hash, "state", d.name, d.track, d.tracks, d.domain, d.labels)
	}
	for _, name := range slices.Sorted(maps.Keys(p.definitions)) {
		fmt.Fprintln(hash, "define", name, p.definitions[name].arguments, p.definitions[name].body)
	}
	for _, c := range p.commands {
		fmt.Fprintln(hash, "rule", c.on, c.when)
		writeBlocks(hash, c.set)
	}
	fmt.Fprintln(hash, "legitimate", p.legitimate, p.invariant)
	for _, name := range slices.Sorted(maps.Keys(p.starts)) {
		fmt.Fprintln(hash, "start", name)
		writeBlocks(hash, p.starts[name].set)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func writeBlocks(w io.Writer, blocks []block) {
	for _, b := range blocks {
		fmt.Fprintln(w, "set", b.loop, b.condition)
		for _, a := range b.assignments {
			fmt.Fprintln(w, a.target, a.value)
		}
	}
}

func (e expression) String() string {
	if e.tree == nil {
		return "``"
	}
	return "`" + e.tree.String() + "`"
}
