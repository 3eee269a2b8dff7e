package layout

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Node is how one node looks in one scene.
type Node struct {
	Fill         color.NRGBA
	Text         string // markup
	Bold, Square bool
}

// squareSide is half the side of a square node, over the radius of a round one.
const squareSide = 0.94

func (n Node) draw(c vg.Canvas, at vg.Point, radius vg.Length) {
	path, width := circle(at, radius), min(0.4, radius/9)
	if half := squareSide * radius; n.Square {
		path = box(Rectangle(at.X-half, at.Y-half, at.X+half, at.Y+half))
	}
	if n.Bold {
		width = min(1.4, radius/3)
	}
	c.SetColor(n.Fill)
	c.Fill(path)
	outline(c, Black, width, path)
}

// reach is the distance from a node's centre to its outline, along a unit vector.
func (n Node) reach(way vg.Point, radius vg.Length) vg.Length {
	if n.Square {
		return squareSide * radius / max(way.X, -way.X, way.Y, -way.Y)
	}
	return radius
}

// Thumbnail implements [plot.Thumbnailer].
func (n Node) Thumbnail(c *draw.Canvas) { n.draw(c.Canvas, c.Center(), c.Size().Y/2) }

// Swatches for a scene's arrows, bars and frame.
var (
	ArrowSwatch = Swatch(func(c *draw.Canvas) {
		drawArrow(c.Canvas, 4, across(c)...)
	})
	BarSwatch   = Swatch(func(c *draw.Canvas) { outline(c.Canvas, Black, 2.4, polyline(across(c)...)) })
	FrameSwatch = Swatch(func(c *draw.Canvas) { drawBorder(c, true) })
)

func drawBorder(c *draw.Canvas, framed bool) {
	if framed {
		outline(c.Canvas, Black, DataLine, box(c.Rectangle))
	} else {
		outline(c.Canvas, gridGrey, Hairline, box(c.Rectangle))
	}
}

// drawArrow draws an arrow through the points, with its tip at the last.
func drawArrow(c vg.Canvas, head vg.Length, points ...vg.Point) {
	last := len(points) - 1
	tip := points[last]
	way := unit(tip.Sub(points[last-1]))
	base, side := tip.Sub(way.Scale(head)), vg.Point{X: -way.Y, Y: way.X}.Scale(0.45*head)
	outline(c, Black, head/4, polyline(append(points[:last:last], base.Add(way.Scale(head/4)))...))
	c.Fill(polygon(tip, base.Add(side), base.Sub(side)))
}

func across(c *draw.Canvas) []vg.Point {
	return []vg.Point{{X: c.Min.X, Y: c.Center().Y}, {X: c.Max.X, Y: c.Center().Y}}
}

func polyline(points ...vg.Point) (path vg.Path) {
	path.Move(points[0])
	for _, p := range points[1:] {
		path.Line(p)
	}
	return path
}

func polygon(corners ...vg.Point) vg.Path {
	path := polyline(corners...)
	path.Close()
	return path
}

// box begins in the middle of a side, so that a thick outline has four like corners.
func box(r vg.Rectangle) vg.Path {
	return polygon(vg.Point{X: (r.Min.X + r.Max.X) / 2, Y: r.Min.Y}, vg.Point{X: r.Max.X, Y: r.Min.Y}, r.Max,
		vg.Point{X: r.Min.X, Y: r.Max.Y}, r.Min)
}

func unit(p vg.Point) vg.Point {
	return p.Scale(1 / vg.Length(max(math.Hypot(float64(p.X), float64(p.Y)), 1e-9)))
}

// outline strokes a path with a solid line.
func outline(c vg.Canvas, colour color.NRGBA, width vg.Length, path vg.Path) {
	c.SetColor(colour)
	c.SetLineWidth(width)
	c.SetLineDash(nil, 0)
	c.Stroke(path)
}

// inkOn returns the colour of text that shows on a background.
func inkOn(background color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 125 {
		return White
	}
	return Black
}
