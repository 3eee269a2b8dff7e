package search

import (
	"math"
	"math/rand/v2"
	"slices"
)

// policy is a daemon that ranks the possible firings by a sum of weights, and takes the highest.
// It is immutable, so that changed copies can share its tables.
type policy struct {
	byRule     []float64
	byProcess  []float64
	byDistance []float64 // by how far the process is to the right of the last one that moved
	// byPattern and byGain weigh what a firing does to the privileges. Without byPattern the policy does not look ahead.
	byPattern []float64
	byGain    float64
	byAge     float64 // times the steps since the process last moved, over n
	byPending float64 // if the present round waits for the process
	// Where several may move, those within margin of the highest do.
	margin float64
	taste  []taste // by rule
	seed   uint64  // of the draws that are left to chance
}

// taste is how a policy decides a rule's draws.
type taste uint8

const (
	lowest taste = iota
	highest
	haphazard
	foreseen // the best of a few
	tastes
)

const patterns = 64

// newPolicy returns a random policy for n processes.
func newPolicy(n, rules int, random *rand.Rand) *policy {
	p := &policy{
		byRule: make([]float64, rules), byProcess: slope(n, random), byDistance: distances(n, random),
		byAge: weight(random), byPending: weight(random), margin: margin(random),
		taste: make([]taste, rules), seed: random.Uint64(),
	}
	for rule := range rules {
		p.byRule[rule], p.taste[rule] = weight(random), taste(random.IntN(int(tastes)))
	}
	if random.IntN(2) == 0 {
		p.byPattern, p.byGain = make([]float64, patterns), math.Abs(weight(random))*4
	}
	return p
}

// weight is 0 half the time, and else spread over several scales, so that one term can outrank the others.
func weight(random *rand.Rand) float64 {
	if random.IntN(2) == 0 {
		return 0
	}
	return nudge(random)
}

func nudge(random *rand.Rand) float64 { return math.Ldexp(2*random.Float64()-1, random.IntN(8)-4) }

func margin(random *rand.Rand) float64 {
	return [...]float64{0, math.Inf(1), math.Abs(nudge(random))}[random.IntN(3)]
}

// slope returns weights that rise or fall along the processes.
func slope(n int, random *rand.Rand) []float64 {
	table, rise := make([]float64, n), weight(random)
	for j := range table {
		table[j] = float64(rise*float64(j)) / float64(n)
	}
	return table
}

// distances returns weights that favour the next process to the left or right of the last mover, or the nearest or farthest.
func distances(n int, random *rand.Rand) []float64 {
	table := slope(n, random)
	if random.IntN(3) == 0 {
		for d := n/2 + 1; d < n; d++ {
			table[d] = table[n-d]
		}
	}
	if random.IntN(2) == 0 { // the last mover itself comes after all others, or before
		table[0] = table[n-1] + table[1]
	}
	return table
}

// mutated returns a copy with one thing changed. seen lists some patterns that the policy has met.
func (p policy) mutated(seen []uint8, random *rand.Rand) *policy {
	n := len(p.byProcess)
	nudged := func(table []float64, i int) []float64 {
		table = slices.Clone(table)
		table[i] += nudge(random)
		return table
	}
	switch kind := random.IntN(16); {
	case kind < 2:
		p.byRule = nudged(p.byRule, random.IntN(len(p.byRule)))
	case kind == 2:
		p.byProcess = slope(n, random)
	case kind == 3:
		p.byProcess = nudged(p.byProcess, random.IntN(n))
	case kind == 4:
		p.byDistance = distances(n, random)
	case kind == 5:
		p.byDistance = nudged(p.byDistance, (random.IntN(5)-2+2*n)%n)
	case kind == 6:
		p.byAge, p.byPending = weight(random), weight(random)
	case kind == 7:
		p.margin = margin(random)
	case kind == 8:
		p.taste, p.seed = slices.Clone(p.taste), random.Uint64()
		p.taste[random.IntN(len(p.taste))] = taste(random.IntN(int(tastes)))
	case p.byPattern == nil:
		p.byPattern, p.byGain = make([]float64, patterns), math.Abs(nudge(random))
	case kind == 9:
		p.byPattern = nil
	case kind == 10 || len(seen) == 0:
		p.byGain += nudge(random)
	default:
		p.byPattern = nudged(p.byPattern, int(seen[random.IntN(len(seen))]))
	}
	return &p
}
