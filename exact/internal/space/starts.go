package space

import (
	"errors"
	"fmt"
	"math/big"

	"example.org/settle/sim/network"
)

// starts lists the states in which a run can start.
type starts struct {
	count *big.Int // of the states that each has to try
	// each yields every start, in a key that it goes on changing, until yield
	// returns false. A nil chance means that all are equally likely, and a nil key
	// stands for a state that was tried and is no start.
	each func(yield func(k key, chance *big.Rat) bool) error
	// weighted says that the chances are only weights, which need not add up to 1, and that a start may come
	// more than once. Otherwise none does.
	weighted bool
	// orbits says that each start is the only one of its state, and weighs as many as the configurations of that.
	orbits bool
}

// starts returns the setup's starts: those near a given or a drawn one, or all that keep the invariant.
func (s *space) starts() (starts, error) {
	switch {
	case s.Faults < 0 || s.Faults > s.n || s.Faults > 0 && !s.unconditional():
		return starts{}, fmt.Errorf("faults=%d: allowed are 0 to %d, and only 0 under an invariant", s.Faults, s.n)
	case s.Inside != nil:
		return s.subsetStarts(), nil
	case s.Start != nil:
		if !s.allows(s.Start) {
			return starts{}, errors.New("the start is not a configuration of the system")
		}
		count, around := s.faults()
		return starts{count: count, each: func(yield func(key, *big.Rat) bool) error {
			around(s.encode(s.Start), yield)
			return nil
		}}, nil
	case s.Drawn != nil:
		return s.drawnStarts(), nil
	}
	return s.uniformStarts(), nil // faults leave a uniform start uniform
}

// unconditional reports whether the invariant always holds.
func (s *space) unconditional() bool {
	invariant := s.System.Nodes[s.System.Invariant]
	return invariant.Op == network.OpConst && invariant.Lo != 0
}

// drawnStarts lists the results of a drawn start, and then of the faults.
func (s *space) drawnStarts() starts {
	setup := network.Setup{System: s.Drawn.System, Daemon: s.Daemon, Measure: s.Measure}
	from := newSpace(setup, s.Options).newSource(s.Drawn.Uniform)
	drawn := from.starts()
	if drawn.weighted = true; s.Faults == 0 {
		return drawn
	}
	count, around := s.faults()
	return starts{count.Mul(count, drawn.count), func(yield func(key, *big.Rat) bool) error {
		return drawn.each(func(k key, chance *big.Rat) bool {
			if k == nil {
				return yield(nil, nil)
			}
			return around(k, func(k key, struck *big.Rat) bool { return yield(k, from.times(chance, struck)) })
		})
	}, true, false}
}

func (s *space) allows(c network.Config) bool {
	for at, value := range c {
		if len(c) != s.n*len(s.fields) || !s.System.Vars[at%len(s.fields)].Domain(at/len(s.fields)).Contains(value) {
			return false
		}
	}
	return len(c) > 0
}

// maxCountBits is where a count of states stops growing. It is then far past any limit, and a lower bound will do.
const maxCountBits = 1024

// identifiers lists the variables that are.
func (s *space) identifiers() (variables []int) {
	for v, variable := range s.System.Vars {
		if variable.Identifier {
			variables = append(variables, v)
		}
	}
	return variables
}

// varies reports whether a variable is no identifier, and is among some. nil stands for all.
func (s *space) varies(v int, some []bool) bool {
	return !s.System.Vars[v].Identifier && (some == nil || some[v])
}

// slotCount returns the number of values that the varying variables of process j have together.
func (s *space) slotCount(j int, some []bool) *big.Int {
	count := big.NewInt(1)
	for i, v := range s.System.Vars {
		if !s.varies(i, some) {
			continue
		}
		if count.Mul(count, big.NewInt(v.Domain(j).Size())).BitLen() > maxCountBits {
			break
		}
	}
	return count
}

// runCount returns the number of states of count processes together, going right from the first.
func (s *space) runCount(first, count int) *big.Int {
	if count == 1 {
		return s.slotCount(s.System.Neighbour(0, first), nil)
	}
	half := s.runCount(first, count/2)
	if half.BitLen() > maxCountBits {
		return half
	}
	return half.Mul(half, s.runCount(first+count/2, count-count/2))
}

// eachSlot gives process j each of its states in k, the present one first, until
// visit returns false. If it never does, k ends as it began. Identifiers stay as they are.
func (s *space) eachSlot(k key, j int, visit func() bool) bool {
	return s.eachValue(k, j, 0, nil, visit)
}

// eachValue is eachSlot for the varying variables from v on.
func (s *space) eachValue(k key, j, v int, some []bool, visit func() bool) bool {
	if v == len(s.fields) {
		return visit()
	} else if !s.varies(v, some) {
		return s.eachValue(k, j, v+1, some, visit)
	}
	at, size := j*s.slot+s.fields[v].shift, uint64(s.System.Vars[v].Domain(j).Size())
	i := get(k, at, s.fields[v].width)
	for range size {
		if !s.eachValue(k, j, v+1, some, visit) {
			return false
		}
		next := i + 1
		if next == size {
			next = 0
		}
		flip(k, at, i^next)
		i = next
	}
	return true
}

// eachRun is eachSlot for count processes together, going right from the first.
func (s *space) eachRun(k key, first, count int, visit func() bool) bool {
	if count == 0 {
		return visit()
	}
	return s.eachSlot(k, s.System.Neighbour(0, first+count-1),
		func() bool { return s.eachRun(k, first, count-1, visit) })
}
