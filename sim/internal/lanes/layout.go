package lanes

// Plane names one bit of every lane.
type Plane uint32

// Column names one plane for each row.
type Column uint32

// The planes that every layout begins with.
const (
	Zeros Plane = iota // never written
	Ones               // never written
	discard
	generator // the four words of xoshiro256++, for 32 streams
	unpacked  = generator + 4
	reserved  = unpacked + 8
)

// Layout allots the memory of a machine.
type Layout struct {
	rows, margin int
	planes       Plane
	columns      Column
	scratch      []Plane // shared by all programs
	nodes        int     // of all circuits
}

// MaxGates bounds the two-input gates of a layout's circuits, and so the time and memory of compiling them.
const MaxGates = 2_000_000

// Overfull reports whether the circuits have passed [MaxGates]. Their programs are then empty.
func (l *Layout) Overfull() bool { return l.nodes > MaxGates }

// NewLayout returns a layout whose columns have the given rows, and may be read
// up to reach rows beyond either end.
func NewLayout(rows, reach int) *Layout {
	return &Layout{rows: rows, margin: reach + tapWidth, planes: reserved}
}

// Plane allots a plane.
func (l *Layout) Plane() Plane {
	l.planes++
	return l.planes - 1
}

// Planes allots consecutive planes.
func (l *Layout) Planes(count int) []Plane {
	planes := make([]Plane, count)
	for i := range planes {
		planes[i] = l.Plane()
	}
	return planes
}

// Column allots a column.
func (l *Layout) Column() Column {
	l.columns++
	return l.columns - 1
}

// Columns allots several columns.
func (l *Layout) Columns(count int) []Column {
	columns := make([]Column, count)
	for i := range columns {
		columns[i] = l.Column()
	}
	return columns
}

// Bytes is the memory of one machine. Offsets are 32 bits wide, so it must stay under 4 GiB.
func (l *Layout) Bytes() int64 {
	return (int64(l.planes) + int64(l.columns)*int64(l.height())) * vectorBytes
}

// height is the number of rows with their margins. It is odd, so that strips
// start in different cache sets.
func (l *Layout) height() int { return (l.rows + 2*l.margin) | 1 }

// cell is the index of a row's first segment. A column is stored as four strips
// of 512 lanes, each with all its rows together, so that a walk down the rows
// needs only a quarter of the column in the cache.
func (l *Layout) cell(column Column, row int) int {
	return int(column)*strips*l.height() + l.margin + row
}
