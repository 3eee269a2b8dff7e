package onthefly

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/memory"
)

// Only one worker at a time may hold more than sharedEdges, so that a large component is solved once.
const (
	sharedEdges = 1 << 16
	// The memory that a state and an edge of a component take, in the search and in package markov.
	memberBytes, edgeBytes = 250, 64
)

var errLarge = errors.New("the search has grown large")

// componentSearch is Tarjan's algorithm. It holds only the states that are not yet placed in a component.
type componentSearch struct {
	open   []member
	places map[uint32]int32 // in open, by number
	edges  []Edge           // the rows of open
	calls  []call
	fits   int // the edges for which memory is known to suffice
}

type member struct {
	State
	first, end int // of its row
}

type call struct {
	place, low int32
	edge       int
}

// solveComponents solves some states, one after another.
func (w *worker) solveComponents(states []State) error {
	for _, state := range states {
		err := w.searchFrom(state, min(sharedEdges, w.limits.Edges))
		if errors.Is(err, errLarge) {
			w.large.Lock()
			err = w.searchFrom(state, w.limits.Edges)
			w.search = componentSearch{}
			w.large.Unlock()
		}
		if errors.Is(err, errLarge) {
			return limit.Passed("transitions in one strongly connected component", w.limits.Edges)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// searchFrom solves a state, unless that means holding more than so many edges.
func (w *worker) searchFrom(root State, mostEdges int64) error {
	if w.worst(root.Number) >= Settled {
		return nil
	}
	s := &w.search
	if s.places == nil || len(s.places) > 0 {
		*s = componentSearch{places: map[uint32]int32{}, fits: sharedEdges}
	}
	err := w.visit(root, mostEdges)
	for err == nil && len(s.calls) > 0 {
		top := &s.calls[len(s.calls)-1]
		end := s.open[top.place].end
		for ; top.edge < end; top.edge++ {
			if to := s.edges[top.edge].To; w.worst(to) < Settled {
				place, open := s.places[to]
				if !open {
					break
				}
				top.low = min(top.low, place)
			}
		}
		if top.edge < end {
			err = w.visit(s.edges[top.edge].target(), mostEdges)
			continue
		}
		if s.calls = s.calls[:len(s.calls)-1]; top.low < top.place {
			caller := &s.calls[len(s.calls)-1]
			caller.low = min(caller.low, top.low)
			continue
		}
		members, first := s.open[top.place:], s.open[top.place].first
		if err = w.solveComponent(members); err == nil {
			for _, m := range members {
				delete(s.places, m.Number)
			}
			s.open, s.edges = s.open[:top.place], s.edges[:first]
		}
	}
	return err
}

// visit makes a state's row, and opens it unless it is settled.
func (w *worker) visit(state State, mostEdges int64) (err error) {
	s := &w.search
	first, place, settled := len(s.edges), int32(len(s.open)), false
	if s.edges, settled, err = w.Row(s.edges, state); settled || err != nil {
		if s.edges = s.edges[:first]; err == nil {
			w.set(state.Number, cell{worst: uint32(Settled)})
		}
		return err
	}
	s.places[state.Number] = place
	s.open, s.calls = append(s.open, member{state, first, len(s.edges)}), append(s.calls, call{place, place, first})
	if int64(len(s.edges)) > mostEdges {
		return errLarge
	} else if len(s.edges) > s.fits {
		s.fits = len(s.edges) + len(s.edges)/8
		return memory.Check(w.bytes + uint64(len(s.open))*memberBytes + uint64(len(s.edges))*edgeBytes)
	}
	return w.ctx.Err()
}

// solveComponent solves a component whose exits lead to solved states.
//
// A worker claims all members before it writes the figures of any. So one that takes
// some of them as solved, and the rest for a smaller component, finds those taken.
func (w *worker) solveComponent(members []member) error {
	if w.count(len(members)); len(members) == 1 {
		return w.solveAlone(members[0].Number, w.search.edges[members[0].first:members[0].end])
	}
	if w.cyclic.Store(true); w.taken(members[0].Number) {
		return nil
	}
	// The figures must not depend on where the search came in.
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.Number, b.Number) })
	cells, err := w.componentCells(members)
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.worst(members[0].Number) != unsolved {
		return nil
	} else if err != nil {
		return err
	}
	for _, m := range members {
		w.setWorst(m.Number, claimed)
	}
	for i, m := range members {
		w.set(m.Number, cells[i])
	}
	return nil
}

// component holds the rows of a component, each with the steps inside it first. Those lead to places among the members.
type component struct {
	inner, exits [][]Edge
}

