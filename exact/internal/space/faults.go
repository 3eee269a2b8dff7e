package space

import (
	"math/big"
	"slices"
)

// faults counts the states that differ from a given one at Faults processes or fewer.
// around yields them with their chances, until yield returns false.
func (s *space) faults() (count *big.Int, around func(k key, yield func(key, *big.Rat) bool) bool) {
	if s.Faults == 0 {
		return big.NewInt(1), func(k key, yield func(key, *big.Rat) bool) bool { return yield(k, certain) }
	}
	sizes, others := make([]*big.Int, s.n), make([]*big.Rat, s.n)
	for j := range sizes {
		sizes[j] = s.slotCount(j, nil)
		others[j] = new(big.Rat).SetInt(new(big.Int).Sub(sizes[j], big.NewInt(1)))
	}
	// Past this many faults the count is far beyond any limit, and a lower bound will do.
	const countedFaults = 32
	count = new(big.Int)
	for _, ways := range subsetProducts(others, min(s.Faults, countedFaults)) {
		count.Add(count, ways.Num())
	}
	chances := map[string]*big.Rat{} // by the sizes of the processes changed
	return count, func(k key, yield func(key, *big.Rat) bool) bool {
		var changed []int
		var descend func(from int, kinds string, chance *big.Rat) bool
		descend = func(from int, kinds string, chance *big.Rat) bool {
			more := yield(k, chance)
			for j := from; more && j < s.n && len(changed) < s.Faults; j++ {
				changed = append(changed, j)
				kinds := kinds + " " + sizes[j].String()
				if chances[kinds] == nil {
					chances[kinds] = faultChance(sizes, changed, s.Faults)
				}
				present := true
				more = s.eachSlot(k, j, func() bool {
					skip := present
					present = false
					return skip || descend(j+1, kinds, chances[kinds])
				})
				changed = changed[:len(changed)-1]
			}
			return more
		}
		if chances[""] == nil {
			chances[""] = faultChance(sizes, nil, s.Faults)
		}
		return descend(0, "", chances[""])
	}
}

// faultChance returns the chance of one state that differs from the start at
// exactly the changed processes. The faults hit those and some others, and each
// process hit takes one given state out of its size: Σ_F Π_{j in F} 1/size_j / C(n, faults).
func faultChance(sizes []*big.Int, changed []int, faults int) *big.Rat {
	chance := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Binomial(int64(len(sizes)), int64(faults)))
	var others []*big.Rat
	for j, size := range sizes {
		if one := new(big.Rat).SetFrac(big.NewInt(1), size); slices.Contains(changed, j) {
			chance.Mul(chance, one)
		} else {
			others = append(others, one)
		}
	}
	unseen := faults - len(changed)
	return chance.Mul(chance, subsetProducts(others, unseen)[unseen])
}

// subsetProducts returns, for each size up to most, the sum over the subsets of
// that size of the product of their members: the elementary symmetric polynomials.
func subsetProducts(numbers []*big.Rat, most int) []*big.Rat {
	sums := []*big.Rat{big.NewRat(1, 1)}
	for range most {
		sums = append(sums, new(big.Rat))
	}
	var product big.Rat
	for _, x := range numbers {
		for size := most; size > 0; size-- {
			sums[size].Add(sums[size], product.Mul(sums[size-1], x))
		}
	}
	return sums
}
