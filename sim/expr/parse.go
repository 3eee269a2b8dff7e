package expr

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// The grammar, from the loosest to the tightest. The parser has a method for each line.
//
//	expression = ["if"] either [("?" | "then") expression (":" | "else") expression]
//	either     = both {"or" both}
//	both       = comparison {"and" comparison}
//	comparison = span {("==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" "in") span}
//	span       = sum {".." sum}
//	sum        = product {("+" | "-") product}
//	product    = factor {["*" | "/" | "%" | "mod"] factor}
//	factor     = ("+" | "-") factor | "not" comparison | postfix ["^" factor]
//	postfix    = primary {"!" | "." name ["(" list ")"] | "[" expression "]"}
//	primary    = number | name ["(" list ")"] | "(" expression ")" | "{" list "}" | "[" list "]"
//
// notation.go adds what papers write besides: \frac{a}{b}, log n, and the products that need no sign.

// The limits of one expression or formula.
const (
	maxLength      = 20_000 // bytes
	maxNesting     = 200    // brackets within brackets
	maxLiteralBits = 1 << 14
)

var errLength = fmt.Errorf("the expression is longer than the limit of %d characters", maxLength)

// Parse returns the syntax tree of an expression of a rule file. A name before
// a bracket is a call, unless it is one of the parameters: n(n-1) is a product.
func Parse(text string, parameters ...string) (*Node, error) {
	if len(text) > maxLength {
		return nil, errLength
	}
	tokens, err := lex(text)
	if err != nil {
		return nil, err
	}
	return parse(text, tokens, vocabulary{values: parameters})
}

// parser reads tokens by recursive descent. It keeps its first error, and then sees only the end.
type parser struct {
	vocabulary
	source      string
	tokens      []token // the last is an endToken
	at          int     // the next token
	depth       int
	exponentEnd int  // the token after the latest exponent that had no brackets
	spacedPower bool // whether a space stood before that exponent
	err         error
}

