package stepper

import (
	"math/bits"
	"slices"

	"example.org/settle/sim/network"
)

// Outlook is what one firing would do to the privileges.
type Outlook struct {
	// Moves says that it changes some state.
	Moves bool
	// Gain is the change in the number of privileged processes.
	Gain int
	// Pattern has two bits for each process that reads a changed one: whether it is privileged before, and after.
	Pattern uint64
}

// Foresee tries a firing, and takes it back. It fails if the rule leaves a variable's range.
func (t *Trial) Foresee(f Firing) (o Outlook, err error) {
	s := t.stepper
	if err := t.gather([]Firing{f}); err != nil {
		return o, err
	}
	t.swapChanges()
	for _, j := range s.staleReaders() {
		before, after := network.Truth(t.privileged.has(j)), network.Truth(s.rules.Privileged(t.Config, j))
		o.Gain, o.Pattern = o.Gain+int(after-before), o.Pattern<<2|uint64(2*before+after)
	}
	t.swapChanges()
	o.Moves = len(s.changes) > 0
	return o, nil
}

// Decide fills in the draws of a firing. For each draw that it reads, pick names one of so many values.
// A value of no chance gives way to the next possible one.
func (t *Trial) Decide(f *Firing, pick func(place int, size int64) int64) {
	s := t.stepper
	draws := s.drawsOf[f.Rule]
	for i, draw := range draws {
		d := &s.System.Draws[draw]
		if s.values[draw] = 0; !d.Bounded {
			s.values[draw] = pick(i, d.Size)
		}
		for d.Chances != nil && d.Chances[s.values[draw]].Sign() == 0 {
			s.values[draw] = (s.values[draw] + 1) % d.Size
		}
	}
	s.eachBounded(*f, t.Config, func(a network.Awaited) { s.values[a.Draw] = pick(slices.Index(draws, a.Draw), a.Size) })
	f.Draws = f.Draws[:0]
	for _, draw := range draws {
		f.Draws = append(f.Draws, s.values[draw])
	}
}

// LastStep returns what the latest step overwrote, and the processes whose guards it tested again.
// The next use of the stepper overwrites both.
func (s *Stepper) LastStep() (old []network.Change, refreshed []int) { return s.changes, s.stale }

// AppendChoices appends the processes that the daemon may choose from, in rising order.
func (t *Trial) AppendChoices(list []int) []int {
	if t.stepper.Daemon == network.RoundRobin {
		return append(list, t.inTurn())
	}
	for i, word := range t.privileged.words {
		for ; word != 0; word &= word - 1 {
			list = append(list, i<<6+bits.TrailingZeros64(word))
		}
	}
	return list
}

// FirstEnabled returns the rule that a privileged process fires.
func (t *Trial) FirstEnabled(process int) int {
	if len(t.stepper.System.Rules) == 1 {
		return 0
	}
	return t.stepper.rules.FirstEnabled(t.Config, process)
}

// Pending reports whether the present round still waits for a process.
func (t *Trial) Pending(process int) bool { return t.pending.has(process) }

// Last returns the process that was chosen last, or -1.
func (t *Trial) Last() int { return t.last }

// Changes returns what a firing would change. The next use of the stepper overwrites the list.
func (t *Trial) Changes(f Firing) ([]network.Change, error) {
	err := t.gather([]Firing{f})
	return t.stepper.changes, err
}
