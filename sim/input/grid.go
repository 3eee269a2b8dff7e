package input

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Grid is a file cut into cells, before any line is taken for a header.
type Grid struct {
	File  string
	Notes []Note

	separator rune // ' ' for any run of spaces
	lines     []line
	unclosed  error // of a quotation mark that takes in the lines below it
}

// Note is a line that is no part of a table: a title, a comment or a remark.
type Note struct {
	Line int
	Text string
}

// line is a row that may be a title, a header or data.
type line struct {
	Row
	text           string
	spans          []span // of the cells, if spaces separate them
	first          int    // the first cell that is filled
	filled, values int    // how many cells are filled, and how many of those are values
	broken         int    // how many cells begin like a number but are not values
	reach          int    // how many cells there are up to the last value
}

// span is the characters of a line from start up to end.
type span struct{ start, end int }

// Lines cuts text at any kind of line end.
func Lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// Split cuts text into cells at tabs, semicolons, commas, Markdown's bars or spaces, whichever
// leaves the most values whole. A value is a number, or a cell that isValue accepts if that is not nil.
// The file's name is for messages.
func Split(file, text string, isValue func(cell string) bool) (*Grid, error) {
	lines := Lines(text)
	best := &Grid{File: file}
	// A decimal comma can make a table of semicolons look like one of commas, so commas come last.
	for _, separator := range "\t;|," {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		g, err := cut(file, lines, separator, isValue)
		if err != nil {
			return nil, err
		}
		if fit, bestFit := max(g.fit(), 0), max(best.fit(), 0); fit > bestFit || fit == bestFit && g.height() > best.height() {
			best = g
		}
	}
	if best.fit() > 0 {
		return best, best.unclosed
	}
	// Spaces also stand inside cells, so they separate cells only where nothing else does.
	g, err := cut(file, lines, ' ', isValue)
	if best.height() < 2 || g.fit() > 0 && g.height() >= best.height() {
		return g, err
	}
	return best, best.unclosed
}

// fit scores the separator: the number of values, minus the cells that look like pieces of values.
func (g *Grid) fit() (fit int) {
	for _, l := range g.lines {
		if l.filled > 1 {
			fit += l.values - l.broken
		}
	}
	return fit
}

// height is the number of lines that have several cells.
func (g *Grid) height() (height int) {
	for _, l := range g.lines {
		if l.filled > 1 {
			height++
		}
	}
	return height
}

// Rows returns every line but the notes, each with as many cells as it was written with.
func (g *Grid) Rows() []Row {
	rows := make([]Row, len(g.lines))
	for i, l := range g.lines {
		rows[i] = Row{l.Line, slices.Clone(l.Cells[:l.width()])}
	}
	return rows
}

var (
	// notePattern matches words, and not a row of numbers that has the wrong separator.
	notePattern = lazyPattern(`^[\pL*(][^,;\t]*([,;] *[\pL][^,;\t]*)*$`)
	// rulePattern matches a line that is drawn across a table, or a Markdown fence.
	rulePattern  = lazyPattern("^[-=+:| ]*(---|===|:-|-:|--\\|)[-=+:| ]*$|^(\\| *-+ *)+\\|$|^```")
	digitPattern = lazyPattern(`^[-+]?\.?\d`)
)

// cut splits the lines into cells at one separator, and sets the notes aside.
func cut(file string, texts []string, separator rune, isValue func(string) bool) (*Grid, error) {
	g := &Grid{File: file, separator: separator}
	var lines []line
	if separator == ' ' || separator == '|' {
		for i, text := range texts {
			l := line{Row: Row{Line: i + 1}}
			if separator == ' ' {
				l.Cells, l.spans = cutAtSpaces(text)
			} else {
				l.Cells = cutAtBars(text)
			}
			lines = append(lines, l)
		}
	} else {
		text := strings.Join(texts, "\n")
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord = separator, -1
		reader.LazyQuotes, reader.TrimLeadingSpace = true, separator != '\t'
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if err == io.EOF {
				break
			} else if err != nil {
				return nil, Errorf(file, 0, "%w", err)
			}
			number, _ := reader.FieldPos(0)
			if record := strings.TrimSpace(text[start:reader.InputOffset()]); g.unclosed == nil &&
				strings.Contains(record, "\n") && strings.Count(record, `"`)%2 == 1 {
				g.unclosed = Errorf(file, number, "a quotation mark is not closed, so its cell takes in the lines below")
			}
			lines = append(lines, line{Row: Row{number, joinBrackets(cells, separator)}})
		}
	}
	for _, l := range lines {
		l.text = strings.TrimSpace(texts[l.Line-1])
		l.trim()
		switch {
		case l.filled == 0 || rulePattern().MatchString(l.text):
		case l.isNote(separator):
			g.Notes = append(g.Notes, Note{l.Line, l.text})
		default:
			g.lines = append(g.lines, l)
		}
	}
	// A table of numbers may name a column "L" or "+", so such values count only if they outnumber the numbers.
	numbers := g.count(IsFigure)
	if isValue != nil && g.count(func(cell string) bool { return IsFigure(cell) || isValue(cell) }) <= 2*numbers {
		g.count(IsFigure)
	}
	return g, nil
}

