package sim

import (
	"math"

	"github.com/montanaflynn/stats"
)

// Tally counts the times of trials, by how they ended. Tallies merge in any order
// with the same result. The zero value is empty and ready to use.
//
// A copy of a Tally shares its memory; merge into an empty one for a copy that may be changed.
type Tally struct {
	Finished   Histogram // trials that settled
	Capped     Histogram // trials that the cap stopped, by their time until then
	Deadlocked Histogram // trials in which nobody could move, by their time until then
}

// Add counts trials that settled at the given time.
func (t *Tally) Add(time, count uint64) { t.Finished.add(time, count) }

// AddCapped counts trials that the cap stopped at the given time.
func (t *Tally) AddCapped(time, count uint64) { t.Capped.add(time, count) }

// AddDeadlocked counts trials that met a deadlock at the given time.
func (t *Tally) AddDeadlocked(time, count uint64) { t.Deadlocked.add(time, count) }

func (t *Tally) parts() [3]*Histogram {
	return [3]*Histogram{&t.Finished, &t.Capped, &t.Deadlocked}
}

// Merge adds the trials of another tally.
func (t *Tally) Merge(other *Tally) {
	for i, part := range t.parts() {
		part.merge(other.parts()[i])
	}
}

// Reset empties the tally and keeps its memory.
func (t *Tally) Reset() {
	for _, part := range t.parts() {
		part.reset()
	}
}

// Trials is the number of trials, finished or not.
func (t *Tally) Trials() uint64 { return t.Finished.Count() + t.Unfinished() }

// Unfinished is the number of capped and deadlocked trials.
func (t *Tally) Unfinished() uint64 { return t.Capped.Count() + t.Deadlocked.Count() }

// Elapsed returns the time that every trial ran for, finished or not. An unfinished
// trial would have needed at least that long to settle.
func (t *Tally) Elapsed() *Histogram {
	var all Histogram
	for _, part := range t.parts() {
		all.merge(part)
	}
	return &all
}

// Quantile returns the least time by which the given share of all trials, in (0, 1],
// had settled. From [ExactBelow] on it is the middle of a bin, within 0.2% of the
// true value. It reports false if the unfinished trials leave that time unknown.
func (t *Tally) Quantile(share float64) (time uint64, known bool) {
	var bins []Bin
	var ranks, weights []float64
	for bin := range t.Finished.Bins() {
		ranks, weights = append(ranks, float64(len(bins))), append(weights, float64(bin.Count))
		bins = append(bins, bin)
	}
	ranks, weights = append(ranks, math.Inf(1)), append(weights, float64(t.Unfinished()))
	rank, err := stats.PercentileWeighted(ranks, weights, 100*share)
	if err != nil || math.IsInf(rank, 1) {
		return 0, false
	}
	bin := bins[int(rank)]
	low, high := max(bin.Low, t.Finished.Min()), min(bin.High, t.Finished.Max())
	time = low + (high-low)/2
	if t.Capped.Count() > 0 && time > t.Capped.Min() {
		return 0, false // a capped trial might have settled sooner
	}
	return time, true
}
