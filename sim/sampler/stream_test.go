package sampler_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/sampler/election"
	"example.org/settle/sim/sampler/internal/sampling"
	"example.org/settle/sim/sampler/protocols"
)

var update = flag.Bool("update", false, "rewrite testdata/streams.txt")

// sample plays a chunk and returns a digest of its tally.
func sample(t *testing.T, sampler sim.Sampler, key sim.Key, trials uint64) string {
	t.Helper()
	var tally sim.Tally
	if err := sampler.Sample(t.Context(), key, trials, &tally); err != nil {
		t.Fatal(err)
	}
	text, err := tally.MarshalText()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// frozen returns sources that between them use every loop and stepper.
func frozen(t *testing.T) (names []string, sources []sim.Source) {
	for _, point := range []string{
		"burns-pachl n=5", "kmutex-bi n=7 k=3 measure=moves", "kmutex-uni n=13 k=4 daemon=round-robin measure=rounds",
		"dijkstra n=150", "dijkstra n=600 start=home faults=2", "herman n=9 p=0.3",
		"dijkstra4 n=6 daemon=distributed measure=moves",
		"israeli-jalfon n=12",
		"matching graph=tree n=10 measure=rounds", "coalescence graph=grid n=9 daemon=round-robin",
		"random-colouring graph=grid n=9 daemon=locally-central measure=moves",
	} {
		source, err := protocols.New(protocoltest.Builtin(t, point), 2000)
		if err != nil {
			t.Fatal(err)
		}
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
		source, err := election.New(game, 11, 60)
		if err != nil {
			t.Fatal(err)
		}
		names, sources = append(names, fmt.Sprint(hands, " hands")), append(sources, source)
	}
	return names, sources
}

// A change of testdata/streams.txt changes users' seeded results: raise the engine's version with it.
func TestEveryInstructionSetGivesTheFrozenTallies(t *testing.T) {
	const file, trials = "testdata/streams.txt", 5001
	for _, set := range lanes.InstructionSets() {
		sampling.InstructionSet = set
		var got strings.Builder
		fmt.Fprintln(&got, "versions", election.Engine, protocols.Engine)
		names, sources := frozen(t)
		for i, source := range sources {
			// An earlier chunk of the same sampler must not show.
			sampler := source.NewSampler()
			sample(t, sampler, sim.Key{1}, 100)
			tally := sample(t, sampler, sim.Key{7}, trials)
			if set.Name != "portable" && tally != sample(t, source.NewSampler(), sim.Key{7}, trials) {
				t.Errorf("%s: a chunk depends on the one before", names[i])
			}
			fmt.Fprintln(&got, tally, source.ChunkTrials(), names[i])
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
