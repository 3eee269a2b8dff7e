package verdict

import (
	"fmt"
	"math"

	"github.com/montanaflynn/stats"

	"example.org/settle/sim"
)

const (
	// PilotTrials is a good size for the pilot of [Trials].
	PilotTrials = 4096

	fewestTrials = 1000
	mostTrials   = 1e18
)

// Trials returns how many trials make the interval of the mean reach no further than
// the given share of it, such as 0.001, to either side. It errs on the high side, and is at least 1000.
//
// The pilot must be discarded, and the run must not stop early: the interval keeps
// its level only because the number of trials owes nothing to the trials themselves.
func Trials(pilot *sim.Tally, precision float64) (uint64, error) {
	if !(precision > 0 && precision < 1) {
		return 0, fmt.Errorf("a precision must lie between 0 and 100%%, not %.3g%%", 100*precision)
	}
	times := pilot.Elapsed()
	if times.Min() == times.Max() {
		return max(fewestTrials, times.Count()), nil // there is no spread to plan by
	}
	// Plan for a run with a lower mean, a wider spread and a longer tail than the pilot's.
	run, variance := estimateMean(times), estimateVariance(times)
	reach := precision * max(run.lower().bound(intervalTail), run.value/2)
	run.second = variance.value + stats.NormIsf(intervalTail, 0, 1)*variance.stdErr()
	run.highest += run.highest - run.value
	for run.n = fewestTrials; run.n <= mostTrials; run.n = math.Ceil(1.02 * run.n) {
		if max(run.upper().bound(intervalTail)-run.value, run.value-run.lower().bound(intervalTail)) <= reach {
			return uint64(run.n), nil
		}
	}
	return 0, fmt.Errorf("a precision of %.3g%% would take more than %.0e trials", 100*precision, mostTrials)
}
