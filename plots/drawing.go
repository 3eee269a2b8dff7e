package plots

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/outdir"
	"example.org/settle/plots/internal/picture"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// Drawing is a figure laid out on its page, ready to be written in any format.
type Drawing struct {
	picture *picture.Picture
	data    results.Table
	trace   *results.Trace // if not nil, the data is its table
	note    string         // what a caption should add
	missing *typeset.GlyphError
}

// Draw lays out a figure. With no data it still checks the description and the
// style, and returns a [GlyphError] for text that the fonts cannot draw.
func Draw(figure results.Figure, style results.Style) (*Drawing, error) {
	theme, err := layout.NewTheme(style)
	if err != nil {
		return nil, err
	}
	drawing, err := drawFigure(theme, figure)
	if err != nil {
		return nil, err
	}
	if drawing.missing != nil {
		return nil, figureError(figure, drawing.missing)
	}
	return drawing, nil
}

// figureError puts the figure's name, if it has one, before an error.
func figureError(figure results.Figure, err error) error {
	if figure.Name == "" {
		return err
	}
	return fmt.Errorf("figure %q: %w", figure.Name, err)
}

// figureFormats lists what Encode takes.
var figureFormats = []string{"pdf", "svg", "png", "csv"}

// Encode returns the figure as "pdf", "svg" or "png" (300 dpi), or its data as "csv".
func (d *Drawing) Encode(format string) ([]byte, error) {
	switch format {
	case "pdf":
		return d.picture.PDF()
	case "svg":
		return d.picture.SVG(), nil
	case "png":
		return d.picture.PNG()
	case "csv":
		if d.trace != nil {
			return encodeTable(results.TraceTable(*d.trace), results.CSV)
		}
		return encodeTable(d.data, results.CSV)
	}
	return nil, fmt.Errorf("a figure's format is %q, but must be one of %s", format, strings.Join(figureFormats, ", "))
}

// Save writes the figure to a file, in the format that its extension names.
func (d *Drawing) Save(path string) error {
	data, err := d.Encode(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if err != nil {
		return err
	}
	return outdir.Replace(path, data)
}

// GlyphError says that no font of the style can draw the character Char of the label Text.
type GlyphError = typeset.GlyphError

// empty gives the chart one blank panel, with a message that says why there is nothing to show.
func (c chart) empty(t layout.Theme, xLabel, yLabel, message string) chart {
	x, y := layout.NominalAxis(xLabel, []string{}), layout.NominalAxis(yLabel, []string{})
	c.Stacks = [][]*layout.Panel{{{X: x, Y: y, Height: t.PanelHeight(), Message: message}}}
	return c
}

// addNote adds a sentence to the figure's caption.
func (c *chart) addNote(format string, args ...any) {
	if note := strings.TrimSpace(fmt.Sprintf(format, args...)); note != "" && !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// noteScale adds a note to the caption if an axis could not have the scale that was asked for.
func (c *chart) noteScale(name string, asked results.Scale, a layout.Axis) {
	switch {
	case asked == results.Linear && a.Log:
		c.addNote("The %s scale is logarithmic, since a linear one cannot hold these values.", name)
	case asked == results.Log && !a.Log:
		c.addNote("The %s scale is linear, since a logarithmic one cannot hold these values.", name)
	}
}

// chart is what each kind of figure builds: the panels to draw, the data behind them and a note for the caption.
type chart struct {
	layout.Chart
	data  results.Table
	trace *results.Trace // if set, the data is its table, which is large and so is made only when asked for
	notes []string
	// seriesLabels names the series, in the order of their pens.
	seriesLabels []string
}

// withRangeScales makes an axis linear if its range holds 0, which a log scale has no place for.
func withRangeScales(f results.Figure) results.Figure {
	if len(f.XRange) > 0 && f.XRange[0].Sign() <= 0 {
		f.XScale = results.Linear
	}
	if len(f.YRange) > 0 && f.YRange[0].Sign() <= 0 {
		f.YScale = results.Linear
	}
	return f
}

// fixRanges gives a panel the ranges that a figure asks for, and counts in the caption the values that they cut off.
func (c *chart) fixRanges(p *layout.Panel, f results.Figure, values []results.XY) {
	p.X.Fix(f.XRange)
	p.Y.Fix(f.YRange)
	outside := 0
	for _, v := range values {
		if p.X.IsOutside(p.X.PlaceFloat(v.X)) || p.Y.IsOutside(p.Y.Place(v.Y)) {
			outside++
		}
	}
	if outside > 0 {
		c.addNote("The ranges of the axes leave out %d of %d values.", outside, len(values))
	}
}

// drawFigure builds the chart for the figure's kind and lays it out. A character with no glyph is drawn as its code
// point, and recorded in the drawing. To add a kind of figure, add its builder to the switch here.
func drawFigure(t layout.Theme, figure results.Figure) (*Drawing, error) {
	if err := figure.Validate(); err != nil {
		return nil, figureError(figure, err)
	}
	t.Columns, t.Height = cmp.Or(figure.Width(), t.Columns), vg.Length(figure.Height)*vg.Millimeter
	figure = withRangeScales(figure)
	var build builder = growthChart
	switch figure.Kind {
	case results.Distribution, results.Histogram, results.Survival, results.Cumulative:
		build = distributionChart
	case results.HeatMap:
		build = heatMapChart
	case results.SpaceTime:
		build = spaceTimeChart
	case results.OnGraph:
		build = onGraphChart
	case results.Lines:
		build = linesChart
	}
	if one := build; len(figure.Panels) > 0 && slices.Contains(panelKinds, kindOf(figure)) {
		build = func(t layout.Theme, f results.Figure) (chart, error) { return panelledChart(t, f, one) }
	}
	chart, err := build(t, figure)
	if err != nil {
		return nil, figureError(figure, err)
	}
	chart.noteOmissions(figure)
	drawing := &Drawing{data: chart.data, trace: chart.trace}
	chart.Place = cmp.Or(figure.Legend, chart.Place)
	drawing.picture, drawing.missing = t.LayOut(figure.Title, &chart.Chart)
	if figure.Legend.IsInside() && chart.Place != figure.Legend {
		chart.addNote("The legend is too large for a corner, and stands above.")
	}
	drawing.note = strings.Join(chart.notes, " ")
	if figure.Unasked && drawing.missing != nil {
		drawing.note += " A character that the fonts lack is drawn as its code point; " +
			"the style's fallback_font can supply it."
		drawing.missing = nil
	}
	return drawing, nil
}
