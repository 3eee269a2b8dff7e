package picture

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/typeset"
)

// PDF encodes the picture with its labels as searchable text, in embedded subsets of their fonts. It uses fpdf
// directly, because gonum's vgpdf garbles all text but ASCII. The dates are fixed so that the bytes repeat.
func (d *Picture) PDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt",
		Size: fpdf.SizeType{Wd: d.Width.Points(), Ht: d.Height.Points()}})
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

// pdfPage is a PDF being written, with the name under which fpdf knows each face.
type pdfPage struct {
	*fpdf.Fpdf
	families map[*typeset.Face]string
}

// embed adds the labels' fonts to the file. It returns a replacer from fpdf's names for them to their standard
// names, and the characters used. Each subset's tag is a checksum of its characters, because programs that rewrite
// a PDF assume that two subsets with one name are the same.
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
		pairs = append(pairs, "/utf8"+p.families[font],
			"/"+subsetTag(crc32.ChecksumIEEE([]byte(name+string(subset))))+name)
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
				first, second = s.Path[i-1].Pos.Add(first.Scale(2)).Scale(1.0/3),
					c.Pos.Add(second.Scale(2)).Scale(1.0/3)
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

// text writes a run of glyphs. The user's fallback font is not embedded, so its glyphs are drawn as outlines.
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

// subsetTag returns the six capitals and the plus sign that start the name of a font's subset (ISO 32000, 9.6.4).
func subsetTag(sum uint32) string {
	tag := []byte("AAAAAA+")
	for i := range 6 {
		tag[i], sum = 'A'+byte(sum%26), sum/26
	}
	return string(tag)
}

// unicodeMap returns the ToUnicode stream of fonts whose codes are the characters themselves (ISO 32000, 9.10.3).
// A range may vary in its last byte only, so each character has an entry of its own.
func unicodeMap(chars []rune) string {
	const mostInBlock = 100
	var cmap strings.Builder
	cmap.WriteString("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n" +
		"/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n" +
		"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	for block := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(chars))), mostInBlock) {
		fmt.Fprintf(&cmap, "%d beginbfchar\n", len(block))
		for _, char := range block {
			fmt.Fprintf(&cmap, "<%04X> <%04[1]X>\n", char)
		}
		cmap.WriteString("endbfchar\n")
	}
	cmap.WriteString("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend")
	return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", cmap.Len(), cmap.String())
}

var (
	// fpdfUnicodeMap matches the ToUnicode stream that fpdf gives every font.
	fpdfUnicodeMap = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<</Length \d+>>\nstream\n/CIDInit .*\nendstream`)
	})
	// xrefEntry matches an object's entry in the cross-reference table, which starts with its offset.
	xrefEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{10} 00000 n`) })
)

// withStandardFonts renames the fonts of a file by fpdf, and gives them a ToUnicode stream. fpdf has no setting for
// either.
func withStandardFonts(file []byte, names *strings.Replacer, toUnicode string) ([]byte, error) {
	return editObjects(file, func(object []byte) []byte {
		if !bytes.Contains(object, []byte("\nstream\n")) {
			return []byte(names.Replace(string(object)))
		}
		return fpdfUnicodeMap().ReplaceAllLiteral(object, []byte(toUnicode))
	})
}

// editObjects passes each object of a PDF through edit, and corrects the cross-reference table (ISO 32000, 7.5.4).
func editObjects(file []byte, edit func(object []byte) []byte) ([]byte, error) {
	table, end := bytes.LastIndex(file, []byte("\nxref\n"))+1, bytes.LastIndex(file, []byte("startxref"))
	offsetOf := func(entry []byte) int {
		offset, _ := strconv.Atoi(string(entry[:10])) // these are digits
		return offset
	}
	if table == 0 || end < table {
		return nil, errors.New("the PDF has no cross-reference table")
	}
	bounds := []int{0, table} // the header comes before the first object
	for _, entry := range xrefEntry().FindAll(file[table:end], -1) {
		bounds = append(bounds, offsetOf(entry))
	}
	slices.Sort(bounds)
	var out []byte
	moved := map[int]int{}
	for i, next := range bounds[1:] {
		moved[bounds[i]], out = len(out), append(out, edit(file[bounds[i]:next])...)
	}
	trailer := xrefEntry().ReplaceAllFunc(file[table:end], func(entry []byte) []byte {
		return fmt.Appendf(nil, "%010d 00000 n", moved[offsetOf(entry)])
	})
	return fmt.Appendf(out, "%sstartxref\n%d\n%%%%EOF\n", trailer, len(out)), nil
}
