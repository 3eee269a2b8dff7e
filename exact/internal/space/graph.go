package space

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/mdp"
	"example.org/settle/exact/internal/memory"
	"example.org/settle/exact/internal/parallel"
	"example.org/settle/sim/input"
	"example.org/settle/sim/network"
)

// Graph is all the states that a setup can reach. States are numbered in an order
// that does not depend on the workers, the starts first. It is not safe for concurrent use.
type Graph struct {
	markov.Chain
	// Listed is the number of starts that were listed, before those of one state were joined.
	Listed int64

	*space
	starts      starts
	weight      *big.Rat // of all the starts
	joined      []uint32 // for each start that may be one of very many, how many were joined in it
	states      *keyset
	origins     []uint64 // for each start, the key of one configuration that it stands for
	stepListers []*stepLister

	actions     mdp.Actions // under Options.Adversary
	fanOuts     []uint32    // by state, for those checked so far
	transitions int64       // their sum
	privileges  int         // at the start, under SamePrivileges
	scouted     bool
	expanded    int    // the states whose rows have been built
	edges       uint64 // in Rows

	unstored *Unstored // numbers the states instead, in a graph that is only walked
}

// Explore builds the graph of a setup.
func Explore(ctx context.Context, setup network.Setup, opts Options) (*Graph, error) {
	s, starts, err := prepare(setup, opts)
	if err != nil {
		return nil, err
	}
	return s.explore(ctx, starts)
}

// prepare returns the space of a setup with its symmetries, and its starts, unless those are too many.
func prepare(setup network.Setup, opts Options) (*space, starts, error) {
	s := newSpace(setup, opts)
	s.findSymmetries()
	starts, err := s.starts()
	if err != nil {
		return nil, starts, err
	}
	if least := s.fewestStates(starts); least.Cmp(big.NewInt(s.stateLimit)) > 0 {
		return nil, starts, s.tooManyStates(least)
	}
	return s, starts, nil
}

// checkMemory refuses so many states and stored edges if they cannot fit.
func (s *space) checkMemory(states, edges uint64) error {
	const stateBytes, edgeBytes = 150, 16 // at least, with what the solver needs
	return memory.Check(states*(cmp.Or(s.rowlessBytes, stateBytes)+8*uint64(s.words)) + edges*edgeBytes)
}

func (s *space) explore(ctx context.Context, starts starts) (*Graph, error) {
	if s.unconditional() { // else many of the starts may only be tried
		if err := s.checkMemory(s.fewestStates(starts).Uint64(), 0); err != nil {
			return nil, err
		}
	}
	g := &Graph{space: s, starts: starts, scouted: s.Inside != nil, states: s.newStateSet(starts.count),
		stepListers: make([]*stepLister, s.Workers)}
	if err := g.addStarts(ctx); err != nil {
		return nil, err
	}
	for g.expanded < g.states.count {
		if err := g.scoutOnce(ctx); err != nil {
			return nil, err
		}
		if err := g.expand(ctx); err != nil {
			return nil, err
		}
		if err := g.checkNewStates(ctx); err != nil {
			return nil, err
		}
	}
	g.fanOuts = nil
	return g, nil
}

// Symmetries returns the order of the group by which the graph is reduced.
func (g *Graph) Symmetries() *big.Int { return g.groupOrder() }

func (g *Graph) stepLister(worker int) *stepLister {
	if g.stepListers[worker] == nil {
		g.stepListers[worker] = g.newStepLister()
	}
	return g.stepListers[worker]
}

// number returns the number of the state that stands for k, which must be reachable.
func (g *Graph) number(k key) uint32 {
	find := g.states.find
	if g.unstored != nil {
		find = g.unstored.find
	}
	id, _ := find(g.stepLister(0).canonizer.of(k))
	return id
}

