package expr

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// vocabulary is what the parser knows of names. It tells the product n(n-1) from the call E(n-1).
type vocabulary struct {
	values   []string // the names that stand for numbers
	defined  []string // the formula's own functions
	complete bool     // whether there are no other names, as in a formula
	spaced   bool     // whether a space can stand for *. Elsewhere it is more likely a missing comma or "and"
}

var logarithms = []string{"log", "ln", "log2", "log10"}

func (v vocabulary) isValue(name string) bool { return slices.Contains(v.values, name) }

func (v vocabulary) isFunction(name string) bool {
	_, builtin := functions[name]
	return builtin || slices.Contains(quantifiers, name) || slices.Contains(v.defined, name)
}

func (v vocabulary) knows(name string) bool {
	return v.isValue(name) || v.isFunction(name) || slices.Contains(constants, name)
}

// afterSpace reports whether anything separates the next token from the one before.
func (p *parser) afterSpace() bool { return p.ahead(-1).to < p.peek().from }

// checkImplicitProduct refuses a product written with no operator, such as 1/2n, if it
// can be read in two ways. lastSign is the operator of the previous factor.
func (p *parser) checkImplicitProduct(lastSign string) {
	left, right := p.ahead(-1), p.peek()
	isNumber := func(places int) bool { return p.ahead(places).kind == numberToken }
	gap := p.source[min(left.to, right.from):right.from]
	if right.command || right.is(`\frac`, "⌊", "⌈") { // these cannot be the rest of an exponent
		p.exponentEnd = 0
	}
	switch {
	case right.text == "xor":
		p.failf(right, "for exclusive or write a != b")
	case strings.Contains(gap, "\n") && p.spaced:
		p.failf(right, "a ; or an operator is missing at the end of the line before")
	case isNumber(0), !p.spaced && (gap != "" || left.is("!", "]")):
		p.failf(right, "an operator is missing before %q", p.source[right.from:right.to])
	case lastSign != "" && lastSign != "*":
		p.failf(right, "a product after %s is ambiguous; write a %[1]s (b*c) or (a %[1]s b)*c", lastSign)
	case p.exponentEnd == p.at && (gap == "" || p.spacedPower):
		p.failf(right, "it is unclear where the exponent or subscript ends; write a^(b*c) or a^b * c")
	case isNumber(-1) && right.is("(") && isNumber(1) && p.ahead(2).is(")"):
		p.failf(right, "%s(%s) may be a figure with its uncertainty; for a product write *", left.text, p.ahead(1).text)
	case isNumber(-1) && right.is(`\frac`) && isNumber(2) && isNumber(5):
		p.failf(right, "a number before a fraction is ambiguous; write + or * between them")
	}
}

// name reads a name, or a function with its arguments.
func (p *parser) name() *Node {
	if p.complete {
		p.splitWord()
	}
	t := p.next()
	switch typeset := t.command || p.complete && !p.isValue(t.text); {
	case t.command && !p.knows(t.text):
		return p.failf(t, `the LaTeX command \%s has no meaning here`, t.text)
	case p.peek().is("("):
		return p.callOrFactor(t)
	case typeset && p.isFunction(t.text):
		return p.nested(func() *Node { return p.typesetCall(t) })
	}
	return &Node{Kind: Name, Name: t.text}
}

// callOrFactor reads the call f(x). Of the product n(x) it reads n alone.
func (p *parser) callOrFactor(name token) *Node {
	isValue := p.isValue(name.text) && !p.ahead(1).is(")")
	isLetter := utf8.RuneCountInString(name.text) == 1
	// A rule file has functions of its own, such as first and coin, and all are words.
	if isValue && !p.isFunction(name.text) && (p.complete || isLetter) {
		return &Node{Kind: Name, Name: name.text}
	}
	p.expect("(")
	n := call(name.text, p.list(")")...)
	if isValue && isLetter && len(n.Args) == 1 {
		cure := "or give one of them another name"
		if name.text == "H" {
			cure = "or harmonic(...) for the function"
		}
		p.failf(name, "%s is both a number and a function; write %[1]s*(...) for the product, %s", name.text, cure)
	}
	return n
}

// wordPiece matches a logarithm, or else one character.
var wordPiece = regexp.MustCompile(`log2$|log10$|log|ln|.`)

