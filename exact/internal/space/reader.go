package space

import (
	"math/big"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/onthefly"
)

// reader makes the rows of unstored states. It belongs to one goroutine.
type reader struct {
	*Unstored
	steps   *stepLister
	central *centralSteps // nil where it does not apply
	// By head: the tables of the symmetries that can give a key's least image. nil if the ring can turn.
	lowering [][][]uint64
	order    float64
	word     key
	keys     []uint64
	fixing   big.Int
}

// NewReader returns a reader for one goroutine.
func (u *Unstored) NewReader() onthefly.Reader { return u.newReader() }

func (u *Unstored) newReader() *reader {
	r := &reader{Unstored: u, steps: u.newStepLister(), word: make(key, 1)}
	r.order, _ = u.groupOrder().Float64()
	if u.ranking == nil {
		return r
	}
	r.central = r.newCentralSteps()
	if u.group.renamings == nil && !u.group.rotations {
		r.lowering = make([][][]uint64, 1<<u.slot)
		for head := range r.lowering {
			for i, m := range u.group.maps {
				if m.mirror || uint64(m.slots[head]) == u.lowest(uint64(head)) {
					r.lowering[head] = append(r.lowering[head], u.group.tables[i])
				}
			}
		}
	}
	return r
}

// least returns the canonical form of a ranked key.
func (r *reader) least(k uint64) uint64 {
	switch c := r.steps.canonizer; {
	case r.lowering != nil:
		least := k
		for _, table := range r.lowering[k>>(r.ranking.headShift&63)] {
			least = min(least, c.wordImage(table, k))
		}
		return least
	case c.renamer != nil:
		r.word[0] = k
		return c.of(r.word)[0]
	default:
		return c.leastWord(k)
	}
}

// allowed reports whether a ranked key keeps the invariant.
func (r *reader) allowed(k uint64) bool {
	if r.unconditional() {
		return true
	}
	r.word[0] = k
	r.steps.load(r.word)
	return r.steps.keepsInvariant()
}

// keysOf returns the keys of a part's ranks. The next call overwrites them.
func (r *reader) keysOf(part int) []uint64 {
	first := uint64(part) * partSize
	r.keys = r.ranking.appendKeys(r.keys[:0], first, min(first+partSize, r.ranking.ranks), r.slot)
	return r.keys
}

// Starts appends the starts of a part.
func (r *reader) Starts(states []onthefly.State, part int) []onthefly.State {
	first := part * partSize
	if r.graph != nil {
		for number := first; number < min(first+partSize, len(r.graph.Start)); number++ {
			states = append(states, onthefly.State{Number: uint32(number)})
		}
		return states
	}
	for i, k := range r.keysOf(part) {
		if number, found := r.sifted(uint64(first + i)); found && (r.sieve != nil || r.least(k) == k) {
			states = append(states, onthefly.State{Key: k, Number: number})
		}
	}
	return states
}

// Weight returns the chance of a start or, if states are ranked, the number of its configurations.
func (r *reader) Weight(start onthefly.State) float64 {
	c, k := r.steps.canonizer, start.Key
	switch {
	case r.graph != nil:
		return r.graph.Start[start.Number]
	case c.renamer != nil:
		c.renamer.canonize(c.least, r.key(start), &r.fixing)
		return r.order / float64(r.fixing.Uint64())
	}
	tables, turns, fixing := r.group.tables, r.n, 0
	if r.lowering != nil {
		tables, turns = r.lowering[k>>r.ranking.headShift], 1
	}
	for i := -1; i < len(tables); i++ {
		image := k
		if i >= 0 {
			image = c.wordImage(tables[i], k)
		}
		for range turns {
			if image == k {
				fixing++
			}
			image = (image>>r.slot | image<<r.ranking.headShift) & c.lastMask
		}
	}
	return r.order / float64(fixing)
}

// Slack bounds the relative error of a weight and of a chance, which is a product of
// rounded factors: one for each process that fires, and the daemon's.
func (r *reader) Slack() float64 {
	slack := float64(9*r.n+4) * markov.Unit
	if r.Daemon.OneMover() {
		slack = 3 * markov.Unit
	}
	if r.graph != nil {
		return max(slack, r.graph.Slack)
	}
	return slack
}

func (r *reader) key(state onthefly.State) key {
	if r.graph != nil {
		return r.graph.states.key(state.Number)
	}
	r.word[0] = state.Key
	return r.word
}

// Row appends the steps from a state that is not settled.
func (r *reader) Row(edges []onthefly.Edge, from onthefly.State) (_ []onthefly.Edge, settled bool, err error) {
	if r.central != nil {
		if row, settled, ok := r.centralRow(edges, from.Key); ok {
			return row, settled, nil
		}
	}
	if r.steps.load(r.key(from)); r.steps.settled {
		return edges, true, nil
	}
	edges, err = r.appendSteps(edges)
	return edges, false, err
}

// appendSteps appends the steps from the loaded state.
func (r *reader) appendSteps(edges []onthefly.Edge) ([]onthefly.Edge, error) {
	s := r.steps
	count, err := s.fanOut()
	if err != nil {
		return edges, err
	} else if count > maxRow {
		return edges, limit.Passed("steps from one state", maxRow)
	}
	s.each(func() bool {
		least := s.canonizer.of(s.to)
		to, found := r.find(least)
		if !found {
			err = s.breach()
		} else if s.chance < minChance && !r.AnyRule {
			err = errTinyChance
		}
		edges = append(edges, onthefly.Edge{Key: least[0], To: to, Cost: s.cost, Chance: s.chance})
		return err == nil
	})
	return edges, err
}
