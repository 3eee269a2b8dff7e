package plots

import (
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"

	"example.org/settle/plots/internal/outdir"
	"example.org/settle/results"
)

// Drawing is a figure laid out on its page, ready to be written in any format.
type Drawing struct {
	// The origin is the top left corner and y rises upward, so the page lies below 0.
	width, height vg.Length
	shapes        []shape
	labels        []label // above the shapes

	data    results.Table
	trace   *results.Trace // if not nil, the data is its table
	note    string         // what a caption should add
	missing *GlyphError
}

// shape is a filled or a stroked path, with no arcs.
type shape struct {
	path   vg.Path
	colour color.NRGBA
	width  vg.Length // 0 to fill
	dashes []vg.Length
}

// label is a block of text on the page.
type label struct {
	block
	origin  vg.Point
	upright bool // turned to read upward
	colour  color.NRGBA
}

// Draw lays out a figure. With no data it still checks the description and the
// style, and returns a [GlyphError] for text that the fonts cannot draw.
func Draw(figure results.Figure, style results.Style) (*Drawing, error) {
	theme, err := newTheme(style)
	if err != nil {
		return nil, err
	}
	drawing, err := theme.draw(figure)
	if err != nil {
		return nil, err
	}
	if drawing.missing != nil {
		return nil, figureError(figure, drawing.missing)
	}
	return drawing, nil
}

func figureError(figure results.Figure, err error) error {
	if figure.Name == "" {
		return err
	}
	return fmt.Errorf("figure %q: %w", figure.Name, err)
}

// figureFormats lists what Encode takes.
var figureFormats = []string{"pdf", "svg", "png", "csv"}

// Encode returns the figure as "pdf", "svg" or "png" (300 dpi), or its data as "csv".
func (d *Drawing) Encode(format string) ([]byte, error) {
	switch format {
	case "pdf":
		return d.pdf()
	case "svg":
		return d.svg(), nil
	case "png":
		return d.png()
	case "csv":
		if d.trace != nil {
			return encodeTable(results.TraceTable(*d.trace), results.CSV)
		}
		return encodeTable(d.data, results.CSV)
	}
	return nil, fmt.Errorf("a figure's format is %q, but must be one of %s", format, strings.Join(figureFormats, ", "))
}

// Save writes the figure to a file, in the format that its extension names.
func (d *Drawing) Save(path string) error {
	data, err := d.Encode(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if err != nil {
		return err
	}
	return outdir.Replace(path, data)
}

// shapesOf returns what was drawn on a canvas, which must not have been transformed.
func shapesOf(canvas *recorder.Canvas) (shapes []shape) {
	pen := shape{colour: black}
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			pen.colour = color.NRGBAModel.Convert(a.Color).(color.NRGBA)
		case *recorder.SetLineWidth:
			pen.width = a.Width
		case *recorder.SetLineDash:
			pen.dashes = a.Dashes
		case *recorder.Fill:
			shapes = append(shapes, shape{path: thinned(a.Path), colour: pen.colour})
		case *recorder.Stroke:
			if pen.width > 0 {
				shapes = append(shapes, shape{thinned(a.Path), pen.colour, pen.width, pen.dashes})
			}
		}
	}
	return slices.DeleteFunc(shapes, func(s shape) bool { return len(s.path) < 2 })
}

// thinned drops the inner vertices that lie too near the last one to show.
func thinned(path vg.Path) vg.Path {
	const finest = 0.15 // points; under a pixel at 300 dpi
	kept := make(vg.Path, 0, len(path))
	for i, c := range path {
		if i > 0 && i+1 < len(path) && c.Type == vg.LineComp && path[i+1].Type == vg.LineComp {
			if step := c.Pos.Sub(kept[len(kept)-1].Pos); math.Hypot(float64(step.X), float64(step.Y)) < finest {
				continue
			}
		}
		kept = append(kept, c)
	}
	return kept
}

// onPage turns a point of the label's block into a point of the page.
func (l label) onPage(p vg.Point) vg.Point {
	if l.upright {
		p = vg.Point{X: -p.Y, Y: p.X}
	}
	return l.origin.Add(p)
}

// outline returns a glyph of the label as a shape.
func (l label) outline(g glyph) shape {
	place := func(p vg.Point) vg.Point { return l.onPage(g.at.Add(p.Scale(g.size))) }
	path := slices.Clone(g.outline)
	for i, c := range path {
		path[i].Pos, path[i].Control = place(c.Pos), nil
		for _, control := range c.Control {
			path[i].Control = append(path[i].Control, place(control))
		}
	}
	return shape{path: path, colour: l.colour}
}

// runs splits the label's glyphs where the face, size or baseline changes.
func (l label) runs() (runs [][]glyph) {
	start := 0
	for i := 1; i <= len(l.glyphs); i++ {
		if first := l.glyphs[start]; i == len(l.glyphs) || l.glyphs[i].face != first.face || l.glyphs[i].size != first.size || l.glyphs[i].at.Y != first.at.Y {
			runs, start = append(runs, l.glyphs[start:i]), i
		}
	}
	return runs
}
