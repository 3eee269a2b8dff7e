package election

import (
	"math/big"
	"slices"

	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/internal/sampling"
)

// roundPlayer plays one round of a game in each lane, with a row for each player.
type roundPlayer struct {
	game     *janken.Game
	layout   *lanes.Layout
	played   lanes.Plane   // no throw failed, so the round counts
	decisive lanes.Plane   // the round counts and somebody leaves
	stayers  []lanes.Plane // how many stay

	throw, score, count *lanes.Program

	// A single round has a player in each lane instead.
	throwAcross *lanes.Program
	threw       lanes.Plane   // the throw did not fail
	holds       []lanes.Plane // of each hand
}

// compileRound builds the programs of a round: throw the hands, score those that show, and count who stays.
func compileRound(game *janken.Game, players int) *roundPlayer {
	layout := lanes.NewLayout(players, 0)
	hands, lastHand := len(game.Hands), int64(len(game.Hands)-1)
	r := &roundPlayer{
		game: game, layout: layout, played: layout.Plane(), decisive: layout.Plane(),
		stayers: layout.Planes(lanes.BitsFor(0, int64(players))),
	}
	thrown := layout.Columns(lanes.BitsFor(0, lastHand))
	shown, wins, failed := layout.Planes(hands), layout.Planes(hands), layout.Plane()

	c := layout.NewCircuit()
	hand, ok := throwHand(c, game.Chances, 8*int64(players))
	c.Store(failed, c.Or(c.Load(failed), ok.Not()))
	for i, column := range thrown {
		c.StoreRow(column, hand.Bit(i))
	}
	for h, plane := range shown {
		c.Store(plane, c.Or(c.Load(plane), c.Equal(hand, lanes.Constant(int64(h)))))
	}
	r.throw = c.Compile()

	c = layout.NewCircuit()
	someoneLeaves, staying := lanes.False, topScorers
	if game.Stay == janken.Unbeaten {
		staying = unbeaten
	}
	for h, top := range staying(c, game, shown) {
		someoneLeaves = c.Or(someoneLeaves, c.And(c.Load(shown[h]), top.Not()))
		c.Store(wins[h], top)
		c.Store(shown[h], lanes.False)
	}
	c.Store(r.played, c.Load(failed).Not())
	c.Store(r.decisive, c.And(someoneLeaves, c.Load(failed).Not()))
	c.Store(failed, lanes.False)
	c.StoreWord(r.stayers, lanes.Constant(0))
	r.score = c.Compile()

	c = layout.NewCircuit()
	stays := lookUp(c, wins, thrown)
	c.StoreWord(r.stayers, c.Add(c.LoadWord(r.stayers, 0, int64(players)), stays.Word()))
	r.count = c.Compile()

	c, r.threw, r.holds = layout.NewCircuit(), layout.Plane(), layout.Planes(hands)
	hand, ok = throwHand(c, game.Chances, sampling.VoidOdds)
	c.Store(r.threw, ok)
	for h, plane := range r.holds {
		c.Store(plane, c.Equal(hand, lanes.Constant(int64(h))))
	}
	r.throwAcross = c.Compile()
	return r
}

func throwHand(c *lanes.Circuit, chances []*big.Rat, odds int64) (lanes.Word, lanes.Bit) {
	if slices.ContainsFunc(chances, func(chance *big.Rat) bool { return chance.Cmp(chances[0]) != 0 }) {
		return c.Weighted(chances, odds)
	}
	return c.Uniform(int64(len(chances)), odds)
}

// topScorers returns, for each hand, whether it shows and has the top score.
func topScorers(c *lanes.Circuit, game *janken.Game, shown []lanes.Plane) []lanes.Bit {
	scores, leads := make([]lanes.Word, len(shown)), make([]lanes.Bit, len(shown))
	var highest int64
	for h, row := range game.Scores {
		gains := make([]lanes.Word, len(row))
		for other, gain := range row {
			gains[other] = c.Select(c.Load(shown[other]), lanes.Constant(gain), lanes.Constant(0))
		}
		scores[h], leads[h] = c.Sum(gains), c.Load(shown[h])
		highest = max(highest, scores[h].Hi)
	}
	// From the highest bit down, a leader drops out where it has a 0 and another has a 1.
	for bit := lanes.BitsFor(0, highest) - 1; bit >= 0; bit-- {
		someOne := lanes.False
		for h, score := range scores {
			someOne = c.Or(someOne, c.And(leads[h], score.Bit(bit)))
		}
		for h, score := range scores {
			leads[h] = c.And(leads[h], c.Or(score.Bit(bit), someOne.Not()))
		}
	}
	return leads
}

// unbeaten returns, for each hand, whether it shows and either no shown hand beats it or all are beaten.
func unbeaten(c *lanes.Circuit, game *janken.Game, shown []lanes.Plane) []lanes.Bit {
	stays, some := make([]lanes.Bit, len(shown)), lanes.False
	for h := range shown {
		stays[h] = c.Load(shown[h])
		for other := range shown {
			if game.Beats(janken.Hand(other), janken.Hand(h)) {
				stays[h] = c.And(stays[h], c.Load(shown[other]).Not())
			}
		}
		some = c.Or(some, stays[h])
	}
	for h := range shown {
		stays[h] = c.If(some, stays[h], c.Load(shown[h]))
	}
	return stays
}

// lookUp returns the entry of the table whose index the columns spell.
func lookUp(c *lanes.Circuit, table []lanes.Plane, index []lanes.Column) lanes.Bit {
	if len(table) == 1 {
		return c.Load(table[0])
	}
	top := lanes.BitsFor(0, int64(len(table)-1)) - 1
	return c.If(c.LoadCell(lanes.Cell{Column: index[top]}), lookUp(c, table[1<<top:], index),
		lookUp(c, table[:1<<top], index))
}

// play plays a round in each lane, and appends how many stay in each decisive one.
func (r *roundPlayer) play(m *lanes.Machine, players int, stayers []uint64) []uint64 {
	m.RunRows(r.throw, 0, players)
	m.Run(r.score)
	decisive := m.At(r.decisive)
	if decisive.Empty() {
		return stayers
	}
	m.RunRows(r.count, 0, players)
	return m.Unpack(stayers, r.stayers[:lanes.BitsFor(0, int64(players))], decisive)
}

// playSingle plays one round, and returns how many stay.
func (r *roundPlayer) playSingle(m *lanes.Machine, players int) (stay int) {
	var holders [janken.MaxHands]int32
	var shownSpace, winnersSpace [janken.MaxHands]janken.Hand
	shown := shownSpace[:0]
	for threw := m.At(r.threw); players > 0; {
		m.Run(r.throwAcross)
		players -= threw.KeepFirst(players)
		for h, plane := range r.holds {
			if holding := m.At(plane).And(threw); !holding.Empty() {
				if holders[h] == 0 {
					shown = append(shown, janken.Hand(h))
				}
				holders[h] += int32(holding.Count())
			}
		}
	}
	for _, hand := range r.game.AppendWinners(winnersSpace[:0], shown) {
		stay += int(holders[hand])
	}
	return stay
}

// singleRoundsPerPlay is how many calls of playSingle cost as much as one of play.
func (r *roundPlayer) singleRoundsPerPlay(players int) int {
	hands := len(r.holds)
	single := (players/lanes.Width+1)*(r.throwAcross.Cost()+200+120*hands) + hands*hands
	return players * (r.throw.Cost() + r.count.Cost()) / single
}
