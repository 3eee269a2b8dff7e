// Package judge is the stage that holds simulations against exact values, decides the claims,
// and puts what was found in words. The statistical tests are in package verdict.
package judge

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// Evidence is all that the earlier stages found.
type Evidence struct {
	Records       []results.Point          // of each task
	Verifications [][]results.Verification // of each claim
}

// Judgement is what the evidence shows.
type Judgement struct {
	// Records holds those of the evidence, where the sweeps' have their comparisons. Points holds each point of the sweeps once.
	Records, Points []results.Point
	Claims          []results.Claim
	Checks          []results.Check // of each point of each claim about values
}

// Study judges the sweeps and claims of a study.
func Study(l *listing.Listing, e Evidence) (j Judgement, err error) {
	j.Records, j.Points = compare(l, e.Records)
	for i, c := range l.Claims {
		var claim results.Claim
		var checks []results.Check
		switch {
		case c.Verified != nil:
			claim = judgeVerifications(c, e.Verifications[i])
		case c.Settling != nil:
			claim = judgeSettling(l.Points(c.Settling), listing.Pick(j.Records, c.Settling))
		case c.Pairs != nil:
			claim, checks = judgePairs(l, c, j.Records)
		default:
			if claim, checks, err = judgeValues(l, c.Values, j.Records); err != nil {
				return j, err
			}
		}
		claim.Finding += nameDaemons(l, c)
		j.Claims, j.Checks = append(j.Claims, Named(claim, c.Claim)), append(j.Checks, checks...)
	}
	return j, nil
}

// Named gives a claim's record the name, source and words that the user gave the claim.
func Named(record results.Claim, c study.Claim) results.Claim {
	record.Name, record.Source, record.ExpectRefuted = c.Name, c.Source, c.ExpectRefuted
	record.Statement, record.Evidence.Name = cmp.Or(c.Statement, record.Statement), c.Name
	return record
}

// compare holds the sweeps' simulations against their exact values, as one family of tests.
// A point that two sweeps ask for alike is one test.
func compare(l *listing.Listing, records []results.Point) (compared, distinct []results.Point) {
	tasks, index := slices.Concat(l.Sweeps...), map[string]int{}
	indexes := make([]int, len(tasks))
	for i, task := range tasks {
		t := l.Tasks[task]
		identity := fmt.Sprint(t.Point, t.ID, t.Simulate, t.Sweep.Trials, t.Sweep.Precision, t.Sweep.MaxSteps,
			records[task].Law != nil, t.Search, t.Sweep.Effort)
		if _, found := index[identity]; !found {
			index[identity], distinct = len(distinct), append(distinct, records[task])
		}
		indexes[i] = index[identity]
	}
	verdict.Compare(distinct, verdict.DefaultLevel)
	compared = slices.Clone(records)
	for i, task := range tasks {
		compared[task].Comparison = distinct[indexes[i]].Comparison
	}
	return compared, distinct
}

// PointTable returns the table of a run or, if no point was simulated, of exact values.
func PointTable(points []results.Point) results.Table {
	if !slices.ContainsFunc(points, func(p results.Point) bool { return !p.Tail }) {
		return results.TailTable(points)
	}
	if slices.ContainsFunc(points, func(p results.Point) bool { return p.Tally != nil || p.Crowds != nil }) {
		return results.RunTable(points)
	}
	if !slices.ContainsFunc(points, func(p results.Point) bool { return p.Search == nil || p.Law != nil }) {
		return results.SearchTable(points, nil)
	}
	return results.ExactTable(points)
}

// Summary counts the outcomes of the claims and the verdicts of the points.
func Summary(claims []results.Claim, all []results.Point) string {
	outcomes, unexpected := map[results.Outcome]int{}, 0
	for _, c := range claims {
		if outcomes[c.Outcome]++; c.Unexpected() {
			unexpected++
		}
	}
	text := fmt.Sprintf("%s: %d confirmed, %d consistent, %d refuted, %d inconclusive; %d against expectation.",
		prose.Count(len(claims), "claim"), outcomes[results.Confirmed], outcomes[results.Consistent],
		outcomes[results.Refuted], outcomes[results.Undecided], unexpected)
	verdicts, points, trials := map[results.Verdict]int{}, 0, uint64(0)
	for _, p := range all {
		if c := p.Comparison; c != nil {
			verdicts[c.Verdict]++
			points, trials = points+1, trials+c.Trials
		}
	}
	if points > 0 {
		text += fmt.Sprintf("\n%s at %s: %d agree with their exact law, %d differ, %d are inconclusive, %d were not solved.",
			prose.Count(trials, "trial"), prose.Count(points, "point"),
			verdicts[results.Agrees], verdicts[results.Differs], verdicts[results.Inconclusive], verdicts[results.NoExact])
	}
	return text
}
