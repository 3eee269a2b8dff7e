package fit_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/settle/results"
	"example.org/settle/results/fit"
)

var runs = flag.Int("runs", 1, "noisy runs of each law on each sweep")

var ln = math.Log

// sizes returns so many whole numbers, evenly spaced on a log scale.
func sizes(from, to float64, count int) (x []float64) {
	for i := range count {
		x = append(x, math.Round(from*math.Pow(to/from, float64(i)/float64(count-1))))
	}
	return x
}

func observe(y func(float64) float64, x []float64, noise float64, random *rand.Rand) (all []fit.Observation) {
	for _, n := range x {
		o := fit.Observation{X: n, LogY: ln(y(n)), Stderr: noise}
		if noise > 0 {
			o.LogY += noise * random.NormFloat64()
		}
		all = append(all, o)
	}
	return all
}

// election returns the mean rounds among n players, where a round leaves m of them with chance C(n,m)·weight.
func election(weight func(n, m float64) float64) func(float64) float64 {
	means := []float64{0, 0}
	return func(players float64) float64 {
		for n := float64(len(means)); n <= players; n++ {
			total, decisive, ways := 1.0, 0.0, 1.0
			for m := 1.0; m < n; m++ {
				ways *= (n - m + 1) / m
				chance := ways * weight(n, m)
				total, decisive = total+chance*means[int(m)], decisive+chance
			}
			means = append(means, total/decisive)
		}
		return means[int(players)]
	}
}

func harmonic(n float64) (sum float64) {
	for k := 1.0; k <= n; k++ {
		sum += 1 / k
	}
	return sum
}

type knownLaw struct {
	name string
	form results.Fit
	rate float64
	y    func(n float64) float64
}

var knownLaws = []knownLaw{
	{"Israeli-Jalfon, n(n-1)/2", results.PowerLaw, 2, func(n float64) float64 { return n * (n - 1) / 2 }},
	{"n(n-3)/2", results.PowerLaw, 2, func(n float64) float64 { return n * (n - 3) / 2 }},
	{"coalescence on a complete graph", results.NLogN, 1, func(n float64) float64 { return (n - 1) * harmonic(n-1) }},
	{"Herman, three tokens", results.PowerLaw, 2, func(n float64) float64 {
		a, b := math.Floor(n/3), math.Floor((n+1)/3)
		return 4 * a * b * (n - a - b) / n
	}},
	{"coin", results.Logarithmic, 1 / math.Ln2, election(func(n, _ float64) float64 { return math.Pow(2, -n) })},
	{"janken", results.Exponential, ln(1.5), election(func(n, _ float64) float64 { return math.Pow(3, 1-n) })},
	{"n^1.5 + 3n", results.PowerLaw, 1.5, func(n float64) float64 { return math.Pow(n, 1.5) + 3*n }},
	{"n² + 5n ln n", results.PowerLaw, 2, func(n float64) float64 { return n*n + 5*n*ln(n) }},
	{"n^1.5 + n ln n", results.PowerLaw, 1.5, func(n float64) float64 { return math.Pow(n, 1.5) + n*ln(n) }},
	{"n² ln n", results.PowerLaw, 2, func(n float64) float64 { return n * n * ln(n) }},
}

var sweeps = [][]float64{{5, 7, 11, 13, 17, 19, 23, 29, 31}, sizes(16, 128, 4), sizes(10, 600, 9), sizes(10, 500, 20)}

// coverage counts how intervals fare.
type coverage struct {
	cases, covered, named int
	margins               []float64
}

func (c *coverage) add(l knownLaw, random *rand.Rand) {
	for _, x := range sweeps {
		for _, noise := range append([]float64{0}, slices.Repeat([]float64{0.001, 0.02}, *runs)...) {
			observations := observe(l.y, x, noise, random)
			if c.cases++; fit.Of(results.BestFit, observations).Form == l.form {
				c.named++
			}
			if f := fit.Of(l.form, observations); f.HasInterval() {
				if c.margins = append(c.margins, f.Margin); math.Abs(f.Rate-l.rate) <= f.Margin {
					c.covered++
				}
			}
		}
	}
}

