package janken

import (
	"fmt"
	"slices"

	"example.org/settle/sim/input"
)

func isCell(cell string) bool { return isBlank(cell) || isScore(cell) || input.IsFigure(cell) }

// supplyNames gives a matrix the header or the rows' names that it lacks.
// Rows and columns are then in the same order.
func (t *table) supplyNames() error {
	if t.Header.Line != 0 && t.headerIsARow() {
		t.Rows, t.Header = slices.Insert(t.Rows, 0, t.Header), input.Row{Cells: make([]string, len(t.Header.Cells))}
	}
	if t.Header.Line == 0 {
		return t.supplyHeader()
	}
	header, first := t.Header.Cells, t.Column(0)
	if slices.ContainsFunc(first, func(name string) bool { return name != "" && indexFold(header, name) >= 0 }) {
		return nil
	}
	hands := slices.DeleteFunc(slices.Clone(header), isWeight)
	switch {
	case len(hands) == len(first)+1 && input.Counts(first): // R's and pandas' row numbers
		for i, row := range t.Rows {
			row.Cells[0] = hands[i+1]
		}
	case len(hands) == len(first) && header[0] != "" &&
		!slices.ContainsFunc(first, func(cell string) bool { return !isCell(cell) }):
		t.nameRows(hands)
	}
	return nil
}

// headerIsARow reports whether the line that looked like a header is the first row of a matrix.
func (t *table) headerIsARow() bool {
	header, names := t.Header.Cells, t.Column(0)
	if slices.ContainsFunc(header[1:], func(cell string) bool { return !isCell(cell) }) || slices.Equal(header[1:], names) {
		return false
	}
	if len(header) == len(names)+2 {
		return indexFold(header[1:], names[0]) < 0 && !isCell(header[0])
	}
	// With a blank corner it may as well name the hands by numbers, unless the whole diagonal is blank.
	for i, row := range t.Rows {
		if len(header) != len(names)+1 || !isBlank(row.Cells[i+1]) {
			return false
		}
	}
	return isBlank(header[0])
}

func (t *table) supplyHeader() error {
	top, first := t.Rows[0], t.Column(0)
	rows, columns := len(first), len(top.Cells)
	t.Header.Line = top.Line
	switch {
	case rows == columns && rows > 3 && input.Counts(first[1:]) && slices.Equal(first[1:], top.Cells[1:]):
		return input.Errorf(t.File, top.Line, "the first row and column may be scores or the hands' numbers; "+
			"empty the corner cell %q if they are numbers, and else add a header", first[0])
	case rows == columns:
		for i := range t.Header.Cells {
			t.Header.Cells[i] = fmt.Sprintf("H%d", i+1)
		}
		t.nameRows(t.Header.Cells)
	case rows == columns+1 && columns > 2 && input.Counts(top.Cells): // pandas' column numbers
		t.Header, t.Rows = top, t.Rows[1:]
		t.nameRows(top.Cells)
	case columns == rows+1 && (rows > 2 && input.Counts(first) || !slices.ContainsFunc(first, input.IsFigure)):
		copy(t.Header.Cells[1:], first)
	default:
		return input.Errorf(t.File, top.Line,
			"the table has %d rows of %d cells; with no header that names the hands, it must be square", rows, columns)
	}
	return nil
}

func (t *table) nameRows(names []string) {
	for i, row := range t.Rows {
		t.Rows[i].Cells = append([]string{names[i]}, row.Cells...)
	}
	t.Header.Cells = append([]string{""}, t.Header.Cells...)
}
