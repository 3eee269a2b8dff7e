package judge

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// simulatedOnce lists one task for each tally.
func simulatedOnce(records []results.Point) (tasks []int) {
	seen := map[*sim.Tally]bool{nil: true}
	for i, r := range records {
		if tally := cmp.Or(r.Tally, r.Crowds); !seen[tally] {
			seen[tally], tasks = true, append(tasks, i)
		}
	}
	return tasks
}

// Warnings gives the first few warnings of the comparisons, so that a large sweep does not bury its table.
func Warnings(l *listing.Listing, records []results.Point) (warnings []string) {
	const shown = 10
	for _, task := range simulatedOnce(records) {
		if c := records[task].Comparison; c != nil {
			for _, warning := range c.Warnings {
				warnings = append(warnings, fmt.Sprintf("%v: %s", l.Tasks[task].Point, warning))
			}
		}
	}
	if extra := len(warnings) - shown; extra > 1 {
		warnings = append(warnings[:shown], fmt.Sprintf("%d more warnings are in the column of that name, in CSV and JSON", extra))
	}
	return warnings
}

// DefaultCaps names the caps that were chosen by default, if they stopped a trial.
func DefaultCaps(l *listing.Listing, records []results.Point) (notes []string) {
	var caps []uint64
	var stopped uint64
	for _, task := range simulatedOnce(records) {
		if r := records[task]; l.Tasks[task].Sweep.MaxSteps == 0 && r.MaxSteps > 0 && r.Tally.Capped.Count() > 0 {
			caps, stopped = append(caps, r.MaxSteps), stopped+r.Tally.Capped.Count()
		}
	}
	if len(caps) == 0 {
		return nil
	}
	steps := fmt.Sprint(slices.Min(caps))
	if slices.Max(caps) > slices.Min(caps) {
		steps += fmt.Sprint(" to ", slices.Max(caps))
	}
	return []string{fmt.Sprintf("at %s not known to end, trials were capped at %s steps, which stopped %s; Sweep.MaxSteps sets the cap",
		prose.Count(len(caps), "point"), steps, prose.Count(stopped, "trial"))}
}
