package network

import "slices"

// IsCost reports whether a measure adds up the Cost of each rule that fires. Any name but those of [Measures] does.
func (m Measure) IsCost() bool { return m != "" && !slices.Contains(Measures(), m) }

// MostCost returns the most that one firing can cost.
func (s *System) MostCost() (most int64) {
	for _, cost := range s.Costs {
		most = max(most, s.Nodes[cost].Hi)
	}
	return most
}

// Cost returns what it costs that process j fires Rules[rule] in c. It is 0 in a system with no costs.
func (e *Evaluator) Cost(rule int, c Config, j int) int64 {
	if e.system.Costs == nil {
		return 0
	}
	return e.Value(e.system.Costs[rule], c, j, nil)
}

// Observable is a number that a configuration decides: the value of a node over a constant.
type Observable struct {
	Node        NodeID // reads the state through OpTotal only
	Denominator int64  // at least 1
}

// ObservedTerms returns the [System.Terms] of the observable, if there is one.
func (s *System) ObservedTerms() []NodeID {
	if s.Observed == nil {
		return nil
	}
	return s.Terms(s.Observed.Node)
}

// ObservedFloor returns a number that neither 0 nor the observable's node is ever below.
// A tally holds no negative number, so it holds the node's value less this.
func (s *System) ObservedFloor() int64 { return min(0, s.Nodes[s.Observed.Node].Lo) }
