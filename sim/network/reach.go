package network

import "slices"

// Reach is what some nodes read, as seen from the process that evaluates them.
type Reach struct {
	Lo, Hi int  // the least and greatest offsets of the processes read, 0 included
	Index  bool // some node reads a process's index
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
		}
	}
	return r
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
	roots := slices.Concat(s.Terms(s.Legitimate), s.Terms(s.Invariant), []NodeID{s.Privileged})
	var window Reach
	for _, rule := range s.Rules {
		roots = append(roots, rule.Guard)
		for _, w := range rule.Writes {
			roots = append(roots, w.When, w.Value)
			window.Include(w.Offset)
		}
	}
	reads := s.Reach(roots...)
	return Reach{min(window.Lo, reads.Lo), max(window.Hi, reads.Hi), reads.Index}
}
