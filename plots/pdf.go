package plots

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"
)

// pdf goes to fpdf itself, since gonum's vgpdf garbles all text but ASCII. Labels
// stay searchable text, in embedded subsets of their fonts.
func (d *Drawing) pdf() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.width.Points(), Ht: d.height.Points()}})
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCatalogSort(true)
	doc.AddPage()
	doc.SetLineCapStyle("butt")
	doc.SetLineJoinStyle("round")

	page := pdfPage{doc, map[*face]string{}}
	names, chars, err := page.embed(d.labels)
	if err != nil {
		return nil, err
	}
	for _, s := range d.shapes {
		page.shape(s)
	}
	for _, l := range d.labels {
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
	families map[*face]string
}

// embed adds the labels' fonts. It returns what turns fpdf's names for them into their own, and the characters used.
// A subset's tag follows from its characters, since programs that rewrite a PDF take subsets of one name for the same font.
func (p pdfPage) embed(labels []label) (names *strings.Replacer, chars []rune, err error) {
	var faces []*face
	used := map[*face][]rune{}
	for _, l := range labels {
		for _, g := range l.glyphs {
			if used[g.face] == nil && g.face.ttf != nil {
				faces = append(faces, g.face)
			}
			used[g.face] = append(used[g.face], g.char)
		}
	}
	var pairs []string
	for _, font := range faces {
		name, err := font.font.Name(nil, sfnt.NameIDPostScript)
		if err != nil {
			return nil, nil, err
		}
		subset := slices.Compact(slices.Sorted(slices.Values(used[font])))
		p.families[font], chars = "face"+font.name, append(chars, subset...)
		p.AddUTF8FontFromBytes(p.families[font], "", slices.Clone(font.ttf)) // fpdf pads its tables in place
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

func (p pdfPage) shape(s shape) {
	p.opacity(s.colour.A)
	operator := "F"
	if s.width == 0 {
		p.SetFillColor(int(s.colour.R), int(s.colour.G), int(s.colour.B))
	} else {
		operator = "D"
		p.SetDrawColor(int(s.colour.R), int(s.colour.G), int(s.colour.B))
		p.SetLineWidth(s.width.Points())
		var dashes []float64
		for _, dash := range s.dashes {
			dashes = append(dashes, dash.Points())
		}
		p.SetDashPattern(dashes, 0)
	}
	for i, c := range s.path {
		switch c.Type {
		case vg.MoveComp:
			p.MoveTo(downward(c.Pos))
		case vg.LineComp:
			p.LineTo(downward(c.Pos))
		case vg.CurveComp:
			first, second := c.Control[0], c.Control[len(c.Control)-1]
			if len(c.Control) == 1 { // PDF has no quadratic curve
				first, second = s.path[i-1].Pos.Add(first.Scale(2)).Scale(1.0/3), c.Pos.Add(second.Scale(2)).Scale(1.0/3)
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

func (p pdfPage) text(l label, run []glyph) {
	font := run[0].face
	if font.ttf == nil {
		for _, g := range run {
			p.shape(l.outline(g))
		}
		return
	}
	var chars []rune
	for _, g := range run {
		chars = append(chars, g.char)
	}
	p.opacity(l.colour.A)
	p.SetFont(p.families[font], "", run[0].size.Points())
	p.SetTextColor(int(l.colour.R), int(l.colour.G), int(l.colour.B))
	x, y := downward(l.onPage(run[0].at))
	if l.upright {
		p.TransformBegin()
		p.TransformRotate(90, x, y)
		defer p.TransformEnd()
	}
	p.Text(x, y, string(chars))
}
