// Package tilt draws configurations uniformly among those that meet a rare condition, by exponential tilting.
//
// A condition reads the state through totals T. A configuration is proposed with a chance in proportion to
// exp(θ·T), where θ makes the totals that the condition asks for typical. If it meets the condition, it is kept with
// a chance in proportion to exp(-θ·T). The two factors cancel, so the law is uniform whatever θ is.
//
// Where each process's terms read that process alone, the processes are proposed independently. Where they read
// neighbours round a ring, the proposal is a Markov chain along it, which a transfer matrix gives.
package tilt

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/settle/sim/network"
)

// The reasons why there is no Sampler.
var (
	ErrUnfit      = errors.New("the condition reads too much to be tilted")
	ErrImpossible = errors.New("no configuration meets the condition")
)

// Sampler draws the variables that a system's invariant reads. It is not safe for concurrent use.
type Sampler struct {
	*tables
	limits []limit
	theta  []float64 // by limit
	layers []layer   // by process

	// Scratch memory of a try.
	states []int
	totals []int64
	counts [][]int // of each state, by table
}

// New returns a sampler for the invariant of s. The free variables are uniform and independent before the
// condition. The varying ones, which include those, may differ between trials. The others are as in c.
func New(s *network.System, c network.Config, free, varying []bool) (*Sampler, error) {
	t, err := tabulate(s, c, free, varying)
	if err != nil {
		return nil, err
	}
	sampler := &Sampler{tables: t, limits: limitsOf(s), states: make([]int, s.N), totals: make([]int64, len(t.terms))}
	if t.width == 1 {
		for range t.all {
			sampler.counts = append(sampler.counts, make([]int, t.size))
		}
	}
	return sampler, sampler.fit()
}

// Cost is about how many random numbers a try takes.
func (s *Sampler) Cost() int {
	if s.counts != nil {
		return 4 * min(s.system.N, len(s.all)*s.size)
	}
	return s.system.N
}

// Try makes one proposal. If that is kept, it writes the variables into c and returns true.
func (s *Sampler) Try(c network.Config, random *rand.Rand) bool {
	if clear(s.totals); s.counts != nil {
		s.proposeCounts(random)
	} else {
		s.proposeChain(random)
	}
	excess := 0.0 // the tilt above its least value where the condition holds
	for i, l := range s.limits {
		excess += s.theta[i] * (float64(l.of(s.totals)) - l.end(s.theta[i]))
	}
	for last, table := range s.closing {
		window := 0
		for j := last - s.width + 1; j <= last; j++ {
			window = window*s.size + s.states[s.system.Neighbour(j, 0)]
		}
		s.add(table.kinds[window], 1)
	}
	if !s.rules.Holds(s.system.Invariant, s.totals) || random.ExpFloat64() < excess {
		return false
	}
	if s.counts != nil {
		s.deal(random)
	}
	for j, state := range s.states {
		s.put(c, j, state)
	}
	return true
}

func (s *Sampler) add(kind int32, times int) {
	for i, term := range s.kinds[kind] {
		s.totals[i] += term * int64(times)
	}
}

// proposeChain draws each process's state, given those before it.
func (s *Sampler) proposeChain(random *rand.Rand) {
	row := 0
	for j, tails := range s.layers {
		s.states[j] = tails[row : row+s.size].draw(random)
		s.add(s.at[j].kinds[row+s.states[j]], 1)
		row = (row + s.states[j]) * s.size % len(tails)
	}
}

// proposeCounts draws how many of the processes of each table take each state, which is all that the totals need.
func (s *Sampler) proposeCounts(random *rand.Rand) {
	for i, table := range s.all {
		counts, tails, left := s.counts[i], s.layers[table.processes[0]], len(table.processes)
		clear(counts)
		for state := 0; left > 0; state++ {
			count := left
			if state+1 < s.size && tails[state+1] > 0 {
				count = binomial(left, 1-tails[state+1]/tails[state], random)
			}
			if counts[state], left = count, left-count; count > 0 {
				s.add(table.kinds[state], count)
			}
		}
	}
}

// binomial halves the trials at their median uniform number, which has a beta law (Knuth, TAOCP 3.4.1 F).
func binomial(trials int, p float64, random *rand.Rand) (count int) {
	for trials > 16 && p > 0 {
		rank := 1 + trials/2
		median := distuv.Beta{Alpha: float64(rank), Beta: float64(trials + 1 - rank), Src: random}.Rand()
		if median >= p {
			trials, p = rank-1, p/median
		} else {
			count, trials, p = count+rank, trials-rank, (p-median)/(1-median)
		}
	}
	for ; trials > 0 && p > 0; trials-- {
		count += int(network.Truth(random.Float64() < p))
	}
	return count
}

// deal hands out the states that were counted, in a random order.
func (s *Sampler) deal(random *rand.Rand) {
	for i, table := range s.all {
		processes, dealt := table.processes, 0
		for state, count := range s.counts[i] {
			for range count {
				other := processes[random.IntN(dealt+1)]
				s.states[processes[dealt]] = s.states[other]
				s.states[other] = state
				dealt++
			}
		}
	}
}

// layer has a row for each state of the processes before one in its window. An entry
// is the weight of that process's taking the entry's state or a higher one.
type layer []float64

// draw returns a state from one row.
func (row layer) draw(random *rand.Rand) int {
	below := random.Float64() * row[0]
	after, _ := slices.BinarySearchFunc(row, below, func(tail, below float64) int {
		return int(1 - 2*network.Truth(tail > below))
	})
	return after - 1
}

// fit chooses θ, one coordinate at a time, to minimize the bound. That makes a try most likely to be kept.
func (s *Sampler) fit() error {
	const sweeps, steepest, precision, smallGain = 30, 40, 1e-4, 1e-3
	for i, l := range s.limits {
		s.limits[i] = s.opened(l)
	}
	s.theta, s.layers = make([]float64, len(s.limits)), make([]layer, s.system.N)
	best, work := s.bound(), 0
	for sweep, before := 0, math.Inf(1); sweep < sweeps && before-best > smallGain && work < 50*maxEntries; sweep++ {
		for i := range s.theta {
			s.theta[i] = minimize(-steepest, steepest, precision, func(theta float64) float64 {
				s.theta[i], work = theta, work+s.used
				return s.bound()
			})
		}
		if before, best = best, s.bound(); len(s.theta) == 1 {
			break
		}
	}
	switch {
	case math.IsInf(best, 1):
		return ErrUnfit
	case best < -0.5: // fewer than one configuration
		return ErrImpossible
	}
	return nil
}

// minimize is a golden-section search of a convex function. Of equal values it prefers the one nearer to 0.
func minimize(lo, hi, precision float64, f func(float64) float64) float64 {
	a, b := hi-(hi-lo)/math.Phi, lo+(hi-lo)/math.Phi
	for fa, fb := f(a), f(b); hi-lo > precision; {
		if fa < fb || fa == fb && a+b > 0 {
			hi, b, fb = b, a, fa
			a = hi - (hi-lo)/math.Phi
			fa = f(a)
		} else {
			lo, a, fa = a, b, fb
			b = lo + (hi-lo)/math.Phi
			fb = f(b)
		}
	}
	return (lo + hi) / 2
}
