package lanes

import (
	"math/big"
	"math/bits"
	"slices"
)

// A lane cannot draw again on its own, so a draw may fail instead: each returns
// a bit that says whether it succeeded. Given success the value has exactly the
// stated distribution, and the caller must void whatever a failed draw was for. A draw
// with the given odds fails at most about once in that many.

// Uniform draws from 0..size-1.
func (c *Circuit) Uniform(size, odds int64) (value Word, ok Bit) {
	span := int64(1) << bits.Len64(uint64(size-1))
	miss := float64(span-size) / float64(span)
	if size < 10 && miss > 1.0/3 { // a few thresholds are cheaper than many tries
		return c.Weighted(slices.Repeat([]*big.Rat{big.NewRat(1, size)}, int(size)), odds)
	}
	tries := 1
	for failing := float64(odds) * miss; failing > 1; failing *= miss {
		tries++
	}
	return c.Below(Constant(size), tries)
}

// Below draws from 0..bound-1, with some tries of which each succeeds over half the time.
func (c *Circuit) Below(bound Word, tries int) (value Word, ok Bit) {
	top := c.Sub(bound, Constant(1)).Within(0, max(0, bound.Hi-1))
	mask := make([]Bit, len(top.bits)+1) // the bits up to the top's highest
	for i := len(top.bits) - 1; i >= 0; i-- {
		mask[i] = c.Or(mask[i+1], top.Bit(i))
	}
	for range tries {
		drawn := NewWord(0, 1<<len(top.bits)-1, func(i int) Bit { return c.And(mask[i], c.Random()) })
		value = c.Select(ok, value, drawn)
		ok = c.Less(top, value).Not()
	}
	return value.Within(0, top.Hi), ok
}

// maxDrawBits bounds the random bits of a weighted draw. Chances that would
// need more to be met exactly are rounded, each by less than 2^-maxDrawBits.
const maxDrawBits = 60

// Weighted draws i with chance chances[i].
func (c *Circuit) Weighted(chances []*big.Rat, odds int64) (value Word, ok Bit) {
	width, slots := slotsFor(chances, odds)
	drawn := NewWord(0, 1<<width-1, func(int) Bit { return c.Random() })
	// Bit b of the value flips at each multiple of 2^b that it reaches.
	var digits [64]Bit
	sum := new(big.Rat)
	for i := 1; i < len(chances); i++ {
		sum.Add(sum, chances[i-1])
		threshold := new(big.Int).Mul(sum.Num(), big.NewInt(slots))
		reached := c.Less(drawn, Constant(threshold.Quo(threshold, sum.Denom()).Int64())).Not()
		for b := range bits.TrailingZeros(uint(i)) + 1 {
			digits[b] = c.Xor(digits[b], reached)
		}
	}
	return NewWord(0, int64(len(chances)-1), func(b int) Bit { return digits[b] }), c.Less(drawn, Constant(slots))
}

// slotsFor returns the fewest random bits, and how many of their values to use:
// a multiple of every denominator that leaves at most one in odds over.
func slotsFor(chances []*big.Rat, odds int64) (width int, slots int64) {
	common := big.NewInt(1)
	for _, chance := range chances {
		shared := new(big.Int).GCD(nil, nil, common, chance.Denom())
		common.Mul(common, shared.Quo(chance.Denom(), shared))
	}
	for width = common.BitLen() - 1; width < maxDrawBits; width++ {
		span := int64(1) << width
		if over := span % common.Int64(); over <= span/odds && over < span {
			return width, span - over
		}
	}
	return maxDrawBits, 1 << maxDrawBits
}
