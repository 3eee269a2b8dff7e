// Package plan is the stage that decides how each point is simulated: how many trials, and under
// what cap. Those rest on counts alone. The clock is read only to refuse work or to announce it.
package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/work"
	"example.org/settle/results"
	"example.org/settle/results/store"
	"example.org/settle/sim"
)

// Plan is the distinct jobs of a study. Tasks that ask for the same trials share one.
type Plan struct {
	Jobs []sim.Job
	// Loads holds, for each job, its first task and all its trials. TasksOf holds the indexes of all its tasks.
	Loads   []Load
	TasksOf [][]int
	// Notes says where stored trials cannot be used.
	Notes []string
}

// Size is how a point is simulated.
type Size struct {
	Trials      uint64  `json:"trials"`
	MaxSteps    uint64  `json:"max_steps"`
	ChunkTrials uint64  `json:"chunk_trials"`
	Steps       float64 `json:"steps"` // of a trial on average; 0 where that was not needed and is not known
	// Split is the version of the splitting that is used in place of plain trials, or 0.
	Split int `json:"split,omitzero"`
}

// Load is some trials of a task, with what is known of their cost.
type Load struct {
	listing.Task
	Law    *results.Law // nil if it was not solved
	Sizing Size
	Count  float64 // of trials

	index    int        // of the task
	compiled sim.Source // its trials, if they were kept when it was sized
}

// Planner plans the trials of tasks, unless their sizes are in its folder.
type Planner struct {
	Team   work.Team
	Folder *folder.Folder
	Seed   uint64
	// MaxTime, if above 0, refuses trials that are estimated to take longer.
	MaxTime time.Duration
}

// simulated returns the tasks that need trials, given their solutions.
func simulated(tasks []listing.Task, solutions []solve.Solution) (loads []Load) {
	for i, t := range tasks {
		if t.Simulate == listing.Always || t.Simulate == listing.UnlessSolved && solutions[i].Law == nil {
			loads = append(loads, Load{Task: t, Law: solutions[i].Law, index: i})
		}
	}
	return loads
}

func (l *Load) key(seed uint64, engine sim.Engine) string {
	return fmt.Sprintf("sizing %s sampler=%d seed=%d trials=%d precision=%g max-steps=%d solved=%t",
		l.ID, engine.Version, seed, l.Sweep.Trials, l.Sweep.Precision, l.Sweep.MaxSteps, l.Law != nil)
}

// Make plans the trials of some tasks. It runs pilots where it must.
func (p Planner) Make(ctx context.Context, tasks []listing.Task, solutions []solve.Solution) (*Plan, error) {
	loads := simulated(tasks, solutions)
	var unsized []*Load
	var notes []string
	for i := range loads {
		l := &loads[i]
		size, found, err := folder.Get[Size](p.Folder, l.key(p.Seed, l.Engine))
		if err != nil {
			return nil, err
		} else if found {
			l.Sizing = size
			continue
		}
		unsized = append(unsized, l)
		if p.Folder.Store != nil {
			if other := p.Folder.Store.OtherEngine(l.Name(), l.Engine); other != "" {
				notes = append(notes, other+"; they are kept, and the trials are played again")
			}
		}
	}
	if err := p.sizeAll(ctx, unsized); err != nil {
		return nil, err
	}
	plan := jobsOf(loads, p.Seed, func(l Load) sim.Engine { return l.Engine })
	plan.Notes = slices.Compact(notes)
	return plan, nil
}

// Stored returns the plan by which the trials in a folder were played, whatever the engines have become since.
func Stored(f *folder.Folder, stored *store.Plan, tasks []listing.Task, solutions []solve.Solution) (plan *Plan, err error) {
	loads, engine := simulated(tasks, solutions), func(l Load) sim.Engine { return stored.EngineOf(l.Engine.Name) }
	for i, l := range loads {
		if loads[i].Sizing, err = folder.Need[Size](f, l.Point, l.key(stored.Seed, engine(l))); err != nil {
			return nil, err
		}
	}
	return jobsOf(loads, stored.Seed, engine), nil
}

func jobsOf(loads []Load, seed uint64, engine func(Load) sim.Engine) *Plan {
	plan, jobOf := new(Plan), map[sim.Job]int{}
	// The latest time of a curve goes first, since its trials pass through the earlier ones.
	slices.SortStableFunc(loads, func(a, b Load) int { return cmp.Compare(b.sharedUntil(), a.sharedUntil()) })
	for _, l := range loads {
		job := sim.Job{ID: l.JobID(l.Sizing.purpose(), l.Sizing.MaxSteps), Seed: seed, Engine: engine(l), Trials: l.Sizing.Trials}
		if l.sharedUntil() > 0 {
			job.ID, job.Stream = l.JobID("curve", 0), "curve "+l.Batch
		}
		i, found := jobOf[job]
		if !found {
			i, jobOf[job] = len(plan.Jobs), len(plan.Jobs)
			l.Count = float64(job.Trials)
			job.Source = lazySource{&l}
			plan.Jobs, plan.Loads, plan.TasksOf = append(plan.Jobs, job), append(plan.Loads, l), append(plan.TasksOf, nil)
		}
		plan.TasksOf[i] = append(plan.TasksOf[i], l.index)
	}
	return plan
}

// sharedUntil returns the time of a load that looks at the same trials as its other times do, and else 0.
func (l *Load) sharedUntil() uint64 {
	if l.Shared == nil || !l.MayShare {
		return 0
	}
	if time := model.TimeOf(l.Point).Steps; l.Sizing.MaxSteps == 0 || time <= l.Sizing.MaxSteps {
		return time
	}
	return 0
}

// trials returns the source of a load that has its size.
func (l *Load) trials() (sim.Source, error) {
	switch {
	case l.sharedUntil() > 0:
		return l.Shared()
	case l.compiled != nil:
		return l.compiled, nil
	}
	return l.source(l.Sizing)
}

// lazySource compiles a load's trials when a worker needs them, unless they are at hand.
// So stored points cost nothing, and a long sweep holds few compiled models.
type lazySource struct{ load *Load }

func (s lazySource) ChunkTrials() uint64 { return max(1, s.load.Sizing.ChunkTrials) }

func (s lazySource) NewSampler() sim.Sampler {
	source, err := s.load.trials()
	if err != nil {
		return failedSampler{refusal.Mark(err)}
	}
	return source.NewSampler()
}

type failedSampler struct{ err error }

func (f failedSampler) Sample(context.Context, sim.Key, uint64, *sim.Tally) error { return f.err }
