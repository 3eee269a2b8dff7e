package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
)

// MaxPoints is the most combinations of values that a sweep may name.
const MaxPoints = 100_000

// Axis is one name=values of a sweep.
type Axis struct {
	Name  string
	words []string // of a choice, such as daemon
	terms []term   // of a number
	// namesGraph says that a word may be a file of many graphs, which is then a range.
	namesGraph bool
	model      model.Model // whose values a log-spaced range keeps to; nil if the axis serves several
}

// term is a value, or a range low..high with an optional :step, or :xfactor to multiply by, or :logcount for so many
// values on a log scale.
// Each part is a number or a formula in the parameters named before it.
type term struct {
	text            string
	low, high, step operand // high is nil for a single value
	multiply, log   bool
}

type operand func(ctx context.Context, earlier map[string]*big.Rat) (*big.Rat, error)

var (
	axisStart  = regexp.MustCompile(`(?:^|\s)([\pL_][\pL\pN_]*)\s*=`)
	digitGroup = regexp.MustCompile(`^0\d`)
	// suffixed matches 10k and 2x, which may mean ten thousand and doubling.
	suffixed   = regexp.MustCompile(`^([\d.]+)([kKMx])$`)
	rangeParts = regexp.MustCompile(`^(.+?)\.\.([^.:][^:]*)(?::\s*([x*]|log)?(.+))?$`)
)

// Parse reads "hands=3,4,5 n=2..20". Spaces may stand anywhere but inside a name or a number.
// Each name must be a parameter of one of the models.
func Parse(text string, models ...model.Model) ([]Axis, error) {
	var parameters, choices []string
	namesGraph, limits, mayRead := map[string]bool{}, map[string]string{}, map[string]string{}
	for _, m := range models {
		for _, p := range m.Describe().Parameters {
			if parameters = append(parameters, p.Name); p.Words != nil {
				choices, namesGraph[p.Name] = append(choices, p.Name), p.NamesGraph
			}
			limits[p.Name], mayRead[p.Name] = cmp.Or(p.Limit, limits[p.Name]), cmp.Or(p.MayRead, mayRead[p.Name])
		}
	}
	starts := axisStart.FindAllStringSubmatchIndex(text, -1)
	starts = append(starts, []int{len(text)})
	if stray := strings.TrimSpace(text[:starts[0][0]]); stray != "" {
		return nil, refusal.Errorf("%q is not of the form name=values, such as n=10, n=2..20 or n=5,7", stray)
	}
	var axes []Axis
	var named, numeric []string
	for i, start := range starts[:len(starts)-1] {
		a := Axis{Name: text[start[2]:start[3]]}
		if len(models) == 1 {
			a.model = models[0]
		}
		values := strings.TrimSpace(text[start[1]:starts[i+1][0]])
		switch a.namesGraph = namesGraph[a.Name]; {
		case a.Name == "graph" && !slices.Contains(parameters, a.Name):
			return nil, refusal.Errorf("%s takes no graph: only a protocol runs on one", models[0].Describe().Name)
		case !slices.Contains(parameters, a.Name):
			return nil, refusal.Errorf("%s has no parameter %q%s",
				models[0].Describe().Name, a.Name, input.Suggest(a.Name, parameters))
		case slices.Contains(named, a.Name):
			return nil, refusal.Errorf("%s is given twice; list its values once, as in %[1]s=5,7", a.Name)
		}
		for _, item := range splitList(values) {
			if item == "" {
				return nil, refusal.Errorf("%s=%s lacks a value", a.Name, values)
			}
			if a.terms != nil && digitGroup.MatchString(item) {
				return nil, refusal.Errorf("%s=%s is ambiguous: a comma parts values, "+
					"so write 10000 for 10,000 and 0.05 for 0,05", a.Name, values)
			}
			varies := mayRead[a.Name] != "" && strings.Contains(item, mayRead[a.Name])
			if slices.Contains(choices, a.Name) || item == limits[a.Name] || varies {
				a.words = append(a.words, item)
				continue
			}
			t, err := parseTerm(item, numeric)
			if err != nil {
				return nil, refusal.Errorf("%s=%s is not allowed: a value is a finite number (0.3, 1/3), a range (2..20, "+
					"0.1..0.9:0.1, 10..1000:x10, 10..1000:log7) or a formula in the parameters before it (n-1); %w", a.Name, item, err)
			}
			a.terms = append(a.terms, t)
		}
		named = append(named, a.Name)
		if a.terms != nil {
			numeric = append(numeric, a.Name)
		}
		axes = append(axes, a)
	}
	return axes, nil
}

