package lanes

import (
	"maps"
	"slices"
)

// Cell is a column's row at some distance below a chosen row.
type Cell struct {
	Column Column
	Offset int
}

// Exchange moves bits between planes and the cells around one chosen row in each lane.
type Exchange struct {
	taps []tap
	rows int
}

// tapWidth is the number of neighbouring rows that one walk down a column serves.
const tapWidth = 3

// tap is one walk down a column. All fields are offsets in bytes.
type tap struct {
	column      uint32
	flip, fetch port
}

// port joins planes to the cells at tapWidth rising offsets.
type port struct {
	shift  int32 // minus the lowest offset
	planes [tapWidth]uint32
}

// NewExchange plans to flip cells where their planes in flips are set, and then
// to copy cells into their planes in fetches.
func (l *Layout) NewExchange(flips, fetches map[Cell]Plane) *Exchange {
	e := &Exchange{rows: l.rows}
	flipPorts, fetchPorts := ports(flips, Zeros), ports(fetches, discard)
	for column := range l.columns {
		flip, fetch := flipPorts[column], fetchPorts[column]
		// The last flip shares its walk with the first fetch.
		firstFetch := max(0, len(flip)-1)
		for i := range max(len(flip), firstFetch+len(fetch)) {
			t := tap{uint32(l.cell(column, 0) * segmentBytes), idlePort(0, Zeros), idlePort(0, discard)}
			if i < len(flip) {
				t.flip = flip[i]
			}
			if i >= firstFetch && len(fetch) > 0 {
				t.fetch = fetch[i-firstFetch]
			}
			e.taps = append(e.taps, t)
		}
	}
	return e
}

// Cost estimates one exchange, in the units of [Program.Cost].
func (e *Exchange) Cost() int { return len(e.taps) * strips * (3*e.rows + 4) }

// Exchange flips the cells around the row set in writer, and fetches those around
// the row set in reader. Each has at most one row set in a lane, and must be
// wrapped as far as the offsets reach: row j is the cell at offset d where row j-d is set.
func (m *Machine) Exchange(e *Exchange, writer, reader Column) {
	if len(e.taps) > 0 {
		m.set.exchange(m, e.taps, writer, reader)
	}
}

// ports groups the cells of each column into runs of tapWidth offsets. Offsets without a cell get the idle plane.
func ports(cells map[Cell]Plane, idle Plane) map[Column][]port {
	byOffset := slices.SortedFunc(maps.Keys(cells), func(a, b Cell) int { return a.Offset - b.Offset })
	byColumn := map[Column][]port{}
	for _, cell := range byOffset {
		list := byColumn[cell.Column]
		if len(list) == 0 || cell.Offset >= list[len(list)-1].lowest()+tapWidth {
			list = append(list, idlePort(cell.Offset, idle))
		}
		last := &list[len(list)-1]
		last.planes[cell.Offset-last.lowest()] = cells[cell].offset()
		byColumn[cell.Column] = list
	}
	return byColumn
}

func idlePort(lowest int, idle Plane) port {
	return port{int32(-lowest * segmentBytes), [tapWidth]uint32{idle.offset(), idle.offset(), idle.offset()}}
}

func (p port) lowest() int { return int(-p.shift / segmentBytes) }

func (p Plane) offset() uint32 { return uint32(p) * vectorBytes }

func exchangePortable(m *Machine, taps []tap, writer, reader Column) {
	rows := m.layout.rows
	for strip := range strips {
		for _, t := range taps {
			cells := m.segments[int(t.column/segmentBytes)+strip*m.layout.height():][:rows]
			for d := range tapWidth {
				if offset := t.flip.planes[d]; offset != Zeros.offset() {
					flipRows(cells, m.strip(writer, -t.flip.lowest()-d, strip),
						m.planes[offset/vectorBytes].segment(strip))
				}
			}
			for d := range tapWidth {
				if offset := t.fetch.planes[d]; offset != discard.offset() {
					fetchRows(cells, m.strip(reader, -t.fetch.lowest()-d, strip),
						m.planes[offset/vectorBytes].segment(strip))
				}
			}
		}
	}
}

// flipRows inverts, in the lanes set in flip, the cell of the chosen row.
func flipRows(cells, chosen []segment, flip *segment) {
	for i := 0; i < segmentWords; i += 4 {
		f0, f1, f2, f3 := flip[i], flip[i+1], flip[i+2], flip[i+3]
		for row := range chosen[:len(cells)] {
			x, s := (*[4]uint64)(cells[row][i:]), (*[4]uint64)(chosen[row][i:])
			x[0], x[1], x[2], x[3] = x[0]^s[0]&f0, x[1]^s[1]&f1, x[2]^s[2]&f2, x[3]^s[3]&f3
		}
	}
}

// fetchRows copies the cell of each lane's chosen row. At most one row is chosen, so an exclusive or gathers it.
func fetchRows(cells, chosen []segment, to *segment) {
	for i := 0; i < segmentWords; i += 4 {
		var a0, a1, a2, a3 uint64
		for row := range chosen[:len(cells)] {
			x, s := (*[4]uint64)(cells[row][i:]), (*[4]uint64)(chosen[row][i:])
			a0, a1, a2, a3 = a0^x[0]&s[0], a1^x[1]&s[1], a2^x[2]&s[2], a3^x[3]&s[3]
		}
		to[i], to[i+1], to[i+2], to[i+3] = a0, a1, a2, a3
	}
}
