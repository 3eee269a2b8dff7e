package bench_test

import (
	"math/big"
	"strings"
	"testing"

	"example.org/settle/exact"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/protocol/protocoltest"
)

// everyFigure is what the exact command asks for.
var everyFigure = exact.Options{Fraction: true, WorstCase: true}

// benchName spells a point such as "herman n=17" with keys that benchstat can group.
func benchName(point string) string { return "model=" + strings.ReplaceAll(point, " ", "/") }

func BenchmarkExactElection(b *testing.B) {
	game := func(g *janken.Game, err error) *janken.Game {
		if err != nil {
			b.Fatal(err)
		}
		return g
	}
	weighted := game(janken.Janken(16))
	for hand := range weighted.Chances {
		weighted.Chances[hand] = big.NewRat(int64(hand+1), 16*17/2)
	}
	var sweep []int
	for n := 2; n <= 1000; n++ {
		sweep = append(sweep, n)
	}
	for _, c := range []struct {
		point   string
		game    *janken.Game
		players []int
	}{
		{"janken hands=3 n=20", game(janken.Janken(3)), []int{20}},
		{"janken hands=5 n=80", game(janken.Janken(5)), []int{80}},
		{"janken hands=3 n=10000", game(janken.Janken(3)), []int{10_000}},
		{"janken hands=4 n=10000", game(janken.Janken(4)), []int{10_000}},
		{"janken hands=5 n=2..1000", game(janken.Janken(5)), sweep},
		{"janken hands=61 n=1000", game(janken.Janken(61)), []int{1000}},
		{"coin n=10000", game(janken.Coin(big.NewRat(1, 2))), []int{10_000}},
		{"weighted hands=16 n=20", weighted, []int{20}},
	} {
		b.Run(benchName(c.point), func(b *testing.B) {
			for b.Loop() {
				if _, err := exact.Elections(b.Context(), c.game, c.players, everyFigure); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func benchmarkExactRings(b *testing.B, opts exact.Options, points ...string) {
	for _, point := range points {
		b.Run(benchName(point), func(b *testing.B) {
			setup, states := protocoltest.Builtin(b, point), uint64(0)
			for b.Loop() {
				law, err := exact.Protocol(b.Context(), setup, opts)
				if err != nil {
					b.Fatal(err)
				}
				states = law.States
			}
			b.ReportMetric(float64(states), "states")
		})
	}
}

func BenchmarkExactRing(b *testing.B) {
	benchmarkExactRings(b, everyFigure,
		"burns-pachl n=5", "burns-pachl n=5 measure=rounds", "burns-pachl n=7 start=zero", "kmutex-uni n=5 k=4 measure=moves",
		"kmutex-bi n=5 k=2 start=zero", "kmutex-bi n=13 k=6 start=pile", "token-balance n=13 k=6",
		"dijkstra n=4", "dijkstra n=7", "dijkstra n=6 daemon=distributed", "dijkstra n=6 daemon=round-robin",
		"dijkstra3 n=12", "dijkstra4 n=9", "israeli-jalfon n=10", "israeli-jalfon n=20",
		"herman n=7", "herman n=17", "herman n=19", "herman n=301 start=three")
}

func BenchmarkExactDistribution(b *testing.B) {
	benchmarkExactRings(b, exact.Options{Tail: 1e-7}, "herman n=7", "herman n=13", "burns-pachl n=5",
		"kmutex-uni n=5 k=4 measure=moves")
}

func BenchmarkVerify(b *testing.B) {
	for _, point := range []string{
		"dijkstra n=4", "dijkstra n=7", "burns-pachl n=5", "burns-pachl n=5 daemon=distributed",
		"kmutex-uni n=5 k=4", "kmutex-bi n=7 k=5", "kmutex-bi n=13 k=6", "token-balance n=13 k=6", "herman n=15",
	} {
		b.Run(benchName(point), func(b *testing.B) {
			setup := protocoltest.Builtin(b, point)
			home, err := setup.System.Home()
			for err == nil && b.Loop() {
				_, err = exact.Verify(b.Context(), setup.System, setup.Daemon, home, exact.Options{})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
