package exact

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
)

// worstCase returns the longest time that can happen and a run that takes it.
// Where there is no bound, the run ends in a deadlock or in a loop, which
// either adds to the time or has no way out.
func worstCase(ctx context.Context, graph *space.Graph, solver *markov.Solver) (results.Number, *results.Trace, error) {
	worst, err := solver.Worst(ctx)
	if err != nil {
		return results.Number{}, nil, err
	}
	start := worst.Start(len(solver.Start))
	time := results.Inf()
	if worst.From(start) != markov.Unbounded {
		time = results.Float(float64(worst.From(start)))
	}
	trace, err := followWorst(ctx, graph.Walk(start), solver, worst)
	return time, &trace, err
}

// followWorst builds a run that takes the worst-case time. It leaves each component by an edge
// from which the worst case can still be reached.
func followWorst(ctx context.Context, walk *space.Walk, solver *markov.Solver, worst markov.Worst) (results.Trace, error) {
	components := solver.Components
	for {
		state := walk.State()
		component := int(components.Of[state])
		inside := within(components, component)
		costly := func(a space.Arc) bool { return inside(a) && a.Cost > 0 }
		hasCostlyEdge := func(from uint32) bool {
			return slices.ContainsFunc(solver.Rows[from], func(e markov.Edge) bool { return costly(space.Arc{To: e.To, Cost: e.Cost}) })
		}
		switch {
		case solver.Settled[state]:
			return walk.Trace(results.Settled), nil
		case len(solver.Rows[state]) == 0:
			return walk.Trace(results.Deadlocked), nil
		case slices.ContainsFunc(components.Members(component), hasCostlyEdge):
			return walk.Loop(ctx, inside, func() error { return walk.Seek(ctx, space.Course{Along: inside, Goal: costly}) })
		case !components.Shape(solver.Rows, component).Open:
			return walk.Loop(ctx, inside, func() error { return nil })
		}
		exit := func(a space.Arc) bool { return !inside(a) && worst.Through(a.Cost, a.To) == worst.From(state) }
		if err := walk.Seek(ctx, space.Course{Along: inside, Goal: exit}); err != nil {
			return results.Trace{}, err
		}
	}
}

// within returns a function that reports whether a step ends in the component.
func within(components *markov.Components, component int) func(space.Arc) bool {
	return func(a space.Arc) bool { return int(components.Of[a.To]) == component }
}
