package input

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadFile(t *testing.T) {
	for data, want := range map[string]string{
		"\xef\xbb\xbfa,é":            "a,é",
		"\xff\xfea\x00\xe9\x00":      "aé",
		"\xfe\xff\x00a\x00\xe9":      "aé",
		"caf\xe9":                    "save it as UTF-8",
		"a\x00b\x00":                 "save it as UTF-8",
		strings.Repeat("a", 1<<20+1): "larger than the limit",
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFile(path); got != want && !strings.Contains(fmt.Sprint(err), want) || err == nil && got != want {
			t.Errorf("%.20q reads as %.20q, %v; want %q", data, got, err, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"n", "gap", "when", "legitimate"}
	for name, want := range map[string]string{
		"gpa": `; did you mean "gap"?`, "N": `; did you mean "n"?`, "legit_mate": `; did you mean "legitimate"?`,
		"q": "; known: n, gap, when, legitimate", "guard": "; known: n, gap, when, legitimate",
	} {
		if got := Suggest(name, known); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{
		"12.10": "121/10 1/100", "−.5": "-1/2 1/10", "1.5e3": "1500 100", "010": "10 1", "09/012": "3/4 0", "+3.": "3 1",
	} {
		if got, err := ParseNumber(text); err != nil || got.Value.RatString()+" "+got.Unit.RatString() != want {
			t.Errorf("ParseNumber(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", ".", "-", "NaN", "inf", "1/0", "0x10", "1e", "1,5", "1e999999999999999999999", "1 2"} {
		if got, err := ParseNumber(text); err == nil {
			t.Errorf("ParseNumber(%q) = %v", text, got)
		}
	}
}

func TestTOMLKnowsLinesAndOrder(t *testing.T) {
	const text = "z = 1_0\r\n\n[[rule]]\nb.c = true\n[[rule]]\nset = [\n  { x = '''\ny''' },\n  { x = 0.10 },\n  'w',\n]\n[rule.more]\na = 'b'\n"
	top, err := ParseTOML("f", text)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	var walk func(v *Value)
	walk = func(v *Value) {
		got = append(got, fmt.Sprintf("%d:%s=%s", v.Line, v.Key, v.Text))
		for _, item := range v.Items {
			walk(item)
		}
	}
	walk(top)
	const want = "0:= 1:z=10 3:rule= 3:rule= 4:b= 4:c=true 5:rule= 6:set= 7:set= 7:x=y 9:set= 9:x=0.10 10:set=w 12:more= 13:a=b"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
	if err := top.Only("z", "rules"); fmt.Sprint(err) != `f:3: unknown key "rule"; did you mean "rules"?` {
		t.Error(err)
	}
}

func TestTOMLMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\na = 2":                          "f:2: not valid TOML",
		"\nx = 0..3":                            "go in quotes",
		"gap(i) = \"1\"":                        "a key with brackets",
		"name = “mine”":                         "straight quotes",
		"a = " + strings.Repeat("[", 500_000):   "f:1:",
		strings.Repeat("a.", 400_000) + "a = 1": "f:1:",
	} {
		if _, err := ParseTOML("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %.200v; want %q", text, err, want)
		}
	}
}

// readSheet spells a sheet's header and its numbers as printed.
func readSheet(text string) (string, error) {
	sheet, err := ParseSheet("f", text)
	if err != nil {
		return "", err
	}
	cells := []string{strings.Join(sheet.Header.Cells, "|")}
	for _, row := range sheet.Rows {
		for column := range row.Cells {
			number, err := sheet.Number(row, column)
			if err != nil {
				return "", err
			}
			cells = append(cells, number.Text)
		}
	}
	return strings.Join(cells, " "), nil
}

func TestSheetsAsSpreadsheetsSaveThem(t *testing.T) {
	for _, text := range []string{
		"n,mean\n2,-1.50\n3,2.250",
		"n;mean\r\n2;-1,50\r\n3;2,250\r\n",
		"n\tmean\r2\t−1,50\r3\t2,250\r",
		"n,mean\n２,－１．５０\n3,2.250",
		"sep=;\nn;mean\n2;-1.50\n3;2.250\n",
		"Table 6, as printed; three hands\n\nn,mean\n2,-1.50\n,\n\n3,2.250\n,\n",
		"Table 6,,\nprinted,2024,\n,,\n,n,mean\n,2,-1.50\n,3,2.250\n",
		"Means, by n;\nn;mean;;\n2;-1,50;;\n# checked\n3;2,250;;\n",
		"\"n\", \"mean\"\n\"2\", \"-1,50\"\n 3,\"2,250\"\n",
		"Table 6\nyear,2024\n\nn,mean\n2,-1.50\n3,2.250\n\nSource: the paper of 2024\n",
		"n mean\n2 -1.50\n3 2.250\n",
		"n,mean\n-,(rounds)\n2,-1.50\n3,2.250\n",
		"n mean\n2 -1,50\n3 2,250\n",
		"Table 6 of the paper\n\n  n    mean\n---  ------\n  2   -1.50\n  3   2.250\n\nSource: the paper of 2024\n",
		"# made by NumPy\n# n mean\n2 -1.50\n3 2.250\n",
		"# n mean\n2,-1.50\n3,2.250\n",
		"# n, mean\n2\t-1.50\n# 9\t9\n3\t2.250\n",
		"n,mean\n2,-1.50\nn,mean\n3,2.250\n",
		"# Means\n\nAs printed, in 2024:\n\n| n | **mean** |\n|--:|:-:|\n| 2 | $-1.50$ |\n| 3 | 2.250 |\n\nSee 3.4, 3.5.\n",
		"n | mean\n--- | ---\n2 | -1.50\n3 | 2.250\n",
	} {
		if got, err := readSheet(text); err != nil || got != "n|mean 2 -1.50 3 2.250" {
			t.Errorf("%q reads as %q, %v", text, got, err)
		}
	}
}

func TestRowNumbersGetAColumn(t *testing.T) {
	for _, text := range []string{
		"   n   mean\n1  2  -1.50\n2  3  2.250\n",
		"\"n\" \"mean\"\n\"1\" 2 -1.50\n\"2\" 3 2.250\n",
		"\"n\",\"mean\"\n\"1\",2,-1.50\n\"2\",3,2.250\n",
		"n\tmean\n1\t2\t-1.50\n2\t3\t2.250\n",
	} {
		if got, err := readSheet(text); err != nil || got != "|n|mean 1 2 -1.50 2 3 2.250" {
			t.Errorf("%q reads as %q, %v", text, got, err)
		}
	}
}

func TestFigures(t *testing.T) {
	for cell, want := range map[string]string{
		"1,142.90": "1142.90", "1.142,90": "1142.90", "1 142,90": "1142.90", "1'142.90": "1142.90", "1,234,567": "1234567",
		"1,143": "1143", "1.143": "1.143", "1{,}142.9": "1142.9",
		"1.2×10^5": "1.2e5", "1.2 x 10^-5": "1.2e-5", "1,2·10⁵": "1.2e5", `$1.2 \times 10^{15}$`: "1.2e15", "1.2*10**5": "1.2e5", "10^6": "1e6",
		"24.34 ± 0.02": "24.34 0.02", "24.34+/-0.02": "24.34 0.02", `24.34 \pm 2e-2`: "24.34 0.02", "24.34 (±0.02)": "24.34 0.02",
		"24.34(2)": "24.34 0.02", "24.34(12)": "24.34 0.12", "24.3(1.2)": "24.3 1.2", "24.34 (0.02)": "24.34 0.02", "1143(08)": "1143 8",
		"1.23(4)e3": "1.23e3 40", "(1.2 ± 0.1)×10^5": "1.2e5 10000", "20 ± 1%": "20 0.2", "1,142.9 ± 1.1": "1142.9 1.1",
		"1.2 ± 0.1×10^5": "use brackets", "1.2×105": "not a number", "2 ± -1": "from 0 up", "2 ± x": "from 0 up", "9/4(1)": "is exact",
		"210^5": "not a number",
	} {
		sheet, err := ParseSheet("f", "p\tmean\n0.5\t1\n0.5\t"+cell)
		if err != nil {
			t.Fatal(err)
		}
		figure, err := sheet.Figure(sheet.Rows[1], 1)
		got := figure.Text
		if figure.Uncertainty != nil {
			got += " " + FormatNumber(figure.Uncertainty.Value)
		}
		if err == nil && got != want || err != nil && (IsFigure(want) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q reads as %q, %v; want %q", cell, got, err, want)
		}
	}
}

func TestSheetMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "the file is empty",
		"n,mean\n":                              `"n,mean" has no rows`,
		"n,mean\ntwo,some\n":                    `f:2: column "n": "two" is not a number such as`,
		"hands n mean\n3 2 1.5\n10 24.35\n":     "f:3: the row has 2 cells",
		"n mean\n20 1 142.9\n":                  "f:2: the row has 3 cells",
		"n mean\n2 1.5\n\nn variance\n2 0.75\n": `f:4: column "n"`,
		"n,mean\n1,0,0\n2,1,5\n":                "f:2: the row has 3 cells",
		"n,mean\n2,\"1,14.5\"\n":                "not a number",
		"2,1.5\n3,2.25\n":                       "needs a header",
		"n,mean\n2,1,5\n":                       "f:2: the row has 3 cells, but the header on line 1 has 2",
		"n,mean\n2,1\n3;2\n":                    "3;2",
		"n,mean\n2,1,5,7\n3,2\n":                "f:2: the row has 4 cells",
		"n,mean\n2,x\n3,2\n":                    `f:2: column "mean": "x" is not a number`,
		"n,mean\ntwo,1\n3,2\n":                  "two",
		"n,mean\n2,1\n3\n":                      `f:3: column "mean": the cell is empty`,
		"n,mean\n20,\"1,143\"":                  "thousands separator",
		"n;mean\n2;1,5\n20;1.143":               "thousands separator",
		"n;mean\n20;1,143":                      "thousands separator",
	} {
		if got, err := readSheet(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q reads as %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add("Title\n;n;mean\r\n;2;1,5\n;\"3\";9/4")
	f.Fuzz(func(t *testing.T, text string) {
		sheet, err := ParseSheet("f", text)
		if err != nil {
			return
		}
		for _, row := range sheet.Rows {
			if len(row.Cells) != len(sheet.Header.Cells) {
				t.Fatalf("row %v under header %v", row, sheet.Header)
			}
		}
		_, _ = readSheet(text)
	})
}
