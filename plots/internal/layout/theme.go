package layout

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// These colours are the same in every palette.
var (
	Black     = color.NRGBA{A: 255}
	White     = RGB(0xffffff)
	KeyGrey   = RGB(0x404040) // of the legend entries that hold for every series
	gridGrey  = RGB(0xe8e8e8)
	faintGrey = RGB(0xb0b0b0)
)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// Theme is a [results.Style] with its defaults filled in and its fonts loaded.
type Theme struct {
	results.Style
	Fonts typeset.Fonts
	// Height is that of a main panel's frame, if the figure asks for one.
	Height vg.Length
	// SeriesLabels lists the series of all the panels of a figure, so that each keeps one pen.
	SeriesLabels []string
}

// NewTheme checks a style and loads its fonts.
func NewTheme(style results.Style) (Theme, error) {
	if err := style.Validate(); err != nil {
		return Theme{}, err
	}
	fonts, err := typeset.LoadFonts(style)
	return Theme{Style: style.WithDefaults(), Fonts: fonts}, err
}

// Width is the width of the figure: one column of the paper, or both.
func (t Theme) Width() vg.Length {
	if t.Columns == 2 {
		return vg.Length(t.TextWidth) * vg.Millimeter
	}
	return vg.Length(t.ColumnWidth) * vg.Millimeter
}

// PanelHeight is the height of a main panel's frame.
func (t Theme) PanelHeight() vg.Length {
	if t.Columns == 2 {
		return t.HeightOr(max(0.34*t.Width(), 8*t.Em()))
	}
	return t.HeightOr(0.58 * t.Width())
}

// HeightOr returns the height that the figure asks for, or else the given one.
func (t Theme) HeightOr(usual vg.Length) vg.Length { return cmp.Or(t.Height, usual) }

// Em is the size of the type, the unit for lengths that should grow with the text.
func (t Theme) Em() vg.Length { return vg.Length(t.FontSize) }

// IsGrey reports whether the figure is drawn in shades of grey.
func (t Theme) IsGrey() bool { return t.Palette == "grey" || t.Palette == "gray" }

// seriesColours holds the colours of [results.ColourNames].
var seriesColours = []uint32{0x004488, 0xd55e00, 0x56b4e9, 0x000000, 0x009e73, 0xe69f00, 0xaa3377, 0x888888}

// ColourOf returns a colour that has passed [results.SeriesStyle.Validate].
func ColourOf(c results.Colour) color.NRGBA {
	if i := slices.Index(results.ColourNames(), c); i >= 0 {
		return RGB(seriesColours[i])
	}
	hex, _ := strconv.ParseUint(strings.TrimPrefix(string(c), "#"), 16, 24)
	return RGB(uint32(hex))
}

// Pen returns the pen of the i-th of count series, in a colour that is not taken if one is left. Neighbouring colours
// differ in lightness as well as hue, so they stay distinct in grey print, and the marker alone tells twelve series
// apart.
func (t Theme) Pen(i, count int, taken ...results.Colour) Pen {
	free := slices.DeleteFunc(results.ColourNames(), func(c results.Colour) bool { return slices.Contains(taken, c) })
	pen := Pen{Symbol: Symbol(i % symbolCount)}
	switch {
	case t.IsGrey():
		pen.Colour = RGB([]uint32{0x000000, 0x666666, 0x999999}[i%3])
	case count > len(seriesColours) || len(free) == 0:
		pen.Colour = t.HeatRamp().at(0.85 * float64(i) / float64(max(count-1, 1)))
	default: // the series that have taken colours come first
		pen.Colour = ColourOf(free[(i+len(free)-len(taken)%len(free))%len(free)])
	}
	return pen
}

// Categories returns colours of different hues for count things that have no order, light enough for black marks to
// show on them. They are Paul Tol's light scheme. It returns nil for more than that has, and in grey.
func (t Theme) Categories(count int) (colours []color.NRGBA) {
	light := []uint32{0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xdddddd, 0xaaaa00}
	for i := 0; i < count && count <= len(light) && !t.IsGrey(); i++ {
		colours = append(colours, RGB(light[i]))
	}
	return colours
}

// Ramp is a scale of colours whose lightness rises or falls steadily, so that it reads in grey too.
type Ramp struct{ palette.ColorMap }

// rampLevels leaves room in a PNG's palette for the shades of text.
const rampLevels = 64

func newRamp(darkToLight ...uint32) Ramp {
	var controls []color.Color
	for _, hex := range darkToLight {
		controls = append(controls, RGB(hex))
	}
	colours, err := moreland.NewLuminance(controls)
	if err != nil {
		panic(err) // the controls are constants
	}
	colours.SetMax(1)
	return Ramp{colours}
}

// HeatRamp runs from dark to light, through the colours of viridis.
func (t Theme) HeatRamp() Ramp {
	if t.IsGrey() {
		return newRamp(0x202020, 0xe8e8e8)
	}
	return newRamp(0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725)
}

// StateRamp runs from light to medium, so that black marks show on all of it.
func (t Theme) StateRamp() Ramp {
	if t.IsGrey() {
		return Ramp{palette.Reverse(newRamp(0x686868, 0xdedede))}
	}
	return Ramp{palette.Reverse(newRamp(0x3a78b8, 0x5bbcc0, 0xbfe3b4, 0xfff6c8))}
}

// Nth returns the i-th of count colours that are spread evenly over the ramp.
func (r Ramp) Nth(i, count int) color.NRGBA { return r.at(float64(i) / float64(max(count-1, 1))) }

// at returns the colour at a share of the ramp, from 0 to 1.
func (r Ramp) at(share float64) color.NRGBA {
	share = math.Round(numeric.Clamp(share, 0, 1)*(rampLevels-1)) / (rampLevels - 1)
	colour, err := r.At(share)
	if err != nil {
		return faintGrey
	}
	return color.NRGBAModel.Convert(colour).(color.NRGBA)
}
