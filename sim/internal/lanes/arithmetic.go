package lanes

import (
	"math/bits"
	"slices"
)

// Add returns x + y.
func (c *Circuit) Add(x, y Word) Word {
	return c.sum(x.Lo+y.Lo, x.Hi+y.Hi, x.Bit, y.Bit, False)
}

// Sub returns x - y.
func (c *Circuit) Sub(x, y Word) Word {
	return c.sum(x.Lo-y.Hi, x.Hi-y.Lo, x.Bit, func(i int) Bit { return y.Bit(i).Not() }, True)
}

// sum is a ripple-carry adder, modulo the width of lo..hi.
func (c *Circuit) sum(lo, hi int64, x, y func(int) Bit, carry Bit) Word {
	return NewWord(lo, hi, func(i int) Bit {
		a, b := x(i), y(i)
		digit := c.Xor(c.Xor(a, b), carry)
		carry = c.majority(a, b, carry)
		return digit
	})
}

// Mul returns x * y.
func (c *Circuit) Mul(x, y Word) Word {
	corners := []int64{x.Lo * y.Lo, x.Lo * y.Hi, x.Hi * y.Lo, x.Hi * y.Hi}
	lo, hi := slices.Min(corners), slices.Max(corners)
	product := Constant(0)
	for shift := range BitsFor(lo, hi) {
		product = c.sum(lo, hi, product.Bit, func(i int) Bit {
			if i < shift {
				return False
			}
			return c.And(y.Bit(shift), x.Bit(i-shift))
		}, False)
	}
	return product
}

// DivMod returns floor(x/y) and x - y*floor(x/y), for y.Lo >= 1.
func (c *Circuit) DivMod(x, y Word) (quotient, remainder Word) {
	negative := x.negative()
	switch {
	case y.Lo == y.Hi && y.Lo&(y.Lo-1) == 0:
		shift := bits.TrailingZeros64(uint64(y.Lo))
		return NewWord(x.Lo>>shift, x.Hi>>shift, func(i int) Bit { return x.Bit(i + shift) }), NewWord(0, y.Lo-1, x.Bit)
	case x.Lo >= 0:
		return c.longDivision(x, y)
	case x.Lo >= -y.Lo && x.Hi < y.Lo:
		return c.Select(negative, Constant(-1), Constant(0)),
			c.Add(x, c.Select(negative, y, Constant(0))).Within(0, y.Hi-1)
	}
	// For x < 0, floor(x/y) = ^(^x / y) and the remainder is y - 1 - ^x % y.
	q, r := c.longDivision(NewWord(0, max(x.Hi, ^x.Lo), func(i int) Bit { return c.Xor(x.Bit(i), negative) }), y)
	quotient = NewWord(^q.Hi, q.Hi, func(i int) Bit { return c.Xor(q.Bit(i), negative) })
	return quotient, c.Select(negative, c.Sub(c.Sub(y, Constant(1)), r), r).Within(0, y.Hi-1)
}

func (c *Circuit) longDivision(x, y Word) (quotient, remainder Word) {
	digits := make([]Bit, len(x.bits))
	remainder = Constant(0)
	for place, digit := range slices.Backward(x.bits) {
		above := remainder
		remainder = NewWord(0, min(2*above.Hi+1, x.Hi>>place), func(i int) Bit {
			if i == 0 {
				return digit
			}
			return above.Bit(i - 1)
		})
		digits[place] = c.Less(remainder, y).Not()
		remainder = c.Select(digits[place], c.Sub(remainder, y).Within(0, y.Hi-1), remainder).Within(0, y.Hi-1)
	}
	return NewWord(x.Lo/y.Hi, x.Hi/y.Lo, func(i int) Bit { return digits[i] }), remainder
}

// Sum adds words as a balanced tree, so that most adders are narrow.
func (c *Circuit) Sum(words []Word) Word {
	switch len(words) {
	case 0:
		return Constant(0)
	case 1:
		return words[0]
	}
	last := words[len(words)-1]
	if last.Lo != 0 || last.Hi != 1 || len(words) == 2 {
		return c.Add(c.Sum(words[:len(words)/2]), c.Sum(words[len(words)/2:]))
	}
	// A single bit is added as the carry, which costs no adder.
	rest := words[:len(words)-1]
	x, y := c.Sum(rest[:len(rest)/2]), c.Sum(rest[len(rest)/2:])
	return c.sum(x.Lo+y.Lo, x.Hi+y.Hi+1, x.Bit, y.Bit, last.Bit(0))
}
