package markov

import (
	"context"
	"math"

	"example.org/settle/exact/internal/pmf"
)

// iteration solves one component by Gauss-Seidel sweeps. Its vectors are indexed by state.
type iteration struct {
	*Solver
	ctx       context.Context
	component int
	members   []uint32
	edges     int64 // the work of a sweep
	// When Solver.spent reaches pause, elimination gets a turn of this much work.
	pause, turn int64
}

func (s *Solver) newIteration(ctx context.Context, component int) *iteration {
	const firstSweeps = 500
	it := &iteration{Solver: s, ctx: ctx, component: component, members: s.Components.Members(component)}
	for _, state := range it.members {
		it.edges += int64(s.inner[state]) + 4
	}
	it.turn = firstSweeps * it.edges
	it.pause = s.spent + it.turn
	return it
}

// stopped reports whether work has run out, or elimination has finished first. The two
// methods take ever longer turns, so the cost is a small multiple of the better one's.
func (it *iteration) stopped() bool {
	if it.spent >= it.pause {
		it.eliminate(it.ctx, it.component, min(it.turn, it.limits.Work-it.spent))
		it.turn *= 4
		it.pause = it.spent + it.turn
	}
	return it.factors[it.component] != nil || it.spent >= it.limits.Work || it.ctx.Err() != nil
}

// The solver's spare vectors, by use.
const (
	solution = iota
	correction
	residual
	margin
	scratch
	spareVectors
)

// vector returns a spare vector, 0 on the component.
func (it *iteration) vector(use int) []float64 {
	if it.spare == nil {
		it.spare = make([][]float64, spareVectors)
	}
	if it.spare[use] == nil {
		it.spare[use] = make([]float64, len(it.Rows))
	}
	for _, state := range it.members {
		it.spare[use][state] = 0
	}
	return it.spare[use]
}

// step returns F(x) at a state, where the solution is the fixed point of F.
func (it *iteration) step(state uint32, b float64, x []float64) float64 {
	return (b + gather(it.innerEdges(state), x)) / it.leave[state]
}

// sweep updates every state once, and returns the largest relative change.
func (it *iteration) sweep(b, x []float64) (change float64) {
	it.spent += it.edges
	for _, state := range it.members {
		next := pmf.Flush(it.step(state, b[state], x))
		if moved := math.Abs(next - x[state]); moved > change*next {
			change = moved / next
		}
		x[state] = next
	}
	return change
}

// fullAccuracy is the change in a sweep below which float64 can get no closer.
const fullAccuracy = 8 * Unit

// converge sweeps until the changes are below tolerance, and speeds slow progress up.
func (it *iteration) converge(b, x []float64, tolerance float64) bool {
	const period = 24
	for sweeps, before := 1, math.Inf(1); !it.stopped(); sweeps++ {
		change := it.sweep(b, x)
		// Rounding can keep the last few bits moving for ever.
		if change <= tolerance+float64(min(sweeps/period, 64))*Unit {
			return true
		}
		if sweeps%period == 0 {
			if change > before/100 {
				it.accelerate(b, x)
			}
			before = change
		}
	}
	return false
}
