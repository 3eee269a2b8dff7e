package tablefmt

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
)

const columnGap = "  "

// WriteText writes the table as aligned columns for a terminal.
func (v View) WriteText(w io.Writer) {
	plain := notation{
		text:      func(s string) string { return s },
		number:    Rounded.String,
		invisible: func(s string) string { return strings.Repeat(" ", len(s)) },
		atLeast:   ">=", percent: "%", infty: "inf",
	}
	// A fixed condition, since the default one follows the locale.
	measure := &runewidth.Condition{StrictEmojiNeutral: true}

	// Lines are written one by one, since a padded copy of a long table would be several times its size.
	text := func(column Column, line int) string { // the groups, the names, then the rows
		if line < 2 {
			return [2]string{column.Group, column.Name}[line]
		}
		return plain.cell(column, line-2)
	}
	widths := make([]int, len(v.Columns))
	for i, column := range v.Columns {
		for line := range 2 + v.Rows {
			widths[i] = max(widths[i], measure.StringWidth(text(column, line)))
		}
	}

	if len(v.Settings) > 0 {
		fmt.Fprintln(w, strings.Join(v.Settings, " "))
	}
	cells := make([]string, len(v.Columns))
	for line := range 2 + v.Rows {
		if line == 0 && v.spans() == nil {
			continue
		}
		for i, column := range v.Columns {
			if column.Numeric {
				cells[i] = measure.FillLeft(text(column, line), widths[i])
			} else {
				cells[i] = measure.FillRight(text(column, line), widths[i])
			}
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(cells, columnGap), " "))
	}
	for _, note := range v.Notes {
		fmt.Fprintln(w, note)
	}
}
