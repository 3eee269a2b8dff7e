package model

import (
	"context"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/tail"
)

// Tails is what a point offers for finding P(time > T). The zero value suits one whose time is
// its steps, whose trials cannot be copied, and whose exact law lists its distribution.
type Tails struct {
	// OtherMeasure says that the time is not the steps that a cap counts. Crowds must then be set.
	OtherMeasure bool
	// Crowds follows trials past a time, under a cap on their steps.
	Crowds func(time, maxSteps uint64) (Crowds, error)
	// Solve gives the exact chances, where those do not come from one distribution.
	Solve func(ctx context.Context, times []uint64, opts exact.Options) ([]results.Survivors, error)
}

// Crowds makes crowds of trials. Cost is that of one trial for one unit of time, in steps of a small ring in lanes.
type Crowds struct {
	New  func() tail.Crowd
	Cost float64
}

// Tail is the further method of a point whose quantity is P(time > T).
type Tail interface {
	// Split returns trials by splitting, or nil where there are none, and the cost of each in steps.
	Split(maxSteps uint64) (source sim.Source, steps float64, err error)
}
