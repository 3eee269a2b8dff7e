// Package onthefly solves Markov chains whose transitions are not stored, but made when they are needed.
//
// A state's figures follow from those of its successors, so all workers search depth first and share one table of
// results. Two may work out the same state, and then get the same bits. Only the transitions inside a strongly
// connected component are held together, while package markov solves it.
package onthefly

// State is a state's place in the table, and a key by which the chain finds its transitions.
type State struct {
	Key    uint64
	Number uint32
}

// Edge is a step. A row may hold several with the same target.
type Edge struct {
	Key      uint64
	To, Cost uint32
	Chance   float64
}

func (e *Edge) target() State { return State{e.Key, e.To} }

// Chain is a Markov chain that makes its rows on request.
type Chain interface {
	// Numbers is above the number of every state.
	Numbers() int
	// Parts is the number of parts in which the starts are listed.
	Parts() int
	// NewReader returns a reader for one goroutine.
	NewReader() Reader
}

// Reader lists a chain's starts and rows, always in the same order.
type Reader interface {
	// Starts appends the starts of a part.
	Starts(states []State, part int) []State
	// Weight is in proportion to the chance of a start.
	Weight(start State) float64
	// Row appends the steps from a state. A settled state has none.
	Row(edges []Edge, from State) (_ []Edge, settled bool, err error)
	// Slack bounds the relative error of every weight, and of every chance in a row.
	Slack() float64
}
