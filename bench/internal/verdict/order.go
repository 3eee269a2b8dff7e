package verdict

import (
	"math"
	"math/big"

	"example.org/settle/results"
)

// Pair is the claim that a quantity is strictly lower at a point than at its rival, or strictly higher.
type Pair struct {
	Point, Rival results.Point
	Of           results.Quantity
	Above        bool
}

// Order judges each pair. A check's Claimed is the rival's value. Exact values must differ by more
// than their proved errors. Trials decide either way only if the gap is significant, by
// Bonferroni's bound over the pairs.
func Order(pairs []Pair, level float64) []results.Check {
	checks := make([]results.Check, len(pairs))
	tail := level / float64(2*len(pairs))
	for i, pair := range pairs {
		claim := Claim{Point: pair.Point, Of: pair.Of}
		ours, theirs := claim.measure(tail), Claim{Point: pair.Rival, Of: pair.Of}.measure(tail)
		c := claim.evidence(theirs.value)
		lower, higher := ours, theirs
		if pair.Above {
			lower, higher = theirs, ours
		}
		if theirs.trials > 0 && (c.Trials == 0 || theirs.trials < c.Trials) {
			c.Method, c.Trials = bySimulation, theirs.trials
		}
		switch {
		case !ours.value.Exists():
			c.Verdict, c.Note = results.Inconclusive, ours.note
		case !theirs.value.Exists():
			c.Verdict, c.Note = results.Inconclusive, "at the other point, "+theirs.note
		case lower.below(higher):
			c.Verdict = results.Agrees
		case c.Method == byLaw || higher.below(lower):
			c.Verdict = results.Differs
		default:
			c.Verdict, c.Note = results.Inconclusive, "the trials do not tell the two apart"
		}
		checks[i] = c
	}
	return checks
}

// measurement is what a point shows of a quantity.
type measurement struct {
	value    results.Number // absent if it is not known
	note     string         // why not
	fraction *big.Rat       // the value exactly, if that is known
	// The true value is at most this far below and above: surely, if there are no trials.
	down, up results.Number
	trials   uint64
}

// measure takes the point's law if it can, and else its trials, with bounds that each fail with the given chance.
func (c Claim) measure(mass float64) measurement {
	check := c.evidence(results.Number{})
	switch check.Method {
	case byLaw:
		m := measurement{value: c.Of.Of(c.Point.Law), down: results.Float(0)}
		if m.value.IsFinite() {
			m.down = results.BigFloat(new(big.Float).Mul(new(big.Float).Abs(m.value.Big()), big.NewFloat(c.exactError())))
		}
		if m.up = m.down; c.isMean() {
			m.fraction, _ = new(big.Rat).SetString(c.Point.Law.Fraction)
		}
		return m
	case bySimulation:
		if c.Point.Tail {
			e := chanceOf(c.Point)
			m := measurement{trials: e.trials, note: e.doubt}
			if e.doubt == "" {
				low, high := e.bounds(mass)
				m.value, m.down, m.up = results.Float(e.value), results.Float(e.value-low), results.Float(high-e.value)
			}
			return m
		}
		tally := c.Point.Tally
		m, times := measurement{trials: tally.Trials()}, tally.Elapsed()
		switch {
		case tally.Unfinished() > 0:
			m.note = unfinishedNote(tally)
		case !showsSpread(times, c.Of):
			m.note = "too few trials to judge " + withoutLawNote(times, c.Of)
		default:
			e, a := estimateOf(c.Of, times), axisOf(c.Point, c.Of)
			m.value = results.Float(a.value(e.value))
			m.down = results.Float(a.unit() * (e.value - e.lower().bound(mass)))
			m.up = results.Float(a.unit() * (e.upper().bound(mass) - e.value))
		}
		return m
	}
	return measurement{note: check.Note}
}

// below reports whether m is lower than other by more than their errors.
func (m measurement) below(other measurement) bool {
	switch {
	case m.fraction != nil && other.fraction != nil:
		return m.fraction.Cmp(other.fraction) < 0
	case m.value.Cmp(other.value) >= 0:
		return false
	case other.value.IsInf():
		return true
	}
	gap := difference(other.value, m.value)
	up, down := quotient(m.up, gap), quotient(other.down, gap)
	if m.trials > 0 && other.trials > 0 {
		return math.Hypot(up, down) < 1 // independent errors
	}
	return up+down < 1
}
