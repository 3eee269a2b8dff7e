package plots

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.org/settle/plots/internal/htmlreport"
	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/outdir"
	"example.org/settle/results"
)

// tableFormats holds the format of each extension that a table is written with.
var tableFormats = []struct {
	extension string
	format    results.Format
}{{"csv", results.CSV}, {"json", results.JSON}, {"tex", results.LaTeX}}

// Write writes a report into a folder, which it makes if need be:
//
//	report.html                        verdicts, figures and tables in one file
//	figures/NAME.pdf .svg .png .csv    each figure, with its data
//	tables/NAME.csv .json .tex         each table
//
// To the report's own tables it adds "results" for the simulated points, "exact"
// for the solved ones, "claims", and "claim-NAME" for each claim's evidence.
// It replaces or removes only files that it wrote itself and that have not been edited since.
// Where another file has a name that it needs, it writes NAME.new.EXT. [Kept] lists those files.
//
// If the fonts lack a character, Write draws its code point, writes every file,
// and then returns a [GlyphError].
func Write(ctx context.Context, dir string, report results.Report) error {
	theme, err := layout.NewTheme(report.Style)
	if err != nil {
		return err
	}
	out, err := outdir.Open(dir, report.Inputs)
	if err == nil && out.Unhashed(htmlreport.FileName, reportMark) {
		err = out.MoveAside(htmlreport.FileName, earlierTag)
	}
	if err != nil {
		return err
	}
	page := htmlreport.NewPage(report)

	// The tables go first, one by one, so that the rows that the page does not show are free before drawing begins.
	for _, table := range page.AllTables() {
		if err := cmp.Or(ctx.Err(), writeTable(out, table.File, table.Table)); err != nil {
			return err
		}
	}
	for _, table := range page.Appendix {
		clear(table.Rows[min(len(table.Rows), htmlreport.MaxRows):])
	}

	glyphErrors := make([]error, len(report.Figures))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, figure := range report.Figures {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			drawing, err := drawFigure(theme, figure)
			if err != nil {
				return err
			}
			if drawing.missing != nil {
				glyphErrors[i] = figureError(figure, drawing.missing)
			}
			page.Figures[i].Show(drawing.picture, drawing.note)
			return writeFigure(out, page.Figures[i].File, drawing)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	html, err := page.HTML()
	if err != nil {
		return err
	}
	if err := out.Write(htmlreport.FileName, html); err != nil {
		return err
	}
	return cmp.Or(out.Finish(), errors.Join(glyphErrors...))
}

func writeFigure(out *outdir.Dir, stem string, drawing *Drawing) error {
	for _, format := range figureFormats {
		data, err := drawing.Encode(format)
		if err != nil {
			return err
		}
		if err := out.Write(stem+"."+format, data); err != nil {
			return err
		}
	}
	return nil
}

func writeTable(out *outdir.Dir, stem string, table results.Table) error {
	for _, kind := range tableFormats {
		data, err := encodeTable(table, kind.format)
		if err != nil {
			return err
		}
		if err := out.Write(stem+"."+kind.extension, data); err != nil {
			return err
		}
	}
	return nil
}

func encodeTable(table results.Table, format results.Format) ([]byte, error) {
	var out bytes.Buffer
	err := table.Write(&out, format)
	return out.Bytes(), err
}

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
		if err := out.CheckFolder(file); err != nil {
			return nil, err
		}
		name := filepath.Join(dir, filepath.FromSlash(file))
		if file == htmlreport.FileName && out.Unhashed(file, reportMark) {
			notes = append(notes, fmt.Sprintf("%s is from an earlier release, and is kept as %s in case it was edited",
				name, out.Beside(file, earlierTag)))
		} else if why := out.WhyKept(file); why != "" {
			notes = append(notes, fmt.Sprintf("%s %s, so it is kept; the new one goes beside it as %s",
				name, why, path.Base(out.Beside(file, outdir.NewTag))))
		}
	}
	return notes, nil
}

// possibleFiles lists every file that Write might produce for a report, whatever its results turn out to be.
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
