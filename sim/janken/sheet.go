package janken

import (
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// table is a sheet whose rows and columns have been matched by name.
type table struct {
	*input.Sheet
	hands        []input.Row
	columns      []int      // of each hand
	weightColumn int        // 0 if there is none
	weightRow    *input.Row // nil if there is none
}

// readTable reads a square table of scores.
func readTable(grid *input.Grid) (s scoreTable, err error) {
	sheet, err := grid.Sheet()
	if err != nil {
		return s, err
	}
	if size := max(len(sheet.Rows), len(sheet.Header.Cells)); size > 2*MaxHands {
		return s, input.Errorf(sheet.File, sheet.Header.Line, "the table has %d rows or columns; the limit is %d hands", size, MaxHands)
	}
	t := table{Sheet: sheet}
	if err := t.supplyNames(); err != nil {
		return s, err
	}
	t.arrange()
	if err := t.match(); err != nil {
		return s, err
	}
	for _, row := range t.hands {
		s.hands = append(s.hands, row.Cells[0])
	}
	if s.weights, err = t.weights(); err == nil {
		s.scores, err = t.scores()
	}
	return s, err
}

func isWeight(name string) bool {
	return strings.EqualFold(name, "weight") || strings.EqualFold(name, "weights")
}

// arrange puts the column of the rows' names first, and drops columns of remarks.
func (t *table) arrange() {
	heads := func(name string) bool {
		return name != "" && slices.ContainsFunc(t.Header.Cells, func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	names := 0
	var kept []int
	for column, heading := range t.Header.Cells {
		allNames, allScores, anyNumber, isHand := true, true, false, false
		for _, row := range t.Rows {
			allNames = allNames && (heads(row.Cells[column]) || isWeight(row.Cells[column]))
			anyNumber = anyNumber || input.IsFigure(row.Cells[column])
			allScores = allScores && (isScore(row.Cells[column]) || isBlank(row.Cells[column]))
			isHand = isHand || heading != "" && strings.EqualFold(row.Cells[0], heading)
		}
		// A column of outcomes that has no row is a hand that was forgotten or misspelt, not a remark.
		isHand = isHand || allScores && slices.ContainsFunc(t.Column(column), func(cell string) bool { return !isBlank(cell) })
		if allNames && !anyNumber && names == 0 && column > 0 && !heads(t.Rows[0].Cells[0]) {
			names, kept = column, slices.Insert(kept, 0, column)
		} else if column == 0 || anyNumber || isHand || isWeight(heading) {
			kept = append(kept, column)
		}
	}
	reorder := func(row *input.Row) {
		cells := make([]string, len(kept))
		for i, column := range kept {
			cells[i] = row.Cells[column]
		}
		row.Cells = cells
	}
	reorder(&t.Header)
	for i := range t.Rows {
		reorder(&t.Rows[i])
	}
}

func (t *table) match() error {
	fail := func(row input.Row, format string, args ...any) error {
		return input.Errorf(t.File, row.Line, format, args...)
	}
	header := t.Header.Cells
	if hands := len(slices.DeleteFunc(slices.Clone(header[1:]), isWeight)); hands > MaxHands {
		return fail(t.Header, "the table has %d hands, past the limit of %d", hands, MaxHands)
	}
	columnOf := func(name string) int {
		if i := slices.Index(header[1:], name); i >= 0 {
			return i + 1
		}
		return 1 + slices.IndexFunc(header[1:], func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	for column := 1; column < len(header); column++ {
		switch name := header[column]; {
		case name == "":
			return fail(t.Header, "column %d has no name", column+1)
		case columnOf(name) != column, isWeight(name) && t.weightColumn != 0:
			return fail(t.Header, "two columns are named %q", name)
		case isWeight(name):
			t.weightColumn = column
		}
	}
	for _, row := range t.Rows {
		switch name := row.Cells[0]; {
		case isWeight(name) && (t.weightRow != nil || t.weightColumn != 0):
			return fail(row, "the weights are given twice")
		case isWeight(name):
			t.weightRow = &row
		case indexFold([]string{"total", "totals", "sum", "grand total"}, name) >= 0:
			return fail(row, "%q looks like a row of totals; remove it and its column, or give the hand another name", name)
		case columnOf(name) == 0:
			return fail(row, "a row must begin with the name of a hand, and %q heads no column%s", name, input.Suggest(name, header[1:]))
		case slices.Contains(t.columns, columnOf(name)):
			return fail(row, "two rows are named %q", name)
		default:
			t.hands, t.columns = append(t.hands, row), append(t.columns, columnOf(name))
		}
	}
	for column := 1; column < len(header); column++ {
		if column != t.weightColumn && !slices.Contains(t.columns, column) {
			return fail(t.Header, `column %q has no row; the table must be square, but for a column named "weight"`, header[column])
		}
	}
	return nil
}

func (t *table) weights() ([]Weight, error) {
	weights := make([]Weight, len(t.hands))
	for i, row := range t.hands {
		column := t.weightColumn
		if t.weightRow != nil {
			row, column = *t.weightRow, t.columns[i]
		}
		if column == 0 {
			weights[i] = WeightOf(big.NewRat(1, 1))
			continue
		}
		number, err := t.Number(row, column)
		if cell := row.Cells[column]; err != nil && !isBlank(cell) && !input.IsFigure(cell) {
			if weights[i], err = parseFormula(cell); err != nil {
				return nil, t.CellErrorf(row, column, "the weight %q is not a number or a formula: %w", cell, err)
			}
			continue
		} else if err != nil {
			return nil, err
		}
		if err := checkBits(number.Value); err != nil {
			return nil, t.CellErrorf(row, column, "%w", err)
		}
		if number.Value.Sign() < 0 {
			return nil, input.Errorf(t.File, row.Line, "the weight of %q is %s; it must be 0 or more",
				t.hands[i].Cells[0], row.Cells[column])
		}
		weights[i] = WeightOf(number.Value)
	}
	return weights, nil
}
