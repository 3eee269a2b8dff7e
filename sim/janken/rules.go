package janken

// Rules says how an election is held and what it counts. The zero value is Suzaki and Osaki's:
// the top scorers stay, one player is elected, and the time is in rounds.
type Rules struct {
	Stay    Stay
	Winners int // how many are elected; 0 means 1
	Measure Measure
}

// Stay is the rule for who stays in a round.
type Stay uint8

// The rules for who stays.
const (
	// Top keeps the holders of the hands whose rows have the highest sum over the shown hands.
	Top Stay = iota
	// Unbeaten keeps the holders of the hands that no shown hand beats. If there are none, all stay.
	Unbeaten
)

// StayNames lists the names of the rules for who stays, by their value.
func StayNames() []string { return []string{"top", "unbeaten"} }

// Measure is what the time of an election counts.
type Measure uint8

// The measures.
const (
	Rounds   Measure = iota // draws included
	Throws                  // the hands thrown in all rounds
	Decisive                // the rounds that are no draw
)

// MeasureNames lists the names of the measures, by their value.
func MeasureNames() []string { return []string{"rounds", "throws", "decisive"} }

// Cost is what one round among the players adds to the time.
func (m Measure) Cost(players int, draw bool) uint64 {
	switch {
	case m == Throws:
		return uint64(players)
	case m == Decisive && draw:
		return 0
	}
	return 1
}

// Seats is the number of players to elect.
func (r Rules) Seats() int { return max(1, r.Winners) }

// With returns the game under other rules.
func (g *Game) With(rules Rules) *Game {
	other := *g
	other.Rules = rules
	return &other
}

// State is an election between two rounds. A copy goes on independently.
type State struct {
	Players, Seats int    // who still play, and for how many seats
	Rounds         uint64 // played so far
	Cost           uint64 // the time so far, in the game's measure
}

// Start returns the state before the first round.
func (g *Game) Start(players int) State { return State{Players: players, Seats: g.Seats()} }

// Ended reports whether every seat has its player. The last to be elected are still counted as Players.
func (s State) Ended() bool { return s.Players <= s.Seats }

// After returns the state after a round in which so many stay. If they are fewer than
// the seats, they are elected, and the others play for the seats that are left.
func (s State) After(stay int, measure Measure) State {
	s.Rounds, s.Cost = s.Rounds+1, s.Cost+measure.Cost(s.Players, stay == s.Players)
	if stay < s.Seats {
		s.Players, s.Seats = s.Players-stay, s.Seats-stay
	} else {
		s.Players = stay
	}
	return s
}

// AfterDraws returns the state after so many draws.
func (s State) AfterDraws(draws uint64, measure Measure) State {
	s.Rounds, s.Cost = s.Rounds+draws, s.Cost+draws*measure.Cost(s.Players, true)
	return s
}
