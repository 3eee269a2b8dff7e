// Package typeset turns the markup of a label, a small subset of TeX, into glyphs with their places. It reads the
// fonts itself, so that text has the same size in every format and on every machine.
package typeset

import (
	"fmt"
	"slices"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"
)

// Measures of a line of text, in units of its size.
const (
	capHeight        = 0.70
	ideographHeight  = 0.88
	descender        = 0.22
	lineGap          = 0.22
	italicCorrection = 0.04
)

// Glyph is a character placed in a block.
type Glyph struct {
	*Character
	At   vg.Point // of its origin
	Size vg.Length
}

// Block is typeset text. Its origin is the start of the first baseline.
type Block struct {
	Glyphs      []Glyph
	Text        string
	Width       vg.Length
	Top, Bottom vg.Length // bottom is at most 0
	Middle      vg.Length // the height that looks like its centre
}

// Height is the distance from the top of the block's first line to the bottom of its last.
func (b Block) Height() vg.Length { return b.Top - b.Bottom }

// Typesetter sets the labels of one figure. It is not safe for concurrent use.
type Typesetter struct {
	Fonts
	buffer  sfnt.Buffer
	loaded  map[Letter]*Character
	Missing *GlyphError // the first character that no face has
}

// New returns a typesetter for the given fonts.
func New(f Fonts) *Typesetter {
	return &Typesetter{Fonts: f, loaded: map[Letter]*Character{}}
}

// character returns a letter from the first face that has it, or nil if none does.
func (t *Typesetter) character(l Letter) *Character {
	key := Letter{char: l.char, italic: l.italic}
	found, ok := t.loaded[key]
	if ok {
		return found
	}
	faces := []*Face{t.italic, t.upright, t.fallback}
	if !l.italic {
		faces = faces[1:]
	}
	for _, f := range faces {
		if found = f.load(&t.buffer, l.char); found != nil {
			break
		}
	}
	t.loaded[key] = found
	return found
}

// ReplaceMissing replaces each character that no face has by its code point.
func (t *Typesetter) ReplaceMissing(letters []Letter) (out []Letter) {
	for _, l := range letters {
		if t.character(l) != nil {
			out = append(out, l)
			continue
		}
		if t.Missing == nil {
			t.Missing = &GlyphError{l.char, PlainText(letters)}
		}
		for _, r := range fmt.Sprintf("[%U]", l.char) {
			out = append(out, Letter{char: r, scale: l.scale, rise: l.rise})
		}
	}
	return out
}

// Set typesets markup in at most maxLines lines of the given width. Align is 0 for flush left and 0.5 for centred.
// Text that does not fit ends in "…".
func (t *Typesetter) Set(markup string, size, width vg.Length, maxLines int, align vg.Length) Block {
	letters := ParseMarkup(markup)
	b := Block{Text: PlainText(letters)}
	var lines []Block
	for letters = t.ReplaceMissing(letters); len(letters) > 0; {
		var line []Letter
		line, letters = t.breakLine(letters, size, width, len(lines) == maxLines-1)
		lines = append(lines, t.setLine(line, size))
		b.Width = max(b.Width, lines[len(lines)-1].Width)
	}
	var baseline vg.Length
	for i, line := range lines {
		if i == 0 {
			b.Top = line.Top
		} else {
			baseline = b.Bottom - lineGap*size - line.Top
		}
		for _, g := range line.Glyphs {
			g.At = g.At.Add(vg.Point{X: align * (b.Width - line.Width), Y: baseline})
			b.Glyphs = append(b.Glyphs, g)
		}
		b.Bottom, b.Middle = baseline+line.Bottom, (capHeight*size+baseline)/2
	}
	return b
}

// breakLine cuts off the letters that fit in a line, at a space if there is one.
func (t *Typesetter) breakLine(letters []Letter, size, width vg.Length, last bool) (line, rest []Letter) {
	whole := t.setLine(letters, size)
	if whole.Width <= width {
		return letters, nil
	}
	if last {
		width -= size // room for the ellipsis
	}
	fits := max(1, slices.IndexFunc(whole.Glyphs, func(g Glyph) bool { return g.At.X+g.advance*g.Size > width }))
	if last {
		return append(letters[:fits:fits], Letter{char: '…', scale: 1}), nil
	}
	for i := min(fits, len(letters)-1); i > 0; i-- {
		if letters[i].char == ' ' && letters[i].scale == 1 {
			return letters[:i], letters[i+1:]
		}
	}
	return letters[:fits], letters[fits:]
}

// setLine places letters on one line, with a little extra space where italics end, since they lean to the right.
func (t *Typesetter) setLine(letters []Letter, size vg.Length) Block {
	b := Block{Top: capHeight * size, Bottom: -descender * size}
	for i, l := range letters {
		if i > 0 && letters[i-1].italic && (!l.italic || l.rise > letters[i-1].rise) {
			b.Width += italicCorrection * size
		}
		g := Glyph{t.character(l), vg.Point{X: b.Width, Y: vg.Length(l.rise) * size}, vg.Length(l.scale) * size}
		b.Glyphs = append(b.Glyphs, g)
		b.Width += g.advance * g.Size
		height := vg.Length(capHeight)
		if g.Face == t.fallback {
			height = ideographHeight
		}
		b.Top, b.Bottom = max(b.Top, g.At.Y+height*g.Size), min(b.Bottom, g.At.Y-descender*g.Size)
	}
	return b
}
