package space

import (
	"math"
	"math/big"

	"example.org/settle/sim/network"
)

// stepLister lists the steps that the daemon can take from a state. It belongs to one goroutine.
type stepLister struct {
	*behaviours
	canonizer *canonizer
	rows      rowBuilder
	local     localDaemon
	shares    map[int][]share // of the distributed daemon with a chance of its own, by the number of movers

	// What load found.
	from       key
	behaviour  []*behaviour // by process
	privileged []int        // rising
	twins      []twin       // by process, or nil where none are looked for
	settled    bool
	random     int // the privileged processes with several outcomes

	// The step that is being visited.
	to        key
	picks     []pick
	chance    float64
	cost      uint32
	roundings int // behind the daemon's part of the chance, beyond the first

	// Under Options.Adversary: the action of that step, and a number that differs for each action.
	options []option
	action  uint64

	visit          func() bool
	movers, sorted []int // those whom the daemon may choose
	newRound       bool
	written        key // from, with the changes of the picks so far
	totals         []int64
}

// pick is a process that fires, and what comes of it.
type pick struct {
	process int
	*outcome
}

func (s *space) newStepLister() *stepLister {
	return &stepLister{
		behaviours: s.newBehaviours(), canonizer: s.newCanonizer(), behaviour: make([]*behaviour, s.n),
		to: make(key, s.words), written: make(key, s.words),
		totals: make([]int64, len(s.terms)),
	}
}

// load makes k, which must not change meanwhile, the state that steps start from.
func (s *stepLister) load(k key) {
	s.from, s.privileged, s.random = k, s.privileged[:0], 0
	s.look(k)
	clear(s.totals)
	for j := range s.behaviour {
		l := s.at(j)
		s.behaviour[j] = l
		for t, term := range l.terms {
			s.totals[t] += term
		}
		if l.privileged {
			s.privileged = append(s.privileged, j)
		}
		if len(l.outcomes) > 1 {
			s.random++
		}
	}
	s.settled = s.evaluator.Holds(s.System.Legitimate, s.totals)

	s.movers = s.privileged
	switch {
	case s.settled && !s.AnyRule, !s.settled && s.Inside != nil:
		s.movers = nil
	case s.Daemon == network.RoundRobin && len(s.movers) > 0:
		turn, first := s.turnOf(k), 0
		for first < len(s.movers) && s.movers[first] < turn {
			first++
		}
		s.movers = s.movers[first%len(s.movers):][:1]
	}
	s.findTwins()
}

func (s *space) turnOf(k key) (j int) {
	for !s.marked(k, j, s.turn) {
		j++
	}
	return j
}

// fanOut returns the number of steps, or the error that one of them runs into.
func (s *stepLister) fanOut() (float64, error) {
	sum, product, subsets := 0.0, 1.0, 1.0
	for _, j := range s.movers {
		if s.behaviour[j].err != nil {
			return 0, s.evaluate(j).err // the remembered error may name another process
		}
		outcomes := float64(len(s.behaviour[j].outcomes))
		sum, product = sum+outcomes, product*outcomes
		if s.twins == nil || s.twins[j].count == 0 {
			subsets *= outcomes + 1
		} else if s.twins[j].rank == 0 {
			subsets *= float64(s.twins[j].count + 1)
		}
	}
	switch {
	case s.Daemon == network.Synchronous && sum > 0:
		return product, nil
	case s.Daemon == network.Distributed:
		return subsets - 1, nil
	case s.Daemon == network.LocallyCentral:
		return s.localFanOut()
	}
	return sum, nil
}

// choices is the number of equally likely choices that the daemon has.
func (s *stepLister) choices() float64 {
	switch s.Daemon {
	case network.Central:
		return float64(len(s.movers))
	case network.Distributed:
		return math.Ldexp(1, len(s.movers)) - 1
	}
	return 1
}

// keepsInvariant reports whether the loaded state does.
func (s *stepLister) keepsInvariant() bool {
	return s.evaluator.Holds(s.System.Invariant, s.totals[len(s.legitimate):])
}

