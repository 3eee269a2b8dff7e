package tablefmt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// unicodeMacro takes a character and its code point. It sets the character under
// XeLaTeX, LuaLaTeX and upLaTeX. pdfLaTeX has no glyph for it, so there it sets
// the code point and warns.
const (
	unicodeMacro           = `\settlechar`
	unicodeMacroDefinition = `\providecommand` + unicodeMacro +
		`[2]{\ifnum0\ifdefined\Umathcode1\fi\ifdefined\kanjiskip1\fi>0 #1\else` +
		`\GenericWarning{}{Warning: no glyph for U+#2 in pdfLaTeX; use LuaLaTeX}[U+#2]\fi}%` + "\n"
)

// LatexSpellings holds what prints each character in every font encoding of
// pdfLaTeX. Braces keep the first few from forming ligatures or following \\ as an option.
var LatexSpellings = map[rune]string{
	'[': "{[}", '*': "{*}", '`': `\textasciigrave{}`, '"': `\texttt{\char34}`,
	'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '{': `\{`, '}': `\}`,
	'\\': `\textbackslash{}`, '^': `\textasciicircum{}`, '~': `\textasciitilde{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'…': `\dots{}`, '–': `\textendash{}`, '—': `\textemdash{}`, '‘': "{`}", '’': "{'}",
	'“': "{``}", '”': "{''}", '\u00a0': "~",
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'Œ': `\OE{}`, 'ø': `\o{}`,
	'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
	'§': `\S{}`, '¶': `\P{}`, '†': `\dag{}`, '‡': `\ddag{}`, '•': `\textbullet{}`, 'ı': `\i{}`,
	'¡': `\textexclamdown{}`, '¿': `\textquestiondown{}`,
	'£': `\pounds{}`, '©': `\copyright{}`, '‐': "{-}", '‑': `\mbox{-}`, '\u2009': `\,`, '\u202f': `\,`,
}

// LatexMath holds the Greek letters and mathematical signs that LaTeX sets with no package.
var LatexMath = map[rune]string{
	'Γ': `\Gamma`, 'Δ': `\Delta`, 'Θ': `\Theta`, 'Λ': `\Lambda`, 'Ξ': `\Xi`, 'Π': `\Pi`, 'Σ': `\Sigma`, 'Υ': `\Upsilon`,
	'Φ': `\Phi`, 'Ψ': `\Psi`, 'Ω': `\Omega`, '∆': `\Delta`,
	'Α': `\mathrm{A}`, 'Β': `\mathrm{B}`, 'Ε': `\mathrm{E}`, 'Ζ': `\mathrm{Z}`, 'Η': `\mathrm{H}`,
	'Ι': `\mathrm{I}`, 'Κ': `\mathrm{K}`,
	'Μ': `\mathrm{M}`, 'Ν': `\mathrm{N}`, 'Ο': `\mathrm{O}`, 'Ρ': `\mathrm{P}`, 'Τ': `\mathrm{T}`, 'Χ': `\mathrm{X}`,
	'ϵ': `\epsilon`, 'ϑ': `\vartheta`, 'ϕ': `\phi`, 'ϖ': `\varpi`, 'ϱ': `\varrho`, 'ℓ': `\ell`,
	'ℵ': `\aleph`, 'ℏ': `\hbar`,

	'−': `-`, '±': `\pm`, '∓': `\mp`, '×': `\times`, '÷': `\div`, '·': `\cdot`, '⋅': `\cdot`,
	'∙': `\bullet`, '∗': `\ast`, '∘': `\circ`,
	'⊕': `\oplus`, '⊖': `\ominus`, '⊗': `\otimes`, '⋆': `\star`, '⁄': `/`, '∕': `/`, '°': `^\circ`, '′': `'`, '″': `''`,
	'≤': `\leq`, '≥': `\geq`, '⩽': `\leq`, '⩾': `\geq`, '≦': `\leq`, '≧': `\geq`, '≠': `\neq`, '≪': `\ll`, '≫': `\gg`,
	'≈': `\approx`, '∼': `\sim`, '≃': `\simeq`, '≅': `\cong`, '≍': `\asymp`, '≡': `\equiv`, '∝': `\propto`, '≔': `:=`,
	'≲': `\mathrel{\vcenter{\offinterlineskip\hbox{$<$}\hbox{$\sim$}}}`,
	'≳': `\mathrel{\vcenter{\offinterlineskip\hbox{$>$}\hbox{$\sim$}}}`,
	'≺': `\prec`, '≻': `\succ`, '⪯': `\preceq`, '⪰': `\succeq`, '∣': `\mid`, '∥': `\parallel`,
	'‖': `\|`, '⊥': `\bot`, '⊤': `\top`,
	'∈': `\in`, '∉': `\notin`, '∋': `\ni`, '⊂': `\subset`, '⊃': `\supset`, '⊆': `\subseteq`, '⊇': `\supseteq`,
	'∪': `\cup`, '∩': `\cap`, '∖': `\setminus`, '∅': `\emptyset`,
	'∀': `\forall`, '∃': `\exists`, '¬': `\neg`, '∧': `\wedge`, '∨': `\vee`, '⊢': `\vdash`,
	'⊨': `\models`, '◇': `\diamond`, '⋄': `\diamond`,
	'→': `\to`, '←': `\leftarrow`, '↔': `\leftrightarrow`, '↑': `\uparrow`, '↓': `\downarrow`,
	'↦': `\mapsto`, '⟶': `\longrightarrow`,
	'⇒': `\Rightarrow`, '⇐': `\Leftarrow`, '⇔': `\Leftrightarrow`, '⟹': `\Longrightarrow`, '⟺': `\Longleftrightarrow`,
	'∞': `\infty`, '√': `\surd`, '∑': `\sum`, '∏': `\prod`, '∫': `\int`, '∂': `\partial`, '∇': `\nabla`, '⋯': `\cdots`,
	'⌊': `\lfloor`, '⌋': `\rfloor`, '⌈': `\lceil`, '⌉': `\rceil`, '⟨': `\langle`, '⟩': `\rangle`, '𝒪': `\mathcal{O}`,
}

