package bench

import (
	"context"

	"example.org/settle/bench/internal/sample"
	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/sim/search"
)

// DefaultEffort is the work of a search at one point. It takes about ten seconds on two cores.
const DefaultEffort = search.DefaultEffort

// Search looks for the longest run at each point of a sweep of a protocol, and neither solves nor simulates.
// What it finds depends on the seed and the sweep's Effort alone.
func (r Runner) Search(ctx context.Context, sweep Sweep) ([]results.Point, error) {
	sweep.Search, sweep.NoExact, sweep.NoSimulation = true, true, true
	return r.Run(ctx, sweep)
}

// Longest returns the run that [Runner.Search] finds at a sweep's only point.
func (r Runner) Longest(ctx context.Context, sweep Sweep) (results.Trace, error) {
	p, err := study.OneNetwork(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	found, err := sample.Search(ctx, r.team(), p, r.Seed, sweep.Effort, r.team().Begin("searching", 1))
	if err != nil {
		return results.Trace{}, err
	}
	fixed, err := sweep.Model.StartingFrom(ctx, p.Params, found.From)
	if err != nil {
		return results.Trace{}, err
	}
	trace, err := r.Replay(ctx, fixed, found.Schedule)
	trace.Params = p.Params
	return trace, err
}
