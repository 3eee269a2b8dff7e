package rulefile

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// readCosts lists the measures: the usual ones, the file's costs, and then the rules, each of which counts its own
// firings. The table [cost] gives a cost to every rule, and a rule's own table cost overrides that.
func (r *reader) readCosts(shared, rules *input.Value) {
	r.Measures, r.Costs = network.Measures(), map[network.Measure][]Expression{}
	read := func(table *input.Value, place string, first, end int) {
		if table != nil && table.Kind != input.Table {
			r.failf(table.Line, `%scosts go in a table, as in cost = { messages = "degree" }`, place)
		}
		for _, v := range r.entries(table) {
			name := network.Measure(v.Key)
			switch {
			case slices.Contains(settings, v.Key):
				r.failf(v.Line, misplaced, v.Key)
			case !name.IsCost() || slices.ContainsFunc(r.Commands, func(c Command) bool { return c.Name == v.Key }):
				r.failf(v.Line, "measure=%s has a meaning already, so %[1]q cannot name a cost", v.Key)
			case !expr.IsName(strings.ReplaceAll(v.Key, "-", "_")):
				r.failf(v.Line, "%q cannot name a cost; use letters, digits and -", v.Key)
			case r.Costs[name] == nil:
				r.Measures, r.Costs[name] = append(r.Measures, name), make([]Expression, len(r.Commands))
			}
			for rule, e := first, r.expression(v, place+"cost "+v.Key); rule < end && r.err == nil; rule++ {
				r.Costs[name][rule] = e
			}
		}
	}
	read(shared, "", 0, len(r.Commands))
	for i, v := range rules.Each() {
		read(v.Get("cost"), "rule "+r.Commands[i].Name+": ", i, i+1)
	}
	for _, c := range r.Commands {
		if name := network.Measure(c.Name); name.IsCost() {
			r.Measures = append(r.Measures, name)
		}
	}
}

// CostsOf returns what each rule costs under a measure, or nil if that is no cost. A rule that is free has no tree.
func (p *Protocol) CostsOf(measure network.Measure) []Expression {
	rule := slices.IndexFunc(p.Commands, func(c Command) bool { return c.Name == string(measure) })
	if rule < 0 || !measure.IsCost() {
		return p.Costs[measure]
	}
	costs := make([]Expression, len(p.Commands))
	costs[rule].Tree, _ = expr.Parse("1") // it cannot fail
	return costs
}

// CostFingerprint is a hash of what a measure adds up, or "" if that is no cost.
// The protocol's own fingerprint holds neither the costs nor the rules' names.
func (p *Protocol) CostFingerprint(measure network.Measure) string {
	if !measure.IsCost() {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, p.CostsOf(measure))))
}

// ParseObservable reads an expression that may use all the file's names.
func (p *Protocol) ParseObservable(text string) (Expression, error) {
	parameters := p.ParameterNames("")
	tree, err := expr.Parse(text, parameters...)
	if err != nil {
		return Expression{}, fmt.Errorf("%w%s", err, loopHint(text))
	}
	return Expression{Tree: tree, Text: text}, (&reader{Protocol: p}).checkTree(tree, parameters)
}
