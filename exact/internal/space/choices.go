package space

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/mdp"
	"example.org/settle/sim/network"
)

// Under [Options.Adversary], an action is a set of movers with a rule for each. Its steps differ only in their draws.

// option is a process with the outcomes of one of its rules.
type option struct {
	process  int
	outcomes []outcome
}

// Process returns the decision process of a graph that was explored for an adversary.
func (g *Graph) Process() *mdp.Process { return &mdp.Process{Chain: &g.Chain, Actions: g.actions} }

// firstRule splits a process's outcomes into those of the first rule among them, and the rest.
func firstRule(outcomes []outcome) (first, rest []outcome) {
	end := 1
	for end < len(outcomes) && outcomes[end].rule == outcomes[0].rule {
		end++
	}
	return outcomes[:end], outcomes[end:]
}

// mergeByRule is mergeOutcomes for each rule apart.
func mergeByRule(all []outcome) (merged []outcome) {
	for len(all) > 0 {
		var own []outcome
		own, all = firstRule(all)
		merged = append(merged, mergeOutcomes(own)...)
	}
	return merged
}

// eachAction is combine for an adversary. It visits the steps of one action after another.
func (s *stepLister) eachAction(processes []int) bool {
	if len(processes) == 0 {
		s.action++
		return len(s.options) == 0 || s.eachDraw(s.options, 1)
	}
	j, rest := processes[0], processes[1:]
	more := s.Daemon != network.Distributed || s.eachAction(rest)
	for others := s.behaviour[j].outcomes; more && len(others) > 0; {
		var own []outcome
		own, others = firstRule(others)
		s.options = append(s.options, option{j, own})
		more = s.eachAction(rest)
		s.options = s.options[:len(s.options)-1]
	}
	return more
}

// eachDraw calls visit for every way to add an outcome of each option to the picks.
func (s *stepLister) eachDraw(options []option, chance float64) bool {
	if len(options) == 0 {
		return s.finish(chance)
	}
	more := true
	for i, j := 0, options[0].process; more && i < len(options[0].outcomes); i++ {
		o := &options[0].outcomes[i]
		s.apply(s.written, j, o)
		s.picks = append(s.picks, pick{j, o})
		more = s.eachDraw(options[1:], chance*o.chance)
		s.picks = s.picks[:len(s.picks)-1]
		s.apply(s.written, j, o)
	}
	return more
}

// actionSteps returns the number of steps of the action that is being visited.
func (s *stepLister) actionSteps() int {
	steps := 1
	for _, o := range s.options {
		steps *= len(o.outcomes)
	}
	return steps
}

// buildActions builds the row of the loaded state, in which only the steps of one action are joined.
// It appends where each action ends in the row.
func (s *stepLister) buildActions(visit func() bool, ends []uint32) []uint32 {
	first, last := len(s.rows.edges), s.action
	s.each(func() bool {
		if s.action != last {
			last, ends = s.action, append(ends, 0)
			s.rows.begin(s.actionSteps())
		}
		more := visit()
		ends[len(ends)-1] = uint32(len(s.rows.edges) - first)
		return more
	})
	s.rows.first = first
	return ends
}

// Play takes an action of the walk's state, which is given by its transitions. It draws one of
// the action's steps at random, from those that lead to a wanted state.
func (w *Walk) Play(action []markov.Edge, random *rand.Rand, wanted func(state uint32) bool) {
	// The walk's configuration lists its actions in another order than the state that stands for it.
	g, s := w.graph, w.graph.stepLister(0)
	var steps, best []markov.Edge
	place, bestPlace, least := 0, 0, math.Inf(1)
	s.load(w.at)
	s.each(func() bool {
		steps = append(steps, markov.Edge{To: g.number(s.to), Cost: s.cost, Chance: s.chance})
		if place++; len(steps) == s.actionSteps() {
			if d := distance(steps, action); d < least {
				best, bestPlace, least = slices.Clone(steps), place-len(steps), d
			}
			steps = steps[:0]
		}
		return least > 0
	})
	// Each step in turn replaces the one drawn so far, with its share of the chance so far.
	drawn, total := 0, 0.0
	for i, e := range best {
		if wanted(e.To) {
			if total += e.Chance; random.Float64()*total <= e.Chance {
				drawn = i
			}
		}
	}
	w.take(bestPlace + drawn)
}

// distance returns the largest relative difference between two actions' chances of one target and cost.
func distance(a, b []markov.Edge) (largest float64) {
	chances := map[[2]uint32][2]float64{}
	for i, edges := range [][]markov.Edge{a, b} {
		for _, e := range edges {
			both := chances[[2]uint32{e.To, e.Cost}]
			both[i] += e.Chance
			chances[[2]uint32{e.To, e.Cost}] = both
		}
	}
	for _, both := range chances {
		largest = max(largest, math.Abs(both[0]-both[1])/max(both[0], both[1]))
	}
	return largest
}

// Key identifies the walk's configuration, marks and all.
func (w *Walk) Key() string { return fmt.Sprint(w.at) }
