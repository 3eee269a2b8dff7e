package space

import "slices"

// Bounds on the search for symmetries beyond rotation.
const (
	maxSymmetrySlot = 12      // bits
	maxMaps         = 32      // each costs a pass over every state reached
	maxProofWork    = 1 << 15 // windows and outcomes compared for one candidate
)

// findSymmetries sets the group. For rules that read by offsets, rotation is proved by the form of the rules,
// and every other symmetry by trying it on every window of every process.
func (s *space) findSymmetries() {
	if s.Unreduced {
		return
	}
	if s.window.linked {
		if s.group.renamings = s.findRenamings(); s.group.renamings != nil {
			work := int64(max(s.group.renamings.work, transitionWork))
			s.MaxTransitions = s.MaxTransitions * transitionWork / work
			s.stateLimit = max(min(s.stateLimit, s.MaxStates*transitionWork/work), 1)
		}
		return
	}
	s.group.rotations = s.window.anonymous
	if s.slot > maxSymmetrySlot || len(s.identifiers()) > 0 {
		return
	}
	proof := &prover{behaviours: s.newBehaviours(), mapped: make(key, s.words)}
	members := []symmetry{s.mapValues(nil, nil)}
	for _, candidate := range s.candidates() {
		wider := closure(members, candidate)
		if len(wider) > len(members) && len(wider) <= maxMaps && proof.proves(&candidate) {
			members = wider
		}
	}
	s.group.maps = members[1:]
	s.tabulate()
}

// candidates lists the maps worth trying: shifting, reversing or swapping the
// values of one variable or of all, and reflecting the ring.
func (s *space) candidates() (list []symmetry) {
	var all []int
	var choices [][]int
	for v, variable := range s.System.Vars {
		if len(variable.Domains) == 1 && variable.Domains[0].Size() > 1 {
			all, choices = append(all, v), append(choices, []int{v})
		}
	}
	for _, permute := range []func(i, size uint64) uint64{
		func(i, size uint64) uint64 { return (i + 1) % size },
		func(i, size uint64) uint64 { return size - 1 - i },
		func(i, _ uint64) uint64 {
			if i < 2 {
				return 1 - i
			}
			return i
		},
	} {
		for _, variables := range append(choices, all) {
			list = append(list, s.mapValues(variables, permute))
		}
	}
	for _, axis := range []int{0, s.n - 1} {
		if s.turn == noMark { // the round-robin daemon has a direction
			list = append(list, symmetry{s.mapValues(nil, nil).slots, true, axis})
		}
	}
	return list
}

// mapValues returns the symmetry that permutes the indexes of the given variables' values.
func (s *space) mapValues(variables []int, permute func(i, size uint64) uint64) symmetry {
	m := symmetry{slots: make([]uint16, 1<<s.slot)}
	for bits := range m.slots {
		slot := key{uint64(bits)}
		for _, v := range variables {
			f, size := s.fields[v], uint64(s.System.Vars[v].Domains[0].Size())
			if i := get(slot, f.shift, f.width); i < size {
				flip(slot, f.shift, i^permute(i, size))
			}
		}
		m.slots[bits] = uint16(slot[0])
	}
	return m
}

// closure returns the group that a group and one more map generate, or more
// than maxMaps of its members. All reflections in it are about the first one's axis.
func closure(members []symmetry, extra symmetry) []symmetry {
	if extra.mirror && slices.ContainsFunc(members, func(m symmetry) bool { return m.mirror }) {
		return members
	}
	generators := append(slices.Clone(members[1:]), extra)
	members = slices.Clone(members)
	for i := 0; i < len(members) && len(members) <= maxMaps; i++ {
		for _, g := range generators {
			m := members[i]
			product := symmetry{make([]uint16, len(m.slots)), m.mirror != g.mirror, max(m.axis, g.axis)}
			for bits, image := range m.slots {
				product.slots[bits] = g.slots[image]
			}
			same := func(m symmetry) bool { return m.mirror == product.mirror && slices.Equal(m.slots, product.slots) }
			if !slices.ContainsFunc(members, same) {
				members = append(members, product)
			}
		}
	}
	return members
}
