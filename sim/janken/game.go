// Package janken defines elections by rounds of a hand game: janken with any
// number of hands, the coin, and users' score tables.
package janken

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"example.org/settle/sim/input"
)

// Game is a square score table with the chance of each hand. It is immutable.
//
// In a round the hands that nobody threw are struck out, and the Rules say whose hands stay.
type Game struct {
	Hands   []string   // 2 to MaxHands names
	Scores  [][]int64  // Scores[i][j] is what hand i gains when j shows; at least 0, each row's sum under 2^62
	Chances []*big.Rat // of each hand: above 0, summing to 1; nil where they vary with the players
	Rounded bool       // some weight is irrational or very long, so the chances are right to 30 digits only
	Rules

	varying *weighing // nil unless the chances vary
}

// ErrNeverEnds is wrapped by the error for an election that may go on for ever.
var ErrNeverEnds = errors.New("the election never ends")

// MaxHands is the most hands that a game can have.
const MaxHands = 101

// Hand is an index in a game's Hands.
type Hand = uint8

// The built-in game takes any number of hands up to the first of these, and a prime up to the second.
const maxAnyHands, maxPrimeHands = 16, 61

// Janken returns Suzaki and Osaki's game of 3 to 16 hands, or a prime number up to 61.
// Entry (i, j) is 2^(h+e), where h = floor((hands-1)/2), d = (j-i) mod hands, and
// e is 0 if 2d = hands, -d if 2d < hands, and else hands-d.
func Janken(hands int) (*Game, error) {
	if hands < 3 || hands > maxPrimeHands || hands > maxAnyHands && !big.NewInt(int64(hands)).ProbablyPrime(0) {
		return nil, fmt.Errorf("janken does not allow hands=%d: it needs 3 to %d hands, or a prime up to %d", hands,
			maxAnyHands, maxPrimeHands)
	}
	g := &Game{}
	for i := range hands {
		row := make([]int64, hands)
		for j := range row {
			d, e := (j-i+hands)%hands, 0
			if 2*d < hands {
				e = -d
			} else if 2*d > hands {
				e = hands - d
			}
			row[j] = 1 << ((hands-1)/2 + e)
		}
		g.Hands = append(g.Hands, fmt.Sprintf("H%d", i+1))
		g.Scores = append(g.Scores, row)
		g.Chances = append(g.Chances, big.NewRat(1, int64(hands)))
	}
	if hands == 3 {
		g.Hands = []string{"rock", "paper", "scissors"}
	}
	return g, nil
}

// Coin returns the game in which heads, thrown with chance p, beats tails.
func Coin(p *big.Rat) (*Game, error) {
	q := new(big.Rat).Sub(big.NewRat(1, 1), p)
	if p.Sign() == 0 || q.Sign() == 0 {
		return nil, fmt.Errorf("%w: at p=%s all players throw alike, so every round is a draw; coin needs 0 < p < 1",
			ErrNeverEnds, p.RatString())
	}
	if p.Sign() < 0 || q.Sign() < 0 {
		return nil, fmt.Errorf("coin does not allow p=%s: it needs 0 < p < 1", input.FormatNumber(p))
	}
	return &Game{
		Hands:   []string{"heads", "tails"},
		Scores:  [][]int64{{1, 2}, {0, 1}},
		Chances: []*big.Rat{new(big.Rat).Set(p), q},
	}, nil
}

// AppendWinners appends the hands that stay when the given ones show, in the same order.
func (g *Game) AppendWinners(winners, shown []Hand) []Hand {
	if g.Stay == Unbeaten {
		return g.appendUnbeaten(winners, shown)
	}
	before, top := len(winners), int64(-1)
	for _, hand := range shown {
		row, score := g.Scores[hand], int64(0)
		for _, other := range shown {
			score += row[other]
		}
		if score > top {
			top, winners = score, winners[:before]
		}
		if score == top {
			winners = append(winners, hand)
		}
	}
	return winners
}

// Beats reports whether hand a scores more against b than b does against a.
func (g *Game) Beats(a, b Hand) bool { return g.Scores[a][b] > g.Scores[b][a] }

