package sim

import (
	"context"
	"math/rand/v2"
)

// Func is a [Source] made from a trial written in Go. The function plays one trial
// and returns its time, and whether it settled; if not, the trial counts as capped
// at that time. It is called from many goroutines at once, and must take all its
// randomness from the generator that it is given.
type Func func(random *rand.Rand) (time uint64, settled bool)

// FuncEngine is the engine of every [Func].
var FuncEngine = Engine{"Go trials", 1}

// ChunkTrials returns 1024: few enough to spread slow trials over the workers, and
// enough to hide the cost of a chunk behind quick ones.
func (Func) ChunkTrials() uint64 { return 1024 }

// NewSampler returns a sampler that draws from ChaCha8.
func (f Func) NewSampler() Sampler {
	stream := rand.NewChaCha8(Key{})
	return &funcSampler{f, stream, rand.New(stream)}
}

type funcSampler struct {
	trial  Func
	stream *rand.ChaCha8
	random *rand.Rand
}

func (s *funcSampler) Sample(ctx context.Context, key Key, trials uint64, into *Tally) error {
	s.stream.Seed(key)
	for range trials {
		if err := ctx.Err(); err != nil {
			return err
		}
		if time, settled := s.trial(s.random); settled {
			into.Add(time, 1)
		} else {
			into.AddCapped(time, 1)
		}
	}
	return nil
}
