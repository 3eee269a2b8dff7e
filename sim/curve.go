package sim

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Course is a model whose trials can be looked at on their way. It is safe for concurrent use.
type Course interface {
	// ChunkTrials is as for a [Source].
	ChunkTrials() uint64
	// NewObserver returns an observer with its own memory and generator.
	NewObserver() Observer
}

// Observer plays the trials of a [Course] for one worker.
type Observer interface {
	// Observe adds to into[i] each trial's value after times[i] steps. The times rise. A trial that has
	// ended keeps its last value. The trials depend on the key and their number alone, and not on the times.
	Observe(ctx context.Context, key Key, trials uint64, times []uint64, into []Tally) error
}

// Curve gives a [Source] for each of some times of a course. Where those are asked for the same chunk, the latest
// time first, it is played only once. That changes no result.
type Curve struct {
	course Course
	times  []uint64
	chunks sync.Map     // of *keptChunk, by chunkID
	kept   atomic.Int64 // the bins of all the tallies that wait
}

type chunkID struct {
	key    Key
	trials uint64
}

// keptChunk holds the tallies of a chunk that are yet to be asked for, by their times.
type keptChunk struct {
	sync.Mutex
	tallies map[uint64]*Tally
}

// Past maxKeptBins, which take 256 MB, a chunk is played anew for each time. A tally counts as tallyBins more.
const maxKeptBins, tallyBins = 1 << 25, 48

// NewCurve returns the curve of a course at some times.
func NewCurve(course Course, times ...uint64) *Curve {
	return &Curve{course: course, times: slices.Compact(slices.Sorted(slices.Values(times)))}
}

// At returns the trials' values at a time.
func (c *Curve) At(time uint64) Source { return curveSource{c, time} }

type curveSource struct {
	*Curve
	time uint64
}

func (s curveSource) ChunkTrials() uint64 { return s.course.ChunkTrials() }

func (s curveSource) NewSampler() Sampler { return &curveSampler{curveSource: s} }

type curveSampler struct {
	curveSource
	observer Observer // made on first use
}

func (s *curveSampler) Sample(ctx context.Context, key Key, trials uint64, into *Tally) error {
	id := chunkID{key, trials}
	entry, _ := s.chunks.LoadOrStore(id, &keptChunk{tallies: map[uint64]*Tally{}})
	chunk := entry.(*keptChunk)
	chunk.Lock()
	defer chunk.Unlock()
	if chunk.tallies[s.time] == nil {
		if err := s.play(ctx, id, chunk); err != nil {
			return err
		}
	}
	into.Merge(chunk.tallies[s.time])
	s.kept.Add(-chunk.tallies[s.time].bins())
	if delete(chunk.tallies, s.time); len(chunk.tallies) == 0 {
		s.chunks.Delete(id)
	}
	return nil
}

// play fills a chunk with the tallies of the sampler's own time and, if there is room, of the earlier ones.
func (s *curveSampler) play(ctx context.Context, id chunkID, chunk *keptChunk) error {
	if s.observer == nil {
		s.observer = s.course.NewObserver()
	}
	earlier, _ := slices.BinarySearch(s.times, s.time)
	if s.kept.Load() > maxKeptBins || len(chunk.tallies) > 0 {
		earlier = 0
	}
	times := slices.Concat(s.times[:earlier], []uint64{s.time})
	tallies := make([]Tally, len(times))
	if err := s.observer.Observe(ctx, id.key, id.trials, times, tallies); err != nil {
		return err
	}
	for i, time := range times {
		chunk.tallies[time] = new(tallies[i])
		s.kept.Add(tallies[i].bins())
	}
	return nil
}

func (t *Tally) bins() int64 { return int64(tallyBins + cap(t.Finished.counts)) }
