package verdict

import (
	"fmt"
	"math"

	"example.org/settle/results"
	"example.org/settle/sim"
)

// plenty is so many trials that they speak for themselves even if nearly all took the same time.
const plenty = 10_000

// showsSpread reports whether the times show enough of their own spread to bound the mean or
// the variance with no law to go by. A small sample that has missed a rare, long tail
// looks surer than one that has met it, and nothing in it tells the two apart.
func showsSpread(times *sim.Histogram, of results.Quantity) bool {
	return times.Count() >= plenty || varied(times) >= fewestVaried(of)
}

func fewestVaried(of results.Quantity) uint64 {
	if of == results.Variance {
		return 500
	}
	return 50
}

// varied is the number of trials that did not take the commonest time.
func varied(times *sim.Histogram) uint64 {
	if times.Min() == times.Max() {
		return 0
	}
	var commonest uint64
	for bin := range times.Bins() {
		if bin.Low == bin.High {
			commonest = max(commonest, bin.Count)
		}
	}
	return times.Count() - commonest
}

// withoutLawNote ends a sentence on a sample that does not show its spread.
func withoutLawNote(times *sim.Histogram, of results.Quantity) string {
	enough := float64(times.Count()) * float64(fewestVaried(of)) / float64(varied(times))
	return fmt.Sprintf("without the exact law; try %.0f", min(plenty, roundUp(enough)))
}

// roundUp returns the least power of ten that is at least x.
func roundUp(x float64) float64 { return math.Pow(10, math.Ceil(math.Log10(x))) }

// Unseen returns the largest chance that an event can have, at the usual [Confidence], if so many
// trials never met it: the q for which (1-q)^trials = 1-Confidence. It is about 3/trials.
func Unseen(trials uint64) float64 { return -math.Expm1(math.Log(1-Confidence) / float64(trials)) }
