package rulefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
)

// reader fills in a protocol. It keeps its first error.
type reader struct {
	*Protocol
	err error
}

// settings are the keys that must stand above a file's first table.
var settings = []string{"name", "title", "require", "legitimate", "invariant", "daemons", "starts"}

const (
	misplaced = "%s belongs at the top of the file, above the first [table]"
	valueOf   = "a value of "
	maxNames  = 1000
	maxRules  = 1000
)

func (r *reader) check(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) failf(line int, format string, args ...any) {
	if r.err == nil {
		r.err = input.Errorf(r.File, line, format, args...)
	}
}

func (r *reader) text(v *input.Value) string {
	text, err := v.Scalar()
	r.check(err)
	return text
}

func (r *reader) entries(v *input.Value) []*input.Value {
	entries, err := v.Entries()
	if r.check(err); len(entries) > maxNames {
		r.failf(v.Line, "%s has more than the limit of %d entries", v.Key, maxNames)
		return nil
	}
	return entries
}

// only checks the keys of a table below the top.
func (r *reader) only(v *input.Value, place string, keys ...string) {
	for _, entry := range r.entries(v) {
		switch {
		case slices.Contains(keys, entry.Key):
		case slices.Contains(settings, entry.Key):
			r.failf(entry.Line, misplaced, entry.Key)
		default:
			r.failf(entry.Line, "%s: unknown key %q%s", place, entry.Key, input.Suggest(entry.Key, keys))
		}
	}
}

func (r *reader) oneOf(v *input.Value, what string, allowed []string) string {
	text := r.text(v)
	if v != nil && !slices.Contains(allowed, text) {
		r.failf(v.Line, "unknown %s %q%s", what, text, input.Suggest(text, allowed))
	}
	return text
}

func (r *reader) parse(text string, line int, place string) Expression {
	if r.err != nil {
		return Expression{}
	}
	tree, err := expr.Parse(text, r.ParameterNames("")...)
	if err != nil {
		r.failf(line, "%s: %w%s", place, err, loopHint(text))
	}
	return Expression{tree, strings.Join(strings.Fields(text), " "), line, place}
}

var (
	setBuilder = regexp.MustCompile(`\{\s*\w+\s*(in|∈)\s[^{}]*[:|]`)
	tuple      = regexp.MustCompile(`(min|max)\(.*neighbou?rs.*[^\w\s]\s*\([^()]*,`)
)

// loopHint says what to write for two notations of papers that do not parse.
func loopHint(text string) string {
	switch {
	case setBuilder.MatchString(text):
		return "; a set of those with a property goes in the loop's condition, as in count(q in neighbours, q.x > 0)"
	case tuple.MatchString(text):
		return "; for the least pair write argmin(q in neighbours, q.d, q.id)"
	}
	return ""
}

func (r *reader) expression(v *input.Value, place string) Expression {
	if v == nil {
		return Expression{}
	}
	return r.parse(r.text(v), v.Line, place)
}

func (r *reader) expressions(v *input.Value, place string) []Expression {
	var list []Expression
	for _, item := range v.Each() {
		list = append(list, r.expression(item, place))
	}
	return list
}

// set reads a set, which needs no braces: "0, 2..n-2" or [0, "2..n-2"].
func (r *reader) set(v *input.Value, place string) Expression {
	if v == nil {
		return Expression{}
	}
	var items []string
	for _, item := range v.Each() {
		items = append(items, r.text(item))
	}
	return r.parse("{"+strings.Join(items, ", ")+"}", v.Line, place)
}

// declare claims a name, unless it is reserved or taken. what says what it names, as in "a variable".
func (r *reader) declare(name, what string, line int) {
	switch {
	case slices.Contains(settings[2:], name):
		r.failf(line, misplaced, name)
	case slices.Contains([]string{"n", "j", "privileged", "for", "bool", "parameters"}, name), expr.IsKeyword(name),
		slices.Contains(sides, name) && !strings.HasPrefix(what, valueOf): // a pointer's values may be left and right
		r.failf(line, "%q has a meaning of its own, so it cannot name %s", name, what)
	case !expr.IsName(name):
		r.failf(line, "%q cannot name %s: a name is a letter, then letters, digits and _", name, what)
	case r.declared[name] != "":
		r.failf(line, "%q already names %s", name, r.declared[name])
	}
	r.declared[name] = what
}
