// Package sweep turns text such as "hands=3,4 n=2..20" into the points of a model.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/refusal"
)

// Combinations lists every combination of the values in a text, on top of some settings.
func Combinations(ctx context.Context, m model.Model, text string, base model.Settings) ([]Combination, error) {
	axes, err := Parse(text, m)
	if err != nil {
		return nil, err
	}
	return Combine(ctx, axes, base)
}

// Points returns the points that a text names. The note, if not empty, says what its ranges passed over.
func Points(ctx context.Context, m model.Model, text string, base model.Settings) (all []*model.Point, note string, err error) {
	combinations, err := Combinations(ctx, m, text, base)
	if err != nil {
		return nil, "", err
	}
	return PointsOf(m, combinations)
}

// OnePoint returns the only point that a text names, with its mistakes found.
func OnePoint(ctx context.Context, m model.Model, text string, base model.Settings) (*model.Point, error) {
	points, _, err := Points(ctx, m, text, base)
	if err != nil {
		return nil, err
	}
	if len(points) > 1 {
		return nil, refusal.Errorf("%q names %d points, but only one can be shown", text, len(points))
	}
	_, err = points[0].Bind()
	return points[0], err
}

// PointsOf returns the distinct points of some combinations. It passes over a combination that
// the model rules out if a range gave the value at fault, so long as each value named outright is used somewhere.
func PointsOf(m model.Model, combinations []Combination) (points []*model.Point, note string, err error) {
	var skips []skip
	seen, used := map[string]bool{}, map[string]bool{}
	unused := map[string]error{} // nil for a setting that some point uses
	for _, c := range combinations {
		p, err := model.At(m, c.Settings)
		out, ruledOut := errors.AsType[model.RuledOut](err)
		if ruledOut && slices.ContainsFunc(out.Names, func(name string) bool { return slices.Contains(c.ranged, name) }) {
			skips = append(skips, skip{c, out})
			continue
		} else if err != nil {
			return nil, "", err
		}
		for _, value := range c.outright {
			used[value] = true
		}
		for name := range c.Numbers {
			if _, met := unused[name]; c.names(name) && (!met || p.Unused[name] == nil) {
				unused[name] = p.Unused[name]
			}
		}
		if name := p.Params.String(); !seen[name] {
			seen[name], points = true, append(points, p)
		}
	}
	for _, s := range skips {
		if len(points) == 0 || slices.ContainsFunc(s.outright, func(value string) bool { return !used[value] }) {
			return nil, "", refusal.Mark(s.reason)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		if unused[name] != nil {
			return nil, "", refusal.Mark(unused[name])
		}
	}
	if len(points) == 0 {
		return nil, "", refusal.Errorf("the sweep has no points: its ranges are empty")
	}
	return points, describeSkips(skips), nil
}

// skip is a combination that was passed over.
type skip struct {
	Combination
	reason model.RuledOut
}

func describeSkips(skips []skip) string {
	const shown = 6
	if len(skips) == 0 {
		return ""
	}
	var values []string
	for _, s := range skips {
		value := model.NumberParams(s.reason.Names, s.Numbers).String()
		if slices.Contains(s.reason.Names, "graph") && slices.Contains(s.ranged, "graph") {
			value = cmp.Or(s.Words["graph"], value)
		}
		if !slices.Contains(values, value) {
			if len(values) == shown {
				values = append(values, "...")
				break
			}
			values = append(values, value)
		}
	}
	return fmt.Sprintf("passed over %s (%s): %v", prose.Count(len(skips), "point"), strings.Join(values, ", "), skips[0].reason)
}
