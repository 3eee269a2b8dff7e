package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// properties holds each property's statement, and its test of a verification with the detail that decided it.
var properties = map[study.Property]struct {
	statement string
	test      func(results.Verification) (results.Verdict, string)
}{
	study.DeadlockFree: {"No configuration outside the legitimate set is a deadlock.", func(v results.Verification) (results.Verdict, string) {
		return decided(v.Deadlocks != nil, !hasCounterexample(v, "deadlock")), "a configuration outside the legitimate set is a deadlock"
	}},
	study.Closed: {"No step leaves the legitimate set.", func(v results.Verification) (results.Verdict, string) {
		return decided(v.Closed != nil, v.Closed != nil && *v.Closed), "a step leaves the legitimate set"
	}},
	study.Converges:       {"From every configuration some run reaches the legitimate set.", convergence(results.Always, results.Fair, results.ProbabilityOne)},
	study.ConvergesFairly: {"Every fair run reaches the legitimate set.", convergence(results.Always, results.Fair)},
	study.ConvergesAlways: {"Every run reaches the legitimate set.", convergence(results.Always)},
	study.AllPlacements: {"Every placement of the privileges is reached from home.", func(v results.Verification) (results.Verdict, string) {
		if v.Placements == nil || v.PlacementsReached == nil || v.PlacementsReached.Cmp(v.Placements) > 0 {
			return results.Inconclusive, ""
		}
		return decided(true, v.PlacementsReached.Cmp(v.Placements) == 0),
			fmt.Sprintf("%v of %v placements are reached", v.PlacementsReached, v.Placements)
	}},
	study.Settles: {statement: "A trial settles with probability 1."},
}

func convergence(enough ...results.Convergence) func(results.Verification) (results.Verdict, string) {
	return func(v results.Verification) (results.Verdict, string) {
		return decided(v.Converges != "", slices.Contains(enough, v.Converges)), fmt.Sprintf("its convergence is %q", v.Converges)
	}
}

func decided(known, holds bool) results.Verdict {
	switch {
	case !known:
		return results.Inconclusive
	case holds:
		return results.Agrees
	}
	return results.Differs
}

// judgeVerifications judges a property by the verifications of some points.
func judgeVerifications(property study.Property, named []*model.Point, verifications []results.Verification) results.Claim {
	rows := make([]judgedPoint, len(verifications))
	for i, v := range verifications {
		found, detail := properties[property].test(v)
		if found == results.Inconclusive {
			detail = cmp.Or(strings.TrimSuffix(strings.Join(v.Notes, "; "), "."), "the search did not decide it")
		}
		rows[i] = judgedPoint{name: named[i].String(), params: v.Params, outcome: outcomeOf(found, true), detail: detail}
	}
	outcome, finding := sumUpPoints(rows)
	return results.Claim{
		Statement: properties[property].statement, Outcome: outcome, Finding: finding,
		Method: "exhaustive", Evidence: results.VerifyTable(verifications),
	}
}

// judgeSettling lets a deadlock refute the claim, but not a capped trial, which might yet have settled.
func judgeSettling(named []*model.Point, points []results.Point) results.Claim {
	verdict.Compare(points, verdict.DefaultLevel)
	rows, methods := make([]judgedPoint, len(points)), make([]string, len(points))
	for i, p := range points {
		rows[i] = judgedPoint{name: named[i].String(), params: p.Params}
		if p.Law != nil {
			rows[i].outcome, methods[i] = outcomeOf(decided(true, p.Law.Mean.IsFinite()), true), "exact"
			rows[i].detail = fmt.Sprintf("a trial never settles with chance %.3g", p.Law.Never)
			continue
		}
		trials, capped, deadlocked := p.Tally.Trials(), p.Tally.Capped.Count(), p.Tally.Deadlocked.Count()
		rows[i].outcome, methods[i] = outcomeOf(decided(capped == 0 || deadlocked > 0, capped+deadlocked == 0), false), "simulation"
		rows[i].detail = fmt.Sprintf("of %d trials, %d deadlocked and %d were capped", trials, deadlocked, capped)
		rows[i].support, rows[i].trials = allSettled, trials
	}
	outcome, finding := sumUpPoints(rows)
	return results.Claim{
		Statement: properties[study.Settles].statement, Outcome: outcome, Finding: finding,
		Method: listMethods(methods), Evidence: PointTable(points),
	}
}

func hasCounterexample(v results.Verification, property string) bool {
	return slices.ContainsFunc(v.Counterexamples, func(c results.Counterexample) bool { return c.Property == property })
}
