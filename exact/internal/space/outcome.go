package space

import (
	"encoding/binary"
	"math/big"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/sim/network"
)

// outcome is one result of a firing, with a rule and draws that give it.
type outcome struct {
	changes []change
	chance  float64
	exact   *big.Rat
	rule    int
	cost    uint32  // of the rule, under a measure that is a cost
	draws   []drawn // those that it depends on
}

// change flips bits in the slot of the process that is offset places to the right.
type change struct {
	offset, shift int // offset is in 0..n-1
	mask          uint64
}

// apply makes, or undoes, the changes of a firing at process j.
func (s *space) apply(k key, j int, o *outcome) {
	for _, c := range o.changes {
		target := j + c.offset
		if target >= s.n {
			target -= s.n
		}
		flip(k, target*s.slot+c.shift, c.mask)
	}
}

// drawn is the value of one of the system's draws.
type drawn struct {
	draw  int
	value int64
}

const maxDraws = 1 << 16 // combinations in one firing

var certain = big.NewRat(1, 1)

// firstDraws returns each draw's lowest value of positive chance.
func firstDraws(system *network.System) []int64 {
	values := make([]int64, len(system.Draws))
	for i, d := range system.Draws {
		for d.Chance(values[i]).Sign() == 0 {
			values[i]++
		}
	}
	return values
}

// fire adds the outcomes at process j that follow from the draws of o, which have so many combinations.
// It makes only the draws that matter.
func (l *behaviours) fire(result *behaviour, j int, o outcome, combinations int64) error {
	next := network.Awaited{Draw: -1}
	if len(o.draws) < len(l.draws) {
		next = l.evaluator.NextDraw(o.rule, l.old, j, l.draws, l.made)
	}
	if next.Draw < 0 {
		var err error
		o.changes, err = l.changes(o.rule, j)
		result.outcomes = append(result.outcomes, o)
		return err
	}
	draw, first := l.System.Draws[next.Draw], l.draws[next.Draw]
	draw.Size = next.Size
	if combinations *= draw.Size; combinations > maxDraws {
		return limit.Passed("combinations of draws in one firing", maxDraws)
	}
	l.made[next.Draw] = true
	defer func() { l.made[next.Draw], l.draws[next.Draw] = false, first }()
	for value := range draw.Size {
		branch := o
		if branch.exact = new(big.Rat).Mul(o.exact, draw.Chance(value)); branch.exact.Sign() == 0 {
			continue
		}
		l.draws[next.Draw], branch.draws = value, append(slices.Clip(o.draws), drawn{next.Draw, value})
		if err := l.fire(result, j, branch, combinations); err != nil {
			return err
		}
	}
	return nil
}

// changes returns the bits that a rule flips at process j with the present draws.
// They are sorted, so that equal outcomes have equal lists.
func (l *behaviours) changes(rule, j int) (changes []change, err error) {
	cells, err := l.evaluator.Changes(rule, l.old, j, l.draws, nil)
	slices.SortFunc(cells, func(a, b network.Change) int { return a.Cell - b.Cell })
	for _, c := range cells {
		target, v := c.Cell/len(l.fields), c.Cell%len(l.fields)
		domain := l.System.Vars[v].Domain(target)
		mask := uint64(domain.Index(l.old[c.Cell]) ^ domain.Index(c.Value))
		changes = append(changes, change{l.System.Neighbour(target, -j), l.fields[v].shift, mask})
	}
	return changes, err
}

// mergeOutcomes joins the outcomes that make the same changes at the same cost, and rounds the chances.
func mergeOutcomes(all []outcome) (merged []outcome) {
	if len(all) == 1 {
		return all
	}
	index := map[string]int{}
	for _, o := range all {
		name := binary.AppendUvarint(nil, uint64(o.cost))
		for _, c := range o.changes {
			for _, part := range [...]uint64{uint64(c.offset), uint64(c.shift), c.mask} {
				name = binary.AppendUvarint(name, part)
			}
		}
		if i, found := index[string(name)]; found {
			merged[i].exact = new(big.Rat).Add(merged[i].exact, o.exact)
			continue
		}
		index[string(name)], merged = len(merged), append(merged, o)
	}
	for i := range merged {
		merged[i].chance, _ = merged[i].exact.Float64()
	}
	return merged
}
