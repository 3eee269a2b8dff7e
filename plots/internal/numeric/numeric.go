package numeric

import (
	"cmp"
	"math"
)

func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func Clamp[T cmp.Ordered](x, low, high T) T { return max(low, min(x, high)) }
