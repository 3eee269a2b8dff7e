package bench

import (
	"fmt"
	"slices"

	"example.org/settle/sim"
)

// explain passes on what a user should know of the simulated points.
func (x *execution) explain() {
	var distinct []*task
	seen := map[*sim.Tally]bool{nil: true}
	for _, t := range x.tasks {
		if !seen[t.result.Tally] {
			seen[t.result.Tally], distinct = true, append(distinct, t)
		}
	}
	x.explainVerdicts(distinct)
	if len(x.study.Sweeps)+len(x.study.Claims) == 1 { // a longer study's tables show where there is no law
		x.explainUnsolved(x.tasks)
	}
	x.explainCaps(distinct)
}

// explainVerdicts gives the first few warnings, so that a large sweep does not bury its table.
func (x *execution) explainVerdicts(tasks []*task) {
	const shown = 10
	var warnings []string
	for _, t := range tasks {
		if c := t.result.Comparison; c != nil {
			for _, warning := range c.Warnings {
				warnings = append(warnings, fmt.Sprintf("%v: %s", t.point, warning))
			}
		}
	}
	if extra := len(warnings) - shown; extra > 1 {
		warnings = append(warnings[:shown], fmt.Sprintf("%d more warnings are in the column of that name, in CSV and JSON", extra))
	}
	for _, warning := range warnings {
		x.warn(warning)
	}
}

func (x *execution) explainUnsolved(tasks []*task) {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.refusal == "" || t.refusal == errNoLaw.Error() })
	if len(tasks) == 0 {
		return
	}
	where := tasks[0].String()
	if len(tasks) > 1 {
		where = fmt.Sprintf("%d points, such as %s", len(tasks), where)
	}
	x.warn(fmt.Sprintf("no exact law at %s: %s; --max-states raises the budget", where, tasks[0].refusal))
}

// explainCaps names the caps that were chosen by default, where they stopped a trial.
func (x *execution) explainCaps(tasks []*task) {
	var caps []uint64
	var stopped uint64
	for _, t := range tasks {
		if t.sweep.MaxSteps == 0 && t.result.MaxSteps > 0 && t.result.Tally.Capped.Count() > 0 {
			caps, stopped = append(caps, t.result.MaxSteps), stopped+t.result.Tally.Capped.Count()
		}
	}
	if len(caps) == 0 {
		return
	}
	steps := fmt.Sprint(slices.Min(caps))
	if slices.Max(caps) > slices.Min(caps) {
		steps += fmt.Sprint(" to ", slices.Max(caps))
	}
	x.warn(fmt.Sprintf("at %s not known to end, trials were capped at %s steps, which stopped %s; --max-steps sets the cap",
		counted(len(caps), "point"), steps, counted(stopped, "trial")))
}
