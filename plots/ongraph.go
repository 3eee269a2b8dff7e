package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// The most steps that a user may choose, values that the legend lists, and names that it lists.
const maxChosenSteps, maxSwatches, maxLegendNames = 60, 8, 16

// story is a trace on its way to a storyboard.
type story struct {
	*results.Trace
	board    *layout.Storyboard
	n        int
	steps    []int // those shown
	coloured int   // the variable that gives the colours
	pointer  int   // the variable that gives the arrows, or -1
	key      layout.Legend
}

// onGraphChart draws a trace on its graph, with a small panel for each step shown.
func onGraphChart(t layout.Theme, figure results.Figure) (chart, error) {
	trace := cmp.Or(figure.Trace, &results.Trace{})
	c := traceChart(trace)
	if len(trace.Hands) > 0 {
		return c, &results.FieldError{Key: "kind", Cause: "is graph, but a game has no graph; draw it as spacetime"}
	}
	s := story{Trace: trace, n: trace.Processes()}
	if s.n == 0 {
		return c.empty(t, "", "", "no steps to draw"), nil
	}
	if !trace.FitsOnGraph() {
		return c, &results.FieldError{Key: "kind", Cause: fmt.Sprintf(
			"is graph, which draws up to %d processes and %d edges; draw this trace as spacetime",
			results.MaxDrawnProcesses, results.MaxDrawnEdges)}
	}
	graph := trace.Graph
	if graph == nil {
		graph = ringOf(s.n)
	}
	s.board = t.NewStoryboard(graph.Places, graph.Edges, len(trace.Pointers) > 0)
	s.addProcesses(t, graph.Names)
	if err := cmp.Or(s.chooseVariables(figure.Y), s.chooseSteps(figure.Steps)); err != nil {
		return c, err
	}
	first := len(s.board.Scenes)
	s.addSteps()
	s.colour(t, s.board.Scenes[first:])
	s.label(t, s.board.Scenes[first:])
	if len(s.steps) < len(s.Steps) {
		s.key.Add(fmt.Sprintf("%d of %d configurations shown", len(s.steps), len(s.Steps)))
		c.addNote("Only some steps are shown; the CSV holds all.")
	}
	if trace.End != results.Settled {
		s.key.Add(trace.Summary())
	}
	if names := trace.NamesNote(); names != "" {
		c.addNote("%s", names)
	}
	c.Storyboard, c.Key = s.board, s.key
	return c, nil
}

// ringOf returns the ring, clockwise from the top.
func ringOf(n int) *results.TraceGraph {
	ring := &results.TraceGraph{}
	for j := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(j) / float64(n))
		ring.Places = append(ring.Places, [2]float64{(1 + sin) / 2, (1 - cos) / 2})
		ring.Edges = append(ring.Edges, [2]int{j, (j + 1) % n})
	}
	return ring
}

// addProcesses adds a first panel that says which process is which, if there is room for their numbers.
func (s *story) addProcesses(t layout.Theme, names []string) {
	scene := layout.Scene{Title: "processes"}
	var numbers []string
	for j := range s.n {
		numbers = append(numbers, strconv.Itoa(j))
		scene.Nodes = append(scene.Nodes, layout.Node{Fill: layout.White, Text: numbers[j]})
	}
	if !s.board.Holds(t, numbers) {
		return
	}
	s.board.Scenes = append(s.board.Scenes, scene)
	if len(names) == s.n && s.n <= maxLegendNames && isLatin(strings.Join(names, "")) {
		for j, name := range names {
			numbers[j] += "\u00a0=\u00a0" + typeset.Literal(name)
		}
		s.key.Add("processes: " + strings.Join(numbers, ", "))
	}
}

func (s *story) value(step, process, variable int) int64 {
	return s.Steps[step].State[process*len(s.Variables)+variable]
}

// chooseVariables gives the colours to the named variable, or else to the first that is no pointer and that changes.
func (s *story) chooseVariables(named string) error {
	rank := func(v int) int {
		if s.IsPointer(v) {
			return 1
		}
		for step := range s.Steps {
			for j := range s.n {
				if s.value(step, j, v) != s.value(0, j, v) {
					return 0
				}
			}
		}
		return 2
	}
	all := indices(len(s.Variables))
	s.coloured = slices.MinFunc(all, func(a, b int) int { return rank(a) - rank(b) })
	if named != "" {
		if s.coloured = slices.Index(s.Variables, named); s.coloured < 0 {
			return unknownVariable(named, s.Variables)
		}
	}
	if s.pointer = s.coloured; !s.IsPointer(s.pointer) {
		s.pointer = slices.IndexFunc(all, s.IsPointer)
	}
	return nil
}

func (s *story) chooseSteps(chosen []int) error {
	s.steps = slices.Compact(slices.Sorted(slices.Values(chosen)))
	switch last := len(s.Steps) - 1; {
	case len(chosen) == 0:
		s.steps = series.Spaced(indices(len(s.Steps)), s.board.Capacity()-len(s.board.Scenes))
	case len(s.steps) > maxChosenSteps:
		return &results.FieldError{Key: "steps",
			Cause: fmt.Sprintf("lists %d, but a figure holds at most %d", len(s.steps), maxChosenSteps)}
	default:
		if i := slices.IndexFunc(s.steps, func(step int) bool { return step < 0 || step > last }); i >= 0 {
			return &results.FieldError{Key: "steps",
				Cause: fmt.Sprintf("has %d, but the trace has the steps 0 to %d", s.steps[i], last)}
		}
	}
	return nil
}