// CutModel parts a text such as "herman p=0.4" into what comes before its first name=values, and the rest.
func CutModel(text string) (name, params string) {
	start := len(text)
	if found := axisStart.FindStringIndex(text); found != nil {
		start = found[0]
	}
	return strings.TrimSpace(text[:start]), strings.TrimSpace(text[start:])
}

// splitList cuts at the commas that are outside brackets.
func splitList(text string) (items []string) {
	depth, start := 0, 0
	for i, c := range text + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && (depth == 0 || i == len(text)):
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return items
}

func parseTerm(text string, earlier []string) (t term, err error) {
	t.text = text
	parts := rangeParts.FindStringSubmatch(text)
	if parts == nil && strings.Contains(text, "..") {
		return t, errors.New("a range has two dots, and a value on each side")
	} else if parts == nil {
		t.low, err = parseOperand(text, earlier)
		return t, err
	}
	var lowErr, highErr, stepErr error
	t.low, lowErr = parseOperand(parts[1], earlier)
	t.high, highErr = parseOperand(parts[2], earlier)
	if t.log = parts[3] == "log"; t.log && strings.Contains(parts[4], "(") { // a step such as log2(n)
		t.log, parts[3], parts[4] = false, "", "log"+parts[4]
	}
	t.step, stepErr = parseOperand(cmp.Or(parts[4], "1"), earlier)
	t.multiply = parts[3] != "" && !t.log
	return t, cmp.Or(lowErr, highErr, stepErr)
}

// parseOperand reads a number or a formula.
func parseOperand(text string, earlier []string) (operand, error) {
	text = strings.TrimSpace(text)
	if number, err := input.ParseNumber(text); err == nil {
		return func(context.Context, map[string]*big.Rat) (*big.Rat, error) { return number.Value, nil }, nil
	}
	if m := suffixed.FindStringSubmatch(text); m != nil {
		return nil, fmt.Errorf("%s is ambiguous: write a product as %s*%s, thousands in full, "+
			"and a range's factor as :x%[2]s", text, m[1], m[2])
	}
	formula, err := expr.ParseListed(text, earlier)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, earlier map[string]*big.Rat) (*big.Rat, error) {
		value, err := formula.Eval(ctx, earlier)
		if err == nil && value.Exact == nil {
			return nil, refusal.Errorf("%s is not a whole number or a fraction", text)
		}
		return value.Exact, err
	}, nil
}

// maxValueBits bounds a value's numerator and denominator, which a factor could grow without end.
const maxValueBits = 256

