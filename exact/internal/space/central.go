package space

import (
	"math/bits"
	"slices"

	"example.org/settle/exact/internal/onthefly"
	"example.org/settle/sim/network"
)

// centralSteps is a short cut to the steps that a [stepLister] lists under the central daemon, for ranked states.
// It keeps each process's behaviours in a table by the bits of its window, and fills that as they come up.
type centralSteps struct {
	processes []tabulated
	firings   [][]firing // of the behaviours that have several
	// The terms of legitimate are packed into fields of one number, so that they add up at once.
	termShifts []int
	settled    []uint8 // by the packed totals: 0 until it is known, else 1 + the answer

	// The bits that the steps of a row change: by privileged process, and by outcome.
	flips    *[256]uint64
	outcomes []uint64
	chances  []float64 // of outcomes
}

type tabulated struct {
	// The window is gathered from runs of the key's bits. All but a linked one have two at most.
	runs    [2]bitRun
	more    []bitRun
	entries []entry
}

// bitRun is the bits of a mask, after the key is turned left.
type bitRun struct {
	turn int
	mask uint64
}

type entry struct {
	flip uint64 // the bits that firing changes or, with several outcomes, their place in firings
	counts
}

// counts can be added up over the processes. The low half holds the packed terms, and each other byte counts processes.
type counts uint64

// The processes that are counted.
const (
	knownShift   = 32 + 8*iota // those whose entry is filled in
	moverShift                 // the privileged
	severalShift               // those with several outcomes
	faultyShift                // those whose firing fails
)

func (c counts) field(shift int) uint8 { return uint8(c >> shift) }

type firing struct {
	flip   uint64
	chance float64
}

const (
	maxWindowBits = 18
	maxTermBits   = 22
)

// newCentralSteps returns nil for another daemon or measure, or if the tables would be too large.
func (r *reader) newCentralSteps() *centralSteps {
	if r.Daemon != network.Central || !slices.Contains([]network.Measure{"", network.Steps, network.Moves}, r.Measure) {
		return nil
	}
	c, width := &centralSteps{processes: make([]tabulated, r.n), flips: new([256]uint64)}, 0
	for _, term := range r.legitimate {
		node := r.System.Nodes[term]
		if span := uint64(node.Hi - node.Lo); span < 1<<maxTermBits {
			c.termShifts, width = append(c.termShifts, width), width+bits.Len64(span*uint64(r.n))
		} else {
			return nil
		}
	}
	if width > maxTermBits {
		return nil
	}
	c.settled = make([]uint8, 1<<width)
	for j := range c.processes {
		var runs []bitRun
		width := 0
		for window := r.windowBits(j); window != 0; {
			at := bits.TrailingZeros64(window)
			length := bits.TrailingZeros64(^(window >> at))
			runs = append(runs, bitRun{width - at, (1<<length - 1) << width})
			window, width = window&^((1<<length-1)<<at), width+length
		}
		if width > maxWindowBits {
			return nil
		}
		p := &c.processes[j]
		p.more, p.entries = runs[copy(p.runs[:], runs):], make([]entry, 1<<width)
	}
	return c
}

// windowBits returns the bits of a key of one word that decide the behaviour of process j.
func (s *space) windowBits(j int) (window uint64) {
	var members []int
	if s.window.linked {
		members = s.System.Ball(nil, j, s.window.Hops, make([]bool, s.n))
	}
	for i := 0; !s.window.linked && i < s.window.size; i++ {
		members = append(members, s.System.Neighbour(j, s.window.Lo+i))
	}
	for _, member := range members {
		window |= (1<<s.slot - 1) << (member * s.slot)
	}
	return window
}

func (p *tabulated) entry(k uint64) *entry {
	window := bits.RotateLeft64(k, p.runs[0].turn)&p.runs[0].mask | bits.RotateLeft64(k, p.runs[1].turn)&p.runs[1].mask
	for _, run := range p.more {
		window |= bits.RotateLeft64(k, run.turn) & run.mask
	}
	return &p.entries[window]
}

// gather adds up the entries of a key, and lists the flips of the privileged processes.
//
//go:noinline
func (c *centralSteps) gather(k uint64) (sum counts) {
	processes, flips := c.processes, c.flips
	for j := range processes {
		e := processes[j].entry(k)
		flips[sum.field(moverShift)] = e.flip
		sum += e.counts
	}
	return sum
}

// learn fills in the entries of a key, and whether it is settled.
func (r *reader) learn(k uint64) {
	c, s := r.central, r.steps
	r.word[0] = k
	s.load(r.word)
	var totals uint32
	for j, b := range s.behaviour {
		e := c.processes[j].entry(k)
		if e.counts == 0 {
			*e = r.newEntry(j, b)
		}
		totals += uint32(e.counts)
	}
	c.settled[totals] = uint8(1 + network.Truth(s.settled))
}

