package tablefmt

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A longer table is cut into several, since a tabular cannot cross a page.
const linesPerTabular = 40

// shrinkToFit sets box 0, scaled down to the line if it is wider and graphicx is loaded.
const shrinkToFit = `\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\kern3pt\centerline{\usebox0}
`

// WriteLaTeX writes a booktabs tabular for \input. It writes no table float, so that the paper decides on
// placement, caption and label.
func (v View) WriteLaTeX(w io.Writer) {
	var body strings.Builder
	cuts := v.pageCuts()
	for i, end := range cuts[1:] {
		v.writeTabular(&body, cuts[i], end)
		if end < v.Rows {
			body.WriteString("\\medbreak\n")
		}
	}
	if notes := v.footnotes(); len(notes) > 0 {
		fmt.Fprintf(&body, "\\nobreak\\kern3pt{\\footnotesize\\centering %s\\par}\n",
			latexText(strings.Join(notes, " ")))
	}

	if v.Caption != "" {
		fmt.Fprintln(w, "%", v.Caption)
	}
	fmt.Fprint(w, "% Needs \\usepackage{booktabs}.\n\\par\\begingroup\\setlength{\\tabcolsep}{4pt}%\n")
	if strings.Contains(body.String(), unicodeMacro) {
		fmt.Fprint(w, unicodeMacroDefinition)
	}
	fmt.Fprint(w, body.String(), "\\endgroup\\medbreak\n")
}

// pageCuts returns the first row of each tabular, and then the number of rows.
func (v View) pageCuts() []int {
	ends := make([]int, v.Rows+1) // the lines up to each row
	for row := range v.Rows {
		lines := 1
		for _, column := range v.Columns {
			lines = max(lines, 1+len(column.Cells[row].Text)/(MaxUnbroken+1))
		}
		ends[row+1] = ends[row] + lines
	}
	total := ends[v.Rows]
	tabulars, cuts := (total+linesPerTabular-1)/linesPerTabular, []int{0}
	for i := 1; i < tabulars; i++ {
		if row, _ := slices.BinarySearch(ends, i*total/tabulars); row > cuts[len(cuts)-1] && row < v.Rows {
			cuts = append(cuts, row)
		}
	}
	return append(cuts, v.Rows)
}

func (v View) writeTabular(w io.Writer, firstRow, endRow int) {
	latex := notation{
		text:      latexText,
		number:    latexNumber,
		invisible: func(s string) string { return `\phantom{` + s + "}" },
		atLeast:   `$\geq$\,`, percent: `\%`, infty: `\infty`,
	}
	var alignment string
	var titles []string
	for _, column := range v.Columns {
		alignment += map[bool]string{false: "l", true: "r"}[column.Numeric]
		title, symbol := column.title()
		if title = latexText(title); symbol {
			title = "$" + title + "$"
		}
		titles = append(titles, title)
	}

	fmt.Fprintf(w, "\\sbox0{\\begin{tabular}{@{}%s@{}}\n\\toprule\n", alignment)
	v.writeLaTeXGroups(w)
	fmt.Fprintf(w, "%s \\\\\n\\midrule\n", strings.Join(titles, " & "))
	cells := make([]string, len(v.Columns))
	for row := firstRow; row < endRow; row++ {
		for i, column := range v.Columns {
			if cells[i] = latex.cell(column, row); column.Long {
				cells[i] = `\parbox[t]{20em}{\raggedright\strut ` + cells[i] + `\strut}`
			}
		}
		fmt.Fprintf(w, "%s \\\\\n", strings.Join(cells, " & "))
	}
	fmt.Fprint(w, "\\bottomrule\n\\end{tabular}}%\n", shrinkToFit)
}

// writeLaTeXGroups writes the headings that span several columns, if there are any.
func (v View) writeLaTeXGroups(w io.Writer) {
	var headings []string
	var rules string
	for _, s := range v.spans() {
		headings = append(headings, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, s.count, latexText(s.heading)))
		if s.heading != "" {
			rules += fmt.Sprintf(`\cmidrule(l){%d-%d}`, s.first+1, s.first+s.count)
		}
	}
	if headings != nil {
		fmt.Fprintf(w, "%s \\\\\n%s\n", strings.Join(headings, " & "), rules)
	}
}

func latexNumber(r Rounded) string {
	switch {
	case r.Power != 0:
		return fmt.Sprintf(`$%s\times10^{%d}$`, r.Digits, r.Power)
	case strings.HasPrefix(r.Digits, "-") || r.Digits == "inf":
		return "$" + r.Digits + "$"
	}
	return r.Digits
}
