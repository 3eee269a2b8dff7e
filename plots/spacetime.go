package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.org/settle/plots/internal/layout"
	"example.org/settle/plots/internal/numeric"
	"example.org/settle/plots/internal/series"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// A space-time diagram samples a longer trace or a larger ring down to this size.
const maxSteps, maxProcesses, maxVariables = 300, 128, 4

// history is a trace in one form for protocols and games: a value for each step and process, or for each round and
// player.
type history struct {
	time, space   string // what the axes count, such as "step" and "process"
	firstTime     int
	steps, actors int
	variables     []string
	labels        map[string][]string                     // names the values of some variables
	pointers      []string                                // the variables that hold a neighbour
	hands         []string                                // names the values, in a game
	value         func(step, actor, variable int) float64 // NaN if there is none
	// hollow and filled list the actors to mark at a step.
	hollow, filled         func(step int) []int
	hollowName, filledName string
}

func protocolHistory(trace *results.Trace) history {
	h := history{time: "step", space: "process", steps: len(trace.Steps), variables: trace.Variables,
		actors: trace.Processes(), labels: trace.Labels, pointers: trace.Pointers, hollowName: "privileged",
		filledName: "fires"}
	h.value = func(step, actor, variable int) float64 { // a pointer to none leaves its cell blank
		if state, i := trace.Steps[step].State, actor*len(trace.Variables)+variable; i < len(state) {
			if state[i] != results.None || !trace.IsPointer(variable) {
				return float64(state[i])
			}
		}
		return math.NaN()
	}
	h.hollow = func(step int) []int { return trace.Steps[step].Privileged }
	h.filled = func(step int) (fired []int) {
		for _, f := range trace.Steps[step].Fired {
			fired = append(fired, f.Process)
		}
		return fired
	}
	return h
}

func gameHistory(trace *results.Trace) history {
	h := history{time: "round", space: "player", firstTime: 1, steps: len(trace.Rounds),
		variables: []string{"hand"}, hands: trace.Hands, filledName: "leaves"}
	if len(trace.Rounds) > 0 {
		h.actors = len(trace.Rounds[0].Throws)
	}
	h.value = func(round, player, _ int) float64 {
		if throws := trace.Rounds[round].Throws; player < len(throws) && throws[player] != results.Out {
			return float64(throws[player])
		}
		return math.NaN()
	}
	h.hollow = func(int) []int { return nil }
	h.filled = func(round int) []int { return trace.Rounds[round].Left }
	return h
}

// spaceTimeChart draws a trace with time along x and processes or players along y, in a panel for each variable.
func spaceTimeChart(t layout.Theme, figure results.Figure) (chart, error) {
	trace := cmp.Or(figure.Trace, &results.Trace{})
	h := protocolHistory(trace)
	if len(trace.Hands) > 0 {
		h = gameHistory(trace)
	}
	shown := indices(min(len(h.variables), maxVariables))
	if figure.Y != "" && figure.Trace != nil {
		if shown = []int{slices.Index(h.variables, figure.Y)}; shown[0] < 0 {
			return chart{}, unknownVariable(figure.Y, h.variables)
		}
	}
	c := traceChart(trace)
	xLabel, yLabel := cmp.Or(figure.XLabel, h.time), cmp.Or(figure.YLabel, h.space)
	if h.steps == 0 || h.actors == 0 {
		return c.empty(t, xLabel, yLabel, "no steps to draw"), nil
	}

	steps, actors := series.Spaced(indices(h.steps), maxSteps), series.Spaced(indices(h.actors), maxProcesses)
	height := t.HeightOr(numeric.Clamp(vg.Length(len(actors))*1.15*t.Em(), 5*t.Em(),
		max(5*t.Em(), 1.4*t.PanelHeight()/vg.Length(len(shown)))))
	cell := min(0.75*t.Width()/vg.Length(len(steps)), height/vg.Length(len(actors)))
	marks, key := h.marks(steps, actors, numeric.Clamp(0.3*cell, 0.35, layout.MarkerRadius))
	var stack []*layout.Panel
	for _, variable := range shown {
		stack = append(stack, &layout.Panel{
			X: countingAxis(xLabel, h.firstTime, h.steps), Y: countingAxis(yLabel, 0, h.actors),
			Height: height, SharesX: true, Marks: marks, Grid: h.grid(steps, actors, variable, t.StateRamp()),
		})
	}
	stack[len(stack)-1].SharesX, stack[0].Grid.Categories = false, t.Categories(len(h.hands))
	if slices.ContainsFunc(shown, func(v int) bool { return slices.Contains(h.pointers, h.variables[v]) }) {
		key.Add("blank: points to none")
	}
	if len(steps) < h.steps {
		key.Add(fmt.Sprintf("%d of %d %ss", len(steps), h.steps, h.time))
	}
	if len(actors) < h.actors {
		key.Add(fmt.Sprintf("%d of %d rows", len(actors), h.actors))
	}
	if figure.Y == "" && len(shown) < len(h.variables) {
		key.Add(fmt.Sprintf("%d of %d variables", len(shown), len(h.variables)))
	}
	c.Stacks, c.Key = [][]*layout.Panel{stack}, key
	return c, nil
}

