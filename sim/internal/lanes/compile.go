package lanes

import "slices"

// scheduler turns chosen gates into instructions. It keeps the order in which
// the circuit was built, which leaves few values alive at a time.
type scheduler struct {
	*covering
	layout  *Layout
	code    []instruction
	home    []Plane // where each node's value is, once placed
	placed  []bool
	readers map[int][]int // of each plane input, the gates that read it
	outputs map[int][]int // of each node, the inputs that it is stored over
	free    []Plane
	scratch int // how many of the layout's scratch planes are taken
	isTemp  []bool
}

// Compile returns the circuit's program. The circuit may not be used afterwards.
func (c *Circuit) Compile() *Program {
	if c.layout.Overfull() {
		return &Program{[]instruction{{op: opEnd}}}
	}
	count := len(c.nodes)
	s := &scheduler{
		covering: c.cover(), layout: c.layout,
		home: make([]Plane, count), placed: make([]bool, count), isTemp: make([]bool, count),
		readers: map[int][]int{}, outputs: map[int][]int{},
	}
	for i, n := range c.nodes {
		if n.kind == kindFalse || n.kind == kindPlane {
			s.home[i], s.placed[i] = n.plane, true
		}
		if n.isGate() && s.uses[i] > 0 {
			for _, leaf := range s.chosen[i].inputs() {
				if c.nodes[leaf].kind == kindPlane {
					s.readers[int(leaf)] = append(s.readers[int(leaf)], i)
				}
			}
		}
	}
	for _, out := range c.outputs {
		value := out.value.node()
		s.outputs[value] = append(s.outputs[value], out.target)
	}
	// A plane that is both copied and overwritten is first moved out of the way.
	for _, out := range c.outputs {
		if old := out.target; c.nodes[old].kind == kindPlane && len(s.outputs[old]) > 0 {
			from := s.home[old]
			s.home[old], s.isTemp[old] = s.takeScratch(), true
			s.code = append(s.code, instruction{op: gateOp(projections[0]), to: s.home[old].offset(), a: from.offset()})
		}
	}
	for i, n := range c.nodes {
		if n.isGate() && s.uses[i] > 0 {
			s.place(i)
		}
	}
	for _, out := range c.outputs {
		s.place(out.value.node())
	}
	for _, out := range c.outputs {
		if value := out.value.node(); slices.Contains(s.outputs[value], out.target) {
			s.copyOut(value, out.target)
		}
	}
	addHints(s.code, c.layout.scratch)
	return &Program{append(s.code, instruction{op: opEnd})}
}

// place computes a node whose operands are inputs or placed gates.
func (s *scheduler) place(i int) {
	if s.placed[i] {
		return
	}
	s.placed[i] = true
	var in instruction
	switch n := &s.nodes[i]; n.kind {
	case kindRandom:
		in.op = opRandom
	case kindCell:
		in = instruction{op: opLoadRow, a: s.rowOffset(n.cell), b: uint32(n.cell.Offset)}
	default:
		s.placeReadersFirst(i)
		in = s.gateInstruction(s.chosen[i])
	}
	direct := slices.IndexFunc(s.outputs[i], func(target int) bool {
		return s.nodes[target].kind == kindPlane && s.overwritable(target)
	})
	if direct >= 0 {
		s.home[i] = s.nodes[s.outputs[i][direct]].plane
		s.outputs[i] = slices.Delete(s.outputs[i], direct, direct+1)
	} else {
		s.home[i], s.isTemp[i] = s.takeScratch(), true
	}
	in.to = s.home[i].offset()
	s.code = append(s.code, in)
	s.outputs[i] = slices.DeleteFunc(s.outputs[i], func(target int) bool {
		now := s.overwritable(target)
		if now {
			s.copyOut(i, target)
			s.release(i)
		}
		return now
	})
}

// overwritable reports whether the old value of an input's memory is no longer needed there.
func (s *scheduler) overwritable(input int) bool {
	return s.uses[input] == 0 || s.isTemp[input]
}

// placeReadersFirst first places the other gates that read what a gate will be stored
// over, where they are ready, so that it can be computed in place.
func (s *scheduler) placeReadersFirst(i int) {
	for _, target := range s.outputs[i] {
		for _, reader := range s.readers[target] {
			waiting := slices.ContainsFunc(s.chosen[reader].inputs(), func(leaf int32) bool {
				return s.nodes[leaf].isGate() && !s.computed(int(leaf))
			})
			if !waiting {
				s.place(reader)
			}
		}
	}
}

// computed reports whether a gate's instruction is written. No gate's home is Zeros.
func (s *scheduler) computed(gate int) bool { return s.home[gate] != Zeros }

func (s *scheduler) gateInstruction(k *cut) instruction {
	for _, leaf := range k.inputs() {
		s.place(int(leaf))
	}
	in := instruction{op: gateOp(k.table)}
	fields := [3]*uint32{&in.a, &in.b, &in.c}
	for at, leaf := range k.inputs() {
		*fields[at] = s.home[leaf].offset()
		s.release(int(leaf))
	}
	return in
}

// copyOut stores a placed node over an input.
func (s *scheduler) copyOut(value, target int) {
	in := instruction{op: gateOp(projections[0]), to: s.nodes[target].plane.offset(), a: s.home[value].offset()}
	if s.nodes[target].kind == kindCell {
		cell := s.nodes[target].cell
		in.op, in.to, in.b = opStoreRow, s.rowOffset(cell), uint32(cell.Offset)
	}
	s.code = append(s.code, in)
}

func (s *scheduler) rowOffset(cell Cell) uint32 {
	return uint32(s.layout.cell(cell.Column, cell.Offset) * segmentBytes)
}

// release ends one use of a node.
func (s *scheduler) release(i int) {
	if s.uses[i]--; s.uses[i] == 0 && s.isTemp[i] {
		s.free = append(s.free, s.home[i])
	}
}

// takeScratch returns the plane freed last, which is the likeliest to be in the cache.
func (s *scheduler) takeScratch() Plane {
	if last := len(s.free) - 1; last >= 0 {
		plane := s.free[last]
		s.free = s.free[:last]
		return plane
	}
	if s.scratch == len(s.layout.scratch) {
		s.layout.scratch = append(s.layout.scratch, s.layout.Plane())
	}
	s.scratch++
	return s.layout.scratch[s.scratch-1]
}
