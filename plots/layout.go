package plots

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"example.org/settle/results"
)

// chart is what a figure shows, before anything has a place on the page.
type chart struct {
	stacks   [][]*panel // side by side; each from top to bottom
	names    legend     // of the series
	key      legend     // to the kinds of mark
	keyAbove bool       // the key serves several panels, so it stands in none
	data     results.Table
	trace    *results.Trace // stands for data, which is large and seldom asked for
	note     string
}

// panel is a pair of axes with the marks between them.
type panel struct {
	x, y     axis
	height   vg.Length
	sharesX  bool // the panel beneath labels the x axis
	marks    []plot.Plotter
	grid     *grid  // cells that fill the panel, with a colour bar beside it
	message  string // said in place of marks
	noLegend bool
}

// sheet gathers shapes and labels.
type sheet struct {
	*typesetter
	canvas      *recorder.Canvas
	labels      []label
	size, small vg.Length // of axis labels, and of all other text
}

// edge is the blank border of a figure.
const edge = 1.5

func (t theme) layOut(title string, c chart) *Drawing {
	size := t.fontSize()
	s := &sheet{typesetter: newTypesetter(t.fonts), canvas: new(recorder.Canvas), size: size, small: size * 8 / 9}
	width := t.width()

	// The panels hang from y = 0. What stands above them is added last, and then all moves down.
	var frames []*frame
	var bottom vg.Length
	gap := 1.2 * size
	stackWidth := (width - 2*edge + gap) / vg.Length(len(c.stacks))
	for i, stack := range c.stacks {
		left := edge + vg.Length(i)*stackWidth
		placed, end := s.placeStack(stack, left, left+stackWidth-gap)
		frames, bottom = append(frames, placed...), min(bottom, end)
	}
	for _, f := range frames {
		s.drawFrame(f)
	}
	top := 0.6 * size // the top label of an axis may stand this far above its frame
	span := vg.Rectangle{Min: frames[0].area.Min, Max: frames[len(frames)-1].area.Max}
	top = s.placeLegends(c, frames, span.Min.X, width, top)
	if title != "" {
		heading := s.set(title, size, width-2*edge, 3, 0.5)
		centre := clamp((span.Min.X+span.Max.X)/2, edge+heading.width/2, width-edge-heading.width/2)
		s.write(heading, vg.Point{X: centre - heading.width/2, Y: top - heading.bottom})
		top += heading.height() + 0.1*size
	}

	d := &Drawing{width: width, height: top - bottom + 2*edge, shapes: shapesOf(s.canvas), labels: s.labels, data: c.data, trace: c.trace, note: c.note, missing: s.missing}
	d.moveDown(top + edge)
	return d
}

func (d *Drawing) moveDown(by vg.Length) {
	for _, s := range d.shapes {
		for i, c := range s.path {
			s.path[i].Pos.Y -= by
			s.path[i].Control = nil // a marker's fill and outline share theirs
			for _, control := range c.Control {
				s.path[i].Control = append(s.path[i].Control, vg.Point{X: control.X, Y: control.Y - by})
			}
		}
	}
	for i := range d.labels {
		d.labels[i].origin.Y -= by
	}
}

func (s *sheet) write(b block, origin vg.Point) { s.writeIn(black, b, origin) }

func (s *sheet) writeIn(colour color.NRGBA, b block, origin vg.Point) {
	if len(b.glyphs) > 0 {
		s.labels = append(s.labels, label{b, origin, false, colour})
	}
}

// writeUpward centres turned text on a height, with its top at left.
func (s *sheet) writeUpward(b block, left, centre vg.Length) {
	if len(b.glyphs) > 0 {
		s.labels = append(s.labels, label{b, vg.Point{X: left + b.top, Y: centre - b.width/2}, true, black})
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
func (s *sheet) stroke(colour color.NRGBA, path vg.Path) {
	s.canvas.SetColor(colour)
	s.canvas.SetLineWidth(hairline)
	s.canvas.SetLineDash(nil, 0)
	s.canvas.Stroke(path)
}

func rectangle(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}
