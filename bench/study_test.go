package bench

import (
	"fmt"
	"strings"
	"testing"

	"example.org/settle/results"
)

const smallStudy = `trials = 1e3
[style]
font_size = 8
[[sweep]]
name = "game"
model = "janken"
params = "n=2..5"
[[claim]]
name = "bound"
sweep = "game"
formula = "n^2"
relation = "at-most"
[[figure]]
name = "growth"
kind = "growth"
x = "n"
only = "n=3..5"
[[figure.curve]]
formula = "n/2"
[[table]]
name = "means"
sweep = ["game"]
columns = ["mean"]
`

func TestStudyMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		old, mistake string
		line         int
		cause        string
	}{
		{"1e3", "1.5", 1, "not a whole number"},
		{"trials", "trails", 1, `did you mean "trials"`},
		{"font_size = 8", "font_size = 800", 3, "font_size"},
		{"font_size = 8", "font_size = [8]", 3, "not a list"},
		{`"janken"`, `"jenken"`, 6, `did you mean "janken"`},
		{`"janken"`, `"missing.toml"`, 6, "missing.toml"},
		{`"janken"`, `janken`, 6, "quotes"},
		{`model = "janken"`, ``, 4, "names no model"},
		{"n=2..5", "n=5..2", 7, "empty"},
		{"n=2..5", "m=2..5", 7, `no parameter "m"`},
		{`name = "bound"`, ``, 8, "needs a name"},
		{`sweep = "game"`, `sweep = "gmae"`, 10, `did you mean "game"`},
		{"n^2", "n^", 11, "formula"},
		{"n^2", "1/(n-3)", 11, "n=3"},
		{"at-most", "atmost", 12, `did you mean "at-most"`},
		{`relation = "at-most"`, `property = "closed"`, 8, "only one of"},
		{`relation = "at-most"`, `expect = "wrong"`, 12, "refuted"},
		{"formula = \"n^2\"\nrelation = \"at-most\"", `property = "closed"`, 11, "not a protocol"},
		{"formula = \"n^2\"\nrelation = \"at-most\"", `rows = "n,mean\n2,1.5\n3,many"`, 11, "many"},
		{`kind = "growth"`, `kind = "pie"`, 15, "pie"},
		{`kind = "growth"`, `kind = "spacetime"`, 15, "names a model"},
		{`kind = "growth"`, `kind = "histogram"`, 16, "a formula in its time"},
		{`x = "n"`, `x = "k"`, 16, `"k"`},
		{"n=3..5", "n=9", 17, "no point has n=9"},
		{"n/2", "k/2", 19, `"k"`},
		{`["game"]`, `["game", "other"]`, 22, `"other"`},
		{`["mean"]`, `["meen"]`, 23, "meen"},
		{"[[table]]\nname = \"means\"", "[[figure]]\nname = \"growth\"\n[[table]]\nname = \"means\"", 21, "already"},
	} {
		study, err := ParseStudy("s.toml", strings.Replace(smallStudy, c.old, c.mistake, 1))
		if err == nil {
			err = Runner{}.Validate(t.Context(), study)
		}
		if !IsRefusal(err) || !strings.HasPrefix(err.Error(), fmt.Sprintf("s.toml:%d: ", c.line)) ||
			!strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q for %q gives %v; want line %d and %q", c.mistake, c.old, err, c.line, c.cause)
		}
	}
}

func TestClaimsCanFail(t *testing.T) {
	for _, c := range []struct {
		sweep   string
		claim   Claim
		noExact bool
		want    results.Outcome
	}{
		{"janken hands=5 n=2..6", Claim{Than: "hands=3,4"}, false, results.Confirmed},
		{"janken hands=5 n=2..6", Claim{Than: "hands=3,4"}, true, results.Consistent},
		{"janken hands=4 n=2..6", Claim{Than: "hands=3"}, false, results.Refuted}, // four hands lose at n = 2
		{"janken hands=4 n=2..6", Claim{Than: "hands=3"}, true, results.Refuted},
		{"janken hands=4 n=2", Claim{Than: "hands=3", Relation: Above}, false, results.Confirmed},
		{"dijkstra n=4", Claim{Than: "measure=moves"}, false, results.Refuted}, // equal is not below
		{"dijkstra n=4", Claim{Than: "measure=moves"}, true, results.Undecided},
		{"dijkstra n=4", Claim{Property: ConvergesAlways}, false, results.Confirmed},
		{"dijkstra n=4", Claim{Property: DeadlockFree}, false, results.Confirmed},
		{"dijkstra n=5 states=2", Claim{Property: ConvergesAlways}, false, results.Refuted},
		{"herman n=5", Claim{Property: ConvergesFairly}, false, results.Refuted},
		{"herman n=5", Claim{Property: Converges}, false, results.Confirmed},
		{"burns-pachl n=4", Claim{Property: DeadlockFree}, false, results.Refuted},
		{"burns-pachl n=7", Claim{Property: Closed}, false, results.Confirmed},
		{"burns-pachl n=7", Claim{Property: Converges}, false, results.Undecided},
		{"burns-pachl n=4", Claim{Property: Settles}, false, results.Refuted},
		{"burns-pachl n=4", Claim{Property: Settles}, true, results.Refuted},
		{"burns-pachl n=5 daemon=synchronous", Claim{Property: Settles}, true, results.Undecided},
		{"dijkstra n=40", Claim{Formula: "1", Of: results.WorstCase}, false, results.Refuted},
		{"dijkstra n=40", Claim{Formula: "n^3", Of: results.WorstCase, Relation: AtMost}, false, results.Undecided},
	} {
		c.claim.Sweep = sweepOf(t, c.sweep)
		c.claim.Sweep.NoExact, c.claim.Sweep.Trials, c.claim.Sweep.Unchecked = c.noExact, 20_000, true
		c.claim.Sweep.Effort = 10
		if got, _, err := (Runner{}).Check(t.Context(), c.claim); err != nil || got.Outcome != c.want {
			t.Errorf("%s: %+v is %s (%s), %v; want %s", c.sweep, c.claim, got.Outcome, got.Finding, err, c.want)
		}
	}
}

func TestBuiltinStudy(t *testing.T) {
	study, err := ParseStudy("paper.toml", BuiltinStudy)
	if err != nil {
		t.Fatal(err)
	}
	if testing.Short() || raceDetector {
		if err := (Runner{}).Validate(t.Context(), study); err != nil {
			t.Fatal(err)
		}
		return
	}
	for i := range study.Sweeps {
		s := &study.Sweeps[i]
		s.Trials, s.Effort = min(s.Trials, 200), min(s.Effort, 10)
	}
	findings, err := Runner{}.Study(t.Context(), study)
	if err != nil || findings.Failed() || len(findings.Figures) < 8 {
		t.Fatalf("%v; %d figures; %s", err, len(findings.Figures), findings.Verdict)
	}
	refuted := map[string]string{"table-6": "3 of 57", "s1-placements-n-2": "14 of 21"}
	for _, c := range findings.Claims {
		if evidence, wrong := refuted[c.Name]; wrong != (c.Outcome == results.Refuted) ||
			c.Outcome == results.Undecided || !strings.Contains(c.Finding, evidence) {
			t.Errorf("%s is %s: %s", c.Name, c.Outcome, c.Finding)
		}
	}
	for _, p := range findings.Points {
		inReach := p.Params.Get("n") == "5" && (p.Model != "kmutex-bi" || p.Params.Get("start") != "random")
		if p.Law == nil && p.Search == nil && (inReach || p.Model == "janken" || p.Model == "coin") {
			t.Errorf("%v has no exact law", p)
		}
	}
}