// addSteps adds a scene for each step shown, with its marks and arrows.
func (s *story) addSteps() {
	var waits, fires, points, pairs, legitimate bool
	for _, i := range s.steps {
		step := s.Steps[i]
		scene := layout.Scene{Title: fmt.Sprint("step ", i), Nodes: make([]layout.Node, s.n), Framed: step.Legitimate}
		for _, j := range step.Privileged {
			scene.Nodes[j].Bold = true
		}
		for _, f := range step.Fired {
			scene.Nodes[f.Process].Square = true
		}
		for j := 0; s.pointer >= 0 && j < s.n; j++ {
			switch to := int(s.value(i, j, s.pointer)); {
			case to == results.None:
			case s.value(i, to, s.pointer) != int64(j):
				scene.Arrows = append(scene.Arrows, [2]int{j, to})
			case j < to:
				scene.Bars, pairs = append(scene.Bars, [2]int{j, to}), true
			}
		}
		waits, fires = waits || len(step.Privileged) > len(step.Fired), fires || len(step.Fired) > 0
		points, legitimate = points || len(scene.Arrows) > 0, legitimate || step.Legitimate
		s.board.Scenes = append(s.board.Scenes, scene)
	}
	if waits {
		s.key.Add("privileged", layout.Node{Fill: layout.White, Bold: true})
	}
	if fires {
		s.key.Add("fires", layout.Node{Fill: layout.White, Bold: true, Square: true})
	}
	if legitimate {
		s.key.Add("legitimate", layout.FrameSwatch)
	}
	if points {
		s.key.Add(series.ParamLabel(s.Variables[s.pointer]), layout.ArrowSwatch)
	}
	if pairs {
		s.key.Add(series.ParamLabel(s.Variables[s.pointer])+" both ways", layout.BarSwatch)
	}
	if len(s.Pointers) > 1 {
		s.key.Add(fmt.Sprintf("1 of %d pointers shown", len(s.Pointers)))
	}
}

// shade returns the number that decides a process's colour, and what the legend calls it. For a pointer that is
// whether it points, and whether the neighbour points back.
func (s *story) shade(step, j int) (int64, string) {
	switch value := s.value(step, j, s.coloured); {
	case !s.IsPointer(s.coloured):
		return value, series.ParamLabel(s.Variables[s.coloured]) + " = " + s.text(s.coloured, value)
	case value == results.None:
		return 0, "points to none"
	case s.value(step, int(value), s.coloured) != int64(j):
		return 1, "points to one"
	}
	return 2, "paired"
}

// colour fills the nodes. The values that occur are spread evenly over the ramp, so that they differ as much as they can.
func (s *story) colour(t layout.Theme, scenes []layout.Scene) {
	names := map[int64]string{}
	var values []int64
	for _, step := range s.steps {
		for j := range s.n {
			if value, name := s.shade(step, j); names[value] == "" {
				names[value], values = name, append(values, value)
			}
		}
	}
	slices.Sort(values)
	ramp := t.StateRamp()
	node := func(value int64) layout.Node {
		rank, _ := slices.BinarySearch(values, value)
		return layout.Node{Fill: ramp.Nth(rank, len(values))}
	}
	for i, step := range s.steps {
		for j := range s.n {
			value, _ := s.shade(step, j)
			scenes[i].Nodes[j].Fill = node(value).Fill
		}
	}
	listed := values
	if len(values) > maxSwatches {
		listed = series.Spaced(values, 5)
		names[values[len(values)-1]] += " (others in between)"
	}
	for _, value := range listed {
		s.key.Add(names[value], node(value))
	}
}

// label writes in each node all its variables but the pointers or, failing room, the coloured one.
func (s *story) label(t layout.Theme, scenes []layout.Scene) {
	plain := slices.DeleteFunc(indices(len(s.Variables)), s.IsPointer)
	alone := slices.DeleteFunc([]int{s.coloured}, s.IsPointer)
	for _, shown := range [][]int{plain, alone, nil} {
		var texts, names []string
		for _, step := range s.steps {
			for j := range s.n {
				var words []string
				for _, v := range shown {
					words = append(words, s.text(v, s.value(step, j, v)))
				}
				texts = append(texts, strings.Join(words, ","))
			}
		}
		if !s.board.Holds(t, texts) {
			continue
		}
		for i, text := range texts {
			scenes[i/s.n].Nodes[i%s.n].Text = text
		}
		for _, v := range shown {
			names = append(names, series.ParamLabel(s.Variables[v]))
		}
		if len(shown) > 0 && len(s.Variables) > 1 {
			s.key.Add("in each process: " + strings.Join(names, ", "))
		}
		break
	}
}

// text spells a value as markup.
func (s *story) text(variable int, value int64) string {
	if word := s.Spell(variable, value); value >= 0 && isLatin(word) {
		return typeset.Literal(word)
	}
	return typeset.Minus(strconv.FormatInt(value, 10))
}
