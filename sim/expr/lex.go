package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	symbolToken tokenKind = iota // keywords too
	numberToken
	nameToken
	endToken
)

type token struct {
	kind     tokenKind
	text     string // in plain spelling: "*" for × and \cdot
	from, to int    // in bytes of the source
	command  bool   // whether it was written as a LaTeX command, such as \log, or as its sign, such as √
}

const superscripts, subscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏ", "₀₁₂₃₄₅₆₇₈₉"

var (
	numberPattern = regexp.MustCompile(`^(\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)([eE][-+]?[\d_]+)?`)
	// symbolPattern matches a LaTeX command, a symbol of two characters, or any one character.
	symbolPattern = regexp.MustCompile(`^(?s:\\[a-zA-Z]+|\\.|[<>=!:]=|\*\*|&&|\|\||\.\.|//|=>|.)`)
	// brokenNumber matches a number that would fall apart into a product: 0x10, 2e-n, 2_n, 0.x.
	brokenNumber = regexp.MustCompile(`^(0[xXoObB][\da-fA-F]|[\d_]*\.?[\d_]*[eE][-+]([^\d_]|$)|[\d_]+[._]\pL)`)

	symbols = strings.Fields(`+ - * / % ^ ! = := == != < <= > >= ? : .. . , ; ( ) [ ] { } ⌊ ⌋ ⌈ ⌉ \frac`)
	spacing = strings.Fields(`\left \right \big \Big \bigl \bigr \Bigl \Bigr \displaystyle \quad \, \; \: \!`)
)

// spellings gives the plain tokens for what is pasted from a paper or a program.
var spellings = map[string]string{
	"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "∗": "*", "÷": "/",
	"**": "^", "&&": "and", "||": "or",
	"≤": "<=", "≥": ">=", "≠": "!=", "∧": "and", "∨": "or", "¬": "not", "∈": "in", "∉": "not in",
	"√": `\sqrt`, "∑": `\sum`, "∏": `\prod`, "½": `\frac{1}{2}`, "⅓": `\frac{1}{3}`, "⅔": `\frac{2}{3}`,
	"¼": `\frac{1}{4}`, "¾": `\frac{3}{4}`,
	`\cdot`: "*", `\times`: "*", `\div`: "/", `\bmod`: "mod", `\dfrac`: `\frac`, `\tfrac`: `\frac`,
	`\le`: "<=", `\leq`: "<=", `\ge`: ">=", `\geq`: ">=", `\ne`: "!=", `\neq`: "!=", `\{`: "{", `\}`: "}",
	`\lfloor`: "⌊", `\rfloor`: "⌋", `\lceil`: "⌈", `\rceil`: "⌉",
}

// mistakes says what to write for a symbol that the language lacks.
var mistakes = map[string]string{
	"//":      "there is no //; write floor(a / b)",
	"=>":      "for a implies b write not a or b; for at least, >=",
	"&":       `unexpected "&"; write a and b`,
	"|":       `unexpected "|"; write a or b, or abs(x)`,
	`\choose`: `write \binom{n}{2} or C(n, 2)`,
	`\over`:   `write \frac{a}{b} or a/b`,
	`"`:       noQuotes, "'": noQuotes, "`": noQuotes,
}

const noQuotes = "unexpected quotes; names go without them"

// IsKeyword reports whether a word belongs to the grammar, and so can name nothing.
func IsKeyword(word string) bool {
	return slices.Contains([]string{"and", "or", "not", "in", "mod", "if", "then", "else", "true", "false"}, word)
}

// IsName reports whether a word is a letter or _, then letters, digits and _, and no keyword.
func IsName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return word != "" && !unicode.IsDigit(first) && leading(word, inName) == word && !IsKeyword(word)
}

func inName(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !strings.ContainsRune(superscripts, r)
}

// leading returns the longest start of text whose characters all fit.
func leading(text string, fits func(rune) bool) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, fits))]
}

// lex cuts an expression or a formula into tokens.
func lex(source string) ([]token, error) {
	var tokens []token
	for at := 0; at < len(source); {
		afterCommand := len(tokens) > 0 && tokens[len(tokens)-1].command
		written, found, mistake := scan(source[at:], afterCommand)
		if mistake != "" {
			return nil, errorAt(source, at, mistake)
		}
		for _, t := range found {
			t.from, t.to = at, at+len(written)
			tokens = append(tokens, t)
		}
		at += len(written)
	}
	return tokens, nil
}

