package network

import (
	"maps"
	"math/big"
	"slices"
)

// ConservesInvariant reports whether the form of the rules proves that no firing changes a
// total that the invariant reads, as when one takes from a process what it gives to another.
// The invariant then holds under every daemon. False means only that there is no such proof.
func (s *System) ConservesInvariant() bool {
	if s.Linked() {
		return s.Nodes[s.Invariant].Op == OpConst
	}
	for _, id := range s.Needs(s.Invariant) {
		if total := s.Nodes[id]; total.Op == OpTotal {
			if slices.ContainsFunc(s.Rules, func(rule Rule) bool { return !s.conserves(rule, total.A) }) {
				return false
			}
		}
	}
	return true
}

// conserves reports whether a rule leaves the sum of a term over the ring as it is.
func (s *System) conserves(rule Rule, term NodeID) bool {
	// weights says what one more in a variable adds to the sum. That is not fixed for a variable in tangled.
	weights, tangled := linear{}, map[int]bool{}
	for part, weight := range s.linear(big.NewInt(1), term) {
		if part.Op == OpRead {
			weights.add(Node{Ref: part.Ref}, weight)
			continue
		}
		for _, id := range s.Needs(part.Operands()...) {
			if n := s.Nodes[id]; n.Op == OpRead {
				tangled[n.Ref] = true
			}
		}
	}
	changes, written := map[NodeID]linear{}, map[Node]bool{} // the changes are by their conditions
	for _, w := range rule.Writes {
		weight, old := weights[Node{Ref: w.Var}], s.cell(w.Var, w.Offset)
		if tangled[w.Var] || weight != nil && written[old] {
			return false
		} else if weight == nil {
			continue
		}
		if written[old] = true; changes[w.When] == nil {
			changes[w.When] = linear{}
		}
		changes[w.When].add(old, new(big.Int).Neg(weight))
		for part, factor := range s.linear(weight, w.Value) {
			changes[w.When].add(part, factor)
		}
	}
	maps.DeleteFunc(changes, func(_ NodeID, change linear) bool { return len(change) == 0 })
	return len(changes) == 0
}

// linear is a sum of nodes with their factors, none of which is 0. The zero Node stands for the number 1.
type linear map[Node]*big.Int

func (l linear) add(part Node, factor *big.Int) {
	sum := new(big.Int).Set(factor)
	if old := l[part]; old != nil {
		sum.Add(sum, old)
	}
	if l[part] = sum; sum.Sign() == 0 {
		delete(l, part)
	}
}

// cell returns the node that stands for a variable of a process in a linear sum.
func (s *System) cell(variable, offset int) Node {
	return Node{Op: OpRead, Ref: variable, Offset: s.Neighbour(0, offset)}
}

// linear writes factor times a node as a linear sum, by expanding its sums, differences and constant multiples.
func (s *System) linear(factor *big.Int, root NodeID) linear {
	sum, factors := linear{}, linear{s.Nodes[root]: factor}
	for _, id := range slices.Backward(s.Needs(root)) {
		n := s.Nodes[id]
		factor := factors[n]
		if factor == nil {
			continue
		}
		times := func(k int64) *big.Int { return new(big.Int).Mul(factor, big.NewInt(k)) }
		switch a, b := s.Nodes[n.A], s.Nodes[n.B]; {
		case n.Op == OpConst:
			sum.add(Node{}, times(n.Lo))
		case n.Op == OpRead:
			sum.add(s.cell(n.Ref, n.Offset), factor)
		case n.Op == OpAdd:
			factors.add(a, factor)
			factors.add(b, factor)
		case n.Op == OpSub:
			factors.add(a, factor)
			factors.add(b, times(-1))
		case n.Op == OpMul && a.Op == OpConst:
			factors.add(b, times(a.Lo))
		case n.Op == OpMul && b.Op == OpConst:
			factors.add(a, times(b.Lo))
		default:
			sum.add(n, factor)
		}
	}
	return sum
}