func (r *reader) newEntry(j int, b *behaviour) entry {
	c, e := r.central, entry{counts: 1<<knownShift | counts(network.Truth(b.privileged))<<moverShift}
	for t, term := range r.legitimate {
		e.counts |= counts(b.terms[t]-r.System.Nodes[term].Lo) << c.termShifts[t]
	}
	var firings []firing
	for i, o := range b.outcomes {
		flipped := key{0}
		r.apply(flipped, j, &b.outcomes[i])
		if firings = append(firings, firing{flipped[0], o.chance}); o.chance < minChance*float64(r.n) {
			e.counts |= 1 << faultyShift
		}
	}
	switch {
	case b.err != nil:
		e.counts |= 1 << faultyShift
	case len(firings) == 1:
		e.flip = firings[0].flip
	case len(firings) > 1:
		e.flip, e.counts, c.firings = uint64(len(c.firings)), e.counts|1<<severalShift, append(c.firings, firings)
	}
	return e
}

// centralRow is Row. It leaves a state at which something goes wrong to the step lister, and is then not ok.
func (r *reader) centralRow(edges []onthefly.Edge, k uint64) (_ []onthefly.Edge, settled, ok bool) {
	c := r.central
	sum := c.gather(k)
	if int(sum.field(knownShift)) < r.n || c.settled[uint32(sum)] == 0 {
		r.learn(k)
		sum = c.gather(k)
	}
	totals, movers, several := uint32(sum), int(sum.field(moverShift)), sum.field(severalShift) > 0
	if c.settled[totals] == 2 || sum.field(faultyShift) > 0 {
		return edges, true, c.settled[totals] == 2
	}
	chance, steps := 1/float64(movers), c.flips[:movers]
	if several {
		steps = c.listFirings(k)
	}
	first := len(edges)
	edges = slices.Grow(edges, len(steps))[:first+len(steps)]
	row := edges[first:]
	for i, flip := range steps {
		row[i].Key, row[i].Cost, row[i].Chance = k^flip, 1, chance
	}
	for i := 0; several && i < len(row); i++ {
		row[i].Chance *= c.chances[i]
	}
	for i := 0; r.Measure == network.Moves && i < len(row); i++ {
		row[i].Cost = uint32(network.Truth(steps[i] != 0))
	}
	return edges, false, r.numberTargets(row)
}

// listFirings returns the bits that each outcome of each privileged process changes, and fills in their chances.
func (c *centralSteps) listFirings(k uint64) []uint64 {
	c.outcomes, c.chances = c.outcomes[:0], c.chances[:0]
	for j := range c.processes {
		if e := c.processes[j].entry(k); e.field(severalShift) > 0 {
			for _, f := range c.firings[e.flip] {
				c.outcomes, c.chances = append(c.outcomes, f.flip), append(c.chances, f.chance)
			}
		} else if e.field(moverShift) > 0 {
			c.outcomes, c.chances = append(c.outcomes, e.flip), append(c.chances, 1)
		}
	}
	return c.outcomes
}

// numberTargets makes the keys of a row canonical, and finds their numbers. It reports whether all have one.
func (r *reader) numberTargets(row []onthefly.Edge) (found bool) {
	if r.group.rotations && len(r.group.maps) == 0 {
		leastRotations(row, r.n, r.slot)
	} else {
		for i := range row {
			row[i].Key = r.least(row[i].Key)
		}
	}
	if r.sieve == nil {
		r.ranking.rankAll(row)
		return true
	}
	for i := range row {
		if row[i].To, found = r.sifted(r.ranking.rank(row[i].Key)); !found {
			return false
		}
	}
	return true
}

// leastRotations gives each edge the least rotation of its key. With a key at the top of a word, one
// multiplication shifts it by a slot and gives the slot that falls out. Two keys go at once, to fill the waits.
func leastRotations(row []onthefly.Edge, n, slot int) {
	spare, step := uint(64-n*slot)&63, uint64(1)<<slot
	for i := 0; i < len(row); i += 2 {
		first, second := &row[i], &row[min(i+1, len(row)-1)]
		a, b := first.Key<<spare, second.Key<<spare
		leastA, leastB := a, b
		for range n - 1 {
			over, rest := bits.Mul64(a, step)
			a = rest | over<<spare
			over, rest = bits.Mul64(b, step)
			b = rest | over<<spare
			leastA, leastB = min(leastA, a), min(leastB, b)
		}
		first.Key, second.Key = leastA>>spare, leastB>>spare
	}
}
