package protocol

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

func (r *reader) readRule(v *input.Value) {
	if len(r.commands) >= maxRules {
		r.failf(v.Line, "the file has more than the limit of %d rules", maxRules)
		return
	}
	c := command{name: cmp.Or(r.text(v.Get("name")), strconv.Itoa(len(r.commands)+1)), line: v.Line}
	place := "rule " + c.name
	r.only(v, place, "name", "on", "when", "set")
	if slices.ContainsFunc(r.commands, func(other command) bool { return other.name == c.name }) {
		r.failf(v.Line, "two rules are named %q", c.name)
	}
	c.on, c.when = r.set(v.Get("on"), place), r.expression(v.Get("when"), place)
	for _, table := range v.Get("set").Each() {
		c.set = append(c.set, r.block(table, place))
	}
	r.commands = append(r.commands, c)
}

func (r *reader) block(table *input.Value, place string, skipped ...string) block {
	if table.Kind != input.Table {
		r.failf(table.Line, `%s: assignments go in a table, as in %s = { x = "left.x" }`, place, table.Key)
	}
	b := block{loop: r.expression(table.Get("for"), place), condition: r.expression(table.Get("if"), place)}
	if b.loop.tree != nil {
		if _, _, ok := b.loop.tree.Binding(); !ok {
			r.failf(b.loop.line, `%s: a loop is written for = "i in 1..k"`, place)
		}
	}
	var add func(prefix string, v *input.Value)
	add = func(prefix string, v *input.Value) {
		switch {
		case prefix == "" && slices.Contains(settings[2:], v.Key):
			r.failf(v.Line, misplaced, v.Key)
		case v.Kind == input.Table: // TOML reads right.x = 1 as a table named right
			for _, item := range r.entries(v) {
				add(prefix+v.Key+".", item)
			}
		default:
			b.assignments = append(b.assignments, assignment{r.parse(prefix+v.Key, v.Line, place), r.expression(v, place)})
		}
	}
	for _, v := range r.entries(table) {
		if v.Key != "for" && v.Key != "if" && !slices.Contains(skipped, v.Key) {
			add("", v)
		}
	}
	return b
}

func (r *reader) readStarts(table, allowed *input.Value) {
	r.Starts = []string{randomStart, zeroStart}
	if table != nil && table.Kind == input.String {
		r.failf(table.Line, "start holds the named starts, as [start.home]; to choose the default, list it first in starts = [...]")
	}
	for _, v := range r.entries(table) {
		place := "start " + v.Key
		if slices.Contains(r.Starts, v.Key) || !expr.IsName(strings.ReplaceAll(v.Key, "-", "_")) {
			r.failf(v.Line, "%q cannot name a start; use letters, digits and -, and neither random nor zero", v.Key)
		}
		s := start{line: v.Line}
		for _, part := range v.Each() {
			r.readParameters(part.Get("parameters"), v.Key)
			s.require = append(s.require, r.expressions(part.Get("require"), place)...)
			s.set = append(s.set, r.block(part, place, "parameters", "require"))
		}
		r.starts[v.Key], r.Starts = s, append(r.Starts, v.Key)
	}
	r.Starts = r.subset(allowed, "start", r.Starts)
}

// subset reads a list of some of the known names. It returns all if the list is absent.
func (r *reader) subset(list *input.Value, what string, known []string) []string {
	if list == nil {
		return known
	}
	var names []string
	for _, v := range list.Each() {
		if name := r.oneOf(v, what, known); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		r.failf(list.Line, "%s is empty", list.Key)
		return known
	}
	return names
}

func (r *reader) readDaemons(list *input.Value) {
	writer := r.writesNeighbour()
	for _, name := range r.subset(list, "daemon", names(network.Daemons())) {
		switch daemon := network.Daemon(name); {
		case writer == "" || daemon == network.Central || daemon == network.RoundRobin:
			r.Daemons = append(r.Daemons, daemon)
		case list != nil:
			r.failf(list.Line, "daemons: rule %s writes to a neighbour, so only central and round-robin are possible", writer)
		}
	}
}

// writesNeighbour returns the name of a rule that writes to a neighbour, or "".
func (r *rules) writesNeighbour() string {
	for _, c := range r.commands {
		for _, b := range c.set {
			if slices.ContainsFunc(b.assignments, func(a assignment) bool { return a.target.tree.Path != nil }) {
				return c.name
			}
		}
	}
	return ""
}

func (r *reader) readClaim(v *input.Value) {
	if r.only(v, "claim", "name", "formula", "of", "relation", "start", "daemon", "measure", "when"); r.err != nil {
		return
	}
	c := Claim{
		Formula:  r.text(v.Get("formula")),
		Of:       cmp.Or(r.oneOf(v.Get("of"), "figure", []string{"mean", "variance", "max_mean", "worst_case"}), "mean"),
		Relation: cmp.Or(r.oneOf(v.Get("relation"), "relation", []string{"equal", "at-most", "at-least", "asymptotic"}), "equal"),
		Start:    cmp.Or(r.oneOf(v.Get("start"), "start", r.Starts), r.Starts[0]),
		Daemon:   cmp.Or(network.Daemon(r.oneOf(v.Get("daemon"), "daemon", names(r.Daemons))), r.Daemons[0]),
		Measure:  cmp.Or(network.Measure(r.oneOf(v.Get("measure"), "measure", names(network.Measures()))), network.Steps),
		When:     r.text(v.Get("when")),
		when:     r.expression(v.Get("when"), "claim"),
	}
	c.Name = cmp.Or(r.text(v.Get("name")), c.Formula)
	if v.Get("formula") == nil {
		r.failf(v.Line, "claim: the formula is missing")
	} else if _, err := expr.ParseFormula(c.Formula, r.parameterNames(c.Start)); err != nil {
		r.failf(v.Get("formula").Line, "claim: %w", err)
	}
	r.Claims = append(r.Claims, c)
}

func names[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}
