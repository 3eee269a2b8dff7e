// Package store keeps a run's work in a folder, so that the run can be killed and
// resumed, extended, or split into shards. docs/format.md specifies the files.
//
// Any number of processes may share a folder, over NFS too. Nothing is locked or
// appended to: each process writes files of its own and replaces them by rename.
// A [Store] is safe for concurrent use.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// Store is the stored work of one folder, as it was when opened, and all that has
// been added through this Store since.
type Store struct {
	dir    string   // the folder's store/
	absent []string // it and the folders above it, so far as they did not exist when it was opened

	mu      sync.Mutex
	plans   []Plan
	blocks  map[string][]block
	records map[string]json.RawMessage
	journal journal
	begun   bool // a plan has been stored
}

// Open reads the work stored in a folder, which need not exist. It changes nothing.
// It fails with a [*VersionError] or a [*DamagedError] on a file that it cannot trust.
func Open(folder string) (*Store, error) {
	s := &Store{
		dir:     filepath.Join(folder, "store"),
		blocks:  map[string][]block{},
		records: map[string]json.RawMessage{},
	}
	s.journal.accumulators, s.journal.written = map[*accumulator]struct{}{}, map[string]bool{}
	s.journal.reset()
	for dir := s.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			s.absent = append(s.absent, dir)
		}
	}
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the stored results: %w", err)
	}
	for _, entry := range entries {
		if err := s.load(entry.Name()); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// load reads one file of the store, and ignores files of other names.
func (s *Store) load(name string) error {
	path := filepath.Join(s.dir, name)
	switch {
	case !strings.HasSuffix(name, ".json"): // half written, or not ours
	case name == latestFile:
		_, err := readFile[latest](path)
		return err
	case strings.HasPrefix(name, planPrefix):
		plan, err := readFile[Plan](path)
		if err != nil {
			return err
		}
		s.plans = append(s.plans, plan)
	case strings.HasPrefix(name, workPrefix):
		work, err := readFile[work](path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // it may just have been withdrawn
			return err
		}
		for stream, blocks := range work.Blocks {
			for _, b := range blocks {
				b.path = path
				s.blocks[stream] = append(s.blocks[stream], b)
			}
		}
		for key, value := range work.Records {
			if _, ok := s.records[key]; !ok {
				s.records[key] = value
			}
		}
	}
	return nil
}

// Put stores a value that encoding/json can carry, such as a law or a trace. The key
// must name all that decides the value: one that is stored already is left as it is.
// The value reaches the disk within a second, or on [Store.Flush].
func Put[T any](s *Store, key string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("cannot store %s: %w", key, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key = recordKey(key)
	if _, ok := s.records[key]; !ok {
		s.records[key] = text
		s.journal.addRecord(key, text)
		s.flushSoon()
	}
	return s.journal.err
}

// Get returns the value that [Put] stored under a key, if there is one.
func Get[T any](s *Store, key string) (value T, found bool, err error) {
	s.mu.Lock()
	text, found := s.records[recordKey(key)]
	s.mu.Unlock()
	if !found {
		return value, false, nil
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, false, &DamagedError{s.dir, fmt.Errorf("the record %q: %w", key, err)}
	}
	return value, true, nil
}

// recordKey escapes what JSON would not carry unchanged, such as a file name that is not UTF-8.
func recordKey(key string) string {
	quoted := strconv.QuoteToASCII(key)
	return quoted[1 : len(quoted)-1]
}
