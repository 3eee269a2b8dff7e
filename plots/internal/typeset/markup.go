package typeset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.org/settle/results"
)

// Letter is a character of a label with its style.
type Letter struct {
	char   rune
	italic bool
	scale  float64 // of the label's size
	rise   float64 // of its baseline, in units of the label's size
}

const (
	scriptScale    = 0.75
	smallestScript = 0.5
	superRise      = 0.38
	subRise        = -0.18
	markupSpecials = `\$^_{}`
	// A label is cut here, far past what any figure has room for.
	longestMarkup  = 2000
	longestCommand = 32
)

// symbols maps each TeX command that a label accepts, such as alpha, to the text that it draws.
var symbols = sync.OnceValue(func() map[string]string {
	table := map[string]string{
		"times": "×", "cdot": "·", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠",
		"approx": "≈", "sim": "~", "infty": "∞", "to": "→", "sqrt": "√", "sum": "∑", "ell": "ℓ",
		"varepsilon": "ε", "varphi": "φ", "vartheta": "ϑ", "equiv": "≡", "div": "÷",
		"neg": "¬", "cap": "∩", "prod": "∏", "int": "∫",
		"partial": "∂", "prime": "′", "mid": "|", "ast": "*", "dots": "…", "ldots": "…", "lt": "<", "gt": ">",
		"rightarrow": "→", "leftarrow": "←", "leftrightarrow": "↔", "uparrow": "↑",
		"downarrow": "↓", "quad": "\u00a0\u00a0\u00a0\u00a0",
		",": "\u00a0", ";": "\u00a0", " ": " ", "%": "%", "&": "&", "#": "#",
	}
	for word := range strings.FieldsSeq("log lg ln exp min max lim sup inf sin cos tan gcd mod Pr") {
		table[word] = word
	}
	greek := "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma " +
		"sigma tau upsilon phi chi psi omega"
	for i, name := range strings.Fields(greek) {
		table[name] = string('α' + rune(i))
		table[strings.ToUpper(name[:1])+name[1:]] = strings.ToUpper(table[name])
	}
	return table
})

