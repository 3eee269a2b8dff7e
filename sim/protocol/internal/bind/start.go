package bind

import (
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// HomeStart is the start that a protocol promises to be legitimate.
const HomeStart = "home"

// Starts builds the start of the given name.
type Starts func(name string) (network.Config, error)

// namedStart runs a start's assignments at each process of the zero configuration.
func (bound *binder) namedStart(name string) (network.Config, error) {
	p, s, c := bound.protocol, bound.system, bound.system.Zero()
	fresh := func() *binder {
		b := newBinder(p, bound.params)
		b.variables, b.tracks = bound.variables, bound.tracks
		return b
	}
	// Most starts can be read once for all processes. Those that need j fixed, as in prime(j), are read at each.
	b := fresh()
	writes := b.writes(p.NamedStarts[name].Set)
	valueAt := (&network.System{N: s.N, Nodes: b.Nodes}).NewEvaluator().Value
	atEach := b.Err != nil
	if atEach {
		b = fresh()
		valueAt = func(id network.NodeID, _ network.Config, _ int, _ []int64) int64 { return b.Nodes[id].Lo }
	}
	for j := range s.N {
		if atEach {
			b.atProcess(j)
			if writes = b.writes(p.NamedStarts[name].Set); b.Err != nil {
				return nil, b.failure
			}
		}
		for _, w := range writes {
			if valueAt(w.When, nil, j, nil) == 0 {
				continue
			}
			v, target, value := s.Vars[w.Var], s.Neighbour(j, w.Offset), valueAt(w.Value, nil, j, nil)
			if !v.Domain(target).Contains(value) {
				return nil, input.Errorf(p.File, w.Line,
					"start %s, at %s: sets %s to %d at process %d, outside its range %v",
					name, p.FormatParams(bound.params), v.Name, value, target, v.Domain(target))
			}
			c[target*len(s.Vars)+w.Var] = value
		}
	}
	return c, s.CheckInvariant(c, "start "+name)
}
