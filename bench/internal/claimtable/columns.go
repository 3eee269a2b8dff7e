package claimtable

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/sim/input"
)

// tableTerms is what the reader of a table of claims must know of a model.
type tableTerms struct {
	model      string
	rivals     []string // names in a column headed "model" that surely mean another model
	parameters []string
	words      map[string][]string // of the parameters that take a word
}

// The headings that are neither parameters nor quantities.
const (
	claimedColumn = "claimed" // the figures, whatever the quantity
	stdErrColumn  = "stderr"
	modelColumn   = "model"
	fromColumn    = "from"
)

var (
	stdErrHeading = regexp.MustCompile(`^(?:mean_)?(?:(?:std|standard)\.?_?err(?:or)?\.?|s\.?e\.?m?\.?|err(?:or)?|uncertainty|±|\+/-)$`)
	// sampleHeading matches what a simulation says of its sample beside a standard error.
	sampleHeading = regexp.MustCompile(`^(?:trials|runs|samples|count|seed|sd|std|stdev|ci_low|ci_high|median|p99|max)$`)
	// indexHeading matches the names that pandas and R give the rows' numbers.
	indexHeading   = regexp.MustCompile(`^(?:|unnamed:_0(?:\.\d+)?|index|\.\.\.1)$`)
	counterHeading = regexp.MustCompile(`^(?:x|row|id|no\.?)$`)
	spreadCell     = regexp.MustCompile(`^(?:(?:±|\+/-) ?[\d.]+%?|[(\[][\d.]+[,;] ?[\d.]+[)\]])$`)
	wholeCell      = regexp.MustCompile(`^\d+$`)
)

// tableLayout says what the columns of a table of claims hold. An absent column is -1.
type tableLayout struct {
	parameters            map[int]string
	figures, stdErr, from int
	of                    results.Quantity
	remarks               []int // the columns that are passed over
}

// plainHeading spells a heading as settle does: "Max mean" is max_mean, and NumPy's "#n" is n.
func plainHeading(heading string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimLeft(heading, "# ")), " ", "_")
}

// headings returns the name that each column has among the known ones, or else its plain heading.
func headings(sheet *input.Sheet, known []string) []string {
	names := slices.Clone(sheet.Header.Cells)
	for column, heading := range names {
		plain := plainHeading(heading)
		switch i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, plain) }); {
		case slices.Contains(known, heading):
		case i >= 0:
			names[column] = known[i]
		case stdErrHeading.MatchString(plain):
			names[column] = stdErrColumn
		default:
			names[column] = plain
		}
	}
	return names
}

// layoutOf reads a header. It passes over results, the rows' numbers and words, but no other numbers.
func layoutOf(sheet *input.Sheet, terms tableTerms, of results.Quantity) (tableLayout, error) {
	layout := tableLayout{parameters: map[int]string{}, figures: -1, stdErr: -1, from: -1, of: of}
	known := append(slices.Clone(terms.parameters), claimedColumn)
	for _, q := range study.Quantities() {
		known = append(known, string(q))
	}
	const maxColumns = 1000
	if len(sheet.Header.Cells) > maxColumns {
		return layout, input.Errorf(sheet.File, sheet.Header.Line, "the table has more than the limit of %d columns",
			maxColumns)
	}
	names := headings(sheet, known)
	has := func(name string) bool { return slices.Contains(names, name) }
	mistake := func(format string, args ...any) (tableLayout, error) {
		return layout, input.Errorf(sheet.File, sheet.Header.Line, format, args...)
	}
	// What run and exact print has the parameters first, and the results from the trials or the mean on.
	isOwn := has(stdErrColumn) && has("ci_low") && has("verdict") || has("relative_error") || has("fraction") && has("max_mean")
	firstResult := slices.IndexFunc(names, func(name string) bool { return name == "trials" || name == string(results.Mean) })
	if isOwn && !has(claimedColumn) {
		of = cmp.Or(of, results.Mean)
	}
	for column, name := range names {
		isKnown := slices.Contains(known, name)
		switch {
		case (isKnown || name == stdErrColumn) && slices.Index(names, name) < column:
			return mistake("two columns are headed %q", name)
		case slices.Contains(terms.parameters, name):
			layout.parameters[column] = name
		case name == stdErrColumn:
			layout.stdErr = column
		case name == fromColumn && strings.Contains(strings.Join(sheet.Column(column), ""), "="):
			layout.from = column
		case !isKnown:
			isResult := isOwn && firstResult >= 0 && column >= firstResult
			if isResult || name == "fraction" || has(stdErrColumn) && sampleHeading.MatchString(name) {
				continue
			}
			if cells := sheet.Column(column); isIndex(name, cells) {
				if name == "" && !input.Counts(cells) { // it may yet be a parameter that lacks its heading
					layout.remarks = append(layout.remarks, column)
				}
				continue
			}
			if err := checkRemarks(sheet, column, terms, known); err != nil {
				return layout, err
			}
			layout.remarks = append(layout.remarks, column)
		case of != "" && name != claimedColumn && name != string(of):
		case layout.figures >= 0:
			return mistake("both %q and %q hold claimed figures; choose a quantity with Claim.Of",
				sheet.Header.Cells[layout.figures], sheet.Header.Cells[column])
		default:
			if layout.figures = column; name != claimedColumn {
				layout.of = results.Quantity(name)
			}
		}
	}
	if layout.figures < 0 {
		return mistake("no column is headed %q or %q; the header must name the parameters and the claimed quantity, as in n,mean",
			cmp.Or(of, results.Mean), claimedColumn)
	}
	if mean := slices.Index(names, string(results.Mean)); mean >= 0 && mean != layout.figures {
		layout.stdErr = -1 // it is the mean's
	}
	return layout, nil
}

// isIndex reports whether a column numbers the rows. Those of a data frame keep their numbers when it is filtered or sorted.
func isIndex(name string, cells []string) bool {
	if !indexHeading.MatchString(name) {
		return counterHeading.MatchString(name) && input.Counts(cells)
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
	return !slices.ContainsFunc(cells, func(cell string) bool { return !wholeCell.MatchString(cell) }) &&
		(distinct || cells[0] == "0")
}

// checkRemarks refuses an unknown column that holds numbers or uncertainties.
func checkRemarks(sheet *input.Sheet, column int, terms tableTerms, known []string) error {
	heading, first := sheet.Header.Cells[column], true
	for _, row := range sheet.Rows {
		switch cell := row.Cells[column]; {
		case isMissing(cell):
			continue
		case spreadCell.MatchString(cell):
			return sheet.CellErrorf(row, column,
				"%q looks like an uncertainty; give a standard error in a column headed %q", cell, stdErrColumn)
		case !input.IsFigure(cell):
		case first:
			return input.Errorf(sheet.File, sheet.Header.Line,
				"the column %q is neither a parameter of %s nor a claimed quantity%s",
				heading, terms.model, input.Suggest(heading, known))
		case column > 0 && wholeCell.MatchString(row.Cells[column-1]):
			return sheet.CellErrorf(row, column,
				"%q may be the rest of the number before it; put a cell that holds a comma in quotes", cell)
		}
		first = false
	}
	return nil
}

// plainWord spells a word as settle does: "Round robin" is round-robin.
func plainWord(cell string) string {
	return strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(cell))
}

// isMissing reports whether a cell says that it has no value.
func isMissing(cell string) bool {
	return slices.Contains([]string{"", "na", "n/a", "nan", "-", "–", "—"}, strings.ToLower(cell))
}