// addStarts numbers the starts and adds up their chances, a batch at a time.
func (g *Graph) addStarts(ctx context.Context) (err error) {
	const batch = 1 << 15
	var keys []uint64
	var chances []float64
	type tally struct {
		rounded float64
		starts  int64
	}
	equal := &tally{rounded: 1}
	tallies := map[*big.Rat]*tally{}
	failure := g.starts.each(func(k key, exact *big.Rat) bool {
		if k == nil {
			err = ctx.Err()
			return err == nil
		}
		t := equal
		if exact != nil {
			if t = tallies[exact]; t == nil {
				t = &tally{rounded: newShare(exact).rounded}
				tallies[exact] = t
			}
		}
		t.starts++
		if keys, chances = append(keys, k...), append(chances, t.rounded); g.starts.weighted && t.rounded < minChance {
			err = limit.Passed("leading zeros in the chance of a start", 280)
		} else if len(keys) >= batch {
			err = g.addStartBatch(ctx, keys, chances)
			keys, chances = keys[:0], chances[:0]
		}
		return err == nil
	})
	if err = cmp.Or(err, failure); err == nil {
		err = g.addStartBatch(ctx, keys, chances)
	}
	if err != nil {
		return err
	} else if g.Listed == 0 {
		return g.noStart()
	}
	g.weight = big.NewRat(equal.starts, 1)
	for exact, t := range tallies {
		g.weight.Add(g.weight, new(big.Rat).Mul(exact, big.NewRat(t.starts, 1)))
	}
	total := newShare(g.weight).rounded
	for state := range g.Start {
		g.Start[state] /= total
	}
	switch {
	case len(tallies) == 0:
		g.Slack = markov.Unit
	case g.joined != nil:
		g.Slack = float64(slices.Max(g.joined)+2) * markov.Unit
	default:
		order, _ := g.groupOrder().Float64()
		g.Slack = min(order, float64(g.Listed)) * markov.Unit
	}
	return nil
}

func (g *Graph) noStart() error {
	text := "no configuration keeps the invariant"
	if g.Setup.Start == nil && g.Drawn != nil {
		text = "no configuration meets " + g.Drawn.System.InvariantName
	}
	return &input.Error{File: g.System.File, Err: errors.New(text)}
}

// addStartBatch finds the canonical forms of some starts in parallel, and then numbers them in order.
func (g *Graph) addStartBatch(ctx context.Context, keys []uint64, chances []float64) error {
	least, ids, known := make([]uint64, len(keys)), make([]uint32, len(chances)), make([]bool, len(chances))
	at := func(keys []uint64, i int) key { return keys[i*g.words:][:g.words] }
	err := parallel.Ranges(ctx, g.Workers, len(chances), 1024, func(worker, lo, hi int) error {
		canonizer := g.stepLister(worker).canonizer
		for i := lo; i < hi; i++ {
			copy(at(least, i), canonizer.of(at(keys, i)))
			ids[i], known[i] = g.states.find(at(least, i))
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, chance := range chances {
		id, added := ids[i], false
		if !known[i] {
			id, added = g.states.add(at(least, i))
		}
		if added {
			g.Start, g.origins = append(g.Start, 0), append(g.origins, at(keys, i)...)
		}
		g.Start[id] += chance
		if g.starts.weighted || g.group.renamings != nil {
			if added {
				g.joined = append(g.joined, 0)
			}
			g.joined[id]++
		}
	}
	g.Listed += int64(len(chances))
	return g.checkNewStates(ctx)
}

// checkNewStates counts the steps from the states found since its last call, and tests the invariant on them. So a
// graph past the limits is refused before its transitions are built.
func (g *Graph) checkNewStates(ctx context.Context) error {
	if int64(g.states.count) > g.stateLimit {
		return g.tooManyStates(nil)
	} else if err := g.checkMemory(uint64(g.states.count), g.edges); err != nil {
		return err
	}
	if err := g.scoutOnce(ctx); err != nil {
		return err
	}
	first, count := len(g.fanOuts), g.states.count-len(g.fanOuts)
	g.fanOuts = slices.Grow(g.fanOuts, count)[:first+count]
	g.Settled = slices.Grow(g.Settled, count)[:first+count]
	if g.SamePrivileges && first == 0 {
		g.privileges = g.privilegesAtStart()
	}
	err := parallel.Ranges(ctx, g.Workers, count, 128, func(worker, lo, hi int) error {
		s := g.stepLister(worker)
		for state := first + lo; state < first+hi && ctx.Err() == nil; state++ {
			s.load(g.states.key(uint32(state)))
			if !s.keepsInvariant() {
				return invariantError(state)
			}
			if g.SamePrivileges && len(s.privileged) != g.privileges {
				return ErrPrivilegesVary
			}
			fanOut, err := s.fanOut()
			if most := min(g.MaxTransitions, math.MaxInt32); err == nil && fanOut > float64(most) {
				err = limit.Estimate("transitions", min(fanOut, math.MaxFloat64), most)
			}
			if err != nil {
				return err
			}
			g.fanOuts[state], g.Settled[state] = uint32(fanOut), s.settled
		}
		return nil
	})
	if state, ok := errors.AsType[invariantError](err); ok {
		return g.breach(uint32(state))
	} else if err != nil {
		return err
	}
	for _, fanOut := range g.fanOuts[first:] {
		g.transitions += int64(fanOut)
	}
	return limit.Check("transitions", big.NewInt(g.transitions), g.MaxTransitions)
}
