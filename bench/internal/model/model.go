// Package model says what any kind of model can do. The stages know models through it alone.
//
// A kind of model is a package below this one that implements [Model] and [Instance], and an
// entry in the list of package catalog. Every kind must keep this contract, which
// bench/contract_test.go tests:
//
//   - A model is immutable and safe for concurrent use, and so are its points.
//   - [Model.At] is cheap, but for the first to name a graph. Whatever else is costly waits for the point's first use.
//   - Two points with one ID have one distribution of the time, and give the same trials from the same key.
//   - The trials, the exact solution and the traces all follow that distribution.
//   - A trial that is stopped by its cap counts as unfinished.
//   - What a point cannot do is a refusal, or [ErrNoLaw]. It is never a made-up value.
package model

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/search"
	"example.org/settle/sim/topology"
)

// Model is a game, a protocol or any other random process, with its parameters still open.
type Model interface {
	Describe() Description
	// At returns the point with the given settings. Values that the model does not allow give a [RuledOut].
	// Callers use the function [At], which fills in the point's Model and Settings.
	At(Settings) (*Point, error)
}

// Instance is what can be done with one point of a model.
type Instance interface {
	// Bind finds the mistakes that show only at this point, and returns what planning needs to know.
	Bind() (Traits, error)
	// Trials returns the trials under a cap on their steps, where 0 means no cap.
	// With inSteps, their time is counted in those steps, whatever the point measures.
	Trials(maxSteps uint64, inSteps bool) (sim.Source, error)
	// Solve returns the exact distribution of each of some points that share this one's Batch.
	// If some are past a limit it also returns that error, and their Mean is absent.
	Solve(ctx context.Context, batch []*Point, opts exact.Options) ([]results.Law, error)
	// Trace plays one trial step by step, for at most maxSteps steps. With 0 it takes the default cap.
	Trace(ctx context.Context, random *rand.Rand, maxSteps uint64) (results.Trace, error)
}

// ErrNoLaw says that a model has no exact solution at a point, whatever the budget.
var ErrNoLaw = errors.New("no exact law is known")

// Network holds the further methods of a point that has processes, configurations and a daemon.
type Network interface {
	// Graph returns the graph of the processes, or [ErrVaries].
	Graph() (*topology.Graph, error)
	// Verify checks self-stabilization over every configuration and every choice of the daemon.
	Verify(ctx context.Context, opts exact.Options) (results.Verification, error)
	// Search looks for the longest run among those that the worst case ranges over.
	Search(ctx context.Context, opts search.Options) (results.Search, error)
	// Play is [Instance.Trace] with the limits within which an adversary, if the point has one, is solved for.
	Play(ctx context.Context, random *rand.Rand, maxSteps uint64, opts exact.Options) (results.Trace, error)
	// Replay plays a schedule from the point's start, and refuses any step that cannot happen.
	Replay(ctx context.Context, schedule string) (results.Trace, error)
	// Script returns the first configuration and the schedule with which Replay plays a trace again.
	Script(trace results.Trace) (from, schedule string, err error)
	// GuardsMayOverlap reports whether a process may have several rules to choose from.
	GuardsMayOverlap() bool
}

// Traits is what the stages must know of a point to budget its work. The zero value suits a small, plain model.
type Traits struct {
	// Variables names the state of a process.
	Variables []string
	Names     []string // of the processes, where a graph's file gives them
	// Values is the number of values in a configuration, and States bounds the number of configurations, or is 0.
	Values int
	States float64
	// MayNotEnd says that a trial needs a cap, unless the exact mean is known to be finite.
	MayNotEnd bool
	// LeastSteps is a lower bound on the mean length of a trial, or 0.
	LeastSteps float64
	// RoughSteps, if not nil, quickly gives that mean from theory. If sure is false, it is only a lower bound.
	RoughSteps func(ctx context.Context) (steps float64, sure bool)
	// OtherMeasure says that the time does not count steps, so that its mean does not tell how long a trial is.
	OtherMeasure bool
	// UserCode says that the point is the user's own code. Its speed cannot be guessed from its size,
	// and its solution, which is cheap, may have changed since it was stored.
	UserCode bool
	// NoLaw, if not nil, refuses whatever only an exact solution could show.
	NoLaw error
	// Work is zero where a trial costs little more than its steps do on a small ring.
	Work Work

	// Lanes is how many trials are played side by side, or 0 for one.
	Lanes uint64
	// ProbeSteps, if not 0, is enough steps to time a trial by, since all steps cost alike.
	ProbeSteps uint64
	// Scales says that the time can be extrapolated from smaller n. With VisitsAll, a step costs in proportion to n.
	Scales, VisitsAll bool
	// StepCost, if not nil, says more closely how the costs of a step compare between sizes.
	StepCost func() float64
	// IdleStep, if not nil, returns a function that takes one step with no trial running, so that its cost can be timed.
	IdleStep func() (func() error, error)
}

// Work is the rough cost of a trial on a graph. The unit is one step of a small ring.
type Work struct {
	Start, Step float64
	// Patience, if not nil, returns the steps after which a trial is likely to be endless.
	Patience func() float64
}

// Of returns the cost of a trial of so many steps.
func (w Work) Of(steps float64) float64 { return w.Start + max(1, w.Step)*steps }

const (
	// traceSteps is a trace's default cap.
	traceSteps = 10_000
	// maxTraceValues is the most states or throws, over all its steps, that a trace can hold.
	maxTraceValues = 10_000_000
)

// TraceCap returns the cap of a trace whose steps hold the given number of values, or refuses one that is too long.
func TraceCap(maxSteps uint64, values int) (uint64, error) {
	room := uint64(maxTraceValues / values)
	if room == 0 || maxSteps > room {
		return 0, refusal.Errorf("a trace can hold %d values, which is %d steps of this size", maxTraceValues, room)
	}
	return cmp.Or(maxSteps, min(traceSteps, room)), nil
}
