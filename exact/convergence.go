package exact

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
)

// convergence finds the runs that never converge. It removes the edges that leave legitimate states,
// and looks at the strongly connected components. A run that never converges stays in one of them.
type convergence struct {
	graph      *space.Graph
	rows       [][]markov.Edge
	components *markov.Components
	processes  int
}

// checkConvergence sets v.Converges, and adds a counterexample unless every run converges.
func checkConvergence(ctx context.Context, v *results.Verification, graph *space.Graph, processes int) (err error) {
	c := convergence{graph: graph, rows: slices.Clone(graph.Rows), processes: processes}
	for state, settled := range graph.Settled {
		if settled {
			c.rows[state] = nil
		}
	}
	if c.components, err = markov.FindComponents(ctx, c.rows, len(graph.Start)); err != nil {
		return err
	}
	kind, component, err := c.classify(ctx)
	if v.Converges = kind; err != nil || kind == results.Always {
		return err
	}
	trace, err := c.stayIn(ctx, component, kind != results.Fair)
	v.Counterexamples = append(v.Counterexamples, results.Counterexample{Property: "convergence", Trace: trace})
	return err
}

// classify returns the kind of convergence, and the component that rules out the next stronger kind.
func (c convergence) classify(ctx context.Context) (results.Convergence, int, error) {
	var cyclic []int
	for component := range c.components.Len() {
		shape := c.components.Shape(c.rows, component)
		if !shape.Open && !c.graph.Settled[c.components.Members(component)[0]] {
			return results.NotConvergent, component, nil
		}
		if shape.Cyclic {
			cyclic = append(cyclic, component)
		}
	}
	if len(cyclic) == 0 {
		return results.Always, 0, nil
	}
	for _, component := range cyclic {
		if fair, err := c.holdsFairRun(ctx, component); fair || err != nil {
			return results.ProbabilityOne, component, err
		}
	}
	return results.Fair, cyclic[0], nil
}

// enter returns a run from a start into the component.
func (c convergence) enter(ctx context.Context, component int) (*space.Walk, error) {
	return walkTo(ctx, c.graph, c.rows, slices.Min(c.components.Members(component)))
}

// holdsFairRun reports whether a fair run can stay in the component. It can if each
// process is served by some step inside the component.
//
// Symmetries rename the processes, so the search follows real configurations and not the
// reduced states. The configurations that it reaches are strongly connected: the symmetries
// form a finite group, so repeating a cycle of states brings back the first configuration.
func (c convergence) holdsFairRun(ctx context.Context, component int) (bool, error) {
	walk, err := c.enter(ctx, component)
	if err != nil {
		return false, err
	}
	inside, waiting := within(c.components, component), c.everyProcess()
	way, err := walk.Search(ctx, space.Course{Along: inside, Serving: true, Goal: func(a space.Arc) bool {
		if inside(a) {
			waiting = slices.DeleteFunc(waiting, a.Serves)
		}
		return len(waiting) == 0
	}})
	return way != nil, err
}

func (c convergence) everyProcess() []int {
	processes := make([]int, c.processes)
	for j := range processes {
		processes[j] = j
	}
	return processes
}

// stayIn returns a run that never leaves the component. If fair is set, the run serves every process.
func (c convergence) stayIn(ctx context.Context, component int, fair bool) (results.Trace, error) {
	walk, err := c.enter(ctx, component)
	if err != nil {
		return results.Trace{}, err
	}
	if len(c.rows[walk.State()]) == 0 {
		return walk.Trace(results.Deadlocked), nil
	}
	inside := within(c.components, component)
	return walk.Loop(ctx, inside, func() (err error) {
		waiting := c.everyProcess()
		servesMore := func(a space.Arc) bool {
			before := len(waiting)
			if inside(a) {
				waiting = slices.DeleteFunc(waiting, a.Serves)
			}
			return len(waiting) < before
		}
		for fair && len(waiting) > 0 && err == nil {
			err = walk.Seek(ctx, space.Course{Along: inside, Goal: servesMore, Serving: true})
		}
		return err
	})
}
