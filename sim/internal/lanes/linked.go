package lanes

// Linked is a program whose cells are at rows that a table gives, and not at fixed distances. The Offset of each of
// its cells is a slot: a column of that table. It runs once for each row of the table.
type Linked struct {
	program     Program
	table       []uint32 // rows, in bytes from the first; the slots of one run are together
	runs, width int
}

const linkBytes = 4 // of an entry of the table

// StoreCell sets a cell, which a circuit may do once.
func (c *Circuit) StoreCell(cell Cell, value Bit) { c.store(c.LoadCell(cell), value) }

// CompileLinked returns the program of a circuit whose slot s is at the row rows[s][i] in run i. In no run may a
// cell that is stored be at the same place as another cell. The circuit may not be used afterwards.
func (c *Circuit) CompileLinked(rows [][]int32) *Linked {
	l := &Linked{program: *c.Compile(), runs: len(rows[0])}
	var used []uint32 // the table leaves out the slots that no instruction needs
	places := map[uint32]uint32{}
	for i := range l.program.code {
		in := &l.program.code[i]
		switch in.kind() {
		case opLoadRow:
			in.op, in.a = in.op-opLoadRow+opLoadLinked, in.a-in.b*segmentBytes
		case opStoreRow:
			in.op, in.to = in.op-opStoreRow+opStoreLinked, in.to-in.b*segmentBytes
		case opEnd:
			in.op, in.b = opEndLinked, uint32(len(used))*linkBytes
			continue
		default:
			continue
		}
		if _, known := places[in.b]; !known {
			places[in.b], used = uint32(len(used))*linkBytes, append(used, in.b)
		}
		in.b = places[in.b]
	}
	l.width, l.table = len(used), make([]uint32, max(1, l.runs*len(used)))
	for place, slot := range used {
		for run, row := range rows[slot] {
			if row < 0 || int(row) >= c.layout.rows {
				panic("lanes: rows out of range")
			}
			l.table[run*len(used)+place] = uint32(row) * segmentBytes
		}
	}
	return l
}

// Cost is that of all the runs, as [Program.Cost].
func (l *Linked) Cost() int { return l.runs * l.program.Cost() }

// Runs is the number of rows of the table.
func (l *Linked) Runs() int { return l.runs }

// RunLinked runs a program for each row of its table from first up to end, in order.
func (m *Machine) RunLinked(l *Linked, first, end int) {
	if first < 0 || first >= end || end > l.runs {
		panic("lanes: runs out of range")
	}
	m.set.run(m, &l.program, 0, end-first, l.table[first*l.width:])
}
