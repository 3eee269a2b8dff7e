package network

import "slices"

// Tracker follows a run, and looks at each step only at the processes near those that fired.
// It is not safe for concurrent use.
type Tracker struct {
	evaluator  *Evaluator // with the totals of the present configuration
	now        Config
	privileged []bool
	reach      int // the farthest from a firing that a process can notice it
}

// NewTracker returns a tracker of a run from the given start. It keeps the configurations that it is given.
func (s *System) NewTracker(start Config) *Tracker {
	t := &Tracker{evaluator: s.NewEvaluator(), now: start, privileged: make([]bool, s.N)}
	totals, reads, writes := map[NodeID]int64{}, 0, 0
	for _, n := range s.Nodes {
		if reads = max(reads, n.Offset, -n.Offset); n.Op == OpTotal {
			totals[n.A] = t.evaluator.total(n.A, start)
		}
	}
	for _, rule := range s.Rules {
		for _, w := range rule.Writes {
			writes = max(writes, w.Offset, -w.Offset)
		}
	}
	t.evaluator.totals, t.reach = totals, reads+writes
	for j := range t.privileged {
		t.privileged[j] = t.evaluator.Privileged(start, j)
	}
	return t
}

// Step moves on to the configuration that the firings of some processes gave.
func (t *Tracker) Step(next Config, fired []int) {
	e := t.evaluator
	var near []int
	for _, j := range fired {
		for offset := -t.reach; offset <= t.reach; offset++ {
			near = append(near, e.system.Neighbour(j, offset))
		}
	}
	slices.Sort(near)
	near = slices.Compact(near)
	for term, total := range e.totals {
		for _, j := range near {
			total += e.Value(term, next, j, nil) - e.Value(term, t.now, j, nil)
		}
		e.totals[term] = total
	}
	for _, j := range near {
		t.privileged[j] = e.Privileged(next, j)
	}
	t.now = next
}

// Privileged returns the privileged processes, in rising order.
func (t *Tracker) Privileged() (processes []int) {
	for j, privileged := range t.privileged {
		if privileged {
			processes = append(processes, j)
		}
	}
	return processes
}

// Legitimate reports whether the present configuration is legitimate.
func (t *Tracker) Legitimate() bool { return t.evaluator.Legitimate(t.now) }

// Invariant reports whether the present configuration keeps the invariant.
func (t *Tracker) Invariant() bool { return t.evaluator.Invariant(t.now) }
