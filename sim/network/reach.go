package network

import "slices"

// Reach is what some nodes read, as seen from the process that evaluates them.
type Reach struct {
	Lo, Hi int  // the least and greatest offsets of the processes read, 0 included
	Index  bool // some node reads a process's index
	// Hops is how far along the graph's edges the nodes read a variable, offsets included. It is 0 if they follow no edge to one.
	Hops int
}

// Include widens the reach to the process at an offset.
func (r *Reach) Include(offset int) { r.Lo, r.Hi = min(r.Lo, offset), max(r.Hi, offset) }

// Reach returns what the given nodes read. They must hold no total.
func (s *System) Reach(roots ...NodeID) (r Reach) {
	for _, id := range s.Needs(roots...) {
		switch node := s.Nodes[id]; node.Op {
		case OpRead:
			r.Include(node.Offset)
		case OpIndex:
			r.Index = true
		case OpReadAt:
			r.Hops = max(r.Hops, s.Hops(node.A), 1)
		}
	}
	if r.Hops > 0 {
		r.Hops = max(r.Hops, -r.Lo, r.Hi)
	}
	return r
}

// Hops returns how far the process that is a node's value can be from the one that evaluates.
func (s *System) Hops(process NodeID) int {
	n := s.Nodes[process]
	if n.Op == OpNeighbour {
		return s.Hops(n.A) + 1
	}
	return max(n.Offset, -n.Offset)
}

// Terms returns what each total under a node adds up, in the order in which [Evaluator.Holds] takes the totals.
func (s *System) Terms(root NodeID) (terms []NodeID) {
	for _, id := range s.Needs(root) {
		if n := s.Nodes[id]; n.Op == OpTotal {
			terms = append(terms, n.A)
		}
	}
	return terms
}

// Window returns all that a process reads or writes: in its rules, and in what it adds to any total.
func (s *System) Window() Reach {
	roots := slices.Concat(s.Terms(s.Legitimate), s.Terms(s.Invariant), s.ObservedTerms(), s.Costs, []NodeID{s.Privileged})
	var window Reach
	for _, rule := range s.Rules {
		roots = append(roots, rule.Guard)
		for _, w := range rule.Writes {
			roots = append(roots, w.Reads()...)
			if window.Include(w.Offset); w.Linked {
				window.Hops = max(window.Hops, s.Hops(w.Process))
			}
		}
	}
	reads := s.Reach(roots...)
	window = Reach{min(window.Lo, reads.Lo), max(window.Hi, reads.Hi), reads.Index, max(window.Hops, reads.Hops)}
	if window.Hops > 0 {
		window.Hops = max(window.Hops, -window.Lo, window.Hi)
	}
	return window
}
