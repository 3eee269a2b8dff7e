package network

import (
	"errors"
	"math/big"
	"math/bits"
)

// Daemon decides which privileged processes move in a step.
type Daemon string

// The daemons.
const (
	Central     Daemon = "central"     // one, uniformly
	RoundRobin  Daemon = "round-robin" // the first after the last one chosen, going right from 0
	Distributed Daemon = "distributed" // each with the setup's Chance, given that one does
	Synchronous Daemon = "synchronous" // all
	// LocallyCentral lets each privileged process volunteer, with the chance 2^-[VolunteerBits].
	// Those move that have no neighbour among the volunteers. If none does, they volunteer again.
	LocallyCentral Daemon = "locally-central"
)

// VolunteerBits is the least b for which 2^b is above 1 + the number of a process's privileged neighbours.
// So few of them volunteer, however many they are, and a step is seldom drawn again.
func VolunteerBits(privilegedNeighbours int) int { return bits.Len(uint(privilegedNeighbours + 1)) }

// OneMover reports whether a daemon chooses one process a step.
func (d Daemon) OneMover() bool { return d == Central || d == RoundRobin }

// Measure is what a trial's time counts: one of the three below, or the name of a cost.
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
	// Chance is that of a privileged process to move under the distributed daemon, between 0 and 1. nil means 1/2.
	Chance *big.Rat
	// A trial starts from Start or by Drawn. With neither, it is uniform over the configurations that keep the invariant.
	Start  Config
	Drawn  *DrawnStart
	Faults int // distinct random processes, at most N, then given random states; 0 under an invariant
}

// DrawnStart is a start that is drawn anew for each trial. From the zero configuration, the Uniform variables
// are drawn: identifiers as a random order, and the others independently. Each process then fires the only rule
// of System, which writes to itself alone and reads no variable but identifiers. All that is conditioned on
// System's Invariant, which includes the protocol's own.
type DrawnStart struct {
	System  *System // with the protocol's variables and graph, and nodes of its own
	Uniform []bool  // by variable
}

// ErrRareStart says that no way was found to draw a start that meets its condition.
var ErrRareStart = errors.New("the start cannot be drawn")

// Daemons lists the daemons.
func Daemons() []Daemon {
	return []Daemon{Central, RoundRobin, Distributed, Synchronous, LocallyCentral}
}

// Measures lists the measures that every protocol has.
func Measures() []Measure { return []Measure{Steps, Moves, Rounds} }
