package listing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/results"
)

// quantityNames returns the quantities as a formula names them, and then some other names.
func quantityNames(more ...string) (names []string) {
	for _, q := range study.Quantities() {
		names = append(names, string(q))
	}
	return append(names, more...)
}

// addAxes reads the formulas along a figure's axes.
func (l *Listing) addAxes(ctx context.Context, f *Figure) error {
	points, kind := l.Points(f.Tasks), cmp.Or(f.Kind, results.Growth)
	isParam := func(p *model.Point) bool { return p.Implied.Get(f.X) != "" || p.Params.Get(f.X) != "" }
	switch {
	case f.X == "":
	case kind.IsDistribution():
		x, _, err := sweep.Bind(ctx, f.X, points, quantityNames(results.TimeName))
		if err == nil && !slices.Contains(x.Reads, results.TimeName) {
			err = refusal.Errorf("x of a distribution is a formula in its time, such as time/mean, and %q is not", f.X)
		}
		if err != nil {
			return f.Place.Wrap("x", err)
		}
		f.X, f.XFormula = "", &x
	case kind == results.Growth && f.X != "model" && !slices.ContainsFunc(points, isParam):
		x, params, err := sweep.Bind(ctx, f.X, points, quantityNames())
		if err == nil && len(params)+len(x.Reads) == 0 {
			err = refusal.Errorf("x is %q, which reads no parameter and no quantity", f.X)
		}
		if err != nil {
			return f.Place.Wrap("x", err)
		}
		f.X, f.XFormula = mostVaried(points, params), &x
	}
	if kind == results.Growth {
		return l.addYFormulas(ctx, f, points)
	} else if len(f.Shown) > 0 {
		return f.Place.Wrap(shownKey(f), refusal.Errorf("a list for %s goes on a growth figure", shownKey(f)))
	}
	return nil
}

// shownKey returns the key that says what a figure shows.
func shownKey(f *Figure) string {
	if f.Place.Table.Get("y") == nil {
		return "of"
	}
	return "y"
}

func (l *Listing) addYFormulas(ctx context.Context, f *Figure, points []*model.Point) error {
	texts := f.Shown
	if f.Y != "" {
		texts = append([]string{f.Y}, texts...)
	}
	if len(texts) > 0 && f.Of != "" {
		return f.Place.Wrap("of", refusal.Errorf("give either of or y, whose formula names its quantities"))
	}
	f.Y, f.YFormulas = "", nil
	for i, text := range texts {
		y, _, err := sweep.Bind(ctx, text, points, quantityNames())
		switch {
		case slices.Contains(quantityNames(), text):
			y, err = results.Formula{Text: text, Reads: []string{text}}, nil
		case err == nil && len(y.Reads) == 0:
			err = refusal.Errorf("y is %q, which reads none of %s; a formula in the parameters alone is a curve",
				text, strings.Join(quantityNames(), ", "))
		}
		if slices.Contains(texts[:i], text) {
			err = refusal.Errorf("%q is listed twice", text)
		}
		if err != nil {
			return f.Place.Wrap(shownKey(f), err)
		}
		f.YFormulas = append(f.YFormulas, y)
	}
	return nil
}

// mostVaried returns the parameter that takes the most values, n on a tie, or "" if none varies.
func mostVaried(points []*model.Point, params []string) (best string) {
	most := 1
	for _, param := range params {
		values := map[string]bool{}
		for _, p := range points {
			values[p.Params.Get(param)] = true
		}
		if len(values) > most || len(values) == most && best != "" && param == "n" {
			best, most = param, len(values)
		}
	}
	return best
}

// addOverlay reads a formula to draw over the distributions of a figure.
func (l *Listing) addOverlay(ctx context.Context, f *Figure, c study.Curve) error {
	tasks, err := l.only(ctx, c.Only, f.Tasks)
	if err != nil {
		return c.Place.Wrap("only", err)
	}
	formula, _, err := sweep.Bind(ctx, c.Formula, l.Points(tasks), quantityNames(results.TimeName, results.XName))
	f.Overlays = append(f.Overlays,
		results.Overlay{Formula: formula, Label: cmp.Or(c.Label, c.Formula), Points: l.pointSet(tasks)})
	return c.Place.Wrap("formula", err)
}

func (l *Listing) pointSet(tasks []int) (set results.PointSet) {
	for _, task := range tasks {
		set = append(set, l.Tasks[task].Record().Key())
	}
	return set
}

// addStyles finds the points of each series that a figure names or colours.
func (l *Listing) addStyles(ctx context.Context, f *Figure) error {
	f.Series = slices.Clone(f.Series)
	for _, s := range f.Styles {
		if err := s.Validate(); err != nil {
			return s.Place.WrapField(err)
		}
		tasks, err := l.only(ctx, s.Only, f.Tasks)
		if err = s.Place.Wrap("only", err); len(s.Sweeps) > 0 {
			tasks, err = l.selected(ctx, s.Selection, s.Place)
		}
		if err != nil {
			return err
		}
		s.Points = l.pointSet(tasks)
		f.Series = append(f.Series, s.SeriesStyle)
	}
	return nil
}

// panelTasks returns the tasks of each panel of a figure, or of the whole as one panel. A panel that names no sweep
// takes the figure's.
func (l *Listing) panelTasks(ctx context.Context, f study.Figure) (panels [][]int, err error) {
	if len(f.Parts) == 0 {
		tasks, err := l.selected(ctx, f.Selection, f.Place)
		return [][]int{tasks}, err
	}
	if len(f.Sweeps) > 0 && !slices.ContainsFunc(f.Parts, func(p study.Panel) bool { return len(p.Sweeps) == 0 }) {
		return nil, f.Place.Wrap("sweep", refusal.Errorf("sweep has no effect, since every panel names its own"))
	}
	for _, part := range f.Parts {
		selection, at := study.Selection{Sweeps: part.Sweeps}, part.Place
		if len(part.Sweeps) == 0 {
			selection.Sweeps, at = f.Sweeps, f.Place
		}
		tasks, err := l.selected(ctx, selection, at)
		if err != nil {
			return nil, err
		}
		if tasks, err = l.only(ctx, f.Only, tasks); err != nil {
			return nil, f.Place.Wrap("only", err)
		}
		if tasks, err = l.only(ctx, part.Only, tasks); err != nil {
			return nil, part.Place.Wrap("only", err)
		}
		panels = append(panels, tasks)
	}
	return panels, nil
}
