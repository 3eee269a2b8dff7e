package series

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// ModelParam names the model where a parameter is expected.
const ModelParam = "model"

func Value(p results.Point, param string) string {
	if param == ModelParam {
		return p.Model
	}
	return p.Params.Get(param)
}

// Distinct returns the different keys of the items, in the order met.
func Distinct[T any, K comparable](items []T, key func(T) K) (keys []K) {
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k], keys = true, append(keys, k)
		}
	}
	return keys
}

// GroupBy returns the items with each key, in the order met.
func GroupBy[T any](items []T, key func(T) string) (groups [][]T) {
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

// Filter returns the points that pass a test.
func Filter(points []results.Point, keep func(results.Point) bool) []results.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p results.Point) bool { return !keep(p) })
}

func Values(points []results.Point, param string) []string {
	return Distinct(points, func(p results.Point) string { return Value(p, param) })
}

func params(points []results.Point) []string {
	var all results.Params
	for _, p := range points {
		all = append(all, p.Params...)
	}
	return Distinct(all, func(p results.Param) string { return p.Name })
}

func IsNumeric(points []results.Point, param string) bool {
	return !slices.ContainsFunc(points, func(p results.Point) bool { return !p.Params.Number(param).IsFinite() })
}

// SweptParams returns the parameters that vary, the best for an axis first: numbers
// before words, then the one with most values, and n on a tie.
func SweptParams(points []results.Point) []string {
	merit := map[string]int{}
	for _, param := range append(params(points), ModelParam) {
		merit[param] = 2 * len(Values(points, param))
		if merit[param] > 2 && IsNumeric(points, param) {
			merit[param] += 2 * len(points)
		}
	}
	if merit["n"] > 2 {
		merit["n"]++
	}
	swept := slices.DeleteFunc(append(params(points), ModelParam), func(param string) bool { return merit[param] <= 2 })
	slices.SortStableFunc(swept, func(a, b string) int { return merit[b] - merit[a] })
	return swept
}

// AxisParam returns the parameter that a description names, or else the best one.
func AxisParam(points []results.Point, key, named string) (string, *results.FieldError) {
	known := append(params(points), ModelParam)
	if named != "" && len(points) > 0 && !slices.Contains(known, named) {
		return "", &results.FieldError{Key: key, Cause: fmt.Sprintf("is %q, but must be one of %v", named, known)}
	}
	if swept := SweptParams(points); named == "" && len(swept) > 0 {
		return swept[0], nil
	}
	if named == "" && !slices.Contains(known, "n") {
		return known[0], nil
	}
	return cmp.Or(named, "n"), nil
}

// Series is the points that differ only along the x axis.
type Series struct {
	Points         []results.Point
	Distinguishing results.Params // what sets it apart from the others
}

// Split groups points by all but the parameter x, which may be "".
func Split(points []results.Point, x string) []Series {
	follows := map[string][]string{}
	for _, group := range GroupBy(points, func(p results.Point) string { return p.Model }) {
		follows[group[0].Model] = covarying(group, x)
	}
	identity := func(p results.Point) results.Params {
		return slices.DeleteFunc(append(results.Params{{Name: ModelParam, Value: p.Model}}, p.Params...), func(param results.Param) bool {
			return param.Name == x || slices.Contains(follows[p.Model], param.Name)
		})
	}
	groups := GroupBy(points, func(p results.Point) string { return fmt.Sprintf("%q", []results.Param(identity(p))) })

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
	all := make([]Series, len(groups))
	for i, group := range groups {
		all[i] = Series{group, slices.DeleteFunc(identity(group[0]), func(param results.Param) bool {
			common := holders[param] == len(groups) || param.Name != ModelParam && 2*holders[param] > len(groups)
			return common && !varies[place{group[0].Model, param.Name}]
		})}
	}
	return all
}

// covarying returns the numeric parameters that move in step with x, as states=n does.
func covarying(points []results.Point, x string) []string {
	count := len(Values(points, x))
	return slices.DeleteFunc(params(points), func(param string) bool {
		pairs := Distinct(points, func(p results.Point) [2]string { return [2]string{Value(p, x), Value(p, param)} })
		return count < 2 || len(pairs) != count || len(Values(points, param)) != count || !IsNumeric(points, param)
	})
}

