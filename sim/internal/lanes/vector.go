package lanes

import "math/bits"

// Width is the number of lanes.
const Width = 2048

// NarrowWidth is the number of lanes of a narrow machine.
const NarrowWidth = 256

const (
	vectorWords  = Width / 64
	vectorBytes  = Width / 8
	segmentWords = 8
	segmentBytes = 8 * segmentWords
	strips       = vectorWords / segmentWords
)

// Vector holds one bit of each lane: lane i is bit i%64 of word i/64.
type Vector [vectorWords]uint64

// segment is the part of a vector that lies in one strip.
type segment [segmentWords]uint64

// Count returns the number of lanes that are set.
func (v *Vector) Count() int {
	count := 0
	for _, word := range v {
		count += bits.OnesCount64(word)
	}
	return count
}

// Has reports whether a lane is set.
func (v *Vector) Has(lane int) bool { return v[lane/64]>>(lane%64)&1 != 0 }

// Put sets or clears a lane.
func (v *Vector) Put(lane int, set bool) {
	v[lane/64] &^= 1 << (lane % 64)
	if set {
		v[lane/64] |= 1 << (lane % 64)
	}
}

// Empty reports whether no lane is set.
func (v *Vector) Empty() bool { return *v == Vector{} }

// IsNarrow reports whether no lane is set past the first [NarrowWidth].
func (v *Vector) IsNarrow() bool {
	return [vectorWords - NarrowWidth/64]uint64(v[NarrowWidth/64:]) == [vectorWords - NarrowWidth/64]uint64{}
}

// And returns the lanes that are set in both.
func (v *Vector) And(other *Vector) (both Vector) {
	for w := range v {
		both[w] = v[w] & other[w]
	}
	return both
}

// AndNot returns the lanes that are set here and not in the other.
func (v *Vector) AndNot(other *Vector) (only Vector) {
	for w := range v {
		only[w] = v[w] &^ other[w]
	}
	return only
}

// Or returns the lanes that are set in either.
func (v *Vector) Or(other *Vector) (either Vector) {
	for w := range v {
		either[w] = v[w] | other[w]
	}
	return either
}

// All yields the lanes that are set, in rising order.
func (v *Vector) All(yield func(lane int) bool) {
	for w, word := range v {
		for ; word != 0; word &= word - 1 {
			if !yield(w*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// KeepFirst clears all but the lowest count lanes that are set, and returns how many remain.
func (v *Vector) KeepFirst(count int) int {
	kept := 0
	for w := range v {
		for kept+bits.OnesCount64(v[w]) > count {
			v[w] &^= 1 << (bits.Len64(v[w]) - 1)
		}
		kept += bits.OnesCount64(v[w])
	}
	return kept
}
