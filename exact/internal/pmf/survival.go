package pmf

import (
	"context"

	"example.org/settle/results"
)

// Chain is a small Markov chain in which every step takes one unit of time.
type Chain struct {
	Step    [][]float64 // Step[i][j] is P(i → j); a state that is never left leads to itself
	Start   []float64
	Settled []bool
}

// NewChain returns a chain of the given size, all zero.
func NewChain(states int) Chain {
	return Chain{square(states), make([]float64, states), make([]bool, states)}
}

func square(size int) [][]float64 {
	rows := make([][]float64, size)
	for i := range rows {
		rows[i] = make([]float64, size)
	}
	return rows
}

const (
	// stridesPerDoubling is how many times are listed from t to 2t.
	stridesPerDoubling = 64
	// MostDoublings keeps the times within float64.
	MostDoublings = 1000
	// nearOne is the chance above which the start of a curve is left out, as flat.
	nearOne = 1 - 1e-6
)

// Survival lists P(time > t) until it is below enough, at times that grow geometrically. The stride doubles
// by squaring the matrix, so a mean of 2^k costs k products. It returns nil if it needs more doublings than given.
func (c Chain) Survival(ctx context.Context, enough float64, doublings int) ([]results.Survivors, error) {
	now, next, spare := append([]float64(nil), c.Start...), make([]float64, len(c.Start)), square(len(c.Start))
	var curve []results.Survivors
	for t, stride := 0.0, 1.0; ctx.Err() == nil; t += stride {
		beyond := 0.0
		for state, chance := range now {
			if !c.Settled[state] {
				beyond += chance
			}
		}
		if beyond > nearOne && len(curve) > 1 {
			curve = curve[:1]
		}
		if curve = append(curve, results.Survivors{Time: t, Chance: min(beyond, 1)}); beyond < enough {
			return curve, nil
		}
		if t == 2*stridesPerDoubling*stride {
			if doublings--; doublings < 0 {
				return nil, nil
			}
			for i := 0; i < len(spare) && ctx.Err() == nil; i++ {
				advance(spare[i], c.Step[i], c.Step)
			}
			c.Step, spare, stride = spare, c.Step, 2*stride
		}
		advance(next, now, c.Step)
		now, next = next, now
	}
	return nil, ctx.Err()
}

// advance sets to = from·step, scaled to a sum of 1. Nothing is subtracted, so a tiny chance of
// leaving a state keeps its digits. The scaling removes that chance from the chance of staying,
// which would otherwise round to 1 for ever.
func advance(to, from []float64, step [][]float64) {
	clear(to)
	for i, chance := range from {
		if chance > 0 {
			for j, p := range step[i] {
				to[j] += float64(chance * p) // the conversion forbids a fused multiply-add
			}
		}
	}
	total := 0.0
	for _, p := range to {
		total += p
	}
	for j := range to {
		to[j] = Flush(to[j] / total)
	}
}
