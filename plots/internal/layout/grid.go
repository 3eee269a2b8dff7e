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

// Grid is rows of coloured cells, the first at the bottom.
type Grid struct {
	Scale Axis // of the colour bar
	Ramp  Ramp
	Grey  bool
	// Categories, if set, colour the names of a nominal scale in place of the ramp.
	Categories []color.NRGBA
	Rows       [][]GridCell
	// Signs stand in for what the cells' text would say, where that does not fit.
	Signs []plot.Plotter
}

// GridCell is one cell of a Grid.
type GridCell struct {
	Value float64 // a place on the scale; NaN leaves the cell blank
	Text  string  // markup, written if the text of every cell fits
}

// colour returns the colour of a place on the scale. On a nominal scale the names are spread evenly over the ramp.
func (g *Grid) colour(place float64) color.NRGBA {
	// A place off the scale has a colour off the ramp.
	switch {
	case math.IsInf(place, 1) && g.Grey:
		return RGB(0xfafafa)
	case math.IsInf(place, 1):
		return RGB(0xcc3311)
	case math.IsInf(place, -1) && g.Grey:
		return Black
	case math.IsInf(place, -1):
		return faintGrey
	case g.Categories != nil:
		return g.Categories[numeric.Clamp(int(math.Round(place)), 0, len(g.Categories)-1)]
	case g.Scale.Names != nil:
		return g.Ramp.at(place / float64(max(len(g.Scale.Names)-1, 1)))
	}
	return g.Ramp.at(g.Scale.fraction(place))
}

// Swatch shows the colour of a place in a legend.
func (g *Grid) Swatch(place float64) plot.Thumbnailer {
	return &plotter.Polygon{Color: g.colour(place), LineStyle: draw.LineStyle{Color: Black, Width: Hairline}}
}

// bleed is how far a cell runs under its neighbours, so that no viewer shows a seam.
const bleed = 0.2

// drawCells fills the cells, joining equal neighbours to keep the file small, and writes their text at the largest
// size that fits. It reports whether the text fitted.
func (s *sheet) drawCells(g *Grid, area vg.Rectangle) bool {
	c := s.within(area)
	height := area.Size().Y / vg.Length(len(g.Rows))
	width := area.Size().X / vg.Length(len(g.Rows[0]))
	var colours []color.NRGBA
	paths := map[color.NRGBA]vg.Path{}
	for r, row := range g.Rows {
		bottom := c.Min.Y + vg.Length(r)*height
		for start, end := 0, 1; start < len(row); start, end = end, end+1 {
			if math.IsNaN(row[start].Value) {
				continue
			}
			for end < len(row) && row[end].Value == row[start].Value {
				end++
			}
			colour := g.colour(row[start].Value)
			if paths[colour] == nil {
				colours = append(colours, colour)
			}
			run := Rectangle(c.Min.X+vg.Length(start)*width, bottom, c.Min.X+vg.Length(end)*width+bleed,
				bottom+height+bleed)
			paths[colour] = append(paths[colour], run.Path()...)
		}
	}
	for _, colour := range colours {
		s.canvas.SetColor(colour)
		s.canvas.Fill(paths[colour])
	}
	for size := s.small; size >= 0.7*s.small && height > 1.2*size; size -= 0.5 {
		if s.writeCells(g, area.Min, vg.Point{X: width, Y: height}, size) {
			return true
		}
	}
	return false
}

// writeCells writes the text of every cell, or of none if one does not fit.
func (s *sheet) writeCells(g *Grid, origin, cell vg.Point, size vg.Length) bool {
	before := len(s.labels)
	for r, row := range g.Rows {
		for i, c := range row {
			text := s.Set(c.Text, size, 100*size, 1, 0)
			if text.Width > cell.X-3.5 || text.Height() > cell.Y {
				s.labels = s.labels[:before]
				return false
			}
			colour := Black
			if !math.IsNaN(c.Value) {
				colour = inkOn(g.colour(c.Value))
			}
			s.writeIn(colour, text, origin.Add(vg.Point{X: (vg.Length(i)+0.5)*cell.X - text.Width/2,
				Y: (vg.Length(r)+0.5)*cell.Y - text.Middle}))
		}
	}
	return true
}

// drawColourBar draws the scale of a grid to the right of its frame.
func (s *sheet) drawColourBar(f *frame) {
	area := Rectangle(f.area.Max.X+barGap, f.area.Min.Y, f.area.Max.X+barGap+barWidth, f.area.Max.Y)
	c, scale, bands := s.within(area), f.Grid.Scale, rampLevels
	if scale.Names != nil {
		bands = min(len(scale.Names), bands)
	}
	for i := range bands {
		middle := scale.Min + (float64(i)+0.5)/float64(bands)*(scale.Max-scale.Min)
		s.fill(f.Grid.colour(middle),
			Rectangle(c.Min.X, c.Y(float64(i)/float64(bands)), c.Max.X, c.Y(float64(i+1)/float64(bands))+bleed))
	}
	s.stroke(Black, area.Path())
	s.drawVertical(f.barRuler, area, 1)
	s.writeUpward(f.barRuler.title, f.right-f.barRuler.title.Height(), (area.Min.Y+area.Max.Y)/2)
}
