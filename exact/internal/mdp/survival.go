package mdp

import (
	"context"
	"math"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/pmf"
)

const (
	// certain stands for a chance of 1. It is large, so that the errors of tiny chances do not underflow.
	certain = 0x1p400
	// negligible stands for a chance of 1e-330. Dropping it changes no chance above 1e-300 in its last digit.
	negligible = certain * 1e-330
)

// Survival returns the largest or smallest chance that a run costs more than each of some rising times,
// and a bound on their relative error. A policy may depend on the cost so far, and differs from time to time.
//
// The chances for time t at a state follow from those for t-cost at the states that it leads to. Steps that cost
// nothing tie the states of one time together, in a process of their own.
func (p *Process) Survival(
	ctx context.Context, goal Goal, times []uint64, limits markov.Limits,
) (chances []float64, bound float64, err error) {
	l, err := p.newLayers(ctx, goal, limits)
	if err != nil {
		return nil, 0, err
	}
	for t, steady := uint64(0), 0; len(chances) < len(times); t++ {
		own, err := l.advance()
		if bound += own; err != nil || math.IsInf(bound, 1) {
			return nil, bound, err
		}
		// Once every run is decided, the later times are all alike.
		if steady++; slices.ContainsFunc(l.history[0], func(x float64) bool { return x != 0 && x != certain }) ||
			!slices.Equal(l.history[0], l.history[1]) {
			steady = 0
		}
		for len(chances) < len(times) && (times[len(chances)] == t || steady >= len(l.history)) {
			chances = append(chances, min(pmf.Flush(p.Average(l.history[0])/certain), 1))
		}
	}
	return chances, bound + p.SumError(len(p.Start)), nil
}

// layers works out the chances of one time after another.
type layers struct {
	collapsed
	lost    []bool      // by state: the run never settles
	history [][]float64 // history[c] holds the chances of the time c before the latest
	// free has the steps that cost nothing. All others lead to one extra state, and pay what follows as a reward.
	free   *optimizer
	cyclic bool // the free steps have cycles through several states
	depth  int  // the most free steps in a row, where they have none
	widest int  // the most edges in one action
}

func (p *Process) newLayers(ctx context.Context, goal Goal, limits markov.Limits) (*layers, error) {
	c, err := p.collapse(ctx, slices.Repeat([]bool{true}, len(p.ends)))
	if err != nil {
		return nil, err
	}
	states, maxCost := len(p.Rows), uint32(1)
	l, free := &layers{collapsed: c, lost: make([]bool, states)}, c.derive(nil)
	for state := range uint32(states) {
		l.lost[state] = len(c.Rows[state]) == 0 && !c.Settled[state] || c.looping[state] && goal == Largest
		row := slices.Clone(c.Rows[state])
		for i, e := range row {
			if maxCost = max(maxCost, e.Cost); e.Cost > 0 || len(c.Rows[e.To]) == 0 || c.looping[e.To] && goal == Largest {
				row[i].To = uint32(states)
			}
		}
		free.addState(row, c.ends[c.first[state]:c.first[state+1]])
	}
	free.addState(nil, nil)
	room := limits.Numbers + 2*int64(states)
	if err := limit.Estimate("stored numbers", float64(maxCost)*float64(states), room); err != nil {
		return nil, err
	}
	for range maxCost + 1 { // before time 0 all runs are still to settle
		l.history = append(l.history, slices.Repeat([]float64{certain}, states))
	}
	if l.free, err = free.newOptimizer(ctx, goal, limits); err != nil {
		return nil, err
	}
	l.measure()
	return l, nil
}

// measure finds the shape of the free steps.
func (l *layers) measure() {
	components, depths := l.free.components, make([]int, len(l.free.Rows))
	l.cyclic = components.Len() < len(depths)
	for component := range components.Len() {
		state, depth := components.Members(component)[0], 0
		for _, e := range l.free.Rows[state] {
			depth = max(depth, depths[e.To]+1)
		}
		depths[state], l.depth = depth, max(l.depth, depth)
	}
	l.eachAction(func(_, _ uint32, edges []markov.Edge) { l.widest = max(l.widest, len(edges)) })
}

// advance works out the next time, and returns a bound on the relative error that it adds.
func (l *layers) advance() (bound float64, err error) {
	now := l.history[len(l.history)-1]
	copy(l.history[1:], l.history)
	l.history[0] = now
	l.eachAction(func(_, action uint32, edges []markov.Edge) {
		l.free.rewards[action] = markov.Expect(edges, func(e markov.Edge) float64 {
			if e.Cost > 0 {
				return l.history[e.Cost][e.To]
			} else if l.lost[e.To] {
				return certain
			}
			return 0
		})
	})
	if l.cyclic {
		bound, err = l.free.solve()
	} else {
		// One sweep is exact, and each value is a ratio of two sums of positive terms.
		bound, err = float64(l.depth)*2*(l.Slack+float64(l.widest+2)*markov.Unit), l.free.guess()
	}
	if err != nil || math.IsInf(bound, 1) {
		return bound, err
	}
	for state := range now {
		if now[state] = min(l.free.x[state], certain); l.lost[state] {
			now[state] = certain
		} else if now[state] < negligible {
			now[state] = 0
		}
	}
	return bound, l.free.spend(l.free.pass)
}
