package mdp

import (
	"math"
	"slices"

	"example.org/settle/exact/internal/markov"
)

// prove bounds how much better than x any policy can do, relative to x. The bound may be infinite.
//
// Suppose that a vector e, which is 0 where runs end, has gain + Σ chance·(e[to] - e[state]) ≤ 0 for every action.
// Summed along a run, this shows that no policy that ends the run beats x + d by more than e. The expected sum
// of twice the gains, under the policy that makes it largest, is such a vector. That policy is found
// by a second policy iteration, whose last pass checks the inequality at every action, rounding included.
func (o *optimizer) prove() (bound float64, err error) {
	// spare, times a value, is room for the rounding in e itself.
	const spare = 0x1p-74
	rival, e := slices.Clone(o.policy), make([]float64, len(o.x))
	failed, err := o.tryMultiple(e)
	if err != nil {
		return 0, err
	}
	for round := 0; failed; round++ {
		chain, err := o.follow(rival)
		if chain == nil || round == mostRounds {
			return math.Inf(1), err
		}
		before := slices.Clone(rival)
		_, err = o.totals(chain, e, func(state uint32) float64 {
			gain, rounding := o.gain(state, rival[state])
			return 2*max(gain+rounding, 0) + spare*o.x[state]*leaving(state, o.edges(state, rival[state]))
		})
		if err == nil {
			failed, err = o.changeStates(func(state uint32) bool { return o.breaks(state, e, rival) })
		}
		if err != nil || failed && slices.Equal(rival, before) {
			return math.Inf(1), err
		}
	}
	for state, x := range o.x {
		if gap := e[state] + math.Abs(o.d[state]); gap > 0 {
			bound = max(bound, gap/max(x-gap, 0))
		}
	}
	return bound, nil
}

// tryMultiple sets e to a small multiple of x, and reports whether that fails the inequality. It seldom does
// where every action has a reward, since x falls by that reward along an action that is as good as the best.
func (o *optimizer) tryMultiple(e []float64) (failed bool, err error) {
	share := markov.Unit
	o.eachAction(func(state, action uint32, _ []markov.Edge) {
		if gain, rounding := o.gain(state, action); gain+rounding > share*o.rewards[action] {
			share = (gain + rounding) / o.rewards[action]
		}
	})
	if 2*share > goodEnough {
		return true, nil
	}
	for state, x := range o.x {
		e[state] = 2 * share * x
	}
	unused := make([]uint32, len(e))
	return o.changeStates(func(state uint32) bool { return o.breaks(state, e, unused) })
}

// breaks reports whether an action of the state breaks the inequality, and gives the rival the one that does so most.
func (o *optimizer) breaks(state uint32, e []float64, rival []uint32) (broken bool) {
	most := 0.0
	for action := o.first[state]; action < o.first[state+1]; action++ {
		edges := o.edges(state, action)
		gain, rounding := o.gain(state, action)
		change, size := drift(state, edges, e)
		if excess := gain + change + (rounding + size*o.driftError(edges)); !(excess <= most) {
			most, rival[state], broken = excess, action, true
		}
	}
	return broken
}