// traceChart begins the chart of a trace, with its data and its caption.
func traceChart(trace *results.Trace) chart {
	c := chart{trace: trace}
	if point := (results.Point{Model: trace.Model, Params: trace.Params}).String(); point != "" {
		c.addNote("%s.", point)
	}
	c.addNote("%s", trace.Summary())
	return c
}

func unknownVariable(name string, known []string) error {
	return &results.FieldError{Key: "y", Cause: fmt.Sprintf("is %q, but must be one of %v", name, known)}
}

// countingAxis has a slot for each of count whole numbers from first.
func countingAxis(label string, first, count int) layout.Axis {
	return layout.Axis{Label: label, Integer: true, Dense: count < 20, Min: float64(first) - 0.5,
		Max: float64(first+count) - 0.5, HasRange: true}
}

// grid colours one variable at the given steps and actors. A variable with few values gets a named colour for each.
func (h history) grid(steps, actors []int, variable int, colours layout.Ramp) *layout.Grid {
	g := &layout.Grid{Ramp: colours, Scale: layout.Axis{Label: series.ParamLabel(h.variables[variable]), Integer: true}}
	for _, actor := range actors {
		row := make([]layout.GridCell, len(steps))
		for i, step := range steps {
			row[i].Value = h.value(step, actor, variable)
			g.Scale.Include(row[i].Value)
		}
		g.Rows = append(g.Rows, row)
	}
	const mostBands = 12
	switch lowest := g.Scale.Min; {
	case h.hands != nil:
		g.Scale = layout.NominalAxis("", series.WordLabels(h.hands))
	case g.Scale.Max-lowest < mostBands: // a band of colour for each value
		var names []string
		for i := range int(g.Scale.Max-lowest) + 1 {
			value := lowest + float64(i)
			names = append(names, typeset.Minus(strconv.FormatFloat(value, 'f', 0, 64)))
			if labels := h.labels[h.variables[variable]]; value >= 0 && value < float64(len(labels)) &&
				isLatin(labels[int(value)]) {
				names[i] = typeset.Literal(labels[int(value)])
			}
		}
		g.Scale = layout.NominalAxis(g.Scale.Label, names)
		for _, row := range g.Rows {
			for i := range row {
				row[i].Value -= lowest
			}
		}
	default:
		g.Scale.Pad(0, 0)
	}
	return g
}

// marks returns the markers for who is privileged and who fires or leaves, with their legend.
func (h history) marks(steps, actors []int, radius vg.Length) (marks []plot.Plotter, key layout.Legend) {
	places := func(marked func(int) []int) (points plotter.XYs) {
		for i, step := range steps {
			for _, actor := range marked(step) {
				if j, drawn := slices.BinarySearch(actors, actor); drawn {
					points = append(points, plotter.XY{
						X: float64(h.firstTime) - 0.5 + (float64(i)+0.5)*float64(h.steps)/float64(len(steps)),
						Y: -0.5 + (float64(j)+0.5)*float64(h.actors)/float64(len(actors)),
					})
				}
			}
		}
		return points
	}
	ink := layout.Pen{Colour: layout.Black}
	if radius < 1 { // squares make a far smaller file, and look the same
		ink.Symbol = 1
	}
	hollow, filled := places(h.hollow), places(h.filled)
	if len(steps) > 1 && len(filled) >= (len(steps)-1)*len(actors) && h.hands == nil { // marks would hide the states
		key.Add("every process fires in every step")
		return nil, key
	}
	if len(hollow) > 0 {
		marks = append(marks, ink.Scatter(hollow, layout.Marker{Symbol: ink.Symbol, Hollow: true}, radius))
		key.Add(h.hollowName, ink.Hollow(nil))
	}
	if len(filled) > 0 {
		marks = append(marks, ink.Scatter(filled, layout.Marker{Symbol: ink.Symbol}, radius))
		key.Add(h.filledName, ink.Scatter(nil, layout.Marker{Symbol: ink.Symbol}, layout.MarkerRadius))
	}
	return marks, key
}

// isLatin reports whether a name is all Latin-1, which the built-in fonts can always draw.
func isLatin(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxLatin1 })
}

func indices(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}
