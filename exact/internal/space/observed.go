package space

import (
	"context"

	"example.org/settle/exact/internal/parallel"
)

// Observed returns the value of the observable's node in each state. The symmetries keep it.
func (g *Graph) Observed(ctx context.Context) ([]int64, error) {
	values, first := make([]int64, len(g.Rows)), len(g.legitimate)+len(g.invariant)
	return values, parallel.Ranges(ctx, g.Workers, len(values), 1024, func(worker, lo, hi int) error {
		s := g.stepLister(worker)
		for state := lo; state < hi; state++ {
			s.load(g.states.key(uint32(state)))
			values[state] = s.evaluator.FromTotals(g.System.Observed.Node, s.totals[first:])
		}
		return nil
	})
}
