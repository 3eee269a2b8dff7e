package janken

import (
	"container/heap"
	"math/big"
	"slices"
)

// Growth is how the mean number of rounds grows with the number n of players, by the theorem of Fuchs, Hwang and
// Itoh (arXiv:1507.08145). Call a set of hands decisive if a round that shows just those is no draw.
//
// If the set of all hands is decisive, each round keeps a share 1/Base of many players, and the mean is
// log n / log Base plus a bounded term. Otherwise let 1/Base be the largest total chance of a decisive set,
// and let Sets sets have it. Nearly all the time then passes before the first player leaves,
// and the ratio of the mean to Base^n / Sets tends to 1.
type Growth struct {
	Logarithmic bool
	Base        *big.Rat
	Sets        int // 0 where the growth is logarithmic
}

// Growth returns the growth of the mean. It reports false where the theorem does not apply: under another measure,
// with several winners, with weights that vary or are rounded, and if the election never ends. It also
// does where a game of more than 16 hands has too many sets to try.
func (g *Game) Growth() (Growth, bool) {
	if g.Measure != Rounds || g.Seats() > 1 || g.Varies() || g.Rounded || g.FewestToDecide() != 2 {
		return Growth{}, false
	}
	hands := g.thrown()
	if winners := g.AppendWinners(nil, hands); len(winners) < len(hands) {
		share := new(big.Rat)
		for _, hand := range winners {
			share.Add(share, g.Chances[hand])
		}
		return Growth{Logarithmic: true, Base: share.Inv(share)}, true
	}
	// The sets are tried by falling chance. Each gap leads to two more: one that also
	// lacks the next likelier hand, and one that lacks it in place of its own last.
	slices.SortStableFunc(hands, func(a, b Hand) int { return g.Chances[a].Cmp(g.Chances[b]) })
	queue := &gaps{{hands[:1:1], 0, g.Chances[hands[0]]}}
	var least *big.Rat
	sets := 0
	for tries := (1 << 24) / (len(hands) * len(hands)); queue.Len() > 0; tries-- {
		next := heap.Pop(queue).(gap)
		if sets > 0 && next.chance.Cmp(least) > 0 {
			break
		} else if tries == 0 {
			return Growth{}, false
		}
		if g.decides(slices.DeleteFunc(slices.Clone(hands), func(h Hand) bool { return slices.Contains(next.hands, h) })) {
			least, sets = next.chance, sets+1
		}
		if i := next.last + 1; i < len(hands) {
			more := new(big.Rat).Add(next.chance, g.Chances[hands[i]])
			heap.Push(queue, gap{slices.Concat(next.hands, hands[i:i+1]), i, more})
			heap.Push(queue, gap{slices.Concat(next.hands[:len(next.hands)-1], hands[i:i+1]), i,
				new(big.Rat).Sub(more, g.Chances[hands[i-1]])})
		}
	}
	base := new(big.Rat).Sub(big.NewRat(1, 1), least)
	return Growth{Base: base.Inv(base), Sets: sets}, true
}

// gap is the hands that a set lacks, with their total chance. last is the rank of the likeliest.
type gap struct {
	hands  []Hand
	last   int
	chance *big.Rat
}

// gaps is a heap with the least likely gap first.
type gaps []gap

func (q gaps) Len() int           { return len(q) }
func (q gaps) Less(i, j int) bool { return q[i].chance.Cmp(q[j].chance) < 0 }
func (q gaps) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *gaps) Push(x any)        { *q = append(*q, x.(gap)) }

func (q *gaps) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
