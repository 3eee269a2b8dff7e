package sweep

import (
	"context"
	"math/big"
	"slices"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
)

// Filter tells whether axes list a point's values. It ignores an axis whose parameter the point lacks.
type Filter struct {
	axes []Axis
	// listed keeps the values of each term that reads no parameter, so that a long range is listed once.
	listed map[*term]map[string]bool
}

// NewFilter returns the filter of some axes.
func NewFilter(axes []Axis) Filter { return Filter{axes, map[*term]map[string]bool{}} }

// Keeps reports whether the axes list the point's values.
func (f Filter) Keeps(ctx context.Context, p *model.Point) (bool, error) {
	for _, a := range f.axes {
		value := p.Implied.Get(a.Name)
		found := value == "" || slices.Contains(a.words, value)
		if file, _ := graphs.Split(value); a.namesGraph && slices.Contains(a.words, file) {
			found = true
		}
		for i := 0; i < len(a.terms) && !found && p.Values[a.Name] != nil; i++ {
			values, err := f.values(ctx, &a.terms[i], p.Values)
			if err != nil {
				return false, err
			}
			found = values[p.Values[a.Name].RatString()]
		}
		if !found {
			return false, nil
		}
	}
	return true, nil
}

func (f Filter) values(ctx context.Context, t *term, at map[string]*big.Rat) (map[string]bool, error) {
	if set := f.listed[t]; set != nil {
		return set, nil
	}
	if t.log {
		return nil, refusal.Errorf("%s cannot select points, since its values depend on the model; give a plain range", t.text)
	}
	values, err := t.values(ctx, nil)
	plain := err == nil
	if !plain {
		values, err = t.values(ctx, at)
	}
	set := map[string]bool{}
	for _, value := range values {
		set[value.RatString()] = true
	}
	if plain {
		f.listed[t] = set
	}
	return set, err
}
