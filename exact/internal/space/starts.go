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
	// each yields every start once, in a key that it goes on changing, until yield
	// returns false. A nil chance means that all are equally likely, and a nil key
	// stands for a state that was tried and is no start.
	each func(yield func(k key, chance *big.Rat) bool)
}

// starts returns the setup's starts: those near a given one, all configurations, or those that keep the invariant.
func (s *space) starts() (starts, error) {
	invariant := s.System.Nodes[s.System.Invariant]
	always := invariant.Op == network.OpConst && invariant.Lo != 0
	switch {
	case s.Faults < 0 || s.Faults > s.n || s.Faults > 0 && !always:
		return starts{}, fmt.Errorf("faults=%d: allowed are 0 to %d, and only 0 under an invariant", s.Faults, s.n)
	case s.Start != nil:
		if !s.allows(s.Start) {
			return starts{}, errors.New("the start is not a configuration of the system")
		}
		return s.faultyStarts(), nil
	case always: // faults leave a uniform start uniform
		return s.everyStart(), nil
	}
	return s.invariantStarts(), nil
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

// slotCount returns the number of states of process j.
func (s *space) slotCount(j int) *big.Int {
	count := big.NewInt(1)
	for _, v := range s.System.Vars {
		if count.Mul(count, big.NewInt(v.Domain(j).Size())).BitLen() > maxCountBits {
			break
		}
	}
	return count
}

// runCount returns the number of states of count processes together, going right from the first.
func (s *space) runCount(first, count int) *big.Int {
	if count == 1 {
		return s.slotCount(s.System.Neighbour(0, first))
	}
	half := s.runCount(first, count/2)
	if half.BitLen() > maxCountBits {
		return half
	}
	return half.Mul(half, s.runCount(first+count/2, count-count/2))
}

// eachSlot gives process j each of its states in k, the present one first, until
// visit returns false. If it never does, k ends as it began.
func (s *space) eachSlot(k key, j int, visit func() bool) bool { return s.eachValue(k, j, 0, visit) }

// eachValue is eachSlot for the variables from v on.
func (s *space) eachValue(k key, j, v int, visit func() bool) bool {
	if v == len(s.fields) {
		return visit()
	}
	at, size := j*s.slot+s.fields[v].shift, uint64(s.System.Vars[v].Domain(j).Size())
	i := get(k, at, s.fields[v].width)
	for range size {
		if !s.eachValue(k, j, v+1, visit) {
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

func (s *space) everyStart() starts {
	return starts{s.runCount(0, s.n), func(yield func(key, *big.Rat) bool) {
		k := s.encode(s.System.Zero())
		s.eachRun(k, 0, s.n, func() bool { return yield(k, nil) })
	}}
}
