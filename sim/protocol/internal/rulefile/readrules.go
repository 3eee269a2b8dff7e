package rulefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/topology"
)

func (r *reader) readRule(v *input.Value) {
	if len(r.Commands) >= maxRules {
		r.failf(v.Line, "the file has more than the limit of %d rules", maxRules)
		return
	}
	c := Command{Name: cmp.Or(r.text(v.Get("name")), strconv.Itoa(len(r.Commands)+1)), Line: v.Line}
	place := "rule " + c.Name
	r.only(v, place, "name", "on", "when", "set", "cost")
	if slices.ContainsFunc(r.Commands, func(other Command) bool { return other.Name == c.Name }) {
		r.failf(v.Line, "two rules are named %q", c.Name)
	}
	c.On, c.When = r.set(v.Get("on"), place), r.expression(v.Get("when"), place)
	for _, table := range v.Get("set").Each() {
		c.Set = append(c.Set, r.block(table, place))
	}
	r.Commands = append(r.Commands, c)
}

// block reads a table of assignments with its "for" and "if". It ignores the skipped keys.
func (r *reader) block(table *input.Value, place string, skipped ...string) Block {
	if table.Kind != input.Table {
		r.failf(table.Line, `%s: assignments go in a table, as in %s = { x = "left.x" }`, place, table.Key)
	}
	b := Block{Loop: r.expression(table.Get("for"), place), Condition: r.expression(table.Get("if"), place)}
	if b.Loop.Tree != nil {
		if _, _, ok := b.Loop.Tree.Binding(); !ok {
			r.failf(b.Loop.Line, `%s: a loop is written for = "i in 1..k"`, place)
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
			b.Assignments = append(b.Assignments,
				Assignment{r.parse(prefix+v.Key, v.Line, place), r.expression(v, place)})
		}
	}
	for _, v := range r.entries(table) {
		if v.Key != "for" && v.Key != "if" && !slices.Contains(skipped, v.Key) {
			add("", v)
		}
	}
	return b
}

// readStarts reads the named starts, and the list of those that the protocol allows.
func (r *reader) readStarts(table, allowed *input.Value) {
	r.Starts = []string{RandomStart, ZeroStart}
	if table != nil && table.Kind == input.String {
		r.failf(table.Line, "start holds the named starts, as [start.home]; to choose the default, list it first in "+
			"starts = [...]")
	}
	for _, v := range r.entries(table) {
		place := "start " + v.Key
		if slices.Contains(r.Starts, v.Key) || !expr.IsName(strings.ReplaceAll(v.Key, "-", "_")) {
			r.failf(v.Line, "%q cannot name a start; use letters, digits and -, and neither random nor zero", v.Key)
		}
		s := Start{Line: v.Line}
		for _, part := range v.Each() {
			r.readParameters(part.Get("parameters"), v.Key)
			s.Require = append(s.Require, r.expressions(part.Get("require"), place)...)
			own := []string{"parameters", "require"}
			if where := part.Get("where"); where != nil && r.declared["where"] != "a variable" {
				if s.Where.Tree != nil {
					r.failf(where.Line, "%s has two conditions; join them with and", place)
				}
				s.Where, own = r.expression(where, place), append(own, "where")
			}
			s.Set = append(s.Set, r.block(part, place, own...))
		}
		r.NamedStarts[v.Key], r.Starts = s, append(r.Starts, v.Key)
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

// readDaemons reads the daemons allowed. Under a parallel daemon two writes to a neighbour could conflict, so such
// rules allow only the daemons that choose one process.
func (r *reader) readDaemons(list *input.Value) {
	writer := r.writesNeighbour()
	for _, name := range r.subset(list, "daemon", Names(network.Daemons())) {
		switch daemon := network.Daemon(name); {
		case writer == "" || daemon.OneMover():
			r.Daemons = append(r.Daemons, daemon)
		case list != nil:
			r.failf(list.Line, "daemons: rule %s writes to a neighbour, so only central and round-robin are possible",
				writer)
		}
	}
}

// writesNeighbour returns the name of a rule that writes to a neighbour, or "".
func (p *Protocol) writesNeighbour() string {
	for _, c := range p.Commands {
		for _, b := range c.Set {
			if slices.ContainsFunc(b.Assignments, func(a Assignment) bool { return a.Target.Tree.Path != nil }) {
				return c.Name
			}
		}
	}
	return ""
}

func (r *reader) readClaim(v *input.Value) {
	if r.only(v, "claim", "name", "formula", "of", "relation", "start", "daemon", "measure", "graph", "when"); r.err != nil {
		return
	}
	figures := []string{"mean", "variance", "max_mean", "worst_case"}
	relations := []string{"equal", "at-most", "at-least", "asymptotic"}
	measures, graphs := Names(r.Measures), []string{AnyGraph}
	for _, family := range topology.Families() {
		graphs = append(graphs, family.Name)
	}
	c := Claim{
		Formula:   r.text(v.Get("formula")),
		Of:        cmp.Or(r.oneOf(v.Get("of"), "figure", figures), "mean"),
		Relation:  cmp.Or(r.oneOf(v.Get("relation"), "relation", relations), "equal"),
		Start:     cmp.Or(r.oneOf(v.Get("start"), "start", r.Starts), r.Starts[0]),
		Daemon:    cmp.Or(network.Daemon(r.oneOf(v.Get("daemon"), "daemon", Names(r.Daemons))), r.Daemons[0]),
		Measure:   cmp.Or(network.Measure(r.oneOf(v.Get("measure"), "measure", measures)), network.Steps),
		Graph:     cmp.Or(r.oneOf(v.Get("graph"), "graph", graphs), "ring"),
		When:      r.text(v.Get("when")),
		Condition: r.expression(v.Get("when"), "claim"),
	}
	c.Name = cmp.Or(r.text(v.Get("name")), c.Formula)
	if v.Get("formula") == nil {
		r.failf(v.Line, "claim: the formula is missing")
	} else if _, err := expr.ParseFormula(c.Formula, append(r.ParameterNames(c.Start), GraphFacts()...)); err != nil {
		r.failf(v.Get("formula").Line, "claim: %w", err)
	}
	r.Claims = append(r.Claims, c)
}

// Names converts daemons or measures to strings.
func Names[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}
