package markov

import (
	"context"
	"math"
)

// Unbounded is the worst case of a state from which runs can be as costly as one likes, or never settle.
const Unbounded = math.MaxUint64

// Worst is the most that a run from each component can cost. Cycles that cost
// nothing leave it bounded, so it is the same for all states of a component.
type Worst struct {
	components *Components
	cost       []uint64
}

// Worst finds the longest paths between components.
func (s *Solver) Worst(ctx context.Context) (Worst, error) {
	w := Worst{s.Components, make([]uint64, s.Components.Len())}
	for component := range w.cost {
		if component%4096 == 0 && ctx.Err() != nil {
			break
		}
		var most uint64
		for _, state := range s.Components.Members(component) {
			if s.trapped(int(state)) {
				most = Unbounded
			}
			for _, e := range s.Rows[state] {
				switch {
				case int(s.Components.Of[e.To]) != component:
					most = max(most, w.Through(e.Cost, e.To))
				case e.Cost > 0:
					most = Unbounded
				}
			}
		}
		w.cost[component] = most
	}
	return w, ctx.Err()
}

// From returns the worst case from a state.
func (w Worst) From(state uint32) uint64 { return w.cost[w.components.Of[state]] }

// Through returns the worst case of a run that pays cost to reach a state.
func (w Worst) Through(cost, state uint32) uint64 {
	if rest := w.From(state); rest != Unbounded {
		return rest + uint64(cost)
	}
	return Unbounded
}

// Start returns the starting state with the largest worst case. A tie goes to the lowest component.
func (w Worst) Start(starts int) (worst uint32) {
	for state := range uint32(starts) {
		if w.From(state) > w.From(worst) || w.From(state) == w.From(worst) && w.components.Of[state] < w.components.Of[worst] {
			worst = state
		}
	}
	return worst
}
