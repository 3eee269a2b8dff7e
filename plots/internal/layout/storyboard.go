package layout

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/typeset"
)

// Storyboard is one graph drawn many times, in small panels in reading order.
type Storyboard struct {
	Scenes []Scene

	edges    [][2]int
	places   []vg.Point // from a panel's top left corner
	panel    vg.Point   // its size, without the title
	columns  int
	radius   vg.Length
	capacity int
	em       vg.Length
}

// Scene is one panel of a storyboard.
type Scene struct {
	Title  string // markup
	Nodes  []Node
	Arrows [][2]int // along edges
	Framed bool
}

// Node is how one node looks in one scene.
type Node struct {
	Fill         color.NRGBA
	Text         string // markup
	Bold, Square bool
}

// Lengths in a storyboard, in units of the type size.
const (
	largestNode   = 0.7  // radius
	smallestInked = 0.52 // the least radius of a node that holds text
	smallestText  = 0.55
	panelGap      = 0.4
	titleHeight   = 1.25
)

// NewStoryboard sizes the panels for a graph whose places lie in the unit square, with y running downwards. It takes
// the smallest panels whose nodes can hold text, and otherwise two to a row.
func (t Theme) NewStoryboard(places [][2]float64, edges [][2]int) *Storyboard {
	low, high := places[0], places[0]
	for _, p := range places {
		low, high = [2]float64{min(low[0], p[0]), min(low[1], p[1])}, [2]float64{max(high[0], p[0]), max(high[1], p[1])}
	}
	b, spacing := &Storyboard{edges: edges, em: t.Em()}, vg.Length(spacingOf(places))
	var scale vg.Length
	for b.columns = max(2, int(t.Width()/(6.2*b.em))); ; b.columns-- {
		b.panel.X = (t.Width()-2*edge+panelGap*b.em)/vg.Length(b.columns) - panelGap*b.em
		// A radius of 0.36 of the spacing leaves room for an arrow between the closest nodes.
		const share = 0.36
		inner := b.panel.X - 0.7*b.em
		b.radius = min(largestNode*b.em, share*spacing*inner/(1+2*share*spacing))
		if scale = inner - 2*b.radius; b.radius >= smallestInked*b.em || b.columns == 2 {
			break
		}
	}
	margin := (b.panel.X - scale) / 2
	b.panel.Y = vg.Length(high[1]-low[1])*scale + 2*margin
	for _, p := range places {
		b.places = append(b.places, vg.Point{X: margin + vg.Length(p[0])*scale, Y: -margin - vg.Length(p[1]-low[1])*scale})
	}
	const tallest, mostPanels = 185 * vg.Millimeter, 24 // leaves room on a page for the legend and a caption
	rows := int(min(1.7*t.Width(), tallest) / b.rowHeight())
	b.capacity = b.columns * max(2, min(rows, mostPanels/b.columns))
	return b
}

// spacingOf returns the distance from a node to the nearest other, passing over the most crowded twentieth.
func spacingOf(places [][2]float64) float64 {
	nearest := make([]float64, len(places))
	for j, p := range places {
		nearest[j] = 1
		for k, q := range places {
			if k != j {
				nearest[j] = min(nearest[j], math.Hypot(p[0]-q[0], p[1]-q[1]))
			}
		}
	}
	slices.Sort(nearest)
	return max(nearest[len(nearest)/20], 0.02)
}

func (b *Storyboard) rowHeight() vg.Length { return b.panel.Y + (titleHeight+panelGap)*b.em }

// Capacity is the number of scenes that fit well on a page.
func (b *Storyboard) Capacity() int { return b.capacity }

// Holds reports whether each of the texts fits in a node.
func (b *Storyboard) Holds(t Theme, texts []string) bool {
	return b.textSize(typeset.New(t.Fonts), texts) > 0
}

// textSize returns the largest size at which all the texts fit in a node, or 0 if that is too small to read.
func (b *Storyboard) textSize(setter *typeset.Typesetter, texts []string) vg.Length {
	size := min(b.em*8/9, 1.45*b.radius)
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		if width := setter.Set(text, 1, 1000, 1, 0).Width; width > 0 {
			size = min(size, 1.55*b.radius/width)
		}
	}
	if size < smallestText*b.em {
		return 0
	}
	return size
}

