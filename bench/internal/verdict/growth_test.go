package verdict_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/results"
)

// judgeOrders counts the verdicts on the order of some shapes, on every sweep, and logs them as a table's row.
func judgeOrders(t *testing.T, kind string, shapes []shape) (counts map[results.Verdict]int, total int) {
	counts, noise := map[results.Verdict]int{}, rand.New(rand.NewPCG(1, 2))
	for _, s := range shapes {
		for _, x := range sweeps {
			for _, noise := range []*rand.Rand{nil, noise} {
				checks, finding, err := verdict.Growth(claimsOf(s, x, noise), x, verdict.DefaultLevel)
				if must(checks, err)[0].Verdict == differs && strings.HasPrefix(kind, "true") {
					t.Logf("refuted: %s, simulated %t: %s", s.name, noise != nil, finding)
				}
				counts[checks[0].Verdict]++
				total++
			}
		}
	}
	t.Logf("| %s | %d | %d | %d | %d |", kind, total, counts[agrees], counts[inconclusive], counts[differs])
	return counts, total
}

// With -v it prints the table in docs/calibration.md.
func TestGrowthCalibration(t *testing.T) {
	bounded, unbounded := trueShapes(), falseShapes()
	bounded["a constant factor"] = unbounded["a factor"]
	delete(unbounded, "a factor")
	for _, kind := range slices.Sorted(maps.Keys(bounded)) {
		if counts, _ := judgeOrders(t, "true: "+kind, bounded[kind]); counts[differs] > 0 || counts[agrees] == 0 {
			t.Errorf("true, %s: %v", kind, counts)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(unbounded)) {
		counts, total := judgeOrders(t, "off by "+kind, unbounded[kind])
		// Just one of the six sweeps is long enough to refute a logarithm.
		least := map[string]float64{"a logarithm": 0.1, "a power": 0.75}[kind]
		if counts[agrees] > 0 || float64(counts[differs]) < least*float64(total) {
			t.Errorf("off by %s: %v", kind, counts)
		}
	}
	counts, total := judgeOrders(t, "true: two random terms", randomShapes(7, int(min(max(*seeds, 25), 500))))
	if tooMany(uint64(counts[differs]), uint64(total), 0.002) {
		t.Errorf("two random terms: %v", counts)
	}
}

func TestOrderBoundsOneSide(t *testing.T) {
	x := doubling(16, 4096)
	for _, c := range []struct {
		shape shape
		want  [3]results.Verdict // of Θ, O and Ω
	}{
		{shape{"3 + 1/n", func(n float64) float64 { return 3 + 1/n }}, [3]results.Verdict{agrees, agrees, agrees}},
		{shape{"n", func(n float64) float64 { return n }}, [3]results.Verdict{differs, differs, agrees}},
		{shape{"1/ln n", func(n float64) float64 { return 1 / ln(n) }}, [3]results.Verdict{differs, agrees, differs}},
	} {
		for relation, want := range c.want {
			claims := claimsOf(c.shape, x, nil)
			for i := range claims {
				claims[i].Relation = verdict.Relation(relation)
			}
			if checks, finding, err := verdict.Growth(claims, x, verdict.DefaultLevel); must(checks, err)[0].Verdict != want {
				t.Errorf("%s, relation %d: %s", c.shape.name, relation, finding)
			}
		}
	}
}
