package protocols

import (
	"slices"

	"example.org/settle/sim/network"
)

// analysis holds the facts about a system's nodes that shape its circuits.
type analysis struct {
	reach     int    // the farthest that a node reads or a rule writes
	indexOnly []bool // the value depends on the process's index and on nothing else
	readers   [][]network.NodeID
}

func analyse(s *network.System) *analysis {
	a := &analysis{indexOnly: make([]bool, len(s.Nodes)), readers: make([][]network.NodeID, len(s.Nodes))}
	for id, n := range s.Nodes {
		a.reach = max(a.reach, n.Offset, -n.Offset)
		operands := n.Operands()
		for _, operand := range operands {
			a.readers[operand] = append(a.readers[operand], network.NodeID(id))
		}
		a.indexOnly[id] = n.Op == network.OpIndex || n.Op != network.OpTotal && len(operands) > 0 &&
			!slices.ContainsFunc(operands, func(operand network.NodeID) bool {
				return !a.indexOnly[operand] && s.Nodes[operand].Op != network.OpConst
			})
	}
	for _, rule := range s.Rules {
		for _, w := range rule.Writes {
			a.reach = max(a.reach, w.Offset, -w.Offset)
		}
	}
	return a
}

// termsOf returns what the totals under the roots add up.
func termsOf(s *network.System, roots ...network.NodeID) []network.NodeID {
	var terms []network.NodeID
	for _, id := range s.Needs(roots...) {
		if n := s.Nodes[id]; n.Op == network.OpTotal {
			terms = append(terms, n.A)
		}
	}
	return terms
}

// enough returns a count of a term past which no reader of its total can tell
// the difference, or 0 if there is none.
func (a *analysis) enough(s *network.System, term network.NodeID) int64 {
	if s.Nodes[term].Span != (network.Span{Lo: 0, Hi: 1}) {
		return 0
	}
	var enough int64
	for _, total := range a.readers[term] {
		if s.Nodes[total].Op != network.OpTotal {
			continue
		}
		for _, reader := range a.readers[total] {
			n := s.Nodes[reader]
			other := s.Nodes[n.A]
			if n.A == total {
				other = s.Nodes[n.B]
			}
			if n.Op != network.OpEqual && n.Op != network.OpLess || other.Op != network.OpConst {
				return 0
			}
			enough = max(enough, other.Lo+1)
		}
	}
	return enough
}
