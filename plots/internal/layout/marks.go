package layout

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.org/settle/plots/internal/numeric"
)

// Sizes of lines and markers, in points.
const (
	Hairline     = 0.5
	ThinLine     = 0.7
	DataLine     = 1.0
	MarkerRadius = 2.1
	DotRadius    = 1.3
	capWidth     = 3
)

// MaxMarkers is the most values of a curve that all get a marker.
const MaxMarkers = 24

// Patterns of dashes, in points.
var (
	Dotted        = []vg.Length{1, 1.5}
	FormulaDashes = [][]vg.Length{{4, 2}, {5, 1.5, 1, 1.5}, {2.2, 1.6}, {8, 2.5}, {5, 1.3, 1, 1.3, 1, 1.3}}
)

// Pen is the colour and marker symbol of one series.
type Pen struct {
	Colour color.NRGBA
	Symbol Symbol
}

// Line returns a line through the points, which is solid unless dashes are given.
func (pen Pen) Line(points plotter.XYs, width vg.Length, dashes ...vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: pen.Colour, Width: width, Dashes: dashes}}
}

// Hollow returns hollow markers, which stand for simulated values.
func (pen Pen) Hollow(points plotter.XYs) *plotter.Scatter {
	return pen.Scatter(points, Marker{pen.Symbol, true}, MarkerRadius)
}

// Filled returns filled markers, which stand for exact values.
func (pen Pen) Filled(points plotter.XYs) *plotter.Scatter {
	return pen.Scatter(points, Marker{pen.Symbol, false}, DotRadius)
}

// Crosses returns markers in the shape of ×.
func (pen Pen) Crosses(points plotter.XYs) *plotter.Scatter {
	return pen.Scatter(points, draw.CrossGlyph{}, 1.9*MarkerRadius)
}

// Scatter returns the given marker at each point.
func (pen Pen) Scatter(points plotter.XYs, glyph draw.GlyphDrawer, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: pen.Colour, Radius: radius, Shape: glyph}}
}

// Area returns a translucent polygon.
func (pen Pen) Area(outline plotter.XYs) *plotter.Polygon {
	pen.Colour.A = 60
	return &plotter.Polygon{XYs: []plotter.XYs{outline}, Color: pen.Colour, LineStyle: draw.LineStyle{Color: pen.Colour}}
}

// ErrorBars draws confidence intervals. It leaves out those that are small enough to hide behind a marker.
type ErrorBars struct {
	Pen
	Bars []ErrorBar
	// Across holds intervals along x, whose X is then their place on the y axis.
	Across []ErrorBar
}

// ErrorBar is one interval, as places on the axes.
type ErrorBar struct{ X, Low, High float64 }

// Plot implements [plot.Plotter].
func (e ErrorBars) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for _, bar := range e.Bars {
		low, high := numeric.Clamp(bar.Low, p.Y.Min, p.Y.Max), numeric.Clamp(bar.High, p.Y.Min, p.Y.Max)
		if y(high)-y(low) > 1.5*MarkerRadius && c.ContainsX(x(bar.X)) {
			e.stroke(c, x(bar.X), y(low), y(high))
		}
	}
	for _, bar := range e.Across {
		low, high := numeric.Clamp(bar.Low, p.X.Min, p.X.Max), numeric.Clamp(bar.High, p.X.Min, p.X.Max)
		if x(high)-x(low) > 1.5*MarkerRadius && c.ContainsY(y(bar.X)) {
			c.StrokeLine2(draw.LineStyle{Color: e.Colour, Width: ThinLine}, x(low), y(bar.X), x(high), y(bar.X))
		}
	}
}

// Thumbnail implements [plot.Thumbnailer].
func (e ErrorBars) Thumbnail(c *draw.Canvas) { e.stroke(*c, c.Center().X, c.Min.Y, c.Max.Y) }

func (e ErrorBars) stroke(c draw.Canvas, x, low, high vg.Length) {
	style := draw.LineStyle{Color: e.Colour, Width: ThinLine}
	c.StrokeLine2(style, x, low, x, high)
	for _, y := range []vg.Length{low, high} {
		c.StrokeLine2(style, x-capWidth/2.0, y, x+capWidth/2.0, y)
	}
}

// Symbol is the outline of a marker.
type Symbol int

const symbolCount = 12

