package bench

import (
	"context"
	"fmt"

	"example.org/settle/bench/internal/draw"
	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/judge"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/plan"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/sample"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/study"
	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/results/store"
	"example.org/settle/sim"
)

// Study runs a study through all stages: it lists, solves, plans, samples, judges and draws.
// Mistakes in it are found before anything runs.
func (r Runner) Study(ctx context.Context, s *Study) (findings Findings, err error) {
	r = r.warningOnce()
	f, l, err := r.list(ctx, s)
	if err != nil {
		return findings, err
	}
	end := f.Begin(ctx)
	defer func() { err = end(err) }()

	w, run, err := r.prepare(ctx, f, l)
	if err != nil {
		return findings, err
	}
	// Whatever else can be refused is done before the trials. Only the first shard does it, and stores it for the report.
	if r.Shard.Index <= 1 {
		if err := r.planner(f, l).CheckTime(ctx, run.Remaining()); err != nil {
			return findings, err
		}
		if w.verifications, err = r.solver(f).Verifications(ctx, l.Claims); err != nil {
			return findings, err
		}
		if w.searches, err = sample.Searches(ctx, r.team(), f, l, w.solutions); err != nil {
			return findings, err
		}
		if w.extras, err = r.prepareFigures(ctx, f, l, w); err != nil {
			return findings, err
		}
	}
	if w.tallies, err = run.Play(ctx, r.team()); err != nil || r.Shard != (store.Shard{}) {
		return findings, err
	}
	return r.conclude(ctx, l, w)
}

// Validate finds the mistakes in a study, and any conflict with the folder Out. It changes nothing.
func (r Runner) Validate(ctx context.Context, s *Study) error {
	_, _, err := r.warningOnce().list(ctx, s)
	return err
}

// Estimate lists the points that a study has yet to simulate, with their trials, caps and
// estimated times. It solves and runs pilots, as the study would, but changes nothing.
func (r Runner) Estimate(ctx context.Context, s *Study) (results.Table, error) {
	r = r.warningOnce()
	f, l, err := r.list(ctx, s)
	if err != nil {
		return results.Table{}, err
	}
	r.warn(l.SkippedInFile)
	w, run, err := r.prepare(ctx, f, l)
	if err == nil {
		_, err = r.prepareFigures(ctx, f, l, w)
	}
	if err != nil {
		return results.Table{}, err
	}
	return r.planner(f, l).Estimate(ctx, run.Remaining())
}

// outputs holds the results of the stages between listing and judging.
type outputs struct {
	solutions     []solve.Solution
	plan          *plan.Plan
	tallies       []sim.Tally
	verifications [][]results.Verification
	searches      []*results.Search
	extras        draw.Extras
	// unjudged holds the claims of a stored study that can no longer be judged.
	unjudged []results.Claim
}

func (r Runner) solver(f *folder.Folder) solve.Solver { return solve.Solver{Team: r.team(), Folder: f} }

func (r Runner) planner(f *folder.Folder, l *listing.Listing) plan.Planner {
	if r.Shard != (store.Shard{}) {
		r.MaxTime = 0
	}
	return plan.Planner{Team: r.team(), Folder: f, Seed: l.Study.Seed, MaxTime: r.MaxTime}
}

// list opens the folder, and finds a study's points and its mistakes. It changes nothing.
func (r Runner) list(ctx context.Context, s *Study) (*folder.Folder, *listing.Listing, error) {
	if err := study.Validate(s); err != nil {
		return nil, nil, err
	}
	if r.Out == "" && r.Shard != (store.Shard{}) {
		return nil, nil, refusal.Errorf("a shard needs a folder to share with the others: give Runner.Out")
	}
	f, err := folder.Open(r.Out)
	if err == nil {
		s, err = f.Admit(s)
	}
	if err != nil {
		return nil, nil, err
	}
	library := f.Library()
	l, err := listing.Of(ctx, study.Sharing(s, library))
	if err != nil {
		return nil, nil, err
	}
	study.NoteGraphs(l.Study, library)
	r.warn(l.Warnings, l.Skipped, library.Notes())
	if err := draw.CheckKeys(l); err != nil {
		return nil, nil, err
	}
	if err := l.Bind(ctx, r.team()); err != nil || r.Out == "" {
		return f, l, err
	}
	return f, l, r.warnOfKept(draw.Outline(l))
}

