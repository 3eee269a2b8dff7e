// Package htmlreport writes report.html, one self-contained page with the claims, figures and tables of a report.
// It also names the files that the page links to.
package htmlreport

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/settle/plots/internal/picture"
	"example.org/settle/plots/internal/series"
	"example.org/settle/results"
)

//go:embed report.html
var reportTemplate string

// MaxRows and maxWarnings limit what the page shows of a table and of the warnings. The table files hold the rest.
const MaxRows, maxWarnings = 1000, 50

// Page is a report as report.html shows it.
type Page struct {
	results.Report
	ClaimViews []claimView
	Figures    []FigureView
	Tables     []TableView // the report's own
	Appendix   []TableView // of all points
	claimTable []TableView // written as files only

	ClaimCounts, PointCounts []count
	Differing                TableView
	Warnings                 []string
}

type claimView struct {
	results.Claim
	Evidence TableView
}

// FigureView is a figure as the page shows it. File is the path of its files, without an extension.
type FigureView struct {
	File, Caption, Note, Alt string
	Image                    template.URL
	Width, Height            int // in pixels
	Wide                     bool
	Main                     bool // it stands before the claims
	Number                   int
}

// TableView is a table with the path of its files.
type TableView struct {
	results.Table
	File string // without extension
}

// count is how many claims or points share an outcome.
type count struct {
	Outcome string
	Number  int
}

// Words returns the outcome as it follows its number.
func (c count) Words() string {
	switch verdict := results.Verdict(c.Outcome); {
	case verdict == results.NoExact:
		return "with no exact law"
	case c.Number > 1 && (verdict == results.Agrees || verdict == results.Differs):
		return strings.TrimSuffix(c.Outcome, "s")
	}
	return c.Outcome
}

// NewPage arranges a report for the template, and gives each figure and table its file name. The caller then draws
// the figures and passes each to [FigureView.Show].
func NewPage(report results.Report) *Page {
	p := &Page{Report: report}
	p.Title = cmp.Or(p.Title, "settle report")
	figureNames, tableNames := fileNames{}, fileNames{}
	chosen := slices.ContainsFunc(report.Figures, func(f results.Figure) bool { return f.Main })
	for _, figure := range report.Figures {
		file := path.Join(figuresDir, figureNames.take(figure.Name, "figure"))
		p.Figures = append(p.Figures, FigureView{
			File: file, Caption: figure.Caption, Alt: cmp.Or(figure.Caption, figure.Name),
			Wide: cmp.Or(figure.Width(), report.Style.Columns) == 2, Main: figure.Main || !chosen,
		})
	}
	view := func(table results.Table, name, caption string) TableView {
		table.Caption = caption
		return TableView{table, path.Join(tablesDir, tableNames.take(name, "table"))}
	}
	for _, table := range report.Tables {
		p.Tables = append(p.Tables, view(table, table.Name, table.Caption))
	}

	simulated := series.Filter(report.Points, func(p results.Point) bool { return p.Comparison != nil })
	if len(simulated) > 0 {
		p.Appendix = append(p.Appendix, view(results.RunTable(simulated), "results", "Every simulated point."))
	}
	if solved := series.Filter(report.Points, func(p results.Point) bool { return p.Law != nil }); len(solved) > 0 {
		p.Appendix = append(p.Appendix, view(results.ExactTable(solved), "exact", "Every solved point."))
	}
	if len(report.Claims) > 0 {
		p.claimTable = []TableView{view(results.ClaimTable(report.Claims), "claims", "The claims and their outcomes.")}
	}
	for _, claim := range report.Claims {
		v := claimView{Claim: claim}
		if len(claim.Evidence.Rows) > 0 {
			v.Evidence = view(claim.Evidence, "claim-"+claim.Name, claim.Statement)
		}
		p.ClaimViews = append(p.ClaimViews, v)
	}
	p.sumUp(simulated)
	return p
}

// MainFigures returns the figures that open the page: those marked so, or all if none is.
func (p *Page) MainFigures() []FigureView { return p.numbered(true, 1) }

// OtherFigures returns the rest.
func (p *Page) OtherFigures() []FigureView { return p.numbered(false, 1+len(p.MainFigures())) }

func (p *Page) numbered(main bool, first int) (views []FigureView) {
	for _, f := range p.Figures {
		if f.Main == main {
			f.Number = first + len(views)
			views = append(views, f)
		}
	}
	return views
}