// splitWord takes apart an unknown word that has one reading:
// abc is a*b*c, nlogn is n log n, log_2 is \log_2, and 𝑛 is n.
func (p *parser) splitWord() {
	t := p.peek()
	if t.command || p.knows(t.text) || p.ahead(-1).is("(") && p.ahead(1).is("in") {
		return
	}
	word := norm.NFKC.String(p.source[t.from:t.to])
	head, subscript, hasSubscript := strings.Cut(word, "_")
	var parts []token
	switch {
	case p.knows(word):
		parts = plainTokens(word)
	case hasSubscript && slices.Contains([]string{"log", "H", "sum", "prod"}, head) && !p.isValue(head):
		parts = plainTokens(`\` + head + "_" + subscript)
	default:
		pieces := wordPiece.FindAllString(word, -1)
		for i, piece := range pieces {
			repeated := i > 0 && pieces[i-1] == piece // more likely a typo than a square
			if repeated || !p.isValue(piece) && piece != "π" && !slices.Contains(logarithms, piece) {
				return
			}
			parts = append(parts, plainTokens(piece)...)
		}
	}
	for i := range parts {
		parts[i].from, parts[i].to = t.from, t.to
	}
	if parts != nil {
		p.tokens = slices.Replace(p.tokens, p.at, p.at+1, parts...)
	}
}

// typesetCall reads what follows a function that has no round bracket after it: \binom{n}{2}, log n, H_n.
func (p *parser) typesetCall(f token) *Node {
	takesBare := slices.Contains(logarithms, f.text) || f.text == "sqrt" || f.text == "exp"
	switch {
	case f.text == "binom" && p.peek().is("{"):
		return call(f.text, p.group(), p.group())
	case (f.text == "sum" || f.text == "prod") && p.accept("_"):
		return p.bigOperator(f)
	case f.text == "H" && p.accept("_"):
		return call(f.text, p.script())
	case f.text == "log" && p.accept("_"):
		base := p.script()
		return call(f.text, p.argument(f), base)
	case takesBare && (p.peek().startsPrimary() || p.peek().is("{", "^", "[")):
		return call(f.text, p.argument(f))
	case p.accept("{"):
		return call(f.text, p.list("}")...)
	}
	return &Node{Kind: Name, Name: f.text}
}

// argument reads the argument of log, sqrt or exp. With no brackets it is one name or
// number, and nothing after it may seem to be part of it.
func (p *parser) argument(f token) (n *Node) {
	switch t := p.peek(); {
	case p.accept("("):
		return p.enclosed(")")
	case t.is("{"):
		if n = p.group(); f.text == "sqrt" || !p.peek().is("^", "!") { // braces do not show in print
			return n
		}
	case t.is("^"):
		return p.failf(t, "%s^2 is ambiguous; write %[1]s(n)^2 or %[1]s(%[1]s(n))", f.text)
	case t.is("["):
		return p.failf(t, "write %s(n), and n^(1/3) for a cube root", f.text)
	default:
		n = p.primary()
	}
	after, factor := p.peek(), p.peek()
	if after.is("*", "/", "%", "mod") {
		factor = p.ahead(1)
	} else if !after.is("^", "!") && !after.startsPrimary() {
		return n
	}
	if !slices.Contains(logarithms, factor.text) { // log n / log log n is clear
		p.failf(after, "it is unclear where the argument of %s ends; add brackets, as in %[1]s(n)^2 or %[1]s(n^2)", f.text)
	}
	return n
}

// group reads an argument of a LaTeX command.
func (p *parser) group() *Node {
	if !p.accept("{") {
		return p.failf(p.peek(), `braces are missing, as in \frac{n}{2}`)
	}
	return p.enclosed("}")
}

// script reads a subscript or an upper limit: a group, a number or a name.
func (p *parser) script() (n *Node) {
	switch p.peek().kind {
	case numberToken:
		n = p.number()
	case nameToken:
		n = &Node{Kind: Name, Name: p.next().text}
	default:
		return p.group()
	}
	p.exponentEnd, p.spacedPower = p.at, false
	return n
}

// bigOperator reads the rest of \sum_{k=1}^{n} term.
func (p *parser) bigOperator(f token) *Node {
	name := p.ahead(1)
	if !p.peek().is("{") || name.kind != nameToken || !p.ahead(2).is("=") {
		return p.failf(f, `write \%s_{k=1}^{n} term, or %[1]s(k in 1..n, term)`, f.text)
	}
	p.at += 3
	low := p.enclosed("}")
	p.expect("^")
	set := &Node{Kind: Range, Args: []*Node{low, p.script()}}
	defer func(outer []string) { p.values = outer }(p.values)
	p.values = append(slices.Clip(p.values), name.text)
	term, looseMod := p.product()
	if p.peek().is("+", "-") || looseMod != "" {
		p.failf(p.peek(), "it is unclear where the term ends; write %s(%s in 1..n, term)", f.text, name.text)
	}
	return call(f.text, operation("in", &Node{Kind: Name, Name: name.text}, set), term)
}
