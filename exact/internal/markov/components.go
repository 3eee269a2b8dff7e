package markov

import (
	"context"
	"math"
	"slices"
)

// Components are the strongly connected components of the states that a graph's
// roots can reach. Every edge leads to the same component or a lower one.
type Components struct {
	Of      []int32 // by state; Unreached where no root leads to it
	members []uint32
	ends    []uint32 // of each component in members
}

// Unreached is the component of a state that no root leads to.
const Unreached = -1

// Len returns the number of components.
func (c *Components) Len() int { return len(c.ends) - 1 }

// Members returns the states of a component, each after most of those that it leads to.
func (c *Components) Members(component int) []uint32 {
	return c.members[c.ends[component]:c.ends[component+1]]
}

// FindComponents runs Tarjan's algorithm from the states 0 to roots-1.
func FindComponents(ctx context.Context, rows [][]Edge, roots int) (*Components, error) {
	c := &Components{Of: slices.Repeat([]int32{Unreached}, len(rows)), members: make([]uint32, 0, len(rows)), ends: []uint32{0}}
	const unseen, placed = 0, math.MaxUint32
	low := make([]uint32, len(rows)) // the lowest visit number known to be reachable
	type call struct{ state, edge, number uint32 }
	var calls []call
	var waiting []uint32 // searched to the end, but not yet placed
	var visits uint32
	visit := func(state uint32) {
		visits++
		low[state] = visits
		calls = append(calls, call{state, 0, visits})
	}
	for root := range uint32(roots) {
		if low[root] == unseen {
			visit(root)
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			state, row := top.state, rows[top.state]
			for ; int(top.edge) < len(row) && low[row[top.edge].To] != unseen; top.edge++ {
				low[state] = min(low[state], low[row[top.edge].To])
			}
			if visits%4096 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if int(top.edge) < len(row) {
				visit(row[top.edge].To)
				continue
			}
			calls, waiting = calls[:len(calls)-1], append(waiting, state)
			if low[state] != top.number {
				continue
			}
			first := len(waiting)
			for first > 0 && low[waiting[first-1]] >= top.number {
				first--
				low[waiting[first]], c.Of[waiting[first]] = placed, int32(c.Len())
			}
			c.members, waiting = append(c.members, waiting[first:]...), waiting[:first]
			c.ends = append(c.ends, uint32(len(c.members)))
		}
	}
	return c, nil
}

// Shape says what the edges of a component do.
type Shape struct {
	Open   bool // some edge leaves it
	Cyclic bool // some edge stays in it
}

// Shape returns the shape of a component of the graph with the given rows.
func (c *Components) Shape(rows [][]Edge, component int) (shape Shape) {
	for _, state := range c.Members(component) {
		for _, e := range rows[state] {
			if int(c.Of[e.To]) == component {
				shape.Cyclic = true
			} else {
				shape.Open = true
			}
			if shape.Open && shape.Cyclic {
				return shape
			}
		}
	}
	return shape
}
