package input

import (
	"slices"
	"strconv"
	"strings"
)

// usualReach returns how many cells most lines have, up to their last value.
// Words to the right of the values are remarks, and need no heading.
func usualReach(lines []line) (usual int) {
	widths := map[int]int{}
	for _, l := range lines {
		if w := l.reach; l.values > 0 && l.filled > 1 {
			if widths[w]++; widths[w] >= widths[usual] {
				usual = w
			}
		}
	}
	return usual
}

// findHeader returns the index of the header, or -1. It stands right above a line
// with values, and never below a line of values alone.
func findHeader(lines []line) int {
	usual := usualReach(lines)
	if usual == 0 { // no cell holds a value, so guess that the widest line is the header
		widest := 0
		for i, l := range lines {
			if l.width() > lines[widest].width()+1 {
				widest = i
			}
		}
		return widest
	}
	// The likeliest kind of header comes first.
	for _, isHeader := range []func(l line, below []line) bool{
		func(l line, _ []line) bool { return l.values == 0 && l.width() >= usual },
		lacksCorner,
		func(l line, _ []line) bool { return l.values == 0 && l.width() == usual-1 && l.spans != nil },
		func(l line, below []line) bool { // one that names columns by numbers
			return l.width() >= usual && (l.values < l.filled || l.first > below[0].first)
		},
		func(l line, _ []line) bool { return l.values == 0 },
	} {
		for i, l := range lines[:len(lines)-1] {
			if l.filled > 1 && lines[i+1].values > 0 && isHeader(l, lines[i+1:]) {
				if i > 0 && l.values > 0 && l.first == 0 && lines[i-1].first > 0 &&
					slices.Contains(lines[i-1].Cells, l.Cells[0]) {
					return i - 1 // the line is a row with too many cells, whose name heads a column
				}
				return i
			}
			if l.filled > 1 && l.values == l.filled {
				break
			}
		}
	}
	return -1
}

// lacksCorner reports whether a header has no cell above the rows' names, as R writes it.
// The first cells count as names if the header repeats them, if only values follow them, or if they number the rows.
func lacksCorner(header line, below []line) bool {
	if header.first != 0 || header.values == header.filled {
		return false
	}
	named, quoted := true, true
	var names []string
	for _, l := range below {
		name := l.Cells[0]
		repeated := !IsFigure(name) && slices.Contains(header.Cells, name)
		if l.first != 0 || len(l.Cells) <= header.width() || l.width() > header.width()+1 {
			return false
		}
		full := l.width() > header.width()
		beforeValues := full && header.values == 0 && l.values == l.filled-1 && l.reach == l.width()
		named = named && (repeated || beforeValues && !IsFigure(name))
		quoted = quoted && full && strings.HasPrefix(l.text, `"`) && IsFigure(name)
		names = append(names, name)
	}
	longer := slices.ContainsFunc(below, func(l line) bool { return l.width() > header.width() })
	// Between commas, a cell too many may be the rest of a number such as 1,5.
	counted := Counts(names) && !strings.HasPrefix(below[0].text, names[0]+",")
	return longer && (named || header.values == 0 && (quoted || counted))
}

// Counts reports whether the cells number their rows, from 0 or from 1.
func Counts(cells []string) bool {
	from := 0
	if len(cells) > 0 && cells[0] == "1" {
		from = 1
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(from+i) {
			return false
		}
	}
	return true
}

// commentedHeader returns the header that NumPy writes, "# n mean": the last comment
// above a row, if it has a heading for each cell of the row.
func (g *Grid) commentedHeader(row line) (header Row, found bool) {
	for _, note := range g.Notes {
		if note.Line > row.Line {
			break
		}
		text, isComment := strings.CutPrefix(note.Text, "#")
		cells := strings.Fields(text)
		if at := strings.IndexAny(text, ",;\t"); at >= 0 {
			cells = strings.Split(text, text[at:at+1])
		}
		for i, cell := range cells {
			cells[i] = strings.Trim(cell, ` "`)
		}
		header = Row{note.Line, cells}
		found = isComment && row.first == 0 && header.width() >= row.reach && header.width() <= len(row.Cells)
	}
	return header, found
}

// align puts each cell of a table that is laid out with spaces under the heading that it stands
// below, so that an empty cell keeps its place. What stands to the left of all headings is a row's name.
// It changes nothing and returns false unless every cell has a place of its own.
func align(header *line, rows []line) bool {
	columns := append([]span{{0, header.spans[0].start}}, header.spans...)
	aligned := make([][]string, len(rows))
	for r, row := range rows {
		cells := make([]string, 0, len(row.Cells)+1)
		for i, at := range row.spans {
			for len(cells) < len(columns) && columns[len(cells)].end <= at.start {
				cells = append(cells, "")
			}
			column := len(cells)
			if column == len(columns) || at.end <= columns[column].start ||
				column+1 < len(columns) && at.end > columns[column+1].start {
				return false
			}
			cells = append(cells, row.Cells[i])
		}
		aligned[r] = cells
	}
	header.Cells = append([]string{""}, header.Cells...)
	for r := range rows {
		rows[r].Cells = aligned[r]
	}
	return true
}
