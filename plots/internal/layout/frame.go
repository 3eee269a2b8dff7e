package layout

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"example.org/settle/plots/internal/picture"
)

// The colour bar's distance from its panel and its width, in points.
const barGap, barWidth = 5, 6

// frame is a panel with its place on the page.
type frame struct {
	*Panel
	area                     vg.Rectangle
	xRuler, yRuler, barRuler ruler
	left, right              vg.Length  // of the room that it shares with the rest of its stack
	occupied                 *occupancy // nil where no legend may stand
}

// placeStacks places stacks side by side across the page, with frames of one width.
func (s *sheet) placeStacks(stacks [][]*Panel, width vg.Length) (frames []*frame, bottom vg.Length) {
	gap, count := 1.2*s.size, vg.Length(len(stacks))
	even := (width - 2*edge - gap*(count-1)) / count
	// A first placing measures what each stack needs beside its frames.
	var margins []vg.Length
	var mean vg.Length
	for _, stack := range stacks {
		margin := vg.Length(0)
		if count > 1 {
			placed, _ := s.placeStack(stack, 0, even)
			margin = even - placed[0].area.Size().X
		}
		margins, mean = append(margins, margin), mean+margin/count
	}
	left := vg.Length(edge)
	for i, stack := range stacks {
		right := left + even + margins[i] - mean
		placed, end := s.placeStack(stack, left, right)
		frames, bottom, left = append(frames, placed...), min(bottom, end), right+gap
	}
	return frames, bottom
}

// drawTitles writes the panels' titles above their frames, and returns the new top of the figure.
func (s *sheet) drawTitles(frames []*frame, base vg.Length) vg.Length {
	top := base
	for _, f := range frames {
		if f.Title != "" {
			title := s.Set(f.Title, s.size, f.area.Size().X, 3, 0)
			s.write(title, vg.Point{X: f.area.Min.X, Y: 0.5*base - title.Bottom})
			top = max(top, 0.5*base+title.Height()+rowGap*s.small)
		}
	}
	return top
}

// placeStack places panels one under another from y = 0, between left and right, with their frames aligned. It
// returns the lowest y that they use.
func (s *sheet) placeStack(panels []*Panel, left, right vg.Length) (frames []*frame, bottom vg.Length) {
	var leftRoom, rightRoom vg.Length
	for _, p := range panels {
		f := &frame{Panel: p, left: left, right: right}
		labelWidth := 0.3 * (right - left)
		if p.Grid != nil {
			labelWidth = 0.18 * (right - left)
		}
		if p.Grid != nil && !p.NoBar {
			f.barRuler = s.verticalRuler(&p.Grid.Scale, p.Height, labelWidth)
			rightRoom = max(rightRoom, barGap+barWidth+f.barRuler.reach()+f.barRuler.titleRoom())
		}
		f.yRuler = s.verticalRuler(&p.Y, p.Height, labelWidth)
		leftRoom = max(leftRoom, f.yRuler.reach()+f.yRuler.titleRoom())
		frames = append(frames, f)
	}

	// Narrowing the frames for the labels that overhang them may change those labels.
	for narrowed := true; narrowed; {
		narrowed = false
		length := max(right-left-leftRoom-rightRoom, s.size)
		for _, f := range frames {
			f.xRuler = s.horizontalRuler(&f.X, length)
			if l, r := f.xRuler.overhang(length); (l > leftRoom || r > rightRoom) && length > s.size {
				leftRoom, rightRoom, narrowed = max(leftRoom, l+0.5), max(rightRoom, r+0.5), true
			}
		}
	}

	for i, f := range frames {
		if i > 0 {
			bottom -= 0.8 * s.size
		}
		f.area = Rectangle(left+leftRoom, bottom-f.Height, max(right-rightRoom, left+leftRoom+s.size), bottom)
		if bottom = f.area.Min.Y; f.SharesX {
			bottom -= 0.3 * s.size
		} else {
			bottom -= f.xRuler.reach() + f.xRuler.titleRoom()
		}
	}
	return frames, bottom
}

// drawFrame draws one panel: its cells or grid lines, then its marks, and then its border and axes.
func (s *sheet) drawFrame(f *frame) {
	middle := (f.area.Min.Y + f.area.Max.Y) / 2
	s.writeUpward(f.yRuler.title, f.left, middle)
	if f.Message != "" {
		text := s.Set(f.Message, s.small, f.area.Size().X-s.small, 3, 0.5)
		s.write(text, vg.Point{X: (f.area.Min.X + f.area.Max.X - text.Width) / 2, Y: middle - text.Middle})
		f.yRuler.ticks = nil
	}
	switch {
	case f.Grid != nil:
		if !s.drawCells(f.Grid, f.area) {
			f.Marks = slices.Concat(f.Marks, f.Grid.Signs)
		}
		if !f.NoBar {
			s.drawColourBar(f)
		}
	case f.Message == "":
		s.drawGridLines(f)
	}

	marks := new(recorder.Canvas)
	scales := &plot.Plot{
		X: plot.Axis{Min: f.X.Min, Max: f.X.Max, Scale: plot.LinearScale{}},
		Y: plot.Axis{Min: f.Y.Min, Max: f.Y.Max, Scale: plot.LinearScale{}},
	}
	for _, mark := range f.Marks {
		mark.Plot(draw.Canvas{Canvas: marks, Rectangle: f.area}, scales)
	}
	s.canvas.Actions = append(s.canvas.Actions, marks.Actions...)
	if f.Grid == nil && f.Message == "" && !f.NoLegend {
		f.occupied = newOccupancy(picture.ShapesOf(marks), f.area)
	}

	s.stroke(Black, f.area.Path())
	s.drawVertical(f.yRuler, f.area, -1)
	s.drawHorizontal(f.xRuler, f.area, !f.SharesX)
}

func (s *sheet) drawGridLines(f *frame) {
	var lines vg.Path
	c := s.within(f.area)
	for _, t := range f.xRuler.ticks {
		if !t.minor {
			lines.Move(vg.Point{X: c.X(float64(t.fraction)), Y: c.Min.Y})
			lines.Line(vg.Point{X: c.X(float64(t.fraction)), Y: c.Max.Y})
		}
	}
	for _, t := range f.yRuler.ticks {
		if !t.minor {
			lines.Move(vg.Point{X: c.Min.X, Y: c.Y(float64(t.fraction))})
			lines.Line(vg.Point{X: c.Max.X, Y: c.Y(float64(t.fraction))})
		}
	}
	s.stroke(gridGrey, lines)
}