// drawStoryboard draws the scenes from y = 0 down, and returns the lowest y that they use.
func (s *sheet) drawStoryboard(b *Storyboard) (bottom vg.Length) {
	var texts []string
	for _, scene := range b.Scenes {
		for _, node := range scene.Nodes {
			texts = append(texts, node.Text)
		}
	}
	size := b.textSize(s.Typesetter, texts)
	for i, scene := range b.Scenes {
		corner := vg.Point{X: edge + vg.Length(i%b.columns)*(b.panel.X+panelGap*b.em),
			Y: -vg.Length(i/b.columns)*b.rowHeight() - titleHeight*b.em}
		bottom = corner.Y - b.panel.Y
		title := s.Set(scene.Title, s.small, b.panel.X, 1, 0)
		s.write(title, corner.Add(vg.Point{X: (b.panel.X - title.Width) / 2, Y: 0.35 * b.em}))
		c := s.within(Rectangle(corner.X, bottom, corner.X+b.panel.X, corner.Y))
		drawBorder(&c, scene.Framed)
		s.drawScene(b, scene, corner, size)
	}
	return bottom
}

func (s *sheet) drawScene(b *Storyboard, scene Scene, corner vg.Point, textSize vg.Length) {
	at := func(j int) vg.Point { return corner.Add(b.places[j]) }
	var edges vg.Path
	for _, e := range b.edges {
		edges.Move(at(e[0]))
		edges.Line(at(e[1]))
	}
	outline(s.canvas, RGB(0x9a9a9a), min(Hairline, b.radius/6), edges)
	for _, a := range scene.Arrows {
		from, to := at(a[0]), at(a[1])
		way := unit(to.Sub(from))
		drawArrow(s.canvas, from, to.Sub(way.Scale(scene.Nodes[a[1]].reach(way, b.radius))),
			numeric.Clamp(0.62*b.radius, 1.2, 4))
	}
	for j, node := range scene.Nodes {
		node.draw(s.canvas, at(j), b.radius)
		if textSize > 0 && node.Text != "" {
			text := s.Set(node.Text, textSize, 1000*textSize, 1, 0)
			s.writeIn(inkOn(node.Fill), text, at(j).Sub(vg.Point{X: text.Width / 2, Y: text.Middle}))
		}
	}
}

// squareSide is half the side of a square node, over the radius of a round one.
const squareSide = 0.94

func (n Node) draw(c vg.Canvas, at vg.Point, radius vg.Length) {
	path, width := circle(at, radius), min(0.4, radius/9)
	if half := squareSide * radius; n.Square {
		path = Rectangle(at.X-half, at.Y-half, at.X+half, at.Y+half).Path()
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

// Swatches for a scene's arrows and its frame.
var (
	ArrowSwatch = Swatch(func(c *draw.Canvas) {
		drawArrow(c.Canvas, vg.Point{X: c.Min.X, Y: c.Center().Y}, vg.Point{X: c.Max.X, Y: c.Center().Y}, 4)
	})
	FrameSwatch = Swatch(func(c *draw.Canvas) { drawBorder(c, true) })
)

func drawBorder(c *draw.Canvas, framed bool) {
	if framed {
		outline(c.Canvas, Black, DataLine, c.Path())
	} else {
		outline(c.Canvas, gridGrey, Hairline, c.Path())
	}
}

func drawArrow(c vg.Canvas, from, tip vg.Point, head vg.Length) {
	way := unit(tip.Sub(from))
	base, side := tip.Sub(way.Scale(head)), vg.Point{X: -way.Y, Y: way.X}.Scale(0.45*head)
	var shaft, point vg.Path
	shaft.Move(from)
	shaft.Line(base.Add(way.Scale(head / 4)))
	outline(c, Black, head/4, shaft)
	point.Move(tip)
	point.Line(base.Add(side))
	point.Line(base.Sub(side))
	point.Close()
	c.Fill(point)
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
