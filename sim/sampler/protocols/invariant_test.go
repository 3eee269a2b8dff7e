package protocols

import (
	"strings"
	"testing"

	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

// everyMethod calls try with each daemon that a ring allows, and under the central one with lists too.
func everyMethod(setup network.Setup, try func(setup network.Setup, listLanes int)) {
	try(setup, Batch)
	try(setup, Batch/2)
	for _, setup.Daemon = range ringDaemons(setup.System) {
		for _, setup.Measure = range []network.Measure{network.Steps, network.Rounds} {
			try(setup, 0)
		}
	}
}

func TestBreakingTheInvariantIsAnError(t *testing.T) {
	const header = "legitimate = 'all(x == 3)'\nstate = { x = '0..3' }\nstart.one = { x = 'j == 5' }\n"
	for name, text := range map[string]string{
		"a leak": `invariant = "sum(x) == 1"
rule = [{ name = "bad", when = "x == 1", set = { x = 0, right.x = "coin(99/100)" } }]`,
		"undone by the next step": `invariant = "sum(x) == 1"
rule = [{ name = "good", when = "x == 2", set = { x = 1 } }, { name = "bad", when = "x == 1", set = { x = 2 } }]`,
		"rare": `invariant = "all(x <= 1)"
rule = [{ name = "good", when = "x == 2", set = { x = 1 } }, { name = "bad", when = "x == 1", set = { x = "1 + coin(1/30000)" } }]`,
		"read farther than the rules, round the end": `invariant = "all(x == 0 or shift(6, x) == 0)"
rule = [{ name = "bad", on = "n-1", when = "x == 0", set = { x = 1 } }]`,
		"of the privileged": `invariant = "any(privileged)"
rule = [{ name = "bad", when = "x == 1", set = { x = 0 } }]`,
		"the last write wins": `invariant = "sum(x) == 1"
rule = [{ name = "bad", when = "x == 1", set = [{ x = "x + 1" }, { x = "x - 1" }] }]`,
	} {
		everyMethod(ruleFile(t, header+text, "n=60 start=one"), func(setup network.Setup, listLanes int) {
			err := compiled(t, setup, 1000, listLanes).NewSampler().Sample(t.Context(), sim.Key{}, Batch,
				new(sim.Tally))
			if err == nil || !strings.Contains(err.Error(), "rule bad: ") ||
				!strings.Contains(err.Error(), "breaks the invariant") {
				t.Errorf("%s, %s daemon, %d lanes in lists: got %v", name, setup.Daemon, listLanes, err)
			}
		})
	}
}

func TestAKeptInvariantChangesNoTrial(t *testing.T) {
	const rules = `legitimate = "all(x == 0)"
state = { x = "-2..2" }
start.one = { x = "j % 3 - 1" }
rule = [{ when = "x == 1 and left.x == 0 and right.x == 1" }, { when = "x != 0", set = { x = "uniform(-1..1)" } }]
`
	plain := ruleFile(t, rules, "n=24 start=one")
	checked := ruleFile(t, rules+`invariant = "all(x + shift(3, x) < 3) and -n <= sum(x) <= n"`, "n=24 start=one")
	everyMethod(plain, func(setup network.Setup, listLanes int) {
		want := digest(t, sample(t, compiled(t, setup, 0, listLanes), 2*Batch))
		setup.System = checked.System
		if digest(t, sample(t, compiled(t, setup, 0, listLanes), 2*Batch)) != want {
			t.Errorf("%s daemon, %d lanes in lists: the tallies differ", setup.Daemon, listLanes)
		}
	})
}

func TestConservedTotalsNeedNoGates(t *testing.T) {
	for _, point := range []string{"token-balance n=2 k=1", "token-balance n=7 k=2", "token-balance n=900 k=500",
		"dijkstra n=5"} {
		if !protocoltest.Builtin(t, point).System.ConservesInvariant() {
			t.Errorf("%s: no proof", point)
		}
	}
}
