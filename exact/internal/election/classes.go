package election

import (
	"math/big"
	"slices"

	"example.org/settle/sim/janken"
)

// A class stands for all sets of hands that hold the same number of hands of each weight. Such sets
// have the same cover. Classes are sorted by those numbers, and the last group's number counts most.
type class = int32

// group is the hands that share a weight.
type group struct {
	weight *big.Int // the chance of each, times weighting.total
	size   int
	first  int // one of the hands
}

// weighting is a game's hands grouped by their chance.
type weighting struct {
	total   *big.Int // the sum of all hands' weights
	groups  []group
	groupOf []uint8 // by hand
}

// groupHands groups the hands that are equally likely. It leaves their weights open.
func groupHands(game *janken.Game) (w weighting) {
	for hand := range game.Hands {
		g := slices.IndexFunc(w.groups, func(g group) bool { return game.SameChance(g.first, hand) })
		if g < 0 {
			g, w.groups = len(w.groups), append(w.groups, group{first: hand})
		}
		w.groups[g].size++
		w.groupOf = append(w.groupOf, uint8(g))
	}
	return w
}

// weighed returns the same groups with the chances, scaled to whole numbers, as their weights.
func (w weighting) weighed(chances []*big.Rat) weighting {
	w.total, w.groups = big.NewInt(1), slices.Clone(w.groups)
	for _, p := range chances {
		w.total.Mul(w.total, new(big.Rat).SetFrac(w.total, p.Denom()).Denom()) // the least common multiple
	}
	for g, group := range w.groups {
		p := chances[group.first]
		weight := new(big.Int).Mul(p.Num(), w.total)
		w.groups[g].weight = weight.Quo(weight, p.Denom())
	}
	return w
}

// countClasses returns, at [g][k], the number of classes of up to k hands from the first g groups.
func (w weighting) countClasses(most int) [][]float64 {
	counts := [][]float64{slices.Repeat([]float64{1}, most+1)}
	for g, group := range w.groups {
		next := make([]float64, most+1)
		for k := range next {
			for held := range min(k, group.size) + 1 {
				next[k] += counts[g][k-held]
			}
		}
		counts = append(counts, next)
	}
	return counts
}

// classes lists the classes of up to most hands.
type classes struct {
	weighting
	most int
	// To find a set's class, sort its hands by falling group. Then add steps[g][i] for the i-th hand, of group g.
	steps [][]class
	parts [][]part // by class, with the groups rising
}

// part is the hands of one group in a class.
type part struct {
	group, held uint8
	less        class // the class that is left when one of these hands is removed
}

func newClasses(w weighting, most int) *classes {
	c := &classes{weighting: w, most: most}
	counts := w.countClasses(most)
	for g := range w.groups {
		steps := make([]class, most)
		for i := range steps {
			steps[i] = class(counts[g][most-i])
		}
		c.steps = append(c.steps, steps)
	}
	c.parts = make([][]part, int(counts[len(w.groups)][most]))
	c.fillParts(make([]uint8, 0, most), len(w.groups))
	return c
}

// fillParts finds the parts of the class whose hands are of the given groups,
// and of the classes that add hands of groups below the given one.
func (c *classes) fillParts(groups []uint8, below int) {
	var parts []part
	var whole class
	for i, g := range slices.Backward(groups) {
		whole += c.steps[g][i]
		if last := len(parts) - 1; last >= 0 && parts[last].group == g {
			parts[last].held++
			continue
		}
		var less class
		for j := range len(groups) - 1 {
			if j < i {
				less += c.steps[groups[j]][j]
			} else {
				less += c.steps[groups[j+1]][j]
			}
		}
		parts = append(parts, part{g, 1, less})
	}
	c.parts[whole] = parts
	for g := range below {
		more := groups
		for range min(c.groups[g].size, c.most-len(groups)) {
			more = append(more, uint8(g))
			c.fillParts(more, g)
		}
	}
}