// each calls visit for every step, always in the same order, until it returns false.
func (s *stepLister) each(visit func() bool) {
	s.visit, s.picks = visit, s.picks[:0]
	copy(s.written, s.from)
	s.newRound = s.pending != noMark
	for _, j := range s.privileged { // only they can be pending
		s.newRound = s.newRound && !s.marked(s.from, j, s.pending)
	}
	chance := 1 / s.choices()
	switch s.Daemon {
	case network.Central, network.RoundRobin:
		for i := range s.movers {
			if !s.combine(s.movers[i:i+1], chance) {
				return
			}
		}
	case network.Distributed:
		if s.roundings = 0; s.Chance != nil {
			chance, s.roundings = 1, 1 // finish multiplies by the share
		}
		if s.twins != nil {
			s.roundings += 2*len(s.movers) + 1
		}
		s.combine(s.movers, chance)
	case network.LocallyCentral:
		s.eachLocal()
	case network.Synchronous:
		// Those with one outcome go first, so that they are applied only once.
		s.sorted = s.sorted[:0]
		for _, random := range []bool{false, true} {
			for _, j := range s.movers {
				if random == (len(s.behaviour[j].outcomes) > 1) {
					s.sorted = append(s.sorted, j)
				}
			}
		}
		s.combine(s.sorted, chance)
	}
}

// combine calls visit for every way to add firings of the given processes to the picks.
func (s *stepLister) combine(processes []int, chance float64) bool {
	if s.Adversary {
		return s.eachAction(processes)
	}
	if len(processes) == 0 {
		return len(s.picks) == 0 || s.finish(chance)
	}
	j, rest := processes[0], processes[1:]
	more := s.Daemon != network.Distributed || s.combine(rest, chance)
	if s.twins != nil {
		factor := s.twinChoices(j)
		if chance *= factor; factor == 0 {
			return more
		}
	}
	for i, outcomes := 0, s.behaviour[j].outcomes; more && i < len(outcomes); i++ {
		o := &outcomes[i]
		s.apply(s.written, j, o)
		s.picks = append(s.picks, pick{j, o})
		more = s.combine(rest, chance*o.chance)
		s.picks = s.picks[:len(s.picks)-1]
		s.apply(s.written, j, o)
	}
	return more
}

// finish moves the marks, works out the step's cost and calls visit.
func (s *stepLister) finish(chance float64) bool {
	copy(s.to, s.written)
	s.chance, s.cost = chance, 0
	if s.Chance != nil && s.Daemon == network.Distributed {
		s.chance *= s.distributedShare().rounded
	}
	if s.turn != noMark {
		flip(s.to, s.turnOf(s.from)*s.slot+s.turn, 1)
		flip(s.to, s.System.Neighbour(s.picks[0].process, 1)*s.slot+s.turn, 1)
	}
	switch s.Measure {
	case network.Moves:
		for _, p := range s.picks {
			s.cost += uint32(min(len(p.changes), 1))
		}
	case network.Rounds:
		s.markPending()
	case network.Steps, "":
		s.cost = 1
	default:
		for _, p := range s.picks {
			s.cost += p.cost
		}
	}
	return s.visit()
}

// markPending begins a round if none is under way, and strikes off the processes that fired or lost their privilege.
func (s *stepLister) markPending() {
	if s.newRound {
		s.cost = 1
	}
	s.look(s.to)
	picks := s.picks // rising, as the daemon is not synchronous
	for _, j := range s.privileged {
		fired := len(picks) > 0 && picks[0].process == j
		if fired {
			picks = picks[1:]
		}
		was := s.marked(s.from, j, s.pending)
		if is := (was || s.newRound) && !fired && s.at(j).privileged; is != was {
			flip(s.to, j*s.slot+s.pending, 1)
		}
	}
}

// exactChance returns the chance of the step that is being visited.
func (s *stepLister) exactChance() (num, den *big.Int) {
	num, den = big.NewInt(1), big.NewInt(1)
	if s.Daemon == network.Distributed {
		den.Sub(den.Lsh(den, uint(len(s.movers))), num)
	} else {
		den.SetInt64(int64(s.choices()))
	}
	if chosen := s.unequalChoice(); chosen != nil {
		num.Set(chosen.Num())
		den.Set(chosen.Denom())
	}
	for _, p := range s.picks {
		if s.twins != nil && s.twins[p.process].count > 0 {
			t := s.twins[p.process]
			num.Mul(num, big.NewInt(int64(t.count-t.rank)))
			den.Mul(den, big.NewInt(int64(t.rank+1)))
		}
		if !p.exact.IsInt() {
			num.Mul(num, p.exact.Num())
			den.Mul(den, p.exact.Denom())
		}
	}
	return num, den
}
