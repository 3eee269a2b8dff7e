package expr

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Formula is a closed form or a recurrence: definitions separated by semicolons,
// then the value. If no value follows, it is that of the last definition, whose
// arguments then name parameters. One that names nothing stands for n.
//
//	n*(n-1)/2
//	E(1) = 0; E(n) = (3^(n-1) + sum(m in 1..n-1, C(n,m)*E(m))) / (2^n - 2)
//
// A Formula is safe for concurrent use.
type Formula struct {
	value       *Node
	definitions map[string][]clause // base cases first
	uses        []string            // the parameters that the formula reads
	shared      []string            // those that its definitions read

	mutex    sync.Mutex
	sharedAt string          // the values of shared for which memos hold
	memos    map[pass]*memo  // lets the points of a sweep share a recurrence
	long     map[string]bool // the calls whose fractions are known to be too long to keep exact
	powers   map[[2]int64]Number
}

// Uses lists the parameters that the formula reads. The caller must not change the list.
func (f *Formula) Uses() []string { return f.uses }

// clause is one equation of a definition. Each argument of its head is a Literal or a Name.
type clause struct{ head, body *Node }

func (c clause) literals() int {
	return len(slices.DeleteFunc(slices.Clone(c.head.Args), func(arg *Node) bool { return arg.Kind != Literal }))
}

// Value is the value of a formula. True is 1 and false is 0.
type Value struct {
	Exact *big.Rat   // nil where the value is irrational or was rounded on the way
	Float *big.Float // always set, and right to 30 digits or more
}

// mathMode matches LaTeX's $...$ and \(...\).
var mathMode = regexp.MustCompile(`(?s)^\s*(?:\$+([^$]*)\$+|\\[(\[](.*)\\[)\]])\s*$`)

// ParseFormula reads a formula. Names that are not among the parameters are mistakes.
func ParseFormula(text string, parameters []string) (*Formula, error) {
	if m := mathMode.FindStringSubmatch(text); m != nil {
		text = m[1] + m[2]
	}
	return parseFormula(text, parameters, true)
}

// ParseListed reads a formula that is one of a list, as a value of a sweep is.
// There a space does not multiply, as it may stand for a missing comma.
func ParseListed(text string, parameters []string) (*Formula, error) {
	return parseFormula(text, parameters, false)
}

func parseFormula(text string, parameters []string, spaced bool) (*Formula, error) {
	if len(text) > maxLength {
		return nil, errLength
	}
	tokens, err := lex(text)
	if err != nil {
		return nil, err
	}
	statements := splitStatements(text, tokens)
	names := vocabulary{values: slices.Clone(parameters), complete: true, spaced: spaced}
	for _, s := range statements {
		for _, head := range s.heads {
			if len(head.Args) == 0 {
				names.values = append(names.values, head.Name)
			} else {
				names.defined = append(names.defined, head.Name)
			}
		}
	}
	f := &Formula{definitions: map[string][]clause{}}
	var last *Node
	for _, s := range statements {
		if f.value != nil {
			return nil, fmt.Errorf("`%v` is no definition such as E(n) = ..., so it must come last", f.value)
		}
		inner := names
		for _, head := range s.heads {
			inner.values = append(inner.values, head.argumentNames()...)
		}
		body, err := parse(text, s.body, inner)
		if err != nil {
			return nil, err
		}
		if s.heads == nil {
			f.value = body
		}
		for _, head := range s.heads {
			if err := f.define(clause{head, body}, parameters); err != nil {
				return nil, err
			}
			last = head
		}
	}
	if err := f.check(last, parameters); err != nil {
		return nil, err
	}
	return f, nil
}

// statement is a definition such as "E(0) = E(1) = 0", or a value, which has no heads.
type statement struct {
	heads []*Node
	body  []token
}

func splitStatements(source string, tokens []token) (statements []statement) {
	isSemicolon := func(t token) bool { return t.is(";") }
	for {
		end := slices.IndexFunc(tokens, isSemicolon)
		if end < 0 {
			end = len(tokens)
		}
		statements = append(statements, splitHeads(source, tokens[:end]))
		if tokens = tokens[end:]; !slices.ContainsFunc(tokens, func(t token) bool { return !isSemicolon(t) }) {
			return statements
		}
		tokens = tokens[1:]
	}
}

func splitHeads(source string, tokens []token) statement {
	s := statement{body: tokens}
	for {
		sign := slices.IndexFunc(s.body, func(t token) bool { return strings.Contains(t.text, "=") })
		if sign < 0 || !s.body[sign].is("=", ":=") {
			return s
		}
		head, err := parse(source, s.body[:sign], vocabulary{})
		if err != nil || head.Kind != Name && head.Kind != Call || head.Path != nil {
			return s
		}
		s.heads, s.body = append(s.heads, head), s.body[sign+1:]
	}
}

// argumentNames lists the names that the head of a definition binds.
func (n *Node) argumentNames() (names []string) {
	for _, arg := range n.Args {
		if arg.Kind == Name {
			names = append(names, arg.Name)
		}
	}
	return names
}

