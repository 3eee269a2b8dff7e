package listing

import (
	"cmp"
	"context"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/results"
)

// Figure is a figure with its points listed and its formulas evaluated.
type Figure struct {
	study.Figure
	Tasks  []int
	Traced *model.Point // the point of a space-time diagram, in place of tasks
}

func (l *Listing) addFiguresAndTables(ctx context.Context) error {
	for _, f := range l.Study.Figures {
		figure, err := l.figure(ctx, f)
		if err != nil {
			return err
		}
		l.Figures = append(l.Figures, figure)
	}
	records := l.Records()
	for _, t := range l.Study.Tables {
		tasks, err := l.selected(ctx, t.Selection, t.Place)
		if err != nil {
			return err
		}
		if _, err := t.Build(Pick(records, tasks)); err != nil {
			return t.Place.WrapField(err)
		}
		l.Tables = append(l.Tables, tasks)
	}
	return nil
}

func (l *Listing) figure(ctx context.Context, f study.Figure) (listed Figure, err error) {
	listed.Figure = f
	listed.Curves = slices.Clone(f.Curves) // the formulas' curves are added to these
	if err := f.Validate(); err != nil {
		return listed, f.Place.WrapField(err)
	}
	switch {
	case f.Kind.IsTrace() != (f.Trial != nil):
		return listed, f.Place.Wrap("kind",
			refusal.Errorf("a spacetime or graph figure names a model and its params, and any other figure names a sweep"))
	case f.Trial != nil:
		if listed.Traced, err = study.OnePoint(ctx, *f.Trial); err != nil {
			return listed, f.Place.Wrap("params", err)
		}
		traits, _ := listed.Traced.Bind() // OnePoint has shown that it succeeds
		return listed, f.Place.Wrap("y", refusal.OneOf("the variable shown", f.Y, traits.Variables...))
	}
	panels, err := l.panelTasks(ctx, f)
	if err != nil {
		return listed, err
	}
	listed.Tasks, listed.Panels = slices.Concat(panels...), slices.Clone(f.Panels)
	for i, part := range f.Parts {
		listed.Panels = append(listed.Panels, results.Panel{Title: part.Title, Points: l.pointSet(panels[i])})
	}
	if len(panels) > 1 { // panels may share points
		seen := map[int]bool{}
		listed.Tasks = slices.DeleteFunc(listed.Tasks, func(task int) (again bool) {
			again, seen[task] = seen[task], true
			return again
		})
	}
	if err := cmp.Or(l.addAxes(ctx, &listed), l.addStyles(ctx, &listed)); err != nil {
		return listed, err
	}
	for _, curve := range f.Formulas {
		switch {
		case f.Kind == results.HeatMap || f.Kind == results.Distribution:
			err = curve.Place.Wrap("",
				refusal.Errorf("a curve goes on a growth, lines, histogram, survival or cumulative figure"))
		case f.Kind.IsDistribution():
			err = l.addOverlay(ctx, &listed, curve)
		default:
			err = l.addCurves(ctx, &listed, curve, panels)
		}
		if err != nil {
			return listed, err
		}
	}
	return listed, nil
}

// selected returns the tasks of the sweeps that a figure or table names.
func (l *Listing) selected(ctx context.Context, s study.Selection, at study.Place) (tasks []int, err error) {
	var names []string
	for _, sw := range l.Study.Sweeps {
		names = append(names, sw.Name)
	}
	if len(s.Sweeps) == 0 {
		if s.Sweeps = names; len(names) != 1 {
			return nil, at.Wrap("", refusal.Errorf(`name the sweep to show, as in sweep = "name"; the study has %s`,
				prose.Count(len(names), "sweep")))
		}
	}
	for _, name := range s.Sweeps {
		i := slices.Index(names, name)
		if i < 0 {
			slices.Sort(names)
			unknown := refusal.OneOf("the sweep", name, names...)
			return nil, at.Wrap("sweep", cmp.Or(unknown, refusal.Errorf("the sweep's name is empty")))
		}
		tasks = append(tasks, l.Sweeps[i]...)
	}
	tasks, err = l.only(ctx, s.Only, tasks)
	return tasks, at.Wrap("only", err)
}

