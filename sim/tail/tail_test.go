package tail

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"example.org/settle/sim"
)

// geometric settles with a fixed chance at each step. A trial is its number of steps, negated once it has settled.
type geometric struct {
	chance float64
	time   int
}

func (geometric) Begin(context.Context, *rand.Rand) (int, error) { return 0, nil }
func (geometric) Copy(to, from *int)                             { *to = *from }

func (g geometric) Step(steps *int, random *rand.Rand) error {
	if *steps++; random.Float64() < g.chance {
		*steps = -*steps
	}
	return nil
}

func (g geometric) Standing(steps *int) Standing {
	switch {
	case *steps < 0:
		return Settled
	case *steps >= g.time:
		return Passed
	}
	return Going
}

func TestSplittingIsUnbiased(t *testing.T) {
	const crowds = 100
	for _, g := range []geometric{{0.5, 2}, {0.1, 200}, {0.95, 20}} {
		source := Split(func() Crowd { return Walkers(g) })
		tallies, err := sim.Pool{Workers: 2}.Run(t.Context(), []sim.Job{{ID: "geometric", Source: source, Trials: crowds * Places}})
		if err != nil {
			t.Fatal(err)
		}
		var sum, squares float64
		for _, e := range Estimates(&tallies[0]) {
			ratio := e.Chance / math.Pow(1-g.chance, float64(g.time))
			sum, squares = sum+ratio*float64(e.Crowds), squares+ratio*ratio*float64(e.Crowds)
		}
		mean := sum / crowds
		if stdErr := math.Sqrt((squares/crowds - mean*mean) / crowds); !(math.Abs(mean-1) < 4*stdErr) || stdErr > 0.1 {
			t.Errorf("%+v: the estimate is %.3f ± %.3f of the true chance", g, mean, stdErr)
		}
	}
}

func TestRoundingToTheGridKeepsTheMean(t *testing.T) {
	const draws = 40_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, estimate := range []float64{1, 0.5, 0.77, 3.3e-15, Least} {
		var sum float64
		for range draws {
			entry := encode(estimate, random)
			if sum += decode(entry) / estimate; entry >= sim.ExactBelow {
				t.Fatalf("%g has the entry %d, which a tally would blur", estimate, entry)
			}
		}
		// One value is off by under 10% on average, so 0.2% is four standard errors.
		if math.Abs(sum/draws-1) > 0.002 {
			t.Errorf("%g comes back as %.4f of itself", estimate, sum/draws)
		}
	}
}
