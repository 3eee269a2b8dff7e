package tablefmt

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
)

// JSONString returns s as a JSON string.
func JSONString(s string) string {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return string(quoted)
}

// EscapeFormula puts an apostrophe before text that a spreadsheet would run as a formula.
func EscapeFormula(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// WriteCSV writes a header of keys and then the rows, with spell giving the text of each cell. The writer keeps any error.
func WriteCSV[Cell any](w *bufio.Writer, keys []string, rows [][]Cell, spell func(Cell) string) {
	out := csv.NewWriter(w)
	record := make([]string, len(keys))
	for i, key := range keys {
		record[i] = EscapeFormula(key)
	}
	_ = out.Write(record) // w keeps the error
	for _, row := range rows {
		for i, cell := range row {
			record[i] = spell(cell)
		}
		_ = out.Write(record)
	}
	out.Flush()
}

// WriteJSON writes an array with an object for each row, with spell giving the JSON of each cell.
// The writer keeps any error.
func WriteJSON[Cell any](w *bufio.Writer, keys []string, rows [][]Cell, spell func(Cell) string) {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = JSONString(key) + ": "
	}
	members, separator := make([]string, len(keys)), ""
	fmt.Fprint(w, "[")
	for _, row := range rows {
		for i, cell := range row {
			members[i] = names[i] + spell(cell)
		}
		fmt.Fprintf(w, "%s\n  {%s}", separator, strings.Join(members, ", "))
		separator = ","
	}
	fmt.Fprint(w, "\n]\n")
}
