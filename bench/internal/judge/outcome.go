package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// outcomeOf returns the most that a verdict allows a claim to be. Only a proof confirms.
func outcomeOf(v results.Verdict, proved bool) results.Outcome {
	switch {
	case v == results.Differs:
		return results.Refuted
	case v != results.Agrees:
		return results.Undecided
	case proved:
		return results.Confirmed
	}
	return results.Consistent
}

// weaker returns the outcome of a claim whose two parts have the given outcomes.
func weaker(a, b results.Outcome) results.Outcome {
	order := []results.Outcome{results.Refuted, results.Undecided, results.Consistent, results.Confirmed}
	return order[min(slices.Index(order, a), slices.Index(order, b))]
}

// judgedPoint is what became of a claim at one point.
type judgedPoint struct {
	name    string // as the command line names the point
	params  results.Params
	outcome results.Outcome
	detail  string // what was found, to be said if the claim fails here or is undecided

	support   support // what a consistent outcome rests on
	of        results.Quantity
	tolerance results.Number // as in [results.Check]
	trials    uint64         // 0 if the outcome does not rest on trials
	// tooShort marks a refutation by trials that were too short, which rare long ones could undo.
	tooShort bool
}

const tailWords = "chance of taking longer than that time"

func judgedCheck(name string, c results.Check, relation study.Relation) judgedPoint {
	p := judgedPoint{
		name: name, params: c.Params, outcome: outcomeOf(c.Verdict, verdict.Proves(c)), detail: describe(c),
		support: supportOf(c, relation), of: cmp.Or(c.Of, results.Mean), tolerance: c.Tolerance, trials: c.Trials,
	}
	if c.Tail {
		p.of, p.detail = tailWords, "for the "+tailWords+", "+p.detail
		if relation == study.Above {
			p.support = supportOf(c, study.AtLeast)
		}
		return p
	}
	p.tooShort = c.Trials > 0 && !p.observes() && (p.support == ordered || !c.LowerBound && foundIn(c).Cmp(c.Claimed) < 0)
	return p
}

// observes reports whether the point's quantity is taken at a time, so that a long trial need not raise it.
func (p judgedPoint) observes() bool { return p.params.Get(results.TimeParam) != "" }

// judgedLimit is what became of an asymptotic claim along one series.
type judgedLimit struct {
	outcome results.Outcome
	finding string
}

// judgedSeries takes a series' finding and the checks of its points, which all have its verdict.
func judgedSeries(finding string, checks []results.Check) judgedLimit {
	outcome := outcomeOf(checks[0].Verdict, false)
	var simulated []judgedPoint
	for _, c := range checks {
		if c.Trials > 0 {
			simulated = append(simulated, judgedPoint{trials: c.Trials})
		}
	}
	if outcome == results.Consistent && simulated != nil {
		finding += " " + rareTrials(simulated) + " could make the simulated values far larger."
	}
	return judgedLimit{outcome, finding}
}

// recordOf makes a claim's record from its points, its series if it has asymptotes, and the checks of both.
func recordOf(statement string, points []judgedPoint, checks []results.Check, limits ...judgedLimit) results.Claim {
	var parts []judgedLimit
	if len(points) > 0 {
		outcome, finding := sumUpPoints(points)
		parts = append(parts, judgedLimit{outcome, finding})
	}
	if len(limits) > 0 {
		parts = append(parts, sumUpLimits(limits))
	}
	claim := results.Claim{Statement: statement, Outcome: results.Confirmed, Evidence: results.CheckTable(checks)}
	for _, part := range parts {
		claim.Outcome = weaker(claim.Outcome, part.outcome)
	}
	var findings, methods []string
	for _, part := range parts {
		if part.outcome == claim.Outcome {
			findings = append(findings, part.finding)
		}
	}
	for _, c := range checks {
		methods = append(methods, c.Method)
	}
	claim.Finding, claim.Method = strings.Join(findings, " "), listMethods(methods)
	return claim
}

func listMethods(methods []string) string {
	methods = slices.DeleteFunc(slices.Sorted(slices.Values(methods)), func(method string) bool { return method == "" })
	return strings.Join(slices.Compact(methods), " and ")
}

// sumUpLimits gives the first of the series that decide a claim, and counts them.
func sumUpLimits(limits []judgedLimit) judgedLimit {
	first, count := limits[0], 0
	for _, l := range limits {
		if weaker(l.outcome, first.outcome) != first.outcome {
			first, count = l, 0
		}
		if l.outcome == first.outcome {
			count++
		}
	}
	if len(limits) > 1 {
		first.finding = fmt.Sprintf("It is %s in %d of %d series. %s", first.outcome, count, len(limits), first.finding)
	}
	return first
}

