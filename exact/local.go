package exact

import (
	"context"
	"math/big"
	"sync"

	"example.org/settle/exact/internal/diagram"
	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// diagramStepsPerState sets the work that one set of configurations may take: by default a fraction of a second.
const diagramStepsPerState = 4

// local answers the questions that do not need the whole space. It counts configurations
// on decision diagrams, and explores only the legitimate ones.
type local struct {
	setup       network.Setup
	exploration space.Options
	finder      *diagram.Finder
	// The conditions that a configuration is legitimate, and that it is a deadlock.
	legitimate, deadlock diagram.Condition

	legitimateSet func() (*diagram.Set, error)
	// atRest reports whether every legitimate configuration is known to be a deadlock.
	atRest func() bool
	// inside returns the graph of the legitimate set. A run can come to that with the round-robin daemon's turn
	// anywhere, or perhaps not. So under that daemon a second graph has every turn, and only what both say is known.
	inside    func() ([]*space.Graph, error)
	unreduced func() (*space.Graph, error) // the whole space
}

func newLocal(ctx context.Context, setup network.Setup, exploration space.Options) *local {
	s := setup.System
	exploration.Unreduced, exploration.Adversary = true, true
	l := &local{
		setup: setup, exploration: exploration, finder: diagram.NewFinder(s, exploration.MaxStates*diagramStepsPerState),
		legitimate: diagram.Condition{System: s, Node: s.Legitimate, Truth: true},
		deadlock:   diagram.Condition{System: s, Node: s.Privileged, Everywhere: true},
	}
	l.legitimateSet = sync.OnceValues(func() (*diagram.Set, error) { return l.finder.Find(ctx, l.legitimate) })
	l.atRest = sync.OnceValue(func() bool {
		all, err := l.legitimateSet()
		if err != nil || all.Count.Sign() == 0 {
			return err == nil
		} else if snapshot(s, all.First()).End != results.Deadlocked {
			return false
		}
		resting, err := l.finder.Find(ctx, l.legitimate, l.deadlock)
		return err == nil && resting.Count.Cmp(all.Count) == 0
	})
	l.inside = sync.OnceValues(func() ([]*space.Graph, error) { return l.exploreInside(ctx) })
	l.unreduced = sync.OnceValues(func() (*space.Graph, error) { return space.Explore(ctx, setup, exploration) })
	return l
}

func (l *local) exploreInside(ctx context.Context) ([]*space.Graph, error) {
	set, err := l.legitimateSet()
	if err != nil {
		return nil, err
	}
	graphs := make([]*space.Graph, 1+network.Truth(l.setup.Daemon == network.RoundRobin))
	for i := len(graphs) - 1; i >= 0 && err == nil; i-- {
		exploration := l.exploration
		exploration.Inside = &space.Subset{Count: set.Count, All: set.All(), EveryTurn: i > 0}
		graphs[i], err = space.Explore(ctx, l.setup, exploration)
	}
	return graphs, err
}

// turnRefusal leaves a question open on which the two graphs of the legitimate set disagree.
func (l *local) turnRefusal() error {
	return &limit.Error{What: "states", Limit: l.exploration.MaxStates, Why: "under round-robin this takes the whole space"}
}

func (l *local) countConfigurations(ctx context.Context, v *results.Verification) error {
	all, err := l.finder.Find(ctx)
	if err == nil {
		v.Configurations = all.Count
	}
	return err
}

// countDeadlocks sets v.Deadlocks. One outside the legitimate set is a counterexample to convergence too.
func (l *local) countDeadlocks(ctx context.Context, v *results.Verification) error {
	all, err := l.finder.Find(ctx, l.deadlock)
	if err != nil {
		return err
	}
	outside := all.First()
	if outside != nil && l.setup.System.NewEvaluator().Legitimate(outside) {
		illegitimate := l.legitimate
		illegitimate.Truth = false
		set, err := l.finder.Find(ctx, l.deadlock, illegitimate)
		if err != nil {
			return err
		}
		outside = set.First()
	}
	if v.Deadlocks = all.Count; outside != nil {
		trace := snapshot(l.setup.System, outside)
		v.Converges = results.NotConvergent
		addCounterexample(v, results.BreaksDeadlock, trace)
		addCounterexample(v, results.BreaksConvergence, trace)
	}
	return nil
}

// checkLegitimateSet sets v.Legitimate, v.Closed and v.Silent.
func (l *local) checkLegitimateSet(ctx context.Context, v *results.Verification) error {
	set, err := l.legitimateSet()
	if err != nil {
		return err
	}
	if v.Legitimate = set.Count; l.atRest() {
		v.Closed, v.Silent = new(true), new(true)
		return nil
	}
	graphs, err := l.inside()
	if err != nil {
		return err
	}
	found := make([]results.Verification, len(graphs))
	for i, graph := range graphs {
		if err := checkInside(ctx, &found[i], graph); err != nil {
			return err
		}
	}
	first, last := found[0], found[len(found)-1]
	if *first.Closed == *last.Closed {
		v.Closed = first.Closed
	}
	if *first.Silent == *last.Silent {
		v.Silent = first.Silent
	}
	if v.Counterexamples = append(v.Counterexamples, first.Counterexamples...); v.Closed == nil || v.Silent == nil {
		return l.turnRefusal()
	}
	return nil
}

// findBreach returns a counterexample to a property, or nil if it holds. It tries the cheapest way first.
func (l *local) findBreach(ctx context.Context, p network.Property) (c *results.Counterexample, err error) {
	static := p.Kind == network.Everywhere || l.atRest()
	if !static {
		if c, err = l.breachInside(ctx, p); !pastLimit(err) {
			return c, err
		}
	}
	if static || p.Kind == network.Always {
		if c, err = l.breachOnDiagram(ctx, p); !pastLimit(err) {
			return c, err
		}
	}
	graph, refusal := l.unreduced()
	if pastLimit(refusal) {
		return nil, err
	} else if refusal != nil {
		return nil, refusal
	}
	return l.breachIn(ctx, graph, p)
}

func (l *local) breachIn(ctx context.Context, graph *space.Graph, p network.Property) (*results.Counterexample, error) {
	if p.OfEach { // it goes over the graph once for each process
		work := big.NewInt(graph.Steps() * int64(l.setup.System.N))
		if err := limit.Check("transitions", work, l.exploration.MaxTransitions); err != nil {
			return nil, err
		}
	}
	return findBreach(ctx, graph, p)
}

func (l *local) breachInside(ctx context.Context, p network.Property) (*results.Counterexample, error) {
	graphs, err := l.inside()
	if err != nil {
		return nil, err
	}
	for i, graph := range graphs {
		if c, err := l.breachIn(ctx, graph, p); err != nil || c != nil && i == 0 {
			return c, err
		} else if c != nil {
			return nil, l.turnRefusal()
		}
	}
	return nil, nil
}

// breachOnDiagram looks for one configuration in which a property's condition is false.
func (l *local) breachOnDiagram(ctx context.Context, p network.Property) (*results.Counterexample, error) {
	var conditions []diagram.Condition
	if p.Kind != network.Everywhere {
		if _, err := l.legitimateSet(); err != nil {
			return nil, err
		}
		conditions = append(conditions, l.legitimate)
	}
	set, err := l.finder.Find(ctx, append(conditions, diagram.Condition{System: p.System, Node: p.Condition, Somewhere: p.OfEach})...)
	if err != nil || set.Count.Sign() == 0 {
		return nil, err
	}
	c, evaluator, j := set.First(), p.System.NewEvaluator(), 0
	for evaluator.Value(p.Condition, c, j, nil) != 0 {
		j++
	}
	return breach(p, j, snapshot(l.setup.System, c)), nil
}
