package exact

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
)

// traps are the largest sets of some states in which a run can stay for ever.
type traps struct {
	graph      *space.Graph
	rows       [][]markov.Edge // the steps by which a counterexample may come to a trap
	components *markov.Components
	list       []int // those of the components that are traps
	sure       bool  // a run stays whatever it draws, and not just with luck
	processes  int
}

// rowsOf returns the rows of a graph without the steps from the legitimate states, or without those from the others.
func rowsOf(graph *space.Graph, legitimate bool) [][]markov.Edge {
	rows := slices.Clone(graph.Rows)
	for state, settled := range graph.Settled {
		if settled != legitimate {
			rows[state] = nil
		}
	}
	return rows
}

// findCycles returns the strongly connected components of some rows that hold a cycle.
func findCycles(ctx context.Context, graph *space.Graph, rows [][]markov.Edge, roots int) (t traps, err error) {
	t = traps{graph: graph, rows: rows, processes: graph.System.N}
	if t.components, err = markov.FindComponents(ctx, rows, roots); err != nil {
		return t, err
	}
	for component := range t.components.Len() {
		if t.components.Shape(rows, component).Cyclic {
			t.list = append(t.list, component)
		}
	}
	return t, nil
}

// findEndComponents returns the traps among some states that a daemon can hold a run in, whatever is drawn.
func findEndComponents(ctx context.Context, graph *space.Graph, rows [][]markov.Edge, among []bool) (t traps, err error) {
	t = traps{graph: graph, rows: rows, sure: true, processes: graph.System.N}
	t.components, t.list, err = graph.Process().EndComponents(ctx, among)
	return t, err
}

// inside returns a test of whether a step keeps a run in a component.
func (t traps) inside(component int) func(space.Arc) bool {
	if t.sure {
		return t.graph.Surely(func(state uint32) bool { return int(t.components.Of[state]) == component })
	}
	return within(t.components, component)
}

// hasStep reports whether some step inside a component meets a goal.
func (t traps) hasStep(ctx context.Context, component int, serving bool, goal func(space.Arc) bool) (bool, error) {
	inside := t.inside(component)
	course := space.Course{Along: inside, Serving: serving, Goal: func(a space.Arc) bool { return inside(a) && goal(a) }}
	way, err := t.graph.WalkFrom(t.components.Members(component)[0]).Search(ctx, course)
	return way != nil, err
}

// firstFair returns a trap that a fair run can stay in, if there is one. It can if each
// process is served by some step inside the trap.
//
// Symmetries rename the processes, so the search follows real configurations and not the
// reduced states. The configurations that it reaches are strongly connected: the symmetries
// form a finite group, so repeating a cycle of states brings back the first configuration.
func (t traps) firstFair(ctx context.Context) (component int, found bool, err error) {
	for _, component := range t.list {
		waiting := t.everyProcess()
		found, err := t.hasStep(ctx, component, true, func(a space.Arc) bool {
			waiting = slices.DeleteFunc(waiting, a.Serves)
			return len(waiting) == 0
		})
		if found || err != nil {
			return component, found, err
		}
	}
	return 0, false, nil
}

func (t traps) everyProcess() []int {
	processes := make([]int, t.processes)
	for j := range processes {
		processes[j] = j
	}
	return processes
}

// stayIn returns a run that never leaves the component. If fair is set, the run serves every process.
func (t traps) stayIn(ctx context.Context, component int, fair bool) (results.Trace, error) {
	walk, err := walkTo(ctx, t.graph, t.rows, slices.Min(t.components.Members(component)))
	if err != nil {
		return results.Trace{}, err
	}
	if len(t.rows[walk.State()]) == 0 {
		return walk.Trace(results.Deadlocked), nil
	}
	inside := t.inside(component)
	return walk.Loop(ctx, inside, func() (err error) {
		waiting := t.everyProcess()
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