// scan reads the first number, word or symbol of text, and returns the tokens that it stands for.
func scan(text string, afterCommand bool) (written string, tokens []token, mistake string) {
	first, _ := utf8.DecodeRuneInString(text)
	switch number := numberPattern.FindString(text); {
	case unicode.IsSpace(first) || unicode.Is(unicode.Cf, first): // web pages hide marks such as "invisible times"
		return string(first), nil, ""
	case number != "":
		return scanNumber(text, number)
	case first == '_' && afterCommand:
		return "_", []token{{text: "_"}}, ""
	case inName(first):
		written = leading(text, inName)
		return written, []token{wordToken(strings.ReplaceAll(written, "π", "pi"))}, ""
	case strings.ContainsRune(subscripts, first):
		written = leading(text, func(r rune) bool { return strings.ContainsRune(subscripts, r) })
		return written, append([]token{{text: "_"}}, plainTokens("{"+norm.NFKC.String(written)+"}")...), ""
	case strings.ContainsRune(superscripts, first):
		return scanExponent(text)
	case strings.HasPrefix(text, "!=="): // n!==6
		return "!", []token{{text: "!"}}, ""
	}
	switch written = symbolPattern.FindString(text); {
	case slices.Contains(symbols, written):
		return written, []token{{text: written}}, ""
	case spellings[written] != "":
		return written, plainTokens(spellings[written]), ""
	case slices.Contains(spacing, written) || written == `\ `:
		return written, nil, ""
	case mistakes[written] != "":
		return "", nil, mistakes[written]
	case first == '\\' && leading(written[1:], unicode.IsLetter) != "":
		command := wordToken(written[1:])
		command.command = true
		return written, []token{command}, ""
	}
	return "", nil, fmt.Sprintf("unexpected %q", written)
}

// scanNumber reads the number with which text begins.
func scanNumber(text, number string) (written string, tokens []token, mistake string) {
	if strings.HasPrefix(text[len(number)-1:], "..") {
		number = number[:len(number)-1]
	} else if len(brokenNumber.FindString(text)) > len(number) {
		return "", nil, "a number is written as 16, 0.5 or 2e-3; if this is a product, it needs its *"
	}
	return number, []token{{kind: numberToken, text: number}}, ""
}

// scanExponent reads the raised characters of n² or 2ⁿ⁻¹.
func scanExponent(text string) (written string, tokens []token, mistake string) {
	written = leading(text, func(r rune) bool { return strings.ContainsRune(superscripts, r) })
	switch exponent := norm.NFKC.String(written); {
	case exponent == "2" || exponent == "3":
		return written, plainTokens("^(" + exponent + ")"), ""
	case strings.Trim(exponent, "23") == "": // each of ² and ³ is a power by itself
		return "", nil, fmt.Sprintf("%s is ambiguous; write ^%s, or put brackets between the powers", written, exponent)
	default:
		return written, plainTokens("^{" + exponent + "}"), ""
	}
}

func wordToken(word string) token {
	if IsKeyword(word) {
		return token{text: word}
	}
	return token{kind: nameToken, text: word}
}

// plainTokens returns the tokens of a text that holds no mistake.
func plainTokens(text string) []token {
	tokens, _ := lex(text)
	return tokens
}

// errorAt returns an error that quotes the source up to and a little past a byte, and gives that byte's column.
func errorAt(source string, offset int, message string) error {
	const before, after = 30, 10
	runes, at := []rune(source), utf8.RuneCountInString(source[:offset])
	from, to := max(at-before, 0), min(at+after, len(runes))
	excerpt := strings.Join(strings.Fields(string(runes[from:to])), " ")
	if from > 0 {
		excerpt = "... " + excerpt
	}
	if to < len(runes) {
		excerpt += " ..."
	}
	lines := strings.Split(source[:offset], "\n")
	place := fmt.Sprint("column ", utf8.RuneCountInString(lines[len(lines)-1])+1)
	if len(lines) > 1 {
		place += fmt.Sprint(" of its line ", len(lines))
	}
	return fmt.Errorf("in `%s`: %s (%s)", excerpt, message, place)
}
