package space

import (
	"math/big"
	"slices"
)

// source lists the configurations of a random start, one process after another.
type source struct {
	*behaviours
	// uniform is that of a [network.DrawnStart], whose system the space then has.
	// If it is nil, all variables are uniform and no rule fires.
	uniform  []bool
	fired    [][]outcome // by process, where there are no identifiers for the rule to read
	products map[[2]*big.Rat]*big.Rat
	chances  map[string]*big.Rat // one for each value, so that products are found again
	err      error               // what a firing ran into
}

func (s *space) newSource(uniform []bool) *source {
	from := &source{behaviours: s.newBehaviours(), uniform: uniform, products: map[[2]*big.Rat]*big.Rat{},
		chances: map[string]*big.Rat{}}
	if len(s.identifiers()) == 0 {
		from.fired = make([][]outcome, s.n)
	}
	return from
}

// starts lists the configurations that keep the invariant.
func (s *source) starts() starts {
	always := s.unconditional()
	if !always {
		if list, ok := s.counted(); ok {
			return list
		}
	}
	return starts{count: s.count(), each: func(yield func(key, *big.Rat) bool) error {
		k := s.encode(s.System.Zero())
		var descend func(j int, chance *big.Rat) bool
		descend = func(left int, chance *big.Rat) bool {
			switch {
			case left == 0 && (always || s.evaluator.Invariant(s.config(k))):
				return yield(k, chance)
			case left == 0:
				return yield(nil, nil)
			}
			j := left - 1
			if s.uniform != nil { // the processes fire in rising order
				j = s.n - left
			}
			return s.eachState(k, j, func(own *big.Rat) bool { return descend(left-1, s.times(chance, own)) })
		}
		s.eachOrder(k, s.shuffled(), 0, func() bool { return descend(s.n, nil) })
		return s.err
	}}
}

// shuffled lists the identifiers that are drawn.
func (s *source) shuffled() []int {
	return slices.DeleteFunc(s.identifiers(), func(v int) bool { return s.uniform != nil && !s.uniform[v] })
}

// count returns the number of configurations to try, or a lower bound that is far past any limit.
// It takes the number of a firing's outcomes to be the same for all orders of the identifiers.
func (s *source) count() *big.Int {
	count, k := big.NewInt(1), s.encode(s.System.Zero())
	if len(s.identifiers()) == 0 && s.uniform == nil {
		return s.runCount(0, s.n)
	}
	for j := 0; j < s.n && count.BitLen() <= maxCountBits; j++ {
		count.Mul(count, s.slotCount(j, s.uniform))
		for range s.shuffled() {
			count.Mul(count, big.NewInt(int64(j+1)))
		}
		if s.uniform != nil {
			count.Mul(count, big.NewInt(int64(max(len(s.outcomes(k, j)), 1))))
		}
	}
	return count
}

// eachOrder gives some identifiers each of their orders in k, the first of them only from process j on.
func (s *space) eachOrder(k key, variables []int, j int, visit func() bool) bool {
	switch {
	case len(variables) == 0:
		return visit()
	case j == s.n:
		return s.eachOrder(k, variables[1:], 0, visit)
	}
	for other := j; other < s.n; other++ {
		s.swapValues(k, variables[0], j, other)
		if !s.eachOrder(k, variables, j+1, visit) {
			return false
		}
		s.swapValues(k, variables[0], j, other)
	}
	return true
}

// swapValues exchanges the values of a variable at two processes.
func (s *space) swapValues(k key, v, i, j int) {
	f := s.fields[v]
	differ := get(k, i*s.slot+f.shift, f.width) ^ get(k, j*s.slot+f.shift, f.width)
	flip(k, i*s.slot+f.shift, differ)
	flip(k, j*s.slot+f.shift, differ)
}

// eachState gives process j each state that it can start in, with a weight. A nil weight is 1.
func (s *source) eachState(k key, j int, visit func(weight *big.Rat) bool) bool {
	if s.uniform == nil {
		return s.eachSlot(k, j, func() bool { return visit(nil) })
	}
	outcomes := s.outcomes(k, j)
	for i := range outcomes {
		o := &outcomes[i]
		s.apply(k, j, o)
		if !s.eachValue(k, j, 0, s.uniform, func() bool { return visit(o.exact) }) {
			return false
		}
		s.apply(k, j, o)
	}
	return s.err == nil
}

// outcomes returns those of the start's rule at process j, which has its lowest values in k.
func (s *source) outcomes(k key, j int) []outcome {
	if s.fired != nil && s.fired[j] != nil {
		return s.fired[j]
	} else if s.fired == nil { // else old stays the zero configuration
		s.look(k)
		s.decodeWindow(j)
	}
	var result behaviour
	if err := s.fire(&result, j, outcome{exact: certain}, 1); err != nil {
		s.err = err
		return nil
	}
	outcomes := mergeOutcomes(result.outcomes)
	for i := range outcomes {
		outcomes[i].exact = s.shared(outcomes[i].exact)
	}
	if s.fired != nil {
		s.fired[j] = outcomes
	}
	return outcomes
}

// shared returns the one copy of a weight.
func (s *source) shared(weight *big.Rat) *big.Rat {
	if weight.Cmp(certain) == 0 {
		return nil
	}
	name := weight.String()
	if s.chances[name] == nil {
		s.chances[name] = weight
	}
	return s.chances[name]
}

// times multiplies two weights.
func (s *source) times(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	product, known := s.products[[2]*big.Rat{a, b}]
	if !known {
		product = s.shared(new(big.Rat).Mul(a, b))
		s.products[[2]*big.Rat{a, b}] = product
	}
	return product
}
