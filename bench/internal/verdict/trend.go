package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"example.org/settle/results"
)

// The thresholds of a trend. TestAsymptoteCalibration measures what they give.
const (
	// A sweep must span this factor and get this far to show a trend.
	leastSpan, leastEnd = 4, 16
	// nearLimit is how close to 1 the last ratio must be to agree.
	nearLimit = 0.1
	// sameLimit is the gap from 1 under which an extrapolated limit counts as 1.
	sameLimit = 0.005
	// clearGap is the logarithm of a ratio that is well away from 1.
	clearGap = 0.25
	// farthest is the largest logarithm of a ratio that the fits have room for.
	farthest = 100
)

// sweep is the ratios of one series, in rising order of x.
type sweep struct {
	ratios []ratio
	last   ratio
	level  float64
	z      float64 // no ratio is more than so many standard errors from the truth, at that level
}

// newSweep takes three or more ratios. It also returns a clause that quotes some.
func newSweep(ratios []ratio, level float64) (s sweep, seen string) {
	s = sweep{ratios, ratios[len(ratios)-1], level, stats.NormIsf(level/2/float64(len(ratios)), 0, 1)}
	first, middle := ratios[0], s.halfway()
	seen = fmt.Sprintf("the ratio is %s at %g, %s at %g and %s at %g",
		first.value.Text(7), first.x, middle.value.Text(7), middle.x, s.last.value.Text(7), s.last.x)
	return s, seen
}

var tooShort = fmt.Sprintf("; to show a trend, sweep to %d or more and over a factor of %d", leastEnd, leastSpan)

// judgeTrend says whether the ratios tend to 1, and why in a clause.
func judgeTrend(ratios []ratio, level float64) (results.Verdict, string) {
	if len(ratios) < 3 {
		return results.Inconclusive, "an asymptote needs three or more points with a known ratio"
	}
	s, seen := newSweep(ratios, level)
	all := fmt.Sprintf("all %d points", len(ratios))

	switch {
	case s.endsInfinite():
		return results.Differs, seen + ": the true value is infinite there"
	case s.staysAtOne():
		return results.Agrees, seen + ": it cannot be told from 1 at " + all
	case !s.showsTrend():
		return results.Inconclusive, seen + tooShort
	case s.diverges():
		return results.Differs, seen + ": it is moving away from 1 as fast as a logarithm or a power, and is not slowing"
	case slices.ContainsFunc(ratios, func(r ratio) bool { return math.Abs(r.log) > farthest }):
	default:
		e := s.extrapolate()
		limit, elsewhere := s.restsAt()
		if !elsewhere {
			limit, elsewhere = e.limit, s.levelsOff(e)
		}
		if elsewhere {
			return results.Differs, fmt.Sprintf("%s: it is levelling off away from 1, near %.3g", seen, math.Exp(limit))
		}
		if within, closes := s.closesOnOne(e); closes {
			return results.Agrees, fmt.Sprintf("%s: the trend of %s extrapolates to 1, give or take %.2g%%", seen, all, 100*within)
		}
	}
	return results.Inconclusive, seen + "; sweep further to see where it ends"
}

// endsInfinite reports whether the ratio is infinite at the last x, and at about half of it.
func (s sweep) endsInfinite() bool { return s.last.value.IsInf() && s.halfway().value.IsInf() }

func (s sweep) halfway() ratio { return s.ratios[1+nearest(s.ratios[1:len(s.ratios)-1], s.last.x/2)] }

func (s sweep) showsTrend() bool { return s.last.x >= leastEnd && s.last.x >= leastSpan*s.ratios[0].x }

// isShort reports whether the sweep ends where slow terms such as log log x/log x are still rising or flat.
func (s sweep) isShort() bool { return s.last.x <= 1.5*leastEnd }

// staysAtOne reports whether every ratio is near 1, and within its noise of it.
func (s sweep) staysAtOne() bool {
	return !slices.ContainsFunc(s.ratios, func(r ratio) bool { return math.Abs(r.log) > s.z*r.noise }) &&
		math.Abs(s.last.log)+s.z*s.last.noise <= nearLimit
}

