package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

var (
	relationTests = map[study.Relation]verdict.Relation{
		study.AtMost: verdict.AtMost, study.AtLeast: verdict.AtLeast, study.Above: verdict.Above,
	}
	relationWords = map[study.Relation]string{
		study.AtMost: "is at most", study.AtLeast: "is at least", study.Asymptotic: "is asymptotic to",
		study.Above: "is above", study.Below: "is below",
	}
)

// judgeValues judges several sets of claimed values as one claim, which is as weak as the weakest of them.
func judgeValues(l *listing.Listing, all []listing.Values, records []results.Point) (results.Claim, []results.Check, error) {
	var checks []results.Check
	var rows []judgedPoint
	var limits []judgedLimit
	var statements []string
	firstRule := false
	for _, v := range all {
		points := l.Points(v.Tasks)
		more, series, err := check(v, points, listing.Pick(records, v.Tasks), verdict.DefaultLevel/float64(len(all)))
		if err != nil {
			return results.Claim{}, nil, refusal.Mark(err)
		}
		for i := range more {
			if v.Label != "" {
				more[i].Note = strings.TrimSuffix(v.Label+": "+more[i].Note, ": ")
			}
			if v.Along == "" {
				rows = append(rows, judgedCheck(points[i].String(), more[i], v.Relation))
			}
		}
		checks, limits = append(checks, more...), append(limits, series...)
		of := named(v.Of, points)
		if len(points) > 0 && points[0].Tail != nil {
			of = tailWords
		}
		verb := cmp.Or(relationWords[v.Relation], "equals")
		if v.IsOrder {
			verb = cmp.Or(relationWords[v.Relation], "is") + " of the order of"
		}
		statements = append(statements, cmp.Or(v.Statement, fmt.Sprintf("The %s %s %s.", of, verb, v.Subject)))
		firstRule = firstRule || firesFirstRule(l, v.Of, v.Tasks, records)
	}
	claim := recordOf(strings.Join(statements, " "), rows, checks, limits...)
	if firstRule {
		claim.Finding += " " + firstRuleCaveat
	}
	return claim, checks, nil
}

// named says what a claim is about, as in "mean" for the time and "mean of count(member)" for another quantity.
func named(of results.Quantity, points []*model.Point) string {
	if len(points) == 0 || points[0].Quantity == "" ||
		slices.ContainsFunc(points, func(p *model.Point) bool { return p.Quantity != points[0].Quantity }) {
		return string(of)
	}
	return string(of) + " of " + points[0].Quantity
}

// check returns the check of each point and, for an asymptote or an order, the finding of each series.
func check(v listing.Values, points []*model.Point, records []results.Point, level float64) ([]results.Check, []judgedLimit, error) {
	claims := slices.Clone(v.Claims)
	for i := range claims {
		claims[i].Point, claims[i].Of, claims[i].Relation = records[i], v.Of, relationTests[v.Relation]
	}
	if v.Along == "" {
		checks, err := verdict.Check(claims, level)
		return checks, nil, err
	}
	judgeSeries := verdict.Asymptote
	if v.IsOrder {
		judgeSeries = verdict.Growth
	}
	var findings []judgedLimit
	all, checks := sweep.SeriesAlong(v.Along, points), make([]results.Check, len(points))
	for _, series := range all {
		var members []verdict.Claim
		var x []float64
		for _, i := range series.Members {
			members, x = append(members, claims[i]), append(x, points[i].Params.Number(v.Along).Float64())
		}
		more, finding, err := judgeSeries(members, x, level/float64(len(all)))
		if err != nil {
			return nil, nil, err
		}
		for k, i := range series.Members {
			checks[i] = more[k]
		}
		which := "As " + v.Along + " grows"
		if len(all) > 1 {
			which += " at " + series.Params.String()
		}
		if v.Label != "" {
			which += " in " + strconv.Quote(v.Label)
		}
		findings = append(findings, judgedSeries(which+", "+finding+".", more))
	}
	return checks, findings, nil
}

// judgePairs checks a strict order.
func judgePairs(l *listing.Listing, c listing.Claim, records []results.Point) (results.Claim, []results.Check) {
	of, relation := cmp.Or(c.Of, results.Mean), cmp.Or(c.Relation, study.Below)
	pairs := make([]verdict.Pair, len(c.Pairs))
	var tasks []int
	for i, pair := range c.Pairs {
		pairs[i] = verdict.Pair{Point: records[pair[0]], Rival: records[pair[1]], Of: of, Above: relation == study.Above}
		tasks = append(tasks, pair[:]...)
	}
	checks := verdict.Order(pairs, verdict.DefaultLevel)
	rows := make([]judgedPoint, len(checks))
	for i, pair := range c.Pairs {
		rival := l.Tasks[pair[1]].String()
		rows[i] = judgedCheck(l.Tasks[pair[0]].String(), checks[i], relation)
		rows[i].detail = describePair(checks[i], rival)
		checks[i].Note = joinNotes(fmt.Sprintf("claimed to be %s %s", relation, rival), checks[i].Note)
	}
	other := "at " + c.Than
	if c.Rival != nil {
		other = "of " + strings.TrimSpace(study.Title(*c.Rival))
	}
	claim := recordOf(fmt.Sprintf("The %s %s that %s.", named(of, l.Points(tasks)), relationWords[relation], other), rows, checks)
	if firesFirstRule(l, of, tasks, records) {
		claim.Finding += " " + firstRuleCaveat
	}
	return claim, checks
}

// firesFirstRule reports whether a quantity that speaks of the worst was solved at a point where
// a process may have had several rules to choose from. The solver fires only the first.
func firesFirstRule(l *listing.Listing, of results.Quantity, tasks []int, records []results.Point) bool {
	return (of == results.WorstCase || of == results.MaxMean) && slices.ContainsFunc(tasks, func(task int) bool {
		network := l.Tasks[task].Network
		return network != nil && l.Tasks[task].Adversary == "" && records[task].Law != nil && network.GuardsMayOverlap()
	})
}
