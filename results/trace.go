package results

// Trace is one trial step by step: Variables and Steps for a ring, Hands and
// Rounds for a game.
type Trace struct {
	Model  string `json:"model,omitzero"`
	Params Params `json:"params,omitempty"`

	Variables []string `json:"variables,omitempty"` // of each process, as a starting configuration names them
	// Labels holds, for each variable whose values 0, 1, ... have names, those names.
	Labels map[string][]string `json:"labels,omitempty"`
	Steps  []Step              `json:"steps,omitempty"` // the start first; nobody fires in the last

	Hands  []string `json:"hands,omitempty"`
	Rounds []Round  `json:"rounds,omitempty"`

	End Ending `json:"end"`
	// LoopStart is, where End is Loops, the index of the earlier step that the last one repeats.
	LoopStart int `json:"loop_start,omitzero"`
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

// Step is a configuration of a ring and the step taken from it.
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
}

// Out is the throw of a player who left in an earlier round.
const Out = -1