func (g *Game) appendUnbeaten(winners, shown []Hand) []Hand {
	before := len(winners)
	for _, hand := range shown {
		if !slices.ContainsFunc(shown, func(other Hand) bool { return g.Beats(other, hand) }) {
			winners = append(winners, hand)
		}
	}
	if len(winners) == before {
		return append(winners, shown...)
	}
	return winners
}

// thrown lists the hands whose chance is not 0.
func (g *Game) thrown() (hands []Hand) {
	for hand := range g.Hands {
		if g.Varies() || g.Chances[hand].Sign() > 0 {
			hands = append(hands, Hand(hand))
		}
	}
	return hands
}

// decides reports whether a round that shows just these hands is no draw.
func (g *Game) decides(shown []Hand) bool { return len(g.AppendWinners(nil, shown)) < len(shown) }

// DrawsIfAllShow reports whether a round in which every hand shows is a draw.
func (g *Game) DrawsIfAllShow() bool { return !g.decides(g.thrown()) }

// FewestToDecide returns the fewest players whose round can be decisive: 2, 3, or 0 if all rounds are draws.
//
// Under Top, let all pairs draw. Up to a term that all hands share, hand i then scores the sum of u(i,j) = s(i,j) - s(j,j),
// which is symmetric. All triples draw only if u is the same for all pairs, and then every set draws.
func (g *Game) FewestToDecide() (fewest int) {
	hands := g.thrown()
	for i, a := range hands {
		for j, b := range hands[:i] {
			if g.decides([]Hand{a, b}) {
				return 2
			}
			if fewest == 0 && slices.ContainsFunc(hands[:j], func(c Hand) bool { return g.decides([]Hand{a, b, c}) }) {
				fewest = 3
			}
		}
	}
	return fewest
}

// SomeHandMissing returns Σ (1-p)^players over the hands. That is the expected number of hands that nobody
// throws in a round, and so an upper bound on the chance that one is missing. It gives the same bits on
// every processor, since the sizes of chunks depend on it.
func (g *Game) SomeHandMissing(players int) (sum float64) {
	for _, chance := range g.Chances {
		if chance.Sign() == 0 {
			continue
		}
		p, _ := chance.Float64()
		missing := 1.0
		// Repeated squaring. The conversions keep arm64 from fusing operations.
		for power, rest := 1-p, players; rest > 0; power, rest = float64(power*power), rest/2 {
			if rest%2 == 1 {
				missing = float64(missing * power)
			}
		}
		sum += missing
	}
	return sum
}

// Round plays one round. Given the hand that each player threw, it returns the
// indexes in throws of those who stay.
func (g *Game) Round(throws []int) []int {
	var shows, wins [MaxHands]bool
	var shown []Hand
	for _, hand := range throws {
		if !shows[hand] {
			shows[hand], shown = true, append(shown, Hand(hand))
		}
	}
	for _, hand := range g.AppendWinners(nil, shown) {
		wins[hand] = true
	}
	var stay []int
	for player, hand := range throws {
		if wins[hand] {
			stay = append(stay, player)
		}
	}
	return stay
}

// Thrower returns a function that throws a random hand.
func (g *Game) Thrower(random *rand.Rand) func() int {
	sum, upTo := new(big.Rat), make([]float64, len(g.Chances))
	for hand, chance := range g.Chances {
		upTo[hand], _ = sum.Add(sum, chance).Float64()
	}
	return func() int {
		drawn := random.Float64()
		return slices.IndexFunc(upTo, func(bound float64) bool { return drawn < bound })
	}
}

// Fingerprint is a hash of what decides the game's trials: its scores, chances and rules, and not its names.
func (g *Game) Fingerprint() string {
	text := fmt.Append(nil, "game", g.Scores, g.Chances)
	if g.Varies() {
		text = fmt.Append(text, g.varying)
	}
	if g.Stay != Top || g.Seats() > 1 || g.Measure != Rounds {
		text = fmt.Append(text, StayNames()[g.Stay], g.Seats(), MeasureNames()[g.Measure])
	}
	if g.Rounded {
		text = append(text, "rounded"...)
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
