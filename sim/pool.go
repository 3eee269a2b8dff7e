package sim

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Pool plays the chunks of many jobs on a fixed number of workers, so that small
// jobs keep all cores busy too. The zero value uses every core.
type Pool struct {
	// Workers is the number of chunks played at once. Below 1 it is GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told the job's index and the number of trials of
	// each chunk that ends. Calls never overlap.
	Progress func(job int, trials uint64)
}

// JobError is the failure of one job's sampler.
type JobError struct {
	Job int // the index of the job
	Err error
}

func (e *JobError) Error() string { return e.Err.Error() }

// Unwrap returns the sampler's error.
func (e *JobError) Unwrap() error { return e.Err }

// Part is a span of the chunks of one job, which is given by its index.
type Part struct {
	Job int
	Span
}

// Run plays the jobs whole and returns a tally for each. It fails as [Pool.Play] does.
func (p Pool) Run(ctx context.Context, jobs []Job) ([]Tally, error) {
	parts := make([]Part, len(jobs))
	for i, job := range jobs {
		parts[i] = Part{i, Span{0, job.Chunking().Chunks()}}
	}
	tallies := make([]Tally, len(jobs))
	err := p.Play(ctx, jobs, parts, func(job int, _ uint64, tally *Tally) error {
		tallies[job].Merge(tally)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return tallies, nil
}

// Play plays the given parts of the jobs, and hands each chunk to collect as it
// ends. Calls of collect never overlap, and must not keep the tally.
//
// If samplers fail, Play returns a [*JobError] for the first failing chunk in the
// order given, whatever the number of workers. It stops at once when ctx ends or
// collect fails.
func (p Pool) Play(ctx context.Context, jobs []Job, parts []Part, collect func(job int, chunk uint64, tally *Tally) error) error {
	workers := uint64(p.Workers)
	if p.Workers < 1 {
		workers = uint64(runtime.GOMAXPROCS(0))
	}
	var chunks uint64
	for _, part := range parts {
		chunks = min(workers, chunks+min(workers, part.End-part.First))
	}

	group, ctx := errgroup.WithContext(ctx)
	queue := newQueue(parts)
	var collecting sync.Mutex
	finish := func(t *task, tally *Tally, trials uint64) error {
		collecting.Lock()
		defer collecting.Unlock()
		if err := collect(t.job, t.chunk, tally); err != nil {
			return err
		}
		if p.Progress != nil {
			p.Progress(t.job, trials)
		}
		return nil
	}
	for range min(workers, chunks) {
		group.Go(func() error { return work(ctx, jobs, queue, finish) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return queue.failure
}

// work is one worker's loop. It keeps only the sampler of its current job.
func work(ctx context.Context, jobs []Job, queue *queue, finish func(*task, *Tally, uint64) error) error {
	var (
		sampler Sampler
		tally   Tally
		inHand  = -1
	)
	for t := queue.take(ctx); t != nil; t = queue.take(ctx) {
		job := jobs[t.job]
		if t.job != inHand {
			sampler, inHand = job.Source.NewSampler(), t.job
		}
		trials := job.Chunking().TrialsIn(Span{t.chunk, t.chunk + 1})
		tally.Reset()
		err := sampler.Sample(t.ctx, job.Key(t.chunk), trials, &tally)
		if err == nil && tally.Trials() != trials {
			err = fmt.Errorf("the sampler played %d trials, not the %d asked for", tally.Trials(), trials)
		}
		queue.release(t, err)
		if err == nil {
			if err := finish(t, &tally, trials); err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}
