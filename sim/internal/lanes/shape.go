package lanes

import (
	"maps"
	"math/bits"
	"slices"
)

// RingShape is the form of the records of [Rings]. A record is the state of one row.
//
// Its first bits, which only a window's first record uses, name the neighbour that replaces the picked row on the
// list, counting from 1. The next bit says that the row is on the list, and the rest are its columns.
type RingShape struct {
	rows            int
	key             Column // a row belongs on the list where this is set
	columns         []Column
	neighbours      []int // the other offsets at which the key may change
	replacementBits int
	recordBytes     int
	lowest          int // the offset of a window's first record
	windowBytes     int

	window []Plane // 64 for each word of a window
	random Plane   // the first of 64
	drop   Plane   // the picked row leaves the list, and has no replacement
	added  []Plane // for each neighbour, where it joins the list at the end

	drawWords  *Program
	loadRecord []*Program // into each place of a word that holds whole records
}

// wordPlanes is the planes allotted to a word. The spare one keeps a window's words out of the same cache set.
const wordPlanes = 64 + 1

// NewRingShape returns the shape whose window holds the given cells and the key
// at offset 0, or nil where the rows are too few for it. It takes no planes until [RingShape.Allot].
func (l *Layout) NewRingShape(key Column, cells []Cell) *RingShape {
	s := &RingShape{rows: l.rows, key: key}
	columns, neighbours, highest := map[Column]bool{key: true}, map[int]bool{}, 0
	for _, cell := range cells {
		columns[cell.Column] = true
		s.lowest, highest = min(s.lowest, cell.Offset), max(highest, cell.Offset)
		if cell.Column == key && cell.Offset != 0 {
			neighbours[cell.Offset] = true
		}
	}
	s.columns, s.neighbours = slices.Sorted(maps.Keys(columns)), slices.Sorted(maps.Keys(neighbours))
	s.replacementBits = bits.Len(uint(len(s.neighbours)))
	s.recordBytes = (s.replacementBits+len(s.columns))/8 + 1
	s.windowBytes = (highest - s.lowest + 1) * s.recordBytes
	if s.ringBytes() < 2*8*s.Words() || s.replacementBits > 8 {
		return nil
	}
	return s
}

// Words is the size of a window in 64-bit words.
func (s *RingShape) Words() int { return (s.windowBytes + 7) / 8 }

// Cost estimates one Open and Close with so many live lanes, in the units of [Program.Cost].
func (s *RingShape) Cost(live int) int {
	const nearAnEnd = 30 // the extra for a window there
	return 700 + 1500*s.Words() + live*(5+5*s.Words()+nearAnEnd*2*8*s.Words()/s.ringBytes())
}

// Bytes is the memory of one [Rings]. It must stay under 4 GiB, and the rows under 2^16.
func (s *RingShape) Bytes() int64 { return Width*int64(s.stride()) + 4*entryRow*int64(s.rows+1) }

// LoadCost estimates [Rings.Load] with half the lanes fresh, in the units of [Program.Cost].
func (s *RingShape) LoadCost() int { return s.rows * s.recordBytes * 700 }

func (s *RingShape) ringBytes() int { return s.rows * s.recordBytes }

// stride is an odd number of cache lines, so that lanes do not share cache sets.
func (s *RingShape) stride() int { return ((s.ringBytes()+8*s.Words()+63)/64 | 1) * 64 }

func (s *RingShape) bit(column Column) int {
	index, _ := slices.BinarySearch(s.columns, column)
	return s.replacementBits + 1 + index
}

// Allot takes the shape's planes from the layout.
func (s *RingShape) Allot(l *Layout) {
	for range s.Words() {
		s.window = append(s.window, l.Planes(wordPlanes)[:64]...)
	}
	s.drop, s.added = l.Plane(), l.Planes(len(s.neighbours))
	c, words := l.NewCircuit(), l.Planes(64)
	for _, plane := range words {
		c.Store(plane, c.Random())
	}
	s.random, s.drawWords = words[0], c.Compile()

	for place := range max(1, 8/s.recordBytes) {
		c, record := l.NewCircuit(), s.window[8*s.recordBytes*place:]
		for _, column := range s.columns {
			c.Store(record[s.bit(column)], c.LoadCell(Cell{Column: column}))
		}
		c.Store(record[s.replacementBits], c.LoadCell(Cell{Column: s.key}))
		s.loadRecord = append(s.loadRecord, c.Compile())
	}
}

// Plane returns the plane that holds a cell between [Rings.Open] and [Rings.Close].
func (s *RingShape) Plane(cell Cell) Plane { return s.plane(cell.Offset, s.bit(cell.Column)) }

func (s *RingShape) plane(offset, bit int) Plane {
	return s.window[8*s.recordBytes*(offset-s.lowest)+bit]
}

// Relist adds the gates that keep the lists of the active lanes, given the cells'
// new values. Every row whose key is set is listed. A neighbour whose key is
// cleared stays listed until it is picked.
func (s *RingShape) Relist(c *Circuit, active Bit, after func(Cell) Bit) {
	leaves, replacement := c.And(active, after(Cell{Column: s.key}).Not()), Constant(0)
	onList := s.plane(0, s.replacementBits)
	c.Store(onList, c.And(c.Load(onList), leaves.Not()))
	for i, offset := range s.neighbours {
		onList := s.plane(offset, s.replacementBits)
		joins := c.And(active, after(Cell{s.key, offset}), c.Load(onList).Not())
		c.Store(onList, c.Or(c.Load(onList), joins))
		c.Store(s.added[i], c.And(joins, leaves.Not()))
		replacement = c.Select(c.And(joins, leaves), Constant(int64(i+1)), replacement)
		leaves = c.And(leaves, joins.Not())
	}
	c.StoreWord(s.window[:s.replacementBits], replacement)
	c.Store(s.drop, leaves)
}
