package bind

import (
	"slices"

	"example.org/settle/sim/network"
)

// checkRanges marks the writes that provably stay in their variables' ranges, and returns an error if it finds one
// that does not. The samplers test the unmarked ones at run time.
func (b *binder) checkRanges() error {
	s := b.system
	s.Nodes = b.Nodes
	budget := 400_000 // operations: a millisecond or two
	var guards []network.NodeID
	for r, rule := range s.Rules {
		guards = append(guards, rule.Guard)
		roots := slices.Clone(guards)
		for i, w := range rule.Writes {
			if rule.Writes[i].InRange = w.InRange || b.provedInRange(rule.Guard, w); !rule.Writes[i].InRange {
				roots = append(roots, w.Reads()...)
			}
		}
		if len(roots) > len(guards) {
			work, err := s.TryWrites(r, roots, budget)
			if budget -= work; err != nil {
				return err
			}
		}
	}
	return nil
}

// provedInRange assumes that the value lies outside the domain, and checks that the write is then never made.
func (b *binder) provedInRange(guard network.NodeID, w network.Write) bool {
	value := b.Nodes[w.Value]
	sources := []network.Domain{{value.Span}}
	if value.Op == network.OpRead || value.Op == network.OpReadAt {
		sources = b.system.Vars[value.Ref].Domains
	}
	targets := b.system.Vars[w.Var].Domains
	const maxPairs, budget = 64, 200
	if len(sources)*len(targets) > maxPairs {
		return false
	}
	for _, source := range slices.Concat(sources...) {
		for _, target := range targets {
			for _, outside := range target.Missing(source) {
				s := b.Assume(budget)
				if s.Within(w.Value, outside); s.SpanOf(w.When).Hi != 0 && s.SpanOf(guard).Hi != 0 {
					return false
				}
			}
		}
	}
	return true
}
