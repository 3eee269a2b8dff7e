package store

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// flushDelay is how long finished work waits for the disk.
	flushDelay = 750 * time.Millisecond
	// fileBytes is how much committed work a file takes before the next is begun. It
	// bounds what a flush has to write again, however long the run.
	fileBytes = 256 << 10
)

// work is the body of a work file.
type work struct {
	Blocks  map[string][]block         `json:"blocks"` // by stream
	Records map[string]json.RawMessage `json:"records"`
}

func (w work) validate() error {
	for _, blocks := range w.Blocks {
		for _, b := range blocks {
			if err := b.validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

// journal is the work file that a Store is writing. Store.mu guards all its fields except writing.
type journal struct {
	writing sync.Mutex // held through a flush, and taken before Store.mu

	name         string
	committed    work            // what will not change again
	size         int             // of committed, roughly, in bytes
	written      map[string]bool // the paths of this file and the earlier ones
	accumulators map[*accumulator]struct{}
	timer        *time.Timer // not nil while some work is not on the disk
	err          error       // the first failure to write
}

// reset starts a new, empty work file under a random name.
func (j *journal) reset() {
	j.name = workPrefix + rand.Text() + ".json"
	j.committed, j.size = work{map[string][]block{}, map[string]json.RawMessage{}}, 0
}

func (j *journal) addRecord(key string, value json.RawMessage) {
	j.committed.Records[key] = value
	j.size += len(key) + len(value)
}

func (j *journal) addBlocks(stream string, blocks []block) {
	const overhead = 64
	j.committed.Blocks[stream] = append(j.committed.Blocks[stream], blocks...)
	for _, b := range blocks {
		j.size += len(b.Tally) + overhead
	}
}

// snapshot returns all that belongs in the file now.
func (j *journal) snapshot() work {
	w := work{maps.Clone(j.committed.Blocks), maps.Clone(j.committed.Records)}
	for p := range j.accumulators {
		w.Blocks[p.point.Stream] = slices.Concat(w.Blocks[p.point.Stream], p.blocks())
	}
	return w
}

// flushSoon notes that there is new work. The caller holds s.mu.
func (s *Store) flushSoon() {
	if s.journal.timer == nil {
		s.journal.timer = time.AfterFunc(flushDelay, func() { _ = s.Flush() }) // the next addition reports a failure
	}
}

// Flush writes what is not yet on the disk, and returns the first failure to write.
// The workers go on while it waits for the disk.
func (s *Store) Flush() error {
	j := &s.journal
	j.writing.Lock()
	defer j.writing.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	if j.timer == nil || j.err != nil {
		return j.err
	}
	j.timer.Stop()
	j.timer = nil
	path, content := filepath.Join(s.dir, j.name), j.snapshot()
	j.written[path] = true
	if j.size >= fileBytes {
		j.reset()
	}

	s.mu.Unlock()
	err := writeFile(path, content)
	s.mu.Lock()
	j.err = err
	return err
}

// Withdraw closes a Store whose request was refused. If no plan was begun, it removes what [Put] stored, and so
// leaves the folder as it was. Otherwise it only flushes.
func (s *Store) Withdraw() error {
	if err := s.Flush(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun {
		return nil
	}
	for path := range s.journal.written {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for _, dir := range s.absent {
		_ = os.Remove(dir) // it stays if another process has written there
	}
	return nil
}