// Notable returns the first few claims that were refuted, left open or decided against expectation.
func (p *Page) Notable() []results.Claim {
	const most = 5
	notable := slices.DeleteFunc(slices.Clone(p.Claims), func(c results.Claim) bool {
		return c.Outcome != results.Refuted && c.Outcome != results.Undecided && !c.Unexpected()
	})
	return notable[:min(len(notable), most)]
}

// sumUp counts the outcomes of the claims and the verdicts of the points, and collects the warnings.
func (p *Page) sumUp(simulated []results.Point) {
	p.ClaimCounts = counts(p.Claims, func(c results.Claim) results.Outcome { return c.Outcome }, results.Outcomes()...)
	verdict := func(p results.Point) results.Verdict { return p.Comparison.Verdict }
	p.PointCounts = counts(simulated, verdict, results.Agrees, results.Differs, results.Inconclusive, results.NoExact)
	p.Differing.Table = results.RunTable(series.Filter(simulated, func(p results.Point) bool {
		return verdict(p) == results.Differs
	}))
	for _, point := range simulated {
		for _, warning := range point.Comparison.Warnings {
			p.Warnings = append(p.Warnings, point.String()+": "+warning)
		}
	}
	if extra := len(p.Warnings) - maxWarnings; extra > 0 {
		p.Warnings = append(p.Warnings[:maxWarnings], fmt.Sprintf("%d more are in the table of results.", extra))
	}
}

// counts returns how many items have each outcome, in the given order, leaving out those that none has.
func counts[T any, O ~string](items []T, outcome func(T) O, order ...O) (found []count) {
	numbers := map[O]int{}
	for _, item := range items {
		numbers[outcome(item)]++
	}
	for _, o := range order {
		if numbers[o] > 0 {
			found = append(found, count{string(o), numbers[o]})
		}
	}
	return found
}

// AllTables returns every table that is written as files.
func (p *Page) AllTables() []TableView {
	tables := slices.Concat(p.Tables, p.Appendix, p.claimTable)
	for _, claim := range p.ClaimViews {
		if claim.Evidence.File != "" {
			tables = append(tables, claim.Evidence)
		}
	}
	return tables
}

// Show embeds a picture in the page as SVG, so that report.html needs no other file. The note follows the caption.
func (f *FigureView) Show(d *picture.Picture, note string) {
	const pixelsPerPoint = 1.85 // makes the type about as large as the page's
	f.Image = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(d.SVG()))
	f.Width, f.Height = int(math.Round(pixelsPerPoint*d.Width.Points())),
		int(math.Round(pixelsPerPoint*d.Height.Points()))
	f.Note = note
}

// HTML returns the table's element, in which the results package has escaped all text.
func (t TableView) HTML() (template.HTML, error) {
	table := t.Table
	if extra := len(table.Rows) - MaxRows; extra > 0 {
		table.Rows = table.Rows[:MaxRows]
		table.Notes = append(slices.Clone(table.Notes), fmt.Sprintf("%d more rows are in the table's files.", extra))
	}
	var html strings.Builder
	err := table.Write(&html, results.HTML)
	return template.HTML(html.String()), err
}

// HTML returns the text of report.html.
func (p *Page) HTML() ([]byte, error) {
	functions := template.FuncMap{"next": func(i int) int { return i + 1 }}
	parsed, err := template.New(FileName).Funcs(functions).Parse(reportTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, p)
	return out.Bytes(), err
}

// The places in a report's folder.
const (
	figuresDir = "figures"
	tablesDir  = "tables"
	FileName   = "report.html"
)

// fileNames hands out names that are safe and distinct on Linux, macOS and Windows, and in \includegraphics.
type fileNames map[string]bool

var windowsDevice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)
})

// take returns an unused name, without extension, as close to the wanted one as is safe. If nothing of that is
// left, it starts from otherwise.
func (taken fileNames) take(wanted, otherwise string) string {
	const longest = 50 // characters, of up to four bytes
	words := strings.FieldsFunc(norm.NFKC.String(wanted), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit) && r != '_'
	})
	letters := []rune(strings.Join(words, "-"))
	stem := cmp.Or(string(letters[:min(len(letters), longest)]), otherwise)
	if windowsDevice().MatchString(stem) {
		stem += "_"
	}
	folded := func(name string) string { return strings.ToLower(strings.ToUpper(name)) }
	name := stem
	for i := 2; taken[folded(name)]; i++ {
		name = fmt.Sprint(stem, "-", i)
	}
	taken[folded(name)] = true
	return name
}
