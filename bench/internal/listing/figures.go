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
	if listed.Tasks, err = l.selected(ctx, f.Selection, f.Place); err != nil {
		return listed, err
	}
	for _, curve := range f.Formulas {
		if cmp.Or(f.Kind, results.Growth) != results.Growth && f.Kind != results.Lines {
			return listed, curve.Place.Wrap("", refusal.Errorf("a curve goes on a growth or lines figure"))
		}
		if err := l.addCurves(ctx, &listed, curve); err != nil {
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

// addCurves evaluates a formula along each series of a figure. If the figure names no x, it chooses one.
func (l *Listing) addCurves(ctx context.Context, f *Figure, c study.Curve) error {
	tasks, err := l.only(ctx, c.Only, f.Tasks)
	if err != nil {
		return c.Place.Wrap("only", err)
	}
	points := l.Points(tasks)
	if f.X == "" {
		if f.X, err = sweep.Growing(points, ""); err != nil {
			return c.Place.Wrap("", refusal.Errorf("a curve needs a parameter that varies"))
		}
	}
	values, err := sweep.Evaluate(ctx, c.Formula, points)
	if err != nil {
		return c.Place.Wrap("formula", err)
	}
	var drawn [][]results.XY
	all := sweep.SeriesAlong(f.X, points)
	for _, series := range all {
		curve := results.Curve{Label: cmp.Or(c.Label, c.Formula), Model: series.Model, Params: series.Params}
		for _, i := range series.Members {
			x := points[i].Params.Number(f.X).Float64()
			curve.Values = append(curve.Values, results.XY{X: x, Y: results.BigFloat(values[i].Float)})
		}
		// A formula that is the same for several series is drawn once.
		if !slices.ContainsFunc(drawn, func(values []results.XY) bool { return slices.Equal(values, curve.Values) }) {
			drawn, f.Curves = append(drawn, curve.Values), append(f.Curves, curve)
		}
	}
	if shared := &f.Curves[len(f.Curves)-1]; len(drawn) == 1 && len(all) > 1 {
		shared.Model, shared.Params = "", nil // it takes no series' colour
	}
	return nil
}
