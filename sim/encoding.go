package sim

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
)

var errNotTally = errors.New("not the encoding of a tally")

// MarshalText encodes the tally as docs/format.md specifies. Two tallies of the
// same trials have the same text.
func (t Tally) MarshalText() ([]byte, error) {
	var raw []byte
	for _, part := range t.parts() {
		for _, number := range part.numbers() {
			raw = binary.AppendUvarint(raw, number)
		}
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

// numbers lists the number of bins in use, then for each the empty bins before it
// and its count, then the extremes and sums of the large times if there are any.
func (h *Histogram) numbers() []uint64 {
	numbers, next := []uint64{0}, 0
	for i, count := range h.counts {
		if count > 0 {
			numbers = append(numbers, uint64(h.first+i-next), count)
			numbers[0]++
			next = h.first + i + 1
		}
	}
	if next > ExactBelow {
		numbers = slices.Concat(numbers, []uint64{h.large.min, h.large.max}, h.large.sum[:], h.large.squares[:])
	}
	return numbers
}

// UnmarshalText replaces the tally by the one that [Tally.MarshalText] encoded.
func (t *Tally) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return errNotTally
	}
	d := decoder{rest: raw}
	var tally Tally
	for _, part := range tally.parts() {
		d.histogram(part)
	}
	if d.failed || len(d.rest) > 0 {
		return errNotTally
	}
	*t = tally
	return nil
}

// decoder reads the integers of an encoded tally in order.
type decoder struct {
	rest   []byte
	trials uint64
	failed bool
}

// number reads an integer that must lie between low and high.
func (d *decoder) number(low, high uint64) uint64 {
	number, size := binary.Uvarint(d.rest)
	if d.failed || size <= 0 || number < low || number > high {
		d.failed = true
		return low
	}
	d.rest = d.rest[size:]
	return number
}

func (d *decoder) histogram(h *Histogram) {
	firstLarge, next := 0, 0
	for range d.number(0, binLimit) {
		index := next + int(d.number(0, binLimit))
		count := d.number(1, math.MaxUint64)
		var overflow uint64
		d.trials, overflow = bits.Add64(d.trials, count, 0)
		if d.failed = d.failed || overflow > 0 || index >= binLimit; d.failed {
			return
		}
		h.cover(index, index+1)
		h.counts[index-h.first] = count
		if index >= ExactBelow && firstLarge == 0 {
			firstLarge = index
		}
		next = index + 1
	}
	if firstLarge == 0 {
		return
	}
	h.large.min = d.number(binEnds(firstLarge))
	low, high := binEnds(next - 1)
	h.large.max = d.number(max(low, h.large.min), high)
	for _, sum := range []*wide{&h.large.sum, &h.large.squares} {
		for i := range sum {
			sum[i] = d.number(0, math.MaxUint64)
		}
	}
}
