package lanes

import "math/bits"

// A word of a plane can hold one ring, cut into 64 arcs. Each arc runs down the rows of its lane.

// PutWord sets one word of a row, which may be beyond an end.
func (m *Machine) PutWord(column Column, row, word int, value uint64) {
	m.segment(column, row, word/segmentWords)[word%segmentWords] = value
}

// MoveWord copies one word of every row of a column to another.
func (m *Machine) MoveWord(column Column, to, from int) {
	for row := range m.layout.rows {
		m.PutWord(column, row, to, m.segment(column, row, from/segmentWords)[from%segmentWords])
	}
}

// CopyRows is [Machine.Copy] without the rows beyond the ends.
func (m *Machine) CopyRows(to, from Column) {
	for strip := range strips {
		if copy(m.strip(to, 0, strip), m.strip(from, 0, strip)); m.set != m.wide {
			return
		}
	}
}

// WrapArcs is [Machine.Wrap] for arcs: the rows before and after each become copies from the arcs beside it. Only
// the arcs set in long have the last row, and none may be shorter than before or after.
func (m *Machine) WrapArcs(column Column, before, after int, long uint64) {
	rows, height := m.layout.rows, m.layout.height()
	for strip := range strips {
		first := m.layout.cell(column, 0) + strip*height
		for row := first - before; row < first; row++ {
			to, ofLong, ofShort := &m.segments[row], &m.segments[row+rows], &m.segments[row+rows-1]
			for w := range to {
				to[w] = bits.RotateLeft64(ofLong[w]&long|ofShort[w]&^long, 1)
			}
		}
		for row := first; row < first+after; row++ {
			from, ofLong, ofShort := &m.segments[row], &m.segments[row+rows], &m.segments[row+rows-1]
			for w := range from {
				ofLong[w] = bits.RotateLeft64(from[w], -1)
				ofShort[w] = ofShort[w]&long | ofLong[w]&^long
			}
		}
	}
}

// AddCounts adds the number of lanes that are set in each word, shifted left, to that word's count.
func (v *Vector) AddCounts(counts *[vectorWords]uint64, shift int) {
	for w := range v {
		counts[w] += uint64(bits.OnesCount64(v[w])) << (uint(shift) % 64)
	}
}

// ReadLane gives each row the number that some columns spell in a lane, lowest bit first.
func (m *Machine) ReadLane(rows []uint64, columns []Column, lane int) {
	clear(rows)
	word, bit := uint(lane)/64%segmentWords, uint(lane)%64
	for i, column := range columns {
		cells := m.strip(column, 0, lane/64/segmentWords)[:len(rows)]
		for row := range cells {
			rows[row] |= cells[row][word] >> bit & 1 << (uint(i) % 64)
		}
	}
}
