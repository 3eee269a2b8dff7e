package results

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/settle/results/internal/tablefmt"
)

func written(t *testing.T, table Table, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := table.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// csvRows returns each row's cells by the name of their column.
func csvRows(t *testing.T, table Table) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(written(t, table, CSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			if _, twice := row[name]; twice {
				t.Errorf("two columns are named %q", name)
			}
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func simulated(hands, n string, mean, stderr float64) Point {
	return Point{
		Model: "janken", Params: Params{{"hands", hands}, {"n", n}}, Law: &Law{Mean: Float(mean)},
		Comparison: &Comparison{Trials: 1000, Mean: Float(mean + stderr), StdErr: Float(stderr),
			Z: Float(1), Verdict: Agrees},
	}
}

func TestColumnsOfEachCommand(t *testing.T) {
	for want, table := range map[string]Table{
		"trials unfinished mean stderr ci_low ci_high median p99 max exact_mean z verdict": RunTable([]Point{{}}),
		"mean variance fraction max_mean worst_case":                                       ExactTable([]Point{{}}),
		"claimed mean exact_mean verdict":                                                  CheckTable([]Check{{}}),
		"configurations legitimate deadlocks closed converges placements_reached " +
			"placements": VerifyTable([]Verification{{}}),
	} {
		row := csvRows(t, table)[0]
		for name := range strings.FieldsSeq("model " + want) {
			if cell, found := row[name]; !found || cell != "" {
				t.Errorf("%s is %q in %v, want an empty cell", name, cell, row)
			}
		}
	}
}

func TestTextTable(t *testing.T) {
	got := written(t, RunTable([]Point{simulated("3", "2", 1.5, 0.0274), simulated("3", "20", 1142.903, 35.08)}), Text)
	want := `janken hands=3 trials=1000 unfinished=0
 n      mean  stderr  exact_mean     z  verdict
 2     1.527   0.027       1.500  1.00  agrees
20  1178      35        1143      1.00  agrees
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestLowerBoundIsNeverTheMean(t *testing.T) {
	p := simulated("3", "20", 679, 0)
	p.Law, p.Comparison.Unfinished = nil, 420
	table := RunTable([]Point{p})
	if row := csvRows(t, table)[0]; row["mean"] != "" || row["stderr"] != "" || row["mean_at_least"] != "679" {
		t.Errorf("CSV has %v", row)
	}
	for format, want := range map[Format]string{Text: ">=679", LaTeX: `$\geq$\,679`,
		HTML: "≥679", JSON: `"mean": null`} {
		if got := written(t, table, format); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", format, want, got)
		}
	}
}

func TestJSONTable(t *testing.T) {
	table := Table{Columns: Columns("v")}
	for _, cell := range []Cell{
		{}, NumberCell(Float(1.5)), NumberCell(Inf()), NumberCell(parsed(t, "2.7e1760")),
		NumberCell(parsed(t, "1e-400")),
		BoolCell(false), ValueCell("0.30"), ValueCell("1/2"), ValueCell(".5"), ValueCell("inf"), TextCell("=1+1"),
	} {
		table.Rows = append(table.Rows, []Cell{cell})
	}
	var rows []struct{ V any }
	if err := json.Unmarshal([]byte(written(t, table, JSON)), &rows); err != nil {
		t.Fatal(err)
	}
	want := []any{nil, 1.5, "inf", "2.7e+1760", "1e-400", false, 0.3, "1/2", ".5", "inf", "=1+1"}
	if !slices.EqualFunc(rows, want, func(row struct{ V any }, v any) bool { return row.V == v }) {
		t.Errorf("got %v, want %v", rows, want)
	}
	if empty := written(t, RunTable(nil), JSON); !json.Valid([]byte(empty)) {
		t.Errorf("no rows give %s", empty)
	}
}

func TestSpreadsheetFormulasStayText(t *testing.T) {
	for typed, want := range map[string]string{"=1+1": "'=1+1", "\t@x": "'\t@x", "-1+1": "'-1+1",
		"+x": "'+x", "-1": "-1", "a=b": "a=b"} {
		if got := csvRows(t, Table{Columns: Columns("=h"), Rows: [][]Cell{{ValueCell(typed)}}})[0]["'=h"]; got != want {
			t.Errorf("%q is written as %q, want %q", typed, got, want)
		}
	}
}

func TestParametersOfSeveralModels(t *testing.T) {
	table := RunTable([]Point{
		{Model: "a", Params: Params{{"n", "5"}, {"daemon", "central"}}},
		{Model: "b", Params: Params{{"n", "5"}, {"z", "2"}, {"daemon", "central"}}},
	})
	if got := written(t, table, CSV); !strings.HasPrefix(got, "model,n,param_z,daemon,trials") ||
		csvRows(t, table)[1]["param_z"] != "2" {
		t.Errorf("got %s", got)
	}
}

func TestLayoutAcross(t *testing.T) {
	points := []Point{simulated("3", "2", 1.5, 0.01), simulated("3", "3", 2.25, 0.01),
		simulated("4", "3", 11.0/6, 0.01)}
	table, err := TableLayout{Across: "hands", Columns: []string{"trials", "exact_mean"}, Digits: 3}.Build(points)
	if err != nil {
		t.Fatal(err)
	}
	want := `janken trials=1000
      hands=3     hands=4
n  exact_mean  exact_mean
2        1.5
3        2.25        1.83
`
	if got := written(t, table, Text); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for key, layout := range map[string]TableLayout{"across": {Across: "k"},
		"columns": {Columns: []string{"men"}}, "digits": {Digits: 40}} {
		if _, err := layout.Build(points); err == nil || !strings.HasPrefix(err.Error(), key) {
			t.Errorf("a bad %s gives %v", key, err)
		}
	}
}

func TestFailedCheckShowsTheDifference(t *testing.T) {
	got := written(t, CheckTable([]Check{{Claimed: Float(1.000000003), ExactMean: Float(1), Verdict: Differs},
		{Printed: "17.10"}}), Text)
	if !strings.Contains(got, "1.000000003") || !strings.Contains(got, "17.10") {
		t.Errorf("got\n%s", got)
	}
}

func TestTraceTable(t *testing.T) {
	ring := Trace{Variables: []string{"l", "time"}, End: Settled, Steps: []Step{
		{State: []int64{1, 2, 3, 4}, Privileged: []int{0, 1}, Fired: []*Firing{{Process: 1, Rule: "A"}}},
		{Time: 1, State: []int64{1, 2, 1, 4}, Legitimate: true},
	}}
	want := map[string]string{"step": "0", "time": "0", "l": "1,3", "state_time": "2,4",
		"legitimate": "false", "privileged": "0 1", "fired": "1:A"}
	if got := csvRows(t, TraceTable(ring))[0]; !reflect.DeepEqual(got, want) ||
		ring.Summary() != "Settled after 1 step." {
		t.Errorf("got %v, %s", got, ring.Summary())
	}
	game := Trace{Hands: []string{"rock", "paper"}, Rounds: []Round{{Throws: []int{0, Out, 1}, Left: []int{0}}}}
	want = map[string]string{"round": "1", "players": "2", "throws": "0:rock 2:paper", "left": "0"}
	if got := csvRows(t, TraceTable(game))[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRecordsSurviveJSON(t *testing.T) {
	closed := false
	verification := Verification{Model: "m", Params: Params{{"n", "5"}},
		Configurations: new(big.Int).Lsh(big.NewInt(1), 200), Closed: &closed}
	point := simulated("3", "2", 1.0/3, 0.1)
	point.Seed, point.Law.WorstCase, point.Law.PMF = 1<<64-1, Inf(), []float64{0, 0.1}
	type records struct {
		Verification Verification
		Report       Report
	}
	want := records{verification,
		Report{Points: []Point{point}, Claims: []Claim{{Evidence: VerifyTable([]Verification{verification})}}}}
	data, err := json.Marshal(want)
	var got records
	if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v\ngot  %+v\nwant %+v", err, got, want)
	}
}

func TestLaTeXPrintsTextAsItStands(t *testing.T) {
	for _, tool := range []string{"pdflatex", "pdftotext"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("needs " + tool)
		}
	}
	texts := []string{`50% & <i>"x"</i>`, "=1+1", "[1] a--b", `* \bye $x$ #1 {`, "グー",
		"a\n\nb ~^_|`!`", "Łódź ą ß α≥ \xff", strings.Repeat("long words ", 20)}
	signs := []rune("αβγδεζηθικλμνξοπρςστυφχψωάϊµ½𝑛𝜃≢" + tablefmt.Superscripts +
		tablefmt.Subscripts + tablefmt.DoubleStruck)
	signs = slices.AppendSeq(slices.AppendSeq(signs, maps.Keys(tablefmt.LatexMath)), maps.Keys(tablefmt.LatexSpellings))
	slices.Sort(signs)
	texts = append(texts, "Θ(n)")
	for line := range slices.Chunk(signs, 12) {
		if texts = append(texts,
			string(line)); strings.Contains(written(t, Table{Columns: Columns(string(line))}, LaTeX), `\settlechar`) {
			t.Errorf("pdfLaTeX cannot set all of %s", string(line))
		}
	}
	table := Table{Caption: "two\n\\bye", Columns: []Column{{Name: "_"}, {Name: "x", Group: "&"}}, Notes: texts}
	for range 7 { // more than a page
		for _, text := range texts {
			table.Rows = append(table.Rows, []Cell{TextCell(text), NumberCell(parsed(t, "-2.7e1760"))})
		}
	}
	table.Rows[0][1] = NumberCell(Inf())
	dir := t.TempDir()
	page := `\documentclass{article}\usepackage{booktabs}\begin{document}` + "\n" +
		written(t, table, LaTeX) + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "page.tex"), []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	run := func(args ...string) string {
		command := exec.Command(args[0], args[1:]...)
		command.Dir = dir
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
		return string(out)
	}
	if log := run("pdflatex", "-halt-on-error", "-interaction=nonstopmode",
		"page.tex"); !strings.Contains(log, "no glyph for U+30B0") {
		t.Errorf("no warning names the missing glyph:\n%s", log)
	}
	printed := run("pdftotext", "-enc", "UTF-8", "page.pdf", "-")
	for _, want := range append(texts[:4:4], "[U+30B0][U+30FC]", "Θ(n)") {
		if !strings.Contains(printed, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
