package results

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Formula is an expression that a figure evaluates at its points, once their results are known.
type Formula struct {
	Text string
	// Reads lists the names whose values At needs: quantities, and in a distribution [TimeName] and [XName].
	Reads []string
	// At evaluates it at a point. It is nil if Text is only the name of a quantity.
	At func(p Point, values map[string]Number) (Number, error)
}

// The names under which a formula reads the time of a distribution, and the place of that time on the x axis.
const (
	TimeName = "time"
	XName    = "x"
)

// Overlay is a formula drawn over the distributions of some points.
type Overlay struct {
	Formula
	Label  string
	Points PointSet
}

// PointSet names points as [Point.Key] does.
type PointSet []string

// Has reports whether the set names the point, which may have more parameters after those named.
func (s PointSet) Has(p Point) bool {
	name := p.Key() + " "
	return slices.ContainsFunc(s, func(member string) bool { return strings.HasPrefix(name, member+" ") })
}

// SeriesStyle names and colours the series that hold some points.
type SeriesStyle struct {
	Label  string `toml:"label" json:"label,omitzero"`   // markup
	Colour Colour `toml:"colour" json:"colour,omitzero"` // a grey palette overrides it
	// Y, if set, keeps the style to one of the quantities or formulas that the figure shows.
	Y      string   `toml:"y" json:"y,omitzero"`
	Points PointSet `toml:"-" json:"points,omitempty"`
}

// Colour is one of [ColourNames], or "#rrggbb".
type Colour string

// ColourNames names the colours of the palette, in the order in which series take them.
func ColourNames() []Colour {
	return []Colour{"blue", "red", "sky", "black", "green", "orange", "purple", "grey"}
}

// Validate checks the colour.
func (s SeriesStyle) Validate() error {
	if hex, _ := regexp.MatchString(`^#[0-9a-fA-F]{6}$`, string(s.Colour)); hex || s.Colour == "" ||
		slices.Contains(ColourNames(), s.Colour) {
		return nil
	}
	return &FieldError{"colour", fmt.Sprintf(`is %q, but must be like "#d55e00" or one of %s`,
		s.Colour, listed(ColourNames()))}
}

// Panel is one of the parts (a), (b), ... of a figure, which stand side by side on one scale.
type Panel struct {
	Title  string   `json:"title,omitzero"` // markup
	Points PointSet `json:"points"`         // those of the figure that it shows
	Curves []Curve  `json:"curves,omitempty"`
}

// MaxPanels is the most panels that a figure has room for.
const MaxPanels = 4

// Range is the two ends of an axis. An empty one is chosen to suit the data.
type Range []Number

// validate checks that the ends rise, by enough for ticks to fit between them, and that the scale has both.
func (r Range) validate(key string, scale Scale) error {
	const linearLimit, finest = 1e100, 1e-9
	if len(r) == 0 {
		return nil
	}
	if len(r) != 2 || !r[0].IsFinite() || !r[1].IsFinite() || r[0].Cmp(r[1]) >= 0 {
		return &FieldError{key, "must be two numbers, the lower first, as in [0, 100]"}
	}
	low, high := r[0].Float64(), r[1].Float64()
	size := max(math.Abs(low), math.Abs(high))
	switch {
	case scale == Log && r[0].Sign() <= 0:
		return &FieldError{key, fmt.Sprintf("starts at %v, which a log scale has no place for", r[0])}
	case scale != Log && (size > linearLimit || size < 1/linearLimit):
		return &FieldError{key, "is past 1e100 or within 1e-100, which needs a log scale"}
	case scale == Log && r[1].Log10()-r[0].Log10() < finest, scale != Log && high-low < finest*size:
		return &FieldError{key, "has ends that agree to nine digits; subtract the common part in a formula"}
	}
	return nil
}

// LegendPlace is where a legend stands. The empty one is inside a panel if it covers no data there, and else above.
type LegendPlace string

// The places.
const (
	TopLeft     LegendPlace = "top-left"
	TopRight    LegendPlace = "top-right"
	BottomLeft  LegendPlace = "bottom-left"
	BottomRight LegendPlace = "bottom-right"
	Above       LegendPlace = "above"
	NoLegend    LegendPlace = "none"
)

// IsInside reports whether the place is a corner of a panel.
func (p LegendPlace) IsInside() bool { return p != "" && p != Above && p != NoLegend }
