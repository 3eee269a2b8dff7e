package results

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
)

// Table is rows of typed cells under named columns.
type Table struct {
	Name    string   `json:"name,omitzero"` // of its files
	Caption string   `json:"caption,omitzero"`
	Columns []Column `json:"columns"`
	Rows    [][]Cell `json:"rows"`            // each as long as Columns
	Notes   []string `json:"notes,omitempty"` // beneath the table in the forms that people read
}

// Column heads one column of a table.
type Column struct {
	Name  string `json:"name"`
	Group string `json:"group,omitzero"` // a heading that it shares with its neighbours
	// Detail keeps the column to CSV and JSON, out of the forms that people read.
	Detail bool `json:"detail,omitzero"`
	// Setting lets the forms that people read state the column's value once, if every row has the same.
	Setting bool `json:"setting,omitzero"`
}

// key is the column's name in CSV and JSON.
func (c Column) key() string { return strings.TrimSpace(c.Name + " " + c.Group) }

// Columns returns plain columns with the given names.
func Columns(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i].Name = name
	}
	return columns
}

// Format is a way to write a table.
type Format string

// The formats. CSV and JSON keep 15 digits. The others are for people, and round.
const (
	Text  Format = "table" // aligned columns
	CSV   Format = "csv"
	JSON  Format = "json"  // an array with an object for each row
	LaTeX Format = "latex" // a fragment for \input that needs only the booktabs package
	HTML  Format = "html"  // a table element
)

// Write writes the table in the given format.
func (t Table) Write(w io.Writer, format Format) error {
	for i, row := range t.Rows {
		if len(row) != len(t.Columns) {
			return fmt.Errorf("table %q: row %d has %d cells for %d columns", t.Name, i+1, len(row), len(t.Columns))
		}
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	switch format {
	case Text:
		t.view().writeText(out)
	case CSV:
		t.writeCSV(out)
	case JSON:
		t.writeJSON(out)
	case LaTeX:
		t.view().writeLaTeX(out)
	case HTML:
		t.view().writeHTML(out)
	default:
		return fmt.Errorf("format is %q, but must be table, csv, json or latex", format)
	}
	return out.Flush()
}

func (t Table) writeCSV(w *bufio.Writer) {
	out := csv.NewWriter(w)
	record := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		record[i] = inertInSpreadsheet(column.key())
	}
	_ = out.Write(record) // w keeps the error
	for _, row := range t.Rows {
		for i, cell := range row {
			record[i] = cell.csv()
		}
		_ = out.Write(record)
	}
	out.Flush()
}

func (t Table) writeJSON(w *bufio.Writer) {
	keys := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		keys[i] = jsonString(column.key()) + ": "
	}
	members, separator := make([]string, len(keys)), ""
	fmt.Fprint(w, "[")
	for _, row := range t.Rows {
		for i, cell := range row {
			members[i] = keys[i] + cell.json()
		}
		fmt.Fprintf(w, "%s\n  {%s}", separator, strings.Join(members, ", "))
		separator = ","
	}
	fmt.Fprint(w, "\n]\n")
}
