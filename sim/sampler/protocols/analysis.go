package protocols

import (
	"slices"

	"example.org/settle/sim/network"
)

// analysis holds the facts about a system's nodes that shape its circuits.
type analysis struct {
	indexOnly []bool // the value depends on the process's index and on nothing else
	readers   [][]network.NodeID
	freeLoops []uint8
}

func newAnalysis(s *network.System) *analysis {
	a := &analysis{indexOnly: make([]bool, len(s.Nodes)), readers: make([][]network.NodeID, len(s.Nodes)),
		freeLoops: s.FreeLoops()}
	for id, n := range s.Nodes {
		operands := n.Operands()
		for _, operand := range operands {
			a.readers[operand] = append(a.readers[operand], network.NodeID(id))
		}
		a.indexOnly[id] = n.Op == network.OpIndex || n.Op.IsArithmetic() &&
			!slices.ContainsFunc(operands, func(operand network.NodeID) bool {
				return !a.indexOnly[operand] && s.Nodes[operand].Op != network.OpConst
			})
	}
	return a
}

// saturation returns a count of a term past which no reader of its total can tell the difference, or 0 if there is
// none. For count(privileged) == 1 it is 2.
func (a *analysis) saturation(s *network.System, term network.NodeID) int64 {
	if s.Nodes[term].Span != (network.Span{Lo: 0, Hi: 1}) {
		return 0
	}
	var saturation int64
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
			saturation = max(saturation, other.Lo+1)
		}
	}
	return saturation
}
