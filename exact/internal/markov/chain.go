// Package markov solves absorbing Markov chains whose steps have integer costs. It gives
// the distribution of the total cost, with proved bounds on the rounding errors.
package markov

import (
	"context"

	"example.org/settle/exact/internal/parallel"
)

// Unit bounds the relative error of one float64 operation.
const Unit = 0x1p-53

// Edge is a transition. A row holds at most one for each To and Cost.
type Edge struct {
	To, Cost uint32
	Chance   float64
}

// Chain is a Markov chain in which every state can be reached from a start.
type Chain struct {
	Rows    [][]Edge  // by state; empty where it is settled or deadlocked. Solving reorders each row.
	Settled []bool    // by state
	Start   []float64 // the chances, all above 0, of starting in each of the first states
	Slack   float64   // bounds the relative error of every chance above
}

// Transitions returns the number of edges.
func (c *Chain) Transitions() int {
	count := 0
	for _, row := range c.Rows {
		count += len(row)
	}
	return count
}

// eachState calls do for every state, on several goroutines.
func (c *Chain) eachState(ctx context.Context, workers int, do func(state int)) error {
	return parallel.Ranges(ctx, workers, len(c.Rows), 1024, func(_, lo, hi int) error {
		for state := lo; state < hi; state++ {
			do(state)
		}
		return nil
	})
}

// Long sums are split in halves until the pieces have at most this many terms. No term then
// goes through more than run+32 additions, which bounds the rounding error.
const run = 32

// sumError bounds the relative error of a pairwise sum. Each term is a chance times an exact positive factor.
func (c *Chain) sumError(terms int) float64 { return c.Slack + float64(min(terms, run+32)+1)*Unit }

// gather returns Σ chance·x[to].
func gather(edges []Edge, x []float64) (sum float64) {
	if half := len(edges) / 2; len(edges) > run {
		return gather(edges[:half], x) + gather(edges[half:], x)
	}
	for _, e := range edges {
		sum += e.Chance * x[e.To]
	}
	return sum
}

// expect returns Σ chance·f(edge).
func expect(edges []Edge, f func(Edge) float64) (sum float64) {
	if half := len(edges) / 2; len(edges) > run {
		return expect(edges[:half], f) + expect(edges[half:], f)
	}
	for _, e := range edges {
		sum += e.Chance * f(e)
	}
	return sum
}

// mass returns Σ chance.
func mass(edges []Edge) float64 { return expect(edges, func(Edge) float64 { return 1 }) }

// startRow returns the start as a row of edges that cost nothing.
func (c *Chain) startRow() []Edge {
	row := make([]Edge, len(c.Start))
	for state, chance := range c.Start {
		row[state] = Edge{To: uint32(state), Chance: chance}
	}
	return row
}
