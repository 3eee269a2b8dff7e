package plots

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"

	"example.org/settle/results"
)

var (
	black     = color.NRGBA{A: 255}
	white     = rgb(0xffffff)
	keyGrey   = rgb(0x404040) // of the legend entries that hold for every series
	gridGrey  = rgb(0xe8e8e8)
	faintGrey = rgb(0xb0b0b0)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// theme is a style made ready to draw with.
type theme struct {
	results.Style
	fonts fonts
}

func newTheme(style results.Style) (theme, error) {
	if err := style.Validate(); err != nil {
		return theme{}, err
	}
	fonts, err := loadFonts(style)
	return theme{style.WithDefaults(), fonts}, err
}

// draw lays out a figure. A character with no glyph is drawn as its code point, and noted in the drawing.
func (t theme) draw(figure results.Figure) (*Drawing, error) {
	if err := figure.Validate(); err != nil {
		return nil, figureError(figure, err)
	}
	t.Columns = cmp.Or(figure.Columns, t.Columns)
	build := t.growthChart
	switch figure.Kind {
	case results.Distribution, results.Histogram, results.Survival:
		build = t.distributionChart
	case results.HeatMap:
		build = t.heatMapChart
	case results.SpaceTime:
		build = t.spaceTimeChart
	case results.Lines:
		build = t.linesChart
	}
	chart, err := build(figure)
	if err != nil {
		return nil, figureError(figure, err)
	}
	chart.ownUp(figure)
	drawing := t.layOut(figure.Title, chart)
	if figure.Unasked && drawing.missing != nil {
		drawing.note += " A character that the fonts lack is drawn as its code point; the style's fallback_font can supply it."
		drawing.missing = nil
	}
	return drawing, nil
}

func (t theme) width() vg.Length {
	if t.Columns == 2 {
		return vg.Length(t.TextWidth) * vg.Millimeter
	}
	return vg.Length(t.ColumnWidth) * vg.Millimeter
}

// panelHeight is the height of a main panel's frame.
func (t theme) panelHeight() vg.Length {
	if t.Columns == 2 {
		return max(0.34*t.width(), 8*t.fontSize())
	}
	return 0.58 * t.width()
}

func (t theme) fontSize() vg.Length { return vg.Length(t.FontSize) }

func (t theme) grey() bool { return t.Palette == "grey" || t.Palette == "gray" }

// look returns the look of the i-th series of count. Neighbouring colours differ in
// lightness as well as hue, and the marker alone tells twelve series apart.
func (t theme) look(i, count int) look {
	colours := []uint32{0x004488, 0xd55e00, 0x56b4e9, 0x000000, 0x009e73, 0xe69f00, 0xaa3377, 0x888888}
	if t.grey() {
		colours = []uint32{0x000000, 0x666666, 0x999999}
	}
	l := look{colour: rgb(colours[i%len(colours)]), symbol: symbol(i % symbolCount)}
	if count > len(colours) && !t.grey() {
		l.colour = t.heatRamp().at(0.85 * float64(i) / float64(count-1))
	}
	return l
}

// ramp is a scale of colours whose lightness rises or falls steadily, so that it reads in grey too.
type ramp struct{ palette.ColorMap }

// rampLevels leaves room in a PNG's palette for the shades of text.
const rampLevels = 64

func newRamp(darkToLight ...uint32) ramp {
	var controls []color.Color
	for _, hex := range darkToLight {
		controls = append(controls, rgb(hex))
	}
	colours, err := moreland.NewLuminance(controls)
	if err != nil {
		panic(err) // the controls are constants
	}
	colours.SetMax(1)
	return ramp{colours}
}

// heatRamp runs from dark to light, through the colours of viridis.
func (t theme) heatRamp() ramp {
	if t.grey() {
		return newRamp(0x202020, 0xe8e8e8)
	}
	return newRamp(0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725)
}

// stateRamp runs from light to medium, so that black marks show on all of it.
func (t theme) stateRamp() ramp {
	if t.grey() {
		return ramp{palette.Reverse(newRamp(0x686868, 0xdedede))}
	}
	return ramp{palette.Reverse(newRamp(0x3a78b8, 0x5bbcc0, 0xbfe3b4, 0xfff6c8))}
}

// at returns the colour at a share of the ramp, from 0 to 1.
func (r ramp) at(share float64) color.NRGBA {
	share = math.Round(clamp(share, 0, 1)*(rampLevels-1)) / (rampLevels - 1)
	colour, err := r.At(share)
	if err != nil {
		return faintGrey
	}
	return color.NRGBAModel.Convert(colour).(color.NRGBA)
}

func clamp[T cmp.Ordered](x, low, high T) T { return max(low, min(x, high)) }
