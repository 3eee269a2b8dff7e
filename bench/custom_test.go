package bench

import (
	"math/rand/v2"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim"
)

func TestAChangedLawIsNotJudgedByTheStoredOne(t *testing.T) {
	runner := Runner{Out: t.TempDir()}
	run := func(mean float64) error {
		model := Custom{
			Name: "die",
			Trial: func(map[string]float64) (sim.Func, error) {
				return func(random *rand.Rand) (uint64, bool) { return random.Uint64N(6), true }, nil
			},
			Law: func(map[string]float64) *results.Law {
				return &results.Law{Mean: results.Float(mean), Variance: results.Float(35.0 / 12),
					PMF: []float64{1.0 / 6}, Tail: 5.0 / 6}
			},
		}.Model()
		_, err := runner.Run(t.Context(), Sweep{Model: model, Trials: 100})
		return err
	}
	for range 2 {
		if err := run(2.5); err != nil {
			t.Fatal(err)
		}
	}
	if err := run(3.5); !IsRefusal(err) {
		t.Errorf("another law gives %v", err)
	}
}
