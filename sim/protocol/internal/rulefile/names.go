package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
)

var sides = []string{"left", "right"}

// IsSide reports whether a word is left or right.
func IsSide(word string) bool { return slices.Contains(sides, word) }

// graphNames are what a file can read of the graph, unless it uses them as names of its own.
var graphNames = []string{"neighbours", "neighbors", "none", "degree", "max_degree", "diameter", "edges", "connected"}

// IsGraphName reports whether a name is one of the graph's own in this file.
func (p *Protocol) IsGraphName(name string) bool {
	return p.declared[name] == "" && slices.Contains(graphNames, name)
}

// IsNeighbours reports whether a name means the set of a process's neighbours.
func (p *Protocol) IsNeighbours(name string) bool {
	return p.IsGraphName(name) && slices.Contains(graphNames[:2], name)
}

// forms holds how each of the rule language's own functions is written.
var forms = map[string]string{
	"count":   "count(condition) over the network, or count(i in 1..k, condition)",
	"sum":     "sum(value) over the network, or sum(i in 1..k, value)",
	"all":     "all(condition) over the network, or all(i in 1..k, condition)",
	"any":     "any(condition) over the network, or any(i in 1..k, condition)",
	"min":     "min(value) over the network, min(a, b) or min(i in 1..k, value)",
	"max":     "max(value) over the network, max(a, b) or max(i in 1..k, value)",
	"first":   "first(i in 1..k, condition)",
	"pick":    "pick(c in 0..2, condition)",
	"argmin":  "argmin(q in neighbours, value), with more values to break ties",
	"argmax":  "argmax(q in neighbours, value), with more values to break ties",
	"port":    "port(q), of a neighbour or a pointer",
	"coin":    "coin(p)",
	"uniform": "uniform(0..n-1)",
	"shift":   "shift(places, value)",
}

