// Package listing is the first stage. It turns a study into tasks, one for each point that must be
// solved or simulated, and says which tasks each claim, figure and table draws on. It finds the
// study's mistakes, and runs nothing.
package listing

import (
	"context"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/bench/internal/work"
	"example.org/settle/results"
)

// Listing is a study with its points listed. Later stages give their results in the order of Tasks,
// and the other fields name tasks by their indexes there.
type Listing struct {
	Study   *study.Study
	Tasks   []Task
	Sweeps  [][]int        // for each sweep of the study
	Trends  []study.Trends // likewise
	Claims  []Claim
	Figures []Figure
	Tables  [][]int

	// Warnings are about the tables that were read.
	Warnings []string
	// Skipped names the values that a range passed over because the model rules them out.
	// SkippedInFile does so for the ranges of a study file, which only a dry run mentions.
	Skipped, SkippedInFile []string
}

// Task is the work on one point.
type Task struct {
	*model.Point
	Sweep    study.Sweep
	Purpose  Purpose
	Simulate When
	// Search says when its longest run is looked for.
	Search When
	// MayShare says that it may look at the same trials as its other times do. Fits and claims need independent points.
	MayShare bool
	// Traits is filled in by [Listing.Bind].
	Traits model.Traits
}

// Purpose is what an exact solution is wanted for. It is part of the solution's stored key.
type Purpose string

// The purposes.
const (
	ToCompare Purpose = "compare" // to compare with a simulation
	ToList    Purpose = "list"    // the same, and to show its fraction or worst case in a table or figure
	ToCheck   Purpose = "check"   // to check a claimed mean or variance
	ToBound   Purpose = "bound"   // to check a claimed largest mean or worst case
	ToWorst   Purpose = "worst"   // to check a claimed worst case under a raised limit, which may leave out the moments
	ToShow    Purpose = "whole"   // to show with no simulation
	ToDraw    Purpose = "draw"    // the same, and to draw its distribution
)

// When says when a point is simulated, or searched.
type When int

// The choices.
const (
	Never      When = iota // the point is refused if it cannot be solved
	CannotHelp             // trials cannot show the quantity, so the point stays undecided if it cannot be solved
	UnlessSolved
	Always
)

// Of lists a study.
func Of(ctx context.Context, s *study.Study) (*Listing, error) {
	l := &Listing{Study: s}
	for _, sw := range s.Sweeps {
		points, err := l.points(ctx, sw)
		if err != nil {
			return nil, sw.Place.Wrap("params", err)
		}
		trends, err := trendsOf(sw, points)
		if err != nil {
			return nil, err
		}
		l.Trends = append(l.Trends, trends)
		tasks := l.add(points, sw, purposeOf(s, sw), Always)
		for _, task := range tasks {
			l.Tasks[task].MayShare = !fitted(s, sw)
		}
		if l.Sweeps = append(l.Sweeps, tasks); sw.Search {
			if err := l.search(tasks, Always); err != nil {
				return nil, sw.Place.Wrap("search", err)
			}
		}
	}
	for _, c := range s.Claims {
		claim, err := l.claim(ctx, c)
		if err != nil {
			return nil, err
		}
		l.Claims = append(l.Claims, claim)
	}
	if len(l.Tasks) > sweep.MaxPoints {
		return nil, refusal.Errorf("the study has more than the limit of %d points", sweep.MaxPoints)
	}
	if err := l.checkAdversaries(); err != nil {
		return nil, err
	}
	var points []*model.Point
	for _, t := range l.Tasks {
		points = append(points, t.Point)
	}
	for _, c := range l.Claims {
		points = append(points, c.Verified...)
	}
	model.ShowImplied(points)
	return l, l.addFiguresAndTables(ctx)
}

// Bind finds the mistakes in every point's rules, and fills in its traits.
func (l *Listing) Bind(ctx context.Context, team work.Team) error {
	return team.Each(ctx, "", len(l.Tasks), func(_ context.Context, i int) (err error) {
		t := &l.Tasks[i]
		if t.Traits, err = t.Bind(); err == nil && t.Simulate < UnlessSolved {
			err = t.Wrap(t.Traits.NoLaw)
		}
		return t.Sweep.Place.Wrap("params", err)
	})
}

