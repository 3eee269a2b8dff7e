package network

import "slices"

// MaxLoops is how deep loops over neighbours can nest.
const MaxLoops = 4

// Through returns the neighbour of process j at a port. The ports 1, 2, ... are its neighbours
// in rising order. Any other port leads back to j.
func (s *System) Through(j int, port int64) int {
	if neighbours := s.Graph.Neighbours(j); 1 <= port && port <= int64(len(neighbours)) {
		return int(neighbours[port-1])
	}
	return j
}

// Linked reports whether the rules follow the edges of the graph. If not, they read only by offsets round the ring.
func (s *System) Linked() bool {
	return slices.ContainsFunc(s.Nodes, func(n Node) bool { return n.Op.IsLink() })
}

// Ball appends the processes within some hops of j, j first. seen must be false throughout for those
// that are to be appended, and is left true for them.
func (s *System) Ball(ball []int, j, hops int, seen []bool) []int {
	first := len(ball)
	ball, seen[j] = append(ball, j), true
	for ; hops > 0; hops-- {
		last := len(ball)
		for _, p := range ball[first:last] {
			for _, q := range s.Graph.Neighbours(p) {
				if !seen[q] {
					ball, seen[q] = append(ball, int(q)), true
				}
			}
		}
		first = last
	}
	return ball
}

// facts is what follows about a node from its operands.
type facts struct {
	loops  uint8 // bit i is set if it reads the variable of a loop of depth i that is outside it
	random bool
}

func (s *System) facts() []facts {
	all := make([]facts, len(s.Nodes))
	for id, n := range s.Nodes {
		f := facts{random: n.Op == OpDraw || n.Op == OpBelow}
		for i, operand := range n.Operands() {
			inner := all[operand].loops
			if n.Op.IsLoop() && i == 1 {
				inner &^= 1 << n.Ref
			}
			f.loops, f.random = f.loops|inner, f.random || all[operand].random
		}
		if n.Op == OpLoop {
			f.loops = 1 << n.Ref
		}
		all[id] = f
	}
	return all
}

// FreeLoops returns, for each node, the loops outside it whose variables it reads: bit i for the loop of depth i.
func (s *System) FreeLoops() []uint8 {
	loops := make([]uint8, len(s.Nodes))
	for id, f := range s.facts() {
		loops[id] = f.loops
	}
	return loops
}
