package exact

import (
	"fmt"
	"math"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/janken"
)

// survivalMatchesPMF holds the curve from squaring against the one from stepping.
func survivalMatchesPMF(t *testing.T, law results.Law) {
	t.Helper()
	beyond := make([]float64, len(law.PMF))
	for time, rest := len(beyond)-1, law.Tail; time >= 0; time-- {
		beyond[time], rest = rest, rest+law.PMF[time]
	}
	if len(law.Survival) == 0 || law.Survival[len(law.Survival)-1].Time <= 128 {
		t.Fatalf("the curve of %d times never doubles its stride", len(law.Survival))
	}
	for _, s := range law.Survival {
		nearFloat(t, fmt.Sprint("time ", s.Time), s.Chance, beyond[int(s.Time)], 1e-10)
	}
}

func TestSurvivalOfAnElection(t *testing.T) {
	game := must(janken.Janken(3))(t)
	survivalMatchesPMF(t, must(Election(t.Context(), game, 15, Options{Tail: 1e-9, Survival: 1e-7}))(t))

	// A draw among 120 has a chance that rounds to 1. The wait for the first round that is none,
	// of chance 3(2/3)^n, is all but the whole time.
	law := must(Election(t.Context(), game, 120, Options{Survival: 1e-7}))(t)
	for _, s := range law.Survival {
		nearFloat(t, fmt.Sprint("time ", s.Time), s.Chance, math.Exp(-s.Time*3*math.Pow(2.0/3, 120)), 1e-6)
	}
	if len(law.Survival) == 0 || law.Survival[len(law.Survival)-1].Chance >= 1e-7 {
		t.Errorf("the curve stops early, after %d times", len(law.Survival))
	}
}

func TestSurvivalOfARing(t *testing.T) {
	survivalMatchesPMF(t, solve(t, "herman n=9", Options{Tail: 1e-14, Survival: 1e-12}))
}
