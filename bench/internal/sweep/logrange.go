package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
)

// logSpaced returns so many values from low to high, evenly spaced on a log scale. Those between the ends are
// rounded: to whole numbers if both ends are whole, and else to three digits.
func logSpaced(low, high, count *big.Rat) ([]*big.Rat, error) {
	from, _ := low.Float64()
	to, _ := high.Float64()
	switch n, _ := count.Float64(); {
	case !count.IsInt() || n < 2:
		return nil, refusal.Errorf("a log-spaced range has a whole number of values, at least 2, as in 10..1000:log7")
	case n > MaxPoints:
		return nil, ErrTooManyPoints
	case from <= 0 || math.IsInf(to/from, 0):
		return nil, refusal.Errorf("a log-spaced range starts above 0, and spans a factor of at most 1e308")
	case low.Cmp(high) > 0:
		return nil, nil
	}
	format, steps := "%.3g", float64(count.Num().Int64()-1)
	if low.IsInt() && high.IsInt() {
		format = "%.0f"
	}
	values := []*big.Rat{low}
	for i := 1.0; i < steps; i++ {
		value, _ := new(big.Rat).SetString(fmt.Sprintf(format, from*math.Pow(to/from, i/steps)))
		if value.Cmp(values[len(values)-1]) > 0 && value.Cmp(high) < 0 {
			values = append(values, value)
		}
	}
	return append(values, high), nil
}

// farthestMove bounds the search for an allowed value. It reaches a square from any n up to 25 million.
const farthestMove = 5000

// nearestAllowed moves each whole value of a log-spaced range to the nearest within the range that the model allows,
// given the values before it and the axes after it. A value with none in reach stays, to be passed over.
func (a Axis) nearestAllowed(ctx context.Context, values []*big.Rat, before Combination, later []Axis) []*big.Rat {
	if a.model == nil || len(values) == 0 {
		return values
	}
	low, high := values[0], values[len(values)-1]
	if !low.IsInt() || !high.IsInt() {
		return values
	}
	allowed := map[string]bool{}
	allows := func(value *big.Rat) bool {
		if value.Cmp(low) < 0 || value.Cmp(high) > 0 {
			return false
		}
		key := value.RatString()
		if _, tried := allowed[key]; !tried {
			allowed[key] = a.allows(ctx, before.WithNumber(a.Name, value), later)
		}
		return allowed[key]
	}
	moved := slices.Clone(values)
	for i, value := range values {
		for try := int64(1); try <= 2*farthestMove && ctx.Err() == nil; try++ {
			move := try / 2 * (1 - try%2*2) // 0, 1, -1, 2, -2, ...
			if near := new(big.Rat).Add(value, big.NewRat(move, 1)); allows(near) {
				moved[i] = near
				break
			}
		}
	}
	return moved
}

// allows reports whether the axis's value leaves some point for each choice of words, such as graph=grid,path, that
// the later axes make. Any mistake but a value that is ruled out is left to be found when the points are listed.
func (a Axis) allows(ctx context.Context, s model.Settings, later []Axis) bool {
	combinations, err := Combine(ctx, later, s)
	if err != nil {
		return !errors.Is(err, errEmptyRange)
	}
	hasPoint := map[string]bool{}
	for _, c := range combinations {
		if words := fmt.Sprint(c.Words); !hasPoint[words] {
			_, err := model.At(a.model, c.Settings)
			out, ruledOut := errors.AsType[model.RuledOut](err)
			hasPoint[words] = !ruledOut || !slices.Contains(out.Names, a.Name)
		}
	}
	for _, has := range hasPoint {
		if !has {
			return false
		}
	}
	return len(hasPoint) > 0
}