// closesOnOne reports whether the gap from 1 is small, is shrinking, and extrapolates to a small part of itself.
// A limit counts as 1 if its logarithm is within the tolerance that is returned.
func (s sweep) closesOnOne(e extrapolation) (within float64, closes bool) {
	if math.Abs(s.last.log)+s.z*s.last.noise > nearLimit {
		return 0, false
	}
	split := max(1, nearest(s.ratios[:len(s.ratios)-1], s.last.x/2))
	gap := s.widestGap(s.ratios[split:])
	if gap <= 0 {
		return max(math.Abs(s.last.log)+s.z*s.last.noise, sameLimit), true
	}
	within = max(min(gap/2, nearLimit/2), sameLimit)
	isOne := func(limit float64) bool { return math.Abs(limit) <= within }
	if gap >= s.widestGap(s.ratios[:split]) {
		return 0, false
	}
	limit, found := s.exponentialLimit(4.2) // the slope of 1/x gives less than 3.5
	return within, e.oneTermReturns || isOne(e.limit) || found && isOne(limit)
}

// widestGap returns the most that some ratio is surely away from 1, as a logarithm.
func (s sweep) widestGap(ratios []ratio) float64 {
	return slices.Max(column(ratios, func(r ratio) float64 { return math.Abs(r.log) - s.z*r.noise }))
}

// restsAt returns the logarithm of the ratio's limit if it has come to rest away from 1, or is about to.
// The top of a hump is not so flat, and its steps do not shrink so evenly.
func (s sweep) restsAt() (limit float64, found bool) {
	gap := math.Abs(s.last.log)
	if gap > sameLimit && rangeOf(s.since(s.last.x/1.5))+s.z*s.last.noise < gap/3000 {
		return s.last.log, true
	}
	// Three points are enough if the last step is wide, tiny, and far smaller than the one before it.
	p := s.since(s.last.x)
	earlier, later := s.slope(p[0], p[1]), s.slope(p[1], p[2])
	if gap > clearGap && p[2].x >= 1.5*p[1].x && later.least*earlier.least > 0 &&
		later.largest() < min(gap/300, earlier.smallest()/30) {
		return s.last.log, true
	}
	limit, found = s.exponentialLimit(5.5) // the way into a trough of a/x + bx gives less
	return limit, found && math.Abs(limit) > sameLimit && math.Abs(limit-s.last.log) < math.Abs(limit)/3
}

// exponentialLimit returns the logarithm of the ratio's limit if, over the last half of the sweep,
// its slope falls exponentially in x, as a game's does, at a rate above leastRate over the last x.
// The early points of such a ratio fit no simple trend with the late ones.
func (s sweep) exponentialLimit(leastRate float64) (limit float64, found bool) {
	var slopes, middles [3]float64
	to := len(s.ratios) - 1
	for k := range slopes { // from the end backwards
		if to == 0 {
			return 0, false
		}
		from := nearest(s.ratios[:to], s.ratios[to].x-s.last.x/6)
		a, b := s.ratios[from], s.ratios[to]
		if b.x-a.x > s.last.x/4 || math.Abs(b.log-a.log) < 10*s.z*(a.noise+b.noise) {
			return 0, false
		}
		slopes[k], middles[k], to = (math.Exp(b.log)-math.Exp(a.log))/(b.x-a.x), (a.x+b.x)/2, from
	}
	rate := func(k int) float64 { return math.Log(slopes[k+1]/slopes[k]) / (middles[k] - middles[k+1]) }
	remainder := slopes[0] * math.Exp(-rate(0)*(s.last.x-middles[0])) / rate(0)
	return math.Log(math.Exp(s.last.log) + remainder), rate(0)*s.last.x > leastRate && rate(0) < 1.05*rate(1)
}

