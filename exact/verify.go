package exact

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// Verify checks deadlock, closure and convergence over every configuration,
// every choice of the daemon and every rule whose guard holds.
//
// If home is not nil, it also counts the placements of the privileges that can be reached
// from home, provided that the number of privileges never changes. If only one of these two
// tasks is within the limit, a note says so. The caller fills in Model and Params.
//
// Deadlocks includes the legitimate configurations in which a silent protocol rests, but only
// an illegitimate deadlock is a counterexample. Every kind of convergence but [results.Always]
// comes with a run that rules out the next stronger kind.
func Verify(ctx context.Context, system *network.System, daemon network.Daemon, home network.Config, opts Options) (results.Verification, error) {
	return verify(ctx, network.Setup{System: system, Daemon: daemon, Measure: network.Steps, Start: home}, opts.exploration())
}

func verify(ctx context.Context, fromHome network.Setup, exploration space.Options) (results.Verification, error) {
	exploration.AnyRule = true
	everywhere := fromHome
	everywhere.Start = nil
	v, refusal := checkAll(ctx, everywhere, exploration)
	switch {
	case refusal == nil:
	case pastLimit(refusal) && fromHome.Start != nil:
		v = results.Verification{Notes: []string{"nothing was verified and only the placements were counted, as the whole space is " + refusal.Error()}}
	default:
		return results.Verification{}, refusal
	}
	if fromHome.Start == nil {
		return v, nil
	}
	switch err := countPlacements(ctx, &v, fromHome, exploration); {
	case err == nil:
	case !pastLimit(err) && !errors.Is(err, space.ErrPrivilegesVary):
		return results.Verification{}, err
	case refusal != nil:
		return results.Verification{}, refusal
	case !pastLimit(err):
		v.Notes = append(v.Notes, "there are no placements to count, as on the way from home "+err.Error())
	default:
		v.PlacementsUnknown = true
		v.Notes = append(v.Notes, "the placements were not counted, as the space reached from home is "+err.Error())
	}
	return v, nil
}

func countPlacements(ctx context.Context, v *results.Verification, fromHome network.Setup, exploration space.Options) error {
	exploration.Unreduced = true // a placement may be reachable while its symmetric copies are not
	exploration.SamePrivileges = true
	graph, err := space.Explore(ctx, fromHome, exploration)
	if err != nil {
		return err
	}
	reached, privileged, err := graph.Placements(ctx)
	v.PlacementsReached = big.NewInt(int64(reached))
	v.Placements = new(big.Int).Binomial(int64(fromHome.System.N), int64(privileged))
	return err
}

// checkAll checks deadlock, closure and convergence, with every configuration as a start.
func checkAll(ctx context.Context, setup network.Setup, exploration space.Options) (v results.Verification, err error) {
	graph, err := space.Explore(ctx, setup, exploration)
	if err != nil {
		return v, err
	}
	v.Configurations, v.Legitimate, v.Deadlocks = graph.Configurations(), new(big.Int), new(big.Int)
	for start := range uint32(len(graph.Start)) {
		if graph.Settled[start] {
			v.Legitimate.Add(v.Legitimate, graph.Count(start))
		}
		if len(graph.Rows[start]) > 0 {
			continue
		}
		v.Deadlocks.Add(v.Deadlocks, graph.Count(start))
		if !graph.Settled[start] && len(v.Counterexamples) == 0 {
			v.Counterexamples = []results.Counterexample{{Property: "deadlock", Trace: graph.Walk(start).Trace(results.Deadlocked)}}
		}
	}
	if err := checkClosure(ctx, &v, graph); err != nil {
		return v, err
	}
	return v, checkConvergence(ctx, &v, graph, setup.System.N)
}

// checkClosure sets v.Closed, and adds a counterexample if some step leaves the legitimate set.
func checkClosure(ctx context.Context, v *results.Verification, graph *space.Graph) error {
	leaves := func(e markov.Edge) bool { return !graph.Settled[e.To] }
	v.Closed = new(true)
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
		v.Closed = new(false)
		v.Counterexamples = append(v.Counterexamples, results.Counterexample{Property: "closure", Trace: walk.Trace(results.Escaped)})
		break
	}
	return nil
}

// nowhere allows no step on the way, so a search must reach its goal in one step.
func nowhere(space.Arc) bool { return false }

// walkTo returns a shortest run along the given rows from a start to a state.
// Most states are starts; in the others, it is not process 0's turn under round-robin.
func walkTo(ctx context.Context, graph *space.Graph, rows [][]markov.Edge, target uint32) (*space.Walk, error) {
	starts := uint32(len(graph.Start))
	parents := map[uint32]uint32{} // only for states that are not starts
	var queue []uint32
	for i := uint32(0); target >= starts; i++ {
		if _, found := parents[target]; found {
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := i
		if i >= starts {
			from = queue[i-starts]
		}
		for _, e := range rows[from] {
			if _, seen := parents[e.To]; !seen && e.To >= starts {
				parents[e.To], queue = from, append(queue, e.To)
			}
		}
	}
	var path []uint32
	for ; target >= starts; target = parents[target] {
		path = append(path, target)
	}
	walk := graph.Walk(target)
	for _, next := range slices.Backward(path) {
		if err := walk.Seek(ctx, space.Course{Along: nowhere, Goal: func(a space.Arc) bool { return a.To == next }}); err != nil {
			return nil, err
		}
	}
	return walk, nil
}
