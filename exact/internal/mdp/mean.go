package mdp

import (
	"context"
	"math"
	"slices"

	"example.org/settle/exact/internal/markov"
)

// Means is the optimal mean cost, with a policy that attains it from Start.
type Means struct {
	// Mean is the average over the starts, and Max the largest. Both are infinite if a run may not settle:
	// under some policy for the largest cost, and under every policy for the smallest.
	Mean, Max float64
	Error     float64 // bounds their relative errors
	Start     uint32  // a start whose mean is Max

	process *Process
	policy  []uint32
	// Where the mean is infinite: the states from which the policy never settles, and the way there.
	stalled []bool
	next    []uint32
}

// Action returns the transitions of the policy's action. It is empty where the state has none.
func (m *Means) Action(state uint32) []markov.Edge {
	if m.policy[state] == none {
		return nil
	}
	return m.process.edges(state, m.policy[state])
}

// Stalled reports whether the mean is infinite, and the policy never settles from the state.
func (m *Means) Stalled(state uint32) bool { return m.stalled != nil && m.stalled[state] }

// TowardsStall returns where the draws must lead for the policy to stall soonest. It returns false if they do not matter.
func (m *Means) TowardsStall(state uint32) (next uint32, matters bool) {
	if m.next == nil {
		return none, false
	}
	return m.next[state], m.next[state] != none
}

// Means finds the largest or smallest mean cost of settling.
func (p *Process) Means(ctx context.Context, goal Goal, limits markov.Limits) (*Means, error) {
	r := p.reverse()
	if goal == Largest {
		// Every state can be reached from a start, so one that can keep from settling makes the mean infinite.
		if stalled, stalling := r.avoiding(p.Settled); slices.Contains(stalled, true) {
			return r.endless(stalled, r.routesTo(stalled, anyAction), func(action uint32) bool { return stalling[action] }), nil
		}
		return p.finiteMeans(ctx, goal, limits)
	}
	sure, safe, err := r.surelySettling(ctx)
	if err != nil {
		return nil, err
	}
	if start := slices.Index(sure[:len(p.Start)], false); start >= 0 {
		// This policy settles unless it meets a state that cannot. So from that start it may meet one.
		hopeful := r.routesTo(p.Settled, anyAction)
		stalled := complement(hopeful.reaches)
		unlucky := r.routesTo(stalled, func(action uint32) bool { return hopeful.action[r.owner[action]] == action })
		m := r.endless(stalled, unlucky, anyAction)
		if sure[m.Start] {
			m.Start = uint32(start)
		}
		return m, nil
	}
	c, err := p.collapse(ctx, safe)
	if err != nil {
		return nil, err
	}
	m, err := c.finiteMeans(ctx, goal, limits)
	if err != nil {
		return nil, err
	}
	m.process, m.policy = p, c.expand(m.policy, r)
	return m, nil
}

// endless returns infinite means. Its policy follows the routes to the stalled states, and there takes actions that stay.
func (r *reverse) endless(stalled []bool, to routes, stays func(action uint32) bool) *Means {
	m := &Means{Mean: math.Inf(1), Max: math.Inf(1), process: r.Process, policy: to.action, stalled: stalled, next: to.next}
	for action, state := range slices.Backward(r.owner) {
		if stalled[state] && stays(uint32(action)) {
			m.policy[state] = uint32(action)
		}
	}
	start := slices.Index(stalled[:len(r.Start)], true)
	if start < 0 {
		start = slices.Index(to.reaches, true)
	}
	m.Start = uint32(start)
	return m
}

// finiteMeans solves a process that meets the conditions of an optimizer.
func (p *Process) finiteMeans(ctx context.Context, goal Goal, limits markov.Limits) (*Means, error) {
	o, err := p.newOptimizer(ctx, goal, limits)
	if err != nil {
		return nil, err
	}
	p.eachAction(func(_, action uint32, edges []markov.Edge) {
		o.rewards[action] = markov.Expect(edges, func(e markov.Edge) float64 { return float64(e.Cost) })
	})
	bound, err := o.solve()
	if err != nil {
		return nil, err
	}
	starts := o.x[:len(p.Start)]
	m := &Means{Mean: p.Average(o.x), Max: slices.Max(starts), process: p, policy: o.policy}
	m.Error, m.Start = bound+p.SumError(len(starts)), uint32(slices.Index(starts, m.Max))
	return m, nil
}
