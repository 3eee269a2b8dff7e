// Package game makes models of elections: a score table that depends on at most one parameter, and n players.
package game

import (
	"cmp"
	"context"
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
	"example.org/settle/sim/sampler/election"
)

type game struct {
	about     model.Description
	parameter string   // of the table; empty if there is none
	byDefault *big.Rat // the parameter's default
	build     func(parameter *big.Rat) (*janken.Game, error)
	tables    sync.Map // by the parameter's value, so that each is built once
}

// table is a score table with its fingerprint.
type table struct {
	*janken.Game
	fingerprint string
}

// Names lists the built-in games.
func Names() []string { return []string{"janken", "coin"} }

// Builtin returns the built-in game of a name.
func Builtin(name string) (model.Model, error) {
	switch name {
	case "janken":
		return family(name, "Election by rock-paper-scissors with any number of hands", "hands", big.NewRat(3, 1), withHands), nil
	case "coin":
		return family(name, "Election by coin flips, in which heads stay", "p", big.NewRat(1, 2), janken.Coin), nil
	}
	return nil, fmt.Errorf("unknown game %q", name)
}

func family(name, about, parameter string, byDefault *big.Rat, build func(*big.Rat) (*janken.Game, error)) *game {
	g := &game{parameter: parameter, byDefault: byDefault, build: build}
	g.about = model.Description{
		Name: name, About: about, Parameters: model.Numeric(parameter, "n"), Source: g.source,
		Usage: fmt.Sprintf("n %s=%s", parameter, input.FormatNumber(byDefault)),
	}
	return g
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
	parsed, err := janken.Parse(file, text)
	g := &game{build: func(*big.Rat) (*janken.Game, error) { return parsed, nil }}
	g.about = model.Description{
		Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), Parameters: model.Numeric("n"), Source: g.source,
	}
	if err != nil {
		parsed = new(janken.Game)
	}
	g.about.Fingerprint = parsed.Fingerprint()
	return g, err
}

func (g *game) Describe() model.Description { return g.about }

func (g *game) At(s model.Settings) (*model.Point, error) {
	if s.From != "" {
		return nil, errors.New("a game has no configuration to start from; Sweep.From is for rings")
	}
	if s.Numbers["n"] == nil {
		return nil, errors.New("a game needs the number of players, such as n=10")
	}
	players, err := model.WholeNumber("n", s.Numbers["n"], 1, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	values := map[string]*big.Rat{"n": s.Numbers["n"]}
	if g.parameter != "" {
		values[g.parameter] = cmp.Or(s.Numbers[g.parameter], g.byDefault)
	}
	t, err := g.table(values)
	if err != nil {
		return nil, err
	}
	// One recurrence solves a table for every number of players, so those are a batch.
	return &model.Point{
		Params: model.NumberParams(g.about.Numbers(), values), Values: values, Unit: "rounds",
		ID: fmt.Sprintf("%s n=%d", t.fingerprint, players), Batch: t.fingerprint,
		Engine: election.Engine, Instance: instance{t.Game, players},
	}, nil
}

func (g *game) table(values map[string]*big.Rat) (table, error) {
	key := fmt.Sprint(values[g.parameter])
	built, found := g.tables.Load(key)
	if !found {
		t, err := g.build(values[g.parameter])
		if err != nil {
			return table{}, model.RuledOut{Err: err, Names: []string{g.parameter}}
		}
		built, _ = g.tables.LoadOrStore(key, table{t, t.Fingerprint()})
	}
	return built.(table), nil
}

// source writes the score table as a user's file, with a column of weights where the hands' chances differ.
func (g *game) source(_ context.Context, p *model.Point) (string, error) {
	t, err := g.table(p.Values)
	if err != nil {
		return "", err
	}
	rows := [][]string{append([]string{""}, t.Hands...)}
	for i, hand := range t.Hands {
		row := []string{hand}
		for _, score := range t.Scores[i] {
			row = append(row, strconv.FormatInt(score, 10))
		}
		rows = append(rows, row)
	}
	if slices.ContainsFunc(t.Chances, func(chance *big.Rat) bool { return chance.Cmp(t.Chances[0]) != 0 }) {
		rows[0] = append(rows[0], "weight")
		for i, chance := range t.Chances {
			rows[i+1] = append(rows[i+1], input.FormatNumber(chance))
		}
	}
	var text strings.Builder
	err = csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}
