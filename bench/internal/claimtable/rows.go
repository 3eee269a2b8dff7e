package claimtable

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// claimTable is a table of claims, as read.
type claimTable struct {
	of         results.Quantity // "" where neither the header nor the caller names it
	parameters []string         // those that have a column
	rows       []claimRow
	noted      []provision // the settings in the title, such as hands=5, that no column gives
	warnings   []string
}

// claimRow is a figure, and the settings at which it is claimed.
type claimRow struct {
	line     int
	settings model.Settings
	claim    verdict.Claim
	blanks   []provision // of its empty cells
	hinted   []provision // by its remarks
}

// readClaimTable reads the figures of a quantity, or if that is "" of the one that the header names.
func readClaimTable(sheet *input.Sheet, terms tableTerms, of results.Quantity) (table claimTable, err error) {
	if sheet, err = rowsOfModel(sheet, terms); err != nil {
		return table, err
	}
	if err := checkStrays(sheet); err != nil {
		return table, err
	}
	sheet = lengthened(sheet, terms)
	layout, err := layoutOf(sheet, terms, of)
	if err != nil {
		return table, err
	}
	table.of = layout.of
	for _, name := range layout.parameters {
		table.parameters = append(table.parameters, name)
	}
	open := terms.without(table.parameters)
	table.noted = open.notedSettings(sheet)
	seen := map[string]input.Row{}
	for _, row := range sheet.Rows {
		if isMissing(row.Cells[layout.figures]) {
			table.warnings = append(table.warnings,
				input.Errorf(sheet.File, row.Line, "the row claims no figure, and is passed over").Error())
			continue
		}
		r, err := layout.readRow(sheet, row, terms)
		if err != nil {
			return table, err
		}
		r.hinted = open.hintedSettings(sheet, row, layout.remarks)
		key := fmt.Sprint(r.settings.Numbers, r.settings.Words, r.settings.From)
		if twin, found := seen[key]; found && r.blanks == nil && r.hinted == nil &&
			twin.Cells[layout.figures] != row.Cells[layout.figures] {
			if err := open.checkTwins(sheet, row, twin, layout.remarks); err != nil {
				return table, err
			}
		}
		seen[key], table.rows = row, append(table.rows, r)
	}
	return table, nil
}

// checkStrays refuses a row that was typed with the wrong separator, and so would be passed over.
func checkStrays(sheet *input.Sheet) error {
	lines := slices.Clone(sheet.Notes)
	for _, row := range sheet.Rows {
		if strings.Join(row.Cells, "") == row.Cells[0] {
			lines = append(lines, input.Note{Line: row.Line, Text: row.Cells[0]})
		}
	}
	for _, l := range lines {
		words := strings.FieldsFunc(l.Text, func(r rune) bool { return strings.ContainsRune(" \t;:=|", r) })
		isRow := false // two figures side by side, as a remark seldom has
		for i := 1; i < len(words); i++ {
			isRow = isRow || input.IsFigure(words[i-1]) && input.IsFigure(words[i])
		}
		isRow = isRow || len(words) == len(sheet.Header.Cells) && len(words) > 2 &&
			input.IsFigure(words[len(words)-1]) && slices.ContainsFunc(words[:len(words)-1], input.IsFigure) &&
			!strings.ContainsAny(l.Text, ":=")
		if isRow && l.Line > sheet.Header.Line && !strings.HasPrefix(l.Text, "#") {
			return input.Errorf(sheet.File, l.Line,
				"%.60q looks like a row; separate its cells as in the header, or begin it with #", l.Text)
		}
	}
	return nil
}

// lengthened gives each figure a row of its own, where the table has a column of figures for each
// value of one parameter, under headings such as "hands=3", "3 hands" or "synchronous".
func lengthened(sheet *input.Sheet, terms tableTerms) *input.Sheet {
	names := headings(sheet, terms.parameters)
	var parameters []string
	values := map[int]string{}
	for column, heading := range sheet.Header.Cells {
		found := terms.without(names).settingsIn(heading)
		if words := len(wordsPattern.FindAllString(heading, -1)); len(found) == 1 && words <= 2+strings.Count(heading, "=") {
			parameters, values[column] = append(parameters, found[0].Name), found[0].Value
		}
	}
	if len(values) < 2 || len(slices.Compact(parameters)) > 1 || slices.Contains(names, stdErrColumn) {
		return sheet
	}
	with := func(row input.Row, more ...string) input.Row {
		var cells []string
		for column, cell := range row.Cells {
			if values[column] == "" {
				cells = append(cells, cell)
			}
		}
		return input.Row{Line: row.Line, Cells: append(cells, more...)}
	}
	long := *sheet
	long.Header, long.Rows = with(sheet.Header, parameters[0], claimedColumn), nil
	for _, column := range slices.Sorted(maps.Keys(values)) {
		for _, row := range sheet.Rows {
			long.Rows = append(long.Rows, with(row, values[column], row.Cells[column]))
		}
	}
	return &long
}

