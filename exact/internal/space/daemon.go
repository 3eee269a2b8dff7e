package space

import (
	"math/big"

	"example.org/settle/sim/network"
)

// share is a chance, exactly and rounded.
type share struct {
	exact   *big.Rat
	rounded float64
}

func newShare(exact *big.Rat) share {
	rounded, _ := exact.Float64()
	return share{exact, rounded}
}

// distributedShare returns the chance that the distributed daemon chooses just the present picks.
// For k of m processes, that is p^k q^(m-k) / (1 - q^m).
func (s *stepLister) distributedShare() share {
	m := len(s.movers)
	if s.shares == nil {
		s.shares = map[int][]share{}
	}
	if s.shares[m] == nil {
		q, chance := new(big.Rat).Sub(certain, s.Chance), big.NewRat(1, 1)
		for range m {
			chance.Mul(chance, q)
		}
		chance.Quo(chance, new(big.Rat).Sub(certain, chance))
		for odds := new(big.Rat).Quo(s.Chance, q); len(s.shares[m]) <= m; chance = new(big.Rat).Mul(chance, odds) {
			s.shares[m] = append(s.shares[m], newShare(chance))
		}
	}
	return s.shares[m][len(s.picks)]
}

// unequalChoice returns the chance that the daemon chooses the present picks, or nil if its choices are equally likely.
func (s *stepLister) unequalChoice() *big.Rat {
	switch {
	case s.Daemon == network.LocallyCentral:
		return s.local.exactChoice()
	case s.Daemon == network.Distributed && s.Chance != nil:
		return s.distributedShare().exact
	}
	return nil
}
