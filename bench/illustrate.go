package bench

import (
	"cmp"
	"context"
	"fmt"

	"example.org/settle/exact"
	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/sim"
)

func (x *execution) traceOf(ctx context.Context, s sketch) (*results.Trace, error) {
	if s.trial == nil {
		return nil, nil
	}
	key := fmt.Sprintf("%s seed=%d", s.trial.jobID("trace", s.Trial.MaxSteps), x.study.Seed)
	trace, err := remember(x, s.trial, key, func() (results.Trace, error) { return s.trial.trace(ctx, x.study.Seed, s.Trial.MaxSteps) })
	trace = s.trial.named(trace)
	return &trace, err
}

// filled returns the figure with its points as they stand, its trace, and the far tails of the distributions that it draws.
func (s sketch) filled(ctx context.Context, x *execution) (figure results.Figure, err error) {
	figure = s.Figure.Figure
	figure.Points = records(s.tasks)
	if figure.Trace, err = x.traceOf(ctx, s); err != nil {
		return figure, err
	}
	return figure, x.each(ctx, "", len(s.tasks), func(ctx context.Context, i int) (err error) {
		if p := &figure.Points[i]; plots.NeedsSurvival(figure, p.Law) {
			law := *p.Law
			law.Survival, err = s.tasks[i].survival(ctx, x)
			p.Law = &law
		}
		return err
	})
}

// survival returns the far tail of a task's law, or nil where that is out of reach, or a report finds none stored.
func (t *task) survival(ctx context.Context, x *execution) ([]results.Survivors, error) {
	key := fmt.Sprintf("survival %s max-states=%d", t.id, t.sweep.MaxStates)
	curve, err := remember(x, t.point, key, func() ([]results.Survivors, error) {
		opts := exact.Options{MaxStates: cmp.Or(int64(t.sweep.MaxStates), exact.DefaultMaxStates), Workers: x.workers(), Survival: lawTail}
		law, err := t.solve(ctx, opts)
		return append([]results.Survivors{}, law.Survival...), t.blame(err)
	})
	if is[notStored](err) {
		return nil, nil
	}
	return curve, err
}

// checkData comes between solving and the first trial. It refuses a figure that would lack some of its points.
func (s sketch) checkData(ctx context.Context, x *execution) error {
	figure, err := s.filled(ctx, x)
	if err != nil {
		return s.place.blame("", err)
	}
	if figure.Trace != nil { // only now are its names known
		_, err := plots.Draw(figure, x.study.Style)
		return s.place.blameField(err)
	}
	for i, t := range s.tasks {
		if t.sampling == always {
			figure.Points[i].Tally = new(sim.Tally)
		}
	}
	return s.place.blameField(plots.CheckData(figure))
}

// illustrate gives the figures and tables their data.
func (x *execution) illustrate(ctx context.Context, a *agenda, report *results.Report) error {
	for _, s := range a.figures {
		figure, err := s.filled(ctx, x)
		if err != nil {
			return err
		}
		report.Figures = append(report.Figures, figure)
	}
	if len(a.figures) == 0 {
		report.Figures = x.usualFigures(a)
	}
	for i, t := range x.study.Tables {
		table, err := t.Build(records(a.tables[i]))
		if err != nil {
			return t.place.blameField(err)
		}
		report.Tables = append(report.Tables, table)
	}
	return nil
}

func (x *execution) usualFigures(a *agenda) (figures []results.Figure) {
	for _, sweep := range x.study.Sweeps {
		for _, figure := range plots.Defaults(records(a.sweeps[sweep.Name])) {
			if len(x.study.Sweeps) > 1 {
				figure.Name = sweep.Name + "-" + figure.Name
			}
			figures = append(figures, figure)
		}
	}
	return figures
}
