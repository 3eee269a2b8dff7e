package results

import (
	"slices"
	"strconv"
)

// Trace is one trial step by step: Variables and Steps for a protocol, Hands and
// Rounds for a game.
type Trace struct {
	Model  string `json:"model,omitzero"`
	Params Params `json:"params,omitempty"`

	Variables []string `json:"variables,omitempty"` // of each process, as a starting configuration names them
	// Labels holds, for each variable whose values 0, 1, ... have names, those names.
	Labels map[string][]string `json:"labels,omitempty"`
	Steps  []Step              `json:"steps,omitempty"` // the start first; nobody fires in the last
	// Skipped counts the steps that were played before Steps[0], where a replay is too long to hold.
	Skipped int `json:"skipped,omitzero"`
	// Pointers lists the variables that hold a neighbour's number, or None.
	Pointers []string    `json:"pointers,omitempty"`
	Graph    *TraceGraph `json:"graph,omitempty"` // nil for a ring

	Hands  []string `json:"hands,omitempty"`
	Rounds []Round  `json:"rounds,omitempty"`

	// Adversary is nil unless an optimal daemon chose the steps.
	Adversary *Adversary `json:"adversary,omitempty"`

	End Ending `json:"end"`
	// LoopStart is, where End is Loops, the index of the earlier step that the last one repeats.
	LoopStart int `json:"loop_start,omitzero"`
}

// Adversary is the optimal daemon that played a trace.
type Adversary struct {
	Choice      string `json:"choice"`                // "worst" or "best"
	Mean        Number `json:"mean"`                  // of the time from the trace's start
	PickedStart bool   `json:"picked_start,omitzero"` // of several possible starts, this one has the largest mean
}

// Note says in words what the trace shows.
func (a Adversary) Note() string {
	note := "The " + a.Choice + " daemon chose the steps, and the draws were random."
	if a.Mean.IsInf() {
		note = "The " + a.Choice + " daemon chose the steps, and any draws were ones that keep it from settling."
	}
	note += " Its mean time from this start is " + a.Mean.Text(defaultDigits)
	if a.PickedStart {
		note += ", the largest of any start"
	}
	return note + "."
}

// None is the value of a pointer that points to no neighbour.
const None = -1

// The largest graph that a trace is drawn on.
const (
	MaxDrawnProcesses = 1024
	MaxDrawnEdges     = 10_000
)

// TraceGraph is what a trace keeps of its graph. One that is too large to draw has neither edges nor places.
type TraceGraph struct {
	Names  []string     `json:"names,omitempty"` // of the processes, if a file gave them others than their numbers
	Edges  [][2]int     `json:"edges,omitempty"`
	Places [][2]float64 `json:"places,omitempty"` // of each process in the unit square, from the top left
}

// Processes is the number of processes, and 0 for a game.
func (t Trace) Processes() int {
	if len(t.Steps) == 0 || len(t.Variables) == 0 {
		return 0
	}
	return len(t.Steps[0].State) / len(t.Variables)
}

// FitsOnGraph reports whether the trace can be drawn as a figure of the kind [OnGraph].
func (t Trace) FitsOnGraph() bool {
	n := t.Processes()
	return n > 0 && n <= MaxDrawnProcesses && (t.Graph == nil || len(t.Graph.Places) == n)
}

// IsPointer reports whether the variable with the given index is a pointer.
func (t Trace) IsPointer(variable int) bool {
	return slices.Contains(t.Pointers, t.Variables[variable])
}

// Spell writes a value of the variable with the given index as a starting configuration does.
func (t Trace) Spell(variable int, value int64) string {
	if labels := t.Labels[t.Variables[variable]]; 0 <= value && value < int64(len(labels)) {
		return labels[value]
	}
	if value == None && t.IsPointer(variable) {
		return "none"
	}
	return strconv.FormatInt(value, 10)
}

// Ending says why a trace stops.
type Ending string

// The endings.
const (
	Settled    Ending = "settled"    // in a legitimate configuration, or with one player
	Capped     Ending = "capped"     // at the cap on steps
	Deadlocked Ending = "deadlocked" // with no process privileged
	Loops      Ending = "loops"      // in a configuration that it has been in before
	Escaped    Ending = "escaped"    // just after it left the legitimate set
)

// Step is a configuration of a protocol and the step taken from it.
type Step struct {
	Time       uint64  `json:"time"`  // the measure on reaching this configuration
	State      []int64 `json:"state"` // variable v of process j is at j*len(Variables)+v
	Legitimate bool    `json:"legitimate,omitzero"`
	Privileged []int   `json:"privileged,omitempty"` // processes, rising
	// Steps may share a Firing, or their Privileged: a long trace repeats a few of them millions of times.
	Fired []*Firing `json:"fired,omitempty"`
}

// Firing is one process firing one rule.
type Firing struct {
	Process int     `json:"process"`
	Rule    string  `json:"rule"`
	Draws   []int64 `json:"draws,omitempty"` // the values of its random draws
}

// Round is one round of a game.
type Round struct {
	// Throws holds each player's hand as an index in Hands, or Out.
	Throws []int `json:"throws"`
	// Left lists the players who leave in this round; none in a draw.
	Left []int `json:"left,omitempty"`
	// Elected lists the players who take a seat in this round, where there are several seats.
	Elected []int `json:"elected,omitempty"`
	// Time is the measure after this round, unless that is the number of rounds.
	Time uint64 `json:"time,omitzero"`
}

// Out is the throw of a player who left in an earlier round.
const Out = -1