// rowsOfModel drops the rows of other models, where a column headed "model" names this one in some row.
func rowsOfModel(sheet *input.Sheet, terms tableTerms) (*input.Sheet, error) {
	column := slices.Index(headings(sheet, nil), modelColumn)
	if column < 0 || slices.Contains(terms.parameters, modelColumn) {
		return sheet, nil
	}
	own := *sheet
	own.Rows = nil
	for _, row := range sheet.Rows {
		if strings.EqualFold(row.Cells[column], terms.model) {
			own.Rows = append(own.Rows, row)
		}
	}
	for _, row := range sheet.Rows {
		switch cell := row.Cells[column]; {
		case own.Rows == nil && slices.Contains(terms.rivals, plainWord(cell)):
			return nil, sheet.CellErrorf(row, column, "the row is about %s, and no row is about %s", cell, terms.model)
		case own.Rows != nil && cell == "":
			return nil, sheet.CellErrorf(row, column, "the cell is empty; name the model in every row")
		}
	}
	if own.Rows == nil {
		return sheet, nil
	}
	return &own, nil
}

func (l tableLayout) readRow(sheet *input.Sheet, row input.Row, terms tableTerms) (r claimRow, err error) {
	r.line = row.Line
	for column, cell := range row.Cells {
		name, isParameter := l.parameters[column]
		words, takesWord := terms.words[name]
		switch {
		case column == l.from:
			r.settings.From = cell
		case !isParameter:
		case isMissing(cell):
			r.blanks = append(r.blanks, provision{name, "", sheet.CellErrorf(row, column,
				"the cell is empty, which may mean the value above or the default; write the value of %s in every row", name)})
		case takesWord:
			if !slices.Contains(words, cell) && slices.Contains(words, plainWord(cell)) {
				cell = plainWord(cell)
			}
			r.settings = r.settings.WithWord(name, cell)
		default:
			number, err := sheet.Number(row, column)
			if err != nil {
				return r, err
			}
			r.settings = r.settings.WithNumber(name, number.Intended())
		}
	}
	r.claim, err = l.readFigure(sheet, row)
	return r, err
}

func (l tableLayout) readFigure(sheet *input.Sheet, row input.Row) (verdict.Claim, error) {
	if slices.Contains([]string{"inf", "+inf", "infinity", "∞", `\infty`}, strings.ToLower(row.Cells[l.figures])) {
		return verdict.Claim{Value: results.Inf()}, nil
	}
	figure, err := sheet.Figure(row, l.figures)
	if err != nil {
		return verdict.Claim{}, err
	}
	if l.stdErr >= 0 && !isMissing(row.Cells[l.stdErr]) {
		stdErr, err := sheet.Number(row, l.stdErr)
		switch cell := row.Cells[l.stdErr]; {
		case err != nil:
			return verdict.Claim{}, err
		case figure.Uncertainty != nil:
			return verdict.Claim{}, sheet.CellErrorf(row, l.stdErr, "%q is a second uncertainty for %q; keep one",
				cell, row.Cells[l.figures])
		case stdErr.Value.Sign() < 0 || strings.HasSuffix(cell, "%"):
			return verdict.Claim{}, sheet.CellErrorf(row, l.stdErr,
				"%q is not a standard error, which is a number from 0 up in the figure's unit", cell)
		}
		figure.Uncertainty = &stdErr
	}
	claim := verdict.Claim{Printed: figure.Text}
	if figure.Unit.Sign() == 0 {
		claim = verdict.Claim{Value: results.Rat(figure.Value), Fraction: figure.Value}
	}
	switch u := figure.Uncertainty; {
	case u == nil:
	case u.Value.Sign() > 0:
		claim.StdErr = results.Rat(u.Value)
	case u.Unit.Sign() > 0 && u.Unit.Cmp(big.NewRat(1, 1)) < 0: // 0.00 is an error that was rounded away
		claim.StdErr = results.Rat(new(big.Rat).Quo(u.Unit, big.NewRat(2, 1)))
	}
	return claim, nil
}
