package space

import (
	"math"
	"slices"

	"example.org/settle/exact/internal/onthefly"
)

// ranking numbers the canonical keys of one word by arithmetic, with some other keys among them.
//
// A canonical key is the least of its images. So the last process's slot, which is the key's head, is one that no
// symmetry lowers. If the ring can turn, no symmetry takes another slot below the head either. The keys with one
// head form a block, in which each slot is a digit that runs through the values left to it.
type ranking struct {
	blocks []block
	ranks  uint64
	// The rank of a key is the sum of an entry for each of its pieces, from the tables of its head.
	tables               [][]uint64 // by head
	headShift, pieceBits uint
}

type block struct {
	first  uint64     // rank
	digits [][]uint64 // by process: its slots, rising. The last has only the head
}

// Bounds on a ranking.
const (
	maxRankedSlot = 10 // bits
	maxPieceBits  = 12
	maxRanks      = 1 << 40
)

// newRanking returns nil unless the states are the configurations, and are short and few enough.
func (s *space) newRanking() *ranking {
	if s.words > 1 || s.slot > maxRankedSlot || s.turn != noMark || s.pending != noMark || len(s.identifiers()) > 0 {
		return nil
	}
	slots := make([][]uint64, s.n)
	for j := range slots {
		k := key{0}
		s.eachSlot(k, j, func() bool {
			slots[j] = append(slots[j], k[0]>>(j*s.slot))
			return true
		})
		slices.Sort(slots[j])
	}
	r := &ranking{tables: make([][]uint64, 1<<s.slot), headShift: uint((s.n - 1) * s.slot),
		pieceBits: uint(maxPieceBits / s.slot * s.slot)}
	for _, head := range slots[s.n-1] {
		if s.lowest(head) < head {
			continue
		}
		b, size := block{r.ranks, slices.Clone(slots)}, 1.0
		b.digits[s.n-1] = []uint64{head}
		for j := range s.n - 1 {
			if s.group.rotations {
				b.digits[j] = slices.DeleteFunc(slices.Clone(slots[j]), func(slot uint64) bool { return s.lowest(slot) < head })
			}
			size *= float64(len(b.digits[j]))
		}
		if r.ranks += uint64(math.Min(size, maxRanks)); r.ranks >= maxRanks {
			return nil
		}
		r.blocks, r.tables[head] = append(r.blocks, b), r.tabulate(b, s.slot)
	}
	return r
}

// lowest returns the least image of a slot under the symmetries that leave the processes in their places.
func (s *space) lowest(slot uint64) uint64 {
	least := slot
	for _, m := range s.group.maps {
		if !m.mirror {
			least = min(least, uint64(m.slots[slot]))
		}
	}
	return least
}

// tabulate returns the tables of a block's pieces, one after another.
func (r *ranking) tabulate(b block, slotBits int) []uint64 {
	each, size := int(r.pieceBits)/slotBits, 1<<r.pieceBits
	table := make([]uint64, max((len(b.digits)-1+each-1)/each, 1)*size)
	for i := range size {
		table[i] = b.first
	}
	place := uint64(1)
	for j, digits := range b.digits[:len(b.digits)-1] {
		values := make([]uint64, 1<<slotBits)
		for i, slot := range digits {
			values[slot] = uint64(i) * place
		}
		for piece := range size {
			table[j/each*size+piece] += values[piece>>(j%each*slotBits)&(len(values)-1)]
		}
		place *= uint64(len(digits))
	}
	return table
}

// rank returns the rank of a canonical key.
func (r *ranking) rank(k uint64) (rank uint64) {
	table, bits := r.tables[k>>(r.headShift&63)], r.pieceBits&63
	for at, size := 0, 1<<bits; at < len(table); at, k = at+size, k>>bits {
		rank += table[at+int(k)&(size-1)]
	}
	return rank
}

// rankAll numbers the targets of a row by their ranks.
func (r *ranking) rankAll(row []onthefly.Edge) {
	const size = 1 << maxPieceBits
	if r.pieceBits != maxPieceBits || (r.headShift+maxPieceBits-1)/maxPieceBits != 3 {
		for i := range row {
			row[i].To = uint32(r.rank(row[i].Key))
		}
		return
	}
	for i := range row { // the usual case of three whole pieces, written out
		k := row[i].Key
		table := (*[3 * size]uint64)(r.tables[k>>(r.headShift&63)])
		row[i].To = uint32(table[k%size] + table[size+k/size%size] + table[2*size+k/size/size%size])
	}
}

// appendKeys appends the keys of the ranks from first up to end.
func (r *ranking) appendKeys(keys []uint64, first, end uint64, slotBits int) []uint64 {
	for first < end {
		at, _ := slices.BinarySearchFunc(r.blocks, first, func(b block, rank uint64) int {
			if b.first <= rank {
				return -1
			}
			return 1
		})
		digits, rest := r.blocks[at-1].digits, first-r.blocks[at-1].first
		var places [64]int
		var k uint64
		for j, slots := range digits {
			places[j], rest = int(rest%uint64(len(slots))), rest/uint64(len(slots))
			k |= slots[places[j]] << (j * slotBits)
		}
		for j := 0; j < len(digits) && first < end; first++ { // count up, until the carry leaves the block
			keys = append(keys, k)
			for j = 0; j < len(digits); j++ {
				slots, old := digits[j], places[j]
				if places[j]++; places[j] == len(slots) {
					places[j] = 0
				}
				if k ^= (slots[old] ^ slots[places[j]]) << (j * slotBits & 63); places[j] != 0 {
					break
				}
			}
		}
	}
	return keys
}