func (c *coverage) log(t *testing.T, name string) (share float64) {
	slices.Sort(c.margins)
	share = float64(c.covered) / float64(len(c.margins))
	t.Logf("| %s | %d | %d | %.1f%% | %.2g | %.0f%% |", name, c.cases, len(c.margins), 100*share,
		c.margins[len(c.margins)/2], 100*float64(c.named)/float64(c.cases))
	return share
}

// randomSum is n^b with two lower-order terms, of random sizes, signs and exponents.
func randomSum(random *rand.Rand) knownLaw {
	for {
		b, c1, c2 := 0.5+2.5*random.Float64(), 4*random.Float64()-1, 8*random.Float64()-3
		p1, p2 := 0.5+0.5*random.Float64(), 1+random.Float64()
		lower := func(n float64) float64 { return 1 + c1*math.Pow(n, -p1) + c2*math.Pow(n, -p2) }
		if lower(5) > 0.3 {
			return knownLaw{form: results.PowerLaw, rate: b, y: func(n float64) float64 { return math.Pow(n, b) * lower(n) }}
		}
	}
}

// With -v it prints the table in docs/calibration.md.
func TestCoverage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var all, sums coverage
	for _, l := range knownLaws {
		var c coverage
		c.add(l, random)
		c.log(t, l.name)
		all.cases, all.covered, all.named = all.cases+c.cases, all.covered+c.covered, all.named+c.named
		all.margins = append(all.margins, c.margins...)
	}
	for range 10 {
		sums.add(randomSum(random), random)
	}
	for name, c := range map[string]*coverage{"all of these": &all, "random sums": &sums} {
		count := float64(len(c.margins))
		if share := c.log(t, name); share < 0.95-3*math.Sqrt(0.95*0.05/count) || count < 0.9*float64(c.cases) {
			t.Errorf("%s: %v of %v intervals cover", name, share, count)
		}
	}
}

func TestExactValuesGiveTheLaw(t *testing.T) {
	for _, l := range knownLaws[:6] {
		f := fit.Of("", observe(l.y, sizes(10, 600, 9), 0, nil))
		if f.Form != l.form || math.Abs(f.Rate-l.rate) > f.Margin || f.Margin > 0.05 ||
			math.Abs(f.At(600).Float64()/l.y(600)-1) > 0.01 || f.At(9).Exists() {
			t.Errorf("%s: %s, %v ± %v", l.name, f.Form, f.Rate, f.Margin)
		}
	}
}

func TestValuesPastFloat64(t *testing.T) {
	var observations []fit.Observation
	for _, x := range sizes(100, 1760, 6) {
		observations = append(observations, fit.Observation{X: x, LogY: x * math.Ln10})
	}
	if f := fit.Of("", observations); f.Form != results.Exponential || math.Abs(f.At(1760).Log10()-1760) > 1e-6 {
		t.Errorf("10^x gives %+v", f)
	}
}

func TestNoIntervalWhereThePointsCannotTell(t *testing.T) {
	square, janken := knownLaws[0].y, knownLaws[5].y
	if f := fit.Of("", observe(square, sizes(10, 600, 2), 0, nil)); f != nil {
		t.Errorf("two points give %+v", f)
	}
	for name, observations := range map[string][]fit.Observation{
		"few points":    observe(square, sizes(10, 600, 3), 0, nil),
		"a short range": observe(square, sizes(20, 40, 8), 0, nil),
		"another law":   observe(janken, sizes(5, 80, 8), 0, nil),
	} {
		if f := fit.Of(results.PowerLaw, observations); f.HasInterval() || f.Unsuited != (name == "another law") {
			t.Errorf("%s: %+v", name, f)
		}
	}
}
