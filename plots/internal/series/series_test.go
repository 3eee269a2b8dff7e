package series

import (
	"slices"
	"testing"

	"example.org/settle/results"
)

func TestSeriesKeepQuantitiesApart(t *testing.T) {
	var points []results.Point
	for _, time := range []string{"1", "2"} {
		params, whole := results.Params{{Name: results.TimeParam, Value: time}}, results.Encoding{Denominator: 1}
		points = append(points,
			results.Point{Model: "coin", Params: params, Tail: true},
			results.Point{Model: "coin", Params: params, Quantity: "players", Encoding: whole})
	}
	if merged := Merge(points); len(merged) != len(points) {
		t.Errorf("%d points merge into %d", len(points), len(merged))
	}
	if set := (results.PointSet{points[0].Key()}); !set.Has(points[0]) || set.Has(points[1]) {
		t.Errorf("%q does not pick the tail alone", set)
	}
	labels := Distinct(Split(points, results.TimeParam), Series.Label)
	if !slices.Equal(labels, []string{"survival", "players"}) {
		t.Errorf("the series are %q", labels)
	}
	if label := QuantityLabel(results.Mean, points); label != "mean value" {
		t.Errorf("the axis says %q", label)
	}
}
