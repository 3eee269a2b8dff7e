package plots

import (
	"fmt"
	"path"
	"path/filepath"

	"example.org/settle/plots/internal/htmlreport"
	"example.org/settle/plots/internal/outdir"
	"example.org/settle/results"
)

const (
	// reportMark is in every report.html that settle has written.
	reportMark = "<dt>Command</dt><dd><pre>"
	// earlierTag marks the copy of a report that may have been edited.
	earlierTag = "earlier"
)

// Kept describes each of the user's files that has a name which [Write] may need for a report.
// It reads only the names of the figures, tables and claims, so it can be asked before there are results.
func Kept(dir string, report results.Report) (notes []string, err error) {
	out, err := outdir.Open(dir, report.Inputs)
	if err != nil {
		return nil, err
	}
	for _, file := range possibleFiles(report) {
		name := filepath.Join(dir, filepath.FromSlash(file))
		if file == htmlreport.FileName && out.Unhashed(file, reportMark) {
			notes = append(notes, fmt.Sprintf("%s is from an earlier release, and is kept as %s in case it was edited", name, out.Beside(file, earlierTag)))
		} else if why := out.WhyKept(file); why != "" {
			notes = append(notes, fmt.Sprintf("%s %s, so it is kept; the new one goes beside it as %s", name, why, path.Base(out.Beside(file, outdir.NewTag))))
		}
	}
	return notes, nil
}

func possibleFiles(report results.Report) []string {
	outline := results.Report{Figures: report.Figures}
	name := func(table string) { outline.Tables = append(outline.Tables, results.Table{Name: table}) }
	for _, table := range report.Tables {
		name(table.Name)
	}
	if len(report.Points) > 0 {
		name("results")
		name("exact")
	}
	if len(report.Claims) > 0 {
		name("claims")
	}
	for _, claim := range report.Claims {
		name("claim-" + claim.Name)
	}
	files, page := []string{htmlreport.FileName}, htmlreport.NewPage(outline)
	for _, figure := range page.Figures {
		for _, format := range figureFormats {
			files = append(files, figure.File+"."+format)
		}
	}
	for _, table := range page.Tables {
		for _, kind := range tableFormats {
			files = append(files, table.File+"."+kind.extension)
		}
	}
	return files
}
