package layout

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/results"
)

// XYPanel draws curves on a panel whose axes are already set, and collects a key to the kinds of mark that it used.
type XYPanel struct {
	*Panel
	Key []RankedEntry
}

// RankedEntry is an entry of the key. Lower ranks come first.
type RankedEntry struct {
	Entry
	Rank int
}

// These ranks give the order of the entries in the key.
const (
	SimulatedRank = iota
	ExactRank
	FormulaRank
	FitRank
	BoundRank
)

// AddKey adds an entry to the key. If the label is there already, only swatches of a new type are added to it.
func (p *XYPanel) AddKey(rank int, label string, swatches ...plot.Thumbnailer) {
	i := slices.IndexFunc(p.Key, func(e RankedEntry) bool { return e.Label == label })
	if i < 0 {
		p.Key = append(p.Key, RankedEntry{Entry{label, swatches}, rank})
		return
	}
	for _, swatch := range swatches {
		sameType := func(s plot.Thumbnailer) bool { return reflect.TypeOf(s) == reflect.TypeOf(swatch) }
		if !slices.ContainsFunc(p.Key[i].Swatches, sameType) {
			p.Key[i].Swatches = append(p.Key[i].Swatches, swatch)
		}
	}
}

// SortedKey returns the key as a legend, in order of rank.
func (p *XYPanel) SortedKey() (l Legend) {
	slices.SortStableFunc(p.Key, func(a, b RankedEntry) int { return a.Rank - b.Rank })
	for _, e := range p.Key {
		l.Add(e.Label, e.Swatches...)
	}
	return l
}

func (p *XYPanel) place(v results.XY) (at plotter.XY, onScale bool) {
	at = plotter.XY{X: p.X.PlaceFloat(v.X), Y: p.Y.Place(v.Y)}
	return at, numeric.Finite(at.X) && numeric.Finite(at.Y)
}

// Points returns the places of the values that are on the scales.
func (p *XYPanel) Points(values []results.XY) (points plotter.XYs) {
	for _, v := range values {
		if at, onScale := p.place(v); onScale {
			points = append(points, at)
		}
	}
	return points
}

// Thin returns the places of some of the values, at least the fraction gap of the panel apart. It suits markers
// whose only job is to tell one curve from another. The highest value is kept, and so is each peak that stands more
// than gap above its neighbours.
func (p *XYPanel) Thin(values []results.XY, gap float64) (kept plotter.XYs) {
	points := p.Points(values)
	if len(points) == 0 {
		return nil
	}
	top := slices.MaxFunc(points, func(a, b plotter.XY) int { return cmp.Compare(a.Y, b.Y) })
	near := func(a, b plotter.XY) bool {
		return math.Hypot(p.X.fraction(a.X)-p.X.fraction(b.X), 0.6*(p.Y.fraction(a.Y)-p.Y.fraction(b.Y))) < gap
	}
	for i, at := range points {
		peak := at == top || i > 0 && i+1 < len(points) &&
			p.Y.fraction(at.Y)-p.Y.fraction(max(points[i-1].Y, points[i+1].Y)) > gap
		if peak || !near(at, top) && (len(kept) == 0 || !near(at, kept[len(kept)-1])) {
			kept = append(kept, at)
		}
	}
	return kept
}

// MarkerPoints returns where a curve gets markers: at every value of a short curve, and at some of a long one.
func (p *XYPanel) MarkerPoints(values []results.XY) plotter.XYs {
	if len(values) <= MaxMarkers {
		return p.Points(values)
	}
	return p.Thin(values, 1.0/MaxMarkers)
}

// segments splits values where one is absent or off the scales.
func (p *XYPanel) segments(values []results.XY) (stretches [][]results.XY) {
	start := 0
	for i := 0; i <= len(values); i++ {
		if i < len(values) {
			if _, onScale := p.place(values[i]); onScale {
				continue
			}
		}
		if i > start {
			stretches = append(stretches, values[start:i])
		}
		start = i + 1
	}
	return stretches
}

// Line joins each value to its neighbours.
func (p *XYPanel) Line(pen Pen, values []results.XY, width vg.Length, dashes ...vg.Length) {
	for _, stretch := range p.segments(values) {
		p.Marks = append(p.Marks, pen.Line(p.Points(stretch), width, dashes...))
	}
}

// Isolated returns the values that have no neighbour to be joined to, and so need a marker to be seen.
func (p *XYPanel) Isolated(values []results.XY) (alone []results.XY) {
	for _, stretch := range p.segments(values) {
		if stretch[0].X == stretch[len(stretch)-1].X {
			alone = append(alone, stretch...)
		}
	}
	return alone
}

// OffScale draws an arrow at the edge for each value that the y axis cannot hold.
func (p *XYPanel) OffScale(pen, key Pen, values []results.XY) {
	inset := float64((ArrowLength+1)/p.Height) * (p.Y.Max - p.Y.Min)
	for _, v := range values {
		at, _ := p.place(v)
		if !numeric.Finite(at.X) || !math.IsInf(at.Y, 0) {
			continue
		}
		direction, label := Arrow(1), "infinite"
		switch {
		case at.Y < 0 && p.Y.Log:
			direction, at.Y, label = -1, p.Y.Min+inset, "0 or less, off the log scale"
		case at.Y < 0:
			direction, at.Y, label = -1, p.Y.Min+inset, "below the scale"
		case !v.Y.IsInf():
			at.Y, label = p.Y.Max-inset, "above the scale"
		default:
			at.Y = p.Y.Max - inset
		}
		p.Marks = append(p.Marks, pen.Scatter(plotter.XYs{at}, direction, 0))
		p.AddKey(BoundRank, label, Lowered(key.Scatter(nil, direction, 0), vg.Length(direction)*ArrowLength/2))
	}
}
