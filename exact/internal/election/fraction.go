package election

import (
	"context"
	"math/big"
)

// MaxFractionPlayers is the most players for which the mean is given as a fraction.
// The fraction's length grows as the square of the number of players.
const MaxFractionPlayers = 100

// FractionWork estimates the products of machine words that Fractions takes.
func (o *Outcomes) FractionWork(players int) float64 {
	n := float64(players)
	words := n*float64(o.total.BitLen())/64 + 1 // of total^n
	return n*n*(n/4+float64(len(o.winners))/8)*words*words + n*o.levelWork()*(words+16)
}

// Fractions returns the function that gives the mean as a fraction, for up to
// the given players, where it is finite.
//
// With decided(n) and stay(n, m) the integer weights of a round, the mean is
// E(n) = (total^n + Σ stay(n, m)·E(m)) / decided(n). Each E(n) is kept over the
// denominator decided(2)···decided(n), so that no step needs a greatest common divisor.
func (o *Outcomes) Fractions(ctx context.Context, players int) (func(players int) *big.Rat, error) {
	var product big.Int
	addProduct := func(sum, x, y *big.Int) { sum.Add(sum, product.Mul(x, y)) }
	covers := newCovers(o, func(x *big.Int) big.Int { return *x }, addProduct)
	levels := []level[big.Int]{{}, covers.next()}
	numerators := []*big.Int{nil, big.NewInt(0)}
	denominators := []*big.Int{nil, big.NewInt(1)}
	for n := 2; n <= players; n++ {
		levels = append(levels, covers.next())
		if levels[n].decided.Sign() == 0 {
			levels[n].decided.SetInt64(1) // no finite mean reads this level
		}
		sum := new(big.Int).Exp(o.total, big.NewInt(int64(n)), nil)
		for m := 2; m < n; m++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			var stay big.Int
			for w := range o.winners {
				addProduct(&stay, &levels[m].winners[w], &levels[n-m].losers[w])
			}
			stay.Mul(&stay, new(big.Int).Binomial(int64(n), int64(m)))
			addProduct(sum.Mul(sum, &levels[m].decided), &stay, numerators[m])
		}
		numerators = append(numerators, sum)
		denominators = append(denominators, new(big.Int).Mul(denominators[n-1], &levels[n].decided))
	}
	return func(n int) *big.Rat { return new(big.Rat).SetFrac(numerators[n], denominators[n]) }, nil
}
