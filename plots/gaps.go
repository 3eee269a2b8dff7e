package plots

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
)

// CheckData returns an error if a figure would leave out a point or a part of its distribution, or has nothing to
// measure residuals from. It needs the laws, but no trial: a point that will be simulated has a Tally, which may be empty.
// [Draw] is more lenient: it draws what there is, and the report's caption says what is missing.
func CheckData(figure results.Figure) error {
	const cure = "; leave such points out with only, or raise max_states"
	absent, partial := gapsIn(figure)
	var m fieldErrors
	switch {
	case isDistribution(figure):
		m.addIf(len(absent)+len(partial) > 0, "kind", "is %s, but the whole exact distribution is out of reach for %s%s, or simulate them",
			figure.Kind, listPoints(slices.Concat(absent, partial)), cure)
	case kindOf(figure) == results.Growth && asksForResiduals(figure):
		m.addIf(!mayHaveResiduals(figure), "residuals",
			"has nothing to measure from; add a curve or a fit, or simulate points that have an exact mean")
		fallthrough
	default:
		m.addIf(len(absent) > 0, "of", "is %s, which only an exact law gives, and there is none for %s%s",
			cmp.Or(figure.Of, results.Mean), listPoints(absent), cure)
	}
	if len(m) > 0 {
		return m[0]
	}
	return nil
}

func isDistribution(f results.Figure) bool {
	return f.Kind == results.Distribution || f.Kind == results.Histogram || f.Kind == results.Survival
}

// NeedsSurvival reports whether a figure shows more of a law's distribution than the law holds.
func NeedsSurvival(figure results.Figure, law *results.Law) bool {
	if !isDistribution(figure) || law == nil {
		return false
	}
	unseen := numeric.MinTail
	if figure.Kind == results.Histogram {
		unseen = numeric.TailCutoff
	}
	return len(law.Survival) == 0 && (len(law.PMF) == 0 || law.Tail-law.Never > unseen)
}

// gapsIn returns the points of which a figure can show nothing, and those of which it can show only a part.
func gapsIn(f results.Figure) (absent, partial []results.Point) {
	if f.Kind == results.Lines || f.Kind == results.SpaceTime {
		return nil, nil
	}
	for _, p := range series.Merge(f.Points) {
		simulated := p.Tally != nil || p.Comparison != nil
		switch {
		case !isDistribution(f):
			if !f.Of.Of(p.Law).Exists() && (!simulated || cmp.Or(f.Of, results.Mean) != results.Mean) {
				absent = append(absent, p)
			}
		case p.Tally != nil:
		case !hasDistribution(p):
			absent = append(absent, p)
		case NeedsSurvival(f, p.Law):
			partial = append(partial, p)
		}
	}
	return absent, partial
}

func mayHaveResiduals(f results.Figure) bool {
	if len(f.Curves) > 0 || asksForFit(f) {
		return true
	}
	x, _ := series.AxisParam(f.Points, "x", f.X)
	fitted := x == series.SizeParam && f.Fit == "" && len(series.Values(f.Points, x)) >= numeric.MinFitPoints
	return cmp.Or(f.Of, results.Mean) == results.Mean &&
		slices.ContainsFunc(f.Points, func(p results.Point) bool { return p.Tally != nil && (p.Law != nil || fitted) })
}

// noteOmissions makes a chart say which keys and points of its figure it does not show.
func (c *chart) noteOmissions(f results.Figure) {
	for _, mistake := range fieldErrorsIn(f) {
		c.addNote("Not obeyed: %v.", mistake)
	}
	absent, partial := gapsIn(f)
	if len(absent) > 0 {
		c.addNote("Not shown, since the value or distribution is not known: %s.", listPoints(absent))
		c.Key.Add(fmt.Sprintf("%d of %d points not shown", len(absent), len(f.Points)))
	}
	if len(partial) > 0 {
		c.addNote("Only the start of the distribution is known for %s.", listPoints(partial))
		c.Key.Add(fmt.Sprintf("%d of %d curves cut short", len(partial), len(f.Points)))
	}
}

func hasDistribution(p results.Point) bool {
	return p.Tally != nil && p.Tally.Trials() > 0 || p.Law != nil && len(p.Law.PMF)+len(p.Law.Survival) > 0
}
