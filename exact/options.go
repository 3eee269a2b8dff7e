package exact

import (
	"errors"
	"math"
	"runtime"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/memory"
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

	Part results.Part // of a verification; all of it by default

	Fraction  bool // fill Fraction, where the problem is small enough for rational arithmetic
	WorstCase bool // fill WorstCase and, for a protocol, Witness

	// WorstCaseOnly lets a protocol that is too large to store its transitions do without
	// the moments, which take twelve times the memory of the worst case.
	WorstCaseOnly bool
	// Progress, if not nil, is told what share of such a protocol is solved. Calls never overlap.
	Progress func(share float64)

	// Horizon, if above 0, asks for PMF[0] to PMF[Horizon]. If that is too much work, the request is refused.
	Horizon int
	// Tail, if above 0 and Horizon is 0, asks for PMF until the chance of settling later is at most Tail.
	// If the limit on arithmetic comes first, PMF is shorter or empty, and there is no error.
	Tail float64
	// Survival, if above 0, asks for P(time > t) until the chance of settling later is at most Survival.
	// The curve is empty, and there is no error, if it needs too much arithmetic or if some step
	// does not take one unit of time.
	Survival float64
}

// LimitError says that a problem is too large. It names what was counted, the
// count where that is known, and the limit. Test for it with errors.As.
type LimitError = limit.Error

// MemoryError says that a problem is within the limits, but needs more memory than
// the machine, the control group or the Slurm job has. Test for it with errors.As.
type MemoryError = memory.Error

func pastLimit(err error) bool {
	_, ok := errors.AsType[*LimitError](err)
	return ok
}

func (o Options) maxStates() int64 {
	if o.MaxStates <= 0 {
		return DefaultMaxStates
	}
	return min(o.MaxStates, 1<<31-1) // stored states are numbered in 31 bits
}

func (o Options) workers() int {
	if o.Workers <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return o.Workers
}

// The other limits are these multiples of MaxStates.
const (
	transitionsPerState = 16     // of 16 bytes each; an election's stored numbers count as transitions
	workPerState        = 10_000 // arithmetic steps, of a nanosecond or so each
)

func (o Options) maxTransitions() int64 { return o.maxStates() * transitionsPerState }

func (o Options) maxWork() int64 { return o.maxStates() * workPerState }

// survivalReach plans a law's survival curve. It returns the chance at which the curve may end, and how
// often the transition matrix may be squared, which is 0 if the curve is not wanted or out of reach.
// density is the share of the matrix that is not zero.
func (o Options) survivalReach(law results.Law, states int, density float64) (enough float64, doublings int) {
	size := float64(states)
	affordable := min(float64(o.maxWork())/4/(density*size*size*size), pmf.MostDoublings)
	tooSlow := law.Mean.IsFinite() && affordable < law.Mean.Log10()/math.Log10(2)
	if !(o.Survival > 0) || size*size > float64(o.maxTransitions()) || tooSlow {
		return 0, 0
	}
	return o.Survival + law.Never*(1+law.RelativeError), int(affordable)
}
