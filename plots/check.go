package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
	"example.org/settle/results/fit"
)

// CheckDescription returns an error for the first key of a figure that cannot be obeyed, and for text that the
// fonts cannot draw. It reads only the models and parameters of the points, so it can come before any work.
// [Draw] is more lenient: it passes over such a key, and the report's caption says so.
func CheckDescription(figure results.Figure, style results.Style) error {
	t, err := layout.NewTheme(style)
	if err = cmp.Or(err, figure.Validate()); err != nil {
		return err
	}
	if mistakes := fieldErrorsIn(figure); len(mistakes) > 0 {
		return mistakes[0]
	}
	setter := typeset.New(t.Fonts)
	for _, text := range textsOf(figure) {
		setter.ReplaceMissing(typeset.ParseMarkup(text))
	}
	if setter.Missing != nil {
		return figureError(figure, setter.Missing)
	}
	return nil
}

// CheckLabel returns a [results.FieldError] with the given key if a label has a TeX command that would be drawn as
// typed.
func CheckLabel(key, label string) error {
	if cause := typeset.CheckMarkup(label); cause != "" {
		return &results.FieldError{Key: key, Cause: cause}
	}
	return nil
}

// textsOf returns the markup that a figure takes from its user.
func textsOf(f results.Figure) []string {
	texts := []string{f.Title, f.XLabel, f.YLabel}
	for _, curve := range f.Curves {
		texts = append(texts, curve.Label)
	}
	for _, overlay := range f.Overlays {
		texts = append(texts, overlay.Label)
	}
	for _, style := range f.Series {
		texts = append(texts, style.Label)
	}
	for _, panel := range f.Panels {
		texts = append(texts, panel.Title)
	}
	for _, param := range series.SweptParams(f.Points) {
		texts = append(append(texts, typeset.Literal(param)), series.WordLabels(series.Values(f.Points, param))...)
	}
	return texts
}

// fieldErrors collects the settings of a figure that cannot be obeyed.
type fieldErrors []*results.FieldError

func (m *fieldErrors) addIf(wrong bool, key, format string, args ...any) {
	if wrong {
		*m = append(*m, &results.FieldError{Key: key, Cause: fmt.Sprintf(format, args...)})
	}
}

func kindOf(f results.Figure) results.FigureKind { return cmp.Or(f.Kind, results.Growth) }

func asksForFit(f results.Figure) bool { return f.Fit != "" && f.Fit != results.NoFit }

func asksForResiduals(f results.Figure) bool { return f.Residuals != nil && *f.Residuals }

