package exact

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// checkInside checks closure and silence on a graph whose starts include the whole legitimate set.
func checkInside(ctx context.Context, v *results.Verification, graph *space.Graph) error {
	if err := checkClosure(ctx, v, graph); err != nil {
		return err
	}
	return checkSilence(ctx, v, graph)
}

// checkClosure sets v.Closed, and adds a counterexample if some step leaves the legitimate set.
func checkClosure(ctx context.Context, v *results.Verification, graph *space.Graph) error {
	leaves := func(e markov.Edge) bool { return !graph.Settled[e.To] }
	for state, row := range graph.Rows {
		if !graph.Settled[state] || !slices.ContainsFunc(row, leaves) {
			continue
		}
		walk, err := walkTo(ctx, graph, graph.Rows, uint32(state))
		if err != nil {
			return err
		}
		escape := func(a space.Arc) bool { return !graph.Settled[a.To] }
		if err := walk.Seek(ctx, space.Course{Along: nowhere, Goal: escape}); err != nil {
			return err
		}
		addCounterexample(v, results.BreaksClosure, walk.Trace(results.Escaped))
		break
	}
	v.Closed = new(!v.Shows(results.BreaksClosure))
	return nil
}

// checkSilence sets v.Silent: no cycle of legitimate states changes the configuration. If one does,
// the protocol is meant to go on, and a legitimate deadlock is a counterexample.
func checkSilence(ctx context.Context, v *results.Verification, graph *space.Graph) error {
	cycles, err := findCycles(ctx, graph, rowsOf(graph, true), len(graph.Rows))
	changes := false
	for i := 0; i < len(cycles.list) && !changes && err == nil; i++ {
		changes, err = cycles.hasStep(ctx, cycles.list[i], false, space.Arc.Changes)
	}
	if err != nil {
		return err
	}
	v.Silent = new(!changes)
	for start := range uint32(len(graph.Start)) {
		if changes && graph.Settled[start] && len(graph.Rows[start]) == 0 {
			addCounterexample(v, results.BreaksFreeze, graph.Walk(start).Trace(results.Deadlocked))
			break
		}
	}
	return nil
}

// findBreach returns a counterexample to a property, or nil if it holds. The graph must be unreduced,
// since a symmetry of the rules need be none of the property. Its starts include all that the property speaks of.
func findBreach(ctx context.Context, graph *space.Graph, p network.Property) (*results.Counterexample, error) {
	failing, err := whereFalse(ctx, graph, p)
	if err != nil {
		return nil, err
	}
	for j, states := range failing {
		var trace *results.Trace
		if p.Kind == network.Recurs {
			trace, err = findStarvation(ctx, graph, states)
		} else if start := slices.Index(states[:len(graph.Start)], true); start >= 0 {
			trace = new(snapshot(graph.System, graph.Config(uint32(start))))
		}
		if err != nil {
			return nil, err
		} else if trace != nil {
			return breach(p, j, *trace), nil
		}
	}
	return nil, nil
}

func breach(p network.Property, j int, trace results.Trace) *results.Counterexample {
	c := &results.Counterexample{Property: p.Name, Trace: trace}
	if p.OfEach {
		c.Process = &j
	}
	return c
}

// whereFalse marks the states in which a property's condition is false, of those that it speaks of.
// It returns a list for each process, or just one for a condition on the network.
func whereFalse(ctx context.Context, graph *space.Graph, p network.Property) ([][]bool, error) {
	failing, evaluator := make([][]bool, 1), p.System.NewEvaluator()
	if p.OfEach {
		failing = make([][]bool, p.System.N)
	}
	for j := range failing {
		failing[j] = make([]bool, len(graph.Rows))
	}
	for state, settled := range graph.Settled {
		if state%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		} else if !settled && p.Kind != network.Everywhere {
			continue
		}
		c := graph.Config(uint32(state))
		for j := range failing {
			failing[j][state] = evaluator.Value(p.Condition, c, j, nil) == 0
		}
	}
	return failing, nil
}

// findStarvation returns a fair run that stays among some states for ever whatever it draws, or nil if there is none.
func findStarvation(ctx context.Context, graph *space.Graph, among []bool) (*results.Trace, error) {
	for start := range uint32(len(graph.Start)) {
		if among[start] && len(graph.Rows[start]) == 0 {
			return new(graph.Walk(start).Trace(results.Deadlocked)), nil
		}
	}
	ends, err := findEndComponents(ctx, graph, graph.Rows, among)
	if err != nil {
		return nil, err
	}
	component, found, err := ends.firstFair(ctx)
	if !found {
		return nil, err
	}
	trace, err := ends.stayIn(ctx, component, true)
	return &trace, err
}

// snapshot returns a run of no steps.
func snapshot(system *network.System, c network.Config) results.Trace {
	evaluator := system.NewEvaluator()
	step := results.Step{State: c, Legitimate: evaluator.Legitimate(c)}
	for j := range system.N {
		if evaluator.Privileged(c, j) {
			step.Privileged = append(step.Privileged, j)
		}
	}
	trace := results.Trace{Steps: []results.Step{step}, End: results.Capped}
	if step.Privileged == nil {
		trace.End = results.Deadlocked
	} else if step.Legitimate {
		trace.End = results.Settled
	}
	for _, v := range system.Vars {
		trace.Variables = append(trace.Variables, v.Name)
	}
	return trace
}
