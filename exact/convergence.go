package exact

import (
	"context"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
)

// checkConvergence sets v.Converges, and adds a counterexample unless every run converges. It removes the
// steps from legitimate states. A run that never converges then stays in one strongly connected component.
func checkConvergence(ctx context.Context, v *results.Verification, graph *space.Graph) error {
	cycles, err := findCycles(ctx, graph, rowsOf(graph, false), len(graph.Start))
	if err != nil {
		return err
	}
	kind, component, err := classify(ctx, cycles)
	if v.Converges = kind; err != nil || kind == results.Always {
		return err
	}
	trace, err := cycles.stayIn(ctx, component, kind != results.Fair)
	addCounterexample(v, results.BreaksConvergence, trace)
	if err == nil && kind != results.NotConvergent && len(graph.System.Draws) > 0 {
		err = checkAgainst(ctx, v, cycles)
	}
	return err
}

// classify returns the kind of convergence, and the component that rules out the next stronger kind.
func classify(ctx context.Context, cycles traps) (results.Convergence, int, error) {
	for component := range cycles.components.Len() {
		if !cycles.components.Shape(cycles.rows, component).Open &&
			!cycles.graph.Settled[cycles.components.Members(component)[0]] {
			return results.NotConvergent, component, nil
		}
	}
	if len(cycles.list) == 0 {
		return results.Always, 0, nil
	}
	if component, fair, err := cycles.firstFair(ctx); fair || err != nil {
		return results.ProbabilityOne, component, err
	}
	return results.Fair, cycles.list[0], nil
}

// checkAgainst sets v.Against for a protocol that draws, and in which some run converges from every state.
// A daemon can then stop it from converging only by holding it in an end component.
func checkAgainst(ctx context.Context, v *results.Verification, cycles traps) error {
	among := make([]bool, len(cycles.rows))
	for state, row := range cycles.rows {
		among[state] = len(row) > 0 && cycles.components.Of[state] != markov.Unreached
	}
	ends, err := findEndComponents(ctx, cycles.graph, cycles.rows, among)
	if v.Against = results.AnyDaemon; err != nil || len(ends.list) == 0 {
		return err
	}
	component, fair, err := ends.firstFair(ctx)
	if v.Against = results.RandomDaemon; err != nil {
		return err
	} else if !fair {
		v.Against, component = results.FairDaemon, ends.list[0]
	}
	trace, err := ends.stayIn(ctx, component, fair)
	addCounterexample(v, results.BreaksAgainst, trace)
	return err
}

// inferAgainst sets v.Against where the draws make no difference to it, so that it follows from v.Converges.
func inferAgainst(v *results.Verification) {
	if v.Against != "" {
		return
	}
	v.Against = map[results.Convergence]results.DaemonClass{
		results.Always: results.AnyDaemon, results.Fair: results.FairDaemon,
		results.ProbabilityOne: results.RandomDaemon, results.NotConvergent: results.NoDaemon,
	}[v.Converges]
	for _, c := range v.Counterexamples {
		if c.Property == results.BreaksConvergence {
			addCounterexample(v, results.BreaksAgainst, c.Trace)
		}
	}
}
