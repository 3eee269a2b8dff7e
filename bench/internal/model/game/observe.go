package game

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"sync"

	"example.org/settle/bench/internal/model"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/expr"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/election"
)

const (
	playersName = "players"
	// maxListed is the most players for which a formula is worked out.
	maxListed = 100_000
	// The values of a formula are held as whole numbers of valueBits, over one denominator.
	// If they have to be rounded for that, each keeps keptBits.
	valueBits, keptBits = 60, 42
)

// observation is a formula in the players who are left in one election.
type observation struct {
	instance
	table func() (valueTable, error)
}

// valueTable holds a formula's value for each number of players, as it is tallied. With no values it is the players.
type valueTable struct {
	results.Encoding
	values  []uint64
	rounded bool
}

func (t valueTable) at(players int) uint64 {
	if t.values == nil {
		return uint64(players)
	}
	return t.values[players-1]
}

func (e instance) observe(text string, parameters map[string]*big.Rat) (model.Observation, error) {
	if e.game.Measure != janken.Rounds {
		return nil, fmt.Errorf("an expression is observed after some rounds; leave out measure=%s",
			janken.MeasureNames()[e.game.Measure])
	}
	return observation{e, sync.OnceValues(func() (valueTable, error) {
		table, err := tabulate(text, maps.Clone(parameters), e.players)
		if err != nil {
			err = fmt.Errorf("cannot observe `%s`: %w", text, err)
		}
		return table, err
	})}, nil
}

func tabulate(text string, parameters map[string]*big.Rat, players int) (valueTable, error) {
	if text == playersName {
		return valueTable{Encoding: results.Encoding{Denominator: 1}}, nil
	}
	formula, err := expr.ParseFormula(text, append(slices.Sorted(maps.Keys(parameters)), playersName))
	if err != nil {
		return valueTable{}, err
	} else if players > maxListed {
		return valueTable{}, fmt.Errorf("past the limit of %d players, only `players` itself can be observed", maxListed)
	}
	values := make([]*big.Rat, players)
	for i := range values {
		parameters[playersName] = big.NewRat(int64(i+1), 1)
		value, err := formula.Eval(context.Background(), parameters)
		if err != nil {
			return valueTable{}, fmt.Errorf("at players=%d: %w", i+1, err)
		}
		if values[i] = value.Exact; value.Exact == nil {
			values[i], _ = value.Float.Rat(nil)
		}
		if values[i] == nil {
			return valueTable{}, fmt.Errorf("at players=%d it is infinite", i+1)
		}
	}
	return encode(values)
}

// encode puts values over their least common denominator or, if that is too large, rounds them to a power of two.
func encode(values []*big.Rat) (t valueTable, err error) {
	denominator, wholeBits := big.NewInt(1), 1
	for _, v := range values {
		wholeBits = max(wholeBits, new(big.Int).Quo(v.Num(), v.Denom()).BitLen())
		if denominator.BitLen() <= valueBits {
			denominator.Mul(denominator, new(big.Rat).SetFrac(denominator, v.Denom()).Denom())
		}
	}
	if t.rounded = denominator.BitLen()+wholeBits > valueBits; t.rounded {
		denominator.Lsh(big.NewInt(1), uint(max(0, valueBits-wholeBits)))
	}
	numerators := make([]int64, len(values))
	for i, v := range values {
		numerator, rest := new(big.Int).QuoRem(new(big.Int).Mul(v.Num(), denominator), v.Denom(), new(big.Int))
		if wholeBits > valueBits || rest.Sign() != 0 && numerator.BitLen() <= keptBits {
			return t, fmt.Errorf("its values differ too much in size to be held in %d bits", valueBits)
		}
		numerators[i] = numerator.Int64()
	}
	t.Encoding = results.Encoding{Floor: min(0, slices.Min(numerators)), Denominator: denominator.Int64()}
	for _, numerator := range numerators {
		t.values = append(t.values, uint64(numerator-t.Floor))
	}
	return t, nil
}

func (o observation) Encoding() (results.Encoding, error) {
	table, err := o.table()
	return table.Encoding, err
}

func (o observation) Until(maxSteps uint64) (sim.Source, error) {
	table, err := o.table()
	if err != nil {
		return nil, err
	}
	return election.Last(o.game, o.players, maxSteps, table.at)
}

func (o observation) After(steps uint64) (sim.Source, error) {
	table, err := o.table()
	if err != nil {
		return nil, err
	}
	return election.After(o.game, o.players, steps, table.at)
}

func (o observation) Solve(ctx context.Context, times []uint64, opts exact.Options) ([]results.Law, error) {
	table, err := o.table()
	if err != nil {
		return nil, err
	}
	laws, err := exact.ObserveElection(ctx, o.game, o.players, table.at, table.Encoding, times, opts)
	for i := 0; table.rounded && i < len(laws); i++ {
		laws[i].RelativeError += 1.0 / (1 << (keptBits - 2))
	}
	return laws, err
}