// componentCells works out the figures of a component's members.
func (w *worker) componentCells(members []member) ([]cell, error) {
	s := &w.search
	for i, m := range members {
		s.places[m.Number] = ^int32(i)
	}
	var l longest
	c := component{make([][]Edge, len(members)), make([][]Edge, len(members))}
	for i, m := range members {
		row, inner := s.edges[m.first:m.end], 0
		for k, e := range row {
			if place := s.places[e.To]; place < 0 {
				l.loop(e.Cost)
				e.To = uint32(^place)
				row[k], row[inner] = row[inner], e
				inner++
			} else {
				l.exit(e.Cost, w.worst(e.To))
			}
		}
		c.inner[i], c.exits[i] = row[:inner], row[inner:]
	}
	worst, err := l.worst()
	cells := slices.Repeat([]cell{doomed(worst)}, len(members))
	if err != nil || worst == Trapped || w.cells == nil {
		return cells, err
	}
	return cells, w.componentMoments(c, cells)
}

// componentMoments solves a component as a chain of its own, in which all exits lead to one settled state.
func (w *worker) componentMoments(c component, cells []cell) error {
	const nobody = math.MaxUint32
	size := len(cells)
	chain := markov.Chain{Rows: make([][]markov.Edge, size+1), Settled: make([]bool, size+1), Start: []float64{1}}
	chain.Settled[size] = true
	exits, past, terms := make([]sums, size), sums{}, 0
	for i := range cells {
		exits[i] = w.sum(nobody, c.exits[i])
		past.mean, past.bound = past.mean+exits[i].mean, max(past.bound, exits[i].bound)
		terms = max(terms, len(c.inner[i])+len(c.exits[i]))
		if chain.Rows[i] = joined(c.inner[i]); len(c.exits[i]) > 0 {
			chain.Rows[i] = append(chain.Rows[i], markov.Edge{To: uint32(size), Chance: exits[i].leave})
		}
	}
	chain.Slack = sumError(terms, w.Slack())
	solver, err := markov.NewSolver(w.ctx, &chain, markov.Limits{Workers: 1, Work: w.limits.Work, Numbers: spareNumbers})
	if err != nil {
		return err
	}
	// total returns the expected sum of a reward for each step inside and of what comes after the exit.
	own := 0.0
	total := func(after func(*sums) float64, reward func(markov.Edge) float64) []float64 {
		x, bound := make([]float64, size+1), 0.0
		for i := range exits {
			x[i] = after(&exits[i]) + markov.Expect(chain.Rows[i], reward)
		}
		if err == nil {
			bound, _, err = solver.Totals(w.ctx, x)
		}
		own = max(own, bound+2*sumError(terms, chain.Slack))
		return x
	}
	var means, squares []float64
	if math.IsInf(past.mean, 1) {
		squares = total(func(s *sums) float64 { return s.never }, func(markov.Edge) float64 { return 0 })
	} else {
		means = total(func(s *sums) float64 { return s.mean }, func(e markov.Edge) float64 { return float64(e.Cost) })
		squares = total(func(s *sums) float64 { return s.square },
			func(e markov.Edge) float64 { return float64(e.Cost) * (float64(e.Cost) + 2*means[e.To]) })
	}
	for i := range cells {
		if cells[i].square, cells[i].bound = squares[i], roundUp(float64(past.bound)+own); means != nil {
			cells[i].mean = means[i]
		}
	}
	return err
}

// spareNumbers is the memory that elimination may use in one component, in units of one edge.
const spareNumbers = 1 << 25

// joined returns a row with one edge for each target and cost, and room for one more.
func joined(steps []Edge) []markov.Edge {
	order := func(a, b Edge) int { return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Cost, b.Cost)) }
	slices.SortFunc(steps, order)
	count := 0
	for first, end := 0, 0; first < len(steps); first, count = end, count+1 {
		for end < len(steps) && order(steps[first], steps[end]) == 0 {
			end++
		}
		steps[first].Chance = mass(steps[first:end])
		steps[count] = steps[first]
	}
	row := make([]markov.Edge, count, count+1)
	for i, e := range steps[:count] {
		row[i] = markov.Edge{To: e.To, Cost: e.Cost, Chance: e.Chance}
	}
	return row
}

// mass adds up chances pairwise.
func mass(steps []Edge) float64 {
	if half := len(steps) / 2; half > 0 {
		return mass(steps[:half]) + mass(steps[half:])
	}
	return steps[0].Chance
}
