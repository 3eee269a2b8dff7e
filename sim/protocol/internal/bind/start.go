package bind

import (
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
func (b *binder) forStart() *binder {
	start := newBinder(b.protocol, b.params, b.system.Graph)
	start.variables, start.tracks, start.bounds, start.system.Vars = b.variables, b.tracks, b.bounds, b.system.Vars
	start.mayRead, start.mayDraw = identifiersOnly, true
	return start
}

// namedStart runs a start's assignments at each process of the zero configuration.
func (b *binder) namedStart(name string) (network.Config, *network.DrawnStart, error) {
	p, s, start := b.protocol, b.system, b.protocol.NamedStarts[name]
	// Most starts can be read once for all processes. Those that need j fixed, as in prime(j), are read at each.
	own := b.forStart()
	writes := own.writes(start.Set)
	if own.Err == nil {
		if err := own.checkIdentifiers(name, writes); err != nil {
			return nil, nil, err
		}
		if drawn, err := own.drawnStart(name, writes); drawn != nil || err != nil {
			return nil, drawn, err
		}
	}
	failure, c := own.failure, s.Zero()
	isIdentifier := func(v network.Variable) bool { return v.Identifier }
	var rules *network.Evaluator
	for j := range s.N {
		if failure != nil {
			own = b.forStart()
			own.process, own.mayDraw, own.mayRead = j, false, nothing
			if writes = own.writes(start.Set); own.Err != nil {
				return nil, nil, own.failure
			} else if start.Where.Tree != nil || slices.ContainsFunc(s.Vars, isIdentifier) {
				return nil, nil, failure
			}
		}
		if rules == nil || failure != nil {
			own.system.Nodes = own.Nodes
			rules = own.system.NewEvaluator()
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
					name, p.FormatParams(b.params), v.Name, s.Misfit(w.Var, target, value))
			}
			c[target*len(s.Vars)+w.Var] = value
		}
	}
	return c, nil, s.CheckInvariant(c, "start "+name)
}

// checkIdentifiers checks that the identifiers that a start sets are fixed and distinct, and that it does not read them.
func (b *binder) checkIdentifiers(name string, writes []network.Write) error {
	s := b.system
	s.Nodes = b.Nodes
	c, rules := s.Zero(), s.NewEvaluator()
	for _, w := range writes {
		if !s.Vars[w.Var].Identifier {
			continue
		}
		id := s.Vars[w.Var].Name
		switch {
		case (b.Traits[w.When]|b.Traits[w.Value])&dag.Random != 0 || w.Linked || w.Offset != 0 ||
			slices.ContainsFunc(s.Needs(w.Reads()...), b.isIdentifier):
			return input.Errorf(s.File, w.Line, "start %s: set %s from j, or leave it out, and it is drawn with "+
				"distinct values", name, id)
		case slices.ContainsFunc(s.Nodes, func(n network.Node) bool { return n.Op.IsRead() && n.Ref == w.Var }):
			return input.Errorf(s.File, w.Line, "start %s both sets and reads %s; name its value in [define], and "+
				"read that", name, id)
		}
		for j := range s.N {
			if rules.Value(w.When, c, j, nil) != 0 {
				c[j*len(s.Vars)+w.Var] = rules.Value(w.Value, c, j, nil)
			}
		}
	}
	return s.CheckIdentifiers(c, "start "+name)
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
		if w.Linked || w.Offset != 0 {
			return nil, input.Errorf(p.File, w.Line, "start %s: a start that is drawn cannot write to a neighbour", name)
		}
	}
	s.Rules = []network.Rule{{Name: "of start " + name, Line: start.Line, Guard: yes, Writes: writes}}
	b.mayRead, b.mayDraw = everything, false
	clear(b.uses)
	where := b.test(start.Where, scope{}, dag.Local|dag.Random)
	s.Invariant = b.And(where, b.test(p.Invariant, scope{}, dag.Local|dag.Random))
	if b.Err != nil {
		return nil, b.failure
	}
	s.InvariantName = fmt.Sprintf("the condition of start %s of %s at %s", name, p.Name, p.FormatParams(b.params))
	s.Nodes, s.Draws = b.Prune(s.Roots(), s.Draws)
	return drawn, nil
}