// sumUpPoints returns the weakest outcome of the points, and the finding that bears it out.
// A point may be there several times, once for each thing that is claimed of it.
func sumUpPoints(points []judgedPoint) (results.Outcome, string) {
	outcome := results.Confirmed
	for _, p := range points {
		outcome = weaker(outcome, p.outcome)
	}
	deciding := slices.DeleteFunc(slices.Clone(points), func(p judgedPoint) bool { return p.outcome != outcome })
	slices.SortStableFunc(deciding, func(a, b judgedPoint) int { return compareSizes(a.params, b.params) })
	names, total := distinctNames(deciding), len(distinctNames(points))
	where := fmt.Sprintf("%d of %d points", len(names), total)
	if total == 1 {
		where = names[0]
	} else if len(names) == total && (outcome == results.Confirmed || outcome == results.Consistent) {
		where = fmt.Sprintf("all %d points", total)
	}

	switch {
	case outcome == results.Confirmed:
		return outcome, "Holds at " + where + "."
	case outcome == results.Consistent && len(names) < total:
		return outcome, fmt.Sprintf("Holds at %d of %d points, and is not proved at the rest. %s",
			total-len(names), total, describeSupport(deciding))
	case outcome == results.Consistent:
		return outcome, fmt.Sprintf("Agrees at %s, but is not proved. %s", where, describeSupport(deciding))
	}

	state := map[results.Outcome]string{results.Refuted: "Fails", results.Undecided: "Undecided"}[outcome]
	finding := fmt.Sprintf("%s at %s: %s.", state, where, deciding[0].detail)
	if total > 1 {
		finding = fmt.Sprintf("%s at %s. The smallest is %s: %s.", state, where, names[0], deciding[0].detail)
	}
	if len(names) > 1 && len(names) <= namedPoints {
		model, _, _ := strings.Cut(names[0], " ")
		for i := range names {
			names[i] = strings.TrimPrefix(names[i], model+" ")
		}
		finding += " Also: " + strings.Join(names[1:], "; ") + "."
	}
	if outcome == results.Refuted && !slices.ContainsFunc(deciding, func(p judgedPoint) bool { return !p.tooShort }) {
		finding += " " + rareTrials(deciding) + " could make up the difference, if they are long enough."
	}
	return outcome, finding
}

// namedPoints is the most points that a finding names.
const namedPoints = 3

func distinctNames(points []judgedPoint) (names []string) {
	seen := map[string]bool{}
	for _, p := range points {
		if !seen[p.name] {
			seen[p.name], names = true, append(names, p.name)
		}
	}
	return names
}

// compareSizes orders points by n, and then by their other numbers.
func compareSizes(a, b results.Params) int {
	order := a.Number("n").Cmp(b.Number("n"))
	for _, p := range a {
		order = cmp.Or(order, a.Number(p.Name).Cmp(b.Number(p.Name)))
	}
	return order
}

// describe sets a claimed value beside what was found.
func describe(c results.Check) string {
	found, digits := foundIn(c), 6
	for digits < 15 && c.Printed == "" && found != c.Claimed && found.Text(digits) == c.Claimed.Text(digits) {
		digits++
	}
	text := "claimed " + cmp.Or(c.Printed, c.Claimed.Text(digits))
	if c.ClaimedStdErr.Exists() {
		text += " ± " + c.ClaimedStdErr.Text(digits)
	}
	switch {
	case c.Method == "exact":
		text += ", exactly " + found.Text(max(digits, len(c.Printed)+1))
	case c.Longest.IsInf():
		text += ", and a search found a run that never settles"
	case c.Longest.Exists():
		text += ", and the longest run that a search found takes " + c.Longest.Text(15)
	case c.LowerBound && c.Of != "": // unfinished trials bound only the mean
	case c.LowerBound:
		text += ", simulated at least " + found.Text(digits)
	case found.Exists() && c.StdErr.Exists() && !c.Value.Exists():
		text += fmt.Sprintf(", simulated %s with standard error %s", found.Text(digits), prose.TwoDigits(c.StdErr.Float64()))
	case c.Value.Exists():
		text += ", simulated " + found.Text(digits)
	}
	if c.Note != "" {
		text += " (" + c.Note + ")"
	}
	return text
}

// describePair sets what was found at a point beside what was found at its rival.
func describePair(c results.Check, rival string) string {
	if !foundIn(c).Exists() || !c.Claimed.Exists() {
		return fmt.Sprintf("against %s, %s", rival, c.Note)
	}
	text := fmt.Sprintf("%s against %s at %s", foundIn(c).Text(6), c.Claimed.Text(6), rival)
	if c.Trials > 0 {
		text += " (" + joinNotes("by simulation", c.Note) + ")"
	}
	return text
}

// foundIn returns the exact or simulated value of the quantity that was recordOf.
func foundIn(c results.Check) results.Number {
	if c.Of != "" {
		return c.Value
	}
	return cmp.Or(c.ExactMean, c.Mean)
}

func joinNotes(first, second string) string { return strings.TrimSuffix(first+"; "+second, "; ") }
