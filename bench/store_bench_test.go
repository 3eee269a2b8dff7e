package bench_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"example.org/settle/results/store"
	"example.org/settle/sim"
)

// cannedChunks is a source that gives the same chunk each time, so that only the store is timed.
type cannedChunks struct{ chunk *sim.Tally }

func (c cannedChunks) ChunkTrials() uint64     { return c.chunk.Trials() }
func (c cannedChunks) NewSampler() sim.Sampler { return c }
func (c cannedChunks) Sample(_ context.Context, _ sim.Key, _ uint64, into *sim.Tally) error {
	into.Merge(c.chunk)
	return nil
}

// cannedPlan asks for chunks of 65,536 exponential times with a mean of 100.
func cannedPlan(points int, chunks uint64) *store.Plan {
	random, chunk := rand.New(rand.NewPCG(1, 1)), new(sim.Tally)
	for range 1 << 16 {
		chunk.Add(uint64(100*random.ExpFloat64()), 1)
	}
	jobs := make([]sim.Job, points)
	for i := range jobs {
		jobs[i] = sim.Job{ID: fmt.Sprint(i), Source: cannedChunks{chunk}, Trials: chunks * chunk.Trials()}
	}
	return store.NewPlan(store.Origin{}, nil, jobs)
}

func storePlan(b *testing.B, plan *store.Plan) (folder string) {
	folder = b.TempDir()
	s, err := store.Open(folder)
	if err == nil {
		err = errors.Join(s.Begin(plan, 0), s.Run(b.Context(), sim.Pool{Workers: 1}, plan, store.Shard{}), s.Flush())
	}
	if err != nil {
		b.Fatal(err)
	}
	return folder
}

func storedBytes(b *testing.B, folder string) (total int64) {
	entries, err := os.ReadDir(filepath.Join(folder, "store"))
	if err != nil {
		b.Fatal(err)
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			b.Fatal(err)
		}
		total += info.Size()
	}
	return total
}

// BenchmarkStore times one small point, one of 1e10 trials, and 10,000 of a million.
func BenchmarkStore(b *testing.B) {
	for _, size := range []struct {
		points int
		chunks uint64
	}{{1, 16}, {1, 152_588}, {10_000, 16}} {
		name := fmt.Sprintf("points=%d/chunks=%d", size.points, size.chunks)
		plan := cannedPlan(size.points, size.chunks)
		b.Run("op=write/"+name, func(b *testing.B) {
			var folder string
			for b.Loop() {
				folder = storePlan(b, plan)
			}
			b.ReportMetric(float64(storedBytes(b, folder)), "stored-B")
		})
		b.Run("op=read/"+name, func(b *testing.B) {
			folder := storePlan(b, plan)
			for b.Loop() {
				s, err := store.Open(folder)
				if err == nil {
					_, err = s.Tallies(plan)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
