package verdict_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/settle/bench/internal/verdict"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// shape is the ratio of a value to its claimed asymptote.
type shape struct {
	name  string
	ratio func(n float64) float64
}

var ln = math.Log

// trueShapes all tend to 1. Several are made of terms that the judge does not fit.
func trueShapes() map[string][]shape {
	term := func(name string, g func(n float64) float64, sizes ...float64) (shapes []shape) {
		for _, a := range sizes {
			shapes = append(shapes,
				shape{fmt.Sprintf("1 + %g %s", a, name), func(n float64) float64 { return 1 + a*g(n) }},
				shape{fmt.Sprintf("1/(1 + %g %s)", a, name), func(n float64) float64 { return 1 / (1 + a*g(n)) }})
		}
		return shapes
	}
	join := func(lists ...[]shape) (all []shape) {
		for _, list := range lists {
			all = append(all, list...)
		}
		return all
	}
	return map[string][]shape{
		"fast": join(
			term("/n", func(n float64) float64 { return 1 / n }, -1, 0.5),
			term("0.8^n", func(n float64) float64 { return math.Pow(0.8, n) }, 3)),
		"slow": join(
			term("/ln n", func(n float64) float64 { return 1 / ln(n) }, 0.3, 5),
			term("ln ln n/ln n", func(n float64) float64 { return ln(ln(n)) / ln(n) }, 0.5, 3),
			term("(ln ln n + 0.5)/ln n", func(n float64) float64 { return (ln(ln(n)) + 0.5) / ln(n) }, 1.5),
			term("n^-0.25", func(n float64) float64 { return math.Pow(n, -0.25) }, 2),
			term("n^-0.1", func(n float64) float64 { return math.Pow(n, -0.1) }, 1),
			term("ln² n/√n", func(n float64) float64 { return ln(n) * ln(n) / math.Sqrt(n) }, 1)),
		"large lower-order terms": join(
			term("/n", func(n float64) float64 { return 1 / n }, 50, 1000),
			term("(10/√n - 15/n)", func(n float64) float64 { return 10/math.Sqrt(n) - 15/n }, 1),
			term("/(n + 30)", func(n float64) float64 { return 1 / (n + 30) }, 60)),
		"crossing": join(
			term("(1/n - 6/n²)", func(n float64) float64 { return 1/n - 6/n/n }, 1),
			term("(1/ln n - 8/n)", func(n float64) float64 { return 1/ln(n) - 8/n }, 0.2),
			term("(1/√n - 5/n)", func(n float64) float64 { return 1/math.Sqrt(n) - 5/n }, 0.5)),
		"oscillating": join(
			term("sin n/n", func(n float64) float64 { return math.Sin(n) / n }, 2),
			term("sin(2π log2 n)/ln n", func(n float64) float64 { return math.Sin(2*math.Pi*math.Log2(n)) / ln(n) }, 0.3),
			term("(2 + sin(3 ln n))/ln n", func(n float64) float64 { return (2 + math.Sin(3*ln(n))) / ln(n) }, 1),
			term("sin(2 ln n)/√n", func(n float64) float64 { return math.Sin(2*ln(n)) / math.Sqrt(n) }, 1)),
	}
}

// randomShapes have two lower-order terms a·ln^j(n)/n^b, with random sizes, signs and exponents.
func randomShapes(seed uint64, count int) (shapes []shape) {
	random := rand.New(rand.NewPCG(seed, 0))
	for len(shapes) < count {
		var a, j, b [2]float64
		for i := range a {
			a[i] = math.Copysign(math.Pow(10, 2*random.Float64()-1), random.Float64()-0.3)
			j[i], b[i] = float64(random.IntN(3)-1), 0.25+1.25*random.Float64()
			if j[i] < 0 && random.IntN(2) == 0 {
				b[i] = 0
			}
		}
		sign := float64(2*random.IntN(2) - 1)
		sum := func(n float64) float64 {
			return 1 + a[0]*math.Pow(ln(n), j[0])/math.Pow(n, b[0]) + a[1]*math.Pow(ln(n), j[1])/math.Pow(n, b[1])
		}
		if !slices.ContainsFunc(slices.Concat(sweeps...), func(n float64) bool { return sum(n) < 0.05 }) {
			name := fmt.Sprintf("a=%.3g j=%g b=%.3g, to the power %g", a, j, b, sign)
			shapes = append(shapes, shape{name, func(n float64) float64 { return math.Pow(sum(n), sign) }})
		}
	}
	return shapes
}

// falseShapes are off by a factor, a power or a logarithm, under the lower-order terms of real models.
func falseShapes() map[string][]shape {
	lower := []shape{
		{"1", func(float64) float64 { return 1 }},
		{"(1 - 1/n)", func(n float64) float64 { return 1 - 1/n }},
		{"(1 + 2/n + 1/n²)", func(n float64) float64 { return 1 + 2/n + 1/n/n }},
		{"(1 + 0.35/ln n)", func(n float64) float64 { return 1 + 0.35/ln(n) }},
	}
	shapes := map[string][]shape{}
	add := func(kind, name string, f func(n float64) float64) {
		for _, l := range lower {
			shapes[kind] = append(shapes[kind], shape{name + " " + l.name, func(n float64) float64 { return f(n) * l.ratio(n) }})
		}
	}
	for _, factor := range []float64{0.5, 1 / 1.5, 1.5, 2} {
		add("a factor", fmt.Sprintf("%.3g", factor), func(float64) float64 { return factor })
	}
	for _, power := range []float64{-1, -0.5, 0.5, 1} {
		add("a power", fmt.Sprint("n^", power), func(n float64) float64 { return math.Pow(n, power) })
	}
	add("a logarithm", "ln n", ln)
	add("a logarithm", "1/ln n", func(n float64) float64 { return 1 / ln(n) })
	return shapes
}

