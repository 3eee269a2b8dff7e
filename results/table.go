package results

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.org/settle/results/internal/tablefmt"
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
	keys := make([]string, len(t.Columns)) // the names of the columns in CSV and JSON
	for i, column := range t.Columns {
		keys[i] = strings.TrimSpace(column.Name + " " + column.Group)
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	switch format {
	case Text:
		t.view().WriteText(out)
	case CSV:
		tablefmt.WriteCSV(out, keys, t.Rows, Cell.csv)
	case JSON:
		tablefmt.WriteJSON(out, keys, t.Rows, Cell.json)
	case LaTeX:
		t.view().WriteLaTeX(out)
	case HTML:
		t.view().WriteHTML(out)
	default:
		return fmt.Errorf("format is %q, but must be table, csv, json or latex", format)
	}
	return out.Flush()
}

// view rounds the table for people to read. It leaves out details and blank columns, and moves the settings that
// all rows share into a heading. It always keeps at least one column.
func (t Table) view() tablefmt.View {
	v := tablefmt.View{Caption: tablefmt.Printable(t.Caption), Rows: len(t.Rows)}
	for _, note := range t.Notes {
		v.Notes = append(v.Notes, tablefmt.Printable(note))
	}
	cells := make([]Cell, len(t.Rows))
	for i, column := range t.Columns {
		for r, row := range t.Rows {
			cells[r] = row[i]
		}
		constant := len(cells) > 0 && !slices.ContainsFunc(cells, func(c Cell) bool { return c != cells[0] })
		lastChance := i == len(t.Columns)-1 && len(v.Columns) == 0
		switch {
		case lastChance:
			addColumn(&v, column, cells)
		case column.Detail, constant && cells[0] == Cell{}:
		case constant && column.Setting && column.Name == "model":
			v.Settings = append(v.Settings, tablefmt.Printable(cells[0].Text))
		case constant && column.Setting && column.Group == "":
			v.Settings = append(v.Settings, tablefmt.Printable(column.Name+"="+cells[0].Text))
		default:
			addColumn(&v, column, cells)
		}
	}
	return v
}

// addColumn rounds a column's cells and appends it to a view.
func addColumn(v *tablefmt.View, column Column, cells []Cell) {
	shown := tablefmt.Column{Name: tablefmt.Printable(column.Name), Group: tablefmt.Printable(column.Group),
		Cells: make([]tablefmt.Cell, len(cells))}
	for r, cell := range cells {
		switch cell.Kind {
		case "", textKind, boolKind:
			shown.Cells[r].Text = tablefmt.Printable(cell.Text)
			shown.Long = shown.Long || utf8.RuneCountInString(cell.Text) > tablefmt.MaxUnbroken
		case fractionKind:
			shown.Cells[r].Text = v.Shorten(cell.Text)
		default:
			if cell.Kind == digitsKind && len(cell.Text) > tablefmt.MaxDigits {
				value, _ := ParseNumber(cell.Text)
				cell = NumberCell(value)
			}
			shown.Cells[r] = tablefmt.Cell{Number: cell.rounded(), AtLeast: cell.Kind == atLeastKind,
				Percent: cell.Kind == percentKind}
			shown.Numeric, shown.Decimals = true, max(shown.Decimals, shown.Cells[r].Decimals())
		}
	}
	v.Columns = append(v.Columns, shown)
}
