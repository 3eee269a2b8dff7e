package bench

import (
	"context"
	"fmt"
	"slices"

	"example.org/settle/bench/verdict"
	"example.org/settle/plots"
	"example.org/settle/results"
	"example.org/settle/results/store"
)

// Study runs a study. Mistakes in it are found before anything runs.
func (r Runner) Study(ctx context.Context, study *Study) (Findings, error) {
	return r.execution(study).conduct(ctx)
}

// agenda is a study with its points listed.
type agenda struct {
	sweeps    map[string][]*task
	inquiries []inquiry
	figures   []sketch
	tables    [][]*task
}

// prepare does all that comes between listing a study and playing its trials.
func (x *execution) prepare(ctx context.Context) (*schedule, error) {
	if err := x.checkElections(ctx); err != nil {
		return nil, err
	}
	if err := x.solve(ctx); err != nil {
		return nil, err
	}
	return x.schedule(ctx)
}

// list finds the study's points and its mistakes, and opens the folder. It changes nothing.
func (x *execution) list(ctx context.Context) (*agenda, error) {
	if err := x.study.validate(); err != nil {
		return nil, err
	}
	if err := x.open(); err != nil {
		return nil, err
	}
	a := &agenda{sweeps: map[string][]*task{}}
	for _, sweep := range x.study.Sweeps {
		points, err := sweep.points(ctx, x.aside(sweep))
		if err != nil {
			return nil, sweep.place.blame("params", err)
		}
		a.sweeps[sweep.Name] = x.enlist(points, sweep, x.study.demandOn(sweep), always)
	}
	for _, claim := range x.study.Claims {
		inquiry, err := x.inquire(ctx, claim)
		if err != nil {
			return nil, err
		}
		a.inquiries = append(a.inquiries, inquiry)
	}
	if len(x.tasks) > maxPoints {
		return nil, refuse("the study has more than the limit of %d points", maxPoints)
	}
	if err := x.sketch(ctx, a); err != nil {
		return nil, err
	}
	if err := x.bind(ctx); err != nil {
		return nil, err
	}
	return a, x.warnOfKept(x.outline(a))
}

// aside returns where to say what a sweep's ranges passed over. A study file's author meant them to.
func (x *execution) aside(s Sweep) func(string) {
	if s.place.value != nil && !x.dry || x.recall {
		return func(string) {}
	}
	return x.warn
}

func (x *execution) conduct(ctx context.Context) (findings Findings, err error) {
	a, err := x.list(ctx)
	if err != nil {
		return findings, err
	}
	if x.store != nil {
		// A stage may be slow to stop, and the process may not wait for it. If this fails, close says so.
		defer context.AfterFunc(ctx, func() { _ = x.store.Flush() })()
		defer func() { err = x.close(err) }()
	}
	schedule, err := x.prepare(ctx)
	if err != nil {
		return findings, err
	}
	if err := x.admit(ctx, a, schedule); err != nil {
		return findings, err
	}
	if err := x.sample(ctx, schedule); err != nil || x.Shard != (store.Shard{}) {
		return findings, err
	}
	if findings, err = x.conclude(ctx, a); err != nil {
		return findings, err
	}
	if len(findings.Claims) == 0 {
		// This large table comes last, so that it is not held while the report makes its own.
		defer func() { findings.Table = pointTable(findings.Points) }()
	}
	if x.Out == "" {
		return findings, nil
	}
	if err := x.warnOfKept(findings.Report); err != nil {
		return findings, err
	}
	x.stage("drawing", 1)
	return findings, plots.Write(ctx, x.Out, findings.Report)
}

// admit makes the last refusals before the trials begin: it checks their time, and does the
// verifications and traces. Of shards only the first does those, so that a report finds them stored.
func (x *execution) admit(ctx context.Context, a *agenda, s *schedule) error {
	if x.recall || x.Shard.Index > 1 {
		return nil
	}
	if err := x.checkTime(ctx, x.loads(s)); err != nil {
		return err
	}
	for _, q := range a.inquiries {
		if _, err := x.verifyAll(ctx, q.verified, q.Sweep); err != nil {
			return q.place.blame("property", err)
		}
	}
	for _, figure := range a.figures {
		if err := figure.checkData(ctx, x); err != nil {
			return err
		}
	}
	return nil
}

// conclude judges the points and claims, and makes the figures and tables.
func (x *execution) conclude(ctx context.Context, a *agenda) (f Findings, err error) {
	s := x.study
	f.Report = results.Report{Title: s.Title, Summary: s.Summary, Version: Version, Seed: s.Seed, Command: s.Command, Style: s.Style, Inputs: s.inputs()}
	f.Points = x.compare(a)
	for _, q := range a.inquiries {
		claim, checks, err := x.judge(ctx, q)
		if err != nil {
			return f, err
		}
		f.Claims, f.Checks = append(f.Claims, claim), append(f.Checks, checks...)
	}
	switch {
	case s.ListChecks:
		f.Table, f.Verdict = f.Claims[0].Evidence, fmt.Sprintf("The claim is %s. %s", f.Claims[0].Outcome, f.Claims[0].Finding)
	case len(f.Claims) > 0:
		f.Table, f.Verdict = results.ClaimTable(f.Claims), f.sumUp()
	}
	x.explain()
	if x.Out == "" && len(s.Figures)+len(s.Tables) == 0 {
		return f, nil
	}
	return f, x.illustrate(ctx, a, &f.Report)
}

// compare holds the sweeps' simulations against their laws, as one family of tests,
// and returns every point once.
func (x *execution) compare(a *agenda) []results.Point {
	var points []results.Point
	indexOf, index := map[*task]int{}, map[string]int{}
	for _, sweep := range x.study.Sweeps {
		for _, t := range a.sweeps[sweep.Name] {
			identity := fmt.Sprint(t.point, t.sampling, x.sizingKey(t))
			if _, found := index[identity]; !found {
				index[identity], points = len(points), append(points, t.result)
			}
			indexOf[t] = index[identity]
		}
	}
	verdict.Compare(points, verdict.DefaultLevel)
	for t, i := range indexOf {
		t.result.Comparison = points[i].Comparison
	}
	return points
}

func pointTable(points []results.Point) results.Table {
	if slices.ContainsFunc(points, func(p results.Point) bool { return p.Tally != nil }) {
		return results.RunTable(points)
	}
	return results.ExactTable(points)
}
