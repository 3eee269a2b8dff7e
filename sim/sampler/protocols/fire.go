package protocols

import (
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// firing is what one process's rules do.
type firing struct {
	cells         []lanes.Cell // those that it may change
	before, after map[lanes.Cell]lanes.Bit
	moved         lanes.Bit
	cost          lanes.Word // 0 unless the measure is a cost
	outOfRange    lanes.Bit
}

// over returns a reader of the cells after the firing, given one of those before.
func (f *firing) over(before func(lanes.Cell) lanes.Bit) func(lanes.Cell) lanes.Bit {
	return func(at lanes.Cell) lanes.Bit {
		if bit, written := f.after[at]; written {
			return bit
		}
		return before(at)
	}
}

// target is a variable of the process some way to the right.
type target struct{ variable, offset int }

// assignment is a value and when it is written. Those of one target exclude each other.
type assignment struct {
	value network.NodeID
	when  lanes.Bit
}

// fire applies the first enabled rule in the acting lanes, where the process must be privileged.
func (g *gateBuilder) fire(acting lanes.Bit) *firing {
	c, f := g.c, &firing{before: map[lanes.Cell]lanes.Bit{}, after: map[lanes.Cell]lanes.Bit{}}
	f.cost = lanes.Constant(0)
	var targets []target
	assignments := map[target][]assignment{}
	for r, rule := range g.System.Rules {
		fires := acting
		if r < len(g.System.Rules)-1 {
			guard := g.holds(rule.Guard, 0)
			fires, acting = c.And(acting, guard), c.And(acting, guard.Not())
		}
		if g.Measure.IsCost() {
			f.cost = c.Select(fires, g.value(g.System.Costs[r], 0), f.cost)
		}
		overwritten := map[target]lanes.Bit{}
		for _, w := range slices.Backward(rule.Writes) {
			for _, receiver := range g.receivers(w) {
				to, asked := target{w.Var, receiver.slot}, c.And(g.holds(w.When, 0), receiver.when)
				if !w.InRange {
					f.outOfRange = c.Or(f.outOfRange, c.And(fires, asked, g.inDomain(w, to.offset).Not()))
				}
				if assignments[to] == nil {
					targets = append(targets, to)
				}
				assignments[to] = g.assign(assignments[to], w.Value, c.And(fires, asked, overwritten[to].Not()))
				overwritten[to] = c.Or(overwritten[to], asked)
			}
		}
	}
	for _, to := range targets {
		bounds := g.System.Vars[to.variable].Bounds()
		old := g.stored(to.variable, to.offset)
		word := old
		for _, a := range assignments[to] {
			word = c.Select(a.when, c.Sub(g.value(a.value, 0), lanes.Constant(bounds.Lo)).Within(0, old.Hi), word)
		}
		for i, column := range g.state[to.variable] {
			cell := lanes.Cell{Column: column, Offset: to.offset}
			f.cells, f.before[cell], f.after[cell] = append(f.cells, cell), old.Bit(i), word.Bit(i)
			f.moved = c.Or(f.moved, c.Xor(old.Bit(i), word.Bit(i)))
		}
	}
	return f
}

// receivers returns the processes that a write may go to.
func (g *gateBuilder) receivers(w network.Write) []option {
	if w.Linked {
		return g.options(w.Process)
	}
	return []option{{lanes.True, g.shifted(w.Offset)}}
}

// assign adds an assignment, joined to one of the same value if there is one.
func (g *gateBuilder) assign(list []assignment, value network.NodeID, when lanes.Bit) []assignment {
	for i := range list {
		if list[i].value == value {
			list[i].when = g.c.Or(list[i].when, when)
			return list
		}
	}
	return append(list, assignment{value, when})
}

// inDomain returns whether the value of a write is in its variable's domain.
func (g *gateBuilder) inDomain(w network.Write, offset int) lanes.Bit {
	c, value := g.c, g.value(w.Value, 0)
	return g.byDomain(g.System.Vars[w.Var], offset, func(domain network.Domain) lanes.Word {
		inside := lanes.False
		for _, span := range domain {
			inside = c.Or(inside,
				c.Or(c.Less(value, lanes.Constant(span.Lo)), c.Less(lanes.Constant(span.Hi), value)).Not())
		}
		return inside.Word()
	}).Bit(0)
}