// values lists a term's values at the given earlier parameters. A range may be empty.
func (t term) values(ctx context.Context, earlier map[string]*big.Rat) ([]*big.Rat, error) {
	low, err := t.low(ctx, earlier)
	if err != nil {
		return nil, err
	} else if t.high == nil {
		return []*big.Rat{low}, nil
	}
	high, err := t.high(ctx, earlier)
	if err != nil {
		return nil, err
	}
	step, err := t.step(ctx, earlier)
	if err != nil {
		return nil, err
	}
	if t.log {
		return logSpaced(low, high, step)
	}
	next := (*big.Rat).Add
	if t.multiply {
		next = (*big.Rat).Mul
	}
	switch {
	case step.Sign() <= 0 || next(new(big.Rat), low, step).Cmp(low) <= 0:
		return nil, refusal.Errorf("the range must rise: a step is above 0, and a factor is above 1 and starts above 0")
	case !strings.Contains(t.text, ":") && (!low.IsInt() || !high.IsInt()):
		return nil, refusal.Errorf("a range of fractions needs a step, as in 0.1..0.9:0.1")
	}
	var values []*big.Rat
	for value := low; value.Cmp(high) <= 0; value = next(new(big.Rat), value, step) {
		if len(values) == MaxPoints {
			return nil, ErrTooManyPoints
		}
		if max(value.Num().BitLen(), value.Denom().BitLen()) > maxValueBits {
			return nil, refusal.Errorf("the range's values need more than the limit of %d bits", maxValueBits)
		}
		values = append(values, value)
	}
	return values, nil
}

// ErrTooManyPoints refuses a sweep past [MaxPoints].
var ErrTooManyPoints = refusal.Errorf("the sweep has more than the limit of %d points", MaxPoints)

var errEmptyRange = refusal.Errorf("the range is empty; it runs from the lower value to the higher, as in 2..20")

// Combination is one value of each axis.
type Combination struct {
	model.Settings
	ranged   []string // the parameters whose value came from a range
	outright []string // the values that were given one by one, such as "n=5"
}

// Combine lists every combination of the axes' values on top of some settings. The last axis varies fastest.
func Combine(ctx context.Context, axes []Axis, base model.Settings) ([]Combination, error) {
	combinations := []Combination{{Settings: base}}
	for i, a := range axes {
		var longer []Combination
		for _, c := range combinations {
			for _, t := range a.terms {
				values, err := t.values(ctx, c.Numbers)
				if err == nil && len(values) == 0 && len(combinations) == 1 {
					err = errEmptyRange
				}
				if err == nil && len(longer)+len(values) > MaxPoints {
					err = ErrTooManyPoints
				}
				if err != nil {
					return nil, refusal.Errorf("%s=%s: %w", a.Name, t.text, err)
				}
				if t.log {
					values = a.nearestAllowed(ctx, values, c, axes[i+1:])
				}
				for _, value := range values {
					next := Combination{c.WithNumber(a.Name, value), c.ranged, c.outright}
					if t.high != nil {
						next.ranged = with(c.ranged, a.Name)
					} else {
						next.outright = with(c.outright, a.Name+"="+t.text)
					}
					longer = append(longer, next)
				}
			}
			for _, word := range a.words {
				more, err := a.withWord(c, word)
				if err != nil {
					return nil, err
				}
				longer = append(longer, more...)
			}
			if len(longer) > MaxPoints {
				return nil, ErrTooManyPoints
			}
		}
		combinations = longer
	}
	return combinations, nil
}

// withWord extends a combination by a word, or by each graph of the file that it names.
func (a Axis) withWord(c Combination, word string) (longer []Combination, err error) {
	var members []string
	if a.namesGraph {
		if members, err = c.Graphs.Members(word); err != nil {
			return nil, refusal.Mark(err)
		}
	}
	ranged, outright := with(c.ranged, a.Name), with(c.outright, a.Name+"="+word)
	if members == nil {
		members, ranged = []string{word}, c.ranged
	}
	for _, member := range members {
		longer = append(longer, Combination{c.WithWord(a.Name, member), ranged, outright})
	}
	return longer, nil
}

// names reports whether an axis gave the combination a value of a parameter.
func (c Combination) names(parameter string) bool {
	return slices.Contains(c.ranged, parameter) ||
		slices.ContainsFunc(c.outright, func(value string) bool { return strings.HasPrefix(value, parameter+"=") })
}

// with appends to a copy of a list.
func with(list []string, item string) []string { return append(slices.Clip(list), item) }
