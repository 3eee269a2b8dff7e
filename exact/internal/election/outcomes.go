// Package election solves janken elections from their score table.
//
// A round among n players shows a set of hands S, whose top scorers W keep m
// players. With cover(A, m) the chance that m throws show exactly the hands A,
//
//	P(n → m) = C(n, m) · Σ_S cover(W, m) · cover(S∖W, n-m).
//
// Every term is positive, so nothing cancels, however small a hand's chance.
package election

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"

	"example.org/settle/sim/janken"
)

// split says how a set of shown hands divides into winners and losers. It holds the classes
// of the winners, the losers and the whole set, and the number of hands.
type split struct {
	winners, losers, shown class
	size                   int32
}

// Outcomes counts the sets of hands that a round can show, by their split.
type Outcomes struct {
	*classes
	game    *janken.Game
	splits  []split // rising
	counts  map[split]uint64
	winners []class // those that leave a loser, rising
	// terms[k] bounds the terms of the sums in a round of k players. It does not grow past the last entry.
	terms []int
}

// Analyse derives the outcomes of a round among up to the given players. Call CheckSets first.
func (p *Plan) Analyse(ctx context.Context, players int) (*Outcomes, error) {
	o := &Outcomes{classes: p.classes(players), game: p.game, counts: map[split]uint64{}}
	if hands := class(len(p.game.Hands)); p.oneWinner {
		o.counts[split{1, 0, 1, 1}], o.counts[split{hands, 0, hands, hands}] = uint64(hands), 1
		for shown := class(2); shown < hands; shown++ {
			o.counts[split{1, shown - 1, shown, shown}] = new(big.Int).Binomial(int64(hands), int64(shown)).Uint64()
		}
	} else if err := p.list(ctx, o); err != nil {
		return nil, err
	}
	o.splits = slices.SortedFunc(maps.Keys(o.counts), func(a, b split) int {
		return int(cmp.Or(a.winners-b.winners, a.losers-b.losers))
	})
	for _, s := range o.splits {
		if s.losers != 0 {
			o.winners = append(o.winners, s.winners)
		}
	}
	o.winners = slices.Compact(o.winners)
	o.terms = []int{2*len(o.splits) + len(o.winners)}
	if !p.whole() {
		// A set with more hands than there are players adds exactly 0. So the error bound for one
		// number of players does not depend on the others that are solved with it.
		o.terms = make([]int, o.most+1)
		for _, s := range o.splits {
			for k := int(s.size); k <= o.most; k++ {
				o.terms[k] += 3
			}
		}
	}
	return o, nil
}

// among returns the outcomes with the weights of a round among the players, and whether those were rounded.
func (o *Outcomes) among(players int) (weighed *Outcomes, rounded bool, err error) {
	game, err := o.game.Among(players)
	if err != nil {
		return nil, false, err
	}
	outcomes, classes := *o, *o.classes
	outcomes.classes, classes.weighting = &classes, o.weighed(game.Chances)
	return &outcomes, game.Rounded, nil
}

// isCyclic reports whether each row is the first one rotated.
func isCyclic(game *janken.Game) bool {
	hands := len(game.Scores)
	for i, row := range game.Scores {
		for j, score := range row {
			if score != game.Scores[0][(j-i+hands)%hands] {
				return false
			}
		}
	}
	return true
}

// hasOneWinner proves from the first row of a cyclic table that exactly one hand wins unless
// all show, and that all tie if all do. Let no two subsets of the row have the same sum.
// Then hands i and j tie only if the shown set is unchanged on rotation by j-i,
// and with a prime number of hands only the whole set is.
func hasOneWinner(row []int64) bool {
	var smaller int64
	for _, score := range slices.Sorted(slices.Values(row)) {
		if score <= smaller {
			return false
		}
		smaller += score
	}
	return big.NewInt(int64(len(row))).ProbablyPrime(0) // exact below 2^64
}
