package verdict

import (
	"math"
	"math/big"

	"github.com/montanaflynn/stats"

	"example.org/settle/results"
)

const vagueNote = "the claimed figure's own error is too large to test it"

// figureTest holds a claimed estimate, whose error is taken to be normal, against an exact value.
type figureTest struct {
	relation Relation
	exact    results.Number
	// These are in standard errors of the estimate.
	gap   float64 // the exact value less the estimate
	slack float64 // the rounding of the printed digits, and the solver's error
	size  float64 // the larger of the two values
}

func (c Claim) figureTest(value, margin results.Number) figureTest {
	exact := c.Of.Of(c.Point.Law)
	size := math.Abs(quotient(exact, c.StdErr))
	return figureTest{
		relation: c.Relation, exact: exact,
		gap:   quotient(difference(exact, value), c.StdErr),
		slack: quotient(margin, c.StdErr) + size*c.exactError(),
		size:  max(size, math.Abs(quotient(value, c.StdErr))),
	}
}

func (t figureTest) pValue() results.Number {
	switch t.relation {
	case AtMost:
		return results.Float(stats.NormSf(t.gap-t.slack, 0, 1))
	case AtLeast:
		return results.Float(stats.NormSf(-t.gap-t.slack, 0, 1))
	}
	return results.Float(min(1, 2*stats.NormSf(math.Abs(t.gap)-t.slack, 0, 1)))
}

func (t figureTest) decide(cutoff, sureLevel float64) (verdict results.Verdict, detectable results.Number, note string) {
	if t.relation == Equal {
		sureLevel /= 2
	}
	reach := stats.NormIsf(sureLevel, 0, 1)
	if t.size > 0 {
		detectable = results.Float((reach + t.slack) / t.size)
	}
	switch p := t.pValue(); {
	case p.Float64() <= cutoff:
		return results.Differs, detectable, pText(p)
	case t.relation != Equal && 1-p.Float64() > sureLevel:
		return results.Inconclusive, detectable, "the bound's own error reaches to both sides of the exact value"
	case t.relation == Equal && detectable.Float64() > coarsest:
		return results.Inconclusive, detectable, vagueNote
	}
	return results.Agrees, detectable, ""
}

func (t figureTest) tolerance(claimed results.Number, _ float64) results.Number {
	if claimed.Sign() == 0 {
		return results.Number{}
	}
	return results.Float(math.Abs(quotient(difference(t.exact, claimed), claimed)))
}

// difference returns a-b, where both are finite.
func difference(a, b results.Number) results.Number {
	return results.BigFloat(new(big.Float).Sub(a.Big(), b.Big()))
}

// quotient returns a/b within ±vast, where b is finite and not 0.
func quotient(a, b results.Number) float64 {
	q, _ := new(big.Float).Quo(a.Big(), b.Big()).Float64()
	return clamp(q)
}
