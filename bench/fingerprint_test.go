package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.org/settle/bench/internal/study"
)

// A point's ID keys its random streams and its stored work, so a change here changes users' seeded results.
func TestBuiltinPointsKeepTheirIDs(t *testing.T) {
	frozen, err := os.ReadFile("testdata/ids.txt")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, name := range ModelNames() {
		m, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		p, err := study.OnePoint(t.Context(), Sweep{Model: m, Params: "n=7"})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&got, name, p.ID)
	}
	for _, text := range []string{"mis graph=path n=7", "mis graph=gnp n=7 instance=2", "unison graph=gnp n=7",
		"herman n=7 daemon=distributed chance=1/4"} {
		p, err := study.OnePoint(t.Context(), sweepOf(t, text))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&got, p.Name(), p.ID)
	}
	if got.String() != string(frozen) {
		t.Errorf("the IDs are\n%s", &got)
	}
}
