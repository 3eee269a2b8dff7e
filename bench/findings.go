package bench

import (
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
