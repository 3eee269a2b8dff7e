package plan

import (
	"math"
	"testing"

	"example.org/settle/results"
)

// With chance 2e-5 a trial takes an exponential time of mean 1e6, and else none.
// The longest of N then has the mean 1e6·(ln(N·2e-5) + γ), nearly, and 1e6·N·2e-5 for small N.
func TestMeanOfTheLongestTrial(t *testing.T) {
	moments := results.Law{Mean: results.Float(20), Variance: results.Float(4e7 - 400)}
	table := moments
	table.PMF, table.Tail = []float64{1 - 2e-5}, 2e-5
	for _, law := range []results.Law{moments, table} {
		for _, test := range []struct{ trials, maxSteps, want float64 }{
			{1e6, math.Inf(1), 1e6 * (math.Log(20) + 0.5772)}, {10, math.Inf(1), 200}, {1e6, 1000, 1000},
		} {
			if got := meanLongest(&law, test.trials, test.maxSteps); !(math.Abs(got/test.want-1) < 0.01) {
				t.Errorf("%+v with a table of %d: got %g", test, len(law.PMF), got)
			}
		}
	}
}
