package sim

import (
	"encoding/binary"
	"iter"
	"math/big"
	"math/bits"
	"slices"
)

const (
	// ExactBelow is the first time that shares its bin with others.
	ExactBelow = 1 << exactBits

	exactBits  = 12
	octaveBits = 8 // from ExactBelow on, each doubling of time has 2^8 bins
	binLimit   = ExactBelow + (64-exactBits)<<octaveBits
)

// Bin is a range of times, both ends included, and the number of trials in it.
type Bin struct {
	Low, High uint64
	Count     uint64
}

// BinOf returns the ends of the bin that holds a time. Below [ExactBelow] both are
// the time itself. Above it they differ by less than 0.4%.
func BinOf(time uint64) (low, high uint64) { return binEnds(binIndex(time)) }

func binIndex(time uint64) int {
	if time < ExactBelow {
		return int(time)
	}
	octave := bits.Len64(time) - 1
	step := int(time>>(octave-octaveBits)) - 1<<octaveBits
	return ExactBelow + (octave-exactBits)<<octaveBits + step
}

func binEnds(index int) (low, high uint64) {
	if index < ExactBelow {
		return uint64(index), uint64(index)
	}
	index -= ExactBelow
	shift := index>>octaveBits + exactBits - octaveBits
	low = uint64(1<<octaveBits+index%(1<<octaveBits)) << shift
	return low, low + (1<<shift - 1)
}

// Histogram counts times in the bins of [BinOf], in at most 140 KB. Its count,
// sums and extremes are exact. The zero value is empty.
type Histogram struct {
	first  int      // the index of the bin that counts[0] stands for
	counts []uint64 // all zero from its length to its capacity
	large  largeTimes
}

// largeTimes keeps the exact extremes and sums of the times from ExactBelow on, which the bins round.
type largeTimes struct {
	min, max     uint64 // 0 if there are none
	sum, squares wide
}

func (l *largeTimes) merge(o largeTimes) {
	if o.max == 0 {
		return
	}
	if l.max == 0 || o.min < l.min {
		l.min = o.min
	}
	l.max = max(l.max, o.max)
	l.sum.add(o.sum)
	l.squares.add(o.squares)
}

func (h *Histogram) add(time, count uint64) {
	if i := time - uint64(h.first); time < ExactBelow && i < uint64(len(h.counts)) {
		h.counts[i] += count
		return
	}
	if count == 0 {
		return
	}
	index := binIndex(time)
	h.cover(index, index+1)
	h.counts[index-h.first] += count
	if time >= ExactBelow {
		h.large.merge(largeTimes{time, time, product(time, count, 1), product(time, time, count)})
	}
}

// cover makes room for the bins from first up to end.
func (h *Histogram) cover(first, end int) {
	if len(h.counts) == 0 {
		h.first = first
	}
	if gap := h.first - first; gap > 0 {
		// Make extra room, so that ever smaller times do not move the counts each time.
		gap = min(h.first, max(gap, len(h.counts)/2))
		h.counts = slices.Insert(h.counts, 0, make([]uint64, gap)...)
		h.first -= gap
	}
	if size := end - h.first; size > len(h.counts) {
		h.counts = slices.Grow(h.counts, size-len(h.counts))[:size]
	}
}

func (h *Histogram) merge(o *Histogram) {
	if len(o.counts) == 0 {
		return
	}
	h.cover(o.first, o.first+len(o.counts))
	into := h.counts[o.first-h.first:]
	for i, count := range o.counts {
		into[i] += count
	}
	h.large.merge(o.large)
}

func (h *Histogram) reset() {
	clear(h.counts)
	*h = Histogram{counts: h.counts[:0]}
}

// Bins yields the bins that hold a trial, shortest times first.
func (h *Histogram) Bins() iter.Seq[Bin] {
	return func(yield func(Bin) bool) {
		for i, count := range h.counts {
			if count == 0 {
				continue
			}
			low, high := binEnds(h.first + i)
			if !yield(Bin{low, high, count}) {
				return
			}
		}
	}
}

// Count is the number of trials.
func (h *Histogram) Count() uint64 {
	var total uint64
	for _, count := range h.counts {
		total += count
	}
	return total
}

// Min is the shortest time, or 0 if there is none.
func (h *Histogram) Min() uint64 {
	for bin := range h.Bins() {
		if bin.Low < ExactBelow {
			return bin.Low
		}
		break
	}
	return h.large.min
}

// Max is the longest time, or 0 if there is none.
func (h *Histogram) Max() uint64 {
	if h.large.max > 0 {
		return h.large.max
	}
	for i, count := range slices.Backward(h.counts) {
		if count > 0 {
			return uint64(h.first + i)
		}
	}
	return 0
}

// Sums returns the sum of the times and the sum of their squares.
func (h *Histogram) Sums() (sum, squares *big.Int) {
	all := h.large
	for bin := range h.Bins() {
		if bin.Low >= ExactBelow {
			break
		}
		all.sum.add(product(bin.Low, bin.Count, 1))
		all.squares.add(product(bin.Low, bin.Low, bin.Count))
	}
	return all.sum.big(), all.squares.big()
}

// wide is an unsigned integer of 192 bits, lowest word first. That is enough for
// the sum of the squares of 2^64 times.
type wide [3]uint64

func (w *wide) add(v wide) {
	var carry uint64
	w[0], carry = bits.Add64(w[0], v[0], 0)
	w[1], carry = bits.Add64(w[1], v[1], carry)
	w[2] += v[2] + carry
}

// product returns a*b*c.
func product(a, b, c uint64) wide {
	hi, lo := bits.Mul64(a, b)
	carry, w0 := bits.Mul64(lo, c)
	w2, w1 := bits.Mul64(hi, c)
	w1, carry = bits.Add64(w1, carry, 0)
	return wide{w0, w1, w2 + carry}
}

func (w wide) big() *big.Int {
	b := make([]byte, 0, 24)
	for _, word := range slices.Backward(w[:]) {
		b = binary.BigEndian.AppendUint64(b, word)
	}
	return new(big.Int).SetBytes(b)
}
