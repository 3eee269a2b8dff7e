package election

import "math/big"

// covers steps through the covers of every class for 0, 1, 2, ... throws, in
// the arithmetic of T. With weights w in place of chances, the last throw
// either repeats a hand of A or is the only one to show its hand:
//
//	cover(A, m) = w(A)·cover(A, m-1) + Σ_{i in A} w_i·cover(A∖i, m-1).
type covers[T any] struct {
	*Outcomes
	addProduct func(sum, x, y *T)

	weights [][]T // weights[g][k] is that of k hands of group g
	sums    []T   // w(A), by class
	ways    []T   // Outcomes.counts, by split
	cover   []T   // by class, for the throws so far
}

// level is what the recurrences need of the covers for m throws.
type level[T any] struct {
	// By index in Outcomes.winners: the winners' cover, and the sum of the
	// covers of all the sets that lose to them.
	winners, losers []T
	draw, decided   T // the weight of the rounds among m players that are draws, and of the others
}

func newCovers[T any](o *Outcomes, of func(*big.Int) T, addProduct func(sum, x, y *T)) *covers[T] {
	c := &covers[T]{Outcomes: o, addProduct: addProduct, cover: make([]T, len(o.parts))}
	c.cover[0] = of(big.NewInt(1))
	exact := make([][]*big.Int, len(o.groups))
	for g, group := range o.groups {
		weights := make([]T, group.size+1)
		for k := range weights {
			exact[g] = append(exact[g], new(big.Int).Mul(group.weight, big.NewInt(int64(k))))
			weights[k] = of(exact[g][k])
		}
		c.weights = append(c.weights, weights)
	}
	for _, parts := range o.parts {
		sum := new(big.Int)
		for _, p := range parts {
			sum.Add(sum, exact[p.group][p.held])
		}
		c.sums = append(c.sums, of(sum))
	}
	for _, s := range o.splits {
		c.ways = append(c.ways, of(new(big.Int).SetUint64(o.counts[s])))
	}
	return c
}

// next adds a throw. The level's values are never changed afterwards.
func (c *covers[T]) next() level[T] {
	old := c.cover
	c.cover = make([]T, len(old))
	for a := 1; a < len(old); a++ {
		c.addProduct(&c.cover[a], &c.sums[a], &old[a])
		for _, p := range c.parts[a] {
			c.addProduct(&c.cover[a], &c.weights[p.group][p.held], &old[p.less])
		}
	}

	l := level[T]{winners: make([]T, len(c.winners)), losers: make([]T, len(c.winners))}
	w := 0
	for i, s := range c.splits {
		if s.losers == 0 {
			c.addProduct(&l.draw, &c.ways[i], &c.cover[s.winners])
			continue
		}
		if c.winners[w] != s.winners {
			w++
		}
		l.winners[w] = c.cover[s.winners]
		c.addProduct(&l.losers[w], &c.ways[i], &c.cover[s.losers])
		c.addProduct(&l.decided, &c.ways[i], &c.cover[s.shown])
	}
	return l
}

// levelWork is the number of multiplications in one call of next.
func (o *Outcomes) levelWork() float64 {
	return float64(len(o.parts)*(min(len(o.groups), 2*o.most)+2)/2 + 2*len(o.splits))
}
