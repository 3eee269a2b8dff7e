package bench

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/sample"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/study"
	"example.org/settle/plots"
	"example.org/settle/results"
)

// Trace plays one trial of a sweep's only point, step by step.
// It stops after the sweep's MaxSteps, by default 10,000. With choice=worst or choice=best it plays
// the optimal daemon with random draws, from the possible start with the largest mean.
func (r Runner) Trace(ctx context.Context, sweep Sweep) (results.Trace, error) {
	p, err := study.OnePoint(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	return sample.Trace(ctx, p, r.Seed, sweep, r.Workers)
}

// DrawTrace writes a trace's usual picture to a .pdf, .svg or .png file. That is a space-time diagram for a ring, a
// game or a graph too large to draw, and otherwise the graph step by step.
func DrawTrace(trace results.Trace, path string) error {
	return DrawTraceAs(trace, results.Figure{}, path)
}

// DrawTraceAs is [DrawTrace] with a description of the figure, such as its Kind, Steps or Y.
// By default a graph of more than 16 processes is drawn two columns wide.
func DrawTraceAs(trace results.Trace, figure results.Figure, path string) error {
	if err := refusal.OneOf("a figure's file type", cmp.Or(filepath.Ext(path), path), ".pdf", ".svg", ".png"); err != nil {
		return err
	}
	if trace.Skipped > 0 {
		return refusal.Errorf("a run of %d steps of this size is too long to draw", trace.Skipped+len(trace.Steps)-1)
	}
	usual := results.SpaceTime
	if trace.Graph != nil && trace.FitsOnGraph() || len(figure.Steps) > 0 {
		usual = results.OnGraph
	}
	figure.Kind, figure.Trace = cmp.Or(figure.Kind, usual), &trace
	if figure.Kind == results.OnGraph && trace.Processes() > 16 {
		figure.Columns = cmp.Or(figure.Columns, 2)
	}
	err := cmp.Or(refusal.OneOf("the kind of a trace's figure", string(figure.Kind), "graph", "spacetime"),
		plots.CheckDescription(figure, results.Style{}))
	if err != nil {
		return refusal.Mark(err)
	}
	drawing, err := plots.Draw(figure, results.Style{})
	if err != nil {
		return refusal.Mark(err)
	}
	return drawing.Save(path)
}

// Replay plays a schedule from the start of a sweep's only point, and refuses any step that the
// rules or the daemon do not allow. The start must be fixed, by From or by name.
//
// Spaces or commas part a schedule's steps, and + the processes of one step: "3 0+2 1:BP-B 4=0/1".
// A process fires its first enabled rule unless a colon gives another, by name or by its number
// from 1. A rule that draws random values needs them, after = and parted by /.
// One that chooses a neighbour takes its number after @, as in "4@7".
func (r Runner) Replay(ctx context.Context, sweep Sweep, schedule string) (results.Trace, error) {
	p, err := study.OneNetwork(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	trace, err := p.Network.Replay(ctx, schedule)
	trace.Model, trace.Params = p.Name(), p.Params
	return trace, err
}

// WorstCase returns a run of a sweep's only point that takes the longest time there is.
func (r Runner) WorstCase(ctx context.Context, sweep Sweep) (results.Trace, error) {
	if _, err := study.OneNetwork(ctx, sweep); err != nil {
		return results.Trace{}, err
	}
	points, err := r.solve(ctx, sweep, solve.Solver{WorstCaseOnly: true})
	if err != nil {
		return results.Trace{}, err
	}
	p := points[0]
	if p.Law.Witness == nil {
		return results.Trace{}, refusal.Errorf("%v has no longest run: its worst case is %s. "+
			"Runner.Counterexample for convergence shows a run that never ends", p, cmp.Or(p.Law.WorstCase.String(), "unknown"))
	}
	return r.replayFound(ctx, sweep, *p.Law.Witness, p.Params)
}

// Counterexample returns a run of a sweep's only point that breaks a property: "deadlock", "freeze", "closure",
// "convergence", "against", or one that the rule file states.
func (r Runner) Counterexample(ctx context.Context, sweep Sweep, property string) (results.Trace, error) {
	p, err := study.OneNetwork(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	names := []string{results.BreaksDeadlock, results.BreaksFreeze, results.BreaksClosure, results.BreaksConvergence,
		results.BreaksAgainst}
	for _, stated := range p.Model.Describe().Properties {
		names = append(names, stated.Name)
	}
	if err := refusal.OneOf("the property", property, names...); err != nil {
		return results.Trace{}, err
	}
	verifications, err := r.Verify(ctx, sweep)
	if err != nil {
		return results.Trace{}, err
	}
	for _, c := range verifications[0].Counterexamples {
		if c.Property == property {
			return r.replayFound(ctx, sweep, c.Trace, p.Params)
		}
	}
	if !verifications[0].Decides(property) {
		return results.Trace{}, refusal.Errorf("%v is too large to verify: %s", p, strings.Join(verifications[0].Notes, "; "))
	}
	return results.Trace{}, refusal.Errorf("%v has no counterexample for %s", p, property)
}

// replayFound plays a solver's run with the plain stepper, so that what is shown has been checked step by step.
func (r Runner) replayFound(ctx context.Context, sweep Sweep, found results.Trace, params results.Params) (results.Trace, error) {
	found.Params = params
	fixed, schedule, err := sweep.Model.Script(ctx, found)
	if err != nil {
		return found, err
	}
	trace, err := r.Replay(ctx, fixed, schedule)
	trace.Params = params
	return trace, err
}
