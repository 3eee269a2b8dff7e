// Package folder keeps what the stages have worked out, so that nothing is worked out twice:
// in memory, and in a results folder if there is one.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results/store"
)

// Folder holds values under keys. A key must name all that decides its value. It is safe for concurrent use.
type Folder struct {
	// Path is empty, and Store nil, where nothing is kept on disk.
	Path  string
	Store *store.Store

	known  sync.Map
	saving bool // new values go to the disk
}

// Open reads the folder at a path, which need not exist, and may be empty for none. It changes nothing.
func Open(path string) (f *Folder, err error) {
	f = &Folder{Path: path}
	if path == "" {
		return f, nil
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, refusal.Errorf("%s is a file, and not a folder for results", path)
	}
	f.Store, err = store.Open(path)
	return f, err
}

// Begin lets new values go to the disk. Until then they stay in memory. Call end with the work's
// error. It flushes the store or, after a refusal, takes the request back, and returns the error to report.
func (f *Folder) Begin(ctx context.Context) (end func(error) error) {
	if f.Store == nil {
		return func(err error) error { return err }
	}
	f.saving = true
	// A stage may be slow to stop, and the process may not wait for it. If this flush fails, end says so.
	stop := context.AfterFunc(ctx, func() { _ = f.Store.Flush() })
	return func(err error) error {
		stop()
		switch {
		case refusal.Is(err):
			return cmp.Or(f.Store.Withdraw(), err)
		case errors.Is(err, context.Canceled):
			return cmp.Or(f.Store.Flush(), err)
		}
		return cmp.Or(err, f.Store.Flush())
	}
}

// Get returns the value under a key, if there is one.
func Get[T any](f *Folder, key string) (value T, found bool, err error) {
	known, _ := f.known.Load(key)
	if value, found = known.(T); !found && f.Store != nil {
		return store.Get[T](f.Store, key)
	}
	return value, found, nil
}

// Put keeps a value.
func Put[T any](f *Folder, key string, value T) error {
	f.known.Store(key, value)
	if !f.saving {
		return nil
	}
	return store.Put(f.Store, key, value)
}

// Remember returns the value under a key, and computes it only if there is none.
func Remember[T any](f *Folder, key string, compute func() (T, error)) (T, error) {
	value, found, err := Get[T](f, key)
	if err != nil || found {
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, Put(f, key, value)
}

// Need returns the value under the first of some keys that has one. It fails, and names the point, if none has.
func Need[T any](f *Folder, point fmt.Stringer, keys ...string) (value T, err error) {
	for _, key := range keys {
		if value, found, err := Get[T](f, key); found || err != nil {
			return value, err
		}
	}
	return value, fmt.Errorf("%s does not hold all that is asked of %v; "+
		"the study or run with Runner.Out %[1]s computes what is missing", f.Path, point)
}
