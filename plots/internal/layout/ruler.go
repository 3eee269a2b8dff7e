package layout

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/typeset"
)

// Lengths along an axis, in points.
const (
	majorTick = 3
	minorTick = 1.7
	labelGap  = 2
)

// ruler is an axis made ready to draw: its ticks are chosen and its text is typeset.
type ruler struct {
	ticks   []setTick
	title   typeset.Block
	rotated bool      // the tick labels of a horizontal ruler read upward
	depth   vg.Length // of the tick labels, away from the frame
}

// setTick is a tick with its label typeset.
type setTick struct {
	fraction vg.Length // of the way along the axis
	minor    bool
	label    typeset.Block
}

// verticalRuler chooses the ticks of a vertical axis of the given length. No label is wider than width.
func (s *sheet) verticalRuler(a *Axis, length, width vg.Length) ruler {
	spacing := 1.75 * s.small
	if a.Dense {
		spacing = 1.15 * s.small
	}
	r := s.chooseTicks(a, length, width, 1, func(typeset.Block, typeset.Block) vg.Length { return spacing })
	for _, t := range r.ticks {
		r.depth = max(r.depth, t.label.Width)
	}
	r.title = s.Set(a.Label, s.size, length+0.8*s.size, 3, 0.5)
	return r
}

// horizontalRuler chooses the ticks of a horizontal axis. Names that are too long for their slots are wrapped, or
// rotated if the slots are narrow.
func (s *sheet) horizontalRuler(a *Axis, length vg.Length) ruler {
	gap, width, lines := 1.1*s.small, length/2, 1
	if a.Names != nil {
		gap = 0.4 * s.small
	}
	slot := length/vg.Length(max(len(a.Names), 1)) - gap
	long := slices.ContainsFunc(a.Names, func(name string) bool {
		return s.Set(name, s.small, length, 1, 0).Width > max(slot, 3*s.small)
	})
	apart := func(a, b typeset.Block) vg.Length { return (a.Width+b.Width)/2 + gap }
	turned := long && slot < 6*s.small
	switch {
	case turned:
		width, apart = 10*s.small, func(typeset.Block, typeset.Block) vg.Length { return 1.15 * s.small }
	case long:
		width, lines = slot, 3
	}
	r := s.chooseTicks(a, length, width, lines, apart)
	r.rotated = turned
	for _, t := range r.ticks {
		if turned {
			r.depth = max(r.depth, t.label.Width)
		} else {
			r.depth = max(r.depth, s.tickBaseline(r)-t.label.Bottom)
		}
	}
	r.title = s.Set(a.Label, s.size, length, 3, 0.5)
	return r
}

// tickBaseline is the depth of the baseline that a horizontal ruler's labels share.
func (s *sheet) tickBaseline(r ruler) (depth vg.Length) {
	for _, t := range r.ticks {
		depth = max(depth, t.label.Top)
	}
	return depth
}

// chooseTicks takes the densest ticks whose labels stand as far apart as asked.
func (s *sheet) chooseTicks(a *Axis, length, width vg.Length, lines int,
	apart func(a, b typeset.Block) vg.Length) ruler {
	var crowded ruler // the sparsest that had two labels or more
	for ticks := range a.tickChoices() {
		r, labelled := s.setTicks(a, ticks, width, lines)
		if len(labelled) < 2 && crowded.ticks != nil {
			break
		}
		fits := len(labelled) > 0
		for i := 1; i < len(labelled); i++ {
			before, next := labelled[i-1], labelled[i]
			fits = fits && (next.fraction-before.fraction)*length >= apart(before.label, next.label)
		}
		if fits {
			return r
		}
		crowded = r
	}
	// No round step fits, so keep the labels that do.
	var last *setTick
	for i, t := range crowded.ticks {
		switch {
		case t.minor:
		case last != nil && (t.fraction-last.fraction)*length < apart(last.label, t.label):
			crowded.ticks[i].label = typeset.Block{}
		default:
			last = &crowded.ticks[i]
		}
	}
	return crowded
}

// setTicks typesets the labels of some ticks. It returns all the ticks as a ruler, and the major ones separately.
func (s *sheet) setTicks(a *Axis, ticks []plot.Tick, width vg.Length, lines int) (r ruler, labelled []setTick) {
	for _, tick := range ticks {
		t := setTick{vg.Length(a.fraction(tick.Value)), tick.IsMinor(), s.Set(tick.Label, s.small, width, lines, 0.5)}
		if r.ticks = append(r.ticks, t); !t.minor {
			labelled = append(labelled, t)
		}
	}
	return r, labelled
}

// reach is how far the ruler's ticks and their labels extend from the frame.
func (r ruler) reach() vg.Length { return majorTick + labelGap + r.depth }

// titleRoom is what the ruler's title adds to its reach.
func (r ruler) titleRoom() vg.Length {
	if len(r.title.Glyphs) == 0 {
		return 0
	}
	return 1.5*labelGap + r.title.Height()
}

func (t setTick) length() vg.Length {
	if t.minor {
		return minorTick
	}
	return majorTick
}

// drawVertical draws ticks and labels on the left (side -1) or right (+1) of an area.
func (s *sheet) drawVertical(r ruler, area vg.Rectangle, side vg.Length) {
	x := area.Min.X + (1+side)/2*area.Size().X
	var marks vg.Path
	for _, t := range r.ticks {
		y := area.Min.Y + t.fraction*area.Size().Y
		marks.Move(vg.Point{X: x, Y: y})
		marks.Line(vg.Point{X: x + side*t.length(), Y: y})
		s.write(t.label, vg.Point{X: x + side*(majorTick+labelGap) - (1-side)/2*t.label.Width, Y: y - t.label.Middle})
	}
	s.stroke(Black, marks)
}

// drawHorizontal draws the ruler beneath an area.
func (s *sheet) drawHorizontal(r ruler, area vg.Rectangle, labelled bool) {
	var marks vg.Path
	top := area.Min.Y - majorTick - labelGap
	for _, t := range r.ticks {
		x := area.Min.X + t.fraction*area.Size().X
		marks.Move(vg.Point{X: x, Y: area.Min.Y})
		marks.Line(vg.Point{X: x, Y: area.Min.Y - t.length()})
		switch {
		case labelled && r.rotated:
			s.writeUpward(t.label, x+t.label.Middle-t.label.Top, top-t.label.Width/2)
		case labelled:
			s.write(t.label, vg.Point{X: x - t.label.Width/2, Y: top - s.tickBaseline(r)})
		}
	}
	s.stroke(Black, marks)
	if labelled {
		centre := (area.Min.X + area.Max.X) / 2
		s.write(r.title, vg.Point{X: centre - r.title.Width/2,
			Y: area.Min.Y - r.reach() - r.titleRoom() - r.title.Bottom})
	}
}

// overhang returns how far a horizontal ruler's labels pass its two ends.
func (r ruler) overhang(length vg.Length) (left, right vg.Length) {
	for _, t := range r.ticks {
		half := t.label.Width / 2
		if r.rotated {
			half = t.label.Height() * 0.7
		}
		left, right = max(left, half-t.fraction*length), max(right, half-(1-t.fraction)*length)
	}
	return left, right
}
