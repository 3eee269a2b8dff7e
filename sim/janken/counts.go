package janken

import (
	"math/big"
	"math/rand/v2"
)

// Counter plays rounds by drawing how many players throw each hand, so that a round takes
// the same time for any number of players. It serves one goroutine.
type Counter struct {
	game           *Game
	fixed          *shares         // nil where the chances depend on the players
	byPlayers      map[int]*shares // elsewhere
	shown, winners []Hand
	holders        [MaxHands]int
}

// shares is the chances of a round, in the form that drawing needs.
type shares struct {
	hands []share
	// fewest is the fewest players who can decide a round, or 0 if none can.
	fewest int
}

// share is a hand's chance among itself and the later hands.
type share struct {
	hand   Hand
	chance float64 // at most 1/2
	others bool    // it is the chance of the later hands
}

// mostRemembered bounds the numbers of players whose chances a Counter keeps.
const mostRemembered = 1 << 16

// NewCounter returns a Counter for the game.
func (g *Game) NewCounter() *Counter {
	if g.Varies() {
		return &Counter{game: g, byPlayers: map[int]*shares{}}
	}
	return &Counter{game: g, fixed: g.shares()}
}

func (g *Game) shares() *shares {
	s, rest := &shares{fewest: g.FewestToDecide()}, big.NewRat(1, 1)
	for _, hand := range g.thrown() {
		own := new(big.Rat).Quo(g.Chances[hand], rest)
		rest.Sub(rest, g.Chances[hand])
		others := own.Cmp(big.NewRat(1, 2)) > 0
		if others {
			own.Sub(big.NewRat(1, 1), own)
		}
		chance, _ := own.Float64()
		s.hands = append(s.hands, share{hand, chance, others})
	}
	return s
}

func (c *Counter) among(players int) (*shares, error) {
	if c.fixed != nil {
		return c.fixed, nil
	}
	if s := c.byPlayers[players]; s != nil {
		return s, nil
	}
	game, err := c.game.Among(players)
	if err != nil {
		return nil, err
	}
	if len(c.byPlayers) == mostRemembered {
		clear(c.byPlayers)
	}
	c.byPlayers[players] = game.shares()
	return c.byPlayers[players], nil
}

// Play returns the state after one more round of an election that has not ended. With stuck, that round
// was a draw and every later one will be. It fails if the weights are not allowed for these players.
func (c *Counter) Play(random *rand.Rand, s State) (next State, stuck bool, err error) {
	shares, err := c.among(s.Players)
	if err != nil {
		return s, false, err
	}
	c.shown = c.shown[:0]
	for i, left := 0, s.Players; left > 0; i++ {
		share, holders := shares.hands[i], 0
		if share.chance > 0 {
			holders = binomial(random, left, share.chance)
		}
		if share.others {
			holders = left - holders
		}
		if holders > 0 {
			c.shown, c.holders[share.hand], left = append(c.shown, share.hand), holders, left-holders
		}
	}
	stay := 0
	c.winners = c.game.AppendWinners(c.winners[:0], c.shown)
	for _, hand := range c.winners {
		stay += c.holders[hand]
	}
	return s.After(stay, c.game.Measure), shares.fewest == 0 || s.Players < shares.fewest, nil
}
