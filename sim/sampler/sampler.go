// Package sampler turns a game or a ring protocol into trials.
//
// Both compile to circuits of package lanes, so a user's rules run as fast as
// built-in ones. The trials of a chunk depend on its key alone: every choice
// made here rests on counts and on the model, never on the clock or the processor.
package sampler

import (
	"fmt"
	"math"

	"example.org/settle/sim"
	"example.org/settle/sim/lanes"
)

// The engines. Each has its own version, so that a change to one leaves the other's stored trials in use.
var (
	ElectionEngine = sim.Engine{Name: "elections", Version: 1}
	RingEngine     = sim.Engine{Name: "protocols", Version: 1}
)

// Batch is the number of ring trials that run side by side.
const Batch = lanes.Width

// maxBytes is the most memory that one worker may need.
const maxBytes = 1 << 30

// checkSize refuses a layout that, with some more memory, is past a limit.
func checkSize(layout *lanes.Layout, moreBytes int64) error {
	if layout.Overfull() {
		return fmt.Errorf("too large to simulate: the rules need more than %d logic gates", lanes.MaxGates)
	}
	if bytes := layout.Bytes() + moreBytes; bytes > maxBytes {
		return fmt.Errorf("too large to simulate: each worker would need %d MB, and the limit is %d MB", bytes>>20, maxBytes>>20)
	}
	return nil
}

// stepLimit returns the cap on a trial's steps, where 0 asks for none.
func stepLimit(maxSteps uint64) uint64 {
	if maxSteps == 0 {
		return noLimit
	}
	return min(maxSteps, noLimit)
}

// noLimit is a number of steps that no trial lives to see.
const noLimit = math.MaxInt64

// settledTimes counts short times on their way to a tally. Trials take turns
// among a time's counters, so that one does not wait for the store of the last.
type settledTimes [1 << 9][4]uint64

func (s *settledTimes) add(times []uint64, into *sim.Tally) {
	for i, time := range times {
		if time < uint64(len(s)) {
			s[time][i&3]++
		} else {
			into.Add(time, 1)
		}
	}
}

func (s *settledTimes) flush(into *sim.Tally) {
	for time, counts := range s {
		if count := counts[0] + counts[1] + counts[2] + counts[3]; count > 0 {
			into.Add(uint64(time), count)
		}
	}
}

// About one step or start in voidOdds is void, because one of its draws failed.
const voidOdds = 16
