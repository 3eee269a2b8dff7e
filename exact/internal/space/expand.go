package space

import (
	"context"
	"math/bits"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/parallel"
)

// chunk is a run of states whose rows one worker builds.
type chunk struct {
	first, end int
	edges      []markov.Edge
	lengths    []int      // of each row
	actions    [][]uint32 // of each row, for an adversary: where its actions end
	fresh      *keyset    // the states reached that have no number yet
	roundings  int        // the most operations behind one chance
}

const (
	chunkWork   = 1 << 12 // words of the states reached
	batchChunks = 256
	// An edge to a fresh state holds its number in chunk.fresh, with this bit set.
	freshBit = 1 << 31
	// minChance keeps products of chances clear of underflow, which no error bound covers.
	minChance = 1e-280
)

var errTinyChance = limit.Passed("leading zeros in the chance of a step", 280)

// expand builds the rows of some more states. Workers only read the numbering;
// the states that they find are numbered afterwards, in the order of the chunks.
func (g *Graph) expand(ctx context.Context) error {
	var chunks []chunk
	for state, total := g.expanded, 0; state < g.states.count && total < batchChunks*chunkWork; {
		c, work := chunk{first: state}, 0
		for ; state < g.states.count && work < chunkWork; state++ {
			work += int(g.fanOuts[state]+1) * g.words
		}
		c.end = state
		chunks, total = append(chunks, c), total+work
	}
	err := parallel.For(ctx, g.Workers, len(chunks), func(worker, i int) error {
		return g.build(ctx, g.stepLister(worker), &chunks[i])
	})
	if err != nil {
		return err
	}
	for _, c := range chunks {
		numbers := make([]uint32, c.fresh.count)
		for i := range numbers {
			numbers[i], _ = g.states.add(c.fresh.key(uint32(i)))
		}
		if g.expanded = c.end; g.rowlessBytes > 0 {
			continue
		}
		g.edges += uint64(len(c.edges))
		for i := 0; len(numbers) > 0 && i < len(c.edges); i++ {
			if to := &c.edges[i].To; *to&freshBit != 0 {
				*to = numbers[*to&^freshBit]
			}
		}
		for _, length := range c.lengths {
			g.Rows, c.edges = append(g.Rows, c.edges[:length:length]), c.edges[length:]
		}
		for _, ends := range c.actions {
			g.actions.Add(ends)
		}
		g.Slack = max(g.Slack, float64(c.roundings)*markov.Unit)
	}
	return nil
}

// build fills in the rows of a chunk: the steps from each of its states, with their chances and costs.
func (g *Graph) build(ctx context.Context, s *stepLister, c *chunk) (err error) {
	c.fresh = newKeyset(g.words)
	rows, steps := &s.rows, 0
	rows.edges = rows.edges[:0]
	visit := func() bool {
		least := s.canonizer.of(s.to)
		to, found := g.states.find(least)
		if !found {
			to, _ = c.fresh.add(least)
			to |= freshBit
		}
		// A chance is a product of rounded factors, one for each random pick and the daemon's.
		c.roundings = max(c.roundings,
			2*min(len(s.picks), s.random)+s.roundings+rows.add(markov.Edge{To: to, Cost: s.cost, Chance: s.chance}))
		switch steps++; {
		case s.chance < minChance && !g.AnyRule:
			err = errTinyChance
		case int64(c.fresh.count) > g.stateLimit:
			err = g.tooManyStates(nil)
		case steps%chunkWork == 0:
			err = ctx.Err()
		}
		return err == nil
	}
	var ends []uint32
	for state := c.first; state < c.end && err == nil && ctx.Err() == nil; state++ {
		rows.begin(int(g.fanOuts[state]))
		s.load(g.states.key(uint32(state)))
		if first := len(ends); g.Adversary {
			ends = s.buildActions(visit, ends)
			c.actions = append(c.actions, ends[first:])
		} else {
			s.each(visit)
		}
		c.lengths = append(c.lengths, len(rows.edges)-rows.first)
	}
	c.edges = slices.Clone(rows.edges)
	return err
}

// rowBuilder joins the steps of a row that have the same target and cost.
type rowBuilder struct {
	edges []markov.Edge
	first int // of the row under way
	slots []rowSlot
}

// rowSlot is a place in a hash table of the row's edges.
type rowSlot struct{ edge, terms uint32 }

// begin starts a row of at most the given number of steps.
func (b *rowBuilder) begin(steps int) {
	size := 1 << bits.Len(uint(steps+steps/4))
	b.first, b.slots = len(b.edges), slices.Grow(b.slots[:0], size)[:size]
	clear(b.slots)
}

// add returns how many steps the edge now stands for.
func (b *rowBuilder) add(e markov.Edge) int {
	for hash := mix(uint64(e.To)<<32 | uint64(e.Cost)); ; hash++ {
		slot := &b.slots[hash&uint64(len(b.slots)-1)]
		if slot.terms == 0 {
			*slot, b.edges = rowSlot{uint32(len(b.edges)), 1}, append(b.edges, e)
			return 1
		}
		if old := &b.edges[slot.edge]; old.To == e.To && old.Cost == e.Cost {
			old.Chance += e.Chance
			slot.terms++
			return int(slot.terms)
		}
	}
}
