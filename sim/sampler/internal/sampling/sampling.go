// Package sampling holds what the samplers of elections and of protocols share: their limits, and a fast tally.
package sampling

import (
	"fmt"
	"math"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
)

// InstructionSet runs the circuits. All sets give the same trials, which a test checks by changing this.
var InstructionSet = lanes.InstructionSets()[0]

// maxBytes is the most memory that one worker may need.
const maxBytes = 1 << 30

// CheckSize refuses a layout that has too many gates, or that with moreBytes would take too much memory.
func CheckSize(layout *lanes.Layout, moreBytes int64) error {
	if layout.Overfull() {
		return fmt.Errorf("too large to simulate: the rules need more than %d logic gates", lanes.MaxGates)
	}
	if bytes := layout.Bytes() + moreBytes; bytes > maxBytes {
		return fmt.Errorf("too large to simulate: each worker would need %d MB, and the limit is %d MB", bytes>>20,
			maxBytes>>20)
	}
	return nil
}

// StepLimit returns the cap on a trial's steps, where 0 asks for none.
func StepLimit(maxSteps uint64) uint64 {
	if maxSteps == 0 {
		return NoLimit
	}
	return min(maxSteps, NoLimit)
}

// NoLimit is a number of steps that no trial reaches.
const NoLimit = math.MaxInt64

// SettledTimes counts short times in an array, which is faster than a tally. Each time has four counters that are
// used in turn, so that an increment need not wait for the one before.
type SettledTimes [1 << 9][4]uint64

// Add counts the times of settled trials. Long ones go straight to the tally.
func (s *SettledTimes) Add(times []uint64, into *sim.Tally) {
	for i, time := range times {
		if time < uint64(len(s)) {
			s[time][i&3]++
		} else {
			into.Add(time, 1)
		}
	}
}

// Flush adds the counts to the tally.
func (s *SettledTimes) Flush(into *sim.Tally) {
	for time, counts := range s {
		if count := counts[0] + counts[1] + counts[2] + counts[3]; count > 0 {
			into.Add(uint64(time), count)
		}
	}
}

// VoidOdds bounds how often draws fail. A lane cannot draw again by itself, so a step or start with a failed draw is
// void: it is dropped and not counted. That happens about once in VoidOdds times.
const VoidOdds = 16
