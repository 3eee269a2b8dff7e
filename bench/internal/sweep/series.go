package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
	"example.org/settle/sim/expr"
)

// Series is the points that differ in one parameter only.
type Series struct {
	Model   string
	Params  results.Params // the others
	Members []int          // indexes of points, in rising order of that parameter
}

// SeriesAlong splits points into their series along a parameter.
func SeriesAlong(name string, points []*model.Point) (all []Series) {
	index := map[string]int{}
	for i, p := range points {
		// A default that follows the parameter, as states follows n, does not split a series.
		others := slices.DeleteFunc(slices.Clone(p.Params), func(param results.Param) bool {
			return param.Name == name || p.Values[param.Name] != nil && p.Settings.Numbers[param.Name] == nil
		})
		key := fmt.Sprint(p.Name(), others)
		if _, found := index[key]; !found {
			index[key], all = len(all), append(all, Series{Model: p.Name(), Params: others})
		}
		all[index[key]].Members = append(all[index[key]].Members, i)
	}
	for _, s := range all {
		slices.SortStableFunc(s.Members, func(i, j int) int {
			return points[i].Params.Number(name).Cmp(points[j].Params.Number(name))
		})
	}
	return all
}

// Growing returns the parameter along which a limit is taken: the one named, or n, or the last that varies.
func Growing(points []*model.Point, named string) (string, error) {
	var varying []string
	for _, param := range points[0].Params {
		if points[0].Values[param.Name] != nil &&
			slices.ContainsFunc(points, func(p *model.Point) bool { return p.Params.Get(param.Name) != param.Value }) {
			varying = append(varying, param.Name)
		}
	}
	switch {
	case len(varying) == 0:
		return "", refusal.Errorf("an asymptote needs a parameter that grows, such as n=10..80:10")
	case named != "":
		return named, refusal.OneOf("the parameter that grows", named, varying...)
	case slices.Contains(varying, "n"):
		return "n", nil
	}
	return varying[len(varying)-1], nil
}

// Evaluate returns a formula's value at each point.
func Evaluate(ctx context.Context, text string, points []*model.Point) (values []expr.Value, err error) {
	formulas := map[model.Model]*expr.Formula{}
	values = make([]expr.Value, len(points))
	for i, p := range points {
		if formulas[p.Model] == nil {
			if formulas[p.Model], err = expr.ParseFormula(text, p.Model.Describe().Numbers()); err != nil {
				return nil, refusal.Errorf("in the formula: %w", err)
			}
		}
		if values[i], err = formulas[p.Model].Eval(ctx, p.Values); err != nil {
			return nil, cmp.Or(ctx.Err(), refusal.Errorf("the formula at %v: %w", p, err))
		}
	}
	return values, nil
}
