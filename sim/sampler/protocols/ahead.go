package protocols

import (
	"math/bits"
	"slices"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
)

// Under the central daemon, [movers] runs ahead of the gates, so that even a few trials fill many lanes. The list
// holds the privileged and the stale. The daemon draws from it, and fires each process that it gets, until it gets a
// stale one. That one is held until the gates have run, and fires first if it proves privileged. So every mover is
// uniform among the privileged. With k of those, about √k moves are made at a time. They are counted afterwards,
// one by one, so a trial still ends at its first legitimate configuration.

// mostTrialsAhead is the most trials of a chunk for which running ahead beats columns and lists.
const mostTrialsAhead = 160

// advanceOne counts the moves whose outlooks have come, and tallies the trial or makes more moves.
func (r *moverRun) advanceOne(t *moverTrial, outlooks []uint64, into *sim.Tally) (goesOn bool, err error) {
	ring, stale, shift, chargeMask := t.ring, t.stale, uint(r.totalShift)%64, r.chargeMask()
	readers, totals, privileged := r.before+1+r.after, t.totals, t.privileged
	if t.held < 0 { // it has just been loaded
		readers = len(stale)
	}
	for first := 0; first < len(stale); first += readers {
		if t.held >= 0 {
			t.steps, t.time = t.steps+1, t.time+r.perStep+ring[stale[first+r.before]].outlook&chargeMask>>(uint(r.chargeShift)%64)
		}
		for i := first; i < first+readers; i++ {
			p, now := &ring[stale[i]], outlooks[i]
			totals += now>>shift - p.outlook>>shift
			privileged += now&isPrivileged - p.outlook&isPrivileged
			p.outlook = now | isListed
		}
		if legitimate := r.judge.legitimate(totals); legitimate || privileged == 0 || t.steps >= r.steps.limit {
			t.tally(legitimate, privileged > 0, into)
			return false, nil
		}
	}
	t.totals, t.privileged = totals, privileged
	list, places := t.list, t.places
	for _, j := range stale {
		if p := &ring[j]; p.outlook&(isListed|isPrivileged) == isListed {
			last := list[len(list)-1]
			p.outlook, list[places[j]], places[last] = p.outlook&^isListed, last, places[j]
			list = list[:len(list)-1]
		}
	}
	t.list = list
	return true, r.runAhead(t)
}

// runAhead makes moves until the daemon draws a stale process. A draw's bias is under 2^-48.
func (r *moverRun) runAhead(t *moverTrial) error {
	const mostMoves = 32
	ring, list, places, listed := t.ring, t.list[:cap(t.list)], t.places, uint64(len(t.list))
	draw := func() int {
		rank, _ := bits.Mul64(r.random.Uint64(), listed)
		return int(list[rank])
	}
	j := t.held
	if j < 0 || ring[j].outlook&isPrivileged == 0 {
		j = draw()
	}
	if ring[j].outlook&isMisfit != 0 {
		return r.misfit(t, nil)
	}
	readers, size, first := r.before+1+r.after, uint(r.chargeShift-flipShift)%64, len(r.windows)
	most := mostMoves * readers
	stale, windows, next := slices.Grow(t.stale[:0], most)[:most], slices.Grow(r.windows, most)[:first+most], 0
	for ; ring[j].outlook&(isStale|isMisfit) == 0 && next < most; j = draw() {
		flip, reader := ring[j].outlook>>flipShift&(1<<size-1), j+r.before
		for range readers {
			if uint(reader) >= uint(len(ring)) {
				reader = (reader + len(ring)) % len(ring)
			}
			p := &ring[reader]
			if p.outlook&isListed == 0 {
				list[listed], places[reader] = uint16(reader), uint16(listed)
				listed++
			}
			p.window, p.outlook = p.window^flip, p.outlook|isListed|isStale
			stale[next], windows[first+next] = uint16(reader), p.window
			flip, reader, next = flip<<size, reader-1, next+1
		}
	}
	t.held, t.list, t.stale, r.windows = j, list[:listed], stale[:next], windows[:first+next]
	return nil
}

// startsOnly is the method of a chunk whose trials are handed over as soon as they have their starts.
type startsOnly struct{}

func (startsOnly) admit(*lanes.Machine, *lanes.Vector) {}

func (startsOnly) step(*lanes.Machine) error { return nil }
