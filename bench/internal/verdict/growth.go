package verdict

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/results"
)

// Growth judges whether the points' values grow in the order of the claimed ones, where claims[i] is at x[i]: whether
// their ratio stays bounded above (AtMost, or O), below (AtLeast, or Ω) or both (Equal, or Θ). All the claims have
// one relation. The results are as those of [Asymptote].
func Growth(claims []Claim, x []float64, level float64) (checks []results.Check, finding string, err error) {
	checks, ratios, unknown, err := ratiosOf(claims, x, level)
	if err != nil {
		return nil, "", err
	}
	verdict, finding := judgeOrder(ratios, claims[0].Relation, level)
	switch {
	case verdict != results.Agrees:
	case unknown > ratios[0].x:
		verdict, finding = results.Inconclusive, fmt.Sprintf("%s, but it is not known at %g", finding, unknown)
	default:
		finding += ". That is no proof: larger sizes could behave otherwise"
	}
	for i := range checks {
		checks[i].Verdict = verdict
	}
	return checks, finding, nil
}

// judgeOrder says whether the ratios stay bounded, and why in a clause. TestGrowthCalibration measures its thresholds.
func judgeOrder(ratios []ratio, relation Relation, level float64) (results.Verdict, string) {
	if len(ratios) < 4 {
		return results.Inconclusive, "an order of growth needs four or more points with a known ratio"
	}
	s, seen := newSweep(ratios, level)
	switch tail := s.tail(); {
	case s.endsInfinite() && relation != AtLeast:
		return results.Differs, seen + ": the true value is infinite there"
	case slices.ContainsFunc(ratios, func(r ratio) bool { return r.value.IsInf() }):
		return results.Inconclusive, seen + ": an infinite value has no order of growth"
	case !s.showsTrend():
		return results.Inconclusive, seen + tooShort
	default:
		// A constant factor is no matter. It is chosen so that the ratio ends well away from 1, on the side that
		// it moves to: a positive slope then means that it moves on.
		direction := math.Copysign(1, s.last.log-tail[0].log)
		s = s.scaledTo(direction)
	}
	way, bounds := "rises", relation != AtLeast
	if s.last.log < 0 {
		way, bounds = "falls", relation != AtMost
	}
	earlier, later := s.slope(s.tail()[0], s.middle()), s.slope(s.middle(), s.last)
	// Over a short sweep, terms of lower order can rise like a logarithm, or like a small power.
	isClear := later.least > 0.4 || s.last.x >= 250 && s.last.x >= 32*s.ratios[0].x
	if bounds && isClear && s.diverges() && !s.bendsToALimit() {
		return results.Differs, fmt.Sprintf("%s: it %s as fast as a logarithm or a power, and is not slowing", seen, way)
	}

	// The slope of log x is 1/log x. The ratio must move at under half that pace, and slow down if it surely moves.
	// The pace is taken over the later half of the tail, or over all of it where noise hides the half's.
	from := s.middle()
	paceOf := func(over slope) float64 {
		switch {
		case relation == Equal:
			return over.largest()
		case bounds:
			return over.most
		}
		return -over.least
	}
	over, final := later, s.slope(s.ratios[len(s.ratios)-2], s.last)
	if whole := s.slope(s.tail()[0], s.last); later.smallest() == 0 && paceOf(whole) < paceOf(later) {
		over, from = whole, s.tail()[0]
	}
	pace := paceOf(over)
	speeds := bounds && (later.least > 0.85*max(0, earlier.most) || final.least > max(0, later.most))
	turns := (relation == Equal || !bounds) && min(later.most, final.most) < 0
	if speeds || turns || pace*over.logX > 0.5 {
		return results.Inconclusive, seen + "; sweep further, or with more trials, to see whether it stays bounded"
	}
	if pace <= 0 {
		return results.Agrees, fmt.Sprintf("%s: it %s, as the claim allows", seen, way)
	}
	moves := map[Relation]string{Equal: "moves", AtMost: "rises", AtLeast: "falls"}[relation]
	return results.Agrees, fmt.Sprintf("%s: from %g on it %s more slowly than a logarithm, or any power above %.3f",
		seen, from.x, moves, math.Ceil(1000*pace)/1000)
}

// scaledTo multiplies the ratios by the constant that gives the last one the given logarithm.
func (s sweep) scaledTo(log float64) sweep {
	s.ratios = slices.Clone(s.ratios)
	for i := range s.ratios {
		s.ratios[i].log += log - s.last.log
	}
	s.last = s.ratios[len(s.ratios)-1]
	return s
}

// bendsToALimit reports whether a ratio that seems to diverge is explained by a large term of lower order, as that
// of x² + 1000x to x² is. A trend to a finite limit must then fit the points.
func (s sweep) bendsToALimit() bool {
	if slices.ContainsFunc(s.ratios, func(r ratio) bool { return math.Abs(r.log) > farthest }) {
		return false
	}
	// A limit counts only if it is near enough for the points to show it.
	const reach = 5
	errors := column(s.ratios, func(r ratio) float64 { return r.noise + 1e-4*math.Pow(s.last.x/r.x, 1.5) })
	f, allowed := fitter{s.ratios, errors, vanishingTerms(s.ratios)}, distuv.ChiSquared{K: float64(len(s.ratios))}.Quantile(1-s.level)
	one, two := f.toAnyLimit(1), f.toAnyLimit(2)
	if len(s.ratios) >= 5 && two.misfit+s.z*s.z < one.misfit {
		one = two
	}
	return one.misfit <= allowed && math.Abs(one.limit-s.last.log) < reach
}
