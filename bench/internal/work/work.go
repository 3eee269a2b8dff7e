// Package work spreads a stage's work over the cores, and reports its progress.
package work

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Team is the workers that all stages share.
type Team struct {
	// Workers is their number, and is at least 1.
	Workers int
	// Progress, if not nil, is told what share of a stage is done. Calls never overlap.
	Progress func(stage string, share float64)
}

// Cores is the number of workers that can really run at once.
func (t Team) Cores() float64 { return float64(min(t.Workers, runtime.GOMAXPROCS(0))) }

// Each does count things on all workers, and stops at the first error. A stage with a name shows its progress.
func (t Team) Each(ctx context.Context, stage string, count int, do func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(t.Workers)
	advance := t.Begin(stage, float64(count))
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

// Begin begins a stage of the given amount of work, and returns the function that counts what is done.
func (t Team) Begin(stage string, total float64) (advance func(amount float64)) {
	if t.Progress == nil || stage == "" || total == 0 {
		return func(float64) {}
	}
	var mu sync.Mutex
	done := 0.0
	advance = func(amount float64) {
		mu.Lock()
		defer mu.Unlock()
		done += amount
		t.Progress(stage, min(1, done/total))
	}
	advance(0)
	return advance
}
