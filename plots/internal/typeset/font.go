package typeset

import (
	"fmt"
	"os"

	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"

	"example.org/settle/results"
)

// GlyphError says that no font of the style can draw a character of a label.
type GlyphError struct {
	Char rune
	Text string // the label
}

// Error names the character and says how to supply it.
func (e *GlyphError) Error() string {
	return fmt.Sprintf("the font has no glyph for %#U in %q: name a font file that has it as fallback_font in the "+
		"study's style", e.Char, e.Text)
}

// unitsPerEm is the grid on which glyphs are measured.
const unitsPerEm = 2048

// Face is one font. It is safe for concurrent use.
type Face struct {
	Name string
	Font *sfnt.Font
	Ttf  []byte // to embed in a PDF; nil for the user's font, which is drawn as outlines
}

// Fonts holds the faces of a style.
type Fonts struct {
	upright, italic *Face
	fallback        *Face // may be nil
}

// LoadFonts returns the built-in Liberation fonts that a style asks for, and its fallback font if it names one.
func LoadFonts(style results.Style) (f Fonts, err error) {
	upright, italic := liberationserifregular.TTF, liberationserifitalic.TTF
	if style.Font == "sans" {
		upright, italic = liberationsansregular.TTF, liberationsansitalic.TTF
	}
	if f.upright, err = parseFace("r", upright); err != nil {
		return f, err
	}
	if f.italic, err = parseFace("i", italic); err != nil || style.FallbackFont == "" {
		return f, err
	}
	data, err := os.ReadFile(style.FallbackFont)
	if err == nil {
		f.fallback, err = parseFace("f", data)
	}
	if err != nil {
		return f, &results.FieldError{Key: "fallback_font",
			Cause: fmt.Sprintf("%q is no TrueType or OpenType font: %v", style.FallbackFont, err)}
	}
	f.fallback.Ttf = nil
	return f, nil
}

func parseFace(name string, data []byte) (*Face, error) {
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	first, err := collection.Font(0)
	return &Face{name, first, data}, err
}

// Character is a character of a face, at a size of 1.
type Character struct {
	Char    rune
	Face    *Face
	advance vg.Length
	Outline vg.Path
}

// load reads a character's width and outline. It returns nil if the face is nil or lacks the character.
func (f *Face) load(buffer *sfnt.Buffer, char rune) *Character {
	if f == nil {
		return nil
	}
	index, err := f.Font.GlyphIndex(buffer, char)
	if err != nil || index == 0 {
		return nil
	}
	advance, err := f.Font.GlyphAdvance(buffer, index, unitsPerEm, font.HintingNone)
	if err != nil {
		return nil
	}
	segments, err := f.Font.LoadGlyph(buffer, index, unitsPerEm, nil)
	if err != nil {
		return nil
	}
	return &Character{char, f, vg.Length(advance) / unitsPerEm, outlineOf(segments)}
}

// outlineOf converts a glyph's outline to a path at a size of 1, with y rising upward.
func outlineOf(segments sfnt.Segments) (path vg.Path) {
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: vg.Length(p.X) / unitsPerEm, Y: -vg.Length(p.Y) / unitsPerEm}
	}
	for _, s := range segments {
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(point(s.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(point(s.Args[0]))
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(point(s.Args[0]), point(s.Args[1]))
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(point(s.Args[0]), point(s.Args[1]), point(s.Args[2]))
		}
	}
	return path
}