// prepare solves what is within reach, and plans the trials.
func (r Runner) prepare(ctx context.Context, f *folder.Folder, l *listing.Listing) (w outputs, run sample.Run, err error) {
	planner := r.planner(f, l)
	if err := planner.RefuseHopeless(ctx, l.Tasks); err != nil {
		return w, run, err
	}
	if w.solutions, err = r.solver(f).Laws(ctx, l.Tasks); err != nil {
		return w, run, err
	}
	if w.plan, err = planner.Make(ctx, l.Tasks, w.solutions); err != nil {
		return w, run, err
	}
	r.warn(w.plan.Notes)
	run, err = sample.New(f, l.Study, w.plan, r.Shard)
	return w, run, err
}

func (r Runner) prepareFigures(ctx context.Context, f *folder.Folder, l *listing.Listing, w outputs) (draw.Extras, error) {
	records := solvedRecords(l, w.solutions)
	for task, t := range l.Tasks {
		if t.Search == listing.Always { // it stands for what will be found
			records[task].Search = &results.Search{Longest: results.Float(0)}
		}
	}
	extras, err := draw.Prepare(ctx, r.solver(f), l, records)
	if err != nil {
		return extras, err
	}
	return extras, draw.CheckData(l, records, extras)
}

func solvedRecords(l *listing.Listing, solutions []solve.Solution) []results.Point {
	records := l.Records()
	for i := range records {
		records[i].Law = solutions[i].Law
	}
	return records
}

// conclude judges the points and claims, and draws them.
func (r Runner) conclude(ctx context.Context, l *listing.Listing, w outputs) (f Findings, err error) {
	s, records := l.Study, solvedRecords(l, w.solutions)
	for task, found := range w.searches {
		if found != nil {
			records[task].Search, records[task].Seed = found, s.Seed
		}
	}
	for job, tasks := range w.plan.TasksOf {
		for _, task := range tasks {
			p := &records[task]
			p.Tally, p.Seed, p.MaxSteps = &w.tallies[job], s.Seed, w.plan.Loads[job].Sizing.MaxSteps
			if w.plan.Loads[job].Sizing.Split > 0 {
				p.Tally, p.Crowds = nil, p.Tally
			}
		}
	}
	j, err := judge.Study(l, judge.Evidence{Records: records, Verifications: w.verifications})
	if err != nil {
		return f, err
	}
	f = Findings{Checks: j.Checks, Report: results.Report{
		Title: s.Title, Summary: s.Summary, Version: Version, Seed: s.Seed, Command: s.Command, Style: s.Style,
		Inputs: draw.Inputs(s), Points: j.Points, Claims: append(j.Claims, w.unjudged...),
	}}
	r.warn(judge.Warnings(l, j.Records))
	if len(s.Sweeps)+len(s.Claims) == 1 { // a longer study's tables show what is unsolved
		r.warn(solve.Unsolved(l.Tasks, w.solutions))
	}
	r.warn(judge.DefaultCaps(l, j.Records))

	if r.Out != "" || len(s.Figures)+len(s.Tables) > 0 {
		err = draw.Fill(&f.Report, l, j.Records, w.extras)
	}
	if f.Trends = judge.Trends(l, j.Records); f.Trends != nil {
		f.Tables = append(f.Tables, results.TrendTable(f.Trends))
	}
	if err == nil && r.Out != "" {
		err = r.write(ctx, f.Report)
	}
	// The table comes last, so that a large one is not held while the report makes its own.
	switch {
	case s.ListChecks:
		f.Table, f.Verdict = f.Claims[0].Evidence, fmt.Sprintf("The claim is %s. %s", f.Claims[0].Outcome, f.Claims[0].Finding)
	case len(f.Claims) > 0:
		f.Table, f.Verdict = results.ClaimTable(f.Claims), judge.Summary(f.Claims, f.Points)
	default:
		f.Table = judge.PointTable(f.Points)
	}
	return f, err
}

func (r Runner) write(ctx context.Context, report results.Report) error {
	if err := r.warnOfKept(report); err != nil {
		return err
	}
	r.team().Begin("drawing", 1)
	return plots.Write(ctx, r.Out, report)
}

// warnOfKept names the user's files that stand where a report's would.
func (r Runner) warnOfKept(report results.Report) error {
	notes, err := plots.Kept(r.Out, report)
	r.warn(notes)
	return refusal.Mark(err)
}
