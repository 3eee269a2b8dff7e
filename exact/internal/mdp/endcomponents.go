package mdp

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
)

// EndComponents returns the largest sets of the given states in which a policy can move about for ever, whatever is
// drawn. They are those of the components that are listed. With probability 1, the states that an endless run
// comes back to lie in one end component (de Alfaro, Formal Verification of Probabilistic Systems, 1997).
func (p *Process) EndComponents(ctx context.Context, among []bool) (components *markov.Components, ends []int, err error) {
	states, actions := p.reverse().avoiding(complement(among))
	p.eachAction(func(state, action uint32, _ []markov.Edge) { actions[action] = actions[action] && states[state] })
	if actions, components, err = p.endComponents(ctx, actions); components == nil {
		return nil, nil, err
	}
	p.eachAction(func(state, action uint32, _ []markov.Edge) {
		if actions[action] {
			ends = append(ends, int(components.Of[state]))
		}
	})
	slices.Sort(ends)
	return components, slices.Compact(ends), nil
}

// endComponents drops those of some actions that leave their strongly connected component, until none does.
// It returns those left, and the components, which are nil if no action is left.
func (p *Process) endComponents(ctx context.Context, internal []bool) ([]bool, *markov.Components, error) {
	for slices.Contains(internal, true) {
		rows := make([][]markov.Edge, len(p.Rows))
		p.eachAction(func(state, action uint32, edges []markov.Edge) {
			if internal[action] {
				rows[state] = append(rows[state], edges...)
			}
		})
		components, err := markov.FindComponents(ctx, rows, len(rows))
		if err != nil {
			return nil, nil, err
		}
		dropped := false
		p.eachAction(func(state, action uint32, edges []markov.Edge) {
			leaves := func(e markov.Edge) bool { return components.Of[e.To] != components.Of[state] }
			if internal[action] && slices.ContainsFunc(edges, leaves) {
				internal[action], dropped = false, true
			}
		})
		if !dropped {
			return internal, components, nil
		}
	}
	return internal, nil, nil
}
