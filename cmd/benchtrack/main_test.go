package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlySignificantSlowdownsAreNamed(t *testing.T) {
	const table = `goos: linux
,old,,new,,,
,sec/op,CI,sec/op,CI,vs base,P
Headline/model=a-2,0.1,1%,0.12,1%,+20.00%,p=0.002 n=6
Headline/model=b-2,0.1,1%,0.101,1%,+1.00%,p=0.002 n=6
Headline/model=c-2,0.1,40%,0.15,40%,~,p=0.400 n=6
Headline/model=d-2,0.1,1%,0.05,1%,-50.00%,p=0.002 n=6
geomean,0.1,,0.11,,+10.00%,
`
	var out bytes.Buffer
	err := (&comparison{threshold: 3, stdout: &out}).judge([]byte(table))
	if !errors.Is(err, errSlower) || out.String() != "slower by 20.0%: Headline/model=a-2\n" {
		t.Errorf("got %q and %v", &out, err)
	}
}

func TestPlotDrawsMediansAlongEachKey(t *testing.T) {
	dir := t.TempDir()
	input := filepath.Join(dir, "bench.txt")
	const text = `BenchmarkSize/model=herman/n=5/workers=1-2 1 5 ns/op 100 trials/s
BenchmarkSize/model=herman/n=5/workers=1-2 1 5 ns/op 300 trials/s
BenchmarkSize/model=herman/n=11/workers=1-2 1 5 ns/op 50 trials/s
BenchmarkSize/model=herman/n=11/workers=2-2 1 5 ns/op 90 trials/s
BenchmarkVerify/model=herman/n=11-2 1 5 ns/op
`
	if err := os.WriteFile(input, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if code := run(t.Context(), []string{"plot", input, "--out", dir}, &out, &out); code != 0 {
		t.Fatalf("exit %d: %s", code, &out)
	}
	for name, row := range map[string]string{"n": "5,Size: herman workers=1,200", "workers": "2,Size: herman n=11,90"} {
		if data, err := os.ReadFile(filepath.Join(dir, "figures", "speed-by-"+name+".csv")); err != nil ||
			!strings.Contains(string(data), row) {
			t.Errorf("by %s: %s%v", name, data, err)
		}
	}
}

func TestPlotLosesNoFile(t *testing.T) {
	const samples = "BenchmarkSize/n=5-2 1 5 ns/op 100 trials/s\nBenchmarkSize/n=7-2 1 5 ns/op 50 trials/s\n"
	t.Chdir(t.TempDir())
	mine := fstest.MapFS{
		"speed/report.html":            {Data: []byte("mine")},
		"speed/figures/speed-by-n.csv": {Data: []byte(samples)},
		"results/store/latest.json":    {Data: []byte("{}")},
	}
	if err := os.CopyFS(".", mine); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		out, says string
		code      int
	}{{"speed", "report.new.html", 0}, {"results", "settle's results", 2}} {
		var out bytes.Buffer
		code := run(t.Context(), []string{"plot", "speed/figures/speed-by-n.csv", "--out", tc.out}, &out, &out)
		if code != tc.code || !strings.Contains(out.String(), tc.says) {
			t.Errorf("--out %s: exit %d: %s", tc.out, code, &out)
		}
	}
	for name, file := range mine {
		if data, err := os.ReadFile(name); err != nil || !bytes.Equal(data, file.Data) {
			t.Errorf("%s is now %q: %v", name, data, err)
		}
	}
}
