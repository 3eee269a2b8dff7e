package space

import (
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

// A refusal rests on the scout's count, so it must see no more than there is.
func TestAScoutFindsOnlyStatesOfTheGraph(t *testing.T) {
	for _, args := range []string{
		"israeli-jalfon n=33 start=three", "israeli-jalfon n=32 start=three daemon=round-robin measure=rounds",
		"token-balance n=32 k=3", "dijkstra n=32 states=4 start=home", "dijkstra3 n=32 start=home daemon=distributed",
		"dijkstra4 n=32 start=home daemon=synchronous", "kmutex-uni n=37 k=2 start=home", "herman n=33 start=three",
		"burns-pachl n=37 start=home daemon=round-robin",
	} {
		setup := protocoltest.Builtin(t, args)
		for _, unreduced := range []bool{false, true} {
			anyRule := setup.System.NewEvaluator().Legitimate(setup.Start)
			g, err := Explore(t.Context(), setup, Options{
				AnyRule: anyRule, Unreduced: unreduced, Workers: 1, MaxStates: 1e6, MaxTransitions: 1e7,
			})
			if err != nil {
				t.Fatalf("%s: %v", args, err)
			}
			s, known := g.newScout(), newKeyset(1)
			for state := range uint32(g.states.count) {
				s.enter(g.states.key(state))
				known.add(key{s.print.value()})
			}
			if setup.Measure != network.Rounds && 10*known.count < 9*g.states.count {
				t.Errorf("%s: %d states have only %d fingerprints", args, g.states.count, known.count)
			}
			s = g.newScout()
			s.search(t.Context(), g.states.key(0))
			for i := range uint32(s.seen.count) {
				if _, found := known.find(s.seen.key(i)); !found {
					t.Fatalf("%s: the scout's state %d is not in the graph", args, i)
				}
			}
			if s.seen.count < 2 {
				t.Errorf("%s: the scout did not move", args)
			}
		}
	}
}
