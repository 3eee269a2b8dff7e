package rulefile

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"example.org/settle/results"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/protocoltest"
)

// startingAt returns a built-in protocol that starts in the given configuration, or at its usual start for "".
func startingAt(t *testing.T, point, from string) instance {
	t.Helper()
	setup := protocoltest.Builtin(t, point)
	var err error
	if from != "" {
		setup.Drawn = nil
		setup.Start, err = setup.System.ParseConfig(from)
	}
	return newInstance(func() (network.Setup, error) { return setup, err })
}

func TestScriptsReplayTracesOnGraphs(t *testing.T) {
	for _, point := range []string{
		"matching graph=grid n=12 width=4", "matching graph=complete n=6 daemon=synchronous", "matching n=7",
		"coalescence graph=star n=6", "random-colouring graph=hypercube n=8 daemon=distributed", "bfs-tree graph=tree n=9",
	} {
		for seed := range uint64(10) {
			trace, err := startingAt(t, point, "").Trace(t.Context(), rand.New(rand.NewPCG(seed, 0)), 40)
			if err != nil {
				t.Fatal(point, err)
			}
			from, schedule, err := startingAt(t, point, "").Script(trace)
			if err != nil {
				t.Fatal(point, err)
			}
			again, err := startingAt(t, point, from).Replay(t.Context(), schedule)
			if err != nil || !reflect.DeepEqual(again.Steps, trace.Steps) {
				t.Errorf("%s from %q by %q is another run: %v", point, from, schedule, err)
			}
		}
	}
}

func TestUsersSeeNeighboursAndNotPorts(t *testing.T) {
	// In a grid of 2 by 2, process 3 has the neighbours 1 and 2.
	const from = "partner=none,none,none,none"
	at := startingAt(t, "matching graph=grid n=4", from)
	trace, err := at.Replay(t.Context(), "3@2 2")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := results.TraceTable(trace).Write(&table, results.CSV); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(table.String(), `"none,none,3,2"`) {
		t.Errorf("2 and 3 are not matched in\n%s", &table)
	}
	if start, schedule, _ := at.Script(trace); start != from || schedule != "3@2 2@3" {
		t.Errorf("the script is %q by %q", start, schedule)
	}
	if want := [][2]int{{0, 1}, {0, 2}, {1, 3}, {2, 3}}; !reflect.DeepEqual(trace.Graph.Edges, want) {
		t.Errorf("the edges are %v", trace.Graph.Edges)
	}
	for _, schedule := range []string{"3", "3@0"} {
		if _, err := at.Replay(t.Context(), schedule); err == nil || !strings.Contains(err.Error(), "neighbours [1 2]") {
			t.Errorf("schedule %q: %v", schedule, err)
		}
	}
}
