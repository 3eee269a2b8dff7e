package network

import "slices"

// TryWrites tries a rule's writes that are not yet InRange on every value of what the roots read, if that fits the
// budget. It marks them InRange if all stay in range, and returns a *RangeError for a firing that does not.
func (s *System) TryWrites(rule int, roots []NodeID, budget int) (work int, err error) {
	writes, safe := s.Rules[rule].Writes, true
	if slices.ContainsFunc(writes, func(w Write) bool { return w.Linked }) {
		return 0, nil
	}
	byProcess := slices.ContainsFunc(writes, func(w Write) bool { return s.Vars[w.Var].DomainOf != nil })
	work = s.EachNeighbourhood(roots, byProcess, budget, func(e *Evaluator, c Config, j int, draws []int64) bool {
		if !e.Enabled(rule, c, j) {
			return true
		}
		for _, w := range writes {
			if w.InRange || e.Value(w.When, c, j, draws) == 0 {
				continue
			}
			if value := e.Value(w.Value, c, j, draws); !s.Vars[w.Var].Domain(s.Neighbour(j, w.Offset)).Contains(value) {
				// An earlier rule or the invariant may keep this from happening.
				if safe = false; e.FirstEnabled(c, j) == rule {
					if e.Invariant(c) {
						err = s.rangeError(rule, w, c, j, s.Neighbour(j, w.Offset), value)
					}
					budget -= s.N * len(s.Nodes)
					return err == nil && budget > 0
				}
			}
		}
		return true
	})
	for i := range writes {
		writes[i].InRange = writes[i].InRange || safe && work > 0
	}
	return work, err
}

// EachNeighbourhood visits every choice of the variables, process and draws that the
// roots read, until visit returns false. Other variables stay at their lowest values.
// It returns the work that takes, or does nothing and returns 0 if that is over budget, or if they follow edges.
func (s *System) EachNeighbourhood(
	roots []NodeID, byProcess bool, budget int, visit func(e *Evaluator, c Config, j int, draws []int64) bool,
) int {
	needed := s.Needs(roots...)
	var inputs []Node
	work := float64(len(needed))
	for _, id := range needed {
		switch n := s.Nodes[id]; n.Op {
		case OpRead, OpDraw:
			inputs, work = append(inputs, n), work*float64(n.Size())
			byProcess = byProcess || n.Op == OpRead && s.Vars[n.Ref].DomainOf != nil
		case OpIndex:
			byProcess = true
		default:
			if n.Op.IsLink() || n.Op == OpBelow {
				return 0
			}
		}
	}
	processes := 1
	if byProcess {
		processes = s.N
	}
	if work = work*float64(processes) + float64(s.N*len(s.Vars)+len(s.Nodes)); work > float64(budget) {
		return 0
	}
	e, c, draws := s.NewEvaluator(), s.Zero(), make([]int64, len(s.Draws))
	var vary func(inputs []Node, j int) bool
	vary = func(inputs []Node, j int) bool {
		if len(inputs) == 0 {
			return visit(e, c, j, draws)
		}
		n := inputs[0]
		cells, at, domain := draws, n.Ref, Domain{n.Span}
		if neighbour := s.Neighbour(j, n.Offset); n.Op == OpRead {
			cells, at, domain = c, neighbour*len(s.Vars)+n.Ref, s.Vars[n.Ref].Domain(neighbour)
		}
		for i := range domain.Size() {
			if cells[at] = domain.At(i); !vary(inputs[1:], j) {
				return false
			}
		}
		cells[at] = domain[0].Lo
		return true
	}
	for j := 0; j < processes && vary(inputs, j); {
		j++
	}
	return int(work)
}
