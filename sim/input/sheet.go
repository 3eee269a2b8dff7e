package input

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Sheet is a table without its title, comments, and empty rows and columns.
type Sheet struct {
	File   string
	Header Row    // on line 0 and with empty cells, where the table has none
	Rows   []Row  // at least one, each as wide as the header
	Notes  []Note // the lines that were passed over

	separator rune
	marks     string // the marks, "." or ",", that some cell surely uses as a decimal point
	groupers  string // those that some cell surely uses between thousands
}

// Row is one line of a sheet.
type Row struct {
	Line  int
	Cells []string // without the space around them
}

// ParseSheet reads a table of numbers that has a header. The file's name is for messages.
func ParseSheet(file, text string) (*Sheet, error) {
	grid, err := Split(file, text, nil)
	if err != nil {
		return nil, err
	}
	s, err := grid.Sheet()
	if err == nil && s.Header.Line == 0 {
		return nil, Errorf(file, s.Rows[0].Line,
			"the row begins with %q, but the table needs a header above it that names its %d columns",
			s.Rows[0].Cells[0], len(s.Header.Cells))
	}
	return s, err
}

// Sheet finds the table among the lines. Those above its header are a title.
func (g *Grid) Sheet() (*Sheet, error) {
	if g.height() == 0 {
		return nil, g.noTable()
	}
	s := &Sheet{File: g.File, Notes: slices.Clone(g.Notes), separator: g.separator}
	var header line
	at, usual := findHeader(g.lines), usualReach(g.lines)
	top := at + 1 // the first row
	if at > 0 && g.lines[at].isUnits() && g.lines[at-1].values == 0 && g.lines[at-1].width() >= usual {
		at--
		for _, unit := range g.lines[at+1].Cells {
			s.Notes = append(s.Notes, Note{g.lines[at+1].Line, strings.Trim(unit, "()[]")})
		}
	}
	if at >= 0 {
		header = g.lines[at]
	} else {
		top = slices.IndexFunc(g.lines, func(l line) bool { return l.filled > 1 && l.values > 0 && l.width() >= usual })
		at = top
	}
	if header.Line == 0 || header.values > 0 {
		if commented, found := g.commentedHeader(g.lines[at]); found {
			header, top = line{Row: commented}, at
		}
	}
	var rows []line
	for i, l := range g.lines {
		switch {
		case i < at, i >= top && usual > 0 && l.isProse(header.width()):
			s.Notes = append(s.Notes, Note{l.Line, l.text})
		case i >= top && (header.values > 0 || !slices.Equal(l.Cells, header.Cells)): // joined files repeat their header
			rows = append(rows, l)
		}
	}
	if s.Header = header.Row; len(rows) == 0 {
		return nil, Errorf(g.File, header.Line, "the header %.60q has no rows below it", header.text)
	}
	if err := s.fill(header, rows); err != nil {
		return nil, err
	}
	return s, s.square()
}

func (g *Grid) noTable() error {
	const needed = "a table has commas, semicolons, tabs, bars or spaces between its cells"
	switch {
	case len(g.lines) > 0:
		return Errorf(g.File, g.lines[0].Line, "%.60q is a single cell; %s", g.lines[0].text, needed)
	case len(g.Notes) > 0:
		last := g.Notes[len(g.Notes)-1]
		return Errorf(g.File, last.Line, "%.60q has no rows below it; %s", last.Text, needed)
	}
	return Errorf(g.File, 0, "the file is empty")
}

var unitPattern = lazyPattern(`^(?:[-–—]?|\(\pL*\)|\[\pL*\])$`)

// isUnits reports whether a line is a second header line that holds only dashes and units in brackets.
func (l line) isUnits() bool {
	return !slices.ContainsFunc(l.Cells, func(cell string) bool { return !unitPattern().MatchString(cell) })
}

// isProse reports whether a line that was cut at its spaces is a sentence and not a row of the given width.
func (l line) isProse(width int) bool {
	if l.spans == nil || IsFigure(l.Cells[0]) {
		return false
	}
	if strings.Contains(l.text, ": ") || strings.HasSuffix(l.text, ".") {
		return 2*l.values < l.filled
	}
	return l.values == 0 && l.filled != width && l.filled != width+1
}

