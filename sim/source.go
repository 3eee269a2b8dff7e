package sim

import "context"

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
