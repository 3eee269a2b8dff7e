package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/results"
)

// CheckData returns an error if a figure would leave out a point or a part of its distribution, or has nothing to
// measure residuals from. It needs the laws, but no trial: a point that will be simulated has a Tally, which may be empty.
// [Draw] is more lenient: it draws what there is, and the report's caption says what is missing.
func CheckData(figure results.Figure) error {
	const cure = "; leave such points out with only, or raise max_states"
	absent, partial := gapsIn(figure)
	var m mistakes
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
	unseen := deepestTail
	if figure.Kind == results.Histogram {
		unseen = longShare
	}
	return len(law.Survival) == 0 && (len(law.PMF) == 0 || law.Tail-law.Never > unseen)
}

// gapsIn returns the points of which a figure can show nothing, and those of which it can show only a part.
func gapsIn(f results.Figure) (absent, partial []results.Point) {
	if f.Kind == results.Lines || f.Kind == results.SpaceTime {
		return nil, nil
	}
	for _, p := range unrepeated(f.Points) {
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
	x, _ := axisParam(f.Points, "x", f.X)
	fitted := x == sizeParam && f.Fit == "" && len(valuesOf(f.Points, x)) >= fewestFitted
	return cmp.Or(f.Of, results.Mean) == results.Mean &&
		slices.ContainsFunc(f.Points, func(p results.Point) bool { return p.Tally != nil && (p.Law != nil || fitted) })
}

// ownUp makes a chart say which keys and points of its figure it does not show.
func (c *chart) ownUp(f results.Figure) {
	for _, mistake := range mistakesIn(f) {
		c.remark("Not obeyed: %v.", mistake)
	}
	absent, partial := gapsIn(f)
	if len(absent) > 0 {
		c.remark("Not shown, since the value or distribution is not known: %s.", listPoints(absent))
		c.key.add(fmt.Sprintf("%d of %d points not shown", len(absent), len(f.Points)))
	}
	if len(partial) > 0 {
		c.remark("Only the start of the distribution is known for %s.", listPoints(partial))
		c.key.add(fmt.Sprintf("%d of %d curves cut short", len(partial), len(f.Points)))
	}
}

// remark adds a sentence to the caption.
func (c *chart) remark(format string, args ...any) {
	c.note = strings.TrimSpace(c.note + " " + fmt.Sprintf(format, args...))
}

// remarkOnScale says where an axis does not have the scale that was asked for.
func (c *chart) remarkOnScale(name string, asked results.Scale, a axis) {
	switch {
	case asked == results.Linear && a.log:
		c.remark("The %s scale is logarithmic, since a linear one cannot hold these values.", name)
	case asked == results.Log && !a.log:
		c.remark("The %s scale is linear, since a logarithmic one cannot hold these values.", name)
	}
}

// unrepeated joins a point that several sweeps share, so that one does not hide another.
// Where their trials differ they stay apart, and the number of trials and the cap become parameters.
func unrepeated(points []results.Point) (joined []results.Point) {
	effort := func(p results.Point) [2]uint64 { return [2]uint64{p.Tally.Trials(), p.MaxSteps} }
	for _, same := range groupBy(points, results.Point.String) {
		var law *results.Law
		var runs []results.Point
		for _, p := range same {
			if law == nil || p.Law != nil && knownOf(p.Law) > knownOf(law) {
				law = p.Law
			}
			if p.Tally != nil && !slices.ContainsFunc(runs, func(run results.Point) bool { return effort(run) == effort(p) }) {
				runs = append(runs, p)
			}
		}
		if runs == nil {
			runs = same[:1]
		}
		for _, p := range runs {
			if p.Law = law; len(runs) > 1 {
				p.Params = append(slices.Clone(p.Params),
					results.Param{Name: "trials", Value: fmt.Sprint(p.Tally.Trials())}, results.Param{Name: "max_steps", Value: fmt.Sprint(p.MaxSteps)})
			}
			joined = append(joined, p)
		}
	}
	return joined
}

// knownOf ranks the laws of one point by how much they hold.
func knownOf(law *results.Law) int {
	known := len(law.PMF) + len(law.Survival)
	if law.WorstCase.Exists() {
		known++
	}
	return known
}
