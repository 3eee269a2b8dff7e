package election

import (
	"example.org/settle/sim"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/internal/sampling"
)

// reading says what is tallied of a trial. The zero value tallies its time.
type reading struct {
	// value, if not nil, is tallied in place of the time. It is a function of the players left.
	value func(players int) uint64
	// atCap says that the value is wanted at the cap. If not, a capped trial is tallied at 0, the least that it can be.
	atCap bool
}

// ended returns the number to tally for a trial that has elected its winners.
func (r reading) ended(state janken.State) uint64 {
	if r.value == nil {
		return state.Cost
	}
	return r.value(state.Players)
}

// addStopped tallies a trial that has not, because of the cap or because it is stuck with draws.
func (r reading) addStopped(state janken.State, stuck bool, into *sim.Tally) {
	switch {
	case r.value != nil && (stuck || r.atCap):
		into.Add(r.value(state.Players), 1)
	case r.value != nil:
		into.AddCapped(0, 1)
	case stuck:
		into.AddDeadlocked(state.Cost, 1)
	default:
		into.AddCapped(state.Cost, 1)
	}
}

// withReading returns a copy of a source that [New] made, with another reading and cap.
func withReading(source sim.Source, r reading, limit uint64) sim.Source {
	if counts, ok := source.(byCounts); ok {
		counts.reading, counts.limit = r, limit
		return counts
	}
	inLanes := *source.(*election)
	inLanes.reading, inLanes.limit = r, limit
	return &inLanes
}

// Last is [New] for a function of the players who are left at the end.
func Last(game *janken.Game, players int, maxSteps uint64, value func(players int) uint64) (sim.Source, error) {
	source, err := New(game, players, maxSteps)
	if err != nil {
		return nil, err
	}
	return withReading(source, reading{value: value}, sampling.StepLimit(maxSteps)), nil
}

// After is [New] for a function of the players who are left after some rounds.
func After(game *janken.Game, players int, rounds uint64, value func(players int) uint64) (sim.Source, error) {
	source, err := New(game, players, max(1, rounds))
	if err != nil {
		return nil, err
	}
	return withReading(source, reading{value, true}, rounds), nil
}
