package studyfile

import (
	"math/big"
	"strings"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/sim/input"
)

// ParseCount reads a whole number from low to high, written as 1000000, 1_000_000 or 1e6.
func ParseCount(text string, low, high uint64) (uint64, error) {
	number, err := input.ParseNumber(strings.ReplaceAll(text, "_", ""))
	if err == nil && number.Value.IsInt() && number.Value.Num().IsUint64() {
		if count := number.Value.Num().Uint64(); low <= count && count <= high {
			return count, nil
		}
	}
	return 0, refusal.Errorf("%q is not a whole number from %d to %d, such as 1000 or 1e6", text, low, high)
}

// ParsePrecision reads a share between 0 and 1, written as 0.1% or 0.001.
func ParsePrecision(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if number, err := input.ParseNumber(strings.TrimSpace(digits)); err == nil {
		if percent {
			number.Value.Quo(number.Value, big.NewRat(100, 1))
		}
		if share, _ := number.Value.Float64(); share > 0 && share < 1 {
			return share, nil
		}
	}
	return 0, refusal.Errorf("%q is not a share above 0 and below 100%%, such as 0.1%% or 0.001", text)
}
