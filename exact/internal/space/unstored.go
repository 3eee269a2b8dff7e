package space

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/memory"
	"example.org/settle/exact/internal/onthefly"
	"example.org/settle/exact/internal/parallel"
	"example.org/settle/sim/network"
)

// Unstored is the states of a setup, without their transitions. It numbers them in one of three ways:
//
//   - If every configuration is a start and most ranks are states, a state's number is its rank.
//   - If fewer are, a sieve marks them, and the number counts the marks below.
//   - Otherwise they are found by a search, and their keys are kept.
type Unstored struct {
	*space
	graph   *Graph // with no rows, where the keys are kept
	ranking *ranking
	sieve   []sieveWord
	numbers int
}

// sieveWord marks the states among 32 ranks, and counts those before them.
type sieveWord struct{ marks, before uint32 }

const (
	partSize     = 1 << 14 // ranks or starts
	sparsestRank = 128     // ranks for each state
	maxRow       = 1 << 24 // steps from one state
	listedBytes  = 20      // at least, for a state whose key is kept
)

// FewestStates returns about the least number of states that a setup can have, with no search.
func FewestStates(setup network.Setup, opts Options) (int64, error) {
	s, list, err := prepare(setup, opts)
	if err != nil {
		return 0, err
	}
	return s.fewestStates(list).Int64(), nil
}

// Number numbers the states of a setup. It refuses them unless there is memory for so many more bytes for each.
func Number(ctx context.Context, setup network.Setup, opts Options, bytes uint64) (*Unstored, error) {
	s, list, err := prepare(setup, opts)
	if err != nil {
		return nil, err
	}
	u := &Unstored{space: s}
	if s.Start == nil && s.Drawn == nil {
		u.ranking = s.newRanking()
	}
	states := new(big.Int).Quo(list.count, s.groupOrder()).Uint64()
	if list.orbits {
		states = list.count.Uint64()
	}
	if u.ranking == nil || u.ranking.ranks > max(sparsestRank*states, partSize) {
		s.stateLimit, s.rowlessBytes = min(s.stateLimit, math.MaxInt32), bytes+listedBytes
		if u.graph, err = s.explore(ctx, list); err != nil {
			return nil, err
		}
		u.ranking, u.numbers = nil, u.graph.states.count
		return u, nil
	}
	ranks := u.ranking.ranks
	if err := u.checkSteps(); err != nil {
		return nil, err
	}
	if u.numbers = int(ranks); s.unconditional() && ranks < math.MaxUint32 && (ranks-states)*bytes <= ranks/4+states*bytes/4 {
		return u, nil
	}
	if err := memory.Check(ranks/4 + states*bytes); err != nil {
		return nil, err
	}
	return u, u.sift(ctx)
}

// checkSteps refuses ranked states that have too many steps, going by a sample of the ranks.
func (u *Unstored) checkSteps() error {
	const samples = 256
	s, total := u.newStepLister(), 0.0
	for i := range uint64(samples) {
		rank := mix(i) % u.ranking.ranks
		if s.load(u.ranking.appendKeys(nil, rank, rank+1, u.slot)); s.keepsInvariant() {
			steps, _ := s.fanOut() // an error comes again when the state is solved
			total += steps
		}
	}
	states, _ := new(big.Rat).SetFrac(u.runCount(0, u.n), u.groupOrder()).Float64()
	if steps := total / samples * states; steps > float64(u.MaxTransitions) {
		count, _ := big.NewFloat(steps).Int(nil)
		return &limit.Error{What: "transitions", Count: count, Limit: u.MaxTransitions, Why: "going by a sample"}
	}
	return nil
}

// sift marks the ranks that are canonical and keep the invariant.
func (u *Unstored) sift(ctx context.Context) error {
	sieve, readers := make([]sieveWord, (u.ranking.ranks+31)/32), make([]*reader, u.Workers)
	err := parallel.For(ctx, u.Workers, u.Parts(), func(worker, part int) error {
		if readers[worker] == nil {
			readers[worker] = u.newReader()
		}
		r := readers[worker]
		for i, k := range r.keysOf(part) {
			if rank := part*partSize + i; r.least(k) == k && r.allowed(k) {
				sieve[rank/32].marks |= 1 << (rank % 32)
			}
		}
		return nil
	})
	u.sieve, u.numbers = sieve, 0
	for i := range sieve {
		sieve[i].before = uint32(u.numbers)
		u.numbers += bits.OnesCount32(sieve[i].marks)
	}
	switch {
	case err != nil:
		return err
	case u.numbers == 0:
		return (&Graph{space: u.space}).noStart()
	case int64(u.numbers) > u.stateLimit:
		return u.tooManyStates(big.NewInt(int64(u.numbers)))
	}
	return nil
}

// sifted returns the number of a rank, if it is a state.
func (u *Unstored) sifted(rank uint64) (number uint32, found bool) {
	if u.sieve == nil {
		return uint32(rank), true
	}
	word, bit := u.sieve[rank/32], uint32(1)<<(rank%32)
	return word.before + uint32(bits.OnesCount32(word.marks&(bit-1))), word.marks&bit != 0
}

// find returns the number of a canonical key, unless it breaks the invariant.
func (u *Unstored) find(k key) (number uint32, found bool) {
	if u.graph != nil {
		return u.graph.states.find(k)
	}
	return u.sifted(u.ranking.rank(k[0]))
}

// Numbers is above the number of every state.
func (u *Unstored) Numbers() int { return u.numbers }

// States returns the number of states, given that of the starts among them.
func (u *Unstored) States(starts int64) int64 {
	if u.graph != nil {
		return int64(u.numbers)
	}
	return starts
}

// Parts returns the number of parts in which the starts are listed.
func (u *Unstored) Parts() int {
	if u.graph != nil {
		return (len(u.graph.Start) + partSize - 1) / partSize
	}
	return int((u.ranking.ranks + partSize - 1) / partSize)
}

// Symmetries returns the order of the group by which the states are reduced.
func (u *Unstored) Symmetries() *big.Int { return u.groupOrder() }

// Walk begins a run at a configuration that a start stands for.
func (u *Unstored) Walk(start onthefly.State) *Walk {
	g := &Graph{space: u.space, unstored: u, stepListers: make([]*stepLister, 1)}
	if u.graph != nil {
		return &Walk{graph: g, at: slices.Clone(u.graph.Walk(start.Number).at)}
	}
	return &Walk{graph: g, at: key{start.Key}}
}
