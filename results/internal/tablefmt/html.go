package tablefmt

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
)

// WriteHTML writes a table element. It uses the classes "text", "long", "differs", "pad" and "notes", for a style
// sheet to set.
func (v View) WriteHTML(w io.Writer) {
	markup := notation{
		text:      html.EscapeString,
		number:    htmlNumber,
		invisible: func(s string) string { return `<span class="pad">` + s + "</span>" },
		atLeast:   "≥", percent: "%", infty: "∞",
	}

	fmt.Fprint(w, "<table>\n<thead>")
	if spans := v.spans(); spans != nil {
		fmt.Fprint(w, "<tr>")
		for _, s := range spans {
			fmt.Fprintf(w, `<th colspan="%d">%s</th>`, s.count, markup.text(s.heading))
		}
		fmt.Fprint(w, "</tr>")
	}
	fmt.Fprint(w, "<tr>")
	for _, column := range v.Columns {
		title, symbol := column.title()
		if title = markup.text(title); symbol {
			title = "<var>" + title + "</var>"
		}
		fmt.Fprintf(w, "<th%s>%s</th>", column.htmlClass(), title)
	}
	fmt.Fprint(w, "</tr></thead>\n<tbody>\n")
	for row := range v.Rows {
		differs := func(c Column) bool { return c.Name == "verdict" && c.Cells[row].Text == "differs" }
		if slices.ContainsFunc(v.Columns, differs) {
			fmt.Fprint(w, `<tr class="differs">`)
		} else {
			fmt.Fprint(w, "<tr>")
		}
		for _, column := range v.Columns {
			fmt.Fprintf(w, "<td%s>%s</td>", column.htmlClass(), markup.cell(column, row))
		}
		fmt.Fprint(w, "</tr>\n")
	}
	fmt.Fprint(w, "</tbody>\n</table>\n")
	if notes := v.footnotes(); len(notes) > 0 {
		fmt.Fprintf(w, "<p class=\"notes\">%s</p>\n", markup.text(strings.Join(notes, " ")))
	}
}

func (c Column) htmlClass() string {
	switch {
	case c.Long:
		return ` class="text long"`
	case c.Numeric:
		return ""
	}
	return ` class="text"`
}

func htmlNumber(r Rounded) string {
	text := html.EscapeString(r.Digits)
	if r.Power != 0 {
		text += fmt.Sprintf("×10<sup>%d</sup>", r.Power)
	}
	return strings.ReplaceAll(text, "-", "−")
}