func (l *Listing) points(ctx context.Context, s study.Sweep) ([]*model.Point, error) {
	m, params := study.Asked(s)
	points, note, err := sweep.Points(ctx, m, params, study.Settings(s))
	l.skipped(s, note)
	return points, err
}

func (l *Listing) skipped(s study.Sweep, note string) {
	switch {
	case note == "":
	case s.Place.Table != nil:
		l.SkippedInFile = append(l.SkippedInFile, note)
	default:
		l.Skipped = append(l.Skipped, note)
	}
}

// add makes a task of each point, and returns their indexes.
func (l *Listing) add(points []*model.Point, s study.Sweep, purpose Purpose, when When) (tasks []int) {
	if s.NoSimulation && s.Search {
		when = CannotHelp
	} else if s.NoSimulation {
		when = Never
	}
	for _, p := range points {
		t := Task{Point: p, Sweep: s, Purpose: purpose, Simulate: when}
		if p.Adversary != "" {
			t = withoutTrials(t)
		}
		tasks, l.Tasks = append(tasks, len(l.Tasks)), append(l.Tasks, t)
	}
	return tasks
}

// search asks for the longest runs of some tasks. Unless that is to be always, it passes over those that have none.
func (l *Listing) search(tasks []int, when When) error {
	for _, task := range tasks {
		t := &l.Tasks[task]
		err := refusal.Errorf("%s is not a protocol, so it has no daemon to search for", t.Name())
		if t.Network != nil {
			_, err = t.Network.Graph()
		}
		if err == nil {
			t.Search = when
		} else if when == Always {
			return err
		}
	}
	return nil
}

// Points returns the points of some tasks.
func (l *Listing) Points(tasks []int) []*model.Point {
	points := make([]*model.Point, len(tasks))
	for i, task := range tasks {
		points[i] = l.Tasks[task].Point
	}
	return points
}

// Records returns each task's point, with no results yet.
func (l *Listing) Records() []results.Point {
	records := make([]results.Point, len(l.Tasks))
	for i, t := range l.Tasks {
		records[i] = t.Record()
	}
	return records
}

// Pick returns the records of some tasks, given those of all.
func Pick(records []results.Point, tasks []int) []results.Point {
	picked := make([]results.Point, len(tasks))
	for i, task := range tasks {
		picked[i] = records[task]
	}
	return picked
}

// fitted reports whether a trend, or a figure's fit, may run along the time of a sweep's points.
func fitted(s *study.Study, sw study.Sweep) bool {
	return sw.Trends != study.Trends{} || slices.ContainsFunc(s.Figures, func(f study.Figure) bool {
		return f.Fit != "" && f.X != "n" && (len(f.Sweeps) == 0 || slices.Contains(f.Sweeps, sw.Name))
	})
}

// purposeOf returns what the study's figures and tables need of a sweep's exact solutions.
func purposeOf(s *study.Study, sw study.Sweep) Purpose {
	shows := func(s study.Selection) bool { return len(s.Sweeps) == 0 || slices.Contains(s.Sweeps, sw.Name) }
	distribution, costly := false, sw.Trends.Of == results.WorstCase
	for _, f := range s.Figures {
		if f.DrawsOn(sw.Name) {
			distribution = distribution || f.Kind.IsDistribution()
			costly = costly || f.Mentions(results.WorstCase)
		}
	}
	for _, t := range s.Tables {
		costly = costly || shows(t.Selection) &&
			(slices.Contains(t.Columns, "fraction") || slices.Contains(t.Columns, string(results.WorstCase)))
	}
	switch {
	case sw.NoSimulation && distribution:
		return ToDraw
	case sw.NoSimulation:
		return ToShow
	case costly:
		return ToList
	}
	return ToCompare
}
