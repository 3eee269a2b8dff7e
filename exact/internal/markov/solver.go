package markov

import (
	"cmp"
	"context"
	"math"

	"example.org/settle/exact/internal/limit"
)

// Limits bound a solver's work.
type Limits struct {
	Workers int
	Work    int64 // arithmetic steps for all its linear systems, a step being one edge read
	Numbers int64 // memory that it may use besides the chain, in units of one edge
}

// Solver solves systems x = b + P·x, with b ≥ 0, one component after another.
// It never forms 1 - P(i → i): a loop is dropped and the rest of its row rescaled.
type Solver struct {
	*Chain
	Components *Components
	limits     Limits
	spent      int64 // of limits.Work
	stored     int64 // of limits.Numbers

	// Each row is ordered as edges to the rest of its component, exits, and loops.
	inner, moving []uint32  // by state: the number of the first kind, and of the first two
	leave         []float64 // by state: the chance of the first two
	open          []bool    // by component: it has an exit

	factors map[int]*factors // by component, once eliminated
	failed  map[int]int64    // by component: an allowance that was too little to eliminate it
	errors  []float64        // by component: the relative error of the solution under way
	spare   [][]float64      // vectors for iteration, by state
}

// NewSolver finds the chain's components and orders its rows.
func NewSolver(ctx context.Context, c *Chain, limits Limits) (*Solver, error) {
	components, err := FindComponents(ctx, c.Rows, len(c.Start))
	if err != nil {
		return nil, err
	}
	states := len(c.Rows)
	s := &Solver{
		Chain: c, Components: components, limits: limits, factors: map[int]*factors{}, failed: map[int]int64{},
		inner: make([]uint32, states), moving: make([]uint32, states), leave: make([]float64, states),
		open: make([]bool, components.Len()), errors: make([]float64, components.Len()),
	}
	err = c.eachState(ctx, limits.Workers, func(state int) {
		row, own := c.Rows[state], components.Of[state]
		moving := partition(row, func(e Edge) bool { return int(e.To) != state })
		inner := partition(moving, func(e Edge) bool { return components.Of[e.To] == own })
		s.inner[state], s.moving[state], s.leave[state] = uint32(len(inner)), uint32(len(moving)), mass(moving)
	})
	for state, component := range components.Of {
		if s.inner[state] < s.moving[state] {
			s.open[component] = true
		}
	}
	return s, err
}

// partition moves the edges that satisfy first to the front, and returns them.
func partition(edges []Edge, first func(Edge) bool) []Edge {
	count := 0
	for i, e := range edges {
		if first(e) {
			edges[i], edges[count] = edges[count], e
			count++
		}
	}
	return edges[:count]
}

func (s *Solver) innerEdges(state uint32) []Edge { return s.Rows[state][:s.inner[state]] }

func (s *Solver) exits(state uint32) []Edge { return s.Rows[state][s.inner[state]:s.moving[state]] }

// trapped reports whether the state is in a component with no exit, and not settled.
func (s *Solver) trapped(state int) bool { return !s.open[s.Components.Of[state]] && !s.Settled[state] }

// rowError bounds the relative error of (b + Σ chance·x[to]) / leave as computed.
func (s *Solver) rowError(state uint32) float64 { return 2*s.sumError(int(s.moving[state])) + 3*Unit }

// solve overwrites b with x, and returns a bound on the relative error that
// solving adds to that of b. In a component with no exit, x is b.
//
// A component's solution is a positive linear function of b and of the values
// past its exits, so it inherits their largest relative error and adds its own.
func (s *Solver) solve(ctx context.Context, b []float64) (float64, error) {
	worst := 0.0
	for component, open := range s.open {
		if component%4096 == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if !open {
			continue
		}
		members := s.Components.Members(component)
		var inherited, own, largest float64
		for _, state := range members {
			for _, e := range s.exits(state) {
				if past := s.errors[s.Components.Of[e.To]]; past > inherited {
					inherited = past
				}
			}
			b[state] += gather(s.exits(state), b)
			largest = max(largest, b[state])
		}
		switch {
		case largest == 0:
		case !(largest < math.MaxFloat64):
			return 0, errOverflow
		case len(members) == 1:
			b[members[0]] /= s.leave[members[0]]
			own = s.rowError(members[0])
		default:
			var err error
			if own, err = s.solveCycles(ctx, component, b); err != nil {
				return 0, err
			}
		}
		s.errors[component] = inherited + own
		worst = max(worst, inherited+own)
	}
	return worst, nil
}

var errOverflow = limit.Passed("digits in a moment of the time", 308)

const (
	// If iteration leaves an error above componentAccuracy, elimination is tried too.
	componentAccuracy = 2e-11
	// Elimination may do freeElimination work, over the whole chain, before iteration is tried.
	freeElimination = 4_000_000
)

// solveCycles solves one component of several states, whose b includes its exits.
// Iteration suits most, and elimination the small ones and those that are left
// only rarely.
func (s *Solver) solveCycles(ctx context.Context, component int, b []float64) (float64, error) {
	members := s.Components.Members(component)
	allowance := freeElimination * int64(len(members)) / int64(len(s.Rows))
	if s.factors[component] == nil && len(members) <= 64 && allowance >= int64(len(members))*100 {
		s.eliminate(ctx, component, allowance)
	}
	if f := s.factors[component]; f != nil {
		return f.solve(b), nil
	}
	x, bound, done := s.newIteration(ctx, component).solve(b)
	if done && bound > componentAccuracy {
		s.eliminate(ctx, component, (s.limits.Work-s.spent)/8)
	}
	switch f := s.factors[component]; {
	case f != nil && (!done || f.errorBound < bound):
		return f.solve(b), nil
	case !done:
		return 0, cmp.Or(ctx.Err(), limit.Passed("arithmetic steps", s.limits.Work))
	}
	for _, state := range members {
		b[state] = x[state]
	}
	return bound, nil
}
