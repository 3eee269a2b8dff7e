package topology

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"example.org/settle/sim/input"
)

// This file cuts an edge list into cells. input.Split is for small tables of figures: it chooses a separator by
// the numbers that it leaves whole, where an edge list may have only names, and a million lines.

// spreadsheetError matches a line that would else pass for a comment.
var spreadsheetError = lazyPattern(`^#(?:N/A|[A-Z/0]+[!?])[,;\t]`)

// cutRows returns the lines that have cells, less the empty cells at their ends.
func cutRows(file string, lines []string) ([]input.Row, error) {
	separator := chooseSeparator(lines)
	rows := make([]input.Row, 0, len(lines))
	for i, line := range lines {
		if spreadsheetError().MatchString(line) {
			return nil, input.Errorf(file, i+1, "%.40q begins with a spreadsheet's error, where a name should be", line)
		}
		if isBlank(line) || isDecoration(line) {
			continue
		}
		cells, err := cutLine(width.Fold.String(line), separator)
		if err != nil {
			return nil, input.Errorf(file, i+1, "%w", err)
		}
		if len(cells) > 0 {
			rows = append(rows, input.Row{Line: i + 1, Cells: cells})
		}
	}
	return rows, nil
}

// isDecoration reports whether a line is a rule across a table, a Markdown fence, or Excel's note of its separator.
func isDecoration(line string) bool {
	return strings.Trim(line, "-=+:|[] \t") == "" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "sep=")
}

// chooseSeparator returns the mark that parts the most lines, of about a thousand spread over the file.
// A space stands for any run of white space, and counts only where no other mark parts the line.
func chooseSeparator(lines []string) byte {
	const marks = "\t;,| "
	var votes [len(marks)]int
	for i := 0; i < len(lines); i += 1 + len(lines)/1000 {
		if isBlank(lines[i]) {
			continue
		}
		for m := range votes {
			if cells, _ := cutAt(lines[i], marks[m]); len(cells) > 1 {
				votes[m]++
				break
			}
		}
	}
	return marks[slices.Index(votes[:], slices.Max(votes[:]))]
}

func cutLine(line string, separator byte) ([]string, error) {
	if separator == ' ' {
		line = strings.TrimRight(line, ",; \t")
	}
	cells, err := cutAt(line, separator)
	if err != nil {
		return nil, err
	}
	if len(cells) == 1 && !strings.Contains(line, `"`) {
		cells = cutPair(cells[0])
	}
	if len(cells) > 2 && strings.HasPrefix(cells[len(cells)-1], "{") { // NetworkX's attributes
		cells = cells[:len(cells)-1]
	}
	if len(cells) > 2 && slices.Contains([]string{"-", "--", "–", "—", "<->"}, cells[1]) {
		cells = slices.Delete(cells, 1, 2)
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return cell == "<-" || cell == "→" || cell == "->" }) ||
		len(cells) == 1 && strings.Contains(line, "->") && !strings.Contains(line, `"`) {
		return nil, errors.New("the edge has a direction, and a graph must be undirected; write a -- b, or a b")
	}
	return cells, nil
}

// cutPair cuts a lone cell that is surely an edge: (a, b), a--b, or two whole numbers with any mark between them.
func cutPair(cell string) []string {
	if inner, ok := strings.CutPrefix(cell, "("); ok && strings.HasSuffix(inner, ")") {
		if cells, err := cutAt(inner[:len(inner)-1], ','); err == nil {
			return cells
		}
	}
	if a, b, ok := strings.Cut(cell, "--"); ok && a != "" && b != "" && !strings.Contains(b, "--") {
		return []string{strings.TrimSpace(a), strings.TrimSpace(b)}
	}
	if parts := strings.FieldsFunc(cell, isMark); len(parts) > 1 && allWhole(parts) {
		return parts
	}
	return []string{cell}
}

func isMark(c rune) bool { return unicode.IsSpace(c) || c == ',' || c == ';' }

func allWhole(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isWhole(cell) })
}

// cutAt cuts a line at a separator that is outside quotes and brackets, up to any comment.
func cutAt(line string, separator byte) ([]string, error) {
	parts := func(c rune) bool { return c == rune(separator) || separator == ' ' && unicode.IsSpace(c) }
	cells := make([]string, 0, 2)
	for line != "" {
		rest := strings.TrimLeftFunc(line, func(c rune) bool { return unicode.IsSpace(c) && (c != '\t' || separator != '\t') })
		if rest == "" || rest[0] == '#' && (separator == ' ' || strings.HasPrefix(rest, "# ")) {
			break
		}
		from := enclosed(rest)
		if from < 0 {
			return nil, errors.New("a quote is not closed on its line")
		}
		cell := rest
		if line = ""; from < len(rest) {
			if at := strings.IndexFunc(rest[from:], parts); at >= 0 {
				cell, line = rest[:from+at], strings.TrimPrefix(rest[from+at:], string(separator))
			}
			if at := strings.Index(cell[from:], " # "); at >= 0 {
				cell, line = cell[:from+at], ""
			}
		}
		cell = strings.TrimSpace(cell)
		if len(cell) > 1 && from == len(cell) && (cell[0] == '"' || cell[0] == '\'') {
			cell = strings.TrimSpace(strings.ReplaceAll(cell[1:from-1], `""`, `"`))
		}
		cells = append(cells, cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells, nil
}

// enclosed is the length of the quotation or bracket that text begins with: 0 for none, and -1 for an open quote.
func enclosed(text string) int {
	switch text[0] {
	case '"':
		for i := 1; i < len(text); i++ {
			if strings.HasPrefix(text[i:], `""`) {
				i++
			} else if text[i] == '"' {
				return i + 1
			}
		}
		return -1
	case '\'':
		if at := strings.IndexByte(text[1:], '\''); at >= 0 {
			return at + 2
		}
	case '(':
		return strings.IndexByte(text, ')') + 1
	case '{':
		return strings.LastIndexByte(text, '}') + 1
	}
	return 0
}
