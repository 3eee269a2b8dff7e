package space

import (
	"slices"
	"testing"

	"example.org/settle/exact/internal/onthefly"
	"example.org/settle/sim/protocol/protocoltest"
)

// Spaces that are too large to solve in a test still number their states and steps rightly.
func TestRankedRows(t *testing.T) {
	for _, args := range []string{"burns-pachl n=7", "dijkstra n=9", "dijkstra4 n=14", "kmutex-uni n=7 k=3"} {
		opts := Options{Workers: 1, MaxStates: 4e9, MaxTransitions: 1e12}
		u, err := Number(t.Context(), protocoltest.Builtin(t, args), opts, 0)
		if err != nil {
			t.Fatal(err)
		}
		quick, plain := u.newReader(), u.newReader()
		if plain.central = nil; quick.central == nil {
			t.Fatalf("%s is not tabulated", args)
		}
		for i := range uint64(500) {
			rank := mix(i) % u.ranking.ranks
			from := onthefly.State{Key: u.ranking.appendKeys(nil, rank, rank+1, u.slot)[0]}
			got, settled, _ := quick.Row(nil, from)
			want, wantSettled, _ := plain.Row(nil, from)
			if u.ranking.rank(from.Key) != rank || settled != wantSettled || !slices.Equal(got, want) {
				t.Fatalf("%s: rank %d has the row %v, want %v", args, rank, got, want)
			}
		}
	}
}
