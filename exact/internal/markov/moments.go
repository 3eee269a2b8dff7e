package markov

import (
	"context"
	"math"
	"slices"
)

// Never returns the chance of never settling, and a bound on its relative error.
// possible says whether the true chance is above 0, since a tiny one rounds to 0.
func (s *Solver) Never(ctx context.Context) (chance, bound float64, possible bool, err error) {
	x := make([]float64, len(s.Rows))
	for state := range x {
		if s.trapped(state) {
			x[state], possible = 1, true
		}
	}
	if !possible {
		return 0, 0, false, nil
	}
	bound, err = s.solve(ctx, x)
	return gather(s.startRow(), x), bound + s.sumError(len(s.Start)), true, err
}

// Moments are the first two moments of the time, from the start.
type Moments struct {
	Mean, Square           float64 // E[T] and E[T²]
	MeanError, SquareError float64 // bounds on their relative errors; MeanError also covers means
	MaxMean                float64 // over the starts
	means                  []float64
}

// Moments solves a chain that surely settles, from T = cost + T(to).
func (s *Solver) Moments(ctx context.Context) (*Moments, error) {
	means, mean, meanError, err := s.total(ctx, func(_ int, e Edge) float64 { return float64(e.Cost) })
	if err != nil {
		return nil, err
	}
	_, square, squareError, err := s.total(ctx, func(_ int, e Edge) float64 {
		return float64(e.Cost) * (float64(e.Cost) + 2*means[e.To])
	})
	return &Moments{mean, square, meanError, meanError + squareError, slices.Max(means[:len(s.Start)]), means}, err
}

// total returns the expected sum of a reward over the edges of a run, from each state and from
// the start. Its bound on the relative error allows for two roundings in each reward.
func (s *Solver) total(
	ctx context.Context, reward func(from int, e Edge) float64,
) (byState []float64, sum, bound float64, err error) {
	byState = make([]float64, len(s.Rows))
	err = s.eachState(ctx, s.limits.Workers, func(from int) {
		byState[from] = expect(s.Rows[from], func(e Edge) float64 { return reward(from, e) })
	})
	if err == nil {
		bound, err = s.solve(ctx, byState)
	}
	if sum = gather(s.startRow(), byState); err == nil && !(sum < math.MaxFloat64) {
		err = errOverflow
	}
	return byState, sum, bound + 2*s.sumError(math.MaxInt) + 2*Unit, err
}

// Constant returns the time, if it is the same for every run. It is if the means,
// rounded, are the same at all starts and fall by exactly the cost of each edge.
func (s *Solver) Constant(m *Moments) (time float64, constant bool) {
	time = math.Round(m.means[0])
	for state, row := range s.Rows {
		left := math.Round(m.means[state])
		if state < len(s.Start) && left != time || left >= 1<<53 {
			return 0, false
		}
		if slices.ContainsFunc(row, func(e Edge) bool { return float64(e.Cost)+math.Round(m.means[e.To]) != left }) {
			return 0, false
		}
	}
	return time, true
}

// Variance returns the variance and a bound on its relative error. It stays accurate where the time
// hardly varies, unlike E[T²] - E[T]². The increments cost + mean(to) - mean(from) of a run's steps
// are uncorrelated, so the variance is the expected sum of their squares.
func (s *Solver) Variance(ctx context.Context, m *Moments) (variance, bound float64, err error) {
	square := func(mean float64, e Edge) float64 {
		increment := float64(e.Cost) + m.means[e.To] - mean
		return increment * increment
	}
	squareError := func(mean float64, e Edge) float64 { // bounds the error of square
		off := (m.MeanError + 2*Unit) * (float64(e.Cost) + m.means[e.To] + mean)
		return off * (2*math.Sqrt(square(mean, e)) + off)
	}
	sum := func(f func(float64, Edge) float64) (float64, float64, error) { // over the start and the steps
		_, steps, bound, err := s.total(ctx, func(from int, e Edge) float64 { return f(m.means[from], e) })
		return steps + expect(s.startRow(), func(e Edge) float64 { return f(m.Mean, e) }), bound + Unit, err
	}
	if variance, bound, err = sum(square); err != nil {
		return 0, 0, err
	}
	errorSum, errorsBound, err := sum(squareError)
	return variance, bound + errorSum*(1+errorsBound)/variance, err
}
