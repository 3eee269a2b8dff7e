package tilt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// bound fills in the layers for the present θ. It returns the logarithm of Chernoff's bound on the number
// of configurations that meet the condition, or +Inf if the layers are too large or their weights underflow.
func (s *Sampler) bound() (bound float64) {
	tilts := make([]float64, len(s.kinds))
	for i, l := range s.limits {
		bound -= s.theta[i] * l.end(s.theta[i])
		for kind, terms := range s.kinds {
			tilts[kind] += s.theta[i] * float64(l.of(terms))
		}
	}
	// ahead is the weight of all the later processes, given the states that they read of the earlier ones.
	ahead, next := slices.Repeat([]float64{1}, s.windows/s.size), make([]float64, s.windows/s.size)
	weights := make([]float64, len(s.kinds))
	// Once a table leaves ahead as it is, its layer serves again.
	type step struct {
		tails layer
		scale float64
	}
	steady := map[*table]step{}
	s.used = 0
	for j, table := range slices.Backward(s.at) {
		now, known := steady[table]
		if !known {
			if now.tails = s.allocate(); now.tails == nil {
				return math.Inf(1)
			}
			now.scale = table.weigh(tilts, weights)
			s.sumRows(now.tails, table, weights, ahead, next)
			most := floats.Max(next)
			if most < 1e-290 {
				return math.Inf(1)
			}
			floats.Scale(1/most, next)
			if now.scale += math.Log(most); slices.EqualFunc(ahead, next, nearlyEqual) {
				steady[table] = now
			} else {
				clear(steady)
				ahead, next = next, ahead
			}
		}
		s.layers[j], bound = now.tails, bound+now.scale
	}
	if ahead[0] == 0 {
		return math.Inf(1)
	}
	return bound + math.Log(ahead[0])
}

func nearlyEqual(a, b float64) bool { return math.Abs(a-b) <= 1e-13*a }

// allocate returns memory for a layer, or nil past the limit.
func (t *tables) allocate() layer {
	if t.used+t.windows > maxEntries {
		return nil
	}
	if t.used/t.windows == len(t.spare) {
		t.spare = append(t.spare, make(layer, t.windows))
	}
	t.used += t.windows
	return t.spare[t.used/t.windows-1]
}

// weigh sets the weight of each kind in the table to exp(tilt - scale), such that the greatest is 1.
func (t *table) weigh(tilts, weights []float64) (scale float64) {
	scale = math.Inf(-1)
	for _, kind := range t.distinct {
		scale = max(scale, tilts[kind])
	}
	for _, kind := range t.distinct {
		weights[kind] = math.Exp(tilts[kind] - scale)
	}
	return scale
}

// sumRows applies a process's transfer matrix to ahead. It fills in the layer, and leaves each row's sum in sums.
func (t *tables) sumRows(tails layer, table *table, weights, ahead, sums []float64) {
	for row := range sums {
		first, sum := row*t.size, 0.0
		kinds, later := table.kinds[first:first+t.size], ahead[first%len(ahead):]
		for state, kind := range slices.Backward(kinds) {
			if kind != noState {
				sum += weights[kind] * later[min(state, len(later)-1)]
			}
			tails[first+state] = sum
		}
		sums[row] = sum
	}
}
