package bench

import (
	"cmp"
	"context"
	"fmt"

	"example.org/settle/bench/verdict"
	"example.org/settle/results"
)

// pair matches each point with the rivals that a claim's Than names.
func (x *execution) pair(ctx context.Context, c Claim, points []*point) ([][2]*task, error) {
	axes, err := parseAxes(c.Than, c.Sweep.Model)
	if err != nil {
		return nil, err
	}
	var pairs [][2]*task
	for _, t := range x.enlistEvidence(points, c.Sweep, c.Of) {
		combinations, err := combine(ctx, axes, combination{settings: t.asked})
		if err != nil {
			return nil, err
		}
		rivals, err := t.model.points(combinations, x.aside(c.Sweep))
		if err != nil {
			return nil, err
		}
		for _, rival := range x.enlistEvidence(rivals, c.Sweep, c.Of) {
			pairs = append(pairs, [2]*task{t, rival})
		}
		if len(pairs) > maxPoints {
			return nil, errTooManyPoints
		}
	}
	return pairs, nil
}

// judgePairs checks a strict order.
func judgePairs(q inquiry) (results.Claim, []results.Check) {
	of, relation := cmp.Or(q.Of, results.Mean), cmp.Or(q.Relation, Below)
	pairs := make([]verdict.Pair, len(q.pairs))
	var tasks []*task
	for i, pair := range q.pairs {
		pairs[i] = verdict.Pair{Point: pair[0].result, Rival: pair[1].result, Of: of, Above: relation == Above}
		tasks = append(tasks, pair[:]...)
	}
	checks := verdict.Order(pairs, verdict.DefaultLevel)
	rows := make([]judgedPoint, len(checks))
	for i, pair := range q.pairs {
		rival := pair[1].String()
		rows[i] = judgedCheck(pair[0].String(), checks[i], relation)
		rows[i].detail = describePair(checks[i], rival)
		checks[i].Note = joinNotes(fmt.Sprintf("claimed to be %s %s", relation, rival), checks[i].Note)
	}
	claim := checked(fmt.Sprintf("The %s %s that at %s.", of, relationWords[relation], q.Than), rows, checks)
	if firesFirstRule(of, tasks) {
		claim.Finding += " " + firstRuleCaveat
	}
	return claim, checks
}
