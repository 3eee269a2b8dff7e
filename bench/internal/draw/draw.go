// Package draw is the last stage. It gives a study's figures and tables their data, for package plots to write.
package draw

import (
	"context"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/sample"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/work"
	"example.org/settle/plots"
	"example.org/settle/results"
)

// Extras is what figures need besides the records of the tasks.
type Extras struct {
	traces []*results.Trace        // of each figure; nil but for a figure of one trial
	tails  [][][]results.Survivors // of each point of each figure; nil unless its far tail is drawn
}

// Prepare plays the traces and solves the far tails that a study's figures show, given the solved tasks.
func Prepare(ctx context.Context, solver solve.Solver, l *listing.Listing, records []results.Point) (Extras, error) {
	return gather(ctx, solver.Team, l, records, func(f listing.Figure, key string) (results.Trace, error) {
		return folder.Remember(solver.Folder, key, func() (results.Trace, error) {
			return sample.Trace(ctx, f.Traced, l.Study.Seed, *f.Trial, solver.Team.Workers)
		})
	}, solver.Survival)
}

// Stored returns the traces and the far tails that a folder holds.
func Stored(ctx context.Context, from *folder.Folder, l *listing.Listing, records []results.Point) (Extras, error) {
	return gather(ctx, work.Team{Workers: 1}, l, records, func(f listing.Figure, key string) (results.Trace, error) {
		return folder.Need[results.Trace](from, f.Traced, key)
	}, func(_ context.Context, t listing.Task) ([]results.Survivors, error) {
		return solve.StoredSurvival(from, t)
	})
}

// gather collects the extras of every figure. The tails of one figure are got side by side.
func gather(
	ctx context.Context, team work.Team, l *listing.Listing, records []results.Point,
	traceOf func(f listing.Figure, key string) (results.Trace, error),
	tailOf func(context.Context, listing.Task) ([]results.Survivors, error),
) (e Extras, err error) {
	e = Extras{make([]*results.Trace, len(l.Figures)), make([][][]results.Survivors, len(l.Figures))}
	for i, f := range l.Figures {
		if f.Traced != nil {
			trace, err := traceOf(f, sample.TraceKey(f.Traced, l.Study.Seed, f.Trial.MaxSteps))
			if err != nil {
				return e, f.Place.Wrap("", err)
			}
			trace.Model, trace.Params = f.Traced.Name(), f.Traced.Params
			e.traces[i] = &trace
		}
		e.tails[i] = make([][]results.Survivors, len(f.Tasks))
		err := team.Each(ctx, "", len(f.Tasks), func(ctx context.Context, k int) (err error) {
			if task := f.Tasks[k]; plots.NeedsSurvival(f.Figure.Figure, records[task].Law) {
				e.tails[i][k], err = tailOf(ctx, l.Tasks[task])
			}
			return err
		})
		if err != nil {
			return e, f.Place.Wrap("", err)
		}
	}
	return e, nil
}

// figure returns a study's figure with its data.
func (e Extras) figure(l *listing.Listing, index int, records []results.Point) results.Figure {
	listed := l.Figures[index]
	figure := listed.Figure.Figure
	figure.Points, figure.Trace = listing.Pick(records, listed.Tasks), e.traces[index]
	for i := range figure.Points {
		if p := &figure.Points[i]; plots.NeedsSurvival(figure, p.Law) {
			p.Law = new(*p.Law)
			p.Law.Survival = e.tails[index][i]
		}
	}
	return figure
}

// Fill gives a report the study's figures, or else the usual ones, and its tables.
func Fill(report *results.Report, l *listing.Listing, records []results.Point, e Extras) error {
	for i := range l.Figures {
		report.Figures = append(report.Figures, e.figure(l, i, records))
	}
	if len(l.Figures) == 0 {
		report.Figures = usualFigures(l, records)
	}
	for i, t := range l.Study.Tables {
		table, err := t.Build(listing.Pick(records, l.Tables[i]))
		if err != nil {
			return t.Place.WrapField(err)
		}
		report.Tables = append(report.Tables, table)
	}
	return nil
}

func usualFigures(l *listing.Listing, records []results.Point) (figures []results.Figure) {
	for i, sweep := range l.Study.Sweeps {
		for _, figure := range plots.Defaults(listing.Pick(records, l.Sweeps[i])) {
			if len(l.Sweeps) > 1 {
				figure.Name = sweep.Name + "-" + figure.Name
			}
			figures = append(figures, figure)
		}
	}
	return figures
}
