package space

import (
	"math/big"
	"math/bits"
	"slices"

	"example.org/settle/exact/internal/automorphism"
)

// Bounds on the use of a graph's symmetries. The work is that of finding one canonical form, in look-ups.
const (
	maxRenamed      = 256 // processes
	maxRenamingWork = 1 << 13
	slotWork        = 4   // of moving or sorting one slot
	transitionWork  = 128 // what the limit on transitions allows for each
	maxTableBits    = 8
)

// renamings is a group of automorphisms of the graph that the rules keep. They move
// the slots, and rename the neighbours that pointers name.
type renamings struct {
	automorphism.Group
	order    *big.Int
	pointers []field
	ports    []uint8 // at j*n+q: the port of j at which q is
	// For keys of one word, by piece and its bits: the piece's image under each listed automorphism.
	tables    [][]uint64
	pieceBits int
	work      int
}

// findRenamings returns the group, or nil if only the identity is proved.
func (s *space) findRenamings() *renamings {
	if s.n > maxRenamed || s.slot > 64 || s.turn != noMark { // the round-robin daemon tells all processes apart
		return nil
	}
	roles := automorphism.Roles(s.System)
	if roles == nil {
		return nil
	}
	r, graph := &renamings{ports: make([]uint8, s.n*s.n)}, s.System.Graph
	for v, variable := range s.System.Vars {
		if variable.Pointer {
			r.pointers = append(r.pointers, s.fields[v])
		}
	}
	for j := range s.n {
		for i, q := range graph.Neighbours(j) {
			r.ports[j*s.n+int(q)] = uint8(i + 1)
		}
	}
	each, tabulated := s.n*slotWork, s.words == 1 && s.slot <= maxTableBits
	if tabulated {
		r.pieceBits = maxTableBits / s.slot * s.slot
		each = (s.n*s.slot + r.pieceBits - 1) / r.pieceBits
	}
	r.Group = automorphism.Find(graph, roles, maxRenamingWork/max(each, 4))
	if r.order = r.Order(); r.order.BitLen() == 1 {
		return nil
	}
	if len(r.Classes) > 0 {
		each = s.n * slotWork * (1 + 16*len(r.pointers))
	} else if tabulated {
		s.tabulateRenamings(r)
	}
	r.work = each * len(r.Listed)
	return r
}

// renamed returns the slot of process j as its image has it, where each process i goes to images[i].
func (s *space) renamed(r *renamings, slot uint64, j int, images []int) uint64 {
	for _, f := range r.pointers {
		if port := slot >> f.shift & (1<<f.width - 1); port != 0 {
			slot ^= (port ^ uint64(r.ports[images[j]*s.n+images[s.System.Through(j, int64(port))]])) << f.shift
		}
	}
	return slot
}

// rename writes into out the image of a state, given as its slots.
func (s *space) rename(out key, slots []uint64, images []int) {
	clear(out)
	for j, slot := range slots {
		flip(out, images[j]*s.slot, s.renamed(s.group.renamings, slot, j, images))
	}
}

func (s *space) tabulateRenamings(r *renamings) {
	count := len(r.Listed)
	for first := 0; first < s.n; first += r.pieceBits / s.slot {
		table := make([]uint64, count<<min(r.pieceBits, (s.n-first)*s.slot))
		for piece := 1; piece*count < len(table); piece++ {
			place := (bits.Len(uint(piece)) - 1) / s.slot // of its last slot that is not 0
			j, slot, rest := first+place, piece>>(place*s.slot), piece&(1<<(place*s.slot)-1)
			for i, images := range r.Listed {
				table[piece*count+i] = table[rest*count+i] | s.renamed(r, uint64(slot), j, images)<<(images[j]*s.slot)
			}
		}
		r.tables = append(r.tables, table)
	}
}

// renamer finds canonical forms under the renamings. It belongs to one goroutine.
type renamer struct {
	*space
	*renamings
	sorter       *sorter
	images       []uint64 // of a key of one word
	slots, moved []uint64
	image        key
}

func (s *space) newRenamer() *renamer {
	r := s.group.renamings
	return &renamer{s, r, s.newSorter(), make([]uint64, len(r.Listed)), make([]uint64, s.n), make([]uint64, s.n),
		make(key, s.words)}
}

// canonize writes the state that stands for k into least. If fixing is not nil, it is set
// to the number of automorphisms that leave k as it is.
func (r *renamer) canonize(least, k key, fixing *big.Int) {
	if r.tables != nil {
		least[0] = r.leastWord(k[0], fixing)
		return
	}
	for j := range r.slots {
		r.slots[j] = get(k, j*r.slot, r.slot)
	}
	ties := int64(0)
	for i, images := range r.Listed {
		for j, slot := range r.slots {
			r.moved[images[j]] = r.renamed(r.renamings, slot, j, images)
		}
		if r.sorter.canonize(r.image, r.moved, fixing); i == 0 || slices.Compare(r.image, least) < 0 {
			copy(least, r.image)
			ties = 1
		} else if slices.Equal(r.image, least) {
			ties++
		}
	}
	if fixing != nil { // the classes fix all the images equally often
		fixing.Mul(fixing, big.NewInt(ties))
	}
}

func (r *renamer) leastWord(word uint64, fixing *big.Int) uint64 {
	images := r.images
	clear(images)
	for _, table := range r.tables {
		if piece := int(word & (1<<r.pieceBits - 1)); piece != 0 {
			for i, image := range table[piece*len(images):][:len(images)] {
				images[i] |= image
			}
		}
		word >>= r.pieceBits
	}
	least := slices.Min(images)
	if fixing != nil {
		ties := int64(0)
		for _, image := range images {
			if image == least {
				ties++
			}
		}
		fixing.SetInt64(ties)
	}
	return least
}