func linear(from, to, step float64) (x []float64) {
	for n := from; n <= to; n += step {
		x = append(x, n)
	}
	return x
}

func doubling(from, to float64) (x []float64) {
	for n := from; n <= to; n *= 2 {
		x = append(x, n)
	}
	return x
}

var sweeps = [][]float64{
	linear(4, 16, 1), linear(10, 80, 10), linear(20, 100, 20), linear(50, 1000, 50), doubling(8, 64), doubling(16, 4096),
}

// claimsOf shows a shape by exact values, or by a million trials a point, whose mean has a relative error of 0.1%.
func claimsOf(s shape, x []float64, noise *rand.Rand) (claims []verdict.Claim) {
	for _, n := range x {
		claim := verdict.Claim{Value: results.Float(1000 / s.ratio(n))}
		if noise == nil {
			claim.Point.Law = &results.Law{Mean: results.Float(1000), RelativeError: 1e-12}
		} else {
			long := uint64(5e5 + 500*noise.NormFloat64())
			claim.Point.Tally = new(sim.Tally)
			claim.Point.Tally.Add(0, 1e6-long)
			claim.Point.Tally.Add(2000, long)
		}
		claims = append(claims, claim)
	}
	return claims
}

func judgeShape(s shape, x []float64, noise *rand.Rand) (results.Verdict, string) {
	checks, finding, err := verdict.Asymptote(claimsOf(s, x, noise), x, verdict.DefaultLevel)
	return must(checks, err)[0].Verdict, finding
}

// judgeShapes counts the verdicts of some shapes on every sweep, exact and simulated, and logs them as a table's row.
func judgeShapes(t *testing.T, kind string, shapes []shape) (counts map[results.Verdict]int, total int) {
	counts, noise := map[results.Verdict]int{}, rand.New(rand.NewPCG(1, 2))
	for _, s := range shapes {
		for _, x := range sweeps {
			for _, noise := range []*rand.Rand{nil, noise} {
				found, finding := judgeShape(s, x, noise)
				if found == differs && strings.HasPrefix(kind, "true") {
					t.Logf("refuted: %s, simulated %t: %s", s.name, noise != nil, finding)
				}
				counts[found]++
				total++
			}
		}
	}
	t.Logf("| %s | %d | %d | %d | %d |", kind, total, counts[agrees], counts[inconclusive], counts[differs])
	return counts, total
}

// With -v it prints the table in docs/calibration.md.
func TestAsymptoteCalibration(t *testing.T) {
	for _, kind := range slices.Sorted(maps.Keys(trueShapes())) {
		if counts, _ := judgeShapes(t, "true: "+kind, trueShapes()[kind]); counts[differs] > 0 || counts[agrees] == 0 {
			t.Errorf("true, %s: %v", kind, counts)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(falseShapes())) {
		// Some short sweeps cannot tell a factor or a logarithm from a slow term, and stay inconclusive.
		least := map[string]float64{"a factor": 0.85, "a logarithm": 0.95, "a power": 1}[kind]
		counts, total := judgeShapes(t, "off by "+kind, falseShapes()[kind])
		if counts[agrees] > 0 || float64(counts[differs]) < least*float64(total) {
			t.Errorf("off by %s: %v", kind, counts)
		}
	}
	// Two terms can cancel so as to look like a wrong factor over a whole sweep, so a few are refuted.
	const share = 0.002
	counts, total := judgeShapes(t, "true: two random terms", randomShapes(5, int(min(max(*seeds, 25), 500))))
	if tooMany(uint64(counts[differs]), uint64(total), share) {
		t.Errorf("two random terms: %v", counts)
	}
}

// Ratios that reach 1 only by chance, at the end of the sweep.
func TestCrossingIsNotTending(t *testing.T) {
	for _, x := range sweeps {
		end := x[len(x)-1]
		for _, s := range []shape{
			{"a logarithm", func(n float64) float64 { return ln(n) / ln(end) }},
			{"a power", func(n float64) float64 { return math.Pow(end/n, 0.25) }},
			{"a factor", func(n float64) float64 { return 1.2 / (1 + 0.2*end/n) }},
		} {
			for _, noise := range []*rand.Rand{nil, rand.New(rand.NewPCG(1, 2))} {
				if found, finding := judgeShape(s, x, noise); found == agrees {
					t.Errorf("%s: %s", s.name, finding)
				}
			}
		}
	}
}

// A biased coin's mean swings about its asymptote, with a period of a factor 1/p in n.
func TestBiasedCoinsAreNotRefuted(t *testing.T) {
	for _, perMille := range []int64{10, 20, 50, 100, 200, 500, 800} {
		means := map[float64]float64{}
		var players []int
		all := slices.Concat(sweeps[:5], [][]float64{
			doubling(16, 512), linear(250, 1000, 50), linear(25, 100, 5), linear(100, 400, 100),
		})
		for _, x := range all {
			for _, n := range x {
				players = append(players, int(n))
			}
		}
		for i, law := range must(exact.Elections(context.Background(), coin(perMille), players, exact.Options{})) {
			means[float64(players[i])] = law.Mean.Float64()
		}
		s := shape{ratio: func(n float64) float64 { return means[n] * ln(1000/float64(perMille)) / ln(n) }}
		for _, x := range all {
			if found, finding := judgeShape(s, x, nil); found == differs {
				t.Errorf("p = %d/1000: %s", perMille, finding)
			}
		}
	}
}