func (f *Formula) define(c clause, parameters []string) error {
	name := c.head.Name
	if slices.Contains(parameters, name) {
		return fmt.Errorf("%s is a parameter, so it cannot be defined; to compare it, write ==", name)
	}
	for i, arg := range c.head.Args {
		repeated := slices.ContainsFunc(c.head.Args[:i], func(other *Node) bool { return other.Name == arg.Name })
		if arg.Kind != Literal && (arg.Kind != Name || arg.Path != nil || repeated) {
			return fmt.Errorf("in `%v =`: each argument must be a number or a name of its own; to compare, write ==", c.head)
		}
	}
	for _, other := range f.definitions[name] {
		if len(other.head.Args) != len(c.head.Args) {
			return fmt.Errorf("`%v` and `%v` differ in their number of arguments", other.head, c.head)
		}
		if slices.EqualFunc(other.head.Args, c.head.Args, func(a, b *Node) bool {
			return a.Kind == b.Kind && (a.Kind == Name || a.Value.Cmp(b.Value) == 0)
		}) {
			return fmt.Errorf("`%v` is defined twice", c.head)
		}
	}
	f.definitions[name] = append(f.definitions[name], c)
	slices.SortStableFunc(f.definitions[name], func(a, b clause) int { return b.literals() - a.literals() })
	return nil
}

// check looks for mistakes. If the formula has no value, it takes that of the last definition.
func (f *Formula) check(last *Node, parameters []string) error {
	c := checker{formula: f, parameters: parameters, uses: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(f.definitions)) {
		for _, equation := range f.definitions[name] {
			if err := c.value(equation.body, equation.head.argumentNames()); err != nil {
				return err
			}
		}
	}
	f.shared = slices.Sorted(maps.Keys(c.uses))
	if f.value == nil {
		if err := f.useDefinition(last.Name, &c); err != nil {
			return err
		}
	}
	err := c.value(f.value, nil)
	f.uses = slices.Sorted(maps.Keys(c.uses))
	return err
}

// useDefinition makes the general case of a definition the formula's value.
// An argument that is not a parameter stands for n, unless the definitions have another use for n.
func (f *Formula) useDefinition(name string, c *checker) error {
	clauses := f.definitions[name]
	general := clauses[len(clauses)-1]
	if general.literals() > 0 {
		return fmt.Errorf("%s has only base cases; add the general one, %[1]s(n)", name)
	}
	value := *general.head
	value.Args = slices.Clone(value.Args)
	for i, arg := range value.Args {
		if c.name(arg.Name, nil) == nil {
			continue
		}
		if !slices.Contains(c.parameters, "n") || c.uses["n"] || slices.Contains(value.argumentNames(), "n") {
			return fmt.Errorf("it is unclear what %s is in `%v`; end with the value that is meant, as in ...; %s(n)",
				arg.Name, general.head, name)
		}
		value.Args[i] = &Node{Kind: Name, Name: "n"}
	}
	f.value = &value
	return nil
}

// pass is one way to evaluate a formula. The first keeps fractions exact; the
// others round them, at rising precision.
type pass struct {
	precision uint
	rounding  bool
}

// Eval returns the formula's value at the given parameters. Neither the value
// nor whether it is exact depends on earlier calls.
func (f *Formula) Eval(ctx context.Context, params map[string]*big.Rat) (Value, error) {
	for _, name := range f.uses {
		if params[name] == nil {
			return Value{}, fmt.Errorf("the formula reads %s, which has no value here", name)
		}
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var sharedAt string
	for _, name := range f.shared {
		sharedAt += params[name].String() + " "
	}
	if f.memos == nil || f.sharedAt != sharedAt {
		f.memos, f.long, f.powers, f.sharedAt = map[pass]*memo{}, map[string]bool{}, map[[2]int64]Number{}, sharedAt
	}
	work := 0
	try := func(p pass) (Value, *evaluator) {
		if f.memos[p] == nil {
			f.memos[p] = &memo{values: map[string]Number{}}
		}
		e := &evaluator{formula: f, params: params, memo: f.memos[p]}
		e.calculator = calculator{ctx: ctx, precision: p.precision, rounding: p.rounding, work: work, powers: f.powers}
		value := e.finish(e.eval(f.value, nil))
		work = e.work
		return value, e
	}
	p := pass{precision: basePrecision}
	if len(f.long) > 0 {
		// Fractions cost most just before they grow too long. A cheap rounded pass finds out early.
		_, e := try(pass{basePrecision, true})
		p.rounding = e.metLong
	}
	for {
		switch value, e := try(p); {
		case errors.Is(e.err, errLongFraction):
			p = pass{basePrecision, true}
		case errors.Is(e.err, errImprecise) && p.precision < maxPrecision:
			p.precision *= 2
		case e.err != nil:
			f.memos = nil // it may be full
			return Value{}, e.err
		default:
			return value, nil
		}
	}
}

// finish returns x if it has 30 right digits. A value within 2^-1000 of 0 that cannot be told from 0 becomes 0.
func (c *calculator) finish(x Number) Value {
	const rightBits, negligible = 110, -1000
	switch {
	case x.exact != nil:
		return Value{new(big.Rat).Set(x.exact), new(big.Float).SetPrec(basePrecision).SetRat(x.exact)}
	case x.nearZero() && x.logError < negligible:
		return Value{Float: new(big.Float).SetPrec(basePrecision)}
	case x.logError > magnitude(x.approx)-rightBits:
		c.fail(errImprecise)
	}
	return Value{Float: new(big.Float).SetPrec(basePrecision).Set(x.approx)}
}