func parse(source string, tokens []token, names vocabulary) (*Node, error) {
	if len(tokens) == 0 {
		return nil, errors.New("the expression is empty")
	}
	end := tokens[len(tokens)-1].to
	tokens = append(slices.Clone(tokens), token{kind: endToken, from: end, to: end})
	p := &parser{vocabulary: names, source: source, tokens: tokens}
	n := p.expression()
	if p.peek().kind != endToken {
		p.unexpected()
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

func (p *parser) peek() token { return p.ahead(0) }

// ahead returns the token so many places after the next one; -1 is the one just read.
func (p *parser) ahead(places int) token {
	if i := p.at + places; p.err == nil && 0 <= i && i < len(p.tokens) {
		return p.tokens[i]
	}
	return token{kind: endToken}
}

func (t token) is(symbols ...string) bool {
	return t.kind == symbolToken && slices.Contains(symbols, t.text)
}

func (p *parser) next() token {
	p.at++
	return p.ahead(-1)
}

func (p *parser) accept(symbols ...string) bool {
	if !p.peek().is(symbols...) {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(symbols ...string) {
	switch {
	case p.accept(symbols...):
	case p.peek().kind == endToken:
		p.failf(p.peek(), "a %q is missing", symbols[0])
	default:
		p.unexpected()
	}
}

// failf returns a node to stand for what could not be read.
func (p *parser) failf(at token, format string, args ...any) *Node {
	if p.err == nil {
		p.err = errorAt(p.source, at.from, fmt.Sprintf(format, args...))
	}
	return &Node{Kind: Set}
}

func (p *parser) unexpected() *Node {
	switch t := p.peek(); {
	case t.kind == endToken:
		return p.failf(t, "the expression ends too soon")
	case t.is("if"):
		return p.failf(t, "put brackets around if ... then ... else")
	case t.is(":="):
		return p.failf(t, "there is no :=; an expression only gives a value")
	case t.is(",") && p.complete && p.depth == 0:
		return p.failf(t, `unexpected ","; write ; between definitions, 0.5 for 0,5 and 1000 for 1,000`)
	case t.is("{") && strings.HasSuffix(p.ahead(-1).text, "_"), t.is("_"):
		return p.failf(t, "write E(n-1) for a subscript such as E_{n-1}")
	default:
		return p.failf(t, "unexpected %q", p.source[t.from:t.to])
	}
}

// nested reads one level deeper.
func (p *parser) nested(read func() *Node) *Node {
	if p.depth == maxNesting {
		return p.failf(p.peek(), "the expression is nested deeper than the limit of %d", maxNesting)
	}
	p.depth++
	defer func() { p.depth-- }()
	return read()
}

func operation(symbol string, args ...*Node) *Node {
	return &Node{Kind: Operator, Name: symbol, Args: args}
}

func call(name string, args ...*Node) *Node { return &Node{Kind: Call, Name: name, Args: args} }

func (p *parser) expression() *Node {
	p.accept("if")
	condition := p.either()
	if !p.accept("?", "then") {
		return condition
	}
	if p.peek().is(":") {
		return p.failf(p.peek(), "a value is missing between ? and :")
	}
	chosen := p.expression()
	p.expect(":", "else")
	return operation("?", condition, chosen, p.expression())
}

func (p *parser) either() *Node { return p.series(Operator, "or", p.both) }
func (p *parser) both() *Node   { return p.series(Operator, "and", p.comparison) }
func (p *parser) span() *Node   { return p.series(Range, "..", p.sum) }

// series reads operands that are joined from the left by one symbol.
func (p *parser) series(kind Kind, symbol string, operand func() *Node) *Node {
	n := operand()
	for p.accept(symbol) {
		if n = (&Node{Kind: kind, Args: []*Node{n, operand()}}); kind == Operator {
			n.Name = symbol
		}
	}
	return n
}

// comparison reads a chain. A set ends it: a < b in S is a < b and b in S, but a in S == c is (a in S) == c.
func (p *parser) comparison() *Node {
	chain, member := p.comparisons(p.span()), p.peek()
	test := p.membership()
	switch {
	case test == "":
		return chain.orOperand()
	case chain.Tests != nil:
		chain.Args, chain.Tests = append(chain.Args, p.span()), append(chain.Tests, test)
		if p.peek().is(comparisonSigns...) {
			p.failf(member, "a chain must end at its set; add brackets, or write and")
		}
	case test == "in":
		chain = p.comparisons(operation("in", chain.Args[0], p.span()))
	default:
		chain = p.comparisons(operation("not", operation("in", chain.Args[0], p.span())))
	}
	if second := p.peek(); p.membership() != "" {
		p.failf(second, "a second in needs brackets, as in (a in S) == (b in T)")
	}
	return chain.orOperand()
}

var comparisonSigns = []string{"=", "==", "!=", "<", "<=", ">", ">="}

// comparisons reads those that follow an operand. There may be none.
func (p *parser) comparisons(first *Node) *Node {
	chain := &Node{Kind: Chain, Args: []*Node{first}}
	for p.peek().is(comparisonSigns...) {
		test := p.next().text
		if test == "=" {
			test = "=="
		}
		chain.Args, chain.Tests = append(chain.Args, p.span()), append(chain.Tests, test)
	}
	return chain
}

// orOperand returns a chain, or its one operand if it has no test.
func (n *Node) orOperand() *Node {
	if n.Tests == nil {
		return n.Args[0]
	}
	return n
}

// membership reads "in" or "not in", if either is next.
func (p *parser) membership() string {
	switch {
	case p.accept("in"):
		return "in"
	case p.peek().is("not") && p.ahead(1).is("in"):
		p.at += 2
		return "not in"
	}
	return ""
}

func (p *parser) sum() *Node {
	n, leftMod := p.product()
	if leftMod != "mod" {
		leftMod = ""
	}
	for p.peek().is("+", "-") {
		sign := p.next()
		term, rightMod := p.product()
		if mod := cmp.Or(rightMod, leftMod); mod != "" { // papers and programs read "x + 1 mod n" differently
			p.failf(sign, "%s beside %s needs brackets, as in (a %[2]s b) %[1]s m or a %[2]s (b %[1]s m)", mod, sign.text)
		}
		n = operation(sign.text, n, term)
	}
	return n
}

// product reads a product. It also returns "mod" or "%" if the user may have meant the
// remainder to apply to the whole sum around it, as in x + 1 mod n.
func (p *parser) product() (n *Node, looseMod string) {
	ofNumber := p.peek().kind == numberToken && p.ahead(1).is("%")
	n = p.factor()
	for last := ""; ; ofNumber = false {
		switch {
		case p.peek().is("*", "/", "%", "mod"):
			last = p.next().text
		case p.peek().startsPrimary():
			p.checkImplicitProduct(last)
			last = "*"
		default:
			return n, looseMod
		}
		if looseMod = ""; last == "mod" || ofNumber {
			looseMod = last
		}
		n = operation(strings.Replace(last, "mod", "%", 1), n, p.factor())
	}
}

func (p *parser) factor() *Node {
	switch {
	case p.accept("+"):
		return p.factor()
	case p.accept("-"):
		return operation("-", p.factor())
	case p.accept("not", "!"):
		return operation("not", p.nested(p.comparison))
	}
	base := p.postfix()
	if !p.accept("^") {
		return base
	}
	first, spaced := p.peek(), p.afterSpace()
	exponent := p.factor()
	switch {
	case first.is("{") && exponent.Kind == Set && len(exponent.Args) == 1:
		exponent = exponent.Args[0]
	case !first.is("("):
		p.exponentEnd, p.spacedPower = p.at, spaced
	}
	return operation("^", base, exponent)
}

func (p *parser) postfix() *Node {
	n := p.primary()
	for {
		switch {
		case p.peek().is("!") && p.ahead(1).is("!"):
			return p.failf(p.peek(), "there is no double factorial; write a product")
		case p.accept("!"):
			n = call("factorial", n)
		case p.accept("."):
			if p.peek().kind != nameToken {
				return p.unexpected()
			}
			member := &Node{Kind: Name, Name: p.next().text}
			if p.accept("(") {
				member.Kind, member.Args = Call, p.list(")")
			}
			n = n.dot(member)
		case p.accept("["):
			n = n.index(p.enclosed("]"))
		default:
			return n
		}
	}
}

// dot returns n.member. Plain names before a dot make up a path.
func (n *Node) dot(member *Node) *Node {
	switch {
	case n.Kind == Name:
		member.Path = append(n.Path, n.Name) //nolint:gocritic // n is not used again
		return member
	case n.Kind == Member && n.Args[1].Kind == Name:
		n.Args[1] = n.Args[1].dot(member)
		return n
	}
	return &Node{Kind: Member, Args: []*Node{n, member}}
}

// index returns n[i].
func (n *Node) index(i *Node) *Node {
	switch {
	case n.Kind == Name:
		return &Node{Kind: Index, Name: n.Name, Path: n.Path, Args: []*Node{i}}
	case n.Kind == Member && n.Args[1].Kind == Name:
		n.Args[1] = n.Args[1].index(i)
		return n
	}
	return operation("[]", n, i)
}

func (t token) startsPrimary() bool {
	return t.kind == numberToken || t.kind == nameToken || t.is("(", "⌊", "⌈", `\frac`)
}

func (p *parser) primary() *Node {
	switch t := p.peek(); {
	case t.kind == numberToken:
		return p.number()
	case t.kind == nameToken:
		return p.name()
	case p.accept("true"):
		return &Node{Value: big.NewRat(1, 1)}
	case p.accept("false"):
		return &Node{Value: new(big.Rat)}
	case p.accept("("):
		if items := p.list(")"); len(items) == 1 {
			return items[0]
		}
		return p.failf(t, "round brackets hold one value; a set is written {0, 2..5}")
	case p.accept("{"):
		return &Node{Kind: Set, Args: p.list("}")}
	case p.accept("["):
		items := p.list("]")
		if p.err == nil && !p.peek().is("[") && LikeInterval(items) {
			return p.failf(t, "write %v..%v for a range, or {%[1]v, %[2]v} for two values", items[0], items[1])
		}
		return &Node{Kind: Set, Args: items}
	case p.accept("⌊"):
		return call("floor", p.enclosed("⌋"))
	case p.accept("⌈"):
		return call("ceil", p.enclosed("⌉"))
	case p.accept(`\frac`):
		return operation("/", p.group(), p.group())
	}
	return p.unexpected()
}

func (p *parser) number() *Node {
	t := p.next()
	number, err := input.ParseNumber(strings.ReplaceAll(t.text, "_", ""))
	if err != nil {
		return p.failf(t, "%v", err)
	}
	if max(number.Value.Num().BitLen(), number.Value.Denom().BitLen()) > maxLiteralBits {
		return p.failf(t, "the number is past the limit of %d bits; write it with 10^", maxLiteralBits)
	}
	return &Node{Value: number.Value}
}

// enclosed reads an expression and the bracket that closes it.
func (p *parser) enclosed(closer string) *Node {
	n := p.nested(p.expression)
	p.expect(closer)
	return n
}

// list reads expressions, separated by commas, and the bracket that closes them.
func (p *parser) list(closer string) (items []*Node) {
	defer func(outer []string) { p.values = outer }(p.values)
	for !p.peek().is(closer) {
		if items = append(items, p.nested(p.expression)); !p.accept(",") {
			break
		}
		if name, _, ok := items[0].Binding(); ok && len(items) == 1 && p.complete {
			p.values = append(slices.Clip(p.values), name)
		}
	}
	p.expect(closer)
	return items
}