// checkNames finds the mistakes that are there whatever the parameters' values, and reports the first in the file.
func (r *reader) checkNames() {
	var first *input.Error
	report := func(e Expression, err error) {
		if err != nil && (first == nil || e.Line < first.Line) {
			first = &input.Error{File: r.File, Line: e.Line, Err: fmt.Errorf("%s: %w", e.Place, err)}
		}
	}
	check := func(bound []string, expressions ...Expression) {
		for _, e := range expressions {
			if e.Tree != nil {
				report(e, r.checkTree(e.Tree, bound))
			}
		}
	}
	checkBlocks := func(bound []string, blocks []Block) {
		for _, b := range blocks {
			bound := slices.Clip(bound)
			if b.Loop.Tree != nil {
				name, set, _ := b.Loop.Tree.Binding()
				report(b.Loop, cmp.Or(r.checkBound(name), r.checkTree(set, bound)))
				bound = append(bound, name)
			}
			check(bound, b.Condition)
			for _, a := range b.Assignments {
				report(a.Target, r.checkTarget(a.Target.Tree))
				check(bound, a.Target, a.Value)
			}
		}
	}
	parameters := r.ParameterNames("")
	for _, p := range r.Parameters {
		earlier := r.ParameterNames(p.Start)
		check(earlier[:slices.Index(earlier, p.Name)], r.Defaults[p.Name])
	}
	check(parameters, slices.Concat(r.Require, []Expression{r.Legitimate, r.Invariant})...)
	for _, p := range r.Properties {
		check(parameters, p.Condition)
	}
	for _, d := range r.State {
		check(parameters, d.Tracks)
		if d.Pointer && r.declared["none"] != "" {
			report(d.Domain, fmt.Errorf("a pointer needs the word none, which here names %s; rename that", r.declared["none"]))
		} else if !d.Pointer && !d.Identifier {
			check(append(slices.Clip(parameters), d.Track), d.Domain)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Definitions)) {
		d := r.Definitions[name]
		check(slices.Concat(parameters, d.Arguments), d.Body)
	}
	for _, c := range r.Commands {
		check(parameters, c.On, c.When)
		checkBlocks(parameters, c.Set)
		for _, b := range c.Set {
			for _, a := range b.Assignments {
				if d, _ := r.variable(a.Target.Tree.Name); d.Identifier {
					report(a.Target, fmt.Errorf("cannot set %s, which is an identifier", d.Name))
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.NamedStarts)) {
		check(r.ParameterNames(name), r.NamedStarts[name].Require...)
		check(r.ParameterNames(name), r.NamedStarts[name].Where)
		checkBlocks(r.ParameterNames(name), r.NamedStarts[name].Set)
	}
	for _, measure := range r.Measures {
		check(parameters, r.Costs[measure]...)
	}
	for _, c := range r.Claims {
		check(r.ParameterNames(c.Start), c.Condition)
	}
	if first != nil {
		r.check(first)
	}
}

// checkBound refuses a loop that would hide a variable: in "any(x in 1..2, ...)" it is unclear which x is meant.
func (r *reader) checkBound(name string) error {
	if _, hides := r.variable(name); hides {
		return fmt.Errorf("the loop's %s would hide the variable %[1]s; give it another name", name)
	}
	return nil
}

func (r *reader) checkTarget(target *expr.Node) error {
	if _, ok := r.variable(target.Name); ok && (target.Kind == expr.Name || target.Kind == expr.Index) {
		return nil
	}
	return fmt.Errorf("cannot set %v, which is no variable%s", target, input.Suggest(target.Name, r.variableNames()))
}

func (p *Protocol) variableNames() []string {
	var list []string
	for _, d := range p.State {
		list = append(list, d.Name)
	}
	return list
}

func (p *Protocol) pointerNames() (names []string) {
	for _, d := range p.State {
		if d.Pointer {
			names = append(names, d.Name)
		}
	}
	return names
}

// checkTree checks every name in a tree. bound lists the parameters, arguments and loop names in scope.
func (r *reader) checkTree(n *expr.Node, bound []string) error {
	for i, step := range n.Path {
		_, isLabel := r.Labels[step]
		if IsSide(step) || r.declared[step] != "" && !isLabel || i == 0 && slices.Contains(bound, step) {
			continue
		}
		hint := input.Suggest(step, slices.Concat(sides, r.pointerNames()))
		if !strings.HasSuffix(hint, "?") {
			hint += ", or the q of a loop such as any(q in neighbours, ...)"
		}
		return fmt.Errorf("unknown neighbour %q in %v%s", step, n, hint)
	}
	if err := n.CheckPostfix(); err != nil && n.Kind != expr.Member {
		return err
	}
	args := n.Args
	switch n.Kind {
	case expr.Name, expr.Index:
		if err := r.checkName(n, bound); err != nil {
			return err
		}
	case expr.Call:
		if err := r.checkCall(n, bound); err != nil {
			return err
		}
		if name, set, ok := r.LoopOf(n); ok {
			if err := cmp.Or(r.checkBound(name), r.checkTree(set, bound)); err != nil {
				return err
			}
			args, bound = args[1:], append(slices.Clip(bound), name)
		}
	}
	for _, arg := range args {
		if err := r.checkTree(arg, bound); err != nil {
			return err
		}
	}
	return nil
}

// IsOwnFunction reports whether a function belongs to the rule language, and not to package expr.
func IsOwnFunction(name string) bool { return forms[name] != "" }

// IsArgBest reports whether a function is argmin or argmax.
func IsArgBest(name string) bool { return name == "argmin" || name == "argmax" }

// LoopOf returns the parts of a call of one of the language's own loops.
func (p *Protocol) LoopOf(n *expr.Node) (name string, set *expr.Node, ok bool) {
	_, defined := p.Definitions[n.Name]
	if name, set, ok = n.Loop(); IsArgBest(n.Name) && len(n.Args) > 2 {
		name, set, ok = n.Args[0].Binding()
	}
	return name, set, ok && forms[n.Name] != "" && !slices.Contains([]string{"coin", "uniform", "shift", "port"}, n.Name) &&
		(!defined || p.Definitions[n.Name].Arguments == nil)
}

// checkName checks that a name is known, and has an index just if it is on tracks.
func (r *reader) checkName(n *expr.Node, bound []string) error {
	variable, isVariable := r.variable(n.Name)
	d, isDefined := r.Definitions[n.Name]
	_, isLabel := r.Labels[n.Name]
	switch onTracks := variable.Tracks.Tree != nil; {
	case slices.Contains(bound, n.Name) && n.Path == nil && n.Kind == expr.Name:
		return nil
	case onTracks && n.Kind == expr.Name:
		return fmt.Errorf("%s is on tracks; say which, as in %[1]s[1]", n.Name)
	case onTracks:
		return nil
	case len(d.Arguments) > 0:
		return fmt.Errorf("%s is a definition with arguments, written %[1]s(...)", n.Name)
	case slices.Contains(bound, n.Name) && !isVariable && !isDefined && n.Path != nil:
		return fmt.Errorf("%s is the same at every process; write it without %s.", n.Name, n.Path[0]) //nolint:revive,staticcheck // the dot is quoted
	case !isVariable && !isDefined && !isLabel && !slices.Contains(bound, n.Name) && n.Name != "j" &&
		n.Name != "privileged" && !r.IsGraphName(n.Name):
		if n.Name == "i" && n.Kind == expr.Name {
			return errors.New(`unknown name "i"; a process's index is j, ` +
				`and a track needs a loop such as for = "i in 1..k"`)
		}
		known := slices.Concat(r.variableNames(), slices.Sorted(maps.Keys(r.Definitions)), bound,
			slices.Sorted(maps.Keys(r.Labels)))
		known = append(slices.DeleteFunc(known, func(name string) bool { return name == "" }), "j", "privileged")
		known = append(known, "neighbours", "degree", "max_degree", "diameter")
		return fmt.Errorf("unknown name %q%s", n.Name, input.Suggest(n.Name, known))
	case n.Kind == expr.Index:
		return fmt.Errorf("%s is not on tracks; a neighbour's is left.%[1]s or right.%[1]s on a ring, "+
			"and q.%[1]s in a loop such as any(q in neighbours, ...)", n.Name)
	}
	return nil
}

// overNeighbours reports whether a tree is the head of a loop over neighbours.
func (r *reader) overNeighbours(n *expr.Node) bool {
	_, set, ok := n.Binding()
	return ok && r.IsNeighbours(set.Name)
}

// checkCall checks that a function is known, and has the right number of arguments.
func (r *reader) checkCall(n *expr.Node, bound []string) error {
	d, isDefined := r.Definitions[n.Name]
	_, _, isLoop := r.LoopOf(n)
	switch count := len(n.Args); {
	case d.Arguments != nil && len(d.Arguments) != count:
		return expr.ArgumentsError(n.Name, len(d.Arguments), count)
	case d.Arguments != nil, isLoop:
		return nil
	case forms[n.Name] != "" && count > 2 && r.overNeighbours(n.Args[0]):
		return fmt.Errorf("%s takes one expression after its loop; to leave neighbours out, write as in "+
			"min(q in neighbours, q.up ? q.d : n) or count(q in neighbours, q.up and q.d < d)", n.Name)
	case n.Name == "uniform" && expr.LikeInterval(n.Args):
		return fmt.Errorf("write uniform(%v..%v) for a range, or uniform({%[1]v, %[2]v}) for two values", n.Args[0],
			n.Args[1])
	case forms[n.Name] != "":
		fits := map[string]bool{"min": count > 0, "max": count > 0, "uniform": count > 0, "shift": count == 2,
			"first": false, "pick": false, "argmin": false, "argmax": false}
		if ok, special := fits[n.Name]; ok || !special && count == 1 {
			return nil
		}
		return fmt.Errorf("%s is written %s", n.Name, forms[n.Name])
	case slices.Contains(expr.Functions(), n.Name):
		return expr.CheckArguments(n.Name, count)
	case r.IsGraphName(n.Name):
		return fmt.Errorf("%s is not a function; a process's own is %[1]s, and its neighbour's q.%[1]s", n.Name)
	case isDefined || r.declared[n.Name] != "" || slices.Contains(bound, n.Name):
		return fmt.Errorf("%s is not a function; a track is written %[1]s[i], a product %[1]s*(...), and "+
			"its neighbour's q.%[1]s", n.Name)
	}
	known := slices.Concat(slices.Sorted(maps.Keys(r.Definitions)), slices.Sorted(maps.Keys(forms)), expr.Functions())
	return fmt.Errorf("unknown function %q%s", n.Name, input.Suggest(n.Name, known))
}
