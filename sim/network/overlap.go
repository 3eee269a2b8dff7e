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
	reads := slices.DeleteFunc(s.Needs(guards...), func(id NodeID) bool { return s.Nodes[id].Op != OpRead })
	search := overlapSearch{System: s, evaluator: s.NewEvaluator(), config: s.Zero(), triesLeft: 1 << 17}
	for j := range s.N {
		if search.mayOverlap(j, reads) {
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

// mayOverlap tries every value of the given reads of process j.
func (o *overlapSearch) mayOverlap(j int, reads []NodeID) bool {
	if len(reads) == 0 {
		enabled := 0
		for rule := range o.Rules {
			if o.evaluator.Enabled(rule, o.config, j) {
				enabled++
			}
		}
		o.triesLeft--
		return enabled > 1 || o.triesLeft < 0
	}
	read := o.Nodes[reads[0]]
	owner := o.Neighbour(j, read.Offset)
	domain := o.Vars[read.Ref].Domain(owner)
	for i := range domain.Size() {
		o.config[owner*len(o.Vars)+read.Ref] = domain.At(i)
		if o.mayOverlap(j, reads[1:]) {
			return true
		}
	}
	return false
}
