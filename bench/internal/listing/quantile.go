package listing

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/model/survival"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// quantileValues turns a claim about the q-quantile, the least t with P(time <= t) >= q, into claims about tails.
// It is at most x if P(time > floor(x)) <= 1-q, and at least x if P(time > ceil(x)-1) > 1-q.
func (l *Listing) quantileValues(ctx context.Context, c study.Claim, points []*model.Point) (all []Values, err error) {
	claimed, err := sweep.Evaluate(ctx, c.Formula, points)
	if err != nil {
		return nil, err
	}
	share := strconv.FormatFloat(c.Quantile, 'g', -1, 64)
	rest, _ := new(big.Rat).SetString(share)
	rest.Sub(big.NewRat(1, 1), rest)
	tails := survival.Of(points[0].Model)
	for _, side := range []study.Relation{study.AtMost, study.Above} {
		if side == study.AtMost && c.Relation == study.AtLeast || side == study.Above && c.Relation == study.AtMost {
			continue
		}
		v := Values{Of: results.Mean, Relation: side, Statement: fmt.Sprintf("The %s quantile of the time is %s %s.",
			share, map[study.Relation]string{study.AtMost: "at most", study.Above: "at least"}[side], c.Formula)}
		for i, p := range points {
			x, _ := claimed[i].Float.Float64()
			time := math.Floor(x)
			if side == study.Above {
				time = math.Ceil(x) - 1
			}
			if time < 0 && side == study.Above && c.Relation != study.AtLeast {
				continue // no time is below 0
			} else if !(time >= 0 && time <= study.MaxSteps) {
				return nil, refusal.Errorf("%v: a bound of %g on a quantile of the time leaves nothing to test", p, x)
			}
			at, err := model.At(tails, p.Settings.WithNumber(results.TimeParam, new(big.Rat).SetFloat64(time)))
			if err != nil {
				return nil, err
			}
			v.Tasks = append(v.Tasks, l.addEvidence([]*model.Point{at}, c.Sweep, results.Mean)...)
			v.Claims = append(v.Claims, verdict.Claim{Value: results.Rat(rest), Fraction: rest})
		}
		all = append(all, v)
	}
	return all, nil
}
