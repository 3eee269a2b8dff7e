package topology

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.org/settle/sim/input"
)

// edgeList is a file's rows, on their way to being two names each, or one for a process alone.
type edgeList struct {
	file   string
	lines  []string
	rows   []input.Row
	header input.Row // on line 0, if there is none
}

func parseEdgeList(file string, lines []string) (*Graph, error) {
	rows, err := cutRows(file, lines)
	if err != nil {
		return nil, err
	}
	l := edgeList{file: file, lines: lines, rows: rows}
	if l.takeHeader(); len(l.rows) == 0 {
		return nil, input.Errorf(file, l.header.Line, "the file has no edges")
	}
	l.dropMargin()
	l.cutHyphens()
	for _, step := range []func() error{l.checkMatrix, l.pickColumns, l.checkNames, l.checkFirstRows} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b := namedGraph{numbers: map[string]int32{}}
	for _, row := range l.rows {
		var ends [2]int32
		for i := 0; i < len(row.Cells) && err == nil; i++ {
			ends[i], err = b.process(row.Cells[i])
		}
		if err == nil && len(row.Cells) == 2 {
			err = b.join(ends[0], ends[1])
		}
		if err != nil {
			return nil, l.errorf(row, "%w", err)
		}
	}
	if len(b.edges) == 0 && (l.header.Line > 0 || b.names[0] != "0" || !input.Counts(b.names)) {
		return nil, l.errorf(l.rows[0], "the file has no edges; write the two ends of each on one line, as in 0 1")
	}
	return b.graph(file)
}

func (l *edgeList) errorf(row input.Row, format string, args ...any) error {
	return input.Errorf(l.file, row.Line, format, args...)
}

// heading is a cell in lower case with its letters and digits alone.
func heading(cell string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, cell)
}

var (
	sourceHeading = lazyPattern(`^(?:node)?(?:source|src|from)(?:node)?(?:id)?$`)
	targetHeading = lazyPattern(`^(?:node)?(?:target|dst|dest|destination|to)(?:node)?(?:id)?$`)
	// These could also be names of processes.
	firstHeading  = lazyPattern(`^(?:u|i|start|tail|parent|(?:node|vertex|process|id)[1a])$`)
	secondHeading = lazyPattern(`^(?:v|j|end|head|child|(?:node|vertex|process|id)[2b])$`)
	// spoiltNumber matches what stands where a number was lost, or a number with words before it.
	spoiltNumber = lazyPattern(`^(?i:#?n/?a|nan|-?inf(?:inity)?|null|none|#.+[!?]|.* \d+)$`)
)

// endColumns returns the columns that a row heads as the ends of edges, or nil.
// It is sure if the headings are no likely names of processes.
func endColumns(row input.Row) (columns []int, sure bool) {
	find := func(matches func(string) bool) int {
		return slices.IndexFunc(row.Cells, func(cell string) bool { return matches(heading(cell)) })
	}
	if a, b := find(sourceHeading().MatchString), find(targetHeading().MatchString); min(a, b) >= 0 {
		return []int{a, b}, true
	}
	if a, b := find(firstHeading().MatchString), find(secondHeading().MatchString); min(a, b) >= 0 {
		return []int{a, b}, false
	}
	return nil, false
}

func hasNumber(row input.Row) bool { return slices.ContainsFunc(row.Cells, isNumber) }

// mentions reports whether some row has one of the names.
func mentions(rows []input.Row, names []string) bool {
	return slices.ContainsFunc(rows, func(row input.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" && slices.Contains(names, cell) })
	})
}

// takeHeader removes the header and any title above it. A header has known headings, or is words above numbers.
func (l *edgeList) takeHeader() {
	const longestTitle, widest = 10, 100
	for i, row := range l.rows[:min(len(l.rows), longestTitle)] {
		below := l.rows[i+1:]
		if len(row.Cells) > widest || len(row.Cells) > 1 && allWhole(row.Cells) {
			return
		}
		columns, sure := endColumns(row)
		switch {
		case sure:
		case len(below) == 0 || mentions(below, row.Cells) && !isPandasDefault(row):
			if len(row.Cells) == 2 {
				return
			}
			continue
		case isPandasDefault(row), columns != nil && !hasNumber(row):
		case !hasNumber(row) && !slices.ContainsFunc(below, func(r input.Row) bool {
			return !hasNumber(r) || len(r.Cells) == 2 && r.Cells[0] != "" && !allWhole(r.Cells)
		}) && slices.ContainsFunc(below[0].Cells[:min(2, len(below[0].Cells))], isNumber):
		case len(row.Cells) == 2 && len(below[0].Cells) == 2 && !isSureHeader(below[0]):
			return
		default:
			continue
		}
		l.header = row
		// Files that were joined repeat their header.
		l.rows = slices.DeleteFunc(below, func(r input.Row) bool { return sure && slices.Equal(r.Cells, row.Cells) })
		return
	}
}

