package verdict

import "slices"

// holm returns the largest p-value that Holm's step-down procedure rejects, or -1 if
// it rejects none. The k-th smallest of m, from 0, falls if it is at most
// level/(m-k) and all smaller ones fell.
func holm(pValues []float64, level float64) float64 {
	cutoff := -1.0
	for k, p := range slices.Sorted(slices.Values(pValues)) {
		if p > level/float64(len(pValues)-k) {
			break
		}
		cutoff = p
	}
	return cutoff
}
