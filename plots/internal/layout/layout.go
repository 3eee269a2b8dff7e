// Package layout places the panels, axes, legends and marks of a chart on a page. It measures every label, so that
// none overlaps another or is cut off, and it knows nothing of the kinds of figure. Its result is a
// [picture.Picture].
package layout

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/picture"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// Chart is the panels and legends of a figure, before anything has a place on the page.
type Chart struct {
	Stacks     [][]*Panel          // side by side; each from top to bottom
	Storyboard *Storyboard         // in place of Stacks
	Names      Legend              // names the series
	Key        Legend              // explains the kinds of mark
	Place      results.LegendPlace // of the two, which stay together
}

// Panel is a pair of axes with the marks between them.
type Panel struct {
	Title    string // markup, above the frame
	X, Y     Axis
	Height   vg.Length
	SharesX  bool // the panel beneath labels the x axis
	Marks    []plot.Plotter
	Grid     *Grid  // cells that fill the panel, with a colour bar beside it
	NoBar    bool   // another panel has the colour bar
	Message  string // shown instead of marks
	NoLegend bool
}

// sheet is the page while it is being drawn: it collects shapes and labels.
type sheet struct {
	*typeset.Typesetter
	canvas      *recorder.Canvas
	labels      []picture.Label
	size, small vg.Length // of axis labels, and of all other text
}

// edge is the blank border of a figure.
const edge = 1.5

// LayOut places a chart's panels, legends and title on a page. The second result is the first character that no
// font could draw, or nil. If the legend is too large for the corner that was asked for, c.Place becomes Above.
func (t Theme) LayOut(title string, c *Chart) (*picture.Picture, *typeset.GlyphError) {
	size := t.Em()
	s := &sheet{Typesetter: typeset.New(t.Fonts), canvas: new(recorder.Canvas), size: size, small: size * 8 / 9}
	width := t.Width()

	// The panels hang from y = 0. What stands above them is added last, and then all moves down.
	frames, bottom := s.placeStacks(c.Stacks, width)
	for _, f := range frames {
		s.drawFrame(f)
	}
	top := s.drawTitles(frames, 0.6*size) // the top label of an axis may stand this far above its frame
	span := Rectangle(edge, 0, width-edge, 0)
	if c.Storyboard != nil {
		bottom, top = s.drawStoryboard(c.Storyboard), 0.3*size
	} else {
		span = vg.Rectangle{Min: frames[0].area.Min, Max: frames[len(frames)-1].area.Max}
	}
	top = s.placeLegends(c, frames, span.Min.X, width, top)
	if title != "" {
		heading := s.Set(title, size, width-2*edge, 3, 0.5)
		centre := numeric.Clamp((span.Min.X+span.Max.X)/2, edge+heading.Width/2, width-edge-heading.Width/2)
		s.write(heading, vg.Point{X: centre - heading.Width/2, Y: top - heading.Bottom})
		top += heading.Height() + 0.1*size
	}

	d := &picture.Picture{Width: width, Height: top - bottom + 2*edge, Shapes: picture.ShapesOf(s.canvas),
		Labels: s.labels}
	d.MoveDown(top + edge)
	return d, s.Missing
}

func (s *sheet) write(b typeset.Block, origin vg.Point) { s.writeIn(Black, b, origin) }

func (s *sheet) writeIn(colour color.NRGBA, b typeset.Block, origin vg.Point) {
	if len(b.Glyphs) > 0 {
		s.labels = append(s.labels, picture.Label{Block: b, Origin: origin, Colour: colour})
	}
}

// writeUpward writes text rotated to read upward, with the tops of its letters at x = left
// and its middle at y = centre.
func (s *sheet) writeUpward(b typeset.Block, left, centre vg.Length) {
	if len(b.Glyphs) > 0 {
		s.labels = append(s.labels, picture.Label{Block: b, Origin: vg.Point{X: left + b.Top, Y: centre - b.Width/2},
			Rotated: true, Colour: Black})
	}
}

func (s *sheet) within(area vg.Rectangle) draw.Canvas {
	return draw.Canvas{Canvas: s.canvas, Rectangle: area}
}

func (s *sheet) fill(colour color.NRGBA, area vg.Rectangle) {
	s.canvas.SetColor(colour)
	s.canvas.Fill(area.Path())
}

// stroke draws solid hairlines.
func (s *sheet) stroke(colour color.NRGBA, path vg.Path) { outline(s.canvas, colour, Hairline, path) }

// Rectangle returns the rectangle with the given sides.
func Rectangle(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}
