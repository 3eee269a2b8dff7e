package numeric

import (
	"math"
	"testing"
)

// The ends of the interval are the roots of n(share-p)² = z²p(1-p).
func TestWilson(t *testing.T) {
	low, high := Times{Trials: 40}.Wilson(0.1)
	for _, p := range []float64{low, high} {
		if z := math.Sqrt(40 * (0.1 - p) * (0.1 - p) / (p * (1 - p))); math.Abs(z-1.959964) > 1e-6 || low >= high {
			t.Errorf("%v is %v standard errors away", p, z)
		}
	}
}
