package protocols

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// movers is a finisher whose step costs what its movers cost. Its rings are in plain memory, with lists of the
// privileged. The lanes hold the processes, of many trials, whose surroundings have just changed.
//
// The gates turn a window, which is the states around a process and then its fixed bits, into an outlook: the flags
// below, the bits that its firing would flip, the charge for that, and its shares of the totals.
type movers struct {
	*batchLayout
	totals                  *packedTotals
	gates                   *lanes.Layout
	program                 *lanes.WordProgram
	perStep                 uint64   // what a step adds to the measure
	fixedBits               []uint64 // of each process's window
	chargeShift, totalShift int
}

// The lowest bits of an outlook. The gates leave the last three clear.
const (
	isPrivileged = 1 << iota
	isMisfit     // its firing leaves a domain
	isListed
	isPending
	isStale
	flipShift = iota
)

// compileMovers returns nil where the rules draw or write to neighbours, or where a window or an outlook does not fit a word.
func compileMovers(setup network.Setup, limit uint64) *movers {
	b, s := newBatchLayout(setup, limit), setup.System
	state := slices.Concat(b.state...)
	p := &movers{batchLayout: b, totals: newPackedTotals(s), gates: lanes.NewLayout(1, 0), chargeShift: flipShift + len(state)}
	p.totalShift = p.chargeShift + lanes.BitsFor(0, int64(b.mostCharge()))
	stateEnd := (b.before + 1 + b.after) * len(state)
	if len(s.Draws) > 0 || writesOthers(s) || stateEnd > 64 || p.totalShift+p.totals.width() > 64 || 2*b.reach >= s.N {
		return nil
	}
	in, out, c := p.gates.Planes(64), p.gates.Planes(64), p.gates.NewCircuit()
	var fixed []lanes.Cell
	g := b.newGateBuilder(c, func(at lanes.Cell) lanes.Bit {
		if i := slices.Index(state, at.Column); i >= 0 {
			return c.Load(in[(b.before+at.Offset)*len(state)+i])
		}
		if !slices.Contains(fixed, at) {
			fixed = append(fixed, at)
		}
		return c.Load(in[min(63, stateEnd+slices.Index(fixed, at))])
	})
	var outlook [64]lanes.Bit
	put := func(from, end int, w lanes.Word) {
		for i := from; i < end; i++ {
			outlook[i] = w.Bit(i - from)
		}
	}
	f := g.fire(lanes.True)
	outlook[0], outlook[1] = g.holds(s.Privileged, 0), f.outOfRange
	for _, at := range f.cells {
		outlook[flipShift+slices.Index(state, at.Column)] = c.Xor(f.before[at], f.after[at])
	}
	if b.chargesFirings() {
		put(p.chargeShift, p.totalShift, b.charge(f))
	}
	for i, term := range p.totals.terms {
		put(p.totalShift+p.totals.shifts[i], p.totalShift+p.totals.shifts[i+1], p.totals.share(g, term))
	}
	for i, plane := range out {
		c.Store(plane, outlook[i])
	}
	if stateEnd+len(fixed) > 64 || p.gates.Overfull() {
		return nil
	}
	p.program = &lanes.WordProgram{Program: c.Compile(), In: in[0], Out: out[0],
		InBytes: (stateEnd + len(fixed) + 7) / 8, OutBytes: (p.totalShift + p.totals.width() + 7) / 8}
	p.perStep = uint64(network.Truth(b.Measure == network.Steps))
	p.fixedBits = make([]uint64, s.N)
	for rows, column := range b.fixed {
		for i, at := range fixed {
			for j := 0; at.Column == column && j < s.N; j++ {
				p.fixedBits[j] |= uint64(rows[s.Neighbour(j, at.Offset)]) << (stateEnd + i)
			}
		}
	}
	return p
}

func (p *movers) cost(trials, privileged int) int {
	const transposeCost, trialCost, readerCost = 4000, 50, 8
	readers := privileged * (p.before + 1 + p.after)
	if p.Daemon == network.Distributed {
		readers /= 2
	}
	return (1+trials*readers/Batch)*(p.program.Cost()+transposeCost) + trials*(trialCost+readerCost*readers)
}

