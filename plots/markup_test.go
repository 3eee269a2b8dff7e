package plots

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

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
		if got := plainText(parseMarkup(markup)); got != want {
			t.Errorf("%s reads as %s, want %s", markup, got, want)
		}
	}
	for i, l := range parseMarkup(`a$b1\log$c`) {
		if l.italic != (i == 1) {
			t.Errorf("%c: italic is %v", l.char, l.italic)
		}
	}
}

func TestEverySymbolHasAGlyph(t *testing.T) {
	for _, font := range []string{"serif", "sans"} {
		for name := range symbols() {
			if _, err := Draw(results.Figure{Title: `\` + name + ` $\` + name + `$`}, results.Style{Font: font}); err != nil {
				t.Errorf("%s: %v", font, err)
			}
		}
	}
}

func FuzzLiteral(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parseMarkup(text)
		if len(text) > longestMarkup/2 || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			return
		}
		if got := plainText(parseMarkup(literal(text))); got != text {
			t.Errorf("%q is drawn as %q", text, got)
		}
	})
}

func TestMissingGlyphIsNamed(t *testing.T) {
	_, err := Draw(results.Figure{Name: "hands", XLabel: "グー"}, results.Style{})
	if _, ok := errors.AsType[*GlyphError](err); !ok || !strings.Contains(err.Error(), "U+30B0 'グ'") {
		t.Errorf("got %v", err)
	}
}

func TestFallbackFont(t *testing.T) {
	figure := results.Figure{Title: "a \uf800"} // the Go fonts keep their gopher there
	if _, err := Draw(figure, results.Style{}); err == nil {
		t.Fatal("the built-in font has the glyph")
	}
	style := results.Style{FallbackFont: filepath.Join(t.TempDir(), "go.ttf")}
	if _, err := Draw(figure, style); err == nil || !strings.Contains(err.Error(), "fallback_font") {
		t.Errorf("with no such file: %v", err)
	}
	if err := os.WriteFile(style.FallbackFont, goregular.TTF, 0o666); err != nil {
		t.Fatal(err)
	}
	d, err := Draw(figure, style)
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range figureFormats {
		mustEncode(t, d, format)
	}
}
