package store

import (
	"fmt"
	"strconv"
	"strings"
)

// ConflictError refuses a request that does not belong with what a folder holds.
type ConflictError struct {
	Folder string
	Reason string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s holds results %s; nothing was changed, so use another folder", e.Folder, e.Reason)
}

// VersionError refuses a file in a later format than [Version].
type VersionError struct {
	Path    string
	Version int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("%s is in version %d of the stored format, and this settle reads up to version %d; "+
		"use a newer settle", e.Path, e.Version, Version)
}

// DamagedError reports a file that is not as it was written.
type DamagedError struct {
	Path string
	Err  error
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("%s is damaged (%v); restore it, or delete it and repeat the run's command to redo what it held",
		e.Path, e.Err)
}

// Unwrap returns what is wrong with the file.
func (e *DamagedError) Unwrap() error { return e.Err }

// IncompleteError reports that some of a plan's trials are not stored.
type IncompleteError struct {
	Folder  string
	Points  int   // how many points lack trials
	Shards  int   // how many shards the run was split into, or 0
	Missing []int // the unfinished shards, from 1
}

func (e *IncompleteError) Error() string {
	if len(e.Missing) == 0 {
		return fmt.Sprintf("the run in %s is not finished (points that lack trials: %d); "+
			"repeat its command to finish it", e.Folder, e.Points)
	}
	shards := "shards %s are"
	if len(e.Missing) == 1 {
		shards = "shard %s is"
	}
	return fmt.Sprintf("the run in %s is not finished: "+shards+" missing; "+
		"run what is missing, or the same command without Runner.Shard", e.Folder, e.shardList())
}

// shardList names the missing shards as i/N, with long stretches as ranges.
func (e *IncompleteError) shardList() string {
	const longStretch = 10
	name := func(i int) string { return strconv.Itoa(e.Missing[i]) + "/" + strconv.Itoa(e.Shards) }
	var names []string
	for i := 0; i < len(e.Missing); i++ {
		last := i
		for last+1 < len(e.Missing) && e.Missing[last+1] == e.Missing[last]+1 {
			last++
		}
		if last-i+1 < longStretch {
			names = append(names, name(i))
			continue
		}
		names = append(names, name(i)+" to "+name(last))
		i = last
	}
	return strings.Join(names, ", ")
}
