package numeric

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/results"
)

// Times is the distribution of one point's time as two survival functions P(time > t), one simulated and one exact.
type Times struct {
	Trials     uint64
	Unfinished uint64
	Bins       []TallyBin
	// Horizon is the lowest cap that stopped a trial; past it the simulated distribution is unknown.
	Horizon float64
	// Survivals[t] is P(time > t).
	Survivals []float64
	never     float64
	// farTail continues Survivals, at selected times only.
	farTail []results.Survivors
}

// TallyBin is a range of times that the tally counts together.
type TallyBin struct {
	low, high float64
	survivors uint64 // the trials that had not settled by high
}

// TimesOf reads the survival functions from a point's tally and its exact distribution. Either may be missing.
func TimesOf(p results.Point) (d Times) {
	if p.Tally != nil {
		d.Trials, d.Unfinished, d.Horizon = p.Tally.Trials(), p.Tally.Unfinished(), math.Inf(1)
		if p.Tally.Capped.Count() > 0 {
			d.Horizon = float64(p.Tally.Capped.Min())
		}
		beyond := d.Trials
		for bin := range p.Tally.Finished.Bins() {
			beyond -= bin.Count
			if float64(bin.Low) <= d.Horizon {
				d.Bins = append(d.Bins, TallyBin{float64(bin.Low), min(float64(bin.High), d.Horizon), beyond})
			}
		}
	}
	if p.Law != nil {
		// Summing from the far end keeps the digits of a small tail.
		d.Survivals, d.never = make([]float64, len(p.Law.PMF)), p.Law.Never
		for t, beyond := len(p.Law.PMF)-1, p.Law.Tail; t >= 0; t-- {
			d.Survivals[t], beyond = beyond, beyond+p.Law.PMF[t]
		}
		if d.farTail = p.Law.Survival; len(d.farTail) > 0 && len(d.Survivals) == 0 {
			d.Survivals = []float64{d.farTail[0].Chance}
		}
	}
	return d
}

// binsUpTo counts the bins that start by time t.
func (d Times) binsUpTo(t float64) int {
	return sort.Search(len(d.Bins), func(i int) bool { return d.Bins[i].low > t })
}

// snap moves a time up to one where the survival function is known without interpolation: the end of the tally's
// bin that holds it or, if there are no trials, a nearby time of the far tail.
func (d Times) snap(t float64) float64 {
	const near = 1.02
	if i := d.farIndex(t); d.Trials == 0 && t >= float64(len(d.Survivals)) && i < len(d.farTail) &&
		d.farTail[i].Time < near*t {
		return d.farTail[i].Time
	}
	if i := d.binsUpTo(t); i > 0 {
		return max(t, d.Bins[i-1].high)
	}
	return t
}

// Simulated returns the share of trials longer than t, or NaN if that is unknown.
func (d Times) Simulated(t float64) float64 {
	switch i := d.binsUpTo(t); {
	case d.Trials == 0 || t > d.Horizon:
		return math.NaN()
	case i == 0:
		return 1
	default:
		return float64(d.Bins[i-1].survivors) / float64(d.Trials)
	}
}

// Exact returns P(time > t), or NaN if that is unknown.
func (d Times) Exact(t float64) float64 {
	switch last := len(d.Survivals) - 1; {
	case last < 0:
		return math.NaN()
	case t < 0:
		return 1
	case t <= float64(last):
		return d.Survivals[int(t)]
	case d.Survivals[last] <= d.never*(1+1e-9): // every trial that can settle has done so
		return d.Survivals[last]
	}
	i := d.farIndex(t)
	switch {
	case i == len(d.farTail) && i > 0 && d.farTail[i-1].Chance <= d.never*(1+1e-9):
		return d.farTail[i-1].Chance
	case i == len(d.farTail):
		return math.NaN()
	case i == 0 || d.farTail[i].Time == t:
		return d.farTail[i].Chance
	}
	// Between two near times the tail falls geometrically.
	from, to := d.farTail[i-1], d.farTail[i]
	return from.Chance * math.Pow(to.Chance/from.Chance, (t-from.Time)/(to.Time-from.Time))
}

