// Package series groups the points of a sweep into the series of a figure, chooses the parameters for its axes, and
// names both.
package series

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// ModelParam is the name under which a point's model can be used like a parameter, as in x = "model".
const ModelParam = "model"

// SizeParam is the parameter that counts the processes or players.
const SizeParam = "n"

// graphParam is the parameter that names the graph.
const graphParam = "graph"

// quantityTrait tells series apart by what they measure. No parameter can have its name.
const quantityTrait = "(quantity)"

// Value returns a point's value of a parameter, as the user typed it.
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

// Values returns the different values of a parameter, in the order in which they first occur.
func Values(points []results.Point, param string) []string {
	return Distinct(points, func(p results.Point) string { return Value(p, param) })
}

// params returns the names of all the points' parameters, in the order in which they first occur.
func params(points []results.Point) []string {
	var all results.Params
	for _, p := range points {
		all = append(all, p.Params...)
	}
	return Distinct(all, func(p results.Param) string { return p.Name })
}

// IsNumeric reports whether a parameter is a finite number at every point.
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
	if merit[SizeParam] > 2 {
		merit[SizeParam]++
	}
	swept := slices.DeleteFunc(append(params(points), ModelParam), func(param string) bool { return merit[param] <= 2 })
	slices.SortStableFunc(swept, func(a, b string) int { return merit[b] - merit[a] })
	return swept
}

// AxisParam returns the parameter for an axis: the named one, or the best of SweptParams if named is "". Key is the
// figure's setting that an error blames.
func AxisParam(points []results.Point, key, named string) (string, *results.FieldError) {
	known := append(params(points), ModelParam)
	if named != "" && len(points) > 0 && !slices.Contains(known, named) {
		return "", &results.FieldError{Key: key, Cause: fmt.Sprintf("is %q, but must be one of %v", named, known)}
	}
	if swept := SweptParams(points); named == "" && len(swept) > 0 {
		return swept[0], nil
	}
	if named == "" && !slices.Contains(known, SizeParam) {
		return known[0], nil
	}
	return cmp.Or(named, SizeParam), nil
}

// Series is the points that differ only along the x axis.
type Series struct {
	Points         []results.Point
	Distinguishing results.Params // the parameters in which it differs from the other series
	Title          string         // markup; if set, it is the name
}