// only keeps the tasks whose parameters have the values listed, as in "hands=3 n=2..10".
func (l *Listing) only(ctx context.Context, values string, tasks []int) (kept []int, err error) {
	if values == "" {
		return tasks, nil
	}
	var models []model.Model
	for _, p := range l.Points(tasks) {
		if !slices.Contains(models, p.Model) {
			models = append(models, p.Model)
		}
	}
	axes, err := sweep.Parse(values, models...)
	if err != nil {
		return nil, err
	}
	filter := sweep.NewFilter(axes)
	for _, task := range tasks {
		if keep, err := filter.Keeps(ctx, l.Tasks[task].Point); err != nil {
			return nil, refusal.Mark(err)
		} else if keep {
			kept = append(kept, task)
		}
	}
	if len(kept) == 0 {
		return nil, refusal.Errorf("no point has %s", values)
	}
	return kept, nil
}

// addCurves evaluates a formula along each series of each panel. If the figure names no x, it chooses one.
func (l *Listing) addCurves(ctx context.Context, f *Figure, c study.Curve, panels [][]int) error {
	tasks, err := l.only(ctx, c.Only, f.Tasks)
	if err != nil {
		return c.Place.Wrap("only", err)
	}
	if f.XFormula != nil && len(f.XFormula.Reads) > 0 {
		return c.Place.Wrap("", refusal.Errorf("a curve needs an x that reads parameters alone, and %s does not",
			f.XFormula.Text))
	}
	if f.X == "" {
		if f.X, err = sweep.Growing(l.Points(tasks), ""); err != nil {
			return c.Place.Wrap("", refusal.Errorf("a curve needs a parameter that varies"))
		}
	}
	kept := map[int]bool{}
	for _, task := range tasks {
		kept[task] = true
	}
	for i, panel := range panels {
		points := l.Points(slices.DeleteFunc(slices.Clone(panel), func(task int) bool { return !kept[task] }))
		curves, err := curvesOf(ctx, f, c, points)
		if err != nil {
			return err
		}
		if f.Curves = append(f.Curves, curves...); len(f.Parts) > 0 {
			own := &f.Panels[len(f.Panels)-len(panels)+i]
			own.Curves = append(own.Curves, curves...)
		}
	}
	return nil
}

// curvesOf evaluates a formula along each series of some points.
func curvesOf(ctx context.Context, f *Figure, c study.Curve, points []*model.Point) (curves []results.Curve, err error) {
	values, err := sweep.Evaluate(ctx, c.Formula, points)
	if err != nil {
		return nil, c.Place.Wrap("formula", err)
	}
	all := sweep.SeriesAlong(f.X, points)
	for _, series := range all {
		curve := results.Curve{Label: cmp.Or(c.Label, c.Formula), Model: series.Model, Params: series.Params}
		for _, i := range series.Members {
			x := points[i].Params.Number(f.X)
			if f.XFormula != nil {
				if x, err = f.XFormula.At(points[i].Record(), nil); err != nil {
					return nil, f.Place.Wrap("x", refusal.Errorf("x has no value at %v: %w", points[i], err))
				}
			}
			curve.Values = append(curve.Values, results.XY{X: x.Float64(), Y: results.BigFloat(values[i].Float)})
		}
		slices.SortStableFunc(curve.Values, func(a, b results.XY) int { return cmp.Compare(a.X, b.X) })
		// A formula that is the same for several series is drawn once.
		if !slices.ContainsFunc(curves, func(drawn results.Curve) bool { return slices.Equal(drawn.Values, curve.Values) }) {
			curves = append(curves, curve)
		}
	}
	if len(curves) == 1 && len(all) > 1 {
		curves[0].Model, curves[0].Params = "", nil // it takes no series' colour
	}
	return curves, nil
}