// fieldErrorsIn checks each setting against the figure's kind and the parameters of its points.
func fieldErrorsIn(f results.Figure) (m fieldErrors) {
	const growth, heatMap, lines, spaceTime = results.Growth, results.HeatMap, results.Lines, results.SpaceTime
	kind := kindOf(f)
	curves := []results.FigureKind{growth, results.Histogram, results.Survival, results.Cumulative}
	both := append(slices.Clip(curves), results.Distribution)
	// A value that asks for nothing, such as fit = "none", suits every kind.
	for _, key := range []struct {
		name  string
		given bool
		kinds []results.FigureKind
	}{
		{"x", f.X != "", []results.FigureKind{growth, heatMap, lines}},
		{"y", f.Y != "", []results.FigureKind{heatMap, spaceTime, results.OnGraph}},
		{"steps", len(f.Steps) > 0, []results.FigureKind{results.OnGraph}},
		{"of", cmp.Or(f.Of, results.Mean) != results.Mean, []results.FigureKind{growth, heatMap}},
		{"fit", asksForFit(f), []results.FigureKind{growth}},
		{"residuals", asksForResiduals(f), []results.FigureKind{growth}},
		{"curve", len(f.Curves) > 0, []results.FigureKind{growth, lines}},
		{"series", len(f.Series) > 0, both},
		{"panel", len(f.Panels) > 0, panelKinds},
		{"x_range", len(f.XRange) > 0, append(slices.Clip(both), lines)},
		{"y_range", len(f.YRange) > 0, append(slices.Clip(curves), lines, heatMap)},
		{"height", f.Height != 0, append(slices.Clip(both), lines, heatMap, spaceTime)},
	} {
		m.addIf(key.given && !slices.Contains(key.kinds, kind), key.name,
			"means nothing for the kind %s, only for %v", kind, key.kinds)
	}
	for _, label := range [][2]string{{"title", f.Title}, {"x_label", f.XLabel}, {"y_label", f.YLabel}} {
		cause := typeset.CheckMarkup(label[1])
		m.addIf(cause != "", label[0], "%s", cause)
	}
	m.addIf(f.Legend.IsInside() && (kind == heatMap || kind.IsTrace()), "legend",
		"is %s, but the kind %s has no room inside; it can be above or none", f.Legend, kind)
	m.addIf(len(f.Panels) > results.MaxPanels, "panel", "lists %d panels, and there is room for %d",
		len(f.Panels), results.MaxPanels)
	if kind.IsDistribution() && f.XFormula != nil {
		m.checkTimeAxis(f)
	}
	switch kind {
	case growth:
		m.checkGrowth(f)
	case lines:
		m.addIf(len(f.Curves) == 0, "kind",
			"is lines, which draws curves alone, and there is no curve; growth draws the points")
		m.checkX(f)
	case heatMap:
		m.checkHeatMap(f)
	case spaceTime:
		m.addIf(f.XScale == results.Log, "x_scale", "is log, but a space-time diagram has a column for each step")
		m.addIf(f.YScale == results.Log, "y_scale", "is log, but a space-time diagram has a row for each process")
	case results.OnGraph:
		for _, key := range [][2]string{
			{"x_label", f.XLabel}, {"y_label", f.YLabel}, {"x_scale", string(f.XScale)}, {"y_scale", string(f.YScale)},
		} {
			m.addIf(key[1] != "", key[0], "means nothing for the kind graph, which has no axes")
		}
	case results.Distribution:
		m.addIf(f.YLabel != "", "y_label",
			"cannot name both panels of a distribution; draw a histogram and a survival figure")
	}
	return m
}

// checkX checks the x axis of a growth or lines figure. It returns the parameter along it, or "" if that is not a
// number at every point.
func (m *fieldErrors) checkX(f results.Figure) string {
	x, err := series.AxisParam(f.Points, "x", f.X)
	if err != nil {
		*m = append(*m, err)
		return ""
	}
	if f.XFormula == nil && !series.IsNumeric(f.Points, x) {
		const cause = "needs a number along x at every point, which %s is not"
		m.addIf(len(f.Curves) > 0, "curve", cause, x)
		m.addIf(asksForFit(f), "fit", cause, x)
		m.addIf(f.XScale == results.Log, "x_scale", cause, x)
		m.addIf(len(f.XRange) > 0, "x_range", cause, x)
		return ""
	}
	offScale := series.Filter(f.Points, func(p results.Point) bool {
		value := p.Params.Number(x)
		if f.XFormula != nil {
			var err error
			value, err = evaluate(*f.XFormula, p, nil)
			m.addIf(err != nil && len(f.XFormula.Reads)+len(*m) == 0, "x", "has no value at %v: %v", p, err)
		}
		return f.XScale == results.Log && value.Exists() && value.Sign() <= 0
	})
	m.addIf(len(offScale) > 0, "x_scale", "is log, which has no place for %s", listPoints(offScale))
	return x
}

// checkTimeAxis checks that a distribution's x shifts or rescales the time. Any number stands in for a quantity.
func (m *fieldErrors) checkTimeAxis(f results.Figure) {
	for _, p := range f.Points {
		values := map[string]results.Number{}
		for i, q := range quantitiesIn(*f.XFormula) {
			values[string(q)] = results.Float(math.Pi * float64(i+1))
		}
		sure := len(values) == 0
		a, err := timeAxisOf(f.XFormula, p, values)
		if err != nil && (sure || errors.Is(err, errNotAffine)) {
			m.addIf(true, "x", "cannot place the times of %v: %v", p, err)
			return
		}
		if f.XScale == results.Log && a.shift != 0 {
			m.addIf(true, "x_scale", "is log, which has no place for a shifted time")
			return
		}
	}
}

