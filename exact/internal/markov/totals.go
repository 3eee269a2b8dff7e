package markov

import "context"

// SurelySettles reports whether runs from all starts settle with probability 1.
func (s *Solver) SurelySettles() bool {
	for state := range s.Rows {
		if s.trapped(state) {
			return false
		}
	}
	return true
}

// Totals replaces each state's reward, which is not negative, with the expected sum of the rewards on a run
// from that state. It returns a bound on the relative error that this adds, and the arithmetic steps taken.
func (s *Solver) Totals(ctx context.Context, rewards []float64) (bound float64, work int64, err error) {
	before := s.spent
	bound, err = s.solve(ctx, rewards)
	return bound, s.spent - before, err
}

// Expect returns Σ chance·f(edge), summed so that [Chain.SumError] bounds its error.
func Expect(edges []Edge, f func(Edge) float64) float64 { return expect(edges, f) }

// SumError bounds the error of [Expect] over so many edges, relative to the sum of the terms' sizes.
func (c *Chain) SumError(edges int) float64 { return c.sumError(edges) }

// Average returns the mean of a value over the starts.
func (c *Chain) Average(values []float64) float64 { return gather(c.startRow(), values) }
