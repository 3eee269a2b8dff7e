package listing

import (
	"cmp"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
)

// trendsOf returns what is asked of a sweep's series, with the parameter of its fit filled in.
func trendsOf(s study.Sweep, points []*model.Point) (t study.Trends, err error) {
	if err := study.ValidateTrends(s); err != nil {
		return t, err
	}
	if t = s.Trends; t.Fit != "" {
		if t.Along, err = sweep.Growing(points, t.Along); err != nil {
			return t, s.Place.Wrap("fit", err)
		}
	}
	return t, cmp.Or(s.Place.Wrap("least", varies(t.Least, points)), s.Place.Wrap("greatest", varies(t.Greatest, points)))
}

// varies refuses a parameter that is named but has one value.
func varies(name string, points []*model.Point) error {
	first := points[0].Implied.Get(name)
	if name == "" || slices.ContainsFunc(points, func(p *model.Point) bool { return p.Implied.Get(name) != first }) {
		return nil
	}
	return cmp.Or(refusal.OneOf("the parameter", name, points[0].Model.Describe().Names()...),
		refusal.Errorf("a least or greatest along %s needs several values of it", name))
}
