package sweep_test

import (
	"strings"
	"testing"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/sweep"
)

// pointsOf lists the points of "model name=values...".
func pointsOf(t *testing.T, text string) ([]*model.Point, error) {
	t.Helper()
	name, params, _ := strings.Cut(text, " ")
	m, err := study.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	points, _, err := sweep.Points(t.Context(), study.Definition(m), params, model.Settings{})
	return points, err
}

func TestSweepListsPoints(t *testing.T) {
	for text, want := range map[string]string{
		"janken n=2..4":                           "hands=3 n=2|hands=3 n=3|hands=3 n=4",
		"janken n=3,2 hands=5,4":                  "hands=5 n=3|hands=4 n=3|hands=5 n=2|hands=4 n=2",
		"janken n = 2, 1e1 ,2":                    "hands=3 n=2|hands=3 n=10",
		"janken n=1..10:4,20":                     "hands=3 n=1|hands=3 n=5|hands=3 n=9|hands=3 n=20",
		"janken n=10..1000:x10":                   "hands=3 n=10|hands=3 n=100|hands=3 n=1000",
		"janken n=2 hands=16..20":                 "hands=16 n=2|hands=17 n=2|hands=19 n=2",
		"coin n=2 p=0..1:0.3":                     "p=0.3 n=2|p=0.6 n=2|p=0.9 n=2",
		"coin n=2 p=1/3,0.50,1/2":                 "p=1/3 n=2|p=0.5 n=2",
		"janken n=10..1000:log3":                  "hands=3 n=10|hands=3 n=100|hands=3 n=1000",
		"coin n=2 p=0.01..0.5:log3":               "p=0.01 n=2|p=0.0707 n=2|p=0.5 n=2",
		"burns-pachl n=10..1000:log3":             "n=11|n=101|n=997",
		"kmutex-uni n=4..100:log3 k=n-1":          "n=5 k=4|n=19 k=18|n=97 k=96",
		"burns-pachl n=4..12":                     "n=5|n=7|n=11",
		"kmutex-uni n=5..7 k=n-2..n":              "n=5 k=3|n=5 k=4|n=7 k=5|n=7 k=6",
		"kmutex-uni n=5..7 k=6":                   "n=7 k=6",
		"kmutex-uni n=5,7 k=6..min(n,9)":          "n=7 k=6",
		"dijkstra n=3 daemon=synchronous,central": "n=3 states=3 daemon=synchronous|n=3 states=3",
	} {
		points, err := pointsOf(t, text)
		var got []string
		for _, p := range points {
			got = append(got, strings.TrimPrefix(p.String(), p.Name()+" "))
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestSweepRefusesMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"janken":                        "needs the number of players",
		"janken 5":                      "name=values",
		"janken n=":                     "lacks a value",
		"janken n=2,,3":                 "lacks a value",
		"janken n=2 n=3":                "given twice",
		"janken n=0":                    "n=0 is not allowed",
		"janken n=2..":                  "n=2.. is not allowed",
		"janken n=2..9:0":               "must rise",
		"janken n=0..9:x2":              "must rise",
		"janken n=0..9:log3":            "starts above 0",
		"janken n=2..9:log1":            "at least 2",
		"janken n=9..2:log3":            "is empty",
		"burns-pachl n=24..28:log3":     "n=24",
		"janken n=2 hands=18":           "hands=18",
		"janken n=2 hands=7/2":          "hands=3.5",
		"janken n=1..1e6":               "limit of 100000 points",
		"coin n=2 p=0.1..0.9":           "needs a step",
		"coin n=2 p=0.1..0.9:x1.000001": "bits",
		"coin n=2 p=sqrt(1/2)":          "not a whole number or a fraction",
		"burns-pachl n=24..28":          "n=24",
		"burns-pachl n=5,6 faults=0..1": "n=6",
		"kmutex-uni n=5,7 k=2,6":        "n=5 k=6",
		"kmutex-uni n=5..7 k=2,9":       "k=9",
		"kmutex-uni k=n-1 n=5":          "parameters before it",
		"burns-pachl n=5 faults=-1":     "faults=-1",
	} {
		_, err := pointsOf(t, text)
		if !refusal.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want a refusal with %q", text, err, want)
		}
	}
}
