package typeset

import (
	"strings"
	"testing"

	"example.org/settle/results"
)

func TestMarkup(t *testing.T) {
	for markup, want := range map[string]string{
		`10^{-3}`:                 "10^(−3)",
		`$x_i + n^2$`:             "x_(i) + n^(2)",
		`\alpha\Omega\pm1`:        "αΩ±1",
		`$2^\pi$`:                 "2^(π)",
		`$\sqrt{n+1}\sqrt{12}$`:   "√(n+1)√12",
		`$\frac{n^2}{2k}$`:        "n^(2)/(2k)",
		`$T_\mathrm{max}{x}$ 5\%`: "T_(max)x 5%",
		`a_b n^2 5$`:              "a_b n^2 5$",
		`x^{open`:                 "x^{open",
		`C:\new \$1\$`:            `C:\new $1$`,
		"a\nb\u200b":              "a b",
	} {
		if got := PlainText(ParseMarkup(markup)); got != want {
			t.Errorf("%s reads as %s, want %s", markup, got, want)
		}
	}
	for i, l := range ParseMarkup(`a$b1\log$c`) {
		if l.italic != (i == 1) {
			t.Errorf("%c: italic is %v", l.char, l.italic)
		}
	}
}

func TestEverySymbolHasAGlyph(t *testing.T) {
	for _, font := range []string{"serif", "sans"} {
		fonts, err := LoadFonts(results.Style{Font: font})
		if err != nil {
			t.Fatal(err)
		}
		for name := range symbols() {
			setter := New(fonts)
			if setter.ReplaceMissing(ParseMarkup(`\` + name + ` $\` + name + `$`)); setter.Missing != nil {
				t.Errorf("%s: %v", font, setter.Missing)
			}
		}
	}
}

func FuzzLiteral(f *testing.F) {
	for _, text := range []string{`50% a_b & <i>"x"</i>`, "=1+1", `$x^{2}$ \alpha`, "]]><script>alert(1)</script>"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ParseMarkup(text)
		if len(text) > longestMarkup/2 || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			return
		}
		if got := PlainText(ParseMarkup(Literal(text))); got != text {
			t.Errorf("%q is drawn as %q", text, got)
		}
	})
}
