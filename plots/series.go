package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/settle/results"
)

// modelParam names the model where a parameter is expected.
const modelParam = "model"

func valueOf(p results.Point, param string) string {
	if param == modelParam {
		return p.Model
	}
	return p.Params.Get(param)
}

// distinct returns the different keys of the items, in the order met.
func distinct[T any, K comparable](items []T, key func(T) K) (keys []K) {
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k], keys = true, append(keys, k)
		}
	}
	return keys
}

// groupBy returns the items with each key, in the order met.
func groupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// keeping returns the points that pass a test.
func keeping(points []results.Point, keep func(results.Point) bool) []results.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p results.Point) bool { return !keep(p) })
}

func valuesOf(points []results.Point, param string) []string {
	return distinct(points, func(p results.Point) string { return valueOf(p, param) })
}

func paramsOf(points []results.Point) []string {
	var all results.Params
	for _, p := range points {
		all = append(all, p.Params...)
	}
	return distinct(all, func(p results.Param) string { return p.Name })
}

func isNumeric(points []results.Point, param string) bool {
	return !slices.ContainsFunc(points, func(p results.Point) bool { return !p.Params.Number(param).IsFinite() })
}

// sweptParams returns the parameters that vary, the best for an axis first: numbers
// before words, then the one with most values, and n on a tie.
func sweptParams(points []results.Point) []string {
	merit := map[string]int{}
	for _, param := range append(paramsOf(points), modelParam) {
		merit[param] = 2 * len(valuesOf(points, param))
		if merit[param] > 2 && isNumeric(points, param) {
			merit[param] += 2 * len(points)
		}
	}
	if merit["n"] > 2 {
		merit["n"]++
	}
	swept := slices.DeleteFunc(append(paramsOf(points), modelParam), func(param string) bool { return merit[param] <= 2 })
	slices.SortStableFunc(swept, func(a, b string) int { return merit[b] - merit[a] })
	return swept
}

// axisParam returns the parameter that a description names, or else the best one.
func axisParam(points []results.Point, key, named string) (string, *results.FieldError) {
	known := append(paramsOf(points), modelParam)
	if named != "" && len(points) > 0 && !slices.Contains(known, named) {
		return "", &results.FieldError{Key: key, Cause: fmt.Sprintf("is %q, but must be one of %v", named, known)}
	}
	if swept := sweptParams(points); named == "" && len(swept) > 0 {
		return swept[0], nil
	}
	if named == "" && !slices.Contains(known, "n") {
		return known[0], nil
	}
	return cmp.Or(named, "n"), nil
}

// series is the points that differ only along the x axis.
type series struct {
	points []results.Point
	traits results.Params // what sets it apart from the others
}

// splitSeries groups points by all but the parameter x, which may be "".
func splitSeries(points []results.Point, x string) []series {
	follows := map[string][]string{}
	for _, group := range groupBy(points, func(p results.Point) string { return p.Model }) {
		follows[group[0].Model] = followers(group, x)
	}
	identity := func(p results.Point) results.Params {
		return slices.DeleteFunc(append(results.Params{{Name: modelParam, Value: p.Model}}, p.Params...), func(param results.Param) bool {
			return param.Name == x || slices.Contains(follows[p.Model], param.Name)
		})
	}
	groups := groupBy(points, func(p results.Point) string { return fmt.Sprintf("%q", []results.Param(identity(p))) })

	// A value is a trait if it varies within its model, or if most series lack it.
	type place struct{ model, param string }
	holders, first, varies := map[results.Param]int{}, map[place]string{}, map[place]bool{}
	for _, group := range groups {
		for _, param := range identity(group[0]) {
			holders[param]++
			at := place{group[0].Model, param.Name}
			first[at] = cmp.Or(first[at], param.Value)
			varies[at] = varies[at] || first[at] != param.Value
		}
	}
	all := make([]series, len(groups))
	for i, group := range groups {
		all[i] = series{group, slices.DeleteFunc(identity(group[0]), func(param results.Param) bool {
			common := holders[param] == len(groups) || param.Name != modelParam && 2*holders[param] > len(groups)
			return common && !varies[place{group[0].Model, param.Name}]
		})}
	}
	return all
}

// followers returns the numeric parameters that move in step with x, as states=n does.
func followers(points []results.Point, x string) []string {
	count := len(valuesOf(points, x))
	return slices.DeleteFunc(paramsOf(points), func(param string) bool {
		pairs := distinct(points, func(p results.Point) [2]string { return [2]string{valueOf(p, x), valueOf(p, param)} })
		return count < 2 || len(pairs) != count || len(valuesOf(points, param)) != count || !isNumeric(points, param)
	})
}

// name is the series in a table of data: "hands=3".
func (s series) name() string {
	return strings.TrimPrefix(s.traits.String(), modelParam+"=")
}

// label is the series in a legend: "hands = 3".
func (s series) label() string {
	var words []string
	for _, trait := range s.traits {
		value := literal(trait.Value)
		switch trait.Name {
		case modelParam, "daemon", "measure":
			words = append(words, value)
		case "start":
			words = append(words, "from "+value)
		default:
			words = append(words, paramLabel(trait.Name)+"\u00a0=\u00a0"+value)
		}
	}
	return strings.Join(words, ", ")
}

// paramLabel sets a name of one letter in italics.
func paramLabel(name string) string {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && unicode.IsLetter(r) {
		return "$" + name + "$"
	}
	return literal(name)
}

// timeLabel names the time with its unit, if the points share one.
func timeLabel(noun string, points []results.Point) string {
	if units := distinct(points, func(p results.Point) string { return p.Unit }); len(units) == 1 && units[0] != "" {
		return noun + " (" + literal(units[0]) + ")"
	}
	return noun
}

func quantityLabel(of results.Quantity, points []results.Point) string {
	switch of {
	case results.Variance:
		return "variance of the time"
	case results.MaxMean:
		return timeLabel("largest mean time", points)
	case results.WorstCase:
		return timeLabel("worst-case time", points)
	}
	return timeLabel("mean time", points)
}

// sharedNote says what all the points have in common, and how many trials each had.
func sharedNote(points []results.Point) string {
	var settings, sentences []string
	for _, param := range append([]string{modelParam}, paramsOf(points)...) {
		if values := valuesOf(points, param); len(values) == 1 {
			settings = append(settings, param+"="+values[0])
		}
	}
	if len(settings) > 0 {
		sentences = append(sentences, "Settings: "+strings.Join(settings, ", ")+".")
	}
	var trials []uint64
	for _, p := range points {
		if p.Comparison != nil {
			trials = append(trials, p.Comparison.Trials)
		}
	}
	if len(trials) > 0 {
		count := fmt.Sprint(slices.Min(trials))
		if slices.Max(trials) > slices.Min(trials) {
			count += fmt.Sprint(" to ", slices.Max(trials))
		}
		sentences = append(sentences, "Trials a point: "+count+".")
	}
	return strings.Join(sentences, " ")
}

// dataColumns heads a figure's data. A parameter gives way to a fixed name that it shares.
func dataColumns(params []string, fixed ...string) []results.Column {
	names := slices.Clone(params)
	for i := range names {
		for slices.Contains(fixed, names[i]) || slices.Contains(names[:i], names[i]) {
			names[i] = "param_" + names[i]
		}
	}
	return results.Columns(append(names, fixed...)...)
}