func (p *movers) chargeMask() uint64 { return 1<<p.totalShift - 1<<p.chargeShift }

// process is one process of a trial of [movers].
type process struct{ window, outlook uint64 }

// moverTrial is one trial of [movers].
type moverTrial struct {
	progress
	ring    []process
	list    []uint16 // all the privileged, and some that no longer are
	stale   []uint16 // those whose windows are being evaluated; one may be there twice
	totals  uint64
	pending uint64 // the number that the round waits for, times isPending

	// Under the central daemon.
	places     []uint16 // of the listed
	privileged uint64
	held       int // the daemon's last draw, or -1 before the first
}

// moverRun is the state of one call of finish.
type moverRun struct {
	*movers
	random  *rand.PCG
	judge   *judge
	chosen  []uint16
	windows []uint64 // of the stale processes of each trial in turn
}

// finish plays only as many trials at a time as fill the lanes, so that their rings stay in the cache.
func (p *movers) finish(ctx context.Context, key sim.Key, waiting *handover, into *sim.Tally) error {
	n, m, seeds := p.System.N, lanes.NewMachine(p.gates, sampling.InstructionSet), rand.NewChaCha8(key)
	r := &moverRun{movers: p, random: rand.NewPCG(seeds.Uint64(), seeds.Uint64()), judge: p.totals.newJudge(),
		chosen: make([]uint16, n+1)}
	const enough = 5 * Batch / 8
	advance := r.advanceSeveral
	if p.oneMover() {
		advance = r.advanceOne
	}
	var trials []*moverTrial // those past its length are spare
	var outlooks []uint64
	for states := make([]uint64, n); len(trials)+len(waiting.lanes) > 0 && ctx.Err() == nil; {
		if len(r.windows) < enough && len(waiting.lanes) > 0 {
			trials = slices.Grow(trials, 1)[:len(trials)+1]
			t := &trials[len(trials)-1]
			if *t == nil {
				*t = &moverTrial{ring: make([]process, n), list: make([]uint16, 0, n+1), places: make([]uint16, n)}
			}
			r.load(*t, waiting.next(states), states)
		}
		outlooks, r.windows = r.windows, outlooks[:0]
		m.Map(p.program, outlooks)
		rest, going := outlooks, 0
		for i, t := range trials {
			own := rest[:len(t.stale)]
			rest = rest[len(own):]
			if goesOn, err := advance(t, own, into); err != nil {
				return err
			} else if goesOn {
				trials[i], trials[going] = trials[going], t
				going++
			}
		}
		trials = trials[:going]
	}
	return ctx.Err()
}

// load takes on a trial, all of whose processes are stale.
func (r *moverRun) load(t *moverTrial, clocks progress, states []uint64) {
	t.progress, t.list, t.stale, t.totals, t.pending = clocks, t.list[:0], t.stale[:0], 0, 0
	size := uint(r.stateBits())
	var window uint64
	for j, ahead := -r.before-r.after, len(states)-r.before; j < len(states); j, ahead = j+1, ahead+1 {
		if ahead == len(states) {
			ahead = 0
		}
		if window = window>>size | states[ahead]&(1<<size-1)<<(size*uint(r.before+r.after)); j >= 0 {
			t.ring[j] = process{window | r.fixedBits[j], states[j] >> size * isPending}
			t.pending += t.ring[j].outlook
			t.stale, r.windows = append(t.stale, uint16(j)), append(r.windows, t.ring[j].window)
		}
	}
	if t.privileged, t.held = 0, -1; r.oneMover() {
		t.list = append(t.list, t.stale...)
		copy(t.places, t.stale)
	}
}

// absorb takes the new outlooks of the stale processes. It has no branch that the data decide.
func (t *moverTrial) absorb(outlooks []uint64, totalShift uint) {
	ring, list, listed, totals, pending := t.ring, t.list[:cap(t.list)], uint64(len(t.list)), t.totals, t.pending
	for i, j := range t.stale {
		old, now := ring[j].outlook, outlooks[i]
		privileged := -(now & isPrivileged)
		ring[j].outlook = now | old&isListed | privileged&(isListed|old&isPending)
		totals += now>>(totalShift%64) - old>>(totalShift%64)
		pending -= old & isPending &^ privileged
		list[listed] = j
		listed += privileged &^ old & isListed / isListed
	}
	t.list, t.totals, t.pending = list[:listed], totals, pending
}

