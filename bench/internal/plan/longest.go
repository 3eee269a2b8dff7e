package plan

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
)

// chunks returns the number of a load's chunks, and the trials in each.
func (l *Load) chunks() (count, trials float64) {
	count = max(1, math.Ceil(l.Count/cmp.Or(float64(l.Sizing.ChunkTrials), l.Count, 1)))
	return count, l.Count / count
}

// secondsOfLongest estimates the seconds of a solved point's longest trials, for at least so many chunks.
// A chunk lasts as long as its longest trial, however many lanes idle meanwhile.
func (l *Load) secondsOfLongest(leastChunks float64, enough time.Duration) (float64, error) {
	step, err := l.Traits.IdleStep()
	if err != nil {
		return 0, l.Wrap(refusal.Mark(err))
	}
	// The quickest of some batches is the one that other programs disturbed least.
	const batch = 16
	quickest := time.Duration(math.MaxInt64)
	for end := time.Now().Add(enough); quickest == math.MaxInt64 || time.Now().Before(end); {
		began := time.Now()
		for range batch {
			if err := step(); err != nil {
				return 0, l.Wrap(err)
			}
		}
		quickest = min(quickest, time.Since(began))
	}
	count, trials := l.chunks()
	return max(count, leastChunks) * meanLongest(l.Law, trials, l.capped(math.Inf(1))) * quickest.Seconds() / batch, nil
}

// meanLongest estimates the mean of the longest of some capped trials, or returns 0 if the law's mean is infinite.
// It is the sum over t of 1 - P(time <= t)^trials. Past the law's table, the time is taken to be exponential.
func meanLongest(law *results.Law, trials, maxSteps float64) float64 {
	mean := law.Mean.Float64()
	if !(0 < mean && mean < math.Inf(1)) {
		return 0
	}
	anyOf := func(chance float64) float64 { return -math.Expm1(trials * math.Log1p(-min(chance, 1))) }
	longest, beyond, excess := 0.0, law.Tail, mean
	if len(law.PMF) == 0 { // the share of an exponential, with 0 for the rest, that gives the law's variance
		beyond = min(1, 2/(1+math.Pow(10, law.Variance.Log10()-2*law.Mean.Log10())))
	}
	later := beyond
	for t, chance := range slices.Backward(law.PMF) {
		if excess -= later; float64(t) < maxSteps {
			longest += anyOf(later)
		}
		later += chance
	}
	if !(beyond > 0 && excess > 0) {
		return longest
	}
	// The midpoint rule, in units of the exponential's mean, until no trial is left.
	const parts, last = 400, 40
	scale := excess / beyond
	width := min(last, max(0, maxSteps-float64(len(law.PMF)))/scale) / parts
	for i := range parts {
		longest += scale * width * anyOf(beyond*math.Exp(-(float64(i)+0.5)*width))
	}
	return longest
}
