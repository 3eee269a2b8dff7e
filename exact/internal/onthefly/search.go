package onthefly

import (
	"context"
	"slices"
)

// A worker makes the rows of a batch of states before it reads the table, so that the processor waits for many
// reads at once. The successors that are not solved form the next batches.
const (
	batchStates = 64
	batchEdges  = 1 << 10
	// Batches do not notice loops. Past these bounds, a worker looks for components.
	maxDepth = 256
	maxHeld  = 1 << 18 // edges
)

// worker solves states. It belongs to one goroutine.
type worker struct {
	*Solution
	Reader
	ctx     context.Context
	batches []*batch // by depth
	held    int
	recent  [1 << 10]uint64 // by hash: a stamp and a state's number, so that a batch seldom holds a state twice
	stamp   uint64
	careful bool // it uses no batches
	search  componentSearch

	unreported int // states solved
	starts     []State
	terms      [4][]float64
}

type batch struct {
	states  []State
	ends    []int // of their rows
	edges   []Edge
	seen    []Worst // by edge
	missing []State
}

// solve solves some states, and all that they lead to.
func (w *worker) solve(states []State, depth int) error {
	if depth == len(w.batches) {
		w.batches = append(w.batches, &batch{})
	}
	for b := w.batches[depth]; len(states) > 0; {
		if w.careful || depth == maxDepth || w.held > maxHeld || w.cyclic.Load() {
			return w.solveComponents(states)
		}
		taken, err := w.fill(b, states)
		if err != nil {
			return err
		}
		states = states[taken:]
		w.held += len(b.edges)
		err = w.solveSuccessors(b, depth)
		if w.held -= len(b.edges); err != nil {
			return err
		}
		w.count(len(b.states))
		first := 0
		for i, end := range b.ends {
			if state, row := b.states[i].Number, b.edges[first:end]; w.cells != nil || !w.setBounded(state, row) {
				if err := w.solveAlone(state, row); err != nil {
					return err
				}
			}
			first = end
		}
	}
	return nil
}

// fill makes a batch of the first states that are not solved, and returns how many it has looked at.
func (w *worker) fill(b *batch, states []State) (taken int, err error) {
	b.states, b.ends, b.edges = b.states[:0], b.ends[:0], b.edges[:0]
	for ; taken < len(states) && len(b.states) < batchStates && len(b.edges) < batchEdges; taken++ {
		state, settled := states[taken], false
		if w.worst(state.Number) >= Settled {
			continue
		} else if b.edges, settled, err = w.Row(b.edges, state); err != nil {
			return 0, err
		}
		if settled {
			w.set(state.Number, cell{worst: uint32(Settled)})
		} else {
			b.states, b.ends = append(b.states, state), append(b.ends, len(b.edges))
		}
	}
	if len(b.edges) > batchEdges/4 {
		err = w.ctx.Err()
	}
	return taken, err
}

func (w *worker) solveSuccessors(b *batch, depth int) error {
	edges := b.edges
	b.seen = slices.Grow(b.seen[:0], len(edges))[:len(edges)]
	seen := b.seen
	for i := range edges {
		seen[i] = w.worst(edges[i].To)
	}
	b.missing = b.missing[:0]
	if w.stamp += 1 << 32; w.stamp == 0 {
		w.stamp, w.recent = 1<<32, [len(w.recent)]uint64{}
	}
	row := 0
	for i, worst := range seen {
		if worst >= Settled {
			continue
		}
		for b.ends[row] <= i {
			row++
		}
		e := &edges[i]
		if last := &w.recent[e.To*0x9e3779b1>>22]; *last != w.stamp|uint64(e.To) && e.To != b.states[row].Number {
			*last, b.missing = w.stamp|uint64(e.To), append(b.missing, e.target())
		}
	}
	if len(b.missing) == 0 {
		return nil
	}
	return w.solve(b.missing, depth+1)
}

// solveAlone solves a state that is not settled, and all of whose other successors are solved.
func (w *worker) solveAlone(state uint32, row []Edge) error {
	if w.taken(state) {
		return nil
	}
	var l longest
	for i := range row {
		if e := &row[i]; e.To == state {
			l.loop(e.Cost)
		} else {
			l.exit(e.Cost, w.worst(e.To))
		}
	}
	worst, err := l.worst()
	switch {
	case err != nil:
		return err
	case len(row) == 0:
		w.set(state, doomed(Deadlocked))
	case worst == Trapped:
		w.set(state, doomed(Trapped))
	case w.cells == nil:
		w.setWorst(state, worst)
	default:
		c := w.moments(state, row, w.Slack())
		c.worst = uint32(worst)
		w.set(state, c)
	}
	return nil
}

// taken reports whether a state is solved, after waiting for a worker that has claimed it.
func (w *worker) taken(state uint32) bool {
	worst := w.worst(state)
	if worst == claimed {
		w.writing.Lock()
		defer w.writing.Unlock()
	}
	return worst != unsolved
}
