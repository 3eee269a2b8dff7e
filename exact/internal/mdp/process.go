// Package mdp solves Markov decision processes whose steps have integer costs. It gives the largest or
// smallest mean cost of settling, with a proved bound on the error, and the same for the chance of a high cost.
//
// A run that never settles has an infinite cost, even if its steps cost nothing.
package mdp

import (
	"math"

	"example.org/settle/exact/internal/markov"
)

// Goal says whether a policy makes the cost large or small. It is the sign of a change for the better.
type Goal float64

// The goals.
const (
	Largest  Goal = 1
	Smallest Goal = -1
)

// Actions cuts the rows of a chain into actions, which are numbered state by state.
// The chances of each action add up to 1.
type Actions struct {
	first []uint32 // by state, and one more: its first action
	ends  []uint32 // by action: where it ends in its row
}

// MaxActions is the most actions that can be numbered.
const MaxActions = none - 1

// none stands for no action, or no state.
const none = math.MaxUint32

// Add gives the next state its actions, which end at the given places in its row.
func (a *Actions) Add(ends []uint32) {
	if a.first == nil {
		a.first = []uint32{0}
	}
	a.ends = append(a.ends, ends...)
	a.first = append(a.first, uint32(len(a.ends)))
}

// Process is a Markov decision process. A settled state has no actions, and neither has a deadlock.
// Solving may reorder the edges of each action.
type Process struct {
	*markov.Chain
	Actions
}

// edges returns the transitions of one of a state's actions.
func (p *Process) edges(state, action uint32) []markov.Edge {
	if action == p.first[state] {
		return p.Rows[state][:p.ends[action]]
	}
	return p.Rows[state][p.ends[action-1]:p.ends[action]]
}

// eachAction calls do for every action, in order.
func (p *Process) eachAction(do func(state, action uint32, edges []markov.Edge)) {
	for state := range uint32(len(p.Rows)) {
		for action := p.first[state]; action < p.first[state+1]; action++ {
			do(state, action, p.edges(state, action))
		}
	}
}

// derive returns a process with as many states and no actions yet, which addState then fills in.
func (p *Process) derive(settled []bool) *Process {
	return &Process{Chain: &markov.Chain{Settled: settled, Start: p.Start, Slack: p.Slack}}
}

func (p *Process) addState(row []markov.Edge, ends []uint32) {
	p.Rows = append(p.Rows, row)
	p.Add(ends)
}

// leaving returns the chance that an action leads out of its state.
func leaving(state uint32, edges []markov.Edge) (chance float64) {
	for _, e := range edges {
		if e.To != state {
			chance += e.Chance
		}
	}
	return chance
}
