package expr

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

const (
	maxDepth     = 300_000 // of operations under way, so about 100,000 calls of a recurrence
	maxMemoWords = 1 << 25
)

// memo holds the values of a formula's definitions by their calls.
type memo struct {
	values map[string]Number
	words  int
}

// scope is a list of the names that loops and calls have bound.
type scope struct {
	name  string
	value Number
	outer *scope
}

// evaluator computes a formula's value at one set of parameters, by walking its syntax tree.
type evaluator struct {
	calculator
	formula *Formula
	params  map[string]*big.Rat
	memo    *memo
	calling string // the innermost call, for messages
	placed  bool   // whether the error names a call
	metLong bool   // whether the innermost call has read one of Formula.long
	depth   int
}

func (e *evaluator) eval(n *Node, s *scope) Number {
	if e.depth > maxDepth {
		e.failf("the recurrence needs a base case, or is deeper than the limit")
	}
	if !e.spend(1) {
		return Whole(1)
	}
	e.depth++
	defer func() { e.depth-- }()
	switch n.Kind {
	case Literal:
		return Exactly(n.Value)
	case Name:
		return e.name(n.Name, s)
	case Chain:
		return e.chain(n, s)
	case Call:
		return e.call(n, s)
	}
	return e.operator(n, s)
}

func (e *evaluator) evalAll(nodes []*Node, s *scope) []Number {
	values := make([]Number, len(nodes))
	for i, n := range nodes {
		values[i] = e.eval(n, s)
	}
	return values
}

func (e *evaluator) holds(n *Node, s *scope) bool {
	value := e.eval(n, s)
	bit, ok := value.Int64()
	if !ok || bit != 0 && bit != 1 {
		e.failf("`%v` is %v, where true or false is needed", n, value)
	}
	return bit == 1
}

func (e *evaluator) name(name string, s *scope) Number {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.value
		}
	}
	switch {
	case slices.Contains(e.formula.uses, name):
		return Exactly(e.params[name])
	case e.formula.definitions[name] != nil:
		return e.defined(name, nil)
	}
	if _, ok := e.memo.values[name]; !ok && name == "pi" {
		e.remember(name, e.pi())
	} else if !ok {
		e.remember(name, e.exp(Whole(1)))
	}
	if e.err != nil {
		return Whole(1)
	}
	return e.memo.values[name]
}

func (e *evaluator) chain(n *Node, s *scope) Number {
	operands := n.Args
	if IsMembership(n.Tests[len(n.Tests)-1]) {
		operands = operands[:len(n.Tests)]
	}
	values := e.evalAll(operands, s)
	for i, test := range n.Tests {
		if IsMembership(test) {
			return truth(e.contains(n.Args[i+1].spans(), values[i], s) == (test == "in"))
		}
		if result := operators[test].apply(&e.calculator, values[i:]); result.exact.Sign() == 0 {
			return result
		}
	}
	return Whole(1)
}

func (e *evaluator) operator(n *Node, s *scope) Number {
	switch n.Name {
	case "not":
		return truth(!e.holds(n.Args[0], s))
	case "and":
		return truth(e.holds(n.Args[0], s) && e.holds(n.Args[1], s))
	case "or":
		return truth(e.holds(n.Args[0], s) || e.holds(n.Args[1], s))
	case "?":
		if e.holds(n.Args[0], s) {
			return e.eval(n.Args[1], s)
		}
		return e.eval(n.Args[2], s)
	case "in":
		return truth(e.contains(n.Args[1].spans(), e.eval(n.Args[0], s), s))
	case "[]":
		items, index := n.Args[0].Args, e.eval(n.Args[1], s)
		if i, ok := index.Int64(); ok && 0 <= i && i < int64(len(items)) {
			return e.eval(items[i], s)
		}
		return e.failf("the list has items 0 to %d, and no item %v", len(items)-1, index)
	}
	return operators[n.Name].apply(&e.calculator, e.evalAll(n.Args, s))
}

// contains reports whether x is in a set. A range holds whole numbers only.
func (e *evaluator) contains(spans [][]*Node, x Number, s *scope) bool {
	return slices.ContainsFunc(spans, func(span []*Node) bool {
		ends := e.evalAll(span, s)
		_, whole := e.floorOf(x)
		return (whole || len(ends) == 1) && e.compare(ends[0], x) <= 0 && e.compare(x, ends[len(ends)-1]) <= 0
	})
}

func (e *evaluator) call(n *Node, s *scope) Number {
	if e.formula.definitions[n.Name] != nil {
		return e.defined(n.Name, e.evalAll(n.Args, s))
	}
	if name, set, ok := n.Loop(); ok && slices.Contains(quantifiers, n.Name) {
		return e.loop(n, name, set, s)
	}
	return functions[n.Name].apply(&e.calculator, e.evalAll(n.Args, s))
}

