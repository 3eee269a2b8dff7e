package space

import (
	"math/big"
	"math/bits"
	"slices"
)

// group is a group of symmetries: maps of states that keep legitimacy, and carry steps to steps of the same chance
// and cost. The time from a state has the same distribution as from its images, so one state can stand for them all.
type group struct {
	renamings *renamings // where the window is linked; the rest is for rings
	rotations bool
	maps      []symmetry // with the identity, which is left out, they form a group
	// For keys of one word, by map: the images of the key's pieces, each of pieceBits bits, one table after another.
	tables    [][]uint64
	pieceBits uint
}

// symmetry maps each slot's bits alike, and may reflect the ring.
type symmetry struct {
	slots []uint16 // the image of every string of a slot's bits
	// With mirror set, process j goes to axis-j.
	mirror bool
	axis   int
}

func (s *space) groupOrder() *big.Int {
	switch {
	case s.group.renamings != nil:
		return s.group.renamings.order
	case s.group.rotations:
		return big.NewInt(int64(s.n * (len(s.group.maps) + 1)))
	}
	return big.NewInt(int64(len(s.group.maps) + 1))
}

// place returns where the symmetry takes process j.
func (s *space) place(m *symmetry, j int) int {
	if !m.mirror {
		return j
	}
	if j > m.axis {
		return m.axis - j + s.n
	}
	return m.axis - j
}

// image writes the image of k into out.
func (s *space) image(out, k key, m *symmetry) {
	clear(out)
	for j := range s.n {
		flip(out, s.place(m, j)*s.slot, uint64(m.slots[get(k, j*s.slot, s.slot)]))
	}
}

// tabulate fills the group's tables.
func (s *space) tabulate() {
	const maxPieceBits = 10 // so that the tables stay in the cache
	slots := max(maxPieceBits/s.slot, 1)
	s.group.pieceBits = uint(slots * s.slot)
	for i := 0; s.words == 1 && i < len(s.group.maps); i++ {
		m := &s.group.maps[i]
		var table []uint64
		for first := 0; first < s.n; first += slots {
			for piece := range uint64(1) << s.group.pieceBits {
				var image uint64
				for j := first; j < min(first+slots, s.n); j++ {
					image |= uint64(m.slots[get(key{piece}, (j-first)*s.slot, s.slot)]) << (s.place(m, j) * s.slot)
				}
				table = append(table, image)
			}
		}
		s.group.tables = append(s.group.tables, table)
	}
}

// canonizer finds the canonical form of a state, which is the least of its images. It belongs to one goroutine.
type canonizer struct {
	*space
	least, mapped key
	doubled       doubledKey
	lastMask      uint64 // the bits in use in a key's last word
	renamer       *renamer
}

func (s *space) newCanonizer() *canonizer {
	c := &canonizer{s, make(key, s.words), make(key, s.words), s.newDoubledKey(),
		^uint64(0) >> (64*s.words - s.n*s.slot), nil}
	if s.group.renamings != nil {
		c.renamer = s.newRenamer()
	}
	return c
}

// of returns the state that stands for k. The next call overwrites it.
func (c *canonizer) of(k key) key {
	if c.renamer != nil {
		c.renamer.canonize(c.least, k, nil)
		return c.least
	}
	if len(k) == 1 {
		c.least[0] = c.leastWord(k[0])
		return c.least
	}
	c.leastRotation(c.least, k)
	for i := range c.group.maps {
		c.image(c.mapped, k, &c.group.maps[i])
		if c.leastRotation(c.mapped, c.mapped); slices.Compare(c.mapped, c.least) < 0 {
			copy(c.least, c.mapped)
		}
	}
	return c.least
}

// leastWord returns the canonical form of a key of one word.
func (c *canonizer) leastWord(word uint64) uint64 {
	least := c.leastWordRotation(word)
	for _, table := range c.group.tables {
		least = min(least, c.leastWordRotation(c.wordImage(table, word)))
	}
	return least
}

// wordImage returns the image of a key of one word under the map that has the given tables.
func (s *space) wordImage(table []uint64, word uint64) (image uint64) {
	bits := s.group.pieceBits & 63
	for at, size := 0, 1<<bits; at < len(table); at, word = at+size, word>>bits {
		image |= table[at+int(word)&(size-1)]
	}
	return image
}

// leastWordRotation is leastRotation for a key of one word.
func (c *canonizer) leastWordRotation(word uint64) uint64 {
	least := word
	if c.group.rotations {
		for by, slot, total, mask := c.slot, c.slot, c.n*c.slot, c.lastMask; by < total; by += slot {
			least = min(least, (word>>(by&63)|word<<((total-by)&63))&mask)
		}
	}
	return least
}

// leastRotation writes into out, which may be k, the rotation that stands for all of k's.
func (c *canonizer) leastRotation(out, k key) {
	if !c.group.rotations {
		copy(out, k)
		return
	}
	c.double(c.doubled, k)
	from := c.leastStart() * c.slot
	for i := range out {
		out[i] = c.doubled.word(from + 64*i)
	}
	out[len(out)-1] &= c.lastMask
}

// leastStart returns the process from which the doubled key reads lowest, first bit first. It takes linear time: if
// the readings from two processes first differ k slots on, then neither the higher one nor the k after it can be the
// lowest.
func (c *canonizer) leastStart() int {
	total, a, b := c.n*c.slot, 0, 1
	for b < c.n {
		var at int
		var x, differ uint64
		for ; at < total; at += 64 {
			x = c.doubled.word(a*c.slot + at)
			if differ = x ^ c.doubled.word(b*c.slot+at); differ != 0 {
				break
			}
		}
		if at += bits.TrailingZeros64(differ); at >= total {
			break // the ring repeats itself
		}
		if ruledOut := at/c.slot + 1; x&differ&-differ == 0 {
			b += ruledOut
		} else {
			a = max(a+ruledOut, b)
			b = a + 1
		}
	}
	return a
}
