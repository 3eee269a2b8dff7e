package picture

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/typeset"
)

// svgEm is the size at which a glyph is defined, so that its coordinates are short.
const svgEm = 1000

// SVG encodes the picture with each glyph's outline defined once and then reused. The file needs no font, and is a
// fraction of the size that gonum's vgsvg gives for outlines.
func (d *Picture) SVG() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" `+
		`width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s" stroke-linejoin="round">`+"\n",
		Decimal(d.Width.Points(), 2), Decimal(d.Height.Points(), 2))
	out.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n<defs>\n")
	ids := map[*typeset.Character]int{}
	for _, l := range d.Labels {
		for _, g := range l.Glyphs {
			if _, defined := ids[g.Character]; !defined && len(g.Outline) > 0 {
				ids[g.Character] = len(ids)
				fmt.Fprintf(&out, `<path id="g%d" d="%s"/>`+"\n", ids[g.Character], svgPath(g.Outline, svgEm, 0))
			}
		}
	}
	out.WriteString("</defs>\n")
	for _, s := range d.Shapes {
		fmt.Fprintf(&out, `<path d="%s"%s/>`+"\n", svgPath(s.Path, 1, 2), svgStyle(s))
	}
	for _, l := range d.Labels {
		writeSVGLabel(&out, l, ids)
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}

// writeSVGLabel writes a label's glyphs, with its plain text as an aria-label for screen readers.
func writeSVGLabel(out *bytes.Buffer, l Label, ids map[*typeset.Character]int) {
	out.WriteString(`<g role="img" aria-label="`)
	_ = xml.EscapeText(out, []byte(l.Text)) // a buffer cannot fail
	fmt.Fprintf(out, `"%s>`, svgPaint("fill", l.Colour))
	for _, run := range l.runs() {
		x, y := downward(l.OnPage(run[0].At))
		scale, turn := run[0].Size.Points()/svgEm, ""
		if l.Rotated {
			turn = " rotate(-90)"
		}
		fmt.Fprintf(out, `<g transform="translate(%s %s)%s scale(%s)">`, Decimal(x, 2),
			Decimal(y, 2), turn, Decimal(scale, 6))
		for _, g := range run {
			if len(g.Outline) > 0 {
				fmt.Fprintf(out, `<use xlink:href="#g%d" x="%s"/>`, ids[g.Character],
					Decimal((g.At.X-run[0].At.X).Points()/scale, 0))
			}
		}
		out.WriteString("</g>")
	}
	out.WriteString("</g>\n")
}

// svgPath returns a path in the syntax of SVG's d attribute.
func svgPath(path vg.Path, scale vg.Length, decimals int) string {
	var out strings.Builder
	point := func(prefix string, p vg.Point) {
		x, y := downward(p.Scale(scale))
		out.WriteString(prefix + Decimal(x, decimals) + " " + Decimal(y, decimals))
	}
	for _, c := range path {
		switch {
		case c.Type == vg.MoveComp:
			point("M", c.Pos)
		case c.Type == vg.LineComp:
			point("L", c.Pos)
		case c.Type == vg.CloseComp:
			out.WriteString("Z")
		case len(c.Control) == 1:
			point("Q", c.Control[0])
			point(" ", c.Pos)
		default:
			point("C", c.Control[0])
			point(" ", c.Control[1])
			point(" ", c.Pos)
		}
	}
	return out.String()
}

func svgStyle(s Shape) string {
	if s.width == 0 {
		return svgPaint("fill", s.Colour)
	}
	style := fmt.Sprintf(` fill="none"%s stroke-width="%s"`, svgPaint("stroke", s.Colour), Decimal(s.width.Points(), 2))
	if len(s.dashes) == 0 {
		return style
	}
	var dashes []string
	for _, dash := range s.dashes {
		dashes = append(dashes, Decimal(dash.Points(), 2))
	}
	return style + ` stroke-dasharray="` + strings.Join(dashes, " ") + `"`
}

func svgPaint(property string, c color.NRGBA) string {
	paint := fmt.Sprintf(` %s="#%02x%02x%02x"`, property, c.R, c.G, c.B)
	if c.A < 255 {
		paint += fmt.Sprintf(` %s-opacity="%s"`, property, Decimal(float64(c.A)/255, 2))
	}
	return paint
}

// Decimal returns x with at most the given digits after the point.
func Decimal(x float64, decimals int) string {
	unit := math.Pow10(decimals)
	if x = math.Round(x*unit) / unit; x == 0 {
		return "0" // and never -0
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
