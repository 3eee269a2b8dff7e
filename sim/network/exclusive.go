package network

import "slices"

// literal says that a node has a given truth.
type literal struct {
	id    NodeID
	holds bool
}

// exclusiveByForm reports whether each two guards plainly contradict each other, as "s == 1 and a"
// does both "s == 2" and "not a". That needs no values tried, however many neighbours the guards read.
func (s *System) exclusiveByForm(guards []NodeID) bool {
	const mostLiterals = 32
	var earlier [][]literal
	for _, guard := range guards {
		implied := []literal{{guard, true}}
		for i := 0; i < len(implied) && len(implied) < mostLiterals; i++ {
			switch n, holds := s.Nodes[implied[i].id], implied[i].holds; {
			case n.Op == OpNot:
				implied = append(implied, literal{n.A, !holds})
			case n.Op == OpAnd && holds, n.Op == OpOr && !holds:
				implied = append(implied, literal{n.A, holds}, literal{n.B, holds})
			}
		}
		for _, other := range earlier {
			if !slices.ContainsFunc(other, func(a literal) bool { return s.contradicts(a, implied) }) {
				return false
			}
		}
		earlier = append(earlier, implied)
	}
	return true
}

// contradicts reports whether one of the literals denies a, or gives the same node another constant value.
func (s *System) contradicts(a literal, literals []literal) bool {
	isValue := func(l literal) bool {
		return l.holds && s.Nodes[l.id].Op == OpEqual && s.Nodes[s.Nodes[l.id].B].Op == OpConst
	}
	return slices.ContainsFunc(literals, func(b literal) bool {
		if a.id == b.id {
			return a.holds != b.holds
		}
		return isValue(a) && isValue(b) && s.Nodes[a.id].A == s.Nodes[b.id].A
	})
}
