package bind

import (
	"cmp"

	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
	"example.org/settle/sim/protocol/internal/rulefile"
	"example.org/settle/sim/topology"
)

// properties binds the properties of a protocol, each with nodes of its own.
func properties(p *rulefile.Protocol, params rulefile.Params, g *topology.Graph) (all []network.Property, err error) {
	for _, stated := range p.Properties {
		b := newBinder(p, params, g)
		b.declare()
		b.mayRead, b.mayDraw = everything, true
		condition := b.test(stated.Condition, scope{}, dag.Random)
		if b.Err != nil {
			return nil, cmp.Or[error](b.failure, &input.Error{File: p.File, Err: b.Err})
		}
		bound := network.Property{Name: stated.Name, Kind: stated.Kind, System: b.system, Condition: condition,
			OfEach: b.Traits[condition]&dag.Local != 0}
		b.system.Nodes, _ = b.Prune(append(b.system.Roots(), &bound.Condition), nil)
		all = append(all, bound)
	}
	return all, nil
}