var command = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\\([A-Za-z]+|.)`) })

// arguments holds the commands that take groups in braces, with the number of those.
var arguments = map[string]int{"mathrm": 1, "text": 1, "textrm": 1, "operatorname": 1,
	"mathit": 1, "textit": 1, "sqrt": 1, "frac": 2}

// CheckMarkup describes the first TeX command in a label that would be drawn as typed, or returns "" if there is
// none.
func CheckMarkup(markup string) string {
	// In TOML's double quotes, \theta is a tab and then "heta".
	escapes := map[rune]string{'\b': "b", '\t': "t", '\n': "n", '\f': "f", '\r': "r"}
	for source := []rune(markup); len(source) > 0; source = source[tokenLength(source):] {
		if letter := escapes[source[0]]; letter != "" {
			meant := append([]rune(`\`+letter), source[1:min(len(source), longestCommand)]...)
			if name := commandAt(meant); isCommand(name) {
				return fmt.Sprintf(`has a control character where \%s seems to be meant; `+
					`put the label in single quotes`, name)
			}
		}
		switch name := commandAt(source); {
		case name == "" || tokenLength(source) > 1:
		case arguments[name] == 0:
			return fmt.Sprintf(`has \%s, which is no command of a label; `+
				`type the character itself, or \\ for a backslash`, name)
		case groupsOf(source) == nil:
			return fmt.Sprintf(`has \%s, which must be written \%[1]s%s`, name,
				strings.Repeat("{...}", arguments[name]))
		}
	}
	return ""
}

func isCommand(name string) bool { return symbols()[name] != "" || arguments[name] > 0 }

// commandAt returns the name of the command that source starts with, known or not, or "".
func commandAt(source []rune) string {
	if source[0] != '\\' {
		return ""
	}
	if match := command().FindStringSubmatch(string(source[:min(len(source), longestCommand)])); match != nil {
		return match[1]
	}
	return ""
}

// groupsOf returns the groups, with their braces, of the command that source starts with. It is nil unless all are
// there.
func groupsOf(source []rune) (groups [][]rune) {
	name := commandAt(source)
	rest := source[1+utf8.RuneCountInString(name):]
	for range arguments[name] {
		if len(rest) == 0 || rest[0] != '{' || closingIndex(rest, '}') == 0 {
			return nil
		}
		end := closingIndex(rest, '}') + 1
		groups, rest = append(groups, rest[:end]), rest[end:]
	}
	return groups
}

// apply returns the letters of a command with its groups. A root or a fraction stays on the line, in brackets if need
// be.
func (l Letter) apply(name string, groups [][]rune, math bool) []Letter {
	inner := func(i int) []Letter { return parseSpan(groups[i][1:len(groups[i])-1], l, math) }
	operand := func(i int) []Letter {
		letters := inner(i)
		if len(letters) > 1 && slices.ContainsFunc(letters[1:], func(c Letter) bool {
			return c.scale == l.scale && (!unicode.IsDigit(c.char) || !unicode.IsDigit(letters[0].char))
		}) {
			return slices.Concat(l.letters([]rune("("), math), letters, l.letters([]rune(")"), math))
		}
		return letters
	}
	switch name {
	case "sqrt":
		return append(l.letters([]rune("√"), math), operand(0)...)
	case "frac":
		return slices.Concat(operand(0), l.letters([]rune("/"), math), operand(1))
	}
	math = math && !strings.HasPrefix(name, "text")
	letters := inner(0)
	for i := range letters {
		letters[i].italic = strings.HasSuffix(name, "it")
	}
	return letters
}

// Literal returns the markup that draws text as it stands.
func Literal(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(markupSpecials, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// ParseMarkup reads ^{...}, _{...}, $italics$ and commands such as \alpha.
// What is none of those, such as a lone $ or the _ of a_b, stays text.
func ParseMarkup(markup string) []Letter {
	source := []rune(norm.NFC.String(markup))
	return parseSpan(source[:min(len(source), longestMarkup)], Letter{scale: 1}, false)
}

// parseSpan turns markup into letters that start from the given style. Math is set between dollar signs.
func parseSpan(source []rune, style Letter, math bool) (letters []Letter) {
	for len(source) > 0 {
		first, length := source[0], tokenLength(source)
		switch {
		case groupsOf(source) != nil:
			name, groups := commandAt(source), groupsOf(source)
			length = 1 + len(name) + len(slices.Concat(groups...))
			letters = append(letters, style.apply(name, groups, math)...)
		case first == '{' && math && closingIndex(source, '}') > 0:
			length = closingIndex(source, '}') + 1
			letters = append(letters, parseSpan(source[1:length-1], style, math)...)
		case first == '$' && closingIndex(source, '$') > 0:
			length = closingIndex(source, '$') + 1
			letters = append(letters, parseSpan(source[1:length-1], style, true)...)
		case (first == '^' || first == '_') && len(source) > 1 && source[1] == '{' && closingIndex(source[1:], '}') > 0:
			length = closingIndex(source[1:], '}') + 2
			letters = append(letters, parseSpan(source[2:length-1], style.script(first), math)...)
		case (first == '^' || first == '_') && len(source) > 1 && math:
			length = 1 + tokenLength(source[1:])
			if groups := groupsOf(source[1:]); groups != nil {
				length = 2 + len(commandAt(source[1:])) + len(slices.Concat(groups...))
			}
			letters = append(letters, parseSpan(source[1:length], style.script(first), math)...)
		default:
			letters = append(letters, style.letters(source[:length], math)...)
		}
		source = source[length:]
	}
	return letters
}

// tokenLength returns the length of the command, escape or character that source starts with.
func tokenLength(source []rune) int {
	if source[0] != '\\' || len(source) == 1 {
		return 1
	}
	if strings.ContainsRune(markupSpecials, source[1]) {
		return 2
	}
	if name := commandAt(source); symbols()[name] != "" {
		return 1 + len(name)
	}
	return 1
}

// closingIndex returns the index of the mark that closes source[0], or 0 if none does.
func closingIndex(source []rune, mark rune) int {
	depth := 0
	for i := 1; i < len(source); i += tokenLength(source[i:]) {
		switch {
		case source[i] == mark && depth == 0:
			return i
		case source[i] == '{':
			depth++
		case source[i] == '}' && depth > 0:
			depth--
		}
	}
	return 0
}

// script returns the style of a superscript (mark ^) or a subscript (mark _) of l.
func (l Letter) script(mark rune) Letter {
	if mark == '^' {
		l.rise += superRise * l.scale
	} else {
		l.rise += subRise * l.scale
	}
	l.rise = max(-1, min(l.rise, 1))
	l.scale = max(l.scale*scriptScale, smallestScript)
	return l
}

// letters returns the letters of one token in the style of l.
func (l Letter) letters(token []rune, math bool) (letters []Letter) {
	if len(token) > 1 {
		if symbol := symbols()[string(token[1:])]; symbol != "" {
			token = []rune(symbol)
		} else {
			token = token[1:]
		}
	}
	for _, r := range token {
		switch {
		case unicode.IsSpace(r) && r != '\u00a0', unicode.IsControl(r):
			r = ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			continue
		case r == '-' && (math || l.scale < 1):
			r = '−'
		}
		l.char = r
		l.italic = math && len(token) == 1 && (unicode.IsLower(r) || unicode.Is(unicode.Latin, r))
		letters = append(letters, l)
	}
	return letters
}

// PlainText returns letters as text on one line, with scripts as in 10^(−3).
func PlainText(letters []Letter) string {
	var out strings.Builder
	inScript := false
	for _, l := range letters {
		switch {
		case l.scale < 1 && !inScript && l.rise > 0:
			out.WriteString("^(")
		case l.scale < 1 && !inScript:
			out.WriteString("_(")
		case l.scale == 1 && inScript:
			out.WriteString(")")
		}
		inScript = l.scale < 1
		out.WriteRune(l.char)
	}
	if inScript {
		out.WriteString(")")
	}
	return out.String()
}

// NumberMarkup writes a number as markup, such as 2.7×10^{12}.
func NumberMarkup(r results.Rounded) string {
	digits := Minus(strings.Replace(r.Digits, "inf", "∞", 1))
	if r.Power == 0 {
		return digits
	}
	return fmt.Sprintf("%s×10^{%d}", digits, r.Power)
}

// Minus replaces each hyphen by a true minus sign.
func Minus(number string) string { return strings.ReplaceAll(number, "-", "−") }
