package lanes

import "math/rand/v2"

// Machine is the memory and the random generator that programs run on.
type Machine struct {
	layout   *Layout
	set      *InstructionSet // in use
	wide     *InstructionSet
	planes   []Vector
	segments []segment
}

// NewMachine returns a machine with cleared memory. The layout must be complete.
func NewMachine(layout *Layout, set *InstructionSet) *Machine {
	m := &Machine{
		layout:   layout,
		set:      set,
		wide:     set,
		planes:   make([]Vector, layout.planes),
		segments: make([]segment, max(1, int(layout.columns))*strips*layout.height()),
	}
	for w := range vectorWords {
		m.planes[Ones][w] = ^uint64(0)
	}
	return m
}

// Seed keys the generator: 32 streams of xoshiro256++, one for each word of a
// plane, whose states are drawn from ChaCha8.
func (m *Machine) Seed(key [32]byte) {
	source := rand.NewChaCha8(key)
	for plane := generator; plane < generator+4; plane++ {
		for w := range vectorWords {
			m.planes[plane][w] = source.Uint64()
		}
	}
}

// Narrow lets the machine work on the first [NarrowWidth] lanes alone, which is faster, or on all again. A narrow
// machine may or may not work on the others, and it must be seeded anew before they are used.
func (m *Machine) Narrow(narrow bool) {
	if m.set = m.wide; narrow && m.wide.narrow != nil {
		m.set = m.wide.narrow
	}
}

// At returns a plane's memory.
func (m *Machine) At(plane Plane) *Vector { return &m.planes[plane] }

// Run runs a program that uses no column.
func (m *Machine) Run(p *Program) { m.RunRows(p, 0, 1) }

// RunRows runs a program at each row from first up to end, in order.
func (m *Machine) RunRows(p *Program, first, end int) {
	if first < 0 || first >= end || end > m.layout.rows {
		panic("lanes: rows out of range")
	}
	m.set.run(m, p, first, end, nil)
}

// Fill gives every lane of a row the same bit.
func (m *Machine) Fill(column Column, row int, bit bool) {
	source := Zeros
	if bit {
		source = Ones
	}
	for strip := range strips {
		*m.segment(column, row, strip) = *m.planes[source].segment(strip)
	}
}

// Has reports whether a lane of a row is set.
func (m *Machine) Has(column Column, row, lane int) bool {
	word := lane / 64
	return m.segment(column, row, word/segmentWords)[word%segmentWords]>>(lane%64)&1 != 0
}

// Put sets or clears a lane of a row.
func (m *Machine) Put(column Column, row, lane int, set bool) {
	var bit uint64
	if set {
		bit = 1
	}
	word := &m.segment(column, row, lane/64/segmentWords)[lane/64%segmentWords]
	*word = *word&^(1<<(lane%64)) | bit<<(lane%64)
}

// Copy copies a whole column.
func (m *Machine) Copy(to, from Column) {
	size := strips * m.layout.height()
	copy(m.segments[int(to)*size:][:size], m.segments[int(from)*size:])
}

// Wrap closes a column into a ring: the given numbers of rows before its first
// and after its last, at most one turn each, become copies of the other end.
func (m *Machine) Wrap(column Column, before, after int) {
	rows, height := m.layout.rows, m.layout.height()
	for strip := range strips {
		first := m.layout.cell(column, 0) + strip*height
		for row := first - before; row < first; row++ {
			m.segments[row] = m.segments[row+rows]
		}
		for row := first; row < first+after; row++ {
			m.segments[row+rows] = m.segments[row]
		}
	}
}

// Unwrap copies a row from beyond either end of a column to its place in the ring.
func (m *Machine) Unwrap(column Column, row int) {
	for strip := range strips {
		*m.segment(column, (row+m.layout.rows)%m.layout.rows, strip) = *m.segment(column, row, strip)
	}
}

// Row returns the lanes that are set at a row of a column.
func (m *Machine) Row(column Column, row int) (v Vector) {
	for strip := range strips {
		*v.segment(strip) = *m.segment(column, row, strip)
	}
	return v
}

func (m *Machine) segment(column Column, row, strip int) *segment {
	return &m.segments[m.layout.cell(column, row)+strip*m.layout.height()]
}

func (v *Vector) segment(strip int) *segment {
	return (*segment)(v[strip*segmentWords:])
}