// Split groups points into series: those that differ only in the parameter x, or in parameters that follow it. If x
// is "", each different point is a series of its own.
func Split(points []results.Point, x string) []Series {
	follows := map[string][]string{}
	kind := func(p results.Point) string {
		if x == graphParam {
			return p.Model
		}
		return p.Model + " " + Value(p, graphParam)
	}
	for _, group := range GroupBy(points, kind) {
		if Value(group[0], graphParam) == "" {
			follows[kind(group[0])] = covarying(group, x)
		} else if x != "" {
			follows[kind(group[0])] = followers(group, x)
		}
	}
	mixed := results.MixesQuantities(points)
	identity := func(p results.Point) results.Params {
		all := append(results.Params{{Name: ModelParam, Value: p.Model}}, p.Params...)
		if mixed {
			all = append(all, results.Param{Name: quantityTrait, Value: p.Measured()})
		}
		return slices.DeleteFunc(all, func(param results.Param) bool {
			return param.Name == x || slices.Contains(follows[kind(p)], param.Name)
		})
	}
	groups := GroupBy(points, func(p results.Point) string { return fmt.Sprintf("%q", []results.Param(identity(p))) })

	// A value distinguishes a series if it varies within its model, or if most series lack it.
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
		all[i] = Series{Points: group, Distinguishing: slices.DeleteFunc(identity(group[0]), func(param results.Param) bool {
			common := holders[param] == len(groups) || param.Name != ModelParam && 2*holders[param] > len(groups)
			return common && param.Name != quantityTrait && !varies[place{group[0].Model, param.Name}]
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

// followers returns the parameters that vary, but tell no two points apart. On graphs, a default such as a width,
// a degree or a period follows x in jumps, and some graphs lack it.
func followers(points []results.Point, x string) (found []string) {
	distinct := func(without ...string) int {
		return len(Distinct(points, func(p results.Point) string {
			return slices.DeleteFunc(slices.Clone(p.Params), func(v results.Param) bool {
				return slices.Contains(without, v.Name)
			}).String()
		}))
	}
	all := distinct()
	for _, param := range slices.Backward(params(points)) {
		holders := Filter(points, func(p results.Point) bool { return Value(p, param) != "" })
		if param != x && (param == "graph6" || IsNumeric(holders, param)) && len(Values(points, param)) > 1 &&
			distinct(append(found, param)...) == all {
			found = append(found, param)
		}
	}
	return found
}

// Name returns the series as a table of data names it: "hands=3".
func (s Series) Name() string {
	if s.Title != "" {
		return strings.ReplaceAll(typeset.PlainText(typeset.ParseMarkup(s.Title)), "\u00a0", " ")
	}
	return strings.Replace(strings.TrimPrefix(s.Distinguishing.String(), ModelParam+"="), quantityTrait, "quantity", 1)
}

// Label returns the series as a legend names it, in markup: "hands = 3".
func (s Series) Label() string {
	if s.Title != "" {
		return s.Title
	}
	var words []string
	for _, trait := range s.Distinguishing {
		value := typeset.Literal(trait.Value)
		switch trait.Name {
		case ModelParam, graphParam, quantityTrait, "daemon", "measure":
			words = append(words, value)
		case "start":
			words = append(words, "from "+value)
		default:
			words = append(words, ParamLabel(trait.Name)+"\u00a0=\u00a0"+value)
		}
	}
	return strings.Join(words, ", ")
}

// ParamLabel returns a parameter's name as markup, in italics if it is one letter.
func ParamLabel(name string) string {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && unicode.IsLetter(r) {
		return "$" + name + "$"
	}
	return typeset.Literal(name)
}

// Measured names what the points measure, in plain text: "time", a cost, or an observed expression.
func Measured(points []results.Point) string {
	names := Distinct(points, results.Point.Measured)
	if len(names) != 1 {
		return "value"
	}
	return names[0]
}

// TimeLabel names the time with its unit, if the points share one. Another quantity takes the place of the word.
func TimeLabel(noun string, points []results.Point) string {
	if name := Measured(points); name != "time" && len(points) > 0 {
		return strings.Replace(noun, "time", typeset.Literal(name), 1)
	}
	if units := Distinct(points, func(p results.Point) string { return p.Unit }); len(units) == 1 && units[0] != "" {
		return noun + " (" + typeset.Literal(units[0]) + ")"
	}
	return noun
}

// QuantityLabel returns the axis label for a quantity, such as "mean time (rounds)".
func QuantityLabel(of results.Quantity, points []results.Point) string {
	if len(points) > 0 && points[0].Tail && !results.MixesQuantities(points) {
		return "chance of taking longer"
	}
	switch of {
	case results.Variance:
		if name := Measured(points); name != "time" && len(points) > 0 {
			return "variance of " + typeset.Literal(name)
		}
		return "variance of the time"
	case results.MaxMean:
		return TimeLabel("largest mean time", points)
	case results.WorstCase:
		return TimeLabel("worst-case time", points)
	}
	return TimeLabel("mean time", points)
}

// formulaParts matches what FormulaLabel sets apart: a name, or a number as an exponent.
var formulaParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\^[0-9.]+|[\pL][\pL0-9_]*|.`)
})

// FormulaLabel returns a formula as markup, with names of one letter in italics and numbers as exponents raised.
func FormulaLabel(f results.Formula) string {
	spelled := map[string]string{
		"log2": "log_{2}", "log10": "log_{10}", "pi": `π`, "-": "−", "*": "·", "%": "mod",
		string(results.WorstCase): "worst case", string(results.MaxMean): "largest mean",
	}
	return formulaParts().ReplaceAllStringFunc(strings.Join(strings.Fields(f.Text), " "), func(part string) string {
		if exponent, raised := strings.CutPrefix(part, "^"); raised && exponent != "" {
			return "^{" + exponent + "}"
		}
		return cmp.Or(spelled[part], ParamLabel(part))
	})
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

// DataColumns returns the columns of a figure's data: the parameters, and then the fixed names. A parameter whose
// name is already taken gets the prefix "param_".
func DataColumns(params []string, fixed ...string) []results.Column {
	names := slices.Clone(params)
	for i := range names {
		for slices.Contains(fixed, names[i]) || slices.Contains(names[:i], names[i]) {
			names[i] = "param_" + names[i]
		}
	}
	return results.Columns(append(names, fixed...)...)
}

// Merge combines the copies of a point that several sweeps share, so that one is not drawn over another. Copies
// with different numbers of trials or caps stay separate, and get those as extra parameters.
func Merge(points []results.Point) (joined []results.Point) {
	effort := func(p results.Point) [2]uint64 { return [2]uint64{p.Tally.Trials(), p.MaxSteps} }
	for _, same := range GroupBy(points, results.Point.Key) {
		var law *results.Law
		var search *results.Search
		var runs []results.Point
		for _, p := range same {
			if law == nil || p.Law != nil && completeness(p.Law) > completeness(law) {
				law = p.Law
			}
			if search == nil || p.Search != nil && p.Search.Longest.Cmp(search.Longest) > 0 {
				search = p.Search
			}
			sameRun := func(run results.Point) bool { return effort(run) == effort(p) }
			if p.Tally != nil && !slices.ContainsFunc(runs, sameRun) {
				runs = append(runs, p)
			}
		}
		if runs == nil {
			runs = same[:1]
		}
		for _, p := range runs {
			if p.Law, p.Search = law, search; len(runs) > 1 {
				p.Params = append(slices.Clone(p.Params),
					results.Param{Name: "trials", Value: fmt.Sprint(p.Tally.Trials())},
					results.Param{Name: "max_steps", Value: fmt.Sprint(p.MaxSteps)})
			}
			joined = append(joined, p)
		}
	}
	return joined
}

// completeness scores how much of an exact distribution was computed, so that Merge can keep the fullest.
func completeness(law *results.Law) int {
	known := len(law.PMF) + len(law.Survival)
	if law.WorstCase.Exists() {
		known++
	}
	return known
}

// Sorted returns the points in rising order of a numeric parameter. Points whose value is a word keep their order.
func Sorted(points []results.Point, param string) []results.Point {
	return slices.SortedStableFunc(slices.Values(points), func(a, b results.Point) int {
		return a.Params.Number(param).Cmp(b.Params.Number(param))
	})
}

// WordLabels returns markup that draws each word as it stands, and "none" for an empty one.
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