func isSureHeader(row input.Row) bool {
	_, sure := endColumns(row)
	return sure
}

// isPandasDefault reports whether a row is the header that pandas gives an index and two columns without names.
func isPandasDefault(row input.Row) bool { return slices.Equal(row.Cells, []string{"", "0", "1"}) }

// dropMargin removes the empty columns to the left of a table.
func (l *edgeList) dropMargin() {
	for !slices.ContainsFunc(l.rows, func(row input.Row) bool { return row.Cells[0] != "" }) {
		for i := range l.rows {
			l.rows[i].Cells = l.rows[i].Cells[1:]
		}
		if len(l.header.Cells) > 0 {
			l.header.Cells = l.header.Cells[1:]
		}
	}
}

// cutHyphens reads a-b as an edge. In a file that has other edges, only numbers are cut: node-3 is then a name.
func (l *edgeList) cutHyphens() {
	others := slices.ContainsFunc(l.rows, func(row input.Row) bool { return len(row.Cells) > 1 })
	for i, row := range l.rows {
		if len(row.Cells) == 1 {
			ends := strings.Split(strings.ReplaceAll(row.Cells[0], "–", "-"), "-")
			if len(ends) > 1 && !slices.Contains(ends, "") && (!others || allWhole(ends)) {
				l.rows[i].Cells = ends
			}
		}
	}
}

// checkMatrix refuses a square of zeros and ones, with or without names at its left.
func (l *edgeList) checkMatrix() error {
	n := len(l.rows)
	if n < 3 || isSureHeader(l.header) || slices.ContainsFunc(l.rows[1:], func(row input.Row) bool {
		return len(row.Cells) < max(3, n-1) || len(row.Cells) > n+1 || slices.ContainsFunc(row.Cells[1:], func(c string) bool {
			x, ok := number(c)
			return !ok || x != 0 && x != 1
		})
	}) {
		return nil
	}
	return l.errorf(l.rows[0], "the table looks like an adjacency matrix; list the edges, one on each line, as in 0 1")
}

const headerCure = "put a header such as source,target"

// pickColumns leaves each row with the ends of its edge alone.
func (l *edgeList) pickColumns() error {
	headings := l.header.Cells
	wide := slices.IndexFunc(l.rows, func(row input.Row) bool { return len(row.Cells) > max(2, len(headings)) })
	if wide >= 0 && len(headings) > 1 && len(l.rows[wide].Cells) == len(headings)+1 && l.isNumbered() &&
		!slices.ContainsFunc(l.rows, func(row input.Row) bool { return len(row.Cells) != len(headings)+1 }) &&
		strings.HasPrefix(l.lines[l.rows[0].Line-1], `"1"`) {
		headings, wide = append([]string{""}, headings...), -1 // R writes no heading above the rows' numbers
	}
	columns, _ := endColumns(input.Row{Cells: headings})
	switch {
	case wide >= 0 && l.header.Line == 0 && l.hasWeights():
		headings, columns = []string{"", "", "weight"}, []int{0, 1}
	case wide >= 0:
		return l.errorf(l.rows[wide], "the line has %d cells, but an edge has two ends; list one edge on each line, "+
			"or %s,weight above the columns", len(l.rows[wide].Cells), headerCure)
	case columns != nil:
	case len(headings) == 3 && headings[0] == "":
		columns = []int{1, 2}
	case len(headings) <= 2 || heading(headings[2]) == "weight" ||
		!slices.ContainsFunc(l.rows, func(row input.Row) bool { return len(row.Cells) > 2 }):
		columns = []int{0, 1}
	default:
		return l.errorf(l.header, "the header does not say which two columns hold the edges; name them source and target")
	}
	weight := slices.IndexFunc(headings, func(cell string) bool { return heading(cell) == "weight" })
	kind := slices.IndexFunc(headings, func(cell string) bool { return heading(cell) == "type" })
	for i, row := range l.rows {
		cell := func(column int) string {
			if column < 0 || column >= len(row.Cells) {
				return ""
			}
			return row.Cells[column]
		}
		a, b := cell(columns[0]), cell(columns[1])
		if x, ok := number(cell(weight)); ok && x == 0 {
			return l.errorf(row, "the weight is 0, which may mean no edge; remove the line, or the weights")
		}
		switch {
		case strings.EqualFold(cell(kind), "directed"):
			return l.errorf(row, "the edge's type is directed, and a graph must be undirected")
		case a == "":
			return l.errorf(row, "the edge lacks its first end")
		case b == "":
			l.rows[i].Cells = []string{a}
		default:
			l.rows[i].Cells = []string{a, b}
		}
	}
	return nil
}