func (m *fieldErrors) checkGrowth(f results.Figure) {
	if x := m.checkX(f); x != "" && asksForFit(f) && len(f.Points) > 0 {
		fits := slices.ContainsFunc(series.Split(f.Points, x), func(s series.Series) bool {
			return len(series.Values(s.Points, x)) >= fit.MinPoints
		})
		m.addIf(!fits, "fit", "needs a series with %d values of %s, and there is none", fit.MinPoints, x)
	}
}

func (m *fieldErrors) checkHeatMap(f results.Figure) {
	x, y, err := heatMapParams(f)
	if err != nil {
		*m = append(*m, err)
		return
	}
	m.addIf(x == y, "y", "is %q, and so is x; a heat map needs two parameters", y)
	m.addIf(f.XScale != "" && !evenlySpaced(f.Points, x, f.XScale), "x_scale",
		"is %s, but a heat map has a column for each value of %s, and on that scale they are not evenly spaced",
		f.XScale, x)
	m.addIf(hasTooManyCells(f.Points, x, y), "kind", tooManyCells)
}

// evenlySpaced reports whether a parameter's values lie at equal steps on a scale.
func evenlySpaced(points []results.Point, param string, scale results.Scale) bool {
	a := layout.Axis{Log: scale == results.Log}
	places := series.Distinct(points, func(p results.Point) float64 { return a.Place(p.Params.Number(param)) })
	slices.Sort(places)
	for i, place := range places {
		if !numeric.Finite(place) || i > 1 && math.Abs((place-places[i-1])/(places[1]-places[0])-1) > 1e-6 {
			return false
		}
	}
	return true
}

// listPoints names the first few points, and counts the rest.
func listPoints(points []results.Point) string {
	return listSome(series.Distinct(points, results.Point.String))
}

