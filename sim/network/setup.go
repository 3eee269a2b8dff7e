package network

import "errors"

// Daemon decides which privileged processes move in a step.
type Daemon string

// The daemons.
const (
	Central     Daemon = "central"     // one, uniformly
	RoundRobin  Daemon = "round-robin" // the first after the last one chosen, going right from 0
	Distributed Daemon = "distributed" // a uniform non-empty subset
	Synchronous Daemon = "synchronous" // all
)

// Measure is what a trial's time counts.
type Measure string

// The measures.
const (
	Steps  Measure = "steps"  // the daemon's choices, idle ones included
	Moves  Measure = "moves"  // firings that change a state
	Rounds Measure = "rounds" // asynchronous rounds begun
)

// Setup is all that decides the distribution of a trial's time.
type Setup struct {
	System  *System
	Daemon  Daemon // Central or RoundRobin where a rule writes to a neighbour
	Measure Measure
	Start   Config // nil: uniform over the configurations that keep the invariant
	Faults  int    // distinct random processes, at most N, then given random states; 0 under an invariant
}

// ErrRareStart says that random starts cannot be had by drawing until one keeps the invariant.
var ErrRareStart = errors.New("fewer than one random configuration in 10,000 keeps the invariant: name a start, or " +
	"give one with Sweep.From")

// Daemons lists the daemons.
func Daemons() []Daemon { return []Daemon{Central, RoundRobin, Distributed, Synchronous} }

// Measures lists the measures.
func Measures() []Measure { return []Measure{Steps, Moves, Rounds} }
