package bench

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/results/store"
)

func observing(t *testing.T, point, expression, at string) Sweep {
	s := sweepOf(t, point)
	s.Observe, s.At = expression, at
	return s
}

func TestQuantitiesHaveKnownMeans(t *testing.T) {
	for _, c := range []struct {
		point, observe, at string
		mean               float64
	}{
		{"dijkstra n=5 measure=count", "", "", 0.153587494035},
		{"herman n=9", "count(x == left.x)", "5", 2.0302734375},
		{"herman n=9", "count(x == left.x)/n - 1", "0", -0.5},
		{"mis graph=path n=8", "count(member)", "end", 3.74346510397},
		{"janken n=3", "players == 3", "2", 1.0 / 9},
		{"coin n=2", "-players/3", "1", -0.5},
		{"coin n=5", "players", "", 1},
	} {
		s := observing(t, c.point, c.observe, c.at)
		s.Trials = 50_000
		findings, err := Runner{}.Study(t.Context(), s.Study(DefaultSeed))
		if err != nil {
			t.Fatal(err)
		}
		p := findings.Points[0]
		if math.Abs(p.Law.Mean.Float64()-c.mean) > 1e-11 || p.Comparison.Verdict != results.Agrees ||
			math.Abs(p.Comparison.Mean.Float64()-c.mean) > 5*p.Comparison.StdErr.Float64() {
			t.Errorf("%v of %s: exactly %v and not %v; %+v", p, c.observe, p.Law.Mean, c.mean, p.Comparison)
		}
	}
}

func TestSimulatedClaimsOfNegativeFractions(t *testing.T) {
	s := observing(t, "herman n=9", "count(x == left.x)/n - 1", "0")
	s.NoExact, s.Trials = true, 20_000
	for _, c := range []struct {
		Claim
		want results.Outcome
	}{
		{Claim{Formula: "-1/2 + time"}, results.Consistent},
		{Claim{Formula: "-0.48"}, results.Refuted},
		{Claim{Formula: "-0.48", Relation: AtMost}, results.Consistent},
		{Claim{Formula: "1/(4*n)", Of: results.Variance}, results.Consistent},
		{Claim{Formula: "1/(5*n)", Of: results.Variance}, results.Refuted},
		{Claim{Than: "time=3", Relation: Above}, results.Consistent},
	} {
		c.Sweep = s
		findings, err := Runner{}.Study(t.Context(), c.Study(DefaultSeed))
		if err != nil {
			t.Fatal(err)
		}
		if claim := findings.Claims[0]; claim.Outcome != c.want || !strings.Contains(claim.Statement, s.Observe) {
			t.Errorf("%s is %s: %s", claim.Statement, claim.Outcome, claim.Finding)
		}
	}
}

func TestCurveIsTheSameInShardsAndAlone(t *testing.T) {
	s := observing(t, "herman n=5", "count(x == left.x)/n", "0..3,end")
	s.Trials = 300_000
	out := t.TempDir()
	for index := 1; index <= 2; index++ {
		if _, err := (Runner{Out: out, Shard: store.Shard{Index: index, Count: 2}}).Study(t.Context(), s.Study(DefaultSeed)); err != nil {
			t.Fatal(err)
		}
	}
	merged, err := Runner{Out: out}.Report(t.Context(), nil, results.Style{})
	if err != nil {
		t.Fatal(err)
	}
	s.At = "2"
	alone, err := Runner{}.Study(t.Context(), s.Study(DefaultSeed))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := merged.Points[2].Comparison.Mean, alone.Points[0].Comparison.Mean; got.Cmp(want) != 0 {
		t.Errorf("the mean at 2 is %v in a curve, and %v alone", got, want)
	}
}

func TestOnlyItsOwnCostNamesAPoint(t *testing.T) {
	rules, _ := sweepOf(t, "mis").Model.Rules("")
	id := func(text, measure string) string {
		path := filepath.Join(t.TempDir(), "mis.toml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		m, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		p, err := study.OnePoint(t.Context(), Sweep{Model: m, Params: "n=5 measure=" + measure})
		if err != nil {
			t.Fatal(err)
		}
		return p.ID
	}
	costed := rules + "[cost]\nmessages = 'degree'\n"
	swapped := strings.NewReplacer(`"join"`, `"leave"`, `"leave"`, `"join"`).Replace(rules)
	switch {
	case id(rules, "steps") != id(costed, "steps") || id(rules, "join") != id(costed, "join"):
		t.Error("a cost changes the points that do not measure it")
	case id(costed, "messages") == id(strings.Replace(costed, "'degree'", "1", 1), "messages"):
		t.Error("two costs have one ID")
	case id(rules, "join") == id(swapped, "join"):
		t.Error("two rules' firings have one ID")
	case id(rules, "moves") != id(strings.Replace(rules, `"join"`, `"moves"`, 1), "moves"):
		t.Error("a rule named moves changes that measure")
	}
}

func TestWhatCannotBeObservedIsRefused(t *testing.T) {
	for _, c := range [][4]string{
		{"mis n=5", "member", "1", "whole network"},
		{"mis n=5", "count(membre)", "1", `"member"`},
		{"mis n=5", "1/count(member)", "1", "divisor"},
		{"mis n=5", "count(member) + coin(1/2)", "1", "draw"},
		{"mis n=5", "count(member)", "1.5", "whole number"},
		{"mis n=5", "", "1", "Sweep.Observe"},
		{"mis n=5 measure=moves", "count(member)", "1", "measure=moves"},
		{"mis n=4 daemon=synchronous", "count(member)", "end", "never end"},
		{"coin n=5", "tokens", "1", "tokens"},
	} {
		_, err := Runner{}.Solve(t.Context(), observing(t, c[0], c[1], c[2]))
		if err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestBadCostsAreRefused(t *testing.T) {
	rules, _ := sweepOf(t, "mis").Model.Rules("")
	for cost, want := range map[string]string{
		"c = 'member - 1'": "0 or more", "c = 'coin(1/2)'": "draw", "c = 'count(member)'": "network", "c = 1e7": "limit",
		"c = 'degre'": `"degree"`, "c = '1/2'": "whole number", "join = 1": "meaning", "moves = 1": "meaning",
	} {
		path := filepath.Join(t.TempDir(), "costly.toml")
		if err := os.WriteFile(path, []byte(rules+"[cost]\n"+cost), 0o644); err != nil {
			t.Fatal(err)
		}
		m, err := Load(path)
		if err == nil {
			_, err = Runner{}.Solve(t.Context(), Sweep{Model: m, Params: "n=4 measure=c"})
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "costly.toml:") {
			t.Errorf("%s: %v", cost, err)
		}
	}
}

// On a path of two, only two members together make one leave, and the best daemon cannot avoid that.
func TestAdversaryCountsFirings(t *testing.T) {
	points, err := Runner{}.Solve(t.Context(), sweepOf(t, "mis graph=path n=2 measure=leave choice=worst,best"))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range points {
		if math.Abs(p.Law.Mean.Float64()-0.25) > 1e-12 {
			t.Errorf("%v has the mean %v", p, p.Law.Mean)
		}
	}
}
