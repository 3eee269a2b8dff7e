package plots

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

func TestMissingGlyphIsNamed(t *testing.T) {
	_, err := Draw(results.Figure{Name: "hands", XLabel: "グー"}, results.Style{})
	if _, ok := errors.AsType[*typeset.GlyphError](err); !ok || !strings.Contains(err.Error(), "U+30B0 'グ'") {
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
