package sampler

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"example.org/settle/sim"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/lanes"
	"example.org/settle/sim/ring/ringtest"
)

var update = flag.Bool("update", false, "rewrite testdata/streams.txt")

func digest(t *testing.T, tally *sim.Tally) string {
	t.Helper()
	text, err := tally.MarshalText()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// frozen returns sources that between them use every loop and stepper.
func frozen(t *testing.T, set *lanes.InstructionSet) (names []string, sources []sim.Source) {
	for _, point := range []string{
		"burns-pachl n=5", "kmutex-bi n=7 k=3 measure=moves", "kmutex-uni n=13 k=4 daemon=round-robin measure=rounds",
		"dijkstra n=150", "dijkstra n=600 start=home faults=2", "herman n=9 p=0.3", "dijkstra4 n=6 daemon=distributed measure=moves",
		"israeli-jalfon n=12",
	} {
		source, err := Ring(ringtest.Builtin(t, point), 2000)
		if err != nil {
			t.Fatal(err)
		}
		source.(*ringSource).set = set
		names, sources = append(names, point), append(sources, source)
	}
	for _, hands := range []int{2, 3, 4, 13} {
		game, err := janken.Janken(hands)
		if hands == 2 {
			game, err = janken.Coin(big.NewRat(3, 10))
		}
		if err != nil {
			t.Fatal(err)
		}
		source, err := Election(game, 11, 60)
		if err != nil {
			t.Fatal(err)
		}
		source.(*election).set = set
		names, sources = append(names, fmt.Sprint(hands, " hands")), append(sources, source)
	}
	return names, sources
}

// A change of testdata/streams.txt changes users' seeded results: raise the engine's version with it.
func TestEveryInstructionSetGivesTheFrozenTallies(t *testing.T) {
	const file, trials = "testdata/streams.txt", 5001
	for _, set := range lanes.InstructionSets() {
		var got strings.Builder
		fmt.Fprintln(&got, "versions", ElectionEngine, RingEngine)
		names, sources := frozen(t, set)
		for i, source := range sources {
			// An earlier chunk of the same sampler must not show.
			sampler := source.NewSampler()
			var earlier, tally sim.Tally
			if err := sampler.Sample(t.Context(), sim.Key{1}, 100, &earlier); err != nil {
				t.Fatal(err)
			}
			if err := sampler.Sample(t.Context(), sim.Key{7}, trials, &tally); err != nil {
				t.Fatal(err)
			}
			if set.Name != "portable" && digest(t, &tally) != digest(t, sample(t, source, trials)) {
				t.Errorf("%s: a chunk depends on the one before", names[i])
			}
			fmt.Fprintln(&got, digest(t, &tally), source.ChunkTrials(), names[i])
		}
		if *update {
			if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(file); err != nil || got.String() != string(want) {
			t.Errorf("%s gave\n%swant\n%s%v", set.Name, &got, want, err)
		}
	}
}
