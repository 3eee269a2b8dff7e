package listing

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
)

// rivalPairs matches each point with those of the claim's Rival. The rival takes the settings that the sweep names
// and that it has too. A point whose values it rules out is passed over.
func (l *Listing) rivalPairs(ctx context.Context, c study.Claim, points []*model.Point) (pairs [][2]int, err error) {
	if c.Sweep.From != "" {
		return nil, refusal.Errorf("two models cannot share a first configuration; compare them from a named start")
	}
	theirs := c.Sweep
	theirs.Model = c.Rival.Model
	m, _ := study.Asked(theirs)
	names := m.Describe().Names()
	var ruledOut []error
	for _, p := range points {
		shared := p.Settings
		shared.Numbers, shared.Words = maps.Clone(shared.Numbers), maps.Clone(shared.Words)
		maps.DeleteFunc(shared.Numbers, func(name string, _ *big.Rat) bool { return !slices.Contains(names, name) })
		maps.DeleteFunc(shared.Words, func(name, _ string) bool { return !slices.Contains(names, name) })
		rivals, note, err := sweep.Points(ctx, m, c.Rival.Params, shared)
		if refusal.Has[model.RuledOut](err) {
			ruledOut = append(ruledOut, err)
			continue
		} else if err != nil {
			return nil, err
		}
		l.skipped(c.Sweep, note)
		if rivals[0].Unit != p.Unit && rivals[0].Settings.Words["measure"] == shared.Words["measure"] {
			return nil, refusal.Errorf("%s counts %s and %s counts %s; give them a measure in common",
				p.Name(), p.Unit, rivals[0].Name(), rivals[0].Unit)
		}
		task := l.addEvidence([]*model.Point{p}, c.Sweep, c.Of)[0]
		for _, rival := range l.addEvidence(rivals, theirs, c.Of) {
			pairs = append(pairs, [2]int{task, rival})
		}
		if len(pairs) > sweep.MaxPoints {
			return nil, sweep.ErrTooManyPoints
		}
	}
	if pairs == nil {
		return nil, cmp.Or(ruledOut...)
	} else if ruledOut != nil {
		l.skipped(c.Sweep, fmt.Sprintf("passed over %d of %d points: %v", len(ruledOut), len(points), ruledOut[0]))
	}
	return pairs, nil
}
