package exact

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// Verify checks deadlock, closure, silence, convergence and the system's own properties, over every
// configuration, every choice of the daemon and every rule whose guard holds.
//
// If home is not nil, it also counts the placements of the privileges that can be reached
// from home, provided that the number of privileges never changes. Only convergence needs the whole
// space. What is past the limit is left empty, and a note says so. The caller fills in Model and Params.
//
// Deadlocks includes the legitimate configurations in which a silent protocol rests, which are no counterexamples.
// Every kind of convergence and class of daemon but the strongest comes with a run that rules out the next stronger.
func Verify(
	ctx context.Context, system *network.System, daemon network.Daemon, home network.Config, opts Options,
) (results.Verification, error) {
	fromHome := network.Setup{System: system, Daemon: daemon, Measure: network.Steps, Start: home}
	return verify(ctx, fromHome, opts, opts.exploration())
}

func verify(ctx context.Context, fromHome network.Setup, opts Options, exploration space.Options) (results.Verification, error) {
	asked := opts.Part
	properties, err := fromHome.System.Properties()
	if err != nil {
		return results.Verification{}, err
	}
	exploration.AnyRule = true
	everywhere := fromHome
	everywhere.Start = nil
	c := checker{Verification: results.Verification{Asked: asked}, setup: everywhere, opts: opts, exploration: exploration}
	if asked.Includes(results.ConvergencePart) {
		c.checkWhole(ctx)
	}
	c.checkLocally(ctx, properties)
	if asked.Includes(results.PlacementsPart) && fromHome.Start != nil {
		c.countPlacements(ctx, fromHome)
	}
	inferAgainst(&c.Verification)
	nothing := c.Deadlocks == nil && c.Legitimate == nil && c.Placements == nil && c.Converges == ""
	if c.err == nil && nothing && (asked == results.AllParts || fromHome.Start == nil) {
		c.err = c.refusal
	}
	if c.err != nil {
		return results.Verification{}, c.err
	}
	return c.Verification, nil
}

// checker fills in a verification, a part at a time. A part that is past a limit leaves a note.
type checker struct {
	results.Verification
	setup       network.Setup
	opts        Options
	exploration space.Options
	refusal     error // the first limit that was passed
	err         error // any other failure, which ends the work
}

// try runs a check, unless an earlier one has failed. skipped says what is missing if it is past a limit.
func (c *checker) try(skipped string, check func() error) {
	if c.err != nil {
		return
	}
	if err := check(); pastLimit(err) {
		c.refusal, c.Notes = cmp.Or(c.refusal, err), append(c.Notes, skipped+" "+err.Error())
	} else {
		c.err = err
	}
}

// checkWhole answers all that the whole space tells, in the place of any earlier answers.
func (c *checker) checkWhole(ctx context.Context) {
	c.try("the whole space was not explored, as it is", func() error {
		stored := func(opts Options) (results.Verification, error) {
			exploration := c.exploration
			exploration.MaxStates, exploration.MaxTransitions = opts.maxStates(), opts.maxTransitions()
			return checkAll(ctx, c.setup, exploration)
		}
		unstored := func(opts Options) (results.Verification, error) { return checkUnstored(ctx, c.setup, opts) }
		if !c.Asked.Includes(results.ConvergencePart) { // which is all that it answers
			unstored = stored
		}
		v, err := eitherWay(c.setup, c.opts, stored, unstored)
		if v.Asked = c.Asked; err == nil {
			c.Verification = v
		}
		return err
	})
}

// checkLocally answers what is asked and still open, without the whole space if it can.
func (c *checker) checkLocally(ctx context.Context, properties []network.Property) {
	l, v := newLocal(ctx, c.setup, c.exploration), &c.Verification
	if v.Configurations == nil && v.Asked == results.AllParts {
		c.try("the configurations were not counted, as that is", func() error { return l.countConfigurations(ctx, v) })
	}
	if v.Deadlocks == nil && (v.Asked.Includes(results.DeadlocksPart) || v.Asked == results.ConvergencePart) {
		c.try("the deadlocks were not counted, as that is", func() error { return l.countDeadlocks(ctx, v) })
	}
	if v.Closed == nil && v.Asked.Includes(results.LegitimateSetPart) {
		c.try("the legitimate set was not verified, as it is", func() error { return l.checkLegitimateSet(ctx, v) })
	}
	if c.refusal != nil && !v.Asked.Includes(results.ConvergencePart) {
		c.checkWhole(ctx)
	}
	for _, p := range properties {
		if !v.Asked.Includes(PartOf(p.Kind)) {
			continue
		}
		check := results.PropertyCheck{Name: p.Name}
		c.try("the property "+p.Name+" was not verified, as it is", func() error {
			breach, err := l.findBreach(ctx, p)
			if err == nil {
				check.Holds = new(breach == nil)
			}
			if breach != nil {
				v.Counterexamples = append(v.Counterexamples, *breach)
			}
			return err
		})
		v.Properties = append(v.Properties, check)
	}
}

// PartOf returns the part of a verification that checks a kind of property.
func PartOf(kind network.PropertyKind) results.Part {
	if kind == network.Everywhere {
		return results.DeadlocksPart
	}
	return results.LegitimateSetPart
}

func (c *checker) countPlacements(ctx context.Context, fromHome network.Setup) {
	c.try("the placements were not counted, as the space reached from home is", func() error {
		err := countPlacements(ctx, &c.Verification, fromHome, c.exploration)
		if c.PlacementsUnknown = pastLimit(err); errors.Is(err, space.ErrPrivilegesVary) {
			c.Notes = append(c.Notes, "there are no placements to count, as on the way from home "+err.Error())
			return nil
		}
		return err
	})
}

func addCounterexample(v *results.Verification, property string, trace results.Trace) {
	v.Counterexamples = append(v.Counterexamples, results.Counterexample{Property: property, Trace: trace})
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

// checkAll checks deadlock, closure, silence and convergence, with every configuration as a start.
func checkAll(ctx context.Context, setup network.Setup, exploration space.Options) (v results.Verification, err error) {
	exploration.Adversary = len(setup.System.Draws) > 0 // to tell the daemon's choices from the draws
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
			addCounterexample(&v, results.BreaksDeadlock, graph.Walk(start).Trace(results.Deadlocked))
		}
	}
	if err := checkInside(ctx, &v, graph); err != nil {
		return v, err
	}
	return v, checkConvergence(ctx, &v, graph)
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