func listSome(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// CheckData returns an error if a figure would leave out a point or a part of its distribution, or has nothing to
// measure residuals from. It needs the laws, but no trial: a point that will be simulated has a Tally, which may be
// empty. [Draw] is more lenient: it draws what there is, and the report's caption says what is missing.
func CheckData(figure results.Figure) error {
	const cure = "; leave such points out with only, or raise max_states"
	absent, partial := gapsIn(figure)
	var m fieldErrors
	for _, u := range formulasIn(figure) {
		m.checkReads(u, figure.Points, cure)
	}
	switch {
	case figure.Kind.IsDistribution():
		m.addIf(len(absent)+len(partial) > 0, "kind",
			"is %s, but the whole exact distribution is out of reach for %s%s, or simulate them",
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

// keyedFormula is a formula with the key that gave it, and the points that it is for if not for all.
type keyedFormula struct {
	results.Formula
	key  string
	only results.PointSet
}

func formulasIn(f results.Figure) (all []keyedFormula) {
	points := series.Merge(f.Points)
	if f.XFormula != nil {
		all = append(all, keyedFormula{*f.XFormula, "x", nil})
	}
	for _, y := range f.YFormulas {
		// Of several, each may stop short of the others, as the worst case does of the mean.
		var only results.PointSet
		can := func(y results.Formula, p results.Point) bool {
			return !slices.ContainsFunc(quantitiesIn(y), func(q results.Quantity) bool { return !mayHave(p, q) })
		}
		for _, p := range points {
			if can(y, p) || !slices.ContainsFunc(f.YFormulas, func(other results.Formula) bool { return can(other, p) }) {
				only = append(only, p.Key())
			}
		}
		all = append(all, keyedFormula{y, "y", only})
	}
	for _, overlay := range f.Overlays {
		all = append(all, keyedFormula{overlay.Formula, "curve", overlay.Points})
	}
	return all
}

// checkReads checks that each point will have the quantities that a formula reads, and that the formula has a value
// where those are known already.
func (m *fieldErrors) checkReads(f keyedFormula, points []results.Point, cure string) {
	points = series.Filter(series.Merge(points), func(p results.Point) bool { return f.only == nil || f.only.Has(p) })
	for _, q := range quantitiesIn(f.Formula) {
		absent := series.Filter(points, func(p results.Point) bool { return !mayHave(p, q) })
		m.addIf(len(absent) > 0, f.key, "reads %s, which only an exact law gives, and there is none for %s%s",
			q, listPoints(absent), cure)
	}
	for _, p := range points {
		values := bestValues(f.Formula, p)
		if f.At == nil || len(values) != len(f.Reads) || slices.ContainsFunc(f.Reads, func(name string) bool {
			return !values[name].IsFinite()
		}) {
			continue
		}
		if _, err := evaluate(f.Formula, p, values); err != nil {
			m.addIf(true, f.key, "has no value at %v: %v", p, err)
			return
		}
	}
}

// mayHave reports whether a point has a value or a bound for a quantity, or will have after its trials.
func mayHave(p results.Point, q results.Quantity) bool {
	return q.Of(p.Law).Exists() || estimateOf(p, q).longest.Exists() ||
		(p.Tally != nil || p.Comparison != nil) && cmp.Or(q, results.Mean) == results.Mean
}

// NeedsSurvival reports whether a figure reaches further into the tail of an exact distribution than has been
// computed, so that the solver should fill [results.Law.Survival].
func NeedsSurvival(figure results.Figure, law *results.Law) bool {
	if !figure.Kind.IsDistribution() || law == nil {
		return false
	}
	unseen := numeric.MinTail
	if figure.Kind == results.Histogram || figure.Kind == results.Cumulative {
		unseen = numeric.TailCutoff
	}
	return len(law.Survival) == 0 && (len(law.PMF) == 0 || law.Tail-law.Never > unseen)
}

// gapsIn returns the points of which a figure can show nothing, and those of which it can show only a part.
func gapsIn(f results.Figure) (absent, partial []results.Point) {
	if f.Kind == results.Lines || f.Kind.IsTrace() {
		return nil, nil
	}
	for _, p := range series.Merge(f.Points) {
		switch {
		case !f.Kind.IsDistribution():
			if len(f.YFormulas) == 0 && !mayHave(p, f.Of) { // the chart itself names a point where a formula has no value
				absent = append(absent, p)
			}
		case p.Tally != nil && !p.Tail:
		case !hasDistribution(p):
			absent = append(absent, p)
		case NeedsSurvival(f, p.Law):
			partial = append(partial, p)
		}
	}
	return absent, partial
}

// mayHaveResiduals reports whether a growth figure will have something to measure residuals from: a formula, a fit
// or exact means.
func mayHaveResiduals(f results.Figure) bool {
	if len(f.Curves) > 0 || asksForFit(f) {
		return true
	}
	x, _ := series.AxisParam(f.Points, "x", f.X)
	fitted := x == series.SizeParam && f.Fit == "" && !hasFormulas(f) && len(series.Values(f.Points, x)) >= fit.MinPoints
	return slices.Contains(quantitiesIn(shownIn(f)...), results.Mean) &&
		slices.ContainsFunc(f.Points, func(p results.Point) bool { return p.Tally != nil && (p.Law != nil || fitted) })
}

// noteOmissions says in the caption and the legend which of the figure's settings and points the chart leaves out.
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

// hasDistribution reports whether a point has trials or an exact distribution to draw.
func hasDistribution(p results.Point) bool {
	if !p.Encoding.IsPlain() { // its values are not the whole numbers from 0 that a figure draws
		return false
	}
	return p.Tally != nil && p.Tally.Trials() > 0 && !p.Tail || p.Law != nil && len(p.Law.PMF)+len(p.Law.Survival) > 0
}
