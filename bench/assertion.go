package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/bench/verdict"
	"example.org/settle/results"
	"example.org/settle/sim/expr"
)

// assertion gives a claimed value for each of some points.
type assertion struct {
	statement string
	label     string // of a closed form that a rule file states
	relation  Relation
	tasks     []*task
	claims    []verdict.Claim // of each task, but for its Point
	along     string          // of an asymptote
}

var (
	relationTests = map[Relation]verdict.Relation{AtMost: verdict.AtMost, AtLeast: verdict.AtLeast}
	relationWords = map[Relation]string{AtMost: "is at most", AtLeast: "is at least", Asymptotic: "is asymptotic to", Above: "is above", Below: "is below"}
)

// assert lists the tasks that test the values claimed for some points.
func (x *execution) assert(c Claim, subject string, points []*point, claims []verdict.Claim) (a assertion, err error) {
	of := cmp.Or(c.Of, results.Mean)
	for i := range claims {
		claims[i].Of, claims[i].Relation = of, relationTests[c.Relation]
	}
	a.statement = fmt.Sprintf("The %s %s %s.", of, cmp.Or(relationWords[c.Relation], "equals"), subject)
	a.relation, a.tasks, a.claims = c.Relation, x.enlistEvidence(points, c.Sweep, of), claims
	if c.Relation == Asymptotic {
		a.along, err = growing(points, c.Along)
	}
	return a, err
}

func (x *execution) assertFormula(ctx context.Context, c Claim, points []*point) (assertion, error) {
	values, err := evaluate(ctx, c.Formula, points)
	if err != nil {
		return assertion{}, err
	}
	claims := make([]verdict.Claim, len(points))
	for i, value := range values {
		claims[i] = verdict.Claim{Value: results.BigFloat(value.Float), Fraction: value.Exact}
	}
	return x.assert(c, strings.Join(strings.Fields(c.Formula), " "), points, claims)
}

// evaluate returns a formula's value at each point.
func evaluate(ctx context.Context, text string, points []*point) ([]expr.Value, error) {
	formulas := map[*Model]*expr.Formula{}
	values := make([]expr.Value, len(points))
	for i, p := range points {
		var err error
		if formulas[p.model] == nil {
			if formulas[p.model], err = expr.ParseFormula(text, p.model.numbers()); err != nil {
				return nil, refuse("in the formula: %w", err)
			}
		}
		if values[i], err = formulas[p.model].Eval(ctx, p.values); err != nil {
			return nil, cmp.Or(ctx.Err(), refuse("the formula at %v: %w", p, err))
		}
	}
	return values, nil
}

// judgeAssertions judges the assertions as one claim, which is as weak as the weakest of them.
func judgeAssertions(assertions []assertion) (results.Claim, []results.Check, error) {
	var checks []results.Check
	var rows []judgedPoint
	var limits []judgedLimit
	var statements []string
	firstRule := false
	for _, a := range assertions {
		for i, t := range a.tasks {
			a.claims[i].Point = t.result
		}
		more, series, err := a.judge(verdict.DefaultLevel / float64(len(assertions)))
		if err != nil {
			return results.Claim{}, nil, refused(err)
		}
		for i := range more {
			if a.label != "" {
				more[i].Note = strings.TrimSuffix(a.label+": "+more[i].Note, ": ")
			}
			if a.along == "" {
				rows = append(rows, judgedCheck(a.tasks[i].String(), more[i], a.relation))
			}
		}
		checks, limits, statements = append(checks, more...), append(limits, series...), append(statements, a.statement)
		firstRule = firstRule || firesFirstRule(a.claims[0].Of, a.tasks)
	}
	claim := checked(strings.Join(statements, " "), rows, checks, limits...)
	if firstRule {
		claim.Finding += " " + firstRuleCaveat
	}
	return claim, checks, nil
}

// firesFirstRule reports whether a quantity that speaks of the worst was solved for a ring in which
// a process may have had several rules to choose from. The solver fires only the first.
func firesFirstRule(of results.Quantity, tasks []*task) bool {
	return (of == results.WorstCase || of == results.MaxMean) && slices.ContainsFunc(tasks, func(t *task) bool {
		r, isRing := t.subject.(*ringPoint)
		if !isRing || t.result.Law == nil {
			return false
		}
		setup, err := r.setup()
		return err != nil || setup.System.GuardsMayOverlap()
	})
}

// judge returns the check of each point and, for an asymptote, the finding of each series.
func (a assertion) judge(level float64) (checks []results.Check, findings []judgedLimit, err error) {
	if a.along == "" {
		checks, err = verdict.Check(a.claims, level)
		return checks, nil, err
	}
	all, checks := seriesAlong(a.along, a.tasks), make([]results.Check, len(a.tasks))
	for _, series := range all {
		var claims []verdict.Claim
		var x []float64
		for _, i := range series.members {
			claims, x = append(claims, a.claims[i]), append(x, a.tasks[i].params.Number(a.along).Float64())
		}
		more, finding, err := verdict.Asymptote(claims, x, level/float64(len(all)))
		if err != nil {
			return nil, nil, err
		}
		for k, i := range series.members {
			checks[i] = more[k]
		}
		which := "As " + a.along + " grows"
		if len(all) > 1 {
			which += " at " + series.params.String()
		}
		if a.label != "" {
			which += " in " + strconv.Quote(a.label)
		}
		findings = append(findings, judgedSeries(which+", "+finding+".", more))
	}
	return checks, findings, nil
}
