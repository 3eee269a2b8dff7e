package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// grid is rows of coloured cells, the first at the bottom.
type grid struct {
	scale axis // of the colour bar
	ramp  ramp
	grey  bool
	rows  [][]gridCell
	// signs stand in for what the cells' text would say, where that does not fit.
	signs []plot.Plotter
}

type gridCell struct {
	value float64 // a place on the scale; NaN leaves the cell blank
	text  string  // markup, written if the text of every cell fits
}

// colour returns the colour of a place on the scale. Names take the ramp's ends, and steps between.
func (g *grid) colour(place float64) color.NRGBA {
	// A place off the scale has a colour off the ramp.
	switch {
	case math.IsInf(place, 1) && g.grey:
		return rgb(0xfafafa)
	case math.IsInf(place, 1):
		return rgb(0xcc3311)
	case math.IsInf(place, -1) && g.grey:
		return black
	case math.IsInf(place, -1):
		return faintGrey
	case g.scale.names != nil:
		return g.ramp.at(place / float64(max(len(g.scale.names)-1, 1)))
	}
	return g.ramp.at(g.scale.share(place))
}

// swatch shows the colour of a place in a legend.
func (g *grid) swatch(place float64) plot.Thumbnailer {
	return &plotter.Polygon{Color: g.colour(place), LineStyle: draw.LineStyle{Color: black, Width: hairline}}
}

// bleed is how far a cell runs under its neighbours, so that no viewer shows a seam.
const bleed = 0.2

// drawCells reports whether the cells' text was written.
func (s *sheet) drawCells(g *grid, area vg.Rectangle) bool {
	c := s.within(area)
	height := area.Size().Y / vg.Length(len(g.rows))
	width := area.Size().X / vg.Length(len(g.rows[0]))
	var colours []color.NRGBA
	paths := map[color.NRGBA]vg.Path{}
	for r, row := range g.rows {
		bottom := c.Min.Y + vg.Length(r)*height
		for start, end := 0, 1; start < len(row); start, end = end, end+1 {
			if math.IsNaN(row[start].value) {
				continue
			}
			for end < len(row) && row[end].value == row[start].value {
				end++
			}
			colour := g.colour(row[start].value)
			if paths[colour] == nil {
				colours = append(colours, colour)
			}
			run := rectangle(c.Min.X+vg.Length(start)*width, bottom, c.Min.X+vg.Length(end)*width+bleed, bottom+height+bleed)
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
func (s *sheet) writeCells(g *grid, origin, cell vg.Point, size vg.Length) bool {
	before := len(s.labels)
	for r, row := range g.rows {
		for i, c := range row {
			text := s.set(c.text, size, 100*size, 1, 0)
			if text.width > cell.X-3.5 || text.height() > cell.Y {
				s.labels = s.labels[:before]
				return false
			}
			colour := black
			if !math.IsNaN(c.value) && color.GrayModel.Convert(g.colour(c.value)).(color.Gray).Y < 125 {
				colour = white
			}
			s.writeIn(colour, text, origin.Add(vg.Point{X: (vg.Length(i)+0.5)*cell.X - text.width/2, Y: (vg.Length(r)+0.5)*cell.Y - text.middle}))
		}
	}
	return true
}

func (s *sheet) drawColourBar(f *frame) {
	area := rectangle(f.area.Max.X+barGap, f.area.Min.Y, f.area.Max.X+barGap+barWidth, f.area.Max.Y)
	c, scale, bands := s.within(area), f.grid.scale, rampLevels
	if scale.names != nil {
		bands = min(len(scale.names), bands)
	}
	for i := range bands {
		middle := scale.min + (float64(i)+0.5)/float64(bands)*(scale.max-scale.min)
		s.fill(f.grid.colour(middle), rectangle(c.Min.X, c.Y(float64(i)/float64(bands)), c.Max.X, c.Y(float64(i+1)/float64(bands))+bleed))
	}
	s.stroke(black, area.Path())
	s.drawVertical(f.barRuler, area, 1)
	s.writeUpward(f.barRuler.title, f.right-f.barRuler.title.height(), (area.Min.Y+area.Max.Y)/2)
}
