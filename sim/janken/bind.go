package janken

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// Table is a game whose weights may still read parameters.
type Table struct {
	Hands   []string
	Scores  [][]*big.Rat
	Weights []Weight // of each hand
}

// Table returns the game's scores and chances. Where those vary, it has the formulas.
func (g *Game) Table() Table {
	t := Table{Hands: g.Hands}
	for hand, scores := range g.Scores {
		var row []*big.Rat
		for _, score := range scores {
			row = append(row, big.NewRat(score, 1))
		}
		if t.Scores = append(t.Scores, row); g.Varies() {
			t.Weights = g.varying.Weights
		} else {
			t.Weights = append(t.Weights, WeightOf(g.Chances[hand]))
		}
	}
	return t
}

// CoinTable returns the table of [Coin], with its parameter p open.
func CoinTable() Table {
	fair, _ := Coin(big.NewRat(1, 2))
	t := fair.Table()
	t.Weights, _ = ParseWeights("p:1-p")
	return t
}

// ErrNoValue is wrapped by the error for a parameter that was given no value.
var ErrNoValue = errors.New("has no value")

// Parameters lists the names that the weights read, except [PlayersLeft].
func (t Table) Parameters() (names []string) {
	for _, weight := range t.Weights {
		names = append(names, weight.Reads()...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == PlayersLeft })
}

// weighing is a table's weights with a value for each parameter.
type weighing struct {
	Table
	values map[string]Weight
}

// Bind returns the game at the given values of the parameters. A value may itself be a formula in [PlayersLeft]
// and in the values that are numbers. Where the weights do not vary, hands of weight 0 are left out.
func (t Table) Bind(values map[string]Weight) (*Game, error) {
	if len(t.Weights) != len(t.Hands) {
		return nil, fmt.Errorf("the game has %d hands, so it needs %[1]d weights, not %d", len(t.Hands), len(t.Weights))
	}
	w, varies := &weighing{t, map[string]Weight{}}, false
	for _, weight := range t.Weights {
		for names := slices.Clone(weight.Reads()); len(names) > 0; names = names[1:] {
			value, found := values[names[0]]
			_, known := w.values[names[0]]
			switch {
			case names[0] == PlayersLeft:
				varies = true
			case !found:
				return nil, fmt.Errorf("the weight %q reads %s, which %w; give one, as in %[2]s=0.3",
					weight, names[0], ErrNoValue)
			case !known:
				w.values[names[0]], names = value, append(names, value.Reads()...)
			}
		}
	}
	g, kept := &Game{}, []int(nil)
	var chances []*big.Rat
	var err error
	if varies {
		g.varying = w
	} else if chances, g.Rounded, err = w.chances(0); err != nil {
		return nil, err
	}
	for hand, name := range t.Hands {
		if varies {
			kept, g.Hands = append(kept, hand), append(g.Hands, name)
		} else if chances[hand].Sign() > 0 {
			kept, g.Hands, g.Chances = append(kept, hand), append(g.Hands, name), append(g.Chances, chances[hand])
		}
	}
	if g.Scores, err = wholeScores(t.Scores, kept); err != nil {
		return nil, err
	}
	return g, nil
}

// chances returns each hand's chance in a round among the players.
func (w *weighing) chances(players int) (chances []*big.Rat, rounded bool, err error) {
	given := map[string]*big.Rat{PlayersLeft: big.NewRat(int64(players), 1)}
	for name, value := range w.values {
		if value.number != nil {
			given[name] = value.number
		}
	}
	numbers := maps.Clone(given)
	for _, name := range slices.Sorted(maps.Keys(w.values)) {
		value, rough, err := w.values[name].at(given)
		if err != nil {
			return nil, false, fmt.Errorf("%s=%s has no value: %w", name, w.values[name], err)
		}
		numbers[name], rounded = value, rounded || rough
	}
	total := new(big.Rat)
	for hand, weight := range w.Weights {
		value, rough, err := weight.at(numbers)
		if err != nil {
			return nil, false, fmt.Errorf("the weight %s of %q has no value: %w", weight, w.Hands[hand], err)
		} else if value.Sign() < 0 {
			size, _ := value.Float64()
			return nil, false, fmt.Errorf("the weight of %q is %.6g; it must be 0 or more", w.Hands[hand], size)
		}
		chances, rounded = append(chances, new(big.Rat).Set(value)), rounded || rough
		total.Add(total, value)
	}
	if total.Sign() == 0 {
		return nil, false, errors.New("no hand has a weight above 0")
	}
	for _, chance := range chances {
		chance.Quo(chance, total)
	}
	return chances, rounded, nil
}

// String spells the weights and the values that they read.
func (w *weighing) String() string {
	var parts []string
	for _, weight := range w.Weights {
		parts = append(parts, weight.text)
	}
	for _, name := range slices.Sorted(maps.Keys(w.values)) {
		parts = append(parts, name+"="+w.values[name].text)
	}
	return strings.Join(parts, ";")
}

// Varies reports whether the chances depend on the players left. [Game.Among] then gives them.
func (g *Game) Varies() bool { return g.varying != nil }

// Among returns the game of one round among the players. Where the chances vary, some may be 0.
// It fails if a weight is then negative or has no value, or if all are 0.
func (g *Game) Among(players int) (*Game, error) {
	if !g.Varies() {
		return g, nil
	}
	chances, rounded, err := g.varying.chances(players)
	if err != nil {
		return nil, &WeightError{players, err}
	}
	return &Game{Hands: g.Hands, Scores: g.Scores, Chances: chances, Rounded: rounded, Rules: g.Rules}, nil
}

// WeightError says that the weights give no chances for some number of players.
type WeightError struct {
	Players int
	Err     error
}

func (e *WeightError) Error() string {
	return fmt.Sprintf("with %d players left, %v", e.Players, e.Err)
}
func (e *WeightError) Unwrap() error { return e.Err }

// SameChance reports whether two hands are known to be equally likely for any number of players.
func (g *Game) SameChance(a, b int) bool {
	if g.Varies() {
		return g.varying.Weights[a].text == g.varying.Weights[b].text
	}
	return g.Chances[a].Cmp(g.Chances[b]) == 0
}

// ParseTable reads a game's file as [Parse] does, and leaves the parameters of its weights open.
func ParseTable(file, text string) (Table, error) {
	t, err := read(file, text)
	return Table{t.hands, t.scores, t.weights}, err
}

// Parse reads a game in one of the forms of docs/games.md: a table of what each row's hand scores
// against each column's, or a list of who beats whom. A column or a row named "weight" gives
// the hands' relative chances; hands of weight 0 are left out.
// An election that may never end gives ErrNeverEnds. The file's name is for messages.
func Parse(file, text string) (*Game, error) {
	t, err := ParseTable(file, text)
	if err != nil {
		return nil, err
	}
	g, err := t.Bind(nil)
	if err == nil {
		err = g.CheckEnds()
	}
	if err != nil {
		return nil, &input.Error{File: file, Err: err}
	}
	return g, nil
}
