package bind

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
)

// HomeStart is the start that a protocol promises to be legitimate.
const HomeStart = "home"

// Starts builds the start of the given name. It is either one configuration, or drawn anew for each trial.
type Starts func(name string) (network.Config, *network.DrawnStart, error)

// forStart returns a binder with the same variables and no nodes, for the assignments of a start.
func (bound *binder) forStart() *binder {
	b := newBinder(bound.protocol, bound.params, bound.system.Graph)
	b.variables, b.tracks, b.bounds, b.system.Vars = bound.variables, bound.tracks, bound.bounds, bound.system.Vars
	b.mayRead, b.mayDraw = identifiersOnly, true
	return b
}

// namedStart runs a start's assignments at each process of the zero configuration.
func (bound *binder) namedStart(name string) (network.Config, *network.DrawnStart, error) {
	p, s, start := bound.protocol, bound.system, bound.protocol.NamedStarts[name]
	// Most starts can be read once for all processes. Those that need j fixed, as in prime(j), are read at each.
	b := bound.forStart()
	writes := b.writes(start.Set)
	if b.Err == nil {
		if drawn, err := b.drawnStart(name, writes); drawn != nil || err != nil {
			return nil, drawn, err
		}
	}
	failure, c := b.failure, s.Zero()
	var rules *network.Evaluator
	for j := range s.N {
		if failure != nil {
			b = bound.forStart()
			b.process, b.mayDraw, b.mayRead = j, false, nothing
			if writes = b.writes(start.Set); b.Err != nil {
				return nil, nil, b.failure
			} else if start.Where.Tree != nil || slices.ContainsFunc(s.Vars, func(v network.Variable) bool { return v.Identifier }) {
				return nil, nil, failure
			}
		}
		if rules == nil || failure != nil {
			b.system.Nodes = b.Nodes
			rules = b.system.NewEvaluator()
		}
		for _, w := range writes {
			if rules.Value(w.When, c, j, nil) == 0 {
				continue
			}
			v, target, value := s.Vars[w.Var], s.Neighbour(j, w.Offset), rules.Value(w.Value, c, j, nil)
			if w.Linked {
				target = int(rules.Value(w.Process, c, j, nil))
			}
			if !v.Domain(target).Contains(value) {
				return nil, nil, input.Errorf(p.File, w.Line, "start %s, at %s: sets %s %s",
					name, p.FormatParams(bound.params), v.Name, s.Misfit(w.Var, target, value))
			}
			c[target*len(s.Vars)+w.Var] = value
		}
	}
	return c, nil, cmp.Or(s.CheckIdentifiers(c, "start "+name), s.CheckInvariant(c, "start "+name))
}

// drawnStart returns the start that makes the given writes, or nil if nothing in it is random.
func (b *binder) drawnStart(name string, writes []network.Write) (*network.DrawnStart, error) {
	p, s, start := b.protocol, b.system, b.protocol.NamedStarts[name]
	drawn := &network.DrawnStart{System: s, Uniform: make([]bool, len(s.Vars))}
	for i, v := range s.Vars {
		set := slices.ContainsFunc(writes, func(w network.Write) bool { return w.Var == i })
		drawn.Uniform[i] = !set && (v.Identifier || start.Where.Tree != nil)
	}
	if len(s.Draws) == 0 && start.Where.Tree == nil && !slices.Contains(drawn.Uniform, true) {
		return nil, nil
	}
	for _, w := range writes {
		switch {
		case w.Linked || w.Offset != 0:
			return nil, input.Errorf(p.File, w.Line, "start %s: a start that is drawn cannot write to a neighbour", name)
		case s.Vars[w.Var].Identifier && b.Traits[w.Value]&dag.Random != 0:
			return nil, input.Errorf(p.File, w.Line, "start %s: leave %s out, and it is drawn with distinct values", name, s.Vars[w.Var].Name)
		}
	}
	s.Rules = []network.Rule{{Name: "of start " + name, Line: start.Line, Guard: yes, Writes: writes}}
	b.mayRead, b.mayDraw = everything, false
	clear(b.uses)
	s.Invariant = b.And(b.test(start.Where, scope{}, dag.Local|dag.Random), b.test(p.Invariant, scope{}, dag.Local|dag.Random))
	if b.Err != nil {
		return nil, b.failure
	}
	s.InvariantName = fmt.Sprintf("the condition of start %s of %s at %s", name, p.Name, p.FormatParams(b.params))
	s.Nodes, s.Draws = b.Prune(s.Roots(), s.Draws)
	return drawn, nil
}
