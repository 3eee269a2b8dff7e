package rulefile

import (
	"context"
	"strings"

	"example.org/settle/results"
	"example.org/settle/sim/search"
	"example.org/settle/sim/stepper"
)

var endings = map[search.End]results.Ending{
	search.Unfinished: results.Capped, search.Settled: results.Settled,
	search.Deadlocked: results.Deadlocked, search.Loops: results.Loops,
}

// Search plays the run that it finds once more, and checks each step against the daemon and the rules.
func (i instance) Search(ctx context.Context, opts search.Options) (found results.Search, err error) {
	setup, err := i.setup()
	if err != nil {
		return found, err
	}
	opts.AnyRule = i.adversary != ""
	run, err := search.Longest(ctx, setup, opts)
	if err != nil {
		return found, err
	}
	system, rules, trial := setup.System, setup.System.NewEvaluator(), stepper.New(setup).At(run.Start)
	var schedule strings.Builder
	for step := range run.Steps {
		if err := trial.Allows(step); err != nil {
			return found, err
		}
		mark := " "
		for _, f := range step {
			schedule.WriteString(mark + firingWord(system, rules, trial.Config, f))
			mark = "+"
		}
		if err := trial.Step(step); err != nil {
			return found, err
		}
	}
	found = results.Search{
		Longest: results.Float(float64(trial.Time)), Steps: trial.Steps, End: endings[run.End],
		From: system.FormatConfig(run.Start), Schedule: strings.TrimPrefix(schedule.String(), " "),
	}
	if run.End == search.Deadlocked || run.End == search.Loops {
		found.Longest = results.Inf()
	}
	return found, nil
}
