package markov

import (
	"context"
	"math"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/parallel"
	"example.org/settle/exact/internal/pmf"
)

// DistributionWork estimates the arithmetic steps that each time of the distribution takes.
func (s *Solver) DistributionWork() float64 { return float64(2*s.Transitions() + 8*len(s.Rows)) }

// Distribution fills the table. The chances of time t at a state follow from
// those of t-cost at the states that it leads to. Edges that cost nothing tie
// the states of one time together, in a linear system.
func (s *Solver) Distribution(ctx context.Context, table *pmf.Table) error {
	free, maxCost, err := s.freeEdges(ctx)
	if err != nil {
		return err
	}
	room := s.limits.Numbers + int64(len(s.Rows))
	if err := limit.Estimate("stored numbers", float64(maxCost)*float64(len(s.Rows)), room); err != nil {
		return err
	}
	// history[c] holds the chances of time t-c. Before time 0 all runs are still to settle.
	history := make([][]pmf.Chances, maxCost+1)
	for c := range history {
		history[c] = slices.Repeat([]pmf.Chances{{After: 1}}, len(s.Rows))
	}
	twice := slices.Repeat(history, 2) // the history slides along it, and so turns with no copy
	start := s.startRow()
	// Each goroutine's share is large enough to pay for waking it.
	share := max(1, int(float64(len(s.Rows))*100_000/s.DistributionWork()))
	for t := 0; !table.Done(); t++ {
		history = twice[maxCost-t%(maxCost+1):][:maxCost+1]
		now := history[0]
		err := parallel.Ranges(ctx, s.limits.Workers, len(now), share, func(_, lo, hi int) error {
			for state := lo; state < hi; state++ {
				switch row := s.Rows[state]; {
				case s.Settled[state] && t == 0:
					now[state] = pmf.Chances{At: 1}
				case s.trapped(state):
					now[state] = pmf.Chances{After: 1}
				default:
					now[state] = gatherHistory(row, history, 1)
				}
			}
			return nil
		})
		if err == nil && free != nil {
			err = free.follow(ctx, now)
		}
		if err != nil {
			return err
		}
		chances := gatherHistory(start, history, 0)
		table.Add(pmf.Chances{At: min(chances.At, 1), After: min(chances.After, 1)})
	}
	return nil
}

// UnitChain returns the chain as a matrix, and whether every step on the way to settling takes one unit of time.
func (s *Solver) UnitChain() (c pmf.Chain, uniform bool) {
	c = pmf.NewChain(len(s.Rows))
	copy(c.Start, s.Start)
	copy(c.Settled, s.Settled)
	for state, row := range s.Rows {
		if s.Settled[state] || s.trapped(state) {
			c.Step[state][state] = 1
			continue
		}
		for _, e := range row {
			if e.Cost != 1 {
				return c, false
			}
			c.Step[state][e.To] += e.Chance
		}
	}
	return c, true
}

// gatherHistory returns Σ chance·history[cost][to] over the edges that cost minCost or more.
func gatherHistory(edges []Edge, history [][]pmf.Chances, minCost uint32) pmf.Chances {
	if half := len(edges) / 2; len(edges) > run {
		a, b := gatherHistory(edges[:half], history, minCost), gatherHistory(edges[half:], history, minCost)
		return pmf.Chances{At: a.At + b.At, After: a.After + b.After}
	}
	var at, after float64
	for _, e := range edges {
		if e.Cost >= minCost {
			c := history[e.Cost][e.To]
			at += e.Chance * c.At
			after += e.Chance * c.After
		}
	}
	return pmf.Chances{At: pmf.Flush(at), After: pmf.Flush(after)}
}

// freeSystem is the chain of the edges that cost nothing; all other edges lead to one extra state, a sink.
type freeSystem struct {
	solver    *Solver
	at, after []float64
}

// freeEdges returns the chain's freeSystem, or nil if every edge has a cost, and the highest cost.
func (s *Solver) freeEdges(ctx context.Context) (free *freeSystem, maxCost int, err error) {
	minCost := math.MaxInt
	for _, row := range s.Rows {
		for _, e := range row {
			minCost, maxCost = min(minCost, int(e.Cost)), max(maxCost, int(e.Cost))
		}
	}
	if minCost > 0 {
		return nil, maxCost, nil
	}
	sink := len(s.Rows)
	// Every state is a root of the search for components; the start is not read otherwise.
	chain := &Chain{Rows: make([][]Edge, sink+1), Start: make([]float64, sink+1), Slack: s.sumError(math.MaxInt)}
	var scratch []Edge
	for state, row := range s.Rows {
		scratch = append(scratch[:0], row...)
		kept := partition(scratch, func(e Edge) bool { return e.Cost == 0 })
		if len(kept) == 0 || s.trapped(state) {
			continue
		}
		if paid := scratch[len(kept):]; len(paid) > 0 {
			kept = append(kept, Edge{To: uint32(sink), Chance: mass(paid)})
		}
		chain.Rows[state] = slices.Clone(kept)
	}
	solver, err := NewSolver(ctx, chain, s.limits)
	return &freeSystem{solver, make([]float64, sink+1), make([]float64, sink+1)}, maxCost, err
}

// follow adds to the chances of one time those of the runs that begin with free edges.
func (f *freeSystem) follow(ctx context.Context, now []pmf.Chances) error {
	for state, c := range now {
		f.at[state], f.after[state] = c.At, c.After
	}
	for _, x := range [][]float64{f.at, f.after} {
		if _, err := f.solver.solve(ctx, x); err != nil {
			return err
		}
	}
	for state := range now {
		now[state] = pmf.Chances{At: f.at[state], After: f.after[state]}
	}
	return nil
}
