package exact

import (
	"errors"
	"math"
	"runtime"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/pmf"
	"example.org/settle/results"
)

// DefaultMaxStates keeps memory near 2 GB.
const DefaultMaxStates = 5_000_000

// Options bound the work and choose the figures. With the zero value a law has
// its mean, variance and largest mean, under the default limit.
type Options struct {
	// MaxStates bounds the states explored, after reduction by symmetry. The
	// limits on transitions and on arithmetic, for elections too, are multiples
	// of it. 0 means DefaultMaxStates.
	MaxStates int64
	// Workers is the number of goroutines. 0 means one for each processor.
	Workers int

	Fraction  bool // fill Fraction, where the problem is small enough for rational arithmetic
	WorstCase bool // fill WorstCase and, for a ring, Witness

	// Horizon asks for PMF[0] to PMF[Horizon], or a refusal. 0 asks for nothing.
	Horizon int
	// Tail, if above 0 and Horizon is 0, asks for as much of PMF as leaves at most
	// that chance of settling later. PMF is shorter, perhaps empty, where the
	// limit on arithmetic comes first; that is no error.
	Tail float64
	// Survival, if above 0, asks for Survival until at most that chance of settling later is left. It stays empty
	// where that is past the limit on arithmetic, or where a step does not take one unit of time; that is no error.
	Survival float64
}

// LimitError says that a problem is too large. It names what was counted, the
// count where that is known, and the limit. Test for it with errors.As.
type LimitError = limit.Error

func pastLimit(err error) bool {
	_, ok := errors.AsType[*LimitError](err)
	return ok
}

func (o Options) maxStates() int64 {
	if o.MaxStates <= 0 {
		return DefaultMaxStates
	}
	return min(o.MaxStates, 1<<31-1) // states are numbered in 31 bits
}

func (o Options) workers() int {
	if o.Workers <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return o.Workers
}

// The other limits, for each state allowed.
const (
	transitionsPerState = 16     // of 16 bytes each; an election's stored numbers count as transitions
	workPerState        = 10_000 // arithmetic steps, of a nanosecond or so each
)

func (o Options) maxTransitions() int64 { return o.maxStates() * transitionsPerState }

func (o Options) maxWork() int64 { return o.maxStates() * workPerState }

// survivalReach returns the chance at which a law's Survival may end, and how often its stride may double, where a
// matrix of the given states is squared each time and the given share of it is not zero. That is 0 if it is not to be tried.
func (o Options) survivalReach(law results.Law, states int, density float64) (enough float64, doublings int) {
	size := float64(states)
	affordable := min(float64(o.maxWork())/4/(density*size*size*size), pmf.MostDoublings)
	if !(o.Survival > 0) || size*size > float64(o.maxTransitions()) || law.Mean.IsFinite() && affordable < law.Mean.Log10()/math.Log10(2) {
		return 0, 0
	}
	return o.Survival + law.Never*(1+law.RelativeError), int(affordable)
}
