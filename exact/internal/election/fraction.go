package election

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"example.org/settle/sim/janken"
)

// MaxFractionPlayers is the most players for which the mean is given as a fraction.
// The fraction's length grows as the square of the number of players.
const MaxFractionPlayers = 100

// FractionWork estimates the products of machine words that Fractions takes.
func (o *Outcomes) FractionWork(players int) float64 {
	weighed, _, err := o.among(max(players, 2))
	if err != nil {
		return math.Inf(1)
	}
	n, levels := float64(players), float64(players)
	if o.game.Varies() {
		levels *= n / 2
	}
	words := n*float64(weighed.total.BitLen())/64 + 1 // of total^n
	return n*n*(n/4*float64(o.game.Seats())+float64(len(o.winners))/8)*words*words + levels*o.levelWork()*(words+16)
}

// Fractions returns the function that gives the mean as a fraction, for up to
// the given players, where it is finite. That gives nil where a weight was rounded.
//
// With decided(n) and stay(n, m) the integer weights of a round, the mean number of rounds is
// E(n) = (total^n + Σ stay(n, m)·E(m)) / decided(n). Each E(n) is kept over the
// denominator decided(2)···decided(n), so that no step needs a greatest common divisor.
func (o *Outcomes) Fractions(ctx context.Context, players int) (func(players int) *big.Rat, error) {
	var product big.Int
	addProduct := func(sum, x, y *big.Int) { sum.Add(sum, product.Mul(x, y)) }
	var covers *covers[big.Int]
	var levels []level[big.Int]
	numerators := newGrid[big.Int](o.game.Seats(), players)
	decided, denominators := make([]*big.Int, players+1), []*big.Int{nil, big.NewInt(1)}
	for n := 2; n <= players; n++ {
		if covers == nil || o.game.Varies() {
			weighed, rounded, err := o.among(n)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			} else if rounded {
				break
			}
			covers, levels = newCovers(weighed, func(x *big.Int) big.Int { return *x }, addProduct), []level[big.Int]{{}}
		}
		for len(levels) <= n {
			levels = append(levels, covers.next())
		}
		if decided[n] = &levels[n].decided; decided[n].Sign() == 0 {
			decided[n] = big.NewInt(1) // no finite mean reads this level
		}
		stay := make([]big.Int, n)
		for m := 1; m < n; m++ {
			for w := range o.winners {
				addProduct(&stay[m], &levels[m].winners[w], &levels[n-m].losers[w])
			}
			stay[m].Mul(&stay[m], new(big.Int).Binomial(int64(n), int64(m)))
		}
		cost := decided[n] // the mean cost of a round, times total^n
		if o.game.Measure != janken.Decisive {
			cost = new(big.Int).Exp(covers.total, big.NewInt(int64(n)), nil)
			cost.Mul(cost, new(big.Int).SetUint64(o.game.Measure.Cost(n, false)))
		}
		for seats := 1; seats <= min(o.game.Seats(), n-1); seats++ {
			sum := numerators[seats-1][n].Set(cost)
			for m := 2; m < n; m++ { // m play on, because they stayed or because the others were elected
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				addProduct(sum.Mul(sum, decided[m]), &stay[m], &numerators[seats-1][m])
				if elected := n - m; elected < seats {
					addProduct(sum, &stay[elected], &numerators[seats-elected-1][m])
				}
			}
		}
		denominators = append(denominators, new(big.Int).Mul(denominators[n-1], decided[n]))
	}
	return func(n int) *big.Rat {
		if n >= len(denominators) {
			return nil
		}
		return new(big.Rat).SetFrac(numerators.at(o.game.Start(n)), denominators[n])
	}, nil
}
