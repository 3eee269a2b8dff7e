package mdp

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/markov"
)

// reverse lists the actions that can lead to each state. It answers the questions that need no arithmetic.
type reverse struct {
	*Process
	owner   []uint32 // by action: its state
	actions []uint32
	begins  []int // by state, and one more: its place in actions
}

func (p *Process) reverse() *reverse {
	r := &reverse{Process: p, owner: make([]uint32, len(p.ends)), begins: make([]int, len(p.Rows)+1)}
	for _, row := range p.Rows {
		for _, e := range row {
			r.begins[e.To]++
		}
	}
	for state := range p.Rows {
		r.begins[state+1] += r.begins[state]
	}
	r.actions = make([]uint32, r.begins[len(p.Rows)])
	p.eachAction(func(state, action uint32, edges []markov.Edge) {
		r.owner[action] = state
		for _, e := range edges {
			r.begins[e.To]--
			r.actions[r.begins[e.To]] = action
		}
	})
	return r
}

func (r *reverse) into(state uint32) []uint32 { return r.actions[r.begins[state]:r.begins[state+1]] }

// routes are shortest ways to some targets, for a run that is lucky in its draws.
type routes struct {
	reaches      []bool   // by state
	action, next []uint32 // by state: the first step, or none
}

// routesTo searches back from the targets, along the allowed actions.
func (r *reverse) routesTo(targets []bool, allowed func(action uint32) bool) routes {
	nowhere := slices.Repeat([]uint32{none}, len(targets))
	found := routes{slices.Clone(targets), nowhere, slices.Clone(nowhere)}
	for queue := members(targets); len(queue) > 0; queue = queue[1:] {
		for _, action := range r.into(queue[0]) {
			if state := r.owner[action]; !found.reaches[state] && allowed(action) {
				found.reaches[state], found.action[state], found.next[state] = true, action, queue[0]
				queue = append(queue, state)
			}
		}
	}
	return found
}

func anyAction(uint32) bool { return true }

// avoiding returns the states from which a policy can surely keep out of a set, and the actions that do so.
// A state with no actions keeps out, unless it is in the set.
func (r *reverse) avoiding(set []bool) (states, actions []bool) {
	states, actions = complement(set), slices.Repeat([]bool{true}, len(r.ends))
	lost := make([]uint32, len(set)) // by state: its actions that do not keep out
	for queue := members(set); len(queue) > 0; queue = queue[1:] {
		for _, action := range r.into(queue[0]) {
			if !actions[action] {
				continue
			}
			state := r.owner[action]
			actions[action] = false
			if lost[state]++; states[state] && lost[state] == r.first[state+1]-r.first[state] {
				states[state], queue = false, append(queue, state)
			}
		}
	}
	return states, actions
}

// surelySettling returns the states from which some policy settles with probability 1, and the actions
// that stay among them. It strikes out the states that cannot settle, and what must risk them, until none is left.
func (r *reverse) surelySettling(ctx context.Context) (states, actions []bool, err error) {
	for allowed := anyAction; ctx.Err() == nil; {
		reaches := r.routesTo(r.Settled, allowed).reaches
		if slices.Equal(reaches, states) {
			break
		}
		states, actions = r.avoiding(complement(reaches))
		allowed = func(action uint32) bool { return actions[action] }
	}
	return states, actions, ctx.Err()
}

func members(set []bool) (states []uint32) {
	for state, in := range set {
		if in {
			states = append(states, uint32(state))
		}
	}
	return states
}

func complement(set []bool) []bool {
	others := make([]bool, len(set))
	for i, in := range set {
		others[i] = !in
	}
	return others
}
