package bench

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.org/settle/results/store"
)

// execution is one request on its way through the pipeline: its points are listed as
// tasks, bound, solved, sized and sampled, and then judged.
type execution struct {
	Runner
	study *Study
	tasks []*task

	store  *store.Store // nil without a folder
	dry    bool         // nothing is stored
	recall bool         // nothing is computed: all comes from the store
	plan   *store.Plan  // that a report is on

	mu     sync.Mutex // guards what follows, and the Runner's functions
	known  map[string]any
	warned map[string]bool
}

func (r Runner) execution(study *Study) *execution {
	return &execution{Runner: r, study: study, known: map[string]any{}, warned: map[string]bool{}}
}

// bind finds the mistakes in every point's rules before any work is done.
func (x *execution) bind(ctx context.Context) error {
	if x.recall {
		return nil
	}
	return x.each(ctx, "", len(x.tasks), func(_ context.Context, i int) error {
		return x.tasks[i].sweep.place.blame("params", x.tasks[i].check())
	})
}

// each does count things on all workers, and stops at the first error. A stage with a name shows its progress.
func (x *execution) each(ctx context.Context, stage string, count int, do func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(x.workers())
	advance := x.stage(stage, float64(count))
	for i := 0; i < count && inner.Err() == nil; i++ {
		group.Go(func() error {
			defer advance(1)
			return do(inner, i)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// stage begins a stage of the given amount of work, and returns the function that counts what is done.
func (x *execution) stage(name string, total float64) (advance func(amount float64)) {
	if x.Progress == nil || name == "" || total == 0 {
		return func(float64) {}
	}
	done := 0.0
	advance = func(amount float64) {
		x.mu.Lock()
		defer x.mu.Unlock()
		done += amount
		x.Progress(name, min(1, done/total))
	}
	advance(0)
	return advance
}

// warn gives each message once.
func (x *execution) warn(message string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.Warn != nil && !x.warned[message] {
		x.warned[message] = true
		x.Warn(message)
	}
}
