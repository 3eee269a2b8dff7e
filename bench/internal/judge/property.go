package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// property is a statement, and its test of a verification with the detail that decided it.
type property struct {
	statement string
	test      func(results.Verification) (results.Verdict, string)
}

// properties holds those that any protocol can have.
var properties = map[study.Property]property{
	study.NoDeadlock: {"In every configuration some process is privileged.", func(v results.Verification) (results.Verdict, string) {
		return decided(v.Deadlocks != nil, v.Deadlocks != nil && v.Deadlocks.Sign() == 0),
			fmt.Sprintf("the number of deadlocks is %v", v.Deadlocks)
	}},
	study.Silent: {"Every run inside the legitimate set comes to rest.", func(v results.Verification) (results.Verdict, string) {
		return decidedBy(v.Silent), "a run inside the legitimate set never comes to rest"
	}},
	study.AgainstAnyDaemon:    against("any daemon", results.AnyDaemon),
	study.AgainstFairDaemon:   against("any weakly fair daemon", results.AnyDaemon, results.FairDaemon),
	study.AgainstRandomDaemon: against("a random daemon", results.AnyDaemon, results.FairDaemon, results.RandomDaemon),
	study.MissesPlacements:    {"Some placement of the privileges is not reached from home.", placements(false)},
	study.DeadlockFree: {"No configuration outside the legitimate set is a deadlock.",
		func(v results.Verification) (results.Verdict, string) {
			return decided(v.Deadlocks != nil, !v.Shows(results.BreaksDeadlock)), "a configuration outside the legitimate set is a deadlock"
		}},
	study.Closed: {"No step leaves the legitimate set.", func(v results.Verification) (results.Verdict, string) {
		return decidedBy(v.Closed), "a step leaves the legitimate set"
	}},
	study.Converges: {"From every configuration some run reaches the legitimate set.",
		convergence(results.Always, results.Fair, results.ProbabilityOne)},
	study.ConvergesFairly: {"Every fair run reaches the legitimate set.", convergence(results.Always, results.Fair)},
	study.ConvergesAlways: {"Every run reaches the legitimate set.", convergence(results.Always)},
	study.AllPlacements:   {"Every placement of the privileges is reached from home.", placements(true)},
	study.Settles:         {statement: "A trial settles with probability 1."},
}

func placements(all bool) func(results.Verification) (results.Verdict, string) {
	return func(v results.Verification) (results.Verdict, string) {
		if v.Placements == nil || v.PlacementsReached == nil || v.PlacementsReached.Cmp(v.Placements) > 0 {
			return results.Inconclusive, ""
		}
		return decided(true, (v.PlacementsReached.Cmp(v.Placements) == 0) == all),
			fmt.Sprintf("%v of %v placements are reached", v.PlacementsReached, v.Placements)
	}
}

func against(daemon string, enough ...results.DaemonClass) property {
	statement := "Against " + daemon + ", every configuration reaches the legitimate set with probability 1."
	return property{statement, func(v results.Verification) (results.Verdict, string) {
		return decided(v.Against != "", slices.Contains(enough, v.Against)), fmt.Sprintf("its class of daemon is %q", v.Against)
	}}
}

// stated returns the test of a property that a rule file states.
func stated(p model.Property) property {
	return property{p.Statement, func(v results.Verification) (results.Verdict, string) {
		i := slices.IndexFunc(v.Properties, func(check results.PropertyCheck) bool { return check.Name == p.Name })
		if i < 0 {
			return results.Inconclusive, ""
		}
		return decidedBy(v.Properties[i].Holds), "the property " + p.Name + " has a counterexample"
	}}
}

func decidedBy(holds *bool) results.Verdict { return decided(holds != nil, holds != nil && *holds) }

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
func judgeVerifications(c listing.Claim, verifications []results.Verification) results.Claim {
	claimed, named := properties[c.Property], c.Verified
	if c.Stated.Name != "" {
		claimed = stated(c.Stated)
	}
	rows := make([]judgedPoint, len(verifications))
	for i, v := range verifications {
		found, detail := claimed.test(v)
		if found == results.Inconclusive {
			detail = cmp.Or(strings.TrimSuffix(strings.Join(v.Notes, "; "), "."), "the search did not decide it")
		}
		rows[i] = judgedPoint{name: named[i].String(), params: v.Params, outcome: outcomeOf(found, true), detail: detail}
	}
	outcome, finding := sumUpPoints(rows)
	return results.Claim{
		Statement: claimed.statement, Outcome: outcome, Finding: finding,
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
			if named[i].Adversary != "" {
				rows[i].detail = "a trial may never settle"
			}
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
