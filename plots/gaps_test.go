package plots

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.org/settle/results"
)

func TestCaptionsSayWhatIsMissing(t *testing.T) {
	type points = []results.Point
	long, yes := geometric("n=9", 1e5, 0), true
	for want, figure := range map[string]results.Figure{
		"Only the start of the distribution is known for wait n=9": {Kind: results.Survival, Points: points{long}},
		"is not known: wait n=60": {Kind: results.Histogram,
			Points: points{sweep()[0], exactOnly("n=60", results.Float(1e10))}},
		"is not known: wait hands=3 n=2": {Of: results.Variance,
			Points: points{unsolved(sweep()[0]), sweep()[1]}},
		"as far as the trials go for wait n=9": {Kind: results.Survival,
			Points: points{geometric("n=9", 1e5, 50)}},
		"Not obeyed: fit means nothing": {Kind: results.HeatMap,
			Fit: results.PowerLaw, Points: sweep()},
		"No fit, which needs 3 finite values above 0, for hands=4": {Fit: results.PowerLaw, Points: sweep()[:10]},
		"1 of 2 points have no residual": {Residuals: &yes,
			Points: points{unsolved(sweep()[0]), sweep()[1]}},
		"y scale is logarithmic": {YScale: results.Linear,
			Points: points{exactOnly("n=2", results.Float(1e200))}},
		"drawn as its code point": Defaults(points{exactOnly("グ=1",
			results.Float(1))})[0],
		"4 of the 24 points are drawn": Defaults(sweep())[1],
	} {
		if said := figure.Caption + mustDraw(t, figure).note; !strings.Contains(said, want) {
			t.Errorf("the caption %q lacks %q", said, want)
		}
	}
}

func TestNoValueIsHidden(t *testing.T) {
	type points = []results.Point
	pole := results.Curve{Label: "f", Values: []results.XY{{X: 2, Y: results.Inf()}, {X: 3, Y: results.Float(1)}}}
	line := func(hands string) results.Curve {
		return results.Curve{Label: "f", Model: "wait", Params: params("hands=" + hands), Values: pole.Values[1:]}
	}
	cells := points{exactOnly("k=1 n=2", results.Inf()), exactOnly("k=2 n=2", results.Float(0)),
		exactOnly("k=1 n=3", results.Float(2))}
	for _, c := range []struct {
		want   string
		figure results.Figure
	}{
		{"infinite", results.Figure{Points: sweep()[:2], Curves: []results.Curve{pole}}},
		{"infinite", results.Figure{Kind: results.HeatMap, Points: cells}},
		{"0, off the log scale", results.Figure{Kind: results.HeatMap, YScale: results.Log, Points: cells}},
		{"hands = 4: f", results.Figure{Kind: results.Lines, Curves: []results.Curve{line("3"), line("4")}}},
		// One point from two sweeps.
		{"simulated", results.Figure{Kind: results.Survival,
			Points: points{geometric("n=2", 3, 0), geometric("n=2", 3, 9)}}},
		{"trials = 20", results.Figure{Kind: results.Survival,
			Points: points{geometric("n=2", 3, 9), geometric("n=2", 3, 20)}}},
	} {
		if said := says(mustDraw(t, c.figure)); !strings.Contains(said, "\n"+c.want+"\n") {
			t.Errorf("no label %q among %s", c.want, said)
		}
	}
}

func TestPDFFontsFollowTheStandard(t *testing.T) {
	file := mustEncode(t, mustDraw(t, results.Figure{Title: "Δ $n$"}), "pdf")
	names := regexp.MustCompile(`/(?:BaseFont|FontName) /(\S+)`).FindAllSubmatch(file, -1)
	for _, name := range names {
		if !regexp.MustCompile(`^[A-Z]{6}\+LiberationSerif(-Italic)?$`).Match(name[1]) {
			t.Errorf("a subset is named %s", name[1])
		}
	}
	if len(names) != 6 || bytes.Contains(file, []byte("beginbfrange")) ||
		!bytes.Contains(file, []byte("<0394> <0394>")) {
		t.Errorf("%d names of fonts, or a wrong ToUnicode map", len(names))
	}
	start, _ := strconv.Atoi(string(regexp.MustCompile(`startxref\n(\d+)`).FindSubmatch(file)[1]))
	if !bytes.HasPrefix(file[start:], []byte("xref\n")) {
		t.Fatal("startxref misses the table")
	}
	for i, entry := range regexp.MustCompile(`\d{10} 00000 n`).FindAll(file[start:], -1) {
		if offset, _ := strconv.Atoi(string(entry[:10])); !bytes.HasPrefix(file[offset:],
			fmt.Appendf(nil, "%d 0 obj", i+1)) {
			t.Errorf("the table misses object %d", i+1)
		}
	}
}
