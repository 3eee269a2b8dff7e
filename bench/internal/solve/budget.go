package solve

import (
	"cmp"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/exact"
)

// The default budgets of the solver, in states, where a simulation can take over.
const (
	runStates   = 200_000
	checkStates = 1_000_000
)

// tailChance is the chance that a distribution may leave out, where it is tested or drawn.
const tailChance = 1e-7

// options holds what each purpose asks of the solver, and its default budget.
var options = map[listing.Purpose]exact.Options{
	listing.ToCompare: {MaxStates: runStates, Tail: tailChance},
	listing.ToList:    {MaxStates: runStates, Fraction: true, WorstCase: true, Tail: tailChance},
	listing.ToCheck:   {MaxStates: checkStates, Fraction: true},
	listing.ToBound:   {MaxStates: exact.DefaultMaxStates, WorstCase: true},
	listing.ToWorst:   {MaxStates: exact.DefaultMaxStates, WorstCase: true, WorstCaseOnly: true},
	listing.ToShow:    {MaxStates: exact.DefaultMaxStates, Fraction: true, WorstCase: true},
	listing.ToDraw:    {MaxStates: exact.DefaultMaxStates, Fraction: true, WorstCase: true, Tail: tailChance},
}

// fullestFirst is the order in which a report tries the solutions that were stored for other purposes.
var fullestFirst = []listing.Purpose{
	listing.ToDraw, listing.ToList, listing.ToShow, listing.ToCompare, listing.ToCheck, listing.ToBound,
}

// budget returns the states that the solver may explore for a task. Where a simulation can take over,
// the default shrinks for configurations of more than typicalValues, whose every state costs more.
func budget(t listing.Task) int64 {
	const typicalValues = 20
	switch standard := options[t.Purpose].MaxStates; {
	case t.Sweep.MaxStates > 0:
		return int64(t.Sweep.MaxStates)
	case t.Simulate < listing.UnlessSolved:
		return standard
	default:
		return max(1, standard*typicalValues/int64(max(typicalValues, t.Traits.Values)))
	}
}

// mostStates bounds the share of the memory that solving a task takes.
func mostStates(t listing.Task) int64 {
	return int64(min(cmp.Or(t.Traits.States, checkStates), float64(budget(t)), exact.DefaultMaxStates))
}

// counting returns a function that counts the share of one task that is done, however often it is told.
func counting(advance func(amount float64)) func(share float64) {
	counted := 0.0
	return func(share float64) {
		if share > counted {
			advance(share - counted)
			counted = share
		}
	}
}

// fullBudget returns the options for work that no simulation can take over.
func (s Solver) fullBudget(maxStates uint64) exact.Options {
	return exact.Options{MaxStates: cmp.Or(int64(maxStates), exact.DefaultMaxStates), Workers: s.Team.Workers}
}
