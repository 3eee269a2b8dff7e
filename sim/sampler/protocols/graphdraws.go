package protocols

import (
	"math/bits"
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// A failed draw voids its step. That leaves the law as it is, so long as the chance of failing depends on nothing
// but the configuration: neither on who is chosen, nor on the value of any draw.

// drawAtProcess makes a process's own draws, for a step in which several fire. Those that a state sizes are made as
// gates ask for them, and clear ok where they fail.
func (g *gateBuilder) drawAtProcess() (ok *lanes.Bit) {
	s, c := g.System, g.c
	ok = new(g.draw(s.N))
	g.below = func(n network.Node, bound lanes.Word) lanes.Word {
		if slices.ContainsFunc(s.Needs(n.A), func(id network.NodeID) bool {
			return s.Nodes[id].Op == network.OpDraw || s.Nodes[id].Op == network.OpBelow
		}) {
			g.unfit = true // its failure would depend on another draw
		}
		// A try fails less than half the time, so at worst one step in four is void.
		value, drawn := c.Below(bound, bits.Len(uint(4*s.N*len(s.Draws))))
		empty := c.Less(bound, lanes.Constant(1))
		*ok = c.And(*ok, c.Or(drawn, empty))
		return c.Select(empty, lanes.Constant(0), value)
	}
	return ok
}

// sharedDraws are made once a step and read at every process, since only one of those fires.
// A draw that a state sizes is made for each size.
type sharedDraws struct {
	fixed [][]lanes.Plane   // by draw
	sized [][][]lanes.Plane // by draw and size less 2
}

func (b *batchLayout) newSharedDraws() *sharedDraws {
	d := &sharedDraws{sized: make([][][]lanes.Plane, len(b.System.Draws))}
	for _, draw := range b.System.Draws {
		d.fixed = append(d.fixed, b.layout.Planes(lanes.BitsFor(0, draw.Size-1)))
	}
	return d
}

// offer lets a circuit read the draws.
func (d *sharedDraws) offer(g *gateBuilder) {
	c := g.c
	for i, planes := range d.fixed {
		g.draws = append(g.draws, c.LoadWord(planes, 0, g.System.Draws[i].Size-1))
	}
	g.below = func(n network.Node, bound lanes.Word) lanes.Word {
		value := lanes.Constant(0)
		for size := int64(2); size <= bound.Hi && !g.layout.Overfull(); size++ {
			if int(size-2) == len(d.sized[n.Ref]) {
				d.sized[n.Ref] = append(d.sized[n.Ref], g.layout.Planes(lanes.BitsFor(0, size-1)))
			}
			value = c.Select(c.Equal(bound, lanes.Constant(size)), c.LoadWord(d.sized[n.Ref][size-2], 0, size-1), value)
		}
		return value
	}
}

// make draws all that circuits have read, and returns whether no draw failed.
func (d *sharedDraws) make(g *gateBuilder) lanes.Bit {
	c, ok := g.c, g.draw(1)
	for i, sizes := range d.sized {
		c.StoreWord(d.fixed[i], g.draws[i])
		// Only one size is used, so they may share bits: an even size adds a fair bit to the draw of its half.
		values := []lanes.Word{1: lanes.Constant(0)}
		for _, planes := range sizes {
			size, drawn := len(values), lanes.True
			var value lanes.Word
			if size%2 == 0 {
				value = c.Add(c.Mul(values[size/2], lanes.Constant(2)), c.Random().Word())
			} else {
				value, drawn = c.Uniform(int64(size), int64(sampling.VoidOdds*len(sizes)*len(d.sized)/2))
			}
			c.StoreWord(planes, value)
			values, ok = append(values, value), c.And(ok, drawn)
		}
	}
	return ok
}
