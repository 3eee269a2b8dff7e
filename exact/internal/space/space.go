// Package space explores the configurations of a protocol, as a graph of
// compact states reduced by symmetry, and turns paths in it back into runs.
package space

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/sim/network"
)

// Options say how a space is explored.
type Options struct {
	// AnyRule lets a process fire any rule whose guard holds, and follows the
	// steps out of legitimate configurations too. The chances then mean nothing.
	AnyRule bool
	// Adversary lets the daemon choose the movers and any enabled rule of each. A row then
	// holds one action after another, and the chances are those of the draws alone.
	Adversary bool
	// Inside, if not nil, lists the legitimate configurations. They are then the starts, and no step is taken from any other.
	Inside *Subset
	// Unreduced turns the reduction by symmetry off.
	Unreduced bool
	// SamePrivileges stops at a state in which more or fewer processes are privileged than at the start.
	SamePrivileges bool

	Workers                   int
	MaxStates, MaxTransitions int64
}

// A key is a state: a string of bits in which each process has a slot. A slot
// holds the index of each variable's value in its domain, and then the marks
// that the daemon and the measure need, so that a symmetry moves them along.
type key = []uint64

type field struct{ shift, width int }

// space is a setup with the layout of its keys. It is immutable once built.
type space struct {
	network.Setup
	Options
	n      int
	fields []field // by variable
	values int     // the bits of all fields
	// The marks' places in a slot, or noMark. The round-robin daemon's search starts
	// at the turn; a pending process has yet to fire or lose its privilege in this round.
	turn, pending int
	slot, words   int // the bits of a slot, and the words of a key

	stateLimit            int64            // MaxStates, lowered for long states
	legitimate, invariant []network.NodeID // the terms whose totals each condition reads
	terms                 []network.NodeID // of legitimate, of invariant, and of the observable
	rowlessBytes          uint64           // if above 0, a graph keeps no rows, and a state takes this much beside its key
	window                window
	group                 group
}

const noMark = -1

// newSpace lays out the keys, and lowers the limit on states if they are long.
func newSpace(setup network.Setup, opts Options) *space {
	if setup.Daemon == network.Synchronous && setup.Measure == network.Rounds {
		setup.Measure = network.Steps // every step is a round
	}
	if opts.Adversary {
		setup.Chance = nil
	}
	s := &space{Setup: setup, Options: opts, n: setup.System.N, turn: noMark, pending: noMark}
	for _, v := range setup.System.Vars {
		width := 0
		for _, d := range v.Domains {
			width = max(width, bits.Len64(uint64(d.Size()-1)))
		}
		s.fields = append(s.fields, field{s.values, width})
		s.values += width
	}
	s.slot = max(s.values, 1)
	if setup.Daemon == network.RoundRobin {
		s.turn, s.slot = s.slot, s.slot+1
	}
	if setup.Measure == network.Rounds {
		s.pending, s.slot = s.slot, s.slot+1
	}
	s.words = (s.n*s.slot + 63) / 64
	s.legitimate, s.invariant = s.System.Terms(s.System.Legitimate), s.System.Terms(s.System.Invariant)
	s.terms = slices.Concat(s.legitimate, s.invariant, s.System.ObservedTerms())
	s.window = s.newWindow()
	// A state takes about 100 bytes beside its key, and a key twice its size while
	// tables grow. A long one counts as several, for its memory or for its time.
	length := int64(max(s.words, s.n/8, s.linkedEdges()/16, 4))
	s.stateLimit = max(opts.MaxStates*10/(6+length), 1)
	return s
}

// linkedEdges returns the number of edges that the rules or the daemon follow.
func (s *space) linkedEdges() int {
	if !s.window.linked {
		return 0
	}
	return s.System.Graph.Edges()
}

// tooManyStates returns the refusal, with the count if it is known.
func (s *space) tooManyStates(count *big.Int) error {
	err := &limit.Error{What: "states", Count: count, Limit: s.stateLimit}
	if s.stateLimit < s.MaxStates {
		err.Why = fmt.Sprintf("lowered from %d, as these states are long", s.MaxStates)
		if s.group.renamings != nil {
			err.Why += " or their symmetries costly"
		}
	}
	return err
}

// encode returns the state in which a run starts from a configuration.
func (s *space) encode(c network.Config) key {
	k := make(key, s.words)
	for j := range s.n {
		for v, variable := range s.System.Vars {
			flip(k, j*s.slot+s.fields[v].shift, uint64(variable.Domain(j).Index(c[j*len(s.fields)+v])))
		}
	}
	if s.turn != noMark {
		flip(k, s.turn, 1)
	}
	return k
}

// decode writes the values of process j into c.
func (s *space) decode(c network.Config, k key, j int) {
	for v, f := range s.fields {
		c[j*len(s.fields)+v] = s.System.Vars[v].Domain(j).At(int64(get(k, j*s.slot+f.shift, f.width)))
	}
}

func (s *space) config(k key) network.Config {
	c := make(network.Config, s.n*len(s.fields))
	for j := range s.n {
		s.decode(c, k, j)
	}
	return c
}

func (s *space) marked(k key, j, mark int) bool { return get(k, j*s.slot+mark, 1) != 0 }

// get returns width bits of k, at most 64, from the given place on.
func get(k key, at, width int) uint64 {
	if width == 0 {
		return 0
	}
	word, shift := at>>6, uint(at&63)
	x := k[word] >> shift
	if int(shift)+width > 64 {
		x |= k[word+1] << (64 - shift)
	}
	return x & (1<<uint(width) - 1)
}

// flip inverts the bits of k that are set in mask, counting from the given place.
func flip(k key, at int, mask uint64) {
	if mask == 0 {
		return
	}
	word, shift := at>>6, uint(at&63)
	k[word] ^= mask << shift
	if over := mask >> (64 - shift); over != 0 {
		k[word+1] ^= over
	}
}

// doubledKey is a key written twice in a row, so that reading can run past the last process to the first.
type doubledKey []uint64

func (s *space) newDoubledKey() doubledKey { return make(doubledKey, 2*s.words+1) }

func (s *space) double(l doubledKey, k key) {
	clear(l[copy(l, k):])
	for i, word := range k {
		flip(l, s.n*s.slot+64*i, word)
	}
}

// word returns the 64 bits from the given place on.
func (l doubledKey) word(at int) uint64 {
	shift := uint(at & 63)
	return l[at>>6]>>shift | l[at>>6+1]<<1<<(63-shift)
}
