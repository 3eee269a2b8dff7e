package lanes

import "math/bits"

// Word is an integer signal known to lie in Lo..Hi, which must stay within ±2^61.
// It has just the bits that the range needs, in two's complement if Lo < 0.
type Word struct {
	Lo, Hi int64
	bits   []Bit
}

// BitsFor returns the number of bits of a word in lo..hi.
func BitsFor(lo, hi int64) int {
	if lo >= 0 {
		return bits.Len64(uint64(hi))
	}
	return 1 + bits.Len64(uint64(max(hi, ^lo)))
}

// NewWord returns the word in lo..hi whose i-th bit is bit(i).
func NewWord(lo, hi int64, bit func(i int) Bit) Word {
	w := Word{lo, hi, make([]Bit, BitsFor(lo, hi))}
	for i := range w.bits {
		if lo == hi {
			w.bits[i] = Bit(lo >> i & 1)
		} else {
			w.bits[i] = bit(i)
		}
	}
	return w
}

// Constant returns a word with one value.
func Constant(value int64) Word { return NewWord(value, value, nil) }

// Word returns the bit as the number 0 or 1.
func (x Bit) Word() Word {
	if x <= True {
		return Constant(int64(x))
	}
	return Word{0, 1, []Bit{x}}
}

// Bit returns bit i, extending the sign.
func (w Word) Bit(i int) Bit {
	switch {
	case i < len(w.bits):
		return w.bits[i]
	case w.Lo < 0:
		return w.bits[len(w.bits)-1]
	default:
		return False
	}
}

func (w Word) negative() Bit { return w.Bit(len(w.bits)) }

// Within narrows the range to lo..hi. Where the value is outside it, the result is arbitrary.
func (w Word) Within(lo, hi int64) Word {
	lo = min(max(lo, w.Lo), hi)
	return NewWord(lo, max(min(hi, w.Hi), lo), w.Bit)
}

// LoadWord returns the word in lo..hi that the planes hold, lowest bit first.
func (c *Circuit) LoadWord(planes []Plane, lo, hi int64) Word {
	return NewWord(lo, hi, func(i int) Bit { return c.Load(planes[i]) })
}

// StoreWord stores as many low bits of the word as there are planes.
func (c *Circuit) StoreWord(planes []Plane, w Word) {
	for i, plane := range planes {
		c.Store(plane, w.Bit(i))
	}
}

// Select returns yes where the condition holds, and no elsewhere.
func (c *Circuit) Select(condition Bit, yes, no Word) Word {
	switch condition {
	case True:
		return yes
	case False:
		return no
	}
	return NewWord(min(yes.Lo, no.Lo), max(yes.Hi, no.Hi), func(i int) Bit {
		return c.If(condition, yes.Bit(i), no.Bit(i))
	})
}

// Equal returns x == y.
func (c *Circuit) Equal(x, y Word) Bit {
	if x.Hi < y.Lo || y.Hi < x.Lo {
		return False
	}
	if x.Lo == x.Hi {
		x, y = y, x
	}
	equal := True
	for i := range BitsFor(min(x.Lo, y.Lo), max(x.Hi, y.Hi)) {
		// No other number up to the top of the range has all the ones of the top.
		if isTop := x.Lo >= 0 && y.Lo == x.Hi && y.Hi == x.Hi; !isTop || y.Bit(i) == True {
			equal = c.And(equal, c.Xor(x.Bit(i), y.Bit(i)).Not())
		}
	}
	return equal
}

// Less returns x < y.
func (c *Circuit) Less(x, y Word) Bit {
	switch {
	case x.Hi < y.Lo:
		return True
	case x.Lo >= y.Hi:
		return False
	case y.Lo == x.Hi && y.Hi == x.Hi:
		return c.Equal(x, y).Not()
	}
	lo := min(x.Lo, y.Lo)
	width, less := BitsFor(lo, max(x.Hi, y.Hi)), False
	for i := range width {
		a, b := x.Bit(i), y.Bit(i)
		if isSign := lo < 0 && i == width-1; isSign {
			a, b = b, a
		}
		less = c.majority(a.Not(), b, less)
	}
	return less
}