// levelsOff reports whether the ratio has a limit away from 1, which no slow term could be mistaken for.
func (s sweep) levelsOff(e extrapolation) bool {
	gap := math.Abs(s.last.log)
	switch {
	case e.oneTermReturns || e.twoTermsReturn || gap <= s.z*s.last.noise:
		return false
	case math.IsInf(e.limit, 0) || math.Abs(e.limit) <= sameLimit:
		return false
	case e.exact:
		return math.Abs(e.limit-s.last.log) < 0.75*math.Abs(e.limit)
	case math.Abs(e.limit-s.last.log) > gap/3:
		return false
	}
	// A gap that falls as 1/log x is its slope times log x, and one of log log x/log x is a few times that.
	const slowest = 3
	tail, middle := s.tail(), s.middle()
	earlier, later := s.slope(tail[0], middle), s.slope(middle, s.last)
	reach := slowest * math.Log(s.last.x) * max(0, -later.least)
	slows := later.smallest() <= 0.8*earlier.largest()
	// A trend whose limit lies behind the last ratio has a hump, and its height says little of its end.
	turns := later.least > 0 && math.Abs(e.limit) < 0.99*gap-s.z*s.last.noise
	agreement := gap / 5
	if s.isShort() {
		agreement = gap / 25
	}
	return slows && !turns && max(reach, rangeOf(tail)) < gap && s.swing() < gap/100 &&
		math.Abs(e.limit-e.simpleLimit) < agreement
}

// rangeOf returns how far apart the logarithms of the ratios lie.
func rangeOf(ratios []ratio) float64 {
	logs := column(ratios, func(r ratio) float64 { return r.log })
	return slices.Max(logs) - slices.Min(logs)
}

// swing returns how far the ratio surely turns back on itself, over the last factor of leastSpan².
func (s sweep) swing() float64 {
	var rise, fall float64
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, r := range s.since(s.last.x / (leastSpan * leastSpan)) {
		low, high := r.log-s.z*r.noise, r.log+s.z*r.noise
		lowest, highest = min(lowest, high), max(highest, low)
		rise, fall = max(rise, low-lowest), max(fall, highest-high)
	}
	return min(rise, fall)
}

// since returns the ratios from about x on, and at least three.
func (s sweep) since(x float64) []ratio { return s.ratios[nearest(s.ratios[:len(s.ratios)-2], x):] }

func (s sweep) tail() []ratio { return s.since(s.last.x / leastSpan) }

// middle returns the ratio that parts the tail in halves.
func (s sweep) middle() ratio {
	tail := s.tail()
	return tail[1+nearest(tail[1:len(tail)-1], math.Sqrt(tail[0].x*s.last.x))]
}

// slope bounds the exponent of x with which the ratio moves: positive if away from 1, on the side where it ends.
type slope struct {
	least, most float64
	logX        float64 // midway
}

func (s slope) largest() float64  { return max(s.most, -s.least) }
func (s slope) smallest() float64 { return max(0, s.least, -s.most) }

func (s sweep) slope(from, to ratio) slope {
	change := math.Copysign(1, s.last.log) * (to.log - from.log)
	noise, width := s.z*math.Hypot(from.noise, to.noise), math.Log(to.x/from.x)
	return slope{(change - noise) / width, (change + noise) / width, math.Log(from.x*to.x) / 2}
}

// diverges reports whether the ratio is well away from 1 and moves on at a steady pace, as a wrong
// power or logarithm makes it. A lower-order term that rises for a while slows down.
func (s sweep) diverges() bool {
	tail, middle := s.tail(), s.middle()
	earlier, later := s.slope(tail[0], middle), s.slope(middle, s.last)
	final := s.slope(tail[len(tail)-2], s.last)
	// The slope of a power is constant, and that of log x is 1/log x.
	steady := func(times func(slope) float64, least float64) bool {
		e, l, f := times(earlier), times(later), times(final)
		return later.least*l > least && (earlier.least*e > least/2 || earlier.least > 0 && later.least > 0.8) &&
			later.most*l >= 0.8*earlier.least*e && final.most*f >= 0.85*later.least*l
	}
	asPower := steady(func(slope) float64 { return 1 }, 0.3)
	asLogarithm := steady(func(s slope) float64 { return s.logX }, 0.7) && 1.05*earlier.most >= later.least &&
		(later.least*later.logX < 1.5 || later.most*later.logX > 0.95*earlier.least*earlier.logX)
	gap := clearGap
	if tail[0].log*s.last.log < 0 { // it has only just crossed 1
		gap = 0.6
	}
	return math.Abs(s.last.log) > gap && (asPower || asLogarithm)
}

// nearest returns the index of the ratio whose x is nearest on a log scale.
func nearest(ratios []ratio, x float64) int {
	distance := func(r ratio) float64 { return math.Abs(math.Log(r.x / x)) }
	closest := slices.MinFunc(ratios, func(a, b ratio) int { return cmp.Compare(distance(a), distance(b)) })
	return slices.Index(ratios, closest)
}