// Name is the series in a table of data: "hands=3".
func (s Series) Name() string {
	return strings.TrimPrefix(s.Distinguishing.String(), ModelParam+"=")
}

// Label is the series in a legend: "hands = 3".
func (s Series) Label() string {
	var words []string
	for _, trait := range s.Distinguishing {
		value := typeset.Literal(trait.Value)
		switch trait.Name {
		case ModelParam, "daemon", "measure":
			words = append(words, value)
		case "start":
			words = append(words, "from "+value)
		default:
			words = append(words, ParamLabel(trait.Name)+"\u00a0=\u00a0"+value)
		}
	}
	return strings.Join(words, ", ")
}

// ParamLabel sets a name of one letter in italics.
func ParamLabel(name string) string {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && unicode.IsLetter(r) {
		return "$" + name + "$"
	}
	return typeset.Literal(name)
}

// TimeLabel names the time with its unit, if the points share one.
func TimeLabel(noun string, points []results.Point) string {
	if units := Distinct(points, func(p results.Point) string { return p.Unit }); len(units) == 1 && units[0] != "" {
		return noun + " (" + typeset.Literal(units[0]) + ")"
	}
	return noun
}

func QuantityLabel(of results.Quantity, points []results.Point) string {
	switch of {
	case results.Variance:
		return "variance of the time"
	case results.MaxMean:
		return TimeLabel("largest mean time", points)
	case results.WorstCase:
		return TimeLabel("worst-case time", points)
	}
	return TimeLabel("mean time", points)
}

// SharedNote says what all the points have in common, and how many trials each had.
func SharedNote(points []results.Point) string {
	var settings, sentences []string
	for _, param := range append([]string{ModelParam}, params(points)...) {
		if values := Values(points, param); len(values) == 1 {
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

// DataColumns heads a figure's data. A parameter gives way to a fixed name that it shares.
func DataColumns(params []string, fixed ...string) []results.Column {
	names := slices.Clone(params)
	for i := range names {
		for slices.Contains(fixed, names[i]) || slices.Contains(names[:i], names[i]) {
			names[i] = "param_" + names[i]
		}
	}
	return results.Columns(append(names, fixed...)...)
}

// Merge joins a point that several sweeps share, so that one does not hide another.
// Where their trials differ they stay apart, and the number of trials and the cap become parameters.
func Merge(points []results.Point) (joined []results.Point) {
	effort := func(p results.Point) [2]uint64 { return [2]uint64{p.Tally.Trials(), p.MaxSteps} }
	for _, same := range GroupBy(points, results.Point.String) {
		var law *results.Law
		var runs []results.Point
		for _, p := range same {
			if law == nil || p.Law != nil && completeness(p.Law) > completeness(law) {
				law = p.Law
			}
			if p.Tally != nil && !slices.ContainsFunc(runs, func(run results.Point) bool { return effort(run) == effort(p) }) {
				runs = append(runs, p)
			}
		}
		if runs == nil {
			runs = same[:1]
		}
		for _, p := range runs {
			if p.Law = law; len(runs) > 1 {
				p.Params = append(slices.Clone(p.Params),
					results.Param{Name: "trials", Value: fmt.Sprint(p.Tally.Trials())}, results.Param{Name: "max_steps", Value: fmt.Sprint(p.MaxSteps)})
			}
			joined = append(joined, p)
		}
	}
	return joined
}

// completeness ranks the laws of one point by how much they hold.
func completeness(law *results.Law) int {
	known := len(law.PMF) + len(law.Survival)
	if law.WorstCase.Exists() {
		known++
	}
	return known
}

// SizeParam counts the processes or players.
const SizeParam = "n"

// SortedValues returns numbers in rising order, and words as they come.
func SortedValues(points []results.Point, param string) []string {
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(a, b results.Point) int { return a.Params.Number(param).Cmp(b.Params.Number(param)) })
	return Values(points, param)
}

func WordLabels(words []string) []string {
	labels := make([]string, len(words))
	for i, word := range words {
		labels[i] = cmp.Or(typeset.Literal(word), "none")
	}
	return labels
}

// Spaced returns at most count of the items, evenly spaced, with both ends.
func Spaced[S ~[]T, T any](items S, count int) S {
	if len(items) <= count {
		return items
	}
	kept := make(S, count)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/max(count-1, 1)]
	}
	return kept
}
