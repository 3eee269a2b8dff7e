package tilt

import (
	"encoding/binary"
	"slices"

	"example.org/settle/sim/network"
)

const (
	maxEntries = 1 << 23 // of all the tables, and of all the layers
	maxTerms   = 16
	noState    = -1 // the kind of a window whose last process cannot take that state
)

// tables lists what each process adds to the totals. A process's state numbers its values of the
// variables drawn. A window numbers the states of all the processes in a row that one process's terms read.
type tables struct {
	system *network.System
	rules  *network.Evaluator
	terms  []network.NodeID
	vars   []int // those drawn
	radix  []int // the most values that each has
	// size counts the states, width the processes in a window, and windows the windows.
	size, width, windows int

	kinds   [][]int64 // the distinct values of the terms
	kindOf  map[string]int32
	all     []*table
	at      []*table // by the window's last process; the terms are 0 where the window closes the ring
	closing []*table // likewise, with the terms of those windows

	spare []layer
	used  int // entries of spare
}

// table is shared by the processes whose terms depend on their windows in the same way.
type table struct {
	kinds     []int32 // by window
	distinct  []int32
	processes []int
}

func tabulate(s *network.System, c network.Config, free, varying []bool) (*tables, error) {
	t := &tables{system: s, rules: s.NewEvaluator(), terms: s.Terms(s.Invariant), size: 1, kindOf: map[string]int32{}}
	reach := s.Reach(t.terms...)
	if reach.Hops > 0 {
		reach.Lo, reach.Hi = -reach.Hops, reach.Hops
	}
	t.width = reach.Hi - reach.Lo + 1
	if len(t.terms) > maxTerms || t.width > s.N || t.width > 1 && !s.Graph.IsRing() || !t.chooseVariables(free, varying) {
		return nil, ErrUnfit
	}
	c, fixed, shared := slices.Clone(c), t.fixedParts(), map[string]*table{}
	var key []byte
	for last := range s.N {
		j := s.Neighbour(last, -reach.Hi)
		key = t.appendKey(key[:0], fixed, c, j, last)
		if shared[string(key)] == nil {
			if (len(t.all)+t.width)*t.windows > maxEntries {
				return nil, ErrUnfit
			}
			t.all = append(t.all, t.newTable(c, j, last))
			shared[string(key)] = t.all[len(t.all)-1]
		}
		table := shared[string(key)]
		if table.processes = append(table.processes, last); last < t.width-1 {
			t.closing, table = append(t.closing, table), t.withoutTerms(table)
		}
		t.at = append(t.at, table)
	}
	return t, nil
}

// chooseVariables finds the free variables that the terms read.
// It reports whether they read no other that varies, and whether the windows are few enough.
func (t *tables) chooseVariables(free, varying []bool) bool {
	for _, id := range t.system.Needs(t.terms...) {
		n := t.system.Nodes[id]
		if !n.Op.IsRead() || !varying[n.Ref] || slices.Contains(t.vars, n.Ref) {
			continue
		}
		most := int64(0)
		for _, domain := range t.system.Vars[n.Ref].Domains {
			most = max(most, domain.Size())
		}
		if !free[n.Ref] || most > int64(maxEntries/t.size) {
			return false
		}
		t.vars, t.radix, t.size = append(t.vars, n.Ref), append(t.radix, int(most)), t.size*int(most)
	}
	t.windows = 1
	for range t.width {
		if t.windows > maxEntries/t.size {
			return false
		}
		t.windows *= t.size
	}
	return true
}

// fixedParts returns the largest parts of the terms that read no drawn variable and are in no loop.
// Processes at which those agree have the same terms.
func (t *tables) fixedParts() []network.NodeID {
	s, parts := t.system, slices.Clone(t.terms)
	drawn, inLoops := make([]bool, len(s.Nodes)), s.FreeLoops()
	for _, id := range s.Needs(t.terms...) {
		n := s.Nodes[id]
		drawn[id] = inLoops[id] != 0 || n.Op.IsRead() && slices.Contains(t.vars, n.Ref) ||
			slices.ContainsFunc(n.Operands(), func(operand network.NodeID) bool { return drawn[operand] })
		if drawn[id] {
			parts = append(parts, n.Operands()...)
		}
	}
	return slices.DeleteFunc(parts, func(id network.NodeID) bool { return drawn[id] || s.Nodes[id].Op == network.OpConst })
}

// appendKey appends all that decides the table of process j, whose window ends at last.
func (t *tables) appendKey(key []byte, fixed []network.NodeID, c network.Config, j, last int) []byte {
	for _, id := range fixed {
		key = binary.AppendVarint(key, t.rules.Value(id, c, j, nil))
	}
	for _, v := range t.vars {
		for back, of := 0, t.system.Vars[v].DomainOf; back < t.width && of != nil; back++ {
			key = binary.AppendVarint(key, int64(of[t.system.Neighbour(last, -back)]))
		}
	}
	return key
}

// newTable evaluates the terms of process j on every window. It changes the drawn variables in c.
func (t *tables) newTable(c network.Config, j, last int) *table {
	made, values := &table{kinds: make([]int32, t.windows)}, make([]int64, len(t.terms))
	seen := map[int32]bool{}
	var key []byte
	for window := range made.kinds {
		for back, rest := 1, window/t.size; back < t.width && window%t.size == 0; back, rest = back+1, rest/t.size {
			t.put(c, t.system.Neighbour(last, -back), rest%t.size)
		}
		if !t.put(c, last, window%t.size) {
			made.kinds[window] = noState
			continue
		}
		key = key[:0]
		for i, term := range t.terms {
			values[i] = t.rules.Value(term, c, j, nil)
			key = binary.AppendVarint(key, values[i])
		}
		kind, known := t.kindOf[string(key)]
		if !known {
			kind = int32(len(t.kinds))
			t.kinds, t.kindOf[string(key)] = append(t.kinds, slices.Clone(values)), kind
		}
		if made.kinds[window] = kind; !seen[kind] {
			made.distinct, seen[kind] = append(made.distinct, kind), true
		}
	}
	return made
}

// withoutTerms returns a table that allows the same states as another, and adds nothing.
func (t *tables) withoutTerms(other *table) *table {
	zero := int32(len(t.kinds))
	t.kinds = append(t.kinds, make([]int64, len(t.terms)))
	made := &table{kinds: slices.Clone(other.kinds), distinct: []int32{zero}}
	for window, kind := range made.kinds {
		if kind != noState {
			made.kinds[window] = zero
		}
	}
	return made
}

// put gives process j a state, and reports whether it has such a state.
func (t *tables) put(c network.Config, j, state int) bool {
	for i, v := range t.vars {
		domain, index := t.system.Vars[v].Domain(j), int64(state%t.radix[i])
		if index >= domain.Size() {
			return false
		}
		c[j*len(t.system.Vars)+v], state = domain.At(index), state/t.radix[i]
	}
	return true
}
