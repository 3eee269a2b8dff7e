package plots

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/results"
)

// times is the distribution of one point's time, simulated and exact.
type times struct {
	trials     uint64
	unfinished uint64
	bins       []tallyBin
	// horizon is the last time up to which the trials fix the distribution.
	horizon float64
	// exactBeyond[t] is P(time > t).
	exactBeyond []float64
	never       float64
	// far goes on from there, at some times only.
	far []results.Survivors
}

type tallyBin struct {
	low, high float64
	beyond    uint64 // the trials that had not settled by high
}

func timesOf(p results.Point) (d times) {
	if p.Tally != nil {
		d.trials, d.unfinished, d.horizon = p.Tally.Trials(), p.Tally.Unfinished(), math.Inf(1)
		if p.Tally.Capped.Count() > 0 {
			d.horizon = float64(p.Tally.Capped.Min())
		}
		beyond := d.trials
		for bin := range p.Tally.Finished.Bins() {
			beyond -= bin.Count
			if float64(bin.Low) <= d.horizon {
				d.bins = append(d.bins, tallyBin{float64(bin.Low), min(float64(bin.High), d.horizon), beyond})
			}
		}
	}
	if p.Law != nil {
		// Summing from the far end keeps the digits of a small tail.
		d.exactBeyond, d.never = make([]float64, len(p.Law.PMF)), p.Law.Never
		for t, beyond := len(p.Law.PMF)-1, p.Law.Tail; t >= 0; t-- {
			d.exactBeyond[t], beyond = beyond, beyond+p.Law.PMF[t]
		}
		if d.far = p.Law.Survival; len(d.far) > 0 && len(d.exactBeyond) == 0 {
			d.exactBeyond = []float64{d.far[0].Chance}
		}
	}
	return d
}

func hasDistribution(p results.Point) bool {
	return p.Tally != nil && p.Tally.Trials() > 0 || p.Law != nil && len(p.Law.PMF)+len(p.Law.Survival) > 0
}

// binsUpTo counts the bins that start by time t.
func (d times) binsUpTo(t float64) int {
	return sort.Search(len(d.bins), func(i int) bool { return d.bins[i].low > t })
}

// snap moves a time to the end of the tally's bin that holds it, where counts are known.
// With no trials it moves it to a time of the far tail, if one is near.
func (d times) snap(t float64) float64 {
	const near = 1.02
	if i := d.farIndex(t); d.trials == 0 && t >= float64(len(d.exactBeyond)) && i < len(d.far) && d.far[i].Time < near*t {
		return d.far[i].Time
	}
	if i := d.binsUpTo(t); i > 0 {
		return max(t, d.bins[i-1].high)
	}
	return t
}

// simulated returns the share of trials longer than t, or NaN if that is unknown.
func (d times) simulated(t float64) float64 {
	switch i := d.binsUpTo(t); {
	case d.trials == 0 || t > d.horizon:
		return math.NaN()
	case i == 0:
		return 1
	default:
		return float64(d.bins[i-1].beyond) / float64(d.trials)
	}
}

// exact returns P(time > t), or NaN if that is unknown.
func (d times) exact(t float64) float64 {
	switch last := len(d.exactBeyond) - 1; {
	case last < 0:
		return math.NaN()
	case t < 0:
		return 1
	case t <= float64(last):
		return d.exactBeyond[int(t)]
	case d.exactBeyond[last] <= d.never*(1+1e-9): // all that can settle has
		return d.exactBeyond[last]
	}
	i := d.farIndex(t)
	switch {
	case i == len(d.far) && i > 0 && d.far[i-1].Chance <= d.never*(1+1e-9):
		return d.far[i-1].Chance
	case i == len(d.far):
		return math.NaN()
	case i == 0 || d.far[i].Time == t:
		return d.far[i].Chance
	}
	// Between two near times the tail falls geometrically.
	from, to := d.far[i-1], d.far[i]
	return from.Chance * math.Pow(to.Chance/from.Chance, (t-from.Time)/(to.Time-from.Time))
}

// farIndex returns the first entry of the far tail that is not before t.
func (d times) farIndex(t float64) int {
	return sort.Search(len(d.far), func(i int) bool { return d.far[i].Time >= t })
}

// quantile returns the time by which all but a share of the known mass has settled:
// of the trials if any finished, and else of the law.
func (d times) quantile(share float64) float64 {
	if len(d.bins) == 0 {
		return d.exactQuantile(share)
	}
	rest := float64(d.bins[len(d.bins)-1].beyond)
	i := sort.Search(len(d.bins), func(i int) bool { return float64(d.bins[i].beyond)-rest <= share*(float64(d.trials)-rest) })
	return d.bins[i].high
}

// exactQuantile is 0 where there is no law.
func (d times) exactQuantile(share float64) float64 {
	last := len(d.exactBeyond) - 1
	if last < 0 {
		return 0
	}
	rest := d.exactBeyond[last]
	if len(d.far) > 0 {
		rest = min(rest, d.far[len(d.far)-1].Chance)
	}
	reached := func(beyond float64) bool { return beyond-rest <= share*(1-rest) }
	if !reached(d.exactBeyond[last]) {
		return d.far[sort.Search(len(d.far)-1, func(i int) bool { return reached(d.far[i].Chance) })].Time
	}
	return float64(sort.Search(last, func(t int) bool { return reached(d.exactBeyond[t]) }))
}

// longShare is the share of the longest times that a histogram may leave out.
const longShare = 0.002

// bulk returns the times that hold nearly all the trials, and most of the law too.
func (d times) bulk() (first, last float64) {
	const shortShare, lawShare = 1e-4, 0.01
	first, last = d.quantile(1-shortShare), d.quantile(longShare)
	if len(d.bins) == 0 {
		return first, last
	}
	first = d.bins[d.binsUpTo(first)-1].low
	if len(d.exactBeyond) > 0 {
		first, last = min(first, d.exactQuantile(1-lawShare)), max(last, min(d.exactQuantile(lawShare), d.horizon))
	}
	return first, last
}

// cuts returns about count rising whole times, from just below first up to last, that
// bound bins of one width, or of one ratio if geometric.
func (d times) cuts(first, last, count float64, geometric bool) []float64 {
	width, ratio := math.Ceil((last-first+1)/count), 1.0
	if geometric {
		width, ratio = 1, math.Pow((last+1)/max(first, 1), 1/count)
	}
	cuts := []float64{min(first-1, math.Nextafter(first, -1))}
	for t := cuts[0]; t < last; {
		t = d.snap(max(t+width, math.Round(t*ratio), math.Nextafter(t, math.Inf(1))))
		if d.trials > 0 && last <= d.horizon {
			t = min(t, d.horizon)
		}
		if d.trials == 0 && len(d.far) > 0 {
			t = min(t, last)
		}
		cuts = append(cuts, t)
	}
	return cuts
}

// wilson returns Wilson's score interval of a share of the trials.
func (d times) wilson(share float64) (low, high float64) {
	n, z := float64(d.trials), distuv.UnitNormal.Quantile((1+level)/2)
	centre := share + z*z/(2*n)
	margin := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return max((centre-margin)/(1+z*z/n), 0), min((centre+margin)/(1+z*z/n), 1)
}