func (l *line) trim() {
	for i, cell := range slices.Backward(l.Cells) {
		if l.Cells[i] = strings.TrimSpace(cell); l.Cells[i] != "" {
			l.first = i
			l.filled++
		}
	}
}

// isNote reports whether a line that is not empty is a comment, words in one cell, or text around a Markdown table.
func (l line) isNote(separator rune) bool {
	first := l.Cells[l.first]
	return strings.HasPrefix(l.text, "# ") && (first != "#" || separator == ' ') ||
		separator == '|' && !strings.Contains(l.text, "|") && !IsFigure(strings.Fields(first)[0]) ||
		l.filled == 1 && (first[0] == '#' || notePattern().MatchString(first))
}

// count notes which cells of each line are values, and returns their number.
func (g *Grid) count(isValue func(string) bool) (values int) {
	for i := range g.lines {
		l := &g.lines[i]
		l.values, l.broken, l.reach = 0, 0, 0
		for column, cell := range l.Cells {
			if cell != "" && isValue(cell) {
				l.values, l.reach = l.values+1, column+1
			} else if digitPattern().MatchString(cell) {
				l.broken++
			}
		}
		values += l.values
	}
	return values
}

var (
	openPattern  = lazyPattern(`^\s*[(\[]\s*[-+−]?[\d./]+\s*$`)
	closePattern = lazyPattern(`^\s*[-+−]?[\d./]+\s*[)\]]\s*$`)
)

// joinBrackets puts back together a pair such as (1,0) that was written without quotes.
func joinBrackets(cells []string, separator rune) (joined []string) {
	for i, cell := range cells {
		if i > 0 && closePattern().MatchString(cell) && openPattern().MatchString(cells[i-1]) {
			joined[len(joined)-1] += string(separator) + cell
		} else {
			joined = append(joined, cell)
		}
	}
	return joined
}

var emphasisPattern = lazyPattern("^(?:\\*{1,3}([^*]+)\\*{1,3}|_{1,2}([^_]+)_{1,2}|`(.+)`|\\$(.+)\\$)$")

// cutAtBars returns the cells of a row of a Markdown table, without their emphasis.
func cutAtBars(text string) []string {
	text = strings.ReplaceAll(strings.TrimSpace(text), `\|`, "¦")
	cells := strings.Split(strings.TrimPrefix(text, "|"), "|")
	for i, cell := range cells {
		cells[i] = emphasisPattern().ReplaceAllString(strings.TrimSpace(cell), "$1$2$3$4")
	}
	return cells
}

// wordPattern matches a cell among spaces: a quotation, a pair in brackets, or
// a word with any uncertainty or power of ten that follows it.
var wordPattern = lazyPattern(`"[^"]*"|(?:[(\[][^()\[\]]*[)\]]\S*|\S+)` +
	`(?: (?:±|\+/?-) ?\.?\d\S*| ?(?:[×x*·]|\\times) ?10[\^⁰¹²³⁴-⁹⁻]\S*| \(\d*\.?\d+\))*`)

func cutAtSpaces(text string) (cells []string, spans []span) {
	var last span // in bytes
	column := 0
	for _, at := range wordPattern().FindAllStringIndex(text, -1) {
		start := column + utf8.RuneCountInString(text[last.end:at[0]])
		last = span{at[0], at[1]}
		cell := text[last.start:last.end]
		column = start + utf8.RuneCountInString(cell)
		cells, spans = append(cells, strings.Trim(cell, `"`)), append(spans, span{start, column})
	}
	return cells, spans
}
