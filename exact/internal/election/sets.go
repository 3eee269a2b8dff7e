package election

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/sim/janken"
)

// A game with at most fewHands hands has all its sets listed, however few the players are.
const fewHands = 16

// Plan says how the sets of hands that a game can show are counted.
type Plan struct {
	weighting
	game      *janken.Game
	cyclic    bool // rotating the hands changes no score and no chance
	oneWinner bool // one hand wins unless all show, so no set needs listing
}

// NewPlan looks for properties of the game that shorten the counting. It is quick.
func NewPlan(game *janken.Game) *Plan {
	p := &Plan{weighting: groupHands(game), game: game}
	if !game.Varies() {
		p.weighting = p.weighed(game.Chances)
	}
	p.cyclic = len(p.groups) == 1 && isCyclic(game)
	p.oneWinner = p.cyclic && game.Stay == janken.Top && hasOneWinner(game.Scores[0])
	return p
}

// whole reports whether sets of every size are counted.
func (p *Plan) whole() bool { return p.oneWinner || len(p.game.Hands) <= fewHands }

// largestSet is the size of the largest sets that are counted: n players show at most n hands.
func (p *Plan) largestSet(players int) int {
	if p.whole() {
		return len(p.game.Hands)
	}
	return min(players, len(p.game.Hands))
}

func (p *Plan) classes(players int) *classes { return newClasses(p.weighting, p.largestSet(players)) }

// CheckSets refuses a number of players whose sets of hands need more arithmetic or more stored numbers than given.
func (p *Plan) CheckSets(players int, work, numbers int64) error {
	if p.whole() {
		return nil
	}
	const stepsPerSet, stepsPerHand, numbersPerSplit = 40, 8, 8
	hands, most := float64(len(p.game.Hands)), p.largestSet(players)
	var sets, steps float64
	for size, ofSize := 1.0, hands; size <= float64(most); size, ofSize = size+1, ofSize*(hands-size)/(size+1) {
		listed := ofSize
		if p.cyclic {
			listed *= size / hands
		}
		sets, steps = sets+listed, steps+float64(listed*(stepsPerSet+float64(stepsPerHand*size)))
	}
	classes := p.countClasses(most)[len(p.groups)][most]
	return cmp.Or(
		limit.Estimate("arithmetic steps", max(steps, float64(players)*float64(players)*float64(most)), work),
		limit.Estimate("stored numbers", numbersPerSplit*(classes+min(sets, classes*classes)), min(numbers, 1<<31-1)),
	)
}

// list counts the sets of up to o.most hands. In a cyclic game it lists only the sets that
// hold the first hand. By symmetry those are a share size/hands of every split.
func (p *Plan) list(ctx context.Context, o *Outcomes) error {
	l := lister{Outcomes: o, scores: p.game.Scores, lowestTop: math.MinInt64}
	if p.game.Stay == janken.Unbeaten {
		l.scores, l.lowestTop = defeats(p.game), 0
	}
	for hand := range p.game.Hands {
		l.order = append(l.order, hand)
	}
	slices.SortStableFunc(l.order, func(a, b int) int { return int(p.groupOf[b]) - int(p.groupOf[a]) })
	for range o.most + 1 {
		l.sums = append(l.sums, make([]int64, o.most))
	}
	for first := range l.order {
		if first == 0 || !p.cyclic {
			l.add(ctx, first, 0)
		}
	}
	if p.cyclic {
		for s, count := range o.counts {
			o.counts[s] = count * uint64(len(l.order)) / uint64(s.size)
		}
	}
	return ctx.Err()
}

// defeats returns the table in which a hand scores -1 against each hand that beats it.
// The unbeaten hands are then the top scorers, provided that the top score is 0.
func defeats(game *janken.Game) [][]int64 {
	scores := make([][]int64, len(game.Hands))
	for hand := range scores {
		scores[hand] = make([]int64, len(scores))
		for other := range scores {
			if game.Beats(janken.Hand(other), janken.Hand(hand)) {
				scores[hand][other] = -1
			}
		}
	}
	return scores
}

// lister walks the sets of hands depth first.
type lister struct {
	*Outcomes
	scores    [][]int64
	lowestTop int64     // under a lower top score, all stay
	order     []int     // the hands, with their groups falling
	shown     []int     // the set so far
	sums      [][]int64 // sums[k][i] is the score of shown[i] among the first k
	listed    uint64
	ended     bool // the context has ended
}

// add puts order[next] into the set so far, whose class is given, and counts the new set.
// It then counts every set that adds later hands to that one.
func (l *lister) add(ctx context.Context, next int, shown class) {
	hand, size := l.order[next], len(l.shown)
	row, before, sums := l.scores[hand], l.sums[size], l.sums[size+1][:size+1]
	sums[size] = row[hand]
	for i, other := range l.shown {
		sums[i] = before[i] + l.scores[other][hand]
		sums[size] += row[other]
	}
	l.shown = append(l.shown, hand)

	s := split{shown: shown + l.steps[l.groupOf[hand]][size], size: int32(size + 1)}
	top, winners := slices.Max(sums), 0
	for i, other := range l.shown {
		if steps := l.steps[l.groupOf[other]]; sums[i] == top || top < l.lowestTop {
			s.winners += steps[winners]
			winners++
		} else {
			s.losers += steps[i-winners]
		}
	}
	l.counts[s]++

	if l.listed++; l.listed%(1<<16) == 0 {
		l.ended = ctx.Err() != nil
	}
	for later := next + 1; later < len(l.order) && size+1 < l.most && !l.ended; later++ {
		l.add(ctx, later, s.shown)
	}
	l.shown = l.shown[:size]
}
