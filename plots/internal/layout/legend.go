package layout

import (
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/picture"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

const (
	maxEntries   = 24
	rowGap       = 0.3 // of the type size
	swatchWidth  = 14  // points
	legendMargin = 3.5 // points kept clear around a legend
)

// Legend is a list of entries that stay together.
type Legend []Entry

// Entry is one line of a legend: a label, and the sample marks drawn before it.
type Entry struct {
	Label    string // markup
	Swatches []plot.Thumbnailer
}

// Add appends an entry, unless the label is empty or there already.
func (l *Legend) Add(label string, swatches ...plot.Thumbnailer) {
	if label != "" && !slices.ContainsFunc(*l, func(e Entry) bool { return e.Label == label }) {
		*l = append(*l, Entry{label, swatches})
	}
}

// legendBox is a legend set in columns. Places are relative to its top left corner.
type legendBox struct {
	entries Legend
	labels  []typeset.Block
	places  []vg.Point // of the start of each swatch, on the label's first baseline
	size    vg.Point
}

// placeLegends puts the names and the key together: where they were asked for, or where they cover no mark, or
// else above the frames, whose left side is given. It returns the new top of the figure.
func (s *sheet) placeLegends(c *Chart, frames []*frame, left, width, top vg.Length) vg.Length {
	names, key := c.Names.shortened(), c.Key.shortened()
	all := slices.Concat(names, key)
	inside := func(f *frame) bool { return s.placeInside(all, f, c.Place) }
	if len(all) == 0 || c.Place == results.NoLegend || c.Place != results.Above && slices.ContainsFunc(frames, inside) {
		return top
	}
	c.Place = results.Above
	room := width - 2*edge
	boxes := s.flowLegend(key, room, c.Storyboard != nil) // from the bottom up
	if row := s.setLegend(all, len(all), room); row.size.X <= room {
		boxes = []legendBox{row}
	} else if len(names) > 0 {
		boxes = append(boxes, s.lowestLegend(names, room))
	}
	for _, box := range boxes {
		left = min(left, width-edge-box.size.X)
	}
	for _, box := range boxes {
		top += box.size.Y
		s.drawLegend(box, vg.Point{X: left, Y: top})
		top += rowGap * s.small
	}
	return top
}

// shortened cuts a long legend to maxEntries, the last of which counts the rest.
func (l Legend) shortened() Legend {
	if len(l) <= maxEntries {
		return l
	}
	return append(l[:maxEntries-1:maxEntries-1], Entry{Label: fmt.Sprintf("%d more", len(l)-maxEntries+1)})
}

// lowestLegend sets a legend in as few rows as the width allows.
func (s *sheet) lowestLegend(l Legend, width vg.Length) legendBox {
	box := s.setLegend(l, 1, width)
	for columns := 2; columns <= len(l); columns++ {
		if wider := s.setLegend(l, columns, width); wider.size.X <= width && wider.size.Y < box.size.Y {
			box = wider
		}
	}
	return box
}

// flowLegend puts each entry in the first row that has room for it, or tries only the last if the entries must stay
// in order. It returns the rows from the bottom up.
func (s *sheet) flowLegend(l Legend, width vg.Length, inOrder bool) (rows []legendBox) {
	for _, e := range l {
		with := func(row legendBox) legendBox {
			return s.setLegend(append(slices.Clone(row.entries), e), len(row.entries)+1, width)
		}
		open := rows
		if inOrder {
			open = rows[max(len(rows)-1, 0):]
		}
		if i := slices.IndexFunc(open, func(row legendBox) bool { return with(row).size.X <= width }); i >= 0 {
			open[i] = with(open[i])
		} else {
			rows = append(rows, with(legendBox{}))
		}
	}
	slices.Reverse(rows)
	return rows
}

// placeInside draws a legend in the first corner or side of a frame that has no marks, or else in the corner that
// was asked for, whatever it covers. It reports whether there was room.
func (s *sheet) placeInside(l Legend, f *frame, asked results.LegendPlace) bool {
	if f.occupied == nil {
		return false
	}
	const inset = legendMargin + 1.5
	room := f.area.Size().Sub(vg.Point{X: 2 * inset, Y: 2 * inset})
	// Shares of the slack to the left and below: the corners, then the middles of the sides.
	corners := []vg.Point{{X: 0, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 0}, {X: 0, Y: 0}}
	sides := []vg.Point{{X: 0.5, Y: 1}, {X: 1, Y: 0.5}, {X: 0, Y: 0.5}, {X: 0.5, Y: 0}}
	most := (len(l) + 4) / 5 // columns
	if i := slices.Index([]results.LegendPlace{
		results.TopLeft, results.TopRight, results.BottomRight, results.BottomLeft}, asked); i >= 0 {
		corners, sides, most = corners[i:i+1], nil, len(l)
	}
	for _, anchors := range [][]vg.Point{corners, sides} {
		for columns := 1; columns <= most; columns++ {
			box := s.setLegend(l, columns, f.right-f.left)
			slack := room.Sub(box.size)
			for _, anchor := range anchors {
				corner := f.area.Min.Add(vg.Point{X: inset + anchor.X*slack.X, Y: inset + anchor.Y*slack.Y})
				blank := Rectangle(corner.X-legendMargin, corner.Y-legendMargin,
					corner.X+box.size.X+legendMargin, corner.Y+box.size.Y+legendMargin)
				if slack.X >= 0 && slack.Y >= 0 && (asked != "" || f.occupied.isBlank(blank)) {
					backing := Rectangle(blank.Min.X+1, blank.Min.Y+1, blank.Max.X-1, blank.Max.Y-1)
					s.fill(White, backing)
					s.stroke(RGB(0xd0d0d0), backing.Path())
					s.drawLegend(box, corner.Add(vg.Point{Y: box.size.Y}))
					return true
				}
			}
		}
	}
	return false
}

// setLegend arranges a legend in columns, each filled from top to bottom. No entry is wider than width.
func (s *sheet) setLegend(l Legend, columns int, width vg.Length) legendBox {
	box := legendBox{entries: l}
	rows := (len(l) + columns - 1) / columns
	above, below := make([]vg.Length, rows), make([]vg.Length, rows)
	for i, e := range l {
		text := s.Set(e.Label, s.small, width-s.labelIndent(e), 3, 0)
		box.labels = append(box.labels, text)
		above[i%rows], below[i%rows] = max(above[i%rows], text.Top), max(below[i%rows], -text.Bottom)
	}
	var x, y vg.Length
	for i, text := range box.labels {
		if i%rows == 0 && i > 0 {
			x, y = box.size.X+0.9*s.small, 0
		}
		box.places = append(box.places, vg.Point{X: x, Y: -y - above[i%rows]})
		y += above[i%rows] + below[i%rows]
		box.size = vg.Point{X: max(box.size.X, x+s.labelIndent(l[i])+text.Width), Y: max(box.size.Y, y)}
		y += rowGap * s.small
	}
	return box
}

func (s *sheet) labelIndent(e Entry) vg.Length {
	if len(e.Swatches) == 0 {
		return 0
	}
	return swatchWidth + 0.45*s.small
}

func (s *sheet) drawLegend(box legendBox, topLeft vg.Point) {
	for i, e := range box.entries {
		at := topLeft.Add(box.places[i])
		c := s.within(Rectangle(at.X, at.Y-0.17*s.small, at.X+swatchWidth, at.Y+0.77*s.small))
		for _, swatch := range e.Swatches {
			swatch.Thumbnail(&c)
		}
		s.write(box.labels[i], at.Add(vg.Point{X: s.labelIndent(e)}))
	}
}

// occupancy is a bitmap of a panel's marks, at one pixel per point. It shows where a legend would hide nothing.
type occupancy struct {
	bitmap *image.RGBA
	area   vg.Rectangle
}

func newOccupancy(marks []picture.Shape, area vg.Rectangle) *occupancy {
	return &occupancy{picture.Rasterize(marks, area, int(vg.Inch)), area}
}

func (k *occupancy) isBlank(r vg.Rectangle) bool {
	pixels := image.Rect(
		int(r.Min.X-k.area.Min.X), int(k.area.Max.Y-r.Max.Y),
		int(math.Ceil(float64(r.Max.X-k.area.Min.X))), int(math.Ceil(float64(k.area.Max.Y-r.Min.Y))),
	).Intersect(k.bitmap.Bounds())
	row := func(y int) []byte {
		return k.bitmap.Pix[k.bitmap.PixOffset(pixels.Min.X, y):k.bitmap.PixOffset(pixels.Max.X, y)]
	}
	for y := pixels.Min.Y; y < pixels.Max.Y; y++ {
		if slices.Min(row(y)) < 255 {
			return false
		}
	}
	return true
}
