package markov

import (
	"context"
	"math"
	"slices"

	"example.org/settle/exact/internal/wide"
)

// factors is a component after Gaussian elimination in the manner of Grassmann,
// Taksar and Heyman: a pivot is the sum of the chances of leaving, so nothing is
// subtracted, and the error does not grow with the time spent in the component.
//
// By the matrix-tree theorem each unknown is a ratio of two polynomials with
// positive coefficients, whose terms take one factor from each row. So relative
// errors of ε in one row move it by 2ε at most, and errorBound adds these up, for
// the rows as first given and for every later change to a row.
type factors struct {
	states     []uint32 // in the order of elimination
	rows       []factorRow
	errorBound float64
}

// factorRow is a state's row once all earlier states are eliminated.
type factorRow struct {
	earlier, later []entry // the multiples of earlier rows that were added; the edges left
	exit, pivot    wide.Float
}

type entry struct {
	index int // in factors.states
	value wide.Float
}

// eliminationWork is the cost of one update, in arithmetic steps.
const eliminationWork = 8

// eliminate factors a component, unless that takes more work than allowed or too much memory.
func (s *Solver) eliminate(ctx context.Context, component int, allowance int64) {
	if allowance <= s.failed[component] {
		return
	}
	// States are numbered as they were found, which keeps neighbours close and creates few new edges.
	f := &factors{states: slices.Sorted(slices.Values(s.Components.Members(component)))}
	deadline, stored := s.spent+allowance, s.stored
	dense, ones := make([]wide.Float, len(f.states)+1), slices.Repeat([]wide.Float{wide.Of(1)}, len(f.states)+1)
	for i, state := range f.states {
		row := factorRow{exit: wide.Of(mass(s.exits(state)))}
		first, last := i, i
		for _, e := range s.innerEdges(state) {
			k, _ := slices.BinarySearch(f.states, e.To)
			dense[k] = dense[k].Add(wide.Of(e.Chance))
			first, last = min(first, k), max(last, k)
		}
		for k := first; k < i; k++ {
			if dense[k].IsZero() {
				continue
			}
			earlier := &f.rows[k]
			multiple := dense[k].Div(earlier.pivot)
			row.earlier = append(row.earlier, entry{k, multiple})
			row.exit = row.exit.Add(multiple.Mul(earlier.exit))
			for _, e := range earlier.later {
				dense[e.index] = dense[e.index].Add(multiple.Mul(e.value))
				last = max(last, e.index)
			}
			s.spent += eliminationWork * int64(len(earlier.later))
		}
		for k := i + 1; k <= last; k++ {
			if !dense[k].IsZero() {
				row.later = append(row.later, entry{k, dense[k]})
			}
		}
		row.pivot = row.exit.Add(wide.Dot(dense[i+1:last+1], ones)) // dense[i] is a loop
		clear(dense[first : last+1])
		f.rows = append(f.rows, row)

		// Only the exits were summed in float64. An update costs 3 operations, and its pivot 3.
		operations := len(s.Rows[state]) + 6*len(row.earlier) + len(row.later) + 4
		f.errorBound += 2*s.sumError(len(s.exits(state))) + float64(2*operations)*wide.Unit
		s.spent += int64(last-first) + 16
		stored += 2 * int64(len(row.earlier)+len(row.later)+4) // in edges' worth of memory
		if stored > s.limits.Numbers {
			s.failed[component] = math.MaxInt64
			return
		}
		if s.spent > deadline || ctx.Err() != nil {
			s.failed[component] = allowance
			return
		}
	}
	s.factors[component], s.stored = f, stored
}

// solve overwrites b with x on the component, and returns a bound on the relative error that it adds.
func (f *factors) solve(b []float64) float64 {
	x := make([]wide.Float, len(f.states))
	add := func(sum wide.Float, entries []entry) wide.Float {
		for _, e := range entries {
			sum = sum.Add(e.value.Mul(x[e.index]))
		}
		return sum
	}
	for i, row := range f.rows {
		x[i] = add(wide.Of(b[f.states[i]]), row.earlier)
	}
	for i, row := range slices.Backward(f.rows) {
		x[i] = add(x[i], row.later).Div(row.pivot)
		b[f.states[i]] = x[i].Float64()
	}
	return f.errorBound + 2*Unit
}
