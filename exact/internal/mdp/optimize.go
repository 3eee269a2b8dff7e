package mdp

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/parallel"
)

// optimizer finds the policy with the largest or smallest expected sum of rewards, by policy iteration.
// A state with no actions ends the run. For the largest sum, every policy must end it with probability 1.
// For the smallest, some policy must, and the others must have an infinite sum.
type optimizer struct {
	*Process
	ctx        context.Context
	goal       Goal
	limits     markov.Limits
	spent      int64 // of limits.Work
	pass       int64 // the work of reading every action once
	ended      []bool
	components *markov.Components
	rewards    []float64 // by action, each as exact as a sum over its edges

	policy []uint32 // by state: an action, or none
	// The policy's values are x + d. The correction d is 0 unless the last bits of x are too coarse.
	x, d []float64
}

func (p *Process) newOptimizer(ctx context.Context, goal Goal, limits markov.Limits) (o *optimizer, err error) {
	states := len(p.Rows)
	o = &optimizer{
		Process: p, ctx: ctx, goal: goal, limits: limits, pass: int64(p.Transitions() + states),
		ended: make([]bool, states), rewards: make([]float64, len(p.ends)),
		policy: slices.Repeat([]uint32{none}, states), x: make([]float64, states), d: make([]float64, states),
	}
	for state, row := range p.Rows {
		o.ended[state] = len(row) == 0
	}
	o.components, err = markov.FindComponents(ctx, p.Rows, states)
	return o, err
}

// spend counts arithmetic steps against the limit.
func (o *optimizer) spend(work int64) error {
	if o.spent += work; o.spent > o.limits.Work {
		return limit.Passed("arithmetic steps", o.limits.Work)
	}
	return o.ctx.Err()
}

// goodEnough is the proved error at which no more digits are sought.
const goodEnough = 2e-11

// solve sets x to the optimal values, and returns a bound on their relative error, which may be infinite.
func (o *optimizer) solve() (bound float64, err error) {
	if err := o.guess(); err != nil {
		return 0, err
	}
	for _, refined := range []bool{false, true} {
		if bound, err = o.iterate(refined); err != nil || math.IsInf(bound, 1) || !o.hasChoice() {
			break
		}
		var gap float64
		gap, err = o.prove()
		if bound = max(bound, gap); err != nil || bound <= goodEnough {
			break
		}
	}
	return bound, err
}

func (o *optimizer) hasChoice() bool {
	for state := range o.Rows {
		if o.first[state+1]-o.first[state] > 1 {
			return true
		}
	}
	return false
}

// guess finds a first policy by Gauss-Seidel value iteration, one component after another.
// Where there are no cycles it is optimal. Nothing that is proved rests on it.
func (o *optimizer) guess() error {
	const mostSweeps, tolerance = 100, 1e-6
	clear(o.x)
	cyclic := false
	for component := range o.components.Len() {
		states := o.components.Members(component)
		cyclic = cyclic || len(states) > 1
		for sweeps, moving := 0, true; moving && sweeps < mostSweeps; sweeps++ {
			work := 0
			moving = false
			for _, state := range states {
				before := o.x[state]
				o.takeBest(state)
				moving = moving || len(states) > 1 && o.x[state]-before > tolerance*o.x[state]
				work += len(o.Rows[state])
			}
			if err := o.spend(int64(work)); err != nil {
				return err
			}
		}
	}
	if o.goal == Smallest && cyclic {
		o.makeEnding()
	}
	return nil
}

// takeBest gives a state the action that looks best by x, and its value. An action is repeated until it leads out.
func (o *optimizer) takeBest(state uint32) {
	best := math.Inf(-1)
	for action := o.first[state]; action < o.first[state+1]; action++ {
		sum, out := o.rewards[action], 0.0
		for _, e := range o.edges(state, action) {
			if e.To != state {
				sum, out = sum+e.Chance*o.x[e.To], out+e.Chance
			}
		}
		if value := sum / out; out > 0 && float64(o.goal)*value > best {
			best, o.x[state], o.policy[state] = float64(o.goal)*value, value, action
		}
	}
}

// makeEnding changes the policy wherever it can never end the run.
func (o *optimizer) makeEnding() {
	r := o.reverse()
	ending := r.routesTo(o.ended, func(action uint32) bool { return o.policy[r.owner[action]] == action }).reaches
	for state, action := range r.routesTo(ending, anyAction).action {
		if action != none {
			o.policy[state] = action
		}
	}
}

// mostRounds stops a policy iteration that rounding keeps going.
const mostRounds = 1000