// fill sets the header and the rows, with each cell under its heading.
func (s *Sheet) fill(header line, rows []line) error {
	uneven := func(l line) bool { return len(l.Cells) != cmp.Or(len(header.Cells), len(rows[0].Cells)) }
	if err := s.checkSize(len(header.Cells), len(rows)); err != nil {
		return err
	}
	// Names that stand to the left of a header can hide an empty cell in each row.
	indented := header.spans != nil && header.spans[0].start >= rows[0].spans[0].end && !IsFigure(rows[0].Cells[0])
	switch {
	case header.spans != nil && (indented || slices.ContainsFunc(rows, uneven)) && align(&header, rows):
	case header.Line > 0 && lacksCorner(header, rows):
		header.Cells = append([]string{""}, header.Cells...)
	case s.separator == ' ':
		if i := slices.IndexFunc(rows, uneven); i >= 0 {
			if header.Line == 0 {
				s.Header = rows[0].Row
			}
			return s.unevenRow(rows[i].Row, "line the columns up, or put commas between the cells")
		}
	}
	s.Header = header.Row
	for _, l := range rows {
		s.Rows = append(s.Rows, l.Row)
	}
	return nil
}

func (s *Sheet) unevenRow(row Row, cure string) error {
	return Errorf(s.File, row.Line, "the row has %d cells, but the header on line %d has %d; it ends with %q; %s",
		row.width(), s.Header.Line, s.Header.width(), row.Cells[row.width()-1], cure)
}

func (s *Sheet) checkSize(columns, rows int) error {
	const maxCells = 1 << 22
	if columns*rows > maxCells {
		return Errorf(s.File, 0, "the table has more than the limit of %d cells", maxCells)
	}
	return nil
}

// Column returns the cells below a heading.
func (s *Sheet) Column(column int) []string {
	cells := make([]string, len(s.Rows))
	for i, row := range s.Rows {
		cells[i] = row.Cells[column]
	}
	return cells
}

// CellErrorf returns an *Error that names a cell by its line and its column's heading.
func (s *Sheet) CellErrorf(row Row, column int, format string, args ...any) error {
	name := strconv.Quote(s.Header.Cells[column])
	if s.Header.Cells[column] == "" {
		name = strconv.Itoa(column + 1)
	}
	return Errorf(s.File, row.Line, "column %s: %w", name, fmt.Errorf(format, args...))
}

// UsesCommas reports whether commas separate the cells.
func (s *Sheet) UsesCommas() bool { return s.separator == ',' }

// UsesSemicolons reports whether semicolons separate the cells, as they do where the decimal mark is a comma.
func (s *Sheet) UsesSemicolons() bool { return s.separator == ';' }

func (row Row) width() int {
	w := len(row.Cells)
	for w > 0 && row.Cells[w-1] == "" {
		w--
	}
	return w
}

// square makes every row as wide as the header, and drops the empty columns.
func (s *Sheet) square() error {
	columns := s.Header.width()
	for _, row := range s.Rows {
		// Words may stand past the header. What begins with a digit may be the rest of a number such as 1,143.
		if slices.ContainsFunc(row.Cells[min(s.Header.width(), len(row.Cells)):], func(cell string) bool {
			return cell != "" && unicode.IsDigit([]rune(cell)[0]) || IsFigure(cell)
		}) && s.Header.Line > 0 {
			return s.unevenRow(row, "put a cell that holds a comma in quotes")
		}
		columns = max(columns, row.width())
	}
	if err := s.checkSize(columns, len(s.Rows)); err != nil {
		return err
	}
	used := make([]bool, columns)
	rows := append([]Row{s.Header}, s.Rows...)
	for _, row := range rows {
		for i, cell := range row.Cells[:row.width()] {
			used[i] = used[i] || cell != ""
			s.noteMarks(cell)
		}
	}
	for r, row := range rows {
		rows[r].Cells = nil
		for i, cell := range slices.Concat(row.Cells, make([]string, columns))[:columns] {
			if used[i] {
				rows[r].Cells = append(rows[r].Cells, cell)
			}
		}
	}
	s.Header, s.Rows = rows[0], rows[1:]
	return nil
}
