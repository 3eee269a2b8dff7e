// Package tablefmt writes tables: as text, LaTeX and HTML for people, and as CSV and JSON for programs. It knows
// the syntax of each format and escapes all text for it. The package results decides what a table holds.
package tablefmt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// These limits keep the columns of a table narrow enough to read.
const (
	MaxDigits   = 30 // the most characters of a fraction or count that people see
	MaxUnbroken = 40 // a typeset column with longer text is set in paragraphs
)

// View is a table as people read it: numbers are rounded, columns that are details or blank are left out, and
// settings that all rows share are stated once.
type View struct {
	Caption  string
	Settings []string // "janken", "hands=3"
	Columns  []Column
	Rows     int
	Notes    []string
}

// Column is one column of a View.
type Column struct {
	Name, Group string
	Numeric     bool // set flush right
	Long        bool // holds text that should be broken into lines
	Decimals    int  // the widest point and fraction among the cells
	Cells       []Cell
}

// Cell is text or a rounded number.
type Cell struct {
	Text    string // shown if Number has no digits
	Number  Rounded
	AtLeast bool
	Percent bool
}

// Shorten cuts the middle out of each side of a long fraction.
func (v *View) Shorten(fraction string) string {
	const note = "A fraction with … is shortened; CSV and JSON hold it whole."
	const kept = MaxDigits/4 - 1
	if len(fraction) <= MaxDigits {
		return fraction
	}
	if !slices.Contains(v.Notes, note) {
		v.Notes = append(v.Notes, note)
	}
	sides := strings.Split(fraction, "/")
	for i, side := range sides {
		if len(side) > 2*kept+1 {
			sides[i] = side[:kept] + "…" + side[len(side)-kept:]
		}
	}
	return strings.Join(sides, "/")
}

// Decimals counts the point and the digits after it.
func (c Cell) Decimals() int {
	if point := strings.IndexByte(c.Number.Digits, '.'); point >= 0 && c.Number.Power == 0 {
		return len(c.Number.Digits) - point
	}
	return 0
}

// padding returns the characters, to be set invisibly after the cell in the
// given row, that line up the decimal points of the column.
func (c Column) padding(row int) string {
	cell := c.Cells[row]
	missing := c.Decimals - cell.Decimals()
	switch {
	case missing == 0 || cell.Number.Digits == "" || cell.Number.Power != 0:
		return ""
	case cell.Decimals() == 0:
		return "." + strings.Repeat("0", missing-1)
	}
	return strings.Repeat("0", missing)
}

// notation is how one format spells the parts of a cell.
type notation struct {
	text                    func(string) string
	number                  func(Rounded) string
	invisible               func(string) string
	atLeast, percent, infty string
}

func (n notation) cell(column Column, row int) string {
	cell := column.Cells[row]
	if cell.Number.Digits == "" {
		return n.text(cell.Text)
	}
	text := strings.Replace(n.number(cell.Number), "inf", n.infty, 1)
	if cell.AtLeast {
		text = n.atLeast + text
	}
	if cell.Percent {
		text += n.percent
	}
	if padding := column.padding(row); padding != "" {
		text += n.invisible(padding)
	}
	return text
}

// title returns the column's name as a typeset table prints it, and whether that is a symbol.
func (c Column) title() (title string, symbol bool) {
	switch c.Name {
	case "stderr":
		return "std. err.", false
	case "ci_low", "ci_high":
		return "CI " + c.Name[len("ci_"):], false
	case "exact_mean", "max_mean", "worst_case", "placements_reached":
		return strings.ReplaceAll(c.Name, "_", " "), false
	}
	return c.Name, len(c.Name) == 1 && unicode.IsLetter(rune(c.Name[0]))
}

// span is a run of columns under one group heading, or under none.
type span struct {
	heading      string
	first, count int
}

// spans groups neighbouring columns by their shared heading. It returns nil if no column has one.
func (v View) spans() []span {
	var spans []span
	for i, column := range v.Columns {
		if i == 0 || column.Group != v.Columns[i-1].Group {
			spans = append(spans, span{heading: column.Group, first: i})
		}
		spans[len(spans)-1].count++
	}
	if len(spans) == 1 && spans[0].heading == "" {
		return nil
	}
	return spans
}

// footnotes returns what a typeset table prints beneath itself.
func (v View) footnotes() []string {
	if len(v.Settings) == 0 {
		return v.Notes
	}
	heading := "Settings: "
	if len(v.Settings) == 1 && !strings.Contains(v.Settings[0], "=") {
		heading = "Model: "
	}
	return append([]string{heading + strings.Join(v.Settings, ", ") + "."}, v.Notes...)
}

// Printable replaces control characters by spaces and invalid UTF-8 by U+FFFD, so that text stays on one line and
// cannot send escape sequences to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Rounded is a number as people read it: Digits·10^Power.
type Rounded struct {
	Digits string // such as "-17.09" or "inf"
	Power  int
}

// String returns the number as "17.09" or "2.7e+1760".
func (r Rounded) String() string {
	if r.Power == 0 {
		return r.Digits
	}
	return fmt.Sprintf("%se%+d", r.Digits, r.Power)
}
