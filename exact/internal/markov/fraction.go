package markov

import (
	"math/big"
	"slices"
)

// ExactEdge is a transition with its chance as a fraction, perhaps not in lowest terms. A row may repeat a To.
type ExactEdge struct {
	To, Cost uint32
	Num, Den *big.Int
}

// The largest problem that is given to rational arithmetic.
const (
	maxFractionTransitions = 4000
	maxFractionComponent   = 40
	maxFractionBits        = 1024
	maxUnreducedBits       = 3 * maxFractionBits / 2 // of a denominator before it is cancelled down
)

// FractionInReach reports whether the chain is small enough to try Fraction.
func (s *Solver) FractionInReach() bool {
	for component := range s.Components.Len() {
		if len(s.Components.Members(component)) > maxFractionComponent {
			return false
		}
	}
	return s.Transitions()+len(s.Rows) <= maxFractionTransitions
}

// Fraction returns the mean of a chain that surely settles, given its start and
// its rows as fractions, or nil if the numbers grow too long.
func (s *Solver) Fraction(start []ExactEdge, row func(state uint32) []ExactEdge) *big.Rat {
	means := make([]*big.Rat, len(s.Rows))
	for component := range s.Components.Len() {
		members := s.Components.Members(component)
		equations := make([]equation, len(members))
		for i, state := range members {
			equations[i] = newEquation(row(state), members, means)
		}
		solved := solveExactly(equations)
		if solved == nil {
			return nil
		}
		for i, state := range members {
			means[state] = solved[i]
		}
	}
	first := newEquation(start, nil, means)
	return new(big.Rat).SetFrac(first.rest, first.scale.Mul(first.scale, first.restScale))
}

// equation is scale·mean = Σ terms[k]·mean(members[k]) + rest/restScale, in whole numbers.
// Whole numbers avoid the greatest common divisor that every operation on fractions computes.
type equation struct {
	terms                  []big.Int
	scale, rest, restScale *big.Int
}

// newEquation returns the equation of a row, given the means of all states that it reaches but the members.
func newEquation(edges []ExactEdge, members []uint32, means []*big.Rat) equation {
	q := equation{make([]big.Int, len(members)), big.NewInt(1), new(big.Int), big.NewInt(1)}
	for _, e := range edges {
		widen(q.scale, e.Den)
	}
	exits := map[uint32]*big.Int{}
	var chance, product big.Int
	for _, e := range edges {
		rescale(&chance, e.Num, e.Den, q.scale)
		q.rest.Add(q.rest, product.Mul(&chance, big.NewInt(int64(e.Cost))))
		if k := slices.Index(members, e.To); k >= 0 {
			q.terms[k].Add(&q.terms[k], &chance)
		} else if sum := exits[e.To]; sum != nil {
			sum.Add(sum, &chance)
		} else {
			exits[e.To] = new(big.Int).Set(&chance)
			widen(q.restScale, means[e.To].Denom())
		}
	}
	q.rest.Mul(q.rest, q.restScale)
	for to, sum := range exits {
		q.rest.Add(q.rest, product.Mul(sum, rescale(&chance, means[to].Num(), means[to].Denom(), q.restScale)))
	}
	return q
}

// widen makes scale the least common multiple of itself and den.
func widen(scale, den *big.Int) {
	if scale.Cmp(den) != 0 {
		shared := new(big.Int).GCD(nil, nil, scale, den)
		scale.Mul(scale, shared.Quo(den, shared))
	}
}

// rescale sets z to the numerator of num/den over scale, which is a multiple of den.
func rescale(z, num, den, scale *big.Int) *big.Int {
	if scale.Cmp(den) == 0 {
		return z.Set(num)
	}
	return z.Mul(num, new(big.Int).Quo(scale, den))
}

// solveExactly returns the means of a component's members, or nil if the numbers grow too long. It uses
// Bareiss's elimination, in which every division is exact. The chain leaves the component, so no pivot is 0.
func solveExactly(equations []equation) []*big.Rat {
	n, restScale := len(equations), big.NewInt(1)
	bits := 0 // of the determinant, which is at most the product of the scales
	for _, q := range equations {
		widen(restScale, q.restScale)
		bits += q.scale.BitLen() - 1
	}
	if n > 1 && bits+restScale.BitLen() > maxUnreducedBits {
		return nil
	}
	rows := make([][]big.Int, n) // of (P - 1)·mean = -rest, each with its right side last
	for i, q := range equations {
		rows[i] = append(q.terms, big.Int{})
		rows[i][i].Sub(&rows[i][i], q.scale)
		rows[i][n].Neg(rescale(&rows[i][n], q.rest, q.restScale, restScale))
	}
	var x, y, remainder big.Int
	minor := big.NewInt(1)
	for i, pivot := range rows {
		for _, other := range rows[i+1:] {
			for k := i + 1; k <= n; k++ {
				x.Sub(x.Mul(&other[k], &pivot[i]), y.Mul(&other[i], &pivot[k]))
				other[k].QuoRem(&x, minor, &remainder)
			}
		}
		minor = &pivot[i]
	}
	// By Cramer's rule, the last minor is a denominator of every unknown.
	means, den := make([]*big.Rat, n), new(big.Int).Mul(minor, restScale)
	for i, row := range slices.Backward(rows) {
		x.Mul(&row[n], minor)
		for k := i + 1; k < n; k++ {
			x.Sub(&x, y.Mul(&row[k], &rows[k][n]))
		}
		means[i] = new(big.Rat).SetFrac(row[n].Quo(&x, &row[i]), den)
		if i == n-1 && means[i].Denom().BitLen() > maxFractionBits {
			return nil
		}
	}
	return means
}
