// Package game makes models of elections: a score table with its weights and rules, and n players.
package game

import (
	"context"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.org/settle/bench/internal/model"
	"example.org/settle/sim/input"
	"example.org/settle/sim/janken"
)

type game struct {
	about model.Description
	// parameter is that of a built-in game, with its default.
	parameter string
	byDefault *big.Rat
	// build returns the game at a value of that parameter. It is nil for a table whose weights read parameters.
	build func(parameter *big.Rat) (*janken.Game, error)
	// open, if not nil, is the table with the parameters of its weights open.
	open   *janken.Table
	file   string   // empty for a built-in game
	tables sync.Map // by the settings that decide them, so that each is built once
}

// The parameters of the rules, and the one that replaces a game's weights.
const stay, winners, measure, weights = "stay", "winners", "measure", "weights"

// Names lists the built-in games.
func Names() []string { return []string{"janken", "coin"} }

// Builtin returns the built-in game of a name.
func Builtin(name string) (model.Model, error) {
	var g *game
	switch name {
	case "janken":
		g = &game{parameter: "hands", byDefault: big.NewRat(3, 1), build: withHands}
		g.describe(name, model.Numeric("hands"), nil)
		g.about.About = "Election by rock-paper-scissors with any number of hands"
	case "coin":
		g = &game{parameter: "p", byDefault: big.NewRat(1, 2), build: janken.Coin}
		g.open = new(janken.CoinTable())
		g.describe(name, nil, []string{"p"})
		g.about.About = "Election by coin flips, in which heads stay"
	default:
		return nil, fmt.Errorf("unknown game %q", name)
	}
	g.about.Usage = fmt.Sprintf("n %s=%s", g.parameter, input.FormatNumber(g.byDefault))
	return g, nil
}

// describe lists the parameters. ofWeights names those that the table's own weights read.
// Every game has p as well, for the weights that a sweep gives it.
func (g *game) describe(name string, parameters []model.Parameter, ofWeights []string) {
	for _, name := range ofWeights {
		if name != "n" && name != winners {
			parameters = append(parameters, model.Parameter{Name: name, MayRead: janken.PlayersLeft})
		}
	}
	parameters = append(parameters, model.Parameter{Name: "n"}, model.Parameter{Name: weights, Words: []string{}})
	if !slices.Contains(ofWeights, "p") {
		parameters = append(parameters, model.Parameter{Name: "p", MayRead: janken.PlayersLeft})
	}
	g.about = model.Description{Name: name, Source: g.source, Parameters: append(parameters,
		model.Parameter{Name: stay, Words: janken.StayNames(), Usual: janken.StayNames()[janken.Top]},
		model.Parameter{Name: winners, Usual: "1"},
		model.Parameter{Name: measure, Words: janken.MeasureNames(), Usual: janken.MeasureNames()[janken.Rounds], OfMeasure: true},
	)}
}

func withHands(value *big.Rat) (*janken.Game, error) {
	hands, err := model.WholeNumber("hands", value, math.MinInt32, math.MaxInt32)
	if err != nil {
		return nil, fmt.Errorf("janken does not allow hands=%s: it needs a whole number of hands", input.FormatNumber(value))
	}
	return janken.Janken(hands)
}

// Parse reads a game's file. Even after an error, the model names its points, so that stored results still open.
func Parse(file, text string) (model.Model, error) {
	t, err := janken.ParseTable(file, text)
	g, parameters := &game{file: file}, t.Parameters()
	g.describe(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), nil, parameters)
	if i := slices.IndexFunc(parameters, func(name string) bool {
		return name == stay || name == measure || name == weights
	}); i >= 0 {
		err = input.Errorf(file, 0, "a weight reads %s, which is no number; give the parameter another name", parameters[i])
	}
	if err == nil && len(parameters) > 0 {
		g.open, g.about.Fingerprint = &t, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, "table", t.Scores, t.Weights)))
		return g, nil
	}
	var parsed *janken.Game
	if err == nil {
		if parsed, err = t.Bind(nil); err == nil && parsed.With(janken.Rules{Stay: janken.Unbeaten}).CheckEnds() != nil {
			err = parsed.CheckEnds() // no rule would end it
		}
		err = g.inFile(err)
	}
	if g.open = &t; err != nil {
		parsed, g.open = new(janken.Game), nil
		g.build = func(*big.Rat) (*janken.Game, error) { return parsed, nil }
	}
	g.about.Fingerprint = parsed.Fingerprint()
	return g, err
}

// inFile names the game's file in an error, if it has one. It leaves nil as it is.
func (g *game) inFile(err error) error {
	if err == nil || g.file == "" {
		return err
	}
	return &input.Error{File: g.file, Err: err}
}

func (g *game) Describe() model.Description { return g.about }

// source writes the score table as a user's file, with a column of weights where the hands' chances differ.
func (g *game) source(_ context.Context, p *model.Point) (string, error) {
	game, ok := p.Instance.(instance)
	if !ok {
		return "", errors.New("the point is not of a game")
	}
	t := game.game.Table()
	rows := [][]string{append([]string{""}, t.Hands...)}
	for i, hand := range t.Hands {
		row := []string{hand}
		for _, score := range game.game.Scores[i] {
			row = append(row, strconv.FormatInt(score, 10))
		}
		rows = append(rows, row)
	}
	if slices.ContainsFunc(t.Weights, func(w janken.Weight) bool { return w.String() != t.Weights[0].String() }) {
		rows[0] = append(rows[0], "weight")
		for i, weight := range t.Weights {
			rows[i+1] = append(rows[i+1], weight.String())
		}
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}
