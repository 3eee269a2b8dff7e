package picture

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/typeset"
)

// PDF goes to fpdf itself, since gonum's vgpdf garbles all text but ASCII. Labels
// stay searchable text, in embedded subsets of their fonts.
func (d *Picture) PDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.Width.Points(), Ht: d.Height.Points()}})
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCatalogSort(true)
	doc.AddPage()
	doc.SetLineCapStyle("butt")
	doc.SetLineJoinStyle("round")

	page := pdfPage{doc, map[*typeset.Face]string{}}
	names, chars, err := page.embed(d.Labels)
	if err != nil {
		return nil, err
	}
	for _, s := range d.Shapes {
		page.shape(s)
	}
	for _, l := range d.Labels {
		for _, run := range l.runs() {
			page.text(l, run)
		}
	}
	var out bytes.Buffer
	if err := doc.Output(&out); err != nil {
		return nil, err
	}
	return withStandardFonts(out.Bytes(), names, unicodeMap(chars))
}

type pdfPage struct {
	*fpdf.Fpdf
	families map[*typeset.Face]string
}

// embed adds the labels' fonts. It returns what turns fpdf's names for them into their own, and the characters used.
// A subset's tag follows from its characters, since programs that rewrite a PDF take subsets of one name for the same font.
func (p pdfPage) embed(labels []Label) (names *strings.Replacer, chars []rune, err error) {
	var faces []*typeset.Face
	used := map[*typeset.Face][]rune{}
	for _, l := range labels {
		for _, g := range l.Glyphs {
			if used[g.Face] == nil && g.Face.Ttf != nil {
				faces = append(faces, g.Face)
			}
			used[g.Face] = append(used[g.Face], g.Char)
		}
	}
	var pairs []string
	for _, font := range faces {
		name, err := font.Font.Name(nil, sfnt.NameIDPostScript)
		if err != nil {
			return nil, nil, err
		}
		subset := slices.Compact(slices.Sorted(slices.Values(used[font])))
		p.families[font], chars = "face"+font.Name, append(chars, subset...)
		p.AddUTF8FontFromBytes(p.families[font], "", slices.Clone(font.Ttf)) // fpdf pads its tables in place
		pairs = append(pairs, "/utf8"+p.families[font], "/"+subsetTag(crc32.ChecksumIEEE([]byte(name+string(subset))))+name)
	}
	return strings.NewReplacer(pairs...), chars, nil
}

// downward returns a point in the coordinates of fpdf and SVG.
func downward(p vg.Point) (x, y float64) { return p.X.Points(), -p.Y.Points() }

func (p pdfPage) opacity(alpha uint8) {
	if current, _ := p.GetAlpha(); current != float64(alpha)/255 {
		p.SetAlpha(float64(alpha)/255, "Normal")
	}
}

func (p pdfPage) shape(s Shape) {
	p.opacity(s.Colour.A)
	operator := "F"
	if s.width == 0 {
		p.SetFillColor(int(s.Colour.R), int(s.Colour.G), int(s.Colour.B))
	} else {
		operator = "D"
		p.SetDrawColor(int(s.Colour.R), int(s.Colour.G), int(s.Colour.B))
		p.SetLineWidth(s.width.Points())
		var dashes []float64
		for _, dash := range s.dashes {
			dashes = append(dashes, dash.Points())
		}
		p.SetDashPattern(dashes, 0)
	}
	for i, c := range s.Path {
		switch c.Type {
		case vg.MoveComp:
			p.MoveTo(downward(c.Pos))
		case vg.LineComp:
			p.LineTo(downward(c.Pos))
		case vg.CurveComp:
			first, second := c.Control[0], c.Control[len(c.Control)-1]
			if len(c.Control) == 1 { // PDF has no quadratic curve
				first, second = s.Path[i-1].Pos.Add(first.Scale(2)).Scale(1.0/3), c.Pos.Add(second.Scale(2)).Scale(1.0/3)
			}
			x1, y1 := downward(first)
			x2, y2 := downward(second)
			x, y := downward(c.Pos)
			p.CurveBezierCubicTo(x1, y1, x2, y2, x, y)
		case vg.CloseComp:
			p.ClosePath()
		}
	}
	p.DrawPath(operator)
}

func (p pdfPage) text(l Label, run []typeset.Glyph) {
	font := run[0].Face
	if font.Ttf == nil {
		for _, g := range run {
			p.shape(l.outline(g))
		}
		return
	}
	var chars []rune
	for _, g := range run {
		chars = append(chars, g.Char)
	}
	p.opacity(l.Colour.A)
	p.SetFont(p.families[font], "", run[0].Size.Points())
	p.SetTextColor(int(l.Colour.R), int(l.Colour.G), int(l.Colour.B))
	x, y := downward(l.OnPage(run[0].At))
	if l.Rotated {
		p.TransformBegin()
		p.TransformRotate(90, x, y)
		defer p.TransformEnd()
	}
	p.Text(x, y, string(chars))
}
