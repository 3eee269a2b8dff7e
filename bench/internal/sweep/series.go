package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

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
		return "", refusal.Errorf("an asymptote, an order or a fit needs a parameter that grows, such as n=10..80:10")
	case named != "":
		return named, refusal.OneOf("the parameter that grows", named, varying...)
	case slices.Contains(varying, "n"):
		return "n", nil
	}
	return varying[len(varying)-1], nil
}

// Evaluate returns a formula's value at each point. That of a protocol may read the facts of its graph.
func Evaluate(ctx context.Context, text string, points []*model.Point) (values []expr.Value, err error) {
	formulas := map[model.Model]formula{}
	values = make([]expr.Value, len(points))
	for i, p := range points {
		if formulas[p.Model].Formula == nil {
			if formulas[p.Model], err = parseFormula(text, p); err != nil {
				return nil, refusal.Errorf("in the formula: %w", err)
			}
		}
		if values[i], err = formulas[p.Model].at(ctx, p, maps.Clone(p.Values)); err != nil {
			return nil, cmp.Or(ctx.Err(), refusal.Errorf("the formula at %v: %w", p, err))
		}
	}
	return values, nil
}

// formula is a formula with the facts of the graph that it reads. A diameter is too costly to find for nothing.
type formula struct {
	*expr.Formula
	facts []string
}

func parseFormula(text string, p *model.Point, variables ...string) (f formula, err error) {
	names := slices.Concat(p.Model.Describe().Numbers(), variables)
	if f.Formula, err = expr.ParseFormula(text, names); err == nil || p.Protocol() == nil {
		return f, err
	}
	for _, fact := range slices.Sorted(maps.Keys(model.Facts)) {
		if !slices.Contains(names, fact) {
			if names = append(names, fact); strings.Contains(text, fact) {
				f.facts = append(f.facts, fact)
			}
		}
	}
	f.Formula, err = expr.ParseFormula(text, names)
	return f, err
}

// at adds the facts of a point's graph to some values, and evaluates the formula.
func (f formula) at(ctx context.Context, p *model.Point, values map[string]*big.Rat) (value expr.Value, err error) {
	for _, fact := range f.facts {
		if values[fact], err = p.Fact(fact); err != nil {
			return value, err
		}
	}
	return f.Eval(ctx, values)
}
