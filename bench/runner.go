package bench

import (
	"context"
	"runtime"
	"slices"
	"time"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/work"
	"example.org/settle/results"
	"example.org/settle/results/store"
)

// maxProbabilities bounds what [Runner.Distribution] lists, over all points.
const maxProbabilities = 2_000_000

// Runner does the work. Its zero value uses seed 0 and every core, has no limit
// on time, and writes no file. It is safe for concurrent use if its functions are.
type Runner struct {
	// Seed decides all trials, except those of a [Study], which has its own.
	Seed uint64
	// Workers is the number of cores to use; 0 means all. It changes no result.
	Workers int
	// MaxTime, if above 0, refuses a simulation that is estimated to take longer. Shards are exempt.
	MaxTime time.Duration

	// Out, if not empty, is a folder. Work is stored in it as it is done and is not
	// done again, and it gets the figures, the tables and report.html.
	Out string
	// Shard, if not zero, stores only that part of the work in Out, and returns no results.
	Shard store.Shard

	// Warn, if not nil, is told what a user should know of the results. Calls never overlap.
	Warn func(message string)
	// Progress, if not nil, is told what share of a stage is done. Calls never overlap.
	Progress func(stage string, share float64)
}

// Run simulates a sweep, and holds each point against its exact law where that is within reach.
func (r Runner) Run(ctx context.Context, sweep Sweep) ([]results.Point, error) {
	findings, err := r.Study(ctx, sweep.Study(r.Seed))
	return findings.Points, err
}

// Solve returns the exact distribution of each point, with its fraction and worst case, or refuses if one is too large.
func (r Runner) Solve(ctx context.Context, sweep Sweep) ([]results.Point, error) {
	return r.solve(ctx, sweep, solve.Solver{})
}

// Distribution returns the exact distribution of each point, with P(time = t) for t from 0 to the horizon.
func (r Runner) Distribution(ctx context.Context, sweep Sweep, horizon int) ([]results.Point, error) {
	points, err := r.solve(ctx, sweep, solve.Solver{Horizon: max(1, horizon)})
	for _, p := range points {
		if horizon < 1 && len(p.Law.PMF) > 1 {
			p.Law.PMF, p.Law.Tail = p.Law.PMF[:1], 1-p.Law.PMF[0]
		}
	}
	return points, err
}

func (r Runner) solve(ctx context.Context, sweep Sweep, solver solve.Solver) ([]results.Point, error) {
	sweep.NoExact, sweep.NoSimulation = false, true
	if err := study.ValidateSweep(sweep); err != nil {
		return nil, err
	}
	l, err := listing.Of(ctx, sweep.Study(r.Seed))
	if err != nil {
		return nil, err
	}
	r.warn(l.Skipped, l.SkippedInFile)
	if len(l.Tasks)*solver.Horizon > maxProbabilities {
		return nil, refusal.Errorf("listing %s up to time %d is past the limit of %d probabilities",
			prose.Count(len(l.Tasks), "point"), solver.Horizon, maxProbabilities)
	}
	if err := l.Bind(ctx, r.team()); err != nil {
		return nil, err
	}
	solver.Team, solver.Folder = r.team(), new(folder.Folder)
	solutions, err := solver.Laws(ctx, l.Tasks)
	if err != nil {
		return nil, err
	}
	return solvedRecords(l, solutions), nil
}

// Check tests a claim. It returns the outcome, and the check of each point where the claim is about values.
func (r Runner) Check(ctx context.Context, claim Claim) (results.Claim, []results.Check, error) {
	findings, err := r.Study(ctx, claim.Study(r.Seed))
	if len(findings.Claims) == 0 {
		return results.Claim{}, nil, err
	}
	return findings.Claims[0], findings.Checks, err
}

// Verify checks deadlock, closure, silence, convergence and the rule file's properties at each point of a sweep,
// over every configuration and every choice of the daemon, and counts the placements.
func (r Runner) Verify(ctx context.Context, sweep Sweep) ([]results.Verification, error) {
	r.Out, r.Shard = "", store.Shard{} // nothing is stored
	f, l, err := r.list(ctx, Claim{Sweep: sweep, Property: Converges}.Study(r.Seed))
	if err != nil {
		return nil, err
	}
	l.Claims[0].Part = results.AllParts
	verifications, err := r.solver(f).Verifications(ctx, l.Claims)
	if err != nil {
		return nil, err
	}
	return verifications[0], nil
}

// Stabilizes reports whether a verification found nothing against self-stabilization: the legitimate
// set is closed and can be reached from every configuration, the protocol does not freeze, and its properties hold.
func Stabilizes(v results.Verification) bool {
	return !v.Fails()
}

// IsRefusal reports whether the request caused the error: it is malformed, is past a
// limit, or conflicts with the folder. Other errors are failures, such as a full disk.
func IsRefusal(err error) bool { return refusal.Is(err) }

func (r Runner) team() work.Team {
	if r.Workers <= 0 {
		r.Workers = runtime.GOMAXPROCS(0)
	}
	return work.Team{Workers: r.Workers, Progress: r.Progress}
}

// warningOnce returns a runner that gives each warning once.
func (r Runner) warningOnce() Runner {
	warn, given := r.Warn, map[string]bool{}
	r.Warn = func(message string) {
		if warn != nil && !given[message] {
			given[message] = true
			warn(message)
		}
	}
	return r
}

func (r Runner) warn(messages ...[]string) {
	for _, message := range slices.Concat(messages...) {
		if r.Warn != nil {
			r.Warn(message)
		}
	}
}
