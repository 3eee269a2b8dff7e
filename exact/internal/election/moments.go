package election

import (
	"context"
	"math/big"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/wide"
)

// Moments holds, for every number of players up to some n, the binomial moments
// B_1 = E[T] and B_2 = E[T(T+1)/2] of the time T. Pascal's rule gives them without subtraction:
//
//	B_k(n) = (B_{k-1}(n) + Σ_{m<n} P(n → m)·B_k(m)) / (1 - P(n → n)),   B_0 = 1.
//
// Their absolute errors obey the same recurrence, plus each level's own rounding.
type Moments struct {
	binomial [2][]wide.Float // binomial[k-1][n] is B_k(n)
	errors   [2][]wide.Float // likewise
	never    []wide.Float    // the chance of reaching a number of players who always draw
	matrix   []band          // the rounds, kept for Distributions
}

// CheckMoments refuses a number of players that needs more arithmetic or more stored numbers than given.
func (o *Outcomes) CheckMoments(players int, work, numbers int64) error {
	n, classes := float64(players), float64(len(o.winners))
	if err := limit.Estimate("stored numbers", n*(2*classes+8), numbers); err != nil {
		return err
	}
	return limit.Estimate("arithmetic steps", 2*n*o.levelWork()+n*n*(classes+2), work)
}

// Moments computes the moments for up to the given players, and
// keeps what Distributions needs for up to keep players.
func (o *Outcomes) Moments(ctx context.Context, players, keep int) (*Moments, error) {
	series := func() []wide.Float { return make([]wide.Float, players+1) }
	m := &Moments{[2][]wide.Float{series(), series()}, [2][]wide.Float{series(), series()}, series(), make([]band, 2)}
	rounds := newRounds(o)
	rounds.next()
	for n := 2; n <= players; n++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r := rounds.next()
		m.solve(n, r)
		if n <= keep {
			m.matrix = append(m.matrix, newBand(r))
		}
	}
	return m, nil
}

func (m *Moments) solve(n int, r round) {
	if r.decided.IsZero() {
		m.never[n] = wide.Of(1)
		return
	}
	recur := func(x []wide.Float, lower wide.Float) wide.Float {
		return lower.Add(wide.Dot(r.stay, x)).Div(r.decided)
	}
	if !m.never[2].IsZero() { // otherwise one hand beats another, so every election ends
		m.never[n] = recur(m.never, wide.Float{})
	}
	lower := wide.Of(1)
	for _, b := range m.binomial {
		b[n] = recur(b, lower)
		lower = b[n]
	}
	lower = wide.Float{}
	for k, e := range m.errors {
		e[n] = recur(e, lower).Add(m.binomial[k][n].Mul(wide.Of(r.errorBound)))
		lower = e[n]
	}
}

// Never returns the chance that the election never ends.
func (m *Moments) Never(players int) wide.Float { return m.never[players] }

// Raw returns E[T] and E[T²], and bounds on their relative errors.
func (m *Moments) Raw(players int) (mean, square *big.Float, meanError, squareError float64) {
	const precision = 128
	first, second := m.binomial[0][players], m.binomial[1][players]
	mean, square = first.Big(precision), second.Add(second).Big(precision)
	square.Sub(square, mean) // which leaves at least B_2
	if players > 1 {
		meanError = m.errors[0][players].Div(first).Float64()
		squareError = 2*m.errors[1][players].Div(second).Float64() + meanError
	}
	return mean, square, meanError, squareError
}
