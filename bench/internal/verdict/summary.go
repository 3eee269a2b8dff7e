package verdict

import (
	"fmt"
	"math"

	"github.com/montanaflynn/stats"

	"example.org/settle/results"
	"example.org/settle/sim"
)

const (
	// fewestForInterval is the fewest trials that get an interval where the exact variance is known.
	fewestForInterval = 10
	// intervalTail is the chance that each end of an interval may be wrong.
	intervalTail = (1 - Confidence) / 2
)

// summarize returns the mean of a tally, its interval and the quantiles. The point may have no law.
func summarize(point results.Point) *results.Comparison {
	tally, variance := point.Tally, results.Variance.Of(point.Law)
	c := &results.Comparison{
		Trials:     tally.Trials(),
		Unfinished: tally.Unfinished(),
		Deadlocked: tally.Deadlocked.Count(),
		Interval:   results.Interval{Level: Confidence, Method: "Bayesian bootstrap"},
		Median:     quantile(tally, 0.5),
		P99:        quantile(tally, 0.99),
		Verdict:    results.NoExact,
	}
	if c.Trials == 0 {
		return c
	}
	times := tally.Elapsed()
	mean := estimateMean(times)
	c.Mean = results.Float(mean.value)
	low, high := mean.lower().bound(intervalTail), mean.upper().bound(intervalTail)
	speaks := mean.second > 0 && showsSpread(times, results.Mean)
	if c.Unfinished > 0 {
		c.Verdict, c.Warnings = results.Inconclusive, []string{unfinishedNote(tally)}
		if speaks {
			c.Interval.Low = results.Float(low)
		}
		return c
	}

	c.Max = results.Float(float64(times.Max()))
	if mean.second > 0 {
		c.StdErr = results.Float(mean.stdErr())
	}
	// The exact variance knows of rare, long times that a small sample has not met.
	if reach := stats.NormIsf(intervalTail, 0, 1) * math.Sqrt(variance.Float64()/mean.n); reach < math.Inf(1) && c.Trials >= fewestForInterval {
		low, high, speaks = min(low, max(0, mean.value-reach)), max(high, mean.value+reach), true
	}
	if speaks {
		c.Interval.Low, c.Interval.High = results.Float(low), results.Float(high)
	} else if !variance.Exists() {
		c.Warnings = []string{noIntervalNote(point, times)}
	}
	return c
}

func noIntervalNote(point results.Point, times *sim.Histogram) string {
	if times.Count() >= plenty && point.Quantity != "" {
		return noSpreadNote(point, times)
	} else if times.Count() >= plenty {
		return fmt.Sprintf("every trial took %d, so there is no spread to make an interval from", times.Max())
	}
	return "too few trials for an interval " + withoutLawNote(times, results.Mean)
}

func quantile(tally *sim.Tally, share float64) results.Number {
	if time, known := tally.Quantile(share); known {
		return results.Float(float64(time))
	}
	return results.Number{}
}

func unfinishedNote(tally *sim.Tally) string {
	capped, deadlocked := tally.Capped.Count(), tally.Deadlocked.Count()
	switch {
	case deadlocked == 0:
		return fmt.Sprintf("the cap on steps stopped %d of %d trials, so the mean is only a lower bound", capped, tally.Trials())
	case capped == 0:
		return fmt.Sprintf("%d of %d trials ended in a deadlock, so the true mean is infinite", deadlocked, tally.Trials())
	}
	return fmt.Sprintf("%d of %d trials ended in a deadlock and the cap on steps stopped %d, so the true mean is infinite",
		deadlocked, tally.Trials(), capped)
}
