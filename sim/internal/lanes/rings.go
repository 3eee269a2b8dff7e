package lanes

import (
	"encoding/binary"
	"slices"
)

// Rings stores each lane's rows as a ring of records in ordinary memory, with a list of some of the rows. A window
// is the run of records around one row. Rings picks a random row from each list, and moves its window into planes
// and back, at a cost that does not depend on the number of rows.
type Rings struct {
	shape   *RingShape
	machine *Machine
	// records holds each lane's ring and then its first bytes again, so that a window never wraps.
	records []byte
	// entries holds the lists: a row for each rank, with a window's place in records for each lane.
	entries       []uint32
	live          []cursor      // by rising slot
	index         [Width]uint16 // of each lane in live
	toReplacement [256]uint32   // by a window's first byte: the distance to its replacement, modulo 2^32

	nearEnds [Width]entry
	changed  [Width]uint16

	ringBytes, overlap, stride uint32
}

// entry is a window's place in records, with the index in entries at which it is listed.
type entry struct{ window, place uint32 }

// cursor is one lane's list and the entry picked from it.
type cursor struct {
	entry
	inner  uint32 // the ring's first window that is clear of the repeated bytes
	length uint16
	slot   uint16
}

// entryRow has a spare cache line, so that a lane's entries do not share cache sets.
const entryRow = Width + 16

// lookAhead is how many cursors past the last the assembly may read.
const lookAhead = 6

// NewRings returns empty rings that work with a machine's planes.
func (m *Machine) NewRings(shape *RingShape) *Rings {
	r := &Rings{
		shape: shape, machine: m, live: make([]cursor, 0, Width+lookAhead),
		records: onHugePages[byte](Width * shape.stride()), entries: onHugePages[uint32]((shape.rows + 1) * entryRow),
		ringBytes: uint32(shape.ringBytes()), overlap: uint32(8 * shape.Words()), stride: uint32(shape.stride()),
	}
	for first := range r.toReplacement {
		if neighbour := first % (1 << shape.replacementBits); 0 < neighbour && neighbour <= len(shape.neighbours) {
			r.toReplacement[first] = uint32(shape.neighbours[neighbour-1] * shape.recordBytes)
		}
	}
	return r
}

// Load copies the rings of the fresh lanes from the machine's columns, and lists
// the rows that are set in the shape's key. The other lanes in live keep theirs.
func (r *Rings) Load(fresh, live *Vector) {
	older := live.AndNot(fresh)
	r.Keep(&older)
	kept := len(r.live)
	for slot := range Width {
		if ring := uint32(slot) * r.stride; fresh.Has(laneAt(slot)) {
			r.live = append(r.live, cursor{entry: entry{window: ring}, inner: ring + r.overlap, slot: uint16(slot)})
			r.entries[slot] = ring // what an empty list gives
		}
	}
	for row := 0; row < r.shape.rows; row += len(r.shape.loadRecord) {
		r.loadRows(r.live[kept:], row)
	}
	for _, c := range r.live[kept:] {
		r.mirror(c.window, c.window)
	}
	slices.SortFunc(r.live, func(a, b cursor) int { return int(a.slot) - int(b.slot) })
	r.Keep(live)
	r.list(fresh)
	// A round trip that changes nothing picks the first windows.
	for i := range r.live {
		c := &r.live[i]
		c.place = r.spare(c)
		r.entries[c.place] = c.window
	}
	r.machine.set.fetchWindows(r, r.words())
	r.putAndFetch()
}

// loadRows copies as many records as fit a word, and at least one.
func (r *Rings) loadRows(fresh []cursor, first int) {
	s, m := r.shape, r.machine
	programs := s.loadRecord[:min(len(s.loadRecord), s.rows-first)]
	for i, program := range programs {
		m.RunRows(program, first+i, first+i+1)
	}
	for w, bytes := 0, len(programs)*s.recordBytes; 8*w < bytes; w++ {
		m.planesToWords(s.window[64*w], min(8, bytes-8*w))
		words, records := m.words(s.window[64*w]), r.records[first*s.recordBytes+8*w:]
		for _, c := range fresh {
			binary.LittleEndian.PutUint64(records[c.window:], words[c.slot%Width])
		}
	}
}

// list fills the lists of the fresh lanes, whose windows are at their rings' starts.
func (r *Rings) list(fresh *Vector) {
	s := r.shape
	for row := range s.rows {
		key, window := r.machine.Row(s.key, row), uint32((row+s.lowest+s.rows)%s.rows*s.recordBytes)
		listed := key.And(fresh)
		for _, lane := range r.lanesOf(&listed) {
			c := &r.live[r.index[lane]]
			r.entries[c.end()] = c.window + window
			c.length++
		}
	}
}

// end is the place after the last of a list.
func (c *cursor) end() int { return int(c.length)*entryRow + int(c.slot) }

// spare is a place that is on no list.
func (r *Rings) spare(c *cursor) uint32 { return uint32(r.shape.rows)*entryRow + uint32(c.slot) }

// Live is the number of lanes whose rings are kept. The time of a step grows with it.
func (r *Rings) Live() int { return len(r.live) }

// Keep forgets the rings of all but some lanes.
func (r *Rings) Keep(these *Vector) {
	r.live = slices.DeleteFunc(r.live, func(c cursor) bool { return !these.Has(laneAt(int(c.slot))) })
	for i, c := range r.live {
		r.index[laneAt(int(c.slot))] = uint16(i)
	}
}

// Open puts the picked windows in the shape's planes. They have waited there as words,
// so nothing else may write those planes after [Rings.Close].
func (r *Rings) Open() {
	s := r.shape
	for w := range s.Words() {
		r.machine.wordsToPlanes(s.window[64*w], min(8, s.windowBytes-8*w))
	}
}

// Close copies the windows back, changes the lists as [RingShape.Relist] asked, and picks anew.
func (r *Rings) Close() {
	s, m := r.shape, r.machine
	for w := range s.Words() {
		m.planesToWords(s.window[64*w], min(8, s.windowBytes-8*w))
	}
	for _, lane := range r.lanesOf(m.At(s.drop)) {
		c := &r.live[r.index[lane]]
		c.length--
		r.entries[c.place], c.place = r.entries[c.end()], r.spare(c)
	}
	for i, added := range s.added {
		for _, lane := range r.lanesOf(m.At(added)) {
			c := &r.live[r.index[lane]]
			r.entries[c.end()] = r.wrapped(c.inner-r.overlap, c.window+r.toReplacement[i+1])
			c.length++
		}
	}
	r.putAndFetch()
}

// lanesOf lists the lanes that are set, so that the cache misses of a loop over them overlap.
func (r *Rings) lanesOf(v *Vector) []uint16 {
	lanes := r.changed[:0]
	for lane := range v.All {
		lanes = append(lanes, uint16(lane))
	}
	return lanes
}

// Has reports whether a lane's record has a column's bit set.
func (r *Rings) Has(column Column, row, lane int) bool {
	bit := r.shape.bit(column)
	return r.records[slotOf(lane)*int(r.stride)+row*r.shape.recordBytes+bit/8]>>(bit%8)&1 != 0
}

func (r *Rings) words() *[Width]uint64 { return r.machine.words(r.shape.window[0]) }