// Unicode spells these with plain characters, which LaTeX then sets in the right way.
const (
	Superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ"
	Subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
	DoubleStruck = "ℂ𝔼𝔽ℕℙℚℝℤ"
)

// latexAccents maps a combining mark to its command.
var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u",
	'\u0307': ".", '\u0308': `"`, '\u030a': "r", '\u030b': "H", '\u030c': "v", '\u0327': "c",
}

// greekNames holds the commands for α to ω, in the order of Unicode.
const greekNames = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho " +
	"varsigma sigma tau upsilon varphi chi psi omega"

// latexText returns LaTeX that prints the text as it stands.
func latexText(text string) string {
	var out strings.Builder
	var previous rune
	for _, r := range norm.NFC.String(text) {
		if r == previous && strings.ContainsRune("-',", r) {
			out.WriteString(`\kern0pt`) // no ligature
		}
		previous = r
		out.WriteString(latexCharacter(r))
	}
	return out.String()
}

// latexCharacter returns LaTeX for one character. It tries a known spelling, a mathematical sign, a letter with an
// accent and a plainer Unicode equivalent, and falls back on unicodeMacro.
func latexCharacter(r rune) string {
	if spelling, ok := LatexSpellings[r]; ok {
		return spelling
	}
	if r < utf8.RuneSelf {
		return string(r)
	}
	if math := mathSpelling(r); math != "" {
		return "$" + math + "$"
	}
	if parts := []rune(norm.NFD.String(string(r))); len(parts) == 2 && latexAccents[parts[1]] != "" {
		if base := latexCharacter(parts[0]); !strings.Contains(base, unicodeMacro) {
			return accented(base, latexAccents[parts[1]])
		}
	}
	// Such as ½, the micro sign and the italic letters of an equation editor.
	if plain := norm.NFKC.String(string(r)); plain != string(r) {
		if spelling := latexText(plain); !strings.Contains(spelling, unicodeMacro) {
			return "{" + spelling + "}"
		}
	}
	return fmt.Sprintf("%s{%c}{%04X}", unicodeMacro, r, r)
}

// accented puts an accent on a letter, which may be one of mathematics.
func accented(letter, accent string) string {
	inMath := map[string]string{"'": `\acute`, `"`: `\ddot`, "`": `\grave`, "=": `\bar`, "u": `\breve`}[accent]
	if math, found := strings.CutPrefix(letter, "$"); found && inMath != "" {
		return "$" + inMath + "{" + strings.TrimSuffix(math, "$") + "}$"
	}
	return `\` + accent + "{" + letter + "}"
}

// mathSpelling returns what sets a character in math mode, or "" if it is no Greek letter or sign.
func mathSpelling(r rune) string {
	plain := strings.ReplaceAll(norm.NFKC.String(string(r)), "−", "-")
	switch parts := []rune(norm.NFD.String(string(r))); {
	case LatexMath[r] != "":
		return LatexMath[r]
	case r >= 'α' && r <= 'ω':
		return `\` + strings.Fields(greekNames)[r-'α']
	case strings.ContainsRune(Superscripts, r):
		return "^" + plain
	case strings.ContainsRune(Subscripts, r):
		return "_" + plain
	case strings.ContainsRune(DoubleStruck, r):
		return `\ifdefined\mathbb\mathbb{` + plain + `}\else\mathbf{` + plain + `}\fi`
	case len(parts) == 2 && parts[1] == '\u0338' && LatexMath[parts[0]] != "": // struck out, as ≢ is
		return `\not` + LatexMath[parts[0]]
	}
	return ""
}
