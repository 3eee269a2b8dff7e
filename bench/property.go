package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/bench/verdict"
	"example.org/settle/results"
)

// Property is what a claim can say of a ring protocol.
type Property string

// The properties. All but Settles are verified exhaustively, whatever the start.
const (
	DeadlockFree    Property = "deadlock-free"    // some process is privileged in every configuration that is not legitimate
	Closed          Property = "closed"           // no step leaves the legitimate set
	Converges       Property = "converges"        // from every configuration some run reaches the legitimate set
	ConvergesFairly Property = "converges-fairly" // every weakly fair run does
	ConvergesAlways Property = "converges-always" // every run does
	AllPlacements   Property = "all-placements"   // every placement of the privileges is reached from home
	// Settles is that a trial from the sweep's start settles with probability 1. Past the
	// exact solver's reach it is at best consistent: every simulated trial settled.
	Settles Property = "settles"
)

// properties holds each property's statement, and its test of a verification with the detail that decided it.
var properties = map[Property]struct {
	statement string
	test      func(results.Verification) (results.Verdict, string)
}{
	DeadlockFree: {"No configuration outside the legitimate set is a deadlock.", func(v results.Verification) (results.Verdict, string) {
		return decided(v.Deadlocks != nil, !hasCounterexample(v, "deadlock")), "a configuration outside the legitimate set is a deadlock"
	}},
	Closed: {"No step leaves the legitimate set.", func(v results.Verification) (results.Verdict, string) {
		return decided(v.Closed != nil, v.Closed != nil && *v.Closed), "a step leaves the legitimate set"
	}},
	Converges:       {"From every configuration some run reaches the legitimate set.", convergence(results.Always, results.Fair, results.ProbabilityOne)},
	ConvergesFairly: {"Every fair run reaches the legitimate set.", convergence(results.Always, results.Fair)},
	ConvergesAlways: {"Every run reaches the legitimate set.", convergence(results.Always)},
	AllPlacements: {"Every placement of the privileges is reached from home.", func(v results.Verification) (results.Verdict, string) {
		if v.Placements == nil || v.PlacementsReached == nil || v.PlacementsReached.Cmp(v.Placements) > 0 {
			return results.Inconclusive, ""
		}
		return decided(true, v.PlacementsReached.Cmp(v.Placements) == 0),
			fmt.Sprintf("%v of %v placements are reached", v.PlacementsReached, v.Placements)
	}},
	Settles: {statement: "A trial settles with probability 1."},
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

func (x *execution) judgeProperty(ctx context.Context, q inquiry) (results.Claim, error) {
	verifications, err := x.verifyAll(ctx, q.verified, q.Sweep)
	if err != nil {
		return results.Claim{}, err
	}
	return judgeVerifications(q.Property, namesOf(q.verified), verifications), nil
}

func namesOf(points []*point) []string {
	names := make([]string, len(points))
	for i, p := range points {
		names[i] = p.String()
	}
	return names
}

// judgeVerifications judges a property by the verifications of the named points.
func judgeVerifications(property Property, names []string, verifications []results.Verification) results.Claim {
	rows := make([]judgedPoint, len(verifications))
	for i, v := range verifications {
		found, detail := properties[property].test(v)
		if found == results.Inconclusive {
			detail = cmp.Or(strings.TrimSuffix(strings.Join(v.Notes, "; "), "."), "the search did not decide it")
		}
		rows[i] = judgedPoint{name: names[i], params: v.Params, outcome: outcomeOf(found, true), detail: detail}
	}
	outcome, finding := sumUpPoints(rows)
	return results.Claim{
		Statement: properties[property].statement, Outcome: outcome, Finding: finding,
		Method: "exhaustive", Evidence: results.VerifyTable(verifications),
	}
}

// judgeSettling lets a deadlock refute the claim, but not a capped trial, which might yet have settled.
func judgeSettling(names []string, points []results.Point) results.Claim {
	verdict.Compare(points, verdict.DefaultLevel)
	rows, methods := make([]judgedPoint, len(points)), make([]string, len(points))
	for i, p := range points {
		rows[i] = judgedPoint{name: names[i], params: p.Params}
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
		Statement: properties[Settles].statement, Outcome: outcome, Finding: finding,
		Method: listMethods(methods), Evidence: pointTable(points),
	}
}
