// Package numeric computes what figures show beyond the stored results: survival functions and
// their confidence intervals. It draws nothing.
package numeric

import (
	"cmp"
	"math"
)

// Level is the confidence of the intervals and bands that figures compute themselves.
const (
	Level     = 0.95
	LevelText = "95%"
)

// Finite reports whether x is neither NaN nor an infinity.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Clamp returns the value nearest to x from low to high.
func Clamp[T cmp.Ordered](x, low, high T) T { return max(low, min(x, high)) }
