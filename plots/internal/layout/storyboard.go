package layout

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/typeset"
)

// Storyboard is one graph drawn many times, in small panels in reading order.
type Storyboard struct {
	Scenes []Scene

	edges    [][2]int
	bent     map[[2]int]vg.Point // how far an edge, taken either way round, steps aside to miss a node
	places   []vg.Point          // from a panel's top left corner
	panel    vg.Point            // its size, without the title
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
	Bars   [][2]int // edges drawn thick
	Framed bool
}

// Lengths in a storyboard, in units of the type size.
const (
	largestNode   = 0.7  // radius
	smallestInked = 0.44 // the least radius of a node that holds text
	smallestText  = 0.55
	panelGap      = 0.4
	titleHeight   = 1.25
)

// NewStoryboard sizes the panels for a graph whose places lie in the unit square, with y running downwards. It takes
// the smallest panels whose nodes can hold text, and otherwise two to a row. With arrows, nodes stand further apart.
func (t Theme) NewStoryboard(places [][2]float64, edges [][2]int, arrows bool) *Storyboard {
	low, high := places[0], places[0]
	for _, p := range places {
		low, high = [2]float64{min(low[0], p[0]), min(low[1], p[1])}, [2]float64{max(high[0], p[0]), max(high[1], p[1])}
	}
	b, spacing := &Storyboard{edges: edges, em: t.Em()}, vg.Length(spacingOf(places))
	share := vg.Length(0.36) // of the spacing, for a node's radius
	if arrows {
		share = 0.28
	}
	var scale vg.Length
	for b.columns = max(2, int(t.Width()/(6.2*b.em))); ; b.columns-- {
		b.panel.X = (t.Width()-2*edge+panelGap*b.em)/vg.Length(b.columns) - panelGap*b.em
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
	b.findBends()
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

// findBends finds the edges that would touch a node on their way, so that a reader would take them for two. Such an
// edge steps aside from that node or, if it meets it head on as in a torus, towards the centre.
func (b *Storyboard) findBends() {
	b.bent = map[[2]int]vg.Point{}
	centre := vg.Point{X: b.panel.X/2 + 0.3, Y: -b.panel.Y/2 - 0.1} // a little off, so that no edge runs through it
	for _, e := range b.edges {
		from, to := b.places[e[0]], b.places[e[1]]
		way := unit(to.Sub(from))
		side := vg.Point{X: -way.Y, Y: way.X}
		i := slices.IndexFunc(b.places, func(p vg.Point) bool {
			gap := p.Sub(from).Dot(side)
			return max(gap, -gap) < b.radius && p.Sub(from).Dot(way) > b.radius && to.Sub(p).Dot(way) > b.radius
		})
		if i < 0 {
			continue
		}
		gap, clearance := b.places[i].Sub(from).Dot(side), 1.45*b.radius
		if headOn := max(gap, -gap) < b.radius/20; headOn && centre.Sub(from).Dot(side) < 0 || !headOn && gap > 0 {
			clearance = -clearance
		}
		b.bent[e] = side.Scale(gap + clearance)
		b.bent[[2]int{e[1], e[0]}] = b.bent[e]
	}
}

// route returns the points along an edge, in the panel with the given corner.
func (b *Storyboard) route(e [2]int, corner vg.Point) []vg.Point {
	from, to := corner.Add(b.places[e[0]]), corner.Add(b.places[e[1]])
	aside, bent := b.bent[e]
	if !bent {
		return []vg.Point{from, to}
	}
	step := unit(to.Sub(from)).Scale(1.9 * b.radius)
	return []vg.Point{from, from.Add(step).Add(aside), to.Sub(step).Add(aside), to}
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
	along := func(edges [][2]int) (path vg.Path) {
		for _, e := range edges {
			path = append(path, polyline(b.route(e, corner)...)...)
		}
		return path
	}
	outline(s.canvas, RGB(0x9a9a9a), min(Hairline, b.radius/6), along(b.edges))
	outline(s.canvas, Black, b.radius/2, along(scene.Bars))
	for _, a := range scene.Arrows {
		route := b.route(a, corner)
		tip := &route[len(route)-1]
		way := unit(tip.Sub(route[len(route)-2]))
		*tip = tip.Sub(way.Scale(scene.Nodes[a[1]].reach(way, b.radius)))
		drawArrow(s.canvas, numeric.Clamp(0.85*b.radius, 1.5, 4), route...)
	}
	for j, node := range scene.Nodes {
		node.draw(s.canvas, at(j), b.radius)
		if textSize > 0 && node.Text != "" {
			text := s.Set(node.Text, textSize, 1000*textSize, 1, 0)
			s.writeIn(inkOn(node.Fill), text, at(j).Sub(vg.Point{X: text.Width / 2, Y: text.Middle}))
		}
	}
}
