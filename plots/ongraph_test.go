package plots

import (
	"reflect"
	"strings"
	"testing"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/results"
)

// pathTrace is a matching on a path of three, in which the middle process accepts the first.
func pathTrace() *results.Trace {
	const none = results.None
	return &results.Trace{
		Variables: []string{"id", "partner"}, Pointers: []string{"partner"}, End: results.Settled,
		Graph: &results.TraceGraph{
			Names: []string{"Oslo", "New York", "$x^2$"}, Edges: [][2]int{{0, 1}, {1, 2}},
			Places: [][2]float64{{0, 0.5}, {0.5, 0.5}, {1, 0.5}},
		},
		Steps: []results.Step{
			{State: []int64{7, 1, 8, none, 9, none}, Privileged: []int{1, 2}, Fired: []*results.Firing{{Process: 1, Rule: "accept"}}},
			{State: []int64{7, 1, 8, 0, 9, none}, Legitimate: true, Time: 1},
		},
	}
}

func TestScenesShowTheTrace(t *testing.T) {
	theme, err := layout.NewTheme(results.Style{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := onGraphChart(theme, results.Figure{Trace: pathTrace()})
	if err != nil {
		t.Fatal(err)
	}
	shade := func(i int) layout.Node { return layout.Node{Fill: theme.StateRamp().Nth(i, 3)} }
	single, points, paired := shade(0).Fill, shade(1).Fill, shade(2).Fill
	want := []layout.Scene{
		{Title: "step 0", Arrows: [][2]int{{0, 1}}, Nodes: []layout.Node{
			{Fill: points, Text: "7"}, {Fill: single, Text: "8", Bold: true, Square: true}, {Fill: single, Text: "9", Bold: true},
		}},
		{Title: "step 1", Bars: [][2]int{{0, 1}}, Framed: true, Nodes: []layout.Node{
			{Fill: paired, Text: "7"}, {Fill: paired, Text: "8"}, {Fill: single, Text: "9"},
		}},
	}
	if got := c.Storyboard.Scenes[1:]; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestTracesOnGraphsSayWhatTheyShow(t *testing.T) {
	for _, c := range []struct {
		figure       results.Figure
		says, silent string
	}{
		{results.Figure{Trace: pathTrace()}, "1 = New York, 2 = $x^2$", "shown"},
		{results.Figure{Trace: pathTrace(), Y: "id"}, "id = 9", "paired"},
		{results.Figure{Trace: ringTrace(5, 400)}, "\nstep 399\n", "\nstep 1\n"},
		{results.Figure{Trace: ringTrace(5, 400), Steps: []int{9, 1, 9}}, "2 of 400 configurations shown", "\nstep 0\n"},
		{results.Figure{Trace: ringTrace(400, 3)}, "\nstep 2\n", "\nprocesses\n"},
	} {
		c.figure.Kind = results.OnGraph
		d := mustDraw(t, c.figure)
		if text := says(d); !strings.Contains(text, c.says) || strings.Contains(text, c.silent) {
			t.Errorf("want %q and not %q in %q", c.says, c.silent, text)
		}
		if fault := layoutFault(d); fault != "" {
			t.Error(fault)
		}
	}
}

func TestTracesOnGraphsRefuse(t *testing.T) {
	for want, figure := range map[string]results.Figure{
		"the trace has the steps 0 to 1": {Trace: pathTrace(), Steps: []int{2}},
		"holds at most 60":               {Trace: ringTrace(3, 99), Steps: indices(61)},
		`y is "q"`:                       {Trace: pathTrace(), Y: "q"},
		"draw this trace as spacetime":   {Trace: ringTrace(results.MaxDrawnProcesses+1, 1)},
		"a game has no graph":            {Trace: &results.Trace{Hands: []string{"rock"}}},
	} {
		figure.Kind = results.OnGraph
		if _, err := Draw(figure, results.Style{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheDataOfATraceNamesItsProcesses(t *testing.T) {
	got := string(mustEncode(t, mustDraw(t, results.Figure{Kind: results.OnGraph, Trace: pathTrace()}), "csv"))
	if want := `0,0,"7,8,9","1,none,none",false,1 2,1:accept,"Oslo,""New York"",$x^2$"`; !strings.Contains(got, want) {
		t.Errorf("no %s in\n%s", want, got)
	}
}
