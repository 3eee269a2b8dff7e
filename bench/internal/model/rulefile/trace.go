package rulefile

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/stepper"
)

func (i instance) Trace(ctx context.Context, random *rand.Rand, maxSteps uint64) (results.Trace, error) {
	return i.Play(ctx, random, maxSteps, exact.Options{})
}

func (i instance) Play(ctx context.Context, random *rand.Rand, maxSteps uint64, opts exact.Options) (results.Trace, error) {
	setup, err := i.setup()
	if err == nil {
		maxSteps, err = model.TraceCap(maxSteps, setup.System.N*len(setup.System.Vars))
	}
	if err != nil {
		return results.Trace{}, err
	}
	if i.adversary != "" {
		return i.playAdversary(ctx, setup, random, maxSteps, opts)
	}
	trial, err := stepper.New(setup).Begin(ctx, random)
	if err != nil {
		return results.Trace{}, err
	}
	r := newRecorder(setup.System, trial)
	for trial.Steps < maxSteps && !trial.Legitimate() && !trial.Deadlocked() {
		if err := cmp.Or(ctx.Err(), r.step(trial.Choose(random))); err != nil {
			return results.Trace{}, err
		}
	}
	return r.end(false), nil
}

// recorder takes a trial's steps, and writes them down.
type recorder struct {
	system *network.System
	rules  *network.Evaluator
	trial  *stepper.Trial
	trace  results.Trace
	// firings holds one record of each firing, as a long trace repeats a few of them millions of times.
	firings map[firingKey]*results.Firing
}

type firingKey struct {
	process, rule int
	draws         string
}

func newRecorder(system *network.System, trial *stepper.Trial) *recorder {
	r := &recorder{system: system, rules: system.NewEvaluator(), trial: trial, firings: map[firingKey]*results.Firing{}}
	r.trace.Labels = map[string][]string{}
	for _, v := range system.Vars {
		if r.trace.Variables = append(r.trace.Variables, v.Name); v.Labels != nil {
			r.trace.Labels[v.Name] = v.Labels
		}
	}
	r.noteConfig()
	return r
}

func (r *recorder) now() *results.Step { return &r.trace.Steps[len(r.trace.Steps)-1] }

func (r *recorder) noteConfig() {
	t := r.trial
	step := results.Step{Time: t.Time, State: slices.Clone(t.Config), Legitimate: t.Legitimate(), Privileged: t.Privileged()}
	if len(r.trace.Steps) > 0 && slices.Equal(step.Privileged, r.now().Privileged) {
		step.Privileged = r.now().Privileged
	}
	r.trace.Steps = append(r.trace.Steps, step)
}

func (r *recorder) step(firings []stepper.Firing) error {
	fired := make([]*results.Firing, len(firings))
	for i, f := range firings {
		var draws []byte
		for _, value := range f.Draws {
			draws = binary.AppendVarint(draws, value)
		}
		key := firingKey{f.Process, f.Rule, string(draws)}
		if r.firings[key] == nil {
			name := r.system.Rules[f.Rule].Name
			r.firings[key] = &results.Firing{Process: f.Process, Rule: name, Draws: append([]int64(nil), f.Draws...)}
		}
		fired[i] = r.firings[key]
	}
	r.now().Fired = fired
	if err := r.trial.Step(firings); err != nil {
		return err
	}
	r.noteConfig()
	return nil
}

// end says why the trace stops where it does. Only a schedule can show a loop: a random run may well return to where it was.
func (r *recorder) end(scheduled bool) results.Trace {
	now, before := r.now(), r.trace.Steps[:len(r.trace.Steps)-1]
	earlier := slices.IndexFunc(before, func(s results.Step) bool { return slices.Equal(s.State, now.State) })
	switch {
	case now.Legitimate && (!scheduled || earlier < 0 || len(now.Privileged) == 0):
		r.trace.End = results.Settled
	case len(before) > 0 && before[len(before)-1].Legitimate && !now.Legitimate:
		r.trace.End = results.Escaped
	case len(now.Privileged) == 0:
		r.trace.End = results.Deadlocked
	case scheduled && earlier >= 0:
		r.trace.End, r.trace.LoopStart = results.Loops, earlier
	default:
		r.trace.End = results.Capped
	}
	publish(r.system, &r.trace)
	return r.trace
}
