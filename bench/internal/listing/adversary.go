package listing

import (
	"slices"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/results"
)

// withoutTrials returns the task of a point that has an adversary, which is solved and never simulated.
func withoutTrials(t Task) Task {
	if t.Simulate == CannotHelp || t.Sweep.Search {
		t.Simulate = CannotHelp
	} else {
		t.Simulate = Never
	}
	switch t.Purpose { // each of these has the full budget
	case ToCheck:
		t.Purpose = ToBound
	case ToCompare, ToList:
		t.Purpose = ToShow
	}
	return t
}

// checkAdversaries refuses what cannot be had of a point that has an adversary.
func (l *Listing) checkAdversaries() error {
	for _, t := range l.Tasks {
		if t.Adversary != "" && !t.Sweep.NoSimulation && (t.Sweep.NoExact || l.Study.MustSimulate) {
			return t.Sweep.Place.Wrap("params", t.Wrap(t.NoTrials()))
		}
	}
	for _, c := range l.Claims {
		for _, p := range c.Verified {
			if p.Adversary != "" {
				return c.Place.Wrap("property", refusal.Errorf(
					"a verification covers every choice of the daemon; leave out choice=%s", p.Adversary))
			}
		}
		for of, tasks := range c.Evidence() {
			if i := slices.IndexFunc(tasks, func(task int) bool { return l.Tasks[task].Adversary != "" }); i >= 0 &&
				of == results.Variance {
				return c.Place.Wrap("of", l.Tasks[tasks[i]].Wrap(refusal.Errorf(
					"it has no one variance: daemons with the same mean can differ in it")))
			}
		}
	}
	return nil
}
