// Package picture holds a finished figure as shapes and labels, and encodes it as PDF, SVG or PNG. All three are
// written from the same list, so they look alike.
package picture

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"

	"example.org/settle/plots/internal/typeset"
)

// Picture is a flat list of shapes and labels on a page, from which every format is written.
type Picture struct {
	// The origin is the top left corner and y rises upward, so the page lies below 0.
	Width, Height vg.Length
	Shapes        []Shape
	Labels        []Label // above the shapes
}

// Shape is a filled or a stroked path, with no arcs.
type Shape struct {
	Path   vg.Path
	Colour color.NRGBA
	width  vg.Length // 0 to fill
	dashes []vg.Length
}

// Label is a block of text on the page.
type Label struct {
	typeset.Block
	Origin  vg.Point
	Rotated bool // turned to read upward
	Colour  color.NRGBA
}

// ShapesOf returns what was drawn on a canvas, which must not have been transformed.
func ShapesOf(canvas *recorder.Canvas) (shapes []Shape) {
	pen := Shape{Colour: color.NRGBA{A: 255}}
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			pen.Colour = color.NRGBAModel.Convert(a.Color).(color.NRGBA)
		case *recorder.SetLineWidth:
			pen.width = a.Width
		case *recorder.SetLineDash:
			pen.dashes = a.Dashes
		case *recorder.Fill:
			shapes = append(shapes, Shape{Path: thinned(a.Path), Colour: pen.Colour})
		case *recorder.Stroke:
			if pen.width > 0 {
				shapes = append(shapes, Shape{thinned(a.Path), pen.Colour, pen.width, pen.dashes})
			}
		}
	}
	return slices.DeleteFunc(shapes, func(s Shape) bool { return len(s.Path) < 2 })
}

// thinned drops the vertices of a polyline that lie too close to the previous one to be seen, to keep files small.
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

// OnPage turns a point of the label's block into a point of the page.
func (l Label) OnPage(p vg.Point) vg.Point {
	if l.Rotated {
		p = vg.Point{X: -p.Y, Y: p.X}
	}
	return l.Origin.Add(p)
}

// outline returns a glyph of the label as a shape.
func (l Label) outline(g typeset.Glyph) Shape {
	place := func(p vg.Point) vg.Point { return l.OnPage(g.At.Add(p.Scale(g.Size))) }
	return Shape{Path: transformed(g.Outline, place), Colour: l.Colour}
}

// transformed returns a copy of a path with every point moved, control points included.
// It must copy, since glyphs and markers share their control points.
func transformed(path vg.Path, move func(vg.Point) vg.Point) vg.Path {
	moved := make(vg.Path, len(path))
	for i, c := range path {
		moved[i] = vg.PathComp{Type: c.Type, Pos: move(c.Pos)}
		for _, control := range c.Control {
			moved[i].Control = append(moved[i].Control, move(control))
		}
	}
	return moved
}

// runs splits the label's glyphs where the face, size or baseline changes.
func (l Label) runs() (runs [][]typeset.Glyph) {
	start := 0
	for i := 1; i <= len(l.Glyphs); i++ {
		if first := l.Glyphs[start]; i == len(l.Glyphs) || l.Glyphs[i].Face != first.Face ||
			l.Glyphs[i].Size != first.Size || l.Glyphs[i].At.Y != first.At.Y {
			runs, start = append(runs, l.Glyphs[start:i]), i
		}
	}
	return runs
}

// MoveDown moves every shape and label down the page.
func (d *Picture) MoveDown(by vg.Length) {
	for i, s := range d.Shapes {
		d.Shapes[i].Path = transformed(s.Path, func(p vg.Point) vg.Point { return p.Sub(vg.Point{Y: by}) })
	}
	for i := range d.Labels {
		d.Labels[i].Origin.Y -= by
	}
}
