package bench

import (
	"fmt"
	"slices"

	"example.org/settle/results"
)

// Findings is what a study found.
type Findings struct {
	results.Report
	// Checks holds the check of each point of each claim about values.
	Checks []results.Check
	// Table is what the command prints: the claims or checks if there are any, and else the points.
	Table results.Table
	// Verdict sums the findings up for people. It is empty for a run, whose table says all.
	Verdict string
}

// Failed reports whether a simulation differs from its exact law, or a claim was decided against expectation.
func (f Findings) Failed() bool {
	return slices.ContainsFunc(f.Claims, results.Claim.Unexpected) ||
		slices.ContainsFunc(f.Points, func(p results.Point) bool { return p.Comparison != nil && p.Comparison.Verdict == results.Differs })
}

// sumUp counts the outcomes of the claims and the verdicts of the points.
func (f Findings) sumUp() string {
	outcomes, unexpected := map[results.Outcome]int{}, 0
	for _, c := range f.Claims {
		if outcomes[c.Outcome]++; c.Unexpected() {
			unexpected++
		}
	}
	text := fmt.Sprintf("%s: %d confirmed, %d consistent, %d refuted, %d inconclusive; %d against expectation.",
		counted(len(f.Claims), "claim"), outcomes[results.Confirmed], outcomes[results.Consistent],
		outcomes[results.Refuted], outcomes[results.Undecided], unexpected)
	verdicts, points, trials := map[results.Verdict]int{}, 0, uint64(0)
	for _, p := range f.Points {
		if c := p.Comparison; c != nil {
			verdicts[c.Verdict]++
			points, trials = points+1, trials+c.Trials
		}
	}
	if points > 0 {
		text += fmt.Sprintf("\n%s at %s: %d agree with their exact law, %d differ, %d are inconclusive, %d were not solved.",
			counted(trials, "trial"), counted(points, "point"),
			verdicts[results.Agrees], verdicts[results.Differs], verdicts[results.Inconclusive], verdicts[results.NoExact])
	}
	return text
}
