package lanes

import (
	"encoding/binary"
	"math/bits"
)

// putAndFetch writes the windows back from their words, and reads the next ones there.
func (r *Rings) putAndFetch() {
	m := r.machine
	m.Run(r.shape.drawWords)
	// The few windows near an end are mended afterwards, which keeps branches out of the main loop.
	for _, at := range r.nearEnds[:m.set.putWindows(r, r.words(), m.words(r.shape.random))] {
		ring := at.place % entryRow * r.stride
		r.mirror(ring, at.window)
		r.entries[at.place] = r.wrapped(ring, r.entries[at.place])
	}
	m.set.fetchWindows(r, r.words())
}

// putWindowsPortable writes each window back, gives its place on the list to its replacement, and
// picks the next place by scaling 64 random bits to the list's length, with a bias under 2^-48.
// It notes the entries whose windows were near an end, and returns how many they are.
func putWindowsPortable(r *Rings, words, random *[Width]uint64) (nearEnds int) {
	for w := range r.shape.Words() {
		words, records := r.machine.words(r.shape.window[64*w]), r.records[8*w:]
		for i := range r.live {
			binary.LittleEndian.PutUint64(records[r.live[i].window:][:8], words[r.live[i].slot%Width])
		}
	}
	for i, entries, inner := 0, r.entries, r.ringBytes-2*r.overlap; i < len(r.live); i++ {
		c := &r.live[i]
		if r.nearEnds[nearEnds] = c.entry; c.window-c.inner > inner {
			nearEnds++
		}
		entries[c.place] = c.window + r.toReplacement[uint8(words[c.slot%Width])]
		rank, _ := bits.Mul64(random[c.slot%Width], uint64(c.length))
		c.place = uint32(rank)*entryRow + uint32(c.slot)
	}
	return nearEnds
}

// fetchWindowsPortable reads the window at each lane's picked entry into its words.
func fetchWindowsPortable(r *Rings, _ *[Width]uint64) {
	for i := range r.live {
		r.live[i].window = r.entries[r.live[i].place]
	}
	for w := range r.shape.Words() {
		words, records := r.machine.words(r.shape.window[64*w]), r.records[8*w:]
		for i := range r.live {
			words[r.live[i].slot%Width] = binary.LittleEndian.Uint64(records[r.live[i].window:][:8])
		}
	}
}

// wrapped brings a window that has passed an end of its ring round to the other.
func (r *Rings) wrapped(ring, window uint32) uint32 {
	within := window - ring
	return ring + min(within, within-r.ringBytes, within+r.ringBytes)
}

// mirror copies a ring's first bytes to or from their repetition, whichever the window wrote.
func (r *Rings) mirror(ring, window uint32) {
	from, to := ring, ring+r.ringBytes
	if window-ring >= r.overlap {
		from, to = to, from
	}
	for at := uint32(0); at < r.overlap; at += 8 {
		*(*[8]byte)(r.records[to+at:]) = [8]byte(r.records[from+at:])
	}
}
