package sim

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
)

// Job asks for the trials of one point.
type Job struct {
	// ID names everything that decides the job's trials, except the seed. Jobs with
	// different IDs are independent, so a pilot needs an ID of its own.
	ID string
	// Stream, if not empty, takes the place of the ID in the keys. Jobs that share it look at the same trials.
	Stream string
	Seed   uint64
	Engine Engine // needed only to store the trials
	Source Source
	Trials uint64
}

// Engine names the code that draws a job's trials. Its version changes whenever
// a change to that code makes the same key give different trials.
type Engine struct {
	Name    string
	Version int
}

// Chunking returns how the job's trials are cut into chunks.
func (j Job) Chunking() Chunking { return Chunking{j.Trials, j.Source.ChunkTrials()} }

// Key returns the key of one chunk: the SHA-256 hash of the seed and the chunk's
// index, each in eight little-endian bytes, and then the ID or the Stream.
func (j Job) Key(chunk uint64) Key {
	text := binary.LittleEndian.AppendUint64(nil, j.Seed)
	text = binary.LittleEndian.AppendUint64(text, chunk)
	return sha256.Sum256(append(text, cmp.Or(j.Stream, j.ID)...))
}

// Chunking cuts a number of trials into chunks of one size, of which the last may be short.
type Chunking struct{ Trials, Size uint64 }

// Span is the chunks from First up to, but not including, End.
type Span struct{ First, End uint64 }

// Chunks is the number of chunks.
func (c Chunking) Chunks() uint64 { return c.Trials/c.Size + min(c.Trials%c.Size, 1) }

// TrialsIn is the number of trials in a span of chunks.
func (c Chunking) TrialsIn(span Span) uint64 {
	before := func(chunk uint64) uint64 {
		if chunk >= c.Chunks() {
			return c.Trials
		}
		return chunk * c.Size
	}
	return before(span.End) - before(span.First)
}

// Key seeds the random stream of one chunk of trials.
type Key [32]byte

// Source is a model with all its parameters set, from which trials can be drawn. It is safe for concurrent use.
type Source interface {
	// ChunkTrials is the number of trials in every chunk but a run's last.
	// It depends on the model alone, never on the machine or the size of the run.
	ChunkTrials() uint64
	// NewSampler returns a sampler with its own memory and generator.
	NewSampler() Sampler
}

// Sampler plays trials for one worker. It is not safe for concurrent use.
type Sampler interface {
	// Sample adds exactly the given number of trials to the tally. They depend on
	// the key and that number alone. After an error the tally must be discarded.
	Sample(ctx context.Context, key Key, trials uint64, into *Tally) error
}
