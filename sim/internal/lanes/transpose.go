package lanes

import (
	"math/bits"
	"unsafe"
)

// Unpack appends to values the number that consecutive planes spell, lowest bit
// first, in each lane of the mask.
func (m *Machine) Unpack(values []uint64, planes []Plane, mask *Vector) []uint64 {
	first := len(values)
	values = append(values, make([]uint64, mask.Count())...)
	block := (*[8]Vector)(m.planes[unpacked:])
	for low := 0; low < len(planes); low += 8 {
		clear(block[copy(block[:min(8, len(planes)-low)], m.planes[planes[low]:]):])
		m.set.transposeBits(block)
		addBytes(values[first:], block, mask, 1<<low)
	}
	return values
}

// addBytes adds a multiple of each masked lane's byte of a transposed block.
func addBytes(values []uint64, block *[8]Vector, mask *Vector, times uint64) {
	next := 0
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			lane := bits.TrailingZeros64(word)
			values[next] += uint64(uint8(block[lane&7][w]>>(lane&56))) * times
			next++
		}
	}
}

// words returns the memory of the 64 planes from first on, as a word for each lane.
func (m *Machine) words(first Plane) *[Width]uint64 {
	return (*[Width]uint64)(unsafe.Pointer((*[64]Vector)(m.planes[first:])))
}

// WordProgram is a program from the bits of one word to those of another. It draws nothing.
type WordProgram struct {
	*Program
	In, Out           Plane // each the first of 64
	InBytes, OutBytes int   // how many low bytes matter
}

// Map replaces each word by what a program makes of it.
func (m *Machine) Map(p *WordProgram, words []uint64) {
	const run = NarrowWidth / 64 // the slots of a narrow machine come in runs of this many
	for in, out := m.words(p.In), m.words(p.Out); len(words) > 0; {
		m.Narrow(len(words) <= 3*NarrowWidth)
		block := words[:min(len(words), Width)]
		if m.set == m.wide {
			copy(in[:], block)
		} else {
			block = words[:min(len(words), NarrowWidth)]
			for i, word := range block {
				in[(uint(i)/run*vectorWords+uint(i)%run)%Width] = word
			}
		}
		m.wordsToPlanes(p.In, p.InBytes)
		m.Run(p.Program)
		m.planesToWords(p.Out, p.OutBytes)
		if words = words[len(block):]; m.set == m.wide {
			copy(block, out[:])
			continue
		}
		for i := range block {
			block[i] = out[(uint(i)/run*vectorWords+uint(i)%run)%Width]
		}
	}
}

// slotOf is the place of a lane in words.
func slotOf(lane int) int { return lane&63*vectorWords + lane>>6&(vectorWords-1) }

// laneAt is the inverse of slotOf.
func laneAt(slot int) int { return slot%vectorWords*64 + slot/vectorWords }

// planesToWords transposes the 64 planes from first on, in place, into a word for
// each lane. Only the given number of low bytes of each word is meaningful.
func (m *Machine) planesToWords(first Plane, bytes int) {
	m.transposeLowBytes(first, bytes)
	m.set.transposeBytes((*[64]Vector)(m.planes[first:]))
}

// wordsToPlanes undoes planesToWords.
func (m *Machine) wordsToPlanes(first Plane, bytes int) {
	m.set.transposeBytes((*[64]Vector)(m.planes[first:]))
	m.transposeLowBytes(first, bytes)
}

func (m *Machine) transposeLowBytes(first Plane, bytes int) {
	for i := range Plane(bytes) {
		m.set.transposeBits((*[8]Vector)(m.planes[first+8*i:]))
	}
}

func transposeBitsPortable(block *[8]Vector) {
	transposeEight(block[:], 1, [3]uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f})
}

func transposeBytesPortable(block *[64]Vector) {
	for i := range 8 {
		transposeEight(block[i:], 8, [3]uint64{0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff})
	}
}

// transposeEight transposes the 8 by 8 matrices of unit-bit fields held in every
// unit-th vector, by swapping ever larger blocks across the diagonal.
func transposeEight(vectors []Vector, unit int, masks [3]uint64) {
	for stage, mask := range masks {
		shift := uint(unit<<stage) & 63
		for i := range 8 {
			if i>>stage&1 != 0 {
				continue
			}
			low, high := &vectors[i*unit], &vectors[i*unit+int(shift)]
			for w := range low {
				differ := (low[w]>>shift ^ high[w]) & mask
				high[w] ^= differ
				low[w] ^= differ << shift
			}
		}
	}
}
