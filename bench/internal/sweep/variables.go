package sweep

import (
	"context"
	"errors"
	"maps"
	"math/big"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
)

// Bind reads a formula in the parameters of some points and in variables whose values come later, such as the mean.
// It also returns the parameters that the formula reads. A parameter hides a variable of its name.
func Bind(ctx context.Context, text string, points []*model.Point, variables []string) (
	bound results.Formula, params []string, err error,
) {
	formulas, byName := map[model.Model]formula{}, map[string]*model.Point{}
	for _, p := range points {
		if byName[p.Record().String()] = p; formulas[p.Model].Formula != nil {
			continue
		}
		if formulas[p.Model], err = parseFormula(text, p, variables...); err != nil {
			return bound, nil, refusal.Errorf("in the formula: %w", err)
		}
		for _, name := range formulas[p.Model].Uses() {
			if slices.Contains(variables, name) && p.Values[name] == nil {
				bound.Reads = append(bound.Reads, name)
			} else {
				params = append(params, name)
			}
		}
	}
	slices.Sort(bound.Reads)
	bound.Text, bound.Reads = text, slices.Compact(bound.Reads)
	ctx = context.WithoutCancel(ctx) // the figure may be drawn after the study has returned
	bound.At = func(record results.Point, given map[string]results.Number) (results.Number, error) {
		// A figure may have put more parameters after the point's own.
		for byName[record.String()] == nil && len(record.Params) > 0 {
			record.Params = record.Params[:len(record.Params)-1]
		}
		p := byName[record.String()]
		if p == nil {
			return results.Number{}, errors.New("the formula is not for this point")
		}
		values := map[string]*big.Rat{}
		for name, value := range given {
			if value.IsFinite() {
				values[name], _ = value.Big().Rat(nil)
			}
		}
		maps.Copy(values, p.Values)
		value, err := formulas[p.Model].at(ctx, p, values)
		if err != nil {
			return results.Number{}, err
		}
		return results.BigFloat(value.Float), nil
	}
	return bound, params, nil
}
