// Package sample is the stage that plays trials: those of a plan, and single ones step by step.
package sample

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/plan"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/work"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/results/store"
	"example.org/settle/sim"
)

// Run is a plan's trials, or one shard of them, and where they are kept.
type Run struct {
	study  *study.Study
	plan   *plan.Plan
	store  *store.Store // nil without a folder
	stored *store.Plan
	shard  store.Shard
}

// New returns the run of a study's plan. It changes nothing.
func New(f *folder.Folder, s *study.Study, p *plan.Plan, shard store.Shard) (Run, error) {
	r := Run{study: s, plan: p, store: f.Store, shard: shard}
	if f.Store == nil {
		return r, nil
	}
	request, err := json.Marshal(s)
	r.stored = store.NewPlan(folder.Origin(s), request, p.Jobs)
	return r, err
}

// Remaining returns the trials of each job that are yet to be played.
func (r Run) Remaining() []plan.Load {
	loads := slices.Clone(r.plan.Loads)
	if r.store != nil {
		for i, trials := range r.store.Remaining(r.stored, r.shard) {
			loads[i].Count = float64(trials)
		}
	}
	return loads
}

// Play plays what remains, and returns the tally of each job. A shard returns none.
func (r Run) Play(ctx context.Context, team work.Team) (tallies []sim.Tally, err error) {
	loads, total := r.Remaining(), 0.0
	for _, l := range loads {
		total += l.Count * l.Weight()
	}
	advance := team.Begin("sampling", total)
	progress := func(job int, trials uint64) { advance(float64(trials) * loads[job].Weight()) }
	pool := sim.Pool{Workers: team.Workers, Progress: progress}
	if r.store == nil {
		tallies, err = pool.Run(ctx, r.plan.Jobs)
	} else if err = r.begin(); err == nil {
		if err = r.store.Run(ctx, pool, r.stored, r.shard); err == nil && r.shard == (store.Shard{}) {
			return r.Stored()
		}
	}
	if failure, found := errors.AsType[*sim.JobError](err); found {
		return nil, loads[failure.Job].Wrap(failure.Err)
	}
	return tallies, err
}

// begin stores the graphs first, so that no stored plan lacks them.
func (r Run) begin() error {
	if err := folder.KeepGraphs(r.store, r.study); err != nil {
		return err
	}
	return r.store.Begin(r.stored, r.shard.Count)
}

// Stored returns the tally of each job from the folder.
func (r Run) Stored() ([]sim.Tally, error) { return r.store.Tallies(r.stored) }

// Trace plays one trial of a point step by step, within a sweep's limits. The workers solve for an adversary.
func Trace(ctx context.Context, p *model.Point, seed uint64, s study.Sweep, workers int) (trace results.Trace, err error) {
	random := rand.New(rand.NewChaCha8(sim.Job{ID: p.JobID("trace", 0), Seed: seed}.Key(0)))
	if p.Adversary == "" {
		trace, err = p.Trace(ctx, random, s.MaxSteps)
	} else {
		trace, err = p.Network.Play(ctx, random, s.MaxSteps, exact.Options{MaxStates: int64(s.MaxStates), Workers: workers})
	}
	if refusal.Has[*exact.LimitError](err) {
		err = fmt.Errorf("%w; Sweep.MaxStates raises the limit", err)
	}
	trace.Model, trace.Params = p.Name(), p.Params
	return trace, p.Wrap(err)
}

// TraceKey names what [Trace] returns, in a folder.
func TraceKey(p *model.Point, seed, maxSteps uint64) string {
	key := fmt.Sprintf("%s seed=%d", p.JobID("trace", maxSteps), seed)
	// A point knows its graph by the edges alone, but a trace holds the names too.
	if traits, err := p.Bind(); err == nil && traits.Names != nil {
		key += fmt.Sprintf(" names=%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", traits.Names)))
	}
	return key
}