// isNumbered reports whether the first column could be the numbers of the rows.
func (l *edgeList) isNumbered() bool {
	first := make([]string, len(l.rows))
	for i, row := range l.rows {
		first[i] = row.Cells[0]
	}
	return input.Counts(first)
}

// hasWeights reports whether a third column without a heading can only be weights. Whole numbers there could
// also be neighbours, or ends that follow the rows' numbers, unless they are all 1.
func (l *edgeList) hasWeights() bool {
	decimals, ones := false, true
	for _, row := range l.rows {
		if len(row.Cells) != 3 || !isNumber(row.Cells[2]) {
			return false
		}
		weight := row.Cells[2]
		decimals = decimals || !isWhole(weight) || strings.Contains(weight, ".") && !strings.Contains(row.Cells[1], ".")
		ones = ones && weight == "1"
	}
	return decimals && !(l.isNumbered() && !slices.ContainsFunc(l.rows, func(row input.Row) bool {
		return !isWhole(row.Cells[2])
	})) || ones && !l.isNumbered()
}

// checkNames refuses names that are more likely slips. If all are whole numbers, it spells them plainly.
func (l *edgeList) checkNames() error {
	var words, numbers int
	var word input.Row // the first row with a word
	for _, row := range l.rows {
		for _, name := range row.Cells {
			if isWhole(name) {
				numbers++
				continue
			}
			if words++; words == 1 {
				word = row
			}
			if !strings.ContainsFunc(name, isMark) {
				continue
			}
			if allWhole(strings.FieldsFunc(name, isMark)) || len(row.Cells) == 1 && l.header.Line == 0 {
				return l.errorf(row, "%.40q could be one name or several; part the ends of every edge with the same mark", name)
			}
		}
	}
	if words > 0 && numbers > words && (len(word.Cells) == 1 || slices.ContainsFunc(word.Cells, spoiltNumber().MatchString)) {
		return l.errorf(word, "%.40q is no edge or process of a graph whose names are numbers; remove it, "+
			"or begin a comment with #", strings.Join(word.Cells, " "))
	}
	for i := 0; words == 0 && i < len(l.rows); i++ {
		for c, name := range l.rows[i].Cells {
			if name[0] < '1' || strings.ContainsAny(name, ".eE") {
				k, _ := whole(name)
				l.rows[i].Cells[c] = strconv.FormatInt(k, 10)
			}
		}
	}
	return nil
}

// checkFirstRows refuses a list without a header whose beginning could be counts, a title or unknown headings.
func (l *edgeList) checkFirstRows() error {
	first, rest := l.rows[0], l.rows[1:]
	if l.header.Line > 0 || !slices.ContainsFunc(rest, func(row input.Row) bool { return len(row.Cells) == 2 }) {
		return nil
	}
	text := strings.Join(first.Cells, " ")
	if !allWhole(first.Cells) {
		if len(rest) > 1 && !mentions(rest, first.Cells) {
			return l.errorf(first, "%.40q is joined to nothing below it, and could be a header or a title; "+
				"if so remove it, and if not %s above it", text, headerCure)
		}
		return nil
	}
	counts := first.Cells
	if len(counts) == 1 && len(rest[0].Cells) == 1 {
		counts, rest = []string{counts[0], rest[0].Cells[0]}, rest[1:]
	}
	n, _ := whole(counts[0])
	last, _ := whole(counts[len(counts)-1])
	names, within := map[string]bool{}, true
	if len(counts) == 2 && last != int64(len(rest)) && 2*last != int64(len(rest)) {
		return nil
	}
	for _, row := range rest {
		for _, name := range row.Cells {
			k, ok := whole(name)
			names[name], within = true, within && ok && k <= n
		}
	}
	couldBeN := n == int64(len(names)) || within && n > int64(len(names))
	if len(counts) == 2 && couldBeN || len(counts) == 1 && !names[text] && (couldBeN || n == int64(len(rest))) {
		return l.errorf(first, "%q could be a count of the processes or edges; if so remove it, and if not %s above it",
			text, headerCure)
	}
	return nil
}

// writeEdgeList puts isolated processes last, where they cannot be taken for counts.
func (g *Graph) writeEdgeList(out *bufio.Writer) {
	for j, k := range g.allEdges() {
		fmt.Fprintln(out, j, k)
	}
	for j := range g.N() {
		if g.Degree(j) == 0 {
			fmt.Fprintln(out, j)
		}
	}
}