// loop evaluates a sum, a product or another quantifier over a set.
func (e *evaluator) loop(n *Node, name string, set *Node, s *scope) Number {
	result, term := truth(slices.Contains([]string{"product", "prod", "all"}, n.Name)), n.Args[1]
	first, inner := true, &scope{name: name, outer: s}
	e.each(set, s, func(member Number) {
		switch inner.value = member; n.Name {
		case "sum":
			result = e.add(result, e.eval(term, inner))
		case "product", "prod":
			result = e.multiply(result, e.eval(term, inner))
		case "count":
			result = e.add(result, truth(e.holds(term, inner)))
		case "all":
			result = truth(result.exact.Sign() != 0 && e.holds(term, inner))
		case "any":
			result = truth(result.exact.Sign() != 0 || e.holds(term, inner))
		default:
			if value := e.eval(term, inner); first {
				result = value
			} else {
				result = functions[n.Name].apply(&e.calculator, []Number{result, value})
			}
		}
		first = false
	})
	if first && (n.Name == "min" || n.Name == "max") {
		return e.failf("%s over `%v`, which is empty", n.Name, set)
	}
	return result
}

// each visits every member of a set once.
func (e *evaluator) each(set *Node, s *scope, visit func(Number)) {
	spans := set.spans()
	for i, span := range spans {
		ends := e.evalAll(span, s)
		member, more := ends[0], int64(0)
		if len(ends) == 2 {
			member = functions["ceil"].apply(&e.calculator, ends)
			steps := e.greater(e.subtract(e.floor(ends[1]), member), Whole(-1))
			if more, _ = steps.Int64(); e.compare(steps, Whole(maxTerms)) >= 0 {
				e.failf("`%v` has more than the limit of %d terms", set, maxTerms)
			}
		}
		pace := pace{since: e.work}
		for one := Whole(1); more >= 0 && e.spend(1); more-- {
			if !e.contains(spans[:i], member, s) {
				visit(member)
			}
			member = e.add(member, one)
			// While fractions are growing, the estimate may be too high: cheaper floats may replace them.
			if float64(e.work)+pace.next(e.work)*float64(more) > maxWork && (e.rounding || !e.growing) {
				e.fail(errWork)
			}
		}
	}
}

// pace measures the work that a loop's terms take, in blocks that double in length.
// A loop that cannot end within the limit is then refused near its beginning.
type pace struct {
	terms, since int     // since is the work at which the block began
	last         float64 // the work of a term in the block before
}

// next counts a term. At the end of a block it returns the mean work of a term.
// It returns 0 inside a block, while it is too early to tell, and while the work is falling.
func (p *pace) next(work int) float64 {
	const fewest, costly = 64, maxWork / 50 // the terms, or the work of one block, needed for an estimate
	if p.terms++; p.terms&(p.terms-1) != 0 {
		return 0
	}
	block := float64(work - p.since)
	each, before := block/float64((p.terms+1)/2), p.last
	if p.since, p.last = work, each; p.terms == 1 || p.terms < fewest && block < costly || each < before {
		return 0
	}
	return each
}

// defined returns the value of a call of one of the formula's definitions.
func (e *evaluator) defined(name string, args []Number) Number {
	call, exact := spellCall(name, args)
	e.metLong = e.metLong || e.formula.long[call]
	if known, ok := e.memo.values[call]; ok && exact {
		return known
	}
	if call == e.calling && exact {
		return e.failf("%s is defined in terms of itself", call)
	}
	for _, c := range e.formula.definitions[name] {
		if bound, ok := e.match(c.head, args); ok {
			outer, outerMetLong, sound := e.calling, e.metLong, e.err == nil
			e.calling, e.metLong = call, false
			value := e.eval(c.body, bound)
			if exact && sound && (e.metLong || errors.Is(e.err, errLongFraction)) {
				e.formula.long[call] = true
			}
			if e.calling, e.metLong = outer, e.metLong || outerMetLong; exact {
				e.remember(call, value)
			}
			if e.err != nil && !e.placed && len(args) > 0 {
				e.err, e.placed = fmt.Errorf("at %s: %w", call, e.err), true
			}
			return value
		}
	}
	return e.failf("no case defines %s", call)
}

// spellCall writes a call as text, such as E(3). exact is false if a long argument was left out,
// so that the text cannot serve as a key of the memo.
func spellCall(name string, args []Number) (call string, exact bool) {
	parts, exact := make([]string, len(args)), true
	for i, arg := range args {
		if parts[i] = "..."; arg.isShort() {
			parts[i] = arg.String()
		}
		exact = exact && arg.isShort()
	}
	return name + "(" + strings.Join(parts, ", ") + ")", exact
}

// match binds the arguments to the names in a clause's head. It fails if a literal there differs.
func (e *evaluator) match(head *Node, args []Number) (bound *scope, ok bool) {
	for i, arg := range head.Args {
		if arg.Kind == Name {
			bound = &scope{arg.Name, args[i], bound}
		} else if e.compare(Exactly(arg.Value), args[i]) != 0 {
			return nil, false
		}
	}
	return bound, true
}

func (e *evaluator) remember(call string, value Number) {
	const overhead = 24
	if e.memo.words += value.words() + overhead; e.memo.words > maxMemoWords {
		e.failf("the recurrence has more values than fit in the limit of %d MB", maxMemoWords*8>>20)
	}
	if e.err == nil {
		e.memo.values[call] = value
	}
}
