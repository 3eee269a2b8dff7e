package results

import (
	"cmp"
	"errors"
	"math"
)

// Style is the look of every figure of a report. A zero field takes its default.
type Style struct {
	Columns     int     `toml:"columns" json:"columns,omitzero"`           // 1 (default) or 2
	ColumnWidth float64 `toml:"column_width" json:"column_width,omitzero"` // in mm; 85
	TextWidth   float64 `toml:"text_width" json:"text_width,omitzero"`     // of two columns, in mm; 175
	FontSize    float64 `toml:"font_size" json:"font_size,omitzero"`       // in points; 9
	Font        string  `toml:"font" json:"font,omitzero"`                 // "serif" (default) or "sans"
	Palette     string  `toml:"palette" json:"palette,omitzero"`           // "colour" (default) or "grey"
	// FallbackFont is the path of a TrueType or OpenType file, for characters beyond Latin, Greek and Cyrillic.
	FallbackFont string `toml:"fallback_font" json:"fallback_font,omitzero"`
}

// WithDefaults returns the style with no field left to its default.
func (s Style) WithDefaults() Style {
	return s.Or(Style{Columns: 1, ColumnWidth: 85, TextWidth: 175, FontSize: 9, Font: "serif", Palette: "colour"})
}

// Or returns the style with each zero field taken from another.
func (s Style) Or(other Style) Style {
	return Style{
		Columns:      cmp.Or(s.Columns, other.Columns),
		ColumnWidth:  cmp.Or(s.ColumnWidth, other.ColumnWidth),
		TextWidth:    cmp.Or(s.TextWidth, other.TextWidth),
		FontSize:     cmp.Or(s.FontSize, other.FontSize),
		Font:         cmp.Or(s.Font, other.Font),
		Palette:      cmp.Or(s.Palette, other.Palette),
		FallbackFont: cmp.Or(s.FallbackFont, other.FallbackFont),
	}
}

// Validate checks that each field is zero or within its range.
func (s Style) Validate() error {
	// Larger type would leave no room between the labels of the axes.
	const millimetresPerFontPoint = 5.5
	full := s.WithDefaults()
	largest := max(9, math.Floor(min(full.ColumnWidth, full.TextWidth)/millimetresPerFontPoint))
	return errors.Join(
		oneOf("columns", s.Columns, 1, 2),
		within("column_width", s.ColumnWidth, 50, 400, "mm"),
		within("text_width", s.TextWidth, 50, 400, "mm"),
		within("font_size", s.FontSize, 5, largest, "points at this width"),
		oneOf("font", s.Font, "serif", "sans"),
		oneOf("palette", s.Palette, "colour", "color", "grey", "gray"),
	)
}
