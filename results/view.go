package results

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestFraction = 30 // the most characters of a fraction or count that people see
	longestUnbroken = 40 // a typeset column with longer text is set in paragraphs
)

// view is a table as people read it: rounded, with no column of details or of
// blanks, and with the settings that all rows share stated once.
type view struct {
	caption  string
	settings []string // "janken", "hands=3"
	columns  []viewColumn
	rows     int
	notes    []string
}

type viewColumn struct {
	Column
	numeric  bool // set flush right
	long     bool // holds text that should be broken into lines
	decimals int  // the widest point and fraction among the cells
	cells    []viewCell
}

type viewCell struct {
	text    string // if number has no digits
	number  Rounded
	atLeast bool
	percent bool
}

func (t Table) view() view {
	v := view{caption: printable(t.Caption), rows: len(t.Rows)}
	for _, note := range t.Notes {
		v.notes = append(v.notes, printable(note))
	}
	cells := make([]Cell, len(t.Rows))
	for i, column := range t.Columns {
		for r, row := range t.Rows {
			cells[r] = row[i]
		}
		constant := len(cells) > 0 && !slices.ContainsFunc(cells, func(c Cell) bool { return c != cells[0] })
		lastChance := i == len(t.Columns)-1 && len(v.columns) == 0
		switch {
		case lastChance:
			v.addColumn(column, cells)
		case column.Detail, constant && cells[0] == Cell{}:
		case constant && column.Setting && column.Name == "model":
			v.settings = append(v.settings, printable(cells[0].Text))
		case constant && column.Setting && column.Group == "":
			v.settings = append(v.settings, printable(column.Name+"="+cells[0].Text))
		default:
			v.addColumn(column, cells)
		}
	}
	return v
}

func (v *view) addColumn(column Column, cells []Cell) {
	column.Name, column.Group = printable(column.Name), printable(column.Group)
	shown := viewColumn{Column: column, cells: make([]viewCell, len(cells))}
	for r, cell := range cells {
		switch cell.Kind {
		case "", textKind, boolKind:
			shown.cells[r].text = printable(cell.Text)
			shown.long = shown.long || utf8.RuneCountInString(cell.Text) > longestUnbroken
		case fractionKind:
			shown.cells[r].text = v.shorten(cell.Text)
		default:
			if cell.Kind == digitsKind && len(cell.Text) > longestFraction {
				value, _ := ParseNumber(cell.Text)
				cell = NumberCell(value)
			}
			shown.cells[r] = viewCell{number: cell.rounded(), atLeast: cell.Kind == atLeastKind, percent: cell.Kind == percentKind}
			shown.numeric, shown.decimals = true, max(shown.decimals, shown.cells[r].decimals())
		}
	}
	v.columns = append(v.columns, shown)
}

// shorten cuts the middle out of each side of a long fraction.
func (v *view) shorten(fraction string) string {
	const note = "A fraction with … is shortened; CSV and JSON hold it whole."
	const kept = longestFraction/4 - 1
	if len(fraction) <= longestFraction {
		return fraction
	}
	if !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
	sides := strings.Split(fraction, "/")
	for i, side := range sides {
		if len(side) > 2*kept+1 {
			sides[i] = side[:kept] + "…" + side[len(side)-kept:]
		}
	}
	return strings.Join(sides, "/")
}

// decimals counts the point and the digits after it.
func (c viewCell) decimals() int {
	if point := strings.IndexByte(c.number.Digits, '.'); point >= 0 && c.number.Power == 0 {
		return len(c.number.Digits) - point
	}
	return 0
}

// padding returns the characters, to be set invisibly after the cell in the
// given row, that line up the decimal points of the column.
func (c viewColumn) padding(row int) string {
	cell := c.cells[row]
	missing := c.decimals - cell.decimals()
	switch {
	case missing == 0 || cell.number.Digits == "" || cell.number.Power != 0:
		return ""
	case cell.decimals() == 0:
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

func (n notation) cell(column viewColumn, row int) string {
	cell := column.cells[row]
	if cell.number.Digits == "" {
		return n.text(cell.text)
	}
	text := strings.Replace(n.number(cell.number), "inf", n.infty, 1)
	if cell.atLeast {
		text = n.atLeast + text
	}
	if cell.percent {
		text += n.percent
	}
	if padding := column.padding(row); padding != "" {
		text += n.invisible(padding)
	}
	return text
}

// title returns the column's name as a typeset table prints it, and whether that is a symbol.
func (c viewColumn) title() (title string, symbol bool) {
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

// spans returns nil if no column is in a group.
func (v view) spans() []span {
	var spans []span
	for i, column := range v.columns {
		if i == 0 || column.Group != v.columns[i-1].Group {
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
func (v view) footnotes() []string {
	if len(v.settings) == 0 {
		return v.notes
	}
	heading := "Settings: "
	if len(v.settings) == 1 && !strings.Contains(v.settings[0], "=") {
		heading = "Model: "
	}
	return append([]string{heading + strings.Join(v.settings, ", ") + "."}, v.notes...)
}

// printable makes text one line of valid UTF-8 that no terminal takes for a command.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