// farIndex returns the first entry of the far tail that is not before t.
func (d Times) farIndex(t float64) int {
	return sort.Search(len(d.farTail), func(i int) bool { return d.farTail[i].Time >= t })
}

// Quantile returns the time that only the given share of the finished trials exceeds. If no trial finished, it uses
// the exact distribution.
func (d Times) Quantile(share float64) float64 {
	if len(d.Bins) == 0 {
		return d.exactQuantile(share)
	}
	rest := float64(d.Bins[len(d.Bins)-1].survivors)
	i := sort.Search(len(d.Bins), func(i int) bool {
		return float64(d.Bins[i].survivors)-rest <= share*(float64(d.Trials)-rest)
	})
	return d.Bins[i].high
}

// exactQuantile is Quantile for the exact distribution. It returns 0 if there is none.
func (d Times) exactQuantile(share float64) float64 {
	last := len(d.Survivals) - 1
	if last < 0 {
		return 0
	}
	rest := d.Survivals[last]
	if len(d.farTail) > 0 {
		rest = min(rest, d.farTail[len(d.farTail)-1].Chance)
	}
	reached := func(beyond float64) bool { return beyond-rest <= share*(1-rest) }
	if !reached(d.Survivals[last]) {
		return d.farTail[sort.Search(len(d.farTail)-1, func(i int) bool { return reached(d.farTail[i].Chance) })].Time
	}
	return float64(sort.Search(last, func(t int) bool { return reached(d.Survivals[t]) }))
}

// TailCutoff is the share of the longest times that a histogram may leave out.
const TailCutoff = 0.002

// Bulk returns the range of times that a histogram shows: nearly all the trials, and most of the exact
// distribution.
func (d Times) Bulk() (first, last float64) {
	const shortShare, lawShare = 1e-4, 0.01
	first, last = d.Quantile(1-shortShare), d.Quantile(TailCutoff)
	if len(d.Bins) == 0 {
		return first, last
	}
	first = d.Bins[d.binsUpTo(first)-1].low
	if len(d.Survivals) > 0 {
		first, last = min(first, d.exactQuantile(1-lawShare)), max(last, min(d.exactQuantile(lawShare), d.Horizon))
	}
	return first, last
}

// BinEdges returns the whole-number edges of about count bins, from just below first up to last. The bins have
// equal widths, or equal ratios if geometric is set.
func (d Times) BinEdges(first, last, count float64, geometric bool) []float64 {
	width, ratio := math.Ceil((last-first+1)/count), 1.0
	if geometric {
		width, ratio = 1, math.Pow((last+1)/max(first, 1), 1/count)
	}
	cuts := []float64{min(first-1, math.Nextafter(first, -1))}
	for t := cuts[0]; t < last; {
		t = d.snap(max(t+width, math.Round(t*ratio), math.Nextafter(t, math.Inf(1))))
		if d.Trials > 0 && last <= d.Horizon {
			t = min(t, d.Horizon)
		}
		if d.Trials == 0 && len(d.farTail) > 0 {
			t = min(t, last)
		}
		cuts = append(cuts, t)
	}
	return cuts
}

// Wilson returns Wilson's score interval for a proportion of the trials. Unlike the normal approximation, it stays
// within [0, 1] and has a width even when the proportion is 0.
func (d Times) Wilson(share float64) (low, high float64) {
	n, z := float64(d.Trials), distuv.UnitNormal.Quantile((1+Level)/2)
	centre := share + z*z/(2*n)
	margin := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return max((centre-margin)/(1+z*z/n), 0), min((centre+margin)/(1+z*z/n), 1)
}

// MinTail is the smallest probability that an exact survival curve is drawn down to, where there are no trials.
const MinTail = 1e-6

// LastTime returns the time at which the survival curve stops falling, as far as that is known.
func (d Times) LastTime() float64 {
	switch {
	case d.Trials == 0:
		return d.Quantile(MinTail)
	case len(d.Bins) == 0 && Finite(d.Horizon):
		return d.Horizon
	}
	return d.Quantile(0)
}