// iterate improves the policy until no action looks better. It returns a bound on the relative error of x
// as the policy's values.
func (o *optimizer) iterate(refined bool) (bound float64, err error) {
	noise := 0x1p-44 // of a value: gains below it may come from rounding
	if refined {
		noise = 0x1p-74
	}
	for round, changed := 0, true; changed; round++ {
		chain, err := o.follow(o.policy)
		if chain == nil || round == mostRounds {
			return math.Inf(1), err
		}
		clear(o.d)
		bound, err = o.totals(chain, o.x, func(state uint32) float64 { return o.rewards[o.policy[state]] })
		for i := 0; err == nil && refined && i < 2; i++ {
			err = o.refine(chain)
		}
		if err == nil {
			changed, err = o.changeStates(func(state uint32) bool { return o.improve(state, noise) })
		}
		if err != nil {
			return 0, err
		}
	}
	return bound + o.SumError(math.MaxInt), nil
}

// follow returns the solver of a policy's chain, or nil if some run under it never ends.
func (o *optimizer) follow(policy []uint32) (*markov.Solver, error) {
	states := len(o.Rows)
	// Every state is a root of the search for components; the start is not read otherwise.
	chain := &markov.Chain{Rows: make([][]markov.Edge, states), Settled: o.ended, Start: o.x, Slack: o.Slack}
	for state, action := range policy {
		if action != none {
			chain.Rows[state] = o.edges(uint32(state), action)
		}
	}
	solver, err := markov.NewSolver(o.ctx, chain, o.limits)
	if err != nil || !solver.SurelySettles() {
		return nil, err
	}
	return solver, nil
}

// totals sets sums to the expected sums of a reward along a chain, and returns a bound on the error that it adds.
func (o *optimizer) totals(chain *markov.Solver, sums []float64, reward func(state uint32) float64) (float64, error) {
	for state := range sums {
		if sums[state] = 0; !o.ended[state] {
			sums[state] = reward(uint32(state))
		}
	}
	bound, work, err := chain.Totals(o.ctx, sums)
	if err != nil {
		return 0, err
	}
	return bound, o.spend(work + o.pass)
}

// refine adds to d the solution for the policy's residual, whose positive and negative parts are solved apart.
func (o *optimizer) refine(chain *markov.Solver) error {
	up, down := make([]float64, len(o.x)), make([]float64, len(o.x))
	for i, part := range [][]float64{up, down} {
		_, err := o.totals(chain, part, func(state uint32) float64 {
			gain, _ := o.gain(state, o.policy[state])
			return max(float64(1-2*i)*float64(o.goal)*gain, 0)
		})
		if err != nil {
			return err
		}
	}
	for state := range o.d {
		o.d[state] += up[state] - down[state]
	}
	return nil
}

// changeStates calls change for every state that has actions, and reports whether any call returned true.
func (o *optimizer) changeStates(change func(state uint32) bool) (bool, error) {
	var changed atomic.Bool
	err := parallel.Ranges(o.ctx, o.limits.Workers, len(o.Rows), 4096, func(_, lo, hi int) error {
		for state := lo; state < hi; state++ {
			if !o.ended[state] && change(uint32(state)) {
				changed.Store(true)
			}
		}
		return nil
	})
	return changed.Load(), err
}

// improve moves a state to the action with the largest gain, if that is clearly above the present one's.
func (o *optimizer) improve(state uint32, noise float64) bool {
	present := o.policy[state]
	best, rounding := o.gain(state, present)
	best = math.Abs(best) + rounding
	for action := o.first[state]; action < o.first[state+1]; action++ {
		if gain, rounding := o.gain(state, action); gain > best {
			if gain -= rounding + noise*o.x[state]*leaving(state, o.edges(state, action)); gain > best {
				best, o.policy[state] = gain, action
			}
		}
	}
	return o.policy[state] != present
}

// gain returns how much nearer the goal one use of an action comes than the values y = x + d promise:
// ±(reward + Σ chance·(y[to] - y[state])). It also returns a bound on its error.
func (o *optimizer) gain(state, action uint32) (gain, rounding float64) {
	edges := o.edges(state, action)
	coarse, coarseSize := drift(state, edges, o.x)
	fine, fineSize := drift(state, edges, o.d)
	reward := o.rewards[action]
	return float64(o.goal) * (reward + coarse + fine), (reward + coarseSize + fineSize) * o.driftError(edges)
}

// drift returns Σ chance·(y[to] - y[state]), and the sum of its terms' sizes. It subtracts before it multiplies,
// so the error in a chance scales a difference and not y itself.
func drift(state uint32, edges []markov.Edge, y []float64) (sum, size float64) {
	for _, e := range edges {
		term := e.Chance * (y[e.To] - y[state])
		sum, size = sum+term, size+math.Abs(term)
	}
	return sum, size
}

// driftError bounds the error of a drift and of a few additions to it, relative to the size of the terms.
func (o *optimizer) driftError(edges []markov.Edge) float64 {
	return 1.001 * (o.Slack + float64(len(edges)+8)*markov.Unit)
}
