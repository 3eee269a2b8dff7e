package plots

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func written(t *testing.T, report results.Report) map[string]string {
	t.Helper()
	dir := t.TempDir()
	if err := Write(t.Context(), filepath.Join(dir, "out"), report); err != nil {
		t.Fatal(err)
	}
	return filesIn(t, dir)
}

func TestStoredReportGivesTheSameBytes(t *testing.T) {
	report := results.Report{
		Title: "All kinds", Version: "v1", Seed: 7, Command: "settle study", Points: sweep(), Figures: everyKind(),
		Claims: []results.Claim{{Name: "c", Statement: "It grows.", Outcome: results.Confirmed,
			Evidence: results.RunTable(sweep())}},
	}
	stored, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	var again results.Report
	if err := json.Unmarshal(stored, &again); err != nil {
		t.Fatal(err)
	}
	files := written(t, report)
	if !maps.Equal(files, written(t, again)) {
		t.Error("the folders differ")
	}
	if want := 2 + 4*len(report.Figures) + 3*4; len(files) != want {
		t.Errorf("want %d files, got %v", want, slices.Sorted(maps.Keys(files)))
	}
	rest := files["out/report.html"]
	for _, part := range []string{"1 confirmed", "24 agree", "data:image/svg", "It grows.",
		"Every simulated point", "v1", ">7<", "settle study"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("the report lacks %q, or has it too early", part)
		}
	}
}

func TestNamesStayInTheFolderAndApart(t *testing.T) {
	names := []string{"../up", "/abs", `..\win`, "", ".", "a b", "a-b", "A-B", "a-b-2",
		"CON", "results", "グー", strings.Repeat("é", 300)}
	report := results.Report{Points: sweep()[:1]}
	for _, name := range names {
		report.Tables = append(report.Tables, results.Table{Name: name})
	}
	report.Figures = []results.Figure{{Name: "../f"}, {Name: "F"}}
	folded := map[string]bool{}
	for name := range written(t, report) {
		if folded[strings.ToLower(name)] = true; !strings.HasPrefix(name, "out/") ||
			strings.Count(name, ".") != 1 || strings.HasPrefix(name, "out/tables/CON.") {
			t.Errorf("wrote %q", name)
		}
	}
	if want := 2 + 3*(len(names)+2) + 4*2; len(folded) != want {
		t.Errorf("%d distinct files, want %d", len(folded), want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	text := strings.Join(awkward, " ")
	point := withModel(text, geometric("n=2", 2, 10))
	point.Comparison.Warnings, point.Comparison.Verdict = []string{text}, results.Differs
	table := results.Table{Name: "t", Caption: text, Columns: []results.Column{{Name: text, Group: text}},
		Rows: [][]results.Cell{{results.TextCell(text)}}, Notes: []string{text}}
	files := written(t, results.Report{
		Title: text, Summary: text, Version: text, Command: text, Points: []results.Point{point},
		Tables: []results.Table{table},
		Claims: []results.Claim{{Name: text, Statement: text, Source: text, Method: text,
			Finding: text, Outcome: results.Outcome(text), Evidence: table}},
		Figures: []results.Figure{{Name: "f", Title: typeset.Literal(text), Caption: text,
			Points: []results.Point{point}}},
	})
	for _, name := range []string{"out/report.html", "out/figures/f.svg"} {
		if strings.Contains(files[name], "<i>") || strings.Contains(files[name], "<script") ||
			!strings.Contains(files[name], "&lt;i&gt;") {
			t.Errorf("%s holds the text as markup, or not at all", name)
		}
	}
	var svg struct {
		Labels []struct {
			Text string `xml:"aria-label,attr"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(files["out/figures/f.svg"]), &svg); err != nil ||
		svg.Labels[len(svg.Labels)-1].Text != text {
		t.Errorf("the SVG reads as %v, %v", svg, err)
	}
}

func TestMissingGlyphLosesNoFile(t *testing.T) {
	dir := t.TempDir()
	err := Write(t.Context(), dir, results.Report{Figures: []results.Figure{{Name: "f", Title: "グー"}}})
	if _, ok := errors.AsType[*typeset.GlyphError](err); !ok || len(filesIn(t, dir)) != 6 {
		t.Errorf("got %v and %d files", err, len(filesIn(t, dir)))
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	report := results.Report{Points: sweep()[:1]}
	if err := Write(t.Context(), dir, report); err != nil {
		t.Fatal(err)
	}
	before := filesIn(t, dir)["tables/results.csv"]
	if err := os.Mkdir(filepath.Join(dir, "tables", ".results.csv.settle-draft"), 0o777); err != nil {
		t.Fatal(err)
	}
	report.Points = sweep()
	if err := Write(t.Context(), dir, report); err == nil || filesIn(t, dir)["tables/results.csv"] != before {
		t.Errorf("got %v, or a changed table", err)
	}
}

func TestWriteStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Write(ctx, t.TempDir(), results.Report{Figures: everyKind()}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPNGIs300DPI(t *testing.T) {
	for columns, pixels := range map[int]int{1: 1004, 2: 2067} { // 85 and 175 mm
		file := mustEncode(t, mustDraw(t, results.Figure{Columns: columns}), "png")
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if width := picture.Bounds().Dx(); width != pixels ||
			!bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) {
			t.Errorf("%d columns: %d pixels wide, or not 11811 to the metre", columns, width)
		}
	}
}

func TestPDFKeepsItsText(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("needs poppler's pdftotext")
	}
	file := filepath.Join(t.TempDir(), "figure.pdf")
	if err := mustDraw(t,
		results.Figure{Title: `(\alpha) ≥ Жé ` + awkward[0], Points: sweep()}).Save(file); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("pdftotext", "-enc", "UTF-8", file, "-").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "(α) ≥ Жé "+awkward[0]) {
		t.Errorf("pdftotext: %v\n%s", err, out)
	}
}

func TestAnotherReportLeavesNothingStale(t *testing.T) {
	report := func(names ...string) (r results.Report) {
		for _, name := range names {
			r.Figures = append(r.Figures, results.Figure{Name: name})
			r.Tables = append(r.Tables, results.Table{Name: name, Columns: results.Columns("n")})
		}
		return r
	}
	root, want := t.TempDir(), written(t, report("kept"))
	dir := filepath.Join(root, "out")
	if err := Write(t.Context(), dir, report("kept", "stale")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"out/figures/stale.svg", "out/figures/mine.pdf"} {
		want[name] = "the user's own"
		if err := os.WriteFile(filepath.Join(root, name), []byte(want[name]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(t.Context(), dir, report("kept")); err != nil {
		t.Fatal(err)
	}
	got := filesIn(t, root)
	if !strings.Contains(got["out/.written"], "figures/stale.svg") {
		t.Error("the manifest has forgotten the edited file")
	}
	if got["out/.written"] = want["out/.written"]; !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}
