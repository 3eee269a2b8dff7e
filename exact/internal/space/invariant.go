package space

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/big"
	"slices"

	"example.org/settle/sim/network"
)

// counted lists the configurations that keep the invariant and visits no other. That takes
// each process to add terms of its own state alone, and the count to be cheap.
func (s *source) counted() (list starts, ok bool) {
	c := &configCounter{source: s, config: s.System.Zero(), k: s.encode(s.System.Zero()), counts: map[string]*big.Int{}}
	none := make([]int64, len(c.invariant))
	r := s.System.Reach(c.invariant...)
	if r.Lo != 0 || r.Hi != 0 || r.Hops != 0 || len(s.identifiers()) > 0 || c.tooCostly(none) {
		return list, false
	}
	count := c.completions(0, none)
	return starts{count: count, each: func(yield func(key, *big.Rat) bool) error {
		c.k = s.encode(s.System.Zero())
		c.list(0, none, nil, yield)
		return s.err
	}}, c.steps <= maxCountingSteps && s.err == nil
}

// invariantError is the number of a state that breaks the invariant.
type invariantError int

func (invariantError) Error() string { return "a state breaks the invariant" }

// breach returns the error for a state that was reached and does not keep the invariant.
// It takes the step there from the first state that has one.
func (g *Graph) breach(state uint32) error {
	var err error
	s := g.stepLister(0)
	for from := 0; from < g.expanded && err == nil; from++ {
		s.load(g.states.key(uint32(from)))
		s.each(func() bool {
			if g.number(s.to) == state {
				err = s.breach()
			}
			return err == nil
		})
	}
	return cmp.Or(err, errors.New("the start breaks the invariant"))
}

// breach returns the error for the step that is being visited, which breaks the invariant.
func (s *stepLister) breach() error {
	var rules []int
	for _, p := range s.picks {
		rules = append(rules, p.rule)
	}
	return s.System.Breach(rules, s.config(s.from), s.config(s.to))
}

// maxCountingSteps bounds the counting, and with it the time to a refusal.
const maxCountingSteps = 1 << 18

// configCounter counts the configurations that keep the invariant, by dynamic programming over the processes and the
// totals so far.
type configCounter struct {
	*source
	config network.Config
	k      key
	counts map[string]*big.Int // completions, by its arguments
	steps  int
}

// extend gives process j each of its states, and calls visit with the totals with its terms added.
func (c *configCounter) extend(j int, totals []int64, visit func(totals []int64, chance *big.Rat) bool) bool {
	return c.eachState(c.k, j, func(chance *big.Rat) bool {
		c.decode(c.config, c.k, j)
		next := slices.Clone(totals)
		for t, term := range c.invariant {
			next[t] += c.evaluator.Value(term, c.config, j, nil)
		}
		return visit(next, chance)
	})
}

// tooCostly reports whether the count would surely pass its limit. Each process whose
// terms vary gives the processes after it at least one more set of totals to extend.
func (c *configCounter) tooCostly(none []int64) bool {
	steps, sets := 0, 1
	for j := 0; j < c.n && steps <= maxCountingSteps; j++ {
		var first []int64
		more := 0
		c.extend(j, none, func(terms []int64, _ *big.Rat) bool {
			if first == nil {
				first = terms
			} else if !slices.Equal(first, terms) {
				more = 1
			}
			steps += sets
			return steps <= maxCountingSteps
		})
		sets += more
	}
	return steps > maxCountingSteps
}

// completions counts the states of processes j and up that bring the totals to keep the invariant.
func (c *configCounter) completions(j int, totals []int64) *big.Int {
	name := binary.AppendVarint(nil, int64(j))
	for _, total := range totals {
		name = binary.AppendVarint(name, total)
	}
	if count := c.counts[string(name)]; count != nil {
		return count
	}
	count := new(big.Int)
	if j < c.n {
		c.extend(j, totals, func(next []int64, _ *big.Rat) bool {
			count.Add(count, c.completions(j+1, next))
			c.steps++
			return c.steps <= maxCountingSteps
		})
	} else if c.evaluator.Holds(c.System.Invariant, totals) {
		count.SetInt64(1)
	}
	c.counts[string(name)] = count
	return count
}

// list yields the completions.
func (c *configCounter) list(j int, totals []int64, chance *big.Rat, yield func(key, *big.Rat) bool) bool {
	switch {
	case c.completions(j, totals).Sign() == 0:
		return true
	case j == c.n:
		return yield(c.k, chance)
	}
	return c.extend(j, totals, func(next []int64, own *big.Rat) bool {
		return c.list(j+1, next, c.times(chance, own), yield)
	})
}
