package network

import "slices"

// GuardsMayOverlap reports whether the guards of two rules may hold at one process at once. It tries
// every value of what the guards read, and says that they may where those values are too many.
func (s *System) GuardsMayOverlap() bool {
	if len(s.Rules) < 2 {
		return false
	}
	guards := make([]NodeID, len(s.Rules))
	for i, rule := range s.Rules {
		guards[i] = rule.Guard
	}
	if s.Linked() && s.exclusiveByForm(guards) {
		return false
	}
	reach, seen := s.Reach(guards...), make([]bool, s.N)
	search := overlapSearch{System: s, evaluator: s.NewEvaluator(), config: s.Zero(), triesLeft: 1 << 17}
	needed := s.Needs(guards...)
	for j := range s.N {
		var cells []int
		for _, id := range needed {
			switch n := s.Nodes[id]; n.Op {
			case OpRead:
				cells = append(cells, s.Neighbour(j, n.Offset)*len(s.Vars)+n.Ref)
			case OpReadAt:
				for _, owner := range s.Ball(nil, j, reach.Hops, seen) {
					cells, seen[owner] = append(cells, owner*len(s.Vars)+n.Ref), false
				}
			}
		}
		if slices.Sort(cells); search.mayOverlap(j, slices.Compact(cells)) {
			return true
		}
	}
	return false
}

type overlapSearch struct {
	*System
	evaluator *Evaluator
	config    Config
	triesLeft int
}

// mayOverlap tries every value of the given cells, which process j reads.
func (o *overlapSearch) mayOverlap(j int, cells []int) bool {
	if len(cells) == 0 {
		enabled := 0
		for rule := range o.Rules {
			if o.evaluator.Enabled(rule, o.config, j) {
				enabled++
			}
		}
		o.triesLeft--
		return enabled > 1 || o.triesLeft < 0
	}
	domain := o.Vars[cells[0]%len(o.Vars)].Domain(cells[0] / len(o.Vars))
	for i := range domain.Size() {
		o.config[cells[0]] = domain.At(i)
		if o.mayOverlap(j, cells[1:]) {
			return true
		}
	}
	return false
}
