package store

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"example.org/settle/sim"
)

// MaxShards is the most shards that a run may be split into.
const MaxShards = 100_000

// Shard is part Index, from 1, of a run split into Count parts. The zero value is the whole run.
type Shard struct{ Index, Count int }

// ParseShard reads a shard written as i/N.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(strings.TrimSpace(index))
	n, countErr := strconv.Atoi(strings.TrimSpace(count))
	if indexErr != nil || countErr != nil || !(Shard{i, n}).valid() {
		return Shard{}, fmt.Errorf("%q is not a shard: write i/N, with i from 1 to N and N at most %d, such as 2/8",
			text, MaxShards)
	}
	return Shard{i, n}, nil
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= MaxShards }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// span returns the chunks that the shard runs of the point at index place in the plan. Each point is cut into Count
// even ranges, one for each shard. The assignment rotates by one shard from point to point, so that points of a
// single chunk are spread over the shards too.
func (s Shard) span(place int, chunks uint64) sim.Span {
	if s.Count == 0 {
		return sim.Span{End: chunks}
	}
	stretch := uint64((s.Index - 1 + s.Count - place%s.Count) % s.Count)
	start := func(stretch uint64) uint64 { // stretch*chunks/Count, rounded up
		hi, lo := bits.Mul64(stretch, chunks)
		quotient, rest := bits.Div64(hi, lo, uint64(s.Count))
		return quotient + min(rest, 1)
	}
	return sim.Span{First: start(stretch), End: start(stretch + 1)}
}

// markOwners sets marked[i-1] for each shard i that has a chunk in the gap.
func markOwners(marked []bool, place int, chunks uint64, gap sim.Span) {
	count := len(marked)
	for chunk := gap.First; chunk < gap.End; {
		hi, lo := bits.Mul64(chunk, uint64(count))
		stretch, _ := bits.Div64(hi, lo, chunks)
		owner := (int(stretch) + place) % count
		marked[owner] = true
		chunk = Shard{owner + 1, count}.span(place, chunks).End
	}
}