// path returns the outline around a point, with about the area of a circle of the radius.
func (s Symbol) path(at vg.Point, radius vg.Length) (path vg.Path) {
	if s == 0 {
		return circle(at, radius)
	}
	// Every second corner lies at the share waist of the radius.
	form := [symbolCount]struct{ corners, degrees, size, waist float64 }{
		{}, {4, 45, 1.25, 1}, {3, 90, 1.35, 1}, {4, 0, 1.25, 1}, {3, 270, 1.35, 1}, {10, 90, 1.5, 0.5},
		{3, 180, 1.35, 1}, {5, 90, 1.15, 1}, {3, 0, 1.35, 1}, {8, 45, 1.5, 0.45}, {6, 0, 1.1, 1}, {8, 0, 1.5, 0.45},
	}[s]
	for i := range int(form.corners) {
		sin, cos := math.Sincos(form.degrees*math.Pi/180 + 2*math.Pi*float64(i)/form.corners)
		reach := radius * vg.Length(form.size*math.Pow(form.waist, float64(i%2)))
		path.Line(at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(reach)))
	}
	path[0].Type = vg.MoveComp
	path.Close()
	return path
}

// circle approximates a circle by four cubic Bézier arcs, since PDF has no arcs of circles. Control points at
// 4(√2 − 1)/3 of the radius put the middle of each arc on the circle.
func circle(at vg.Point, radius vg.Length) (path vg.Path) {
	const handle = 4 * (math.Sqrt2 - 1) / 3
	from := vg.Point{X: radius}
	path.Move(at.Add(from))
	for range 4 {
		to := vg.Point{X: -from.Y, Y: from.X}
		path.CubeTo(at.Add(from).Add(to.Scale(handle)), at.Add(to).Add(from.Scale(handle)), at.Add(to))
		from = to
	}
	path.Close()
	return path
}

// Marker draws a symbol, hollow or filled.
type Marker struct {
	Symbol Symbol
	Hollow bool
}

// DrawGlyph implements [draw.GlyphDrawer].
func (m Marker) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	path := m.Symbol.path(at, style.Radius)
	if !m.Hollow {
		c.SetColor(style.Color)
		c.Fill(path)
		return
	}
	c.SetColor(White)
	c.Fill(path)
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: min(ThinLine, style.Radius/3)})
	c.Stroke(path)
}

// Arrow marks a value that lies further up (+1) or down (-1) than it is drawn.
type Arrow vg.Length

// ArrowLength is the length of an [Arrow], in points.
const ArrowLength = 7

// DrawGlyph implements [draw.GlyphDrawer].
func (a Arrow) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	tip := at.Add(vg.Point{Y: vg.Length(a) * ArrowLength})
	base := tip.Y - vg.Length(a)*3
	c.StrokeLine2(draw.LineStyle{Color: style.Color, Width: ThinLine}, at.X, at.Y, at.X, base)
	c.FillPolygon(style.Color, []vg.Point{tip, {X: at.X - 1.5, Y: base}, {X: at.X + 1.5, Y: base}})
}

// Dash is a marker in the shape of a short horizontal line.
type Dash struct{}

// DrawGlyph implements [draw.GlyphDrawer].
func (Dash) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.StrokeLine2(draw.LineStyle{Color: style.Color, Width: ThinLine},
		at.X-2*style.Radius, at.Y, at.X+2*style.Radius, at.Y)
}

// ShrinkIfCrowded shrinks markers that are too many to stand apart.
func ShrinkIfCrowded(markers *plotter.Scatter) *plotter.Scatter {
	const roomy = 40
	markers.Radius *= vg.Length(numeric.Clamp(math.Sqrt(roomy/float64(len(markers.XYs))), 0.4, 1))
	return markers
}

// Swatch is a function that draws a sample mark in a legend.
type Swatch func(*draw.Canvas)

// Thumbnail implements [plot.Thumbnailer].
func (s Swatch) Thumbnail(c *draw.Canvas) { s(c) }

// Overlay draws thumbnails over each other.
func Overlay(thumbnails []plot.Thumbnailer) Swatch {
	return func(c *draw.Canvas) {
		for _, thumbnail := range thumbnails {
			thumbnail.Thumbnail(c)
		}
	}
}

// Lowered moves a thumbnail down, to centre an arrow.
func Lowered(thumbnail plot.Thumbnailer, by vg.Length) Swatch {
	return func(c *draw.Canvas) {
		moved := draw.Crop(*c, 0, 0, -by, -by)
		thumbnail.Thumbnail(&moved)
	}
}
