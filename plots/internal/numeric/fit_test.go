package numeric

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.org/settle/results"
)

func observe(logY func(x float64) float64, stderr float64) (observations []Observation) {
	for _, x := range []float64{5, 7, 11, 13, 17, 19, 23} {
		observations = append(observations, Observation{x, logY(x), stderr})
	}
	return observations
}

func TestFitFindsTheLaw(t *testing.T) {
	power := BestFit("", observe(func(x float64) float64 { return math.Log(3 * x * x) }, 0))
	if power.Form != results.PowerLaw || math.Abs(power.Exponent-2) > 1e-12 ||
		math.Abs(power.At(10).Float64()-300) > 1e-9 {
		t.Errorf("3x² gives %+v", power)
	}
	exponential := BestFit("", observe(func(x float64) float64 { return x * math.Ln10 }, 0))
	if exponential.Form != results.Exponential || math.Abs(exponential.At(1760).Log10()-1760) > 1e-9 {
		t.Errorf("10^x gives %+v", exponential)
	}
	if f := BestFit("", observe(math.Log, 0)[:2]); f != nil {
		t.Errorf("two points give %+v", f)
	}
}

// By hand: slope 1/2, residual variance 3/2, Sxx 2, and t(0.975; 1) = tan(0.475π).
func TestFitInterval(t *testing.T) {
	f := BestFit(results.Exponential, []Observation{{X: 0}, {X: 1, LogY: 2}, {X: 2, LogY: 1}})
	if want := math.Tan(0.475*math.Pi) * math.Sqrt(0.75); math.Abs(f.Exponent-0.5) > 1e-12 ||
		math.Abs(f.Margin-want) > 1e-9 {
		t.Errorf("got %v ± %v, want 0.5 ± %v", f.Exponent, f.Margin, want)
	}
}

func TestFitIntervalCovers(t *testing.T) {
	const runs, noise = 2000, 0.05
	random := rand.New(rand.NewPCG(1, 2))
	for _, stated := range []float64{0, noise} {
		covered := 0.0
		for range runs {
			f := BestFit(results.PowerLaw, observe(func(x float64) float64 {
				return 2*math.Log(x) + noise*random.NormFloat64()
			}, stated))
			if math.Abs(f.Exponent-2) <= f.Margin {
				covered++
			}
		}
		if margin := 4 * math.Sqrt(Level*(1-Level)/runs); covered/runs < Level-margin {
			t.Errorf("with a stated error of %v the interval covers %v", stated, covered/runs)
		}
	}
}

// Israeli and Jalfon's mean is about n(n-3)/2.
func TestGrowthFitLeavesOutSmallSizes(t *testing.T) {
	var observations []Observation
	for n := 4.0; n <= 60; n += 4 {
		observations = append(observations, Observation{X: n, LogY: math.Log(n * (n - 3) / 2)})
	}
	f := GrowthFit("", observations)
	if f.Form != results.PowerLaw || f.From != 32 || math.Abs(f.Exponent-2) > 0.1 || f.At(28).Exists() {
		t.Errorf("got %+v", f)
	}
	if f := GrowthFit("", observations[:4]); f.From != 4 {
		t.Errorf("four sizes give %+v", f)
	}
}
