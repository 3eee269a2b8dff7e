package mdp

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
)

// collapsed is a process without its free end components. Those are the largest sets of states
// in which a policy can move about for ever at no cost. One member of each, its leader, takes over the actions
// that lead out or cost something, and the others lead to it. So a run that never ends has no bound on its cost.
type collapsed struct {
	*Process
	origin   []uint32 // by action: the one of the first process that it stands for, or none
	internal []bool   // by action of the first process: it is free, and stays in an end component
	looping  []bool   // by state: it is in an end component
}

// freeEndComponents is endComponents for those of the allowed actions that cost nothing.
func (p *Process) freeEndComponents(ctx context.Context, allowed []bool) ([]bool, *markov.Components, error) {
	internal := make([]bool, len(p.ends))
	p.eachAction(func(_, action uint32, edges []markov.Edge) {
		internal[action] = allowed[action] && !slices.ContainsFunc(edges, func(e markov.Edge) bool { return e.Cost > 0 })
	})
	return p.endComponents(ctx, internal)
}

// collapse keeps only the allowed actions, and collapses the free end components that they form.
func (p *Process) collapse(ctx context.Context, allowed []bool) (c collapsed, err error) {
	internal, components, err := p.freeEndComponents(ctx, allowed)
	if err != nil {
		return c, err
	}
	c = collapsed{Process: p, internal: internal, looping: make([]bool, len(p.Rows))}
	if components == nil && !slices.Contains(allowed, false) {
		return c, nil
	}
	group := func(state uint32) []uint32 {
		if components == nil {
			return []uint32{state}
		}
		return components.Members(int(components.Of[state]))
	}
	c.Process, c.origin = p.derive(p.Settled), []uint32{}
	var ends []uint32
	for state := range uint32(len(p.Rows)) {
		c.looping[state] = slices.Contains(internal[p.first[state]:p.first[state+1]], true)
		if leader := group(state)[0]; leader != state {
			c.addState([]markov.Edge{{To: leader, Chance: 1}}, []uint32{1})
			c.origin = append(c.origin, none)
			continue
		}
		var row []markov.Edge
		ends = ends[:0]
		for _, member := range group(state) {
			for action := p.first[member]; action < p.first[member+1]; action++ {
				if !allowed[action] || internal[action] {
					continue
				}
				for _, e := range p.edges(member, action) {
					e.To = group(e.To)[0]
					row = append(row, e)
				}
				ends, c.origin = append(ends, uint32(len(row))), append(c.origin, action)
			}
		}
		c.addState(row, ends)
	}
	return c, nil
}

// expand turns a policy of the collapsed process into one of the first. In an end component,
// it makes for the state whose action the leader took.
func (c collapsed) expand(policy []uint32, first *reverse) []uint32 {
	if c.origin == nil {
		return policy
	}
	taken := slices.Clone(c.internal)
	for _, action := range policy {
		if action != none && c.origin[action] != none {
			taken[c.origin[action]] = true
		}
	}
	return first.routesTo(first.Settled, func(action uint32) bool { return taken[action] }).action
}
