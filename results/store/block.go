package store

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"example.org/settle/sim"
)

// block is the tally of 2^k consecutive chunks of trials, starting at a multiple of 2^k. Two such blocks are either
// disjoint or nested. So however the work of several processes overlaps, the outermost blocks count each chunk
// exactly once.
type block struct {
	First  uint64 `json:"first"`
	Chunks uint64 `json:"chunks"`
	Trials uint64 `json:"trials"`
	Tally  string `json:"tally"`

	path string // the file that it was read from
}

func (b block) span() sim.Span { return sim.Span{First: b.First, End: b.First + b.Chunks} }

func (b block) validate() error {
	if bits.OnesCount64(b.Chunks) != 1 || b.First%b.Chunks != 0 || b.First+b.Chunks < b.First {
		return errors.New("a block is not an aligned run of 2^k chunks")
	}
	return nil
}

// addTo merges the block's trials into a tally.
func (b block) addTo(total *sim.Tally) error {
	var tally sim.Tally
	if err := tally.UnmarshalText([]byte(b.Tally)); err != nil {
		return &DamagedError{b.path, err}
	}
	if tally.Trials() != b.Trials {
		return &DamagedError{b.path, errors.New("a block has the wrong number of trials")}
	}
	total.Merge(&tally)
	return nil
}

// cover picks the outermost blocks that a point can use, and returns them with the chunks that are still missing. A
// block is usable only if it has exactly the trials that the point needs in those chunks, so the short last chunk
// of a smaller run is not reused.
func cover(point Point, blocks []block) (used []block, gaps []sim.Span) {
	chunking := point.chunking()
	blocks = slices.SortedFunc(slices.Values(blocks), func(a, b block) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.Chunks, a.Chunks))
	})
	var next uint64
	for _, b := range blocks {
		span := b.span()
		if span.First < next || span.End > chunking.Chunks() || b.Trials != chunking.TrialsIn(span) {
			continue
		}
		if next < span.First {
			gaps = append(gaps, sim.Span{First: next, End: span.First})
		}
		used, next = append(used, b), span.End
	}
	if next < chunking.Chunks() {
		gaps = append(gaps, sim.Span{First: next, End: chunking.Chunks()})
	}
	return used, gaps
}

// accumulator merges the finished chunks of one point into blocks. Two sibling blocks join into one of twice the
// size, like a carry in a binary counter, so c chunks make about 2 log2(c) blocks.
type accumulator struct {
	point   Point
	tallies map[sim.Span]*sim.Tally
}

func (p *accumulator) add(chunk uint64, played *sim.Tally) {
	span, tally := sim.Span{First: chunk, End: chunk + 1}, new(sim.Tally)
	tally.Merge(played)
	fullChunks := p.point.Trials / p.point.ChunkTrials
	for {
		size := span.End - span.First
		sibling := sim.Span{First: span.First ^ size, End: span.First ^ size + size}
		both := sim.Span{First: min(span.First, sibling.First), End: max(span.End, sibling.End)}
		// Blocks from chunk 0 stay apart, so that a request for fewer trials finds
		// half of them or more. So does a short chunk, which more trials cannot use.
		if p.tallies[sibling] == nil || both.First == 0 || both.End > fullChunks {
			break
		}
		tally.Merge(p.tallies[sibling])
		delete(p.tallies, sibling)
		span = both
	}
	p.tallies[span] = tally
}

func (p *accumulator) blocks() []block {
	var blocks []block
	for span, tally := range p.tallies {
		text, _ := tally.MarshalText() // never fails
		blocks = append(blocks,
			block{First: span.First, Chunks: span.End - span.First, Trials: tally.Trials(), Tally: string(text)})
	}
	slices.SortFunc(blocks, func(a, b block) int { return cmp.Compare(a.First, b.First) })
	return blocks
}