// choose returns the daemon's choice, which may be empty. It leaves on the list the privileged that it passes over.
func (r *moverRun) choose(t *moverTrial) []uint16 {
	ring, list, chosen := t.ring, t.list, r.chosen
	var kept, taken uint64
	for first := 0; first < len(list); first += 64 {
		coins := ^uint64(0)
		if r.Daemon == network.Distributed {
			coins = r.random.Uint64()
		}
		for _, j := range list[first:min(first+64, len(list))] {
			outlook := ring[j].outlook
			stays := outlook &^ coins & isPrivileged
			ring[j].outlook = outlook&^isListed | stays*isListed
			list[kept], chosen[taken] = j, j
			kept, taken, coins = kept+stays, taken+outlook&coins&isPrivileged, coins>>1
		}
	}
	t.list = list[:kept]
	return chosen[:taken]
}

// advanceSeveral tallies a trial that is over, or else takes a step and lists the windows that this changes.
func (r *moverRun) advanceSeveral(t *moverTrial, outlooks []uint64, into *sim.Tally) (goesOn bool, err error) {
	t.absorb(outlooks, uint(r.totalShift))
	legitimate, chosen := r.judge.legitimate(t.totals), r.choose(t)
	for len(chosen) == 0 && len(t.list) > 0 {
		chosen = r.choose(t)
	}
	if legitimate || len(chosen) == 0 || t.steps >= r.steps.limit {
		t.tally(legitimate, len(chosen) > 0, into)
		return false, nil
	}
	ring, size := t.ring, uint(r.chargeShift-flipShift)
	if r.Measure == network.Rounds && t.pending == 0 {
		t.time, t.pending = t.time+1, uint64(len(t.list))*isPending
		for _, j := range t.list {
			ring[j].outlook |= isPending
		}
	}
	count := len(chosen) * (r.before + 1 + r.after)
	stale, next := slices.Grow(t.stale[:0], count)[:count], 0
	var flags, charges, released uint64
	flipMask, chargeMask := uint64(1)<<size-1, r.chargeMask()
	for _, j := range chosen {
		outlook := ring[j].outlook
		ring[j].outlook = outlook &^ isPending
		flags, charges, released = flags|outlook, charges+outlook&chargeMask>>(uint(r.chargeShift)%64), released+outlook&isPending
		// The reader furthest right has this process first in its window.
		flip, reader := outlook>>flipShift&flipMask, int(j)+r.before
		for range r.before + 1 + r.after {
			if uint(reader) >= uint(len(ring)) {
				reader = (reader + len(ring)) % len(ring)
			}
			ring[reader].window ^= flip
			stale[next] = uint16(reader)
			flip, reader, next = flip<<(size%64), reader-1, next+1
		}
	}
	if flags&isMisfit != 0 {
		return false, r.misfit(t, chosen)
	}
	t.stale, t.steps, t.time, t.pending = stale, t.steps+1, t.time+r.perStep+charges, t.pending-released
	first := len(r.windows)
	r.windows = slices.Grow(r.windows, count)[:first+count]
	for i, windows := 0, r.windows[first:]; i < len(stale); i++ {
		windows[i] = ring[stale[i]].window
	}
	return true, nil
}

// misfit returns the error for a step in which a rule has left its domain, from the states before it.
func (r *moverRun) misfit(t *moverTrial, chosen []uint16) error {
	columns := slices.Concat(r.state...)
	return findRangeError(r.System, r.config(func(column lanes.Column, j, _ int) bool {
		state := t.ring[j].window >> (r.before * len(columns))
		if slices.Contains(chosen, uint16(j)) {
			state ^= t.ring[j].outlook >> flipShift
		}
		return state>>slices.Index(columns, column)&1 != 0
	}, 0))
}
