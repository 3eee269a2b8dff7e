package bench

import (
	"cmp"
	"context"
	"encoding/json"

	"example.org/settle/results/store"
	"example.org/settle/sim"
)

const runPurpose = "run"

// schedule is the distinct jobs of an execution. Tasks that ask for the same trials share one.
type schedule struct {
	jobs  []sim.Job
	tasks [][]*task // of each job
	plan  *store.Plan
}

// schedule sizes every task that is to be simulated, and lists the jobs.
func (x *execution) schedule(ctx context.Context) (*schedule, error) {
	var sampled, unsized []*task
	for _, t := range x.tasks {
		if t.sampling < unlessSolved || t.sampling == unlessSolved && t.result.Law != nil {
			continue
		}
		var found bool
		var err error
		if t.sizing, found, err = lookUp[sizing](x, t.point, x.sizingKey(t)); err != nil {
			return nil, err
		}
		if sampled = append(sampled, t); !found {
			unsized = append(unsized, t)
			if x.store != nil {
				if other := x.store.OtherEngine(t.model.name, t.engine); other != "" {
					x.warn(other + "; they are kept, and the trials are played again")
				}
			}
		}
	}
	if err := x.sizeAll(ctx, unsized); err != nil {
		return nil, err
	}
	s, jobOf := new(schedule), map[sim.Job]int{}
	for _, t := range sampled {
		job := sim.Job{ID: t.jobID(runPurpose, t.sizing.MaxSteps), Seed: x.study.Seed, Engine: x.engine(t), Trials: t.sizing.Trials}
		i, found := jobOf[job]
		if !found {
			i, jobOf[job] = len(s.jobs), len(s.jobs)
			job.Source = runSource{t}
			s.jobs, s.tasks = append(s.jobs, job), append(s.tasks, nil)
		}
		s.tasks[i] = append(s.tasks[i], t)
		t.result.Seed, t.result.MaxSteps = x.study.Seed, t.sizing.MaxSteps
	}
	if x.store != nil {
		request, err := json.Marshal(x.study)
		if err != nil {
			return nil, err
		}
		s.plan = store.NewPlan(x.study.origin(), request, s.jobs)
	}
	return s, nil
}

// sizeAll sizes tasks. What is hopeless even with the fewest trials is refused before any pilot.
func (x *execution) sizeAll(ctx context.Context, tasks []*task) error {
	const mostCompiled = 500
	sure := make([]bool, len(tasks))
	err := x.each(ctx, "", len(tasks), func(ctx context.Context, i int) error {
		tasks[i].sizing.Steps, sure[i] = tasks[i].knownSteps(ctx)
		return nil
	})
	var piloted []load
	for i, t := range tasks {
		if t.sweep.MaxSteps == 0 && !t.surelyEnds() || t.sweep.Trials == 0 && (!sure[i] || t.sweep.Precision > 0) {
			piloted = append(piloted, load{t, t.trialsAtLeast()})
		}
	}
	if err = cmp.Or(err, x.checkTime(ctx, piloted)); err != nil {
		return err
	}
	return x.each(ctx, "piloting", len(tasks), func(ctx context.Context, i int) (err error) {
		t := tasks[i]
		t.sizing, err = remember(x, t.point, x.sizingKey(t), func() (sizing, error) {
			s, err := x.size(ctx, t, sure[i])
			if err != nil {
				return s, err
			}
			source, err := t.source(s.MaxSteps)
			if err != nil {
				return s, t.blame(refused(err))
			}
			if s.ChunkTrials = source.ChunkTrials(); i < mostCompiled {
				t.compiled = source
			}
			return s, nil
		})
		return err
	})
}

// runSource is the trials of a sized task. It compiles them when a worker needs them, unless
// the task has them at hand. So stored points cost nothing, and a long sweep holds few compiled models.
type runSource struct{ *task }

func (s runSource) ChunkTrials() uint64 { return max(1, s.sizing.ChunkTrials) }

func (s runSource) NewSampler() sim.Sampler {
	if s.compiled != nil {
		return s.compiled.NewSampler()
	}
	source, err := s.source(s.sizing.MaxSteps)
	if err != nil {
		return failedSampler{refused(err)}
	}
	return source.NewSampler()
}

type failedSampler struct{ err error }

func (f failedSampler) Sample(context.Context, sim.Key, uint64, *sim.Tally) error { return f.err }
