package ring

import (
	"fmt"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// homeStart is the start that a protocol promises to be legitimate.
const homeStart = "home"

// Home returns the start named "home", or nil if the protocol has none.
func (s *System) Home() (Config, error) {
	if s.protocol == nil || s.protocol.starts[homeStart].line == 0 {
		return nil, nil
	}
	return s.namedStart(homeStart)
}

// namedStart runs a start's assignments at each process of the zero configuration.
func (s *System) namedStart(name string) (Config, error) {
	p, c := s.protocol, s.Zero()
	newBinder := func() *binder {
		b := p.newBinder(s.params)
		b.variables, b.tracks = s.slots, s.tracks
		return b
	}
	// Most starts can be read once for all processes. Those that need j fixed, as in prime(j), are read at each.
	b := newBinder()
	writes := b.writes(p.starts[name].set)
	valueAt := (&System{N: s.N, Nodes: b.nodes}).NewEvaluator().Value
	atEach := b.err != nil
	if atEach {
		b = newBinder()
		valueAt = func(id NodeID, _ Config, _ int, _ []int64) int64 { return b.nodes[id].Lo }
	}
	for j := range s.N {
		if atEach {
			b.atProcess(j)
			if writes = b.writes(p.starts[name].set); b.err != nil {
				return nil, b.failure
			}
		}
		for _, w := range writes {
			if valueAt(w.When, nil, j, nil) == 0 {
				continue
			}
			v, target, value := s.Vars[w.Var], s.Neighbour(j, w.Offset), valueAt(w.Value, nil, j, nil)
			if !v.Domain(target).Contains(value) {
				return nil, input.Errorf(p.File, w.Line, "start %s, at %s: sets %s to %d at process %d, outside its range %v",
					name, p.spell(s.params), v.Name, value, target, v.Domain(target))
			}
			c[target*len(s.Vars)+w.Var] = value
		}
	}
	return c, s.keeps(c, "start "+name)
}

func (s *System) keeps(c Config, what string) error {
	if s.NewEvaluator().Invariant(c) {
		return nil
	}
	if s.protocol == nil {
		return fmt.Errorf("%s breaks the invariant", what)
	}
	return fmt.Errorf("%s breaks the invariant of %s at %s: %s", what, s.protocol.Name, s.protocol.spell(s.params), s.protocol.invariant.text)
}

// Breach returns the mistake that a step, in which the given rules fired, leads out of the invariant.
func (s *System) Breach(rules []int, from, to Config) error {
	var names []string
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(rules))) {
		names = append(names, s.Rules[rule].Name)
	}
	step := fmt.Sprintf("rule %s: the step from '%s' to '%s'", strings.Join(names, " with "), s.FormatConfig(from), s.FormatConfig(to))
	return &input.Error{File: s.File, Line: s.Rules[slices.Min(rules)].Line, Err: s.keeps(to, step)}
}
