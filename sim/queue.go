package sim

import (
	"context"
	"sync"
)

// task is a chunk that a worker is playing.
type task struct {
	job    int
	chunk  uint64
	serial uint64 // its place in the order in which chunks are handed out
	ctx    context.Context
	cancel context.CancelFunc
}

// queue hands out chunks in order. When one fails it cancels the later ones and
// lets the earlier ones end, so the failure that it keeps is the one that a single
// worker would have met.
type queue struct {
	mu       sync.Mutex
	parts    []Part
	taken    uint64 // chunks handed out of parts[0]
	serial   uint64
	running  map[*task]struct{}
	failure  error
	failedAt uint64
}

func newQueue(parts []Part) *queue {
	return &queue{parts: parts, running: map[*task]struct{}{}}
}

// take returns the next chunk, or nil when there is no more to do.
func (q *queue) take(ctx context.Context) *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.parts) > 0 && q.parts[0].First+q.taken >= q.parts[0].End {
		q.parts, q.taken = q.parts[1:], 0
	}
	if len(q.parts) == 0 || q.failure != nil {
		return nil
	}
	t := &task{job: q.parts[0].Job, chunk: q.parts[0].First + q.taken, serial: q.serial}
	t.ctx, t.cancel = context.WithCancel(ctx)
	q.taken++
	q.serial++
	q.running[t] = struct{}{}
	return t
}

// release takes back a chunk that ended with the given error, or with none.
func (q *queue) release(t *task, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	t.cancel()
	delete(q.running, t)
	if err == nil || q.failure != nil && q.failedAt < t.serial {
		return
	}
	q.failure, q.failedAt = &JobError{t.job, err}, t.serial
	for other := range q.running {
		if other.serial > t.serial {
			other.cancel()
		}
	}
}
