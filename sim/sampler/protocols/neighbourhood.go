package protocols

import (
	"encoding/binary"
	"maps"
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// maxLinks bounds the entries of all the neighbourhoods of a setup, and so the time and memory of compiling it.
const maxLinks = 1 << 25

// neighbourhood names the processes around those of one degree, its members, so that one circuit serves them all.
// A slot holds a process for each member, such as its second neighbour. Slot 0 is the member itself.
type neighbourhood struct {
	*batchLayout
	rows   [][]int32      // by slot and member
	slots  map[string]int // by their rows
	beyond map[[2]int]int // by slot and port
}

func (b *batchLayout) newNeighbourhood(members []int32) *neighbourhood {
	return &neighbourhood{b, [][]int32{members}, map[string]int{rowsKey(members): 0}, map[[2]int]int{}}
}

// degreeClasses returns the processes of each degree.
func degreeClasses(s *network.System) (classes [][]int32) {
	byDegree := map[int][]int32{}
	for j := range s.N {
		byDegree[s.Graph.Degree(j)] = append(byDegree[s.Graph.Degree(j)], int32(j))
	}
	for _, degree := range slices.Sorted(maps.Keys(byDegree)) {
		classes = append(classes, byDegree[degree])
	}
	return classes
}

// graphProgram runs at every process of a graph. It has a part for each degree.
type graphProgram []*lanes.Linked

// compileAtProcesses calls build with a new circuit for each degree.
func (b *batchLayout) compileAtProcesses(build func(g *gateBuilder)) (p graphProgram) {
	for _, members := range degreeClasses(b.System) {
		g := b.gatesAtRow()
		g.near = b.newNeighbourhood(members)
		if build(g); b.unfit {
			return nil
		}
		p = append(p, g.c.CompileLinked(g.near.rows))
	}
	return p
}

func (p graphProgram) run(m *lanes.Machine) {
	for _, part := range p {
		m.RunLinked(part, 0, part.Runs())
	}
}

func (p graphProgram) cost() (cost int) {
	for _, part := range p {
		cost += part.Cost()
	}
	return cost
}

func rowsKey(rows []int32) string {
	key := make([]byte, 0, 4*len(rows))
	for _, row := range rows {
		key = binary.LittleEndian.AppendUint32(key, uint32(row))
	}
	return string(key)
}

// slot returns the slot that holds row(i) for member i.
func (n *neighbourhood) slot(row func(member int) int) int {
	rows := make([]int32, len(n.rows[0]))
	if n.links += len(rows); n.links > maxLinks {
		n.unfit = true
		return 0
	}
	for i := range rows {
		rows[i] = int32(row(i))
	}
	key := rowsKey(rows)
	if _, known := n.slots[key]; !known {
		n.slots[key], n.rows = len(n.rows), append(n.rows, rows)
	}
	return n.slots[key]
}

// shifted returns the slot of the process some places to the right round the ring.
func (n *neighbourhood) shifted(places int) int {
	if places == 0 {
		return 0
	}
	return n.slot(func(i int) int { return n.System.Neighbour(int(n.rows[0][i]), places) })
}

// through returns the slot of the neighbour at a port. A process that has no such port stands in for it.
func (n *neighbourhood) through(slot, port int) int {
	key := [2]int{slot, port}
	if _, known := n.beyond[key]; !known {
		n.beyond[key] = n.slot(func(i int) int { return n.System.Through(int(n.rows[slot][i]), int64(port)) })
	}
	return n.beyond[key]
}

// most returns the greatest value among the processes of a slot.
func (n *neighbourhood) most(slot int, value func(j int) int64) int64 {
	most := value(int(n.rows[slot][0]))
	for _, j := range n.rows[slot] {
		most = max(most, value(int(j)))
	}
	return most
}

func (n *neighbourhood) degree(j int) int64 { return int64(n.System.Graph.Degree(j)) }

// highest returns the highest value that a variable can have in a slot.
func (n *neighbourhood) highest(variable, slot int) int64 {
	v := n.System.Vars[variable]
	if v.DomainOf == nil {
		return v.Bounds().Hi
	}
	return n.most(slot, func(j int) int64 { return v.Domain(j).Bounds().Hi })
}

// distinct reports whether some slots hold different processes for every member.
func (n *neighbourhood) distinct(slots []int) bool {
	rows := make([]int32, len(slots))
	for member := range n.rows[0] {
		for i, slot := range slots {
			rows[i] = n.rows[slot][member]
		}
		if slices.Sort(rows); len(slices.Compact(rows)) < len(slots) {
			return false
		}
	}
	return true
}

// bySlot returns a number that depends on a slot's process alone.
func (g *gateBuilder) bySlot(slot int, value func(j int) int64) lanes.Word {
	return g.byMember(func(i int) int64 { return value(int(g.near.rows[slot][i])) })
}

// byMember returns a number that depends on the member alone. A bit that differs between members is read through
// a slot of its own, from a column that has zeros in row 0 and ones in row 1.
func (g *gateBuilder) byMember(value func(member int) int64) lanes.Word {
	values := make([]int64, len(g.near.rows[0]))
	var differing int64
	for i := range values {
		values[i] = value(i)
		differing |= values[i] ^ values[0]
	}
	return lanes.NewWord(slices.Min(values), slices.Max(values), func(bit int) lanes.Bit {
		if differing>>bit&1 == 0 {
			return lanes.Bit(values[0] >> bit & 1)
		}
		return g.at(g.truths, g.near.slot(func(i int) int { return int(values[i] >> bit & 1) }))
	})
}
