package lanes

import "math/bits"

// lowRankBits of a rank are counted down at every row, and the rest once in
// 2^lowRankBits rows, in which the low bits can borrow at most once.
const lowRankBits = 3

// Rank allots the planes for a rank among the rows.
func (l *Layout) Rank() []Plane {
	return l.Planes(max(lowRankBits, bits.Len(uint(l.rows-1))))
}

// Pick sets, in each active lane of chosen, the one row that has rank candidates
// above it and is a candidate itself, and clears the rest. It overwrites the
// active lanes' rank, which must come from [Layout.Rank].
func (m *Machine) Pick(chosen, candidates Column, rank []Plane, active Plane) {
	m.set.pick(m, chosen, candidates, rank, active)
}

func pickPortable(m *Machine, chosen, candidates Column, rank []Plane, active Plane) {
	rows := m.layout.rows
	for w := range vectorWords {
		strip, i := w/segmentWords, w%segmentWords
		from, to := m.strip(candidates, 0, strip), m.strip(chosen, 0, strip)
		r0, r1, r2 := m.planes[rank[0]][w], m.planes[rank[1]][w], m.planes[rank[2]][w]
		var borrow uint64
		for first := 0; first < rows; first += 1 << lowRankBits {
			highIsZero := m.planes[active][w]
			borrow &= highIsZero
			for _, plane := range rank[lowRankBits:] {
				high := &m.planes[plane][w]
				*high ^= borrow
				borrow &= *high
				highIsZero &^= *high
			}
			borrow = 0
			for row := first; row < min(rows, first+1<<lowRankBits); row++ {
				b := from[row][i]
				r0 ^= b
				b &= r0
				r1 ^= b
				b &= r1
				r2 ^= b
				b &= r2
				borrow |= b
				to[row][i] = b & highIsZero
			}
		}
	}
}

// strip returns as many segments of a strip as the column has rows, from the given row on.
func (m *Machine) strip(column Column, row, strip int) []segment {
	return m.segments[m.layout.cell(column, row)+strip*m.layout.height():][:m.layout.rows]
}
