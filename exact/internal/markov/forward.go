package markov

import (
	"context"
	"errors"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/pmf"
)

// Expectation returns the mean of a function of the state, which is never negative, and a bound on its relative error.
type Expectation func(f func(state int) float64) (mean, bound float64, err error)

// Occupancy is the chance of being in each state after some steps. A run stays in a state that has no edges.
type Occupancy struct {
	*Chain
	steps       uint64
	now         []float64
	next        []compensated
	work, spent int64
	stepWork    int64
	atRest      bool // every run has ended
	bound       float64
}

// compensated is a sum of terms that are not negative, with what its additions rounded away (Knuth's two-sum).
// Its relative error is about one rounding, however many terms it has.
type compensated struct{ sum, lost float64 }

func (c *compensated) add(x float64) {
	sum := c.sum + x
	part := sum - c.sum
	c.sum, c.lost = sum, c.lost+((c.sum-(sum-part))+(x-part))
}

// NewOccupancy returns the chances at the start. All its steps together may read so many edges.
func NewOccupancy(c *Chain, work int64) *Occupancy {
	o := &Occupancy{Chain: c, now: make([]float64, len(c.Rows)), next: make([]compensated, len(c.Rows)),
		work: work, stepWork: int64(2*c.Transitions() + 4*len(c.Rows)), bound: c.Slack}
	copy(o.now, c.Start)
	return o
}

// Advance goes on until so many steps have been taken, or until the rounding errors pass a bound.
func (o *Occupancy) Advance(ctx context.Context, steps uint64, mostError float64) error {
	for ; o.steps < steps && !o.atRest && ctx.Err() == nil; o.steps++ {
		if o.spent += o.stepWork; o.spent > o.work {
			return limit.Passed("arithmetic steps", o.work)
		} else if o.bound > mostError {
			return limit.Passed("steps whose rounding errors add up", int64(o.steps))
		}
		o.atRest = true
		for state, row := range o.Rows {
			here := o.now[state]
			if len(row) == 0 {
				o.next[state].add(here)
			} else if here > 0 {
				o.atRest = false
				for _, e := range row {
					o.next[e.To].add(float64(here * e.Chance))
				}
			}
		}
		for state, c := range o.next {
			o.now[state], o.next[state] = pmf.Flush(c.sum+c.lost), compensated{}
		}
		o.bound += o.Slack + 3*Unit
	}
	return ctx.Err()
}

// Expect is the [Expectation] at the present step.
func (o *Occupancy) Expect(f func(state int) float64) (mean, bound float64, err error) {
	var total compensated
	for state, chance := range o.now {
		if chance > 0 {
			total.add(float64(chance * f(state)))
		}
	}
	return total.sum + total.lost, o.bound + 3*Unit, nil
}

// ErrEndless says that a run may go on for ever.
var ErrEndless = errors.New("some trials never end, and so have no last value; observe them at a time")

// AtEnd returns the [Expectation] in the last state of a run, or [ErrEndless].
func (s *Solver) AtEnd(ctx context.Context) (Expectation, error) {
	for state, row := range s.Rows {
		if len(row) > 0 && !s.open[s.Components.Of[state]] {
			return nil, ErrEndless
		}
	}
	x := make([]float64, len(s.Rows))
	return func(f func(int) float64) (mean, bound float64, err error) {
		clear(x)
		for state := range s.Rows {
			if len(s.Rows[state]) == 0 {
				x[state] = f(state)
			}
		}
		bound, err = s.solve(ctx, x)
		return gather(s.startRow(), x), bound + s.sumError(len(s.Start)), err
	}, nil
}
