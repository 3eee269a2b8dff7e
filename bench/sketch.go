package bench

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.org/settle/plots"
	"example.org/settle/results"
)

// sketch is a figure with its points listed and its formulas evaluated.
type sketch struct {
	Figure
	tasks []*task
	trial *point
}

// sketch finds the data of each figure and table, and their mistakes.
func (x *execution) sketch(ctx context.Context, a *agenda) error {
	for _, f := range x.study.Figures {
		s, err := a.sketchFigure(ctx, f)
		if err != nil {
			return err
		}
		// A folder's own study was taken when it ran. What cannot be obeyed in it is said in the caption.
		if stored := x.recall && f.place.value == nil; !stored {
			if err := s.checkDescription(x.study.Style); err != nil {
				return err
			}
		}
		a.figures = append(a.figures, s)
	}
	for _, t := range x.study.Tables {
		tasks, err := a.selected(ctx, t.Selection, t.place)
		if err != nil {
			return err
		}
		if _, err := t.Build(records(tasks)); err != nil {
			return t.place.blameField(err)
		}
		a.tables = append(a.tables, tasks)
	}
	return nil
}

func (a *agenda) sketchFigure(ctx context.Context, f Figure) (s sketch, err error) {
	s.Figure = f
	if err := f.Validate(); err != nil {
		return s, f.place.blameField(err)
	}
	switch {
	case (f.Kind == results.SpaceTime) != (f.Trial != nil):
		return s, f.place.blame("kind", refuse("a spacetime figure names a model and its params, and any other figure names a sweep"))
	case f.Trial != nil:
		if s.trial, err = f.Trial.onePoint(ctx); err != nil {
			return s, f.place.blame("params", err)
		}
		return s, f.place.blame("y", s.trial.hasVariable(f.Y))
	}
	if s.tasks, err = a.selected(ctx, f.Selection, f.place); err != nil {
		return s, err
	}
	for _, formula := range f.Formulas {
		if cmp.Or(f.Kind, results.Growth) != results.Growth && f.Kind != results.Lines {
			return s, formula.place.blame("", refuse("a curve goes on a growth or lines figure"))
		}
		if err := s.addCurves(ctx, formula); err != nil {
			return s, err
		}
	}
	return s, nil
}

// checkDescription finds the keys that the figure would not obey.
func (s sketch) checkDescription(style results.Style) error {
	const traceOnly = "%s means nothing for a spacetime figure, which shows one trial of its model and params"
	switch {
	case s.Trial != nil && len(s.Sweeps) > 0:
		return s.place.blame("sweep", refuse(traceOnly, "sweep"))
	case s.Trial != nil && s.Only != "":
		return s.place.blame("only", refuse(traceOnly, "only"))
	case s.Trial != nil && len(s.Formulas) > 0:
		return s.place.blame("curve", refuse(traceOnly, "curve"))
	case s.Trial == nil && s.place.value != nil && s.place.value.Get("max_steps") != nil:
		return s.place.blame("max_steps", refuse("max_steps caps the trial of a spacetime figure; for any other, give it to the sweep"))
	}
	for _, c := range s.Formulas {
		if err := plots.CheckLabel("label", c.Label); err != nil {
			return c.place.blameField(err)
		}
	}
	figure := s.Figure.Figure
	figure.Points = records(s.tasks)
	return s.place.blameField(plots.CheckDescription(figure, style))
}

func (p *point) hasVariable(name string) error {
	var variables []string
	if r, isRing := p.subject.(*ringPoint); isRing {
		setup, _ := r.setup() // check has shown that it succeeds
		for _, v := range setup.System.Vars {
			variables = append(variables, v.Name)
		}
	}
	return oneOf("the variable shown", name, variables...)
}

func (a *agenda) selected(ctx context.Context, s Selection, at place) ([]*task, error) {
	known := slices.Sorted(maps.Keys(a.sweeps))
	if len(s.Sweeps) == 0 {
		if s.Sweeps = known; len(known) != 1 {
			return nil, at.blame("", refuse("name the sweep to show, as in sweep = \"name\"; the study has %s", counted(len(known), "sweep")))
		}
	}
	var tasks []*task
	for _, name := range s.Sweeps {
		if a.sweeps[name] == nil {
			return nil, at.blame("sweep", cmp.Or(oneOf("the sweep", name, known...), refuse("the sweep's name is empty")))
		}
		tasks = append(tasks, a.sweeps[name]...)
	}
	tasks, err := selection(ctx, s.Only, tasks)
	return tasks, at.blame("only", err)
}

// addCurves evaluates a formula along each series. It fixes the figure's x, which the curves then share.
func (s *sketch) addCurves(ctx context.Context, c Curve) error {
	tasks, err := selection(ctx, c.Only, s.tasks)
	if err != nil {
		return c.place.blame("only", err)
	}
	points := pointsOf(tasks)
	if s.X == "" {
		if s.X, err = growing(points, ""); err != nil {
			return c.place.blame("", refuse("a curve needs a parameter that varies"))
		}
	}
	values, err := evaluate(ctx, c.Formula, points)
	if err != nil {
		return c.place.blame("formula", err)
	}
	var drawn [][]results.XY
	all := seriesAlong(s.X, tasks)
	for _, series := range all {
		curve := results.Curve{Label: cmp.Or(c.Label, c.Formula), Model: series.model, Params: series.params}
		for _, i := range series.members {
			curve.Values = append(curve.Values, results.XY{X: tasks[i].params.Number(s.X).Float64(), Y: results.BigFloat(values[i].Float)})
		}
		// A formula that is the same for several series is drawn once.
		if !slices.ContainsFunc(drawn, func(values []results.XY) bool { return slices.Equal(values, curve.Values) }) {
			drawn, s.Curves = append(drawn, curve.Values), with(s.Curves, curve)
		}
	}
	if shared := &s.Curves[len(s.Curves)-1]; len(drawn) == 1 && len(all) > 1 {
		shared.Model, shared.Params = "", nil // it takes no series' colour
	}
	return nil
}
