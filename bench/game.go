package bench

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/input"
	"example.org/settle/sim/janken"
	elections "example.org/settle/sim/sampler/election"
)

// game is a family of elections: a score table that depends on at most one parameter, and n players.
type game struct {
	about     string
	parameter string
	standard  *big.Rat // the parameter's default
	digest    string
	table     func(parameter *big.Rat) (*janken.Game, error)
	built     *sync.Map // the election of each value of the parameter, but for its players
}

// election builds each score table once, however many points share it.
func (g game) election(parameter *big.Rat, players int) (election, error) {
	key := fmt.Sprint(parameter)
	built, found := g.built.Load(key)
	if !found {
		table, err := g.table(parameter)
		if err != nil {
			return election{}, ruledOut{err, []string{g.parameter}}
		}
		built, _ = g.built.LoadOrStore(key, election{game: table, fingerprint: table.Fingerprint()})
	}
	e := built.(election)
	e.players = players
	return e, nil
}

var builtinGames = map[string]game{
	"janken": {
		about: "Election by rock-paper-scissors with any number of hands", parameter: "hands", standard: big.NewRat(3, 1),
		table: func(value *big.Rat) (*janken.Game, error) {
			hands, err := wholeNumber("hands", value, math.MinInt32, math.MaxInt32)
			if err != nil {
				return nil, refuse("janken does not allow hands=%s: it needs a whole number of hands", input.FormatNumber(value))
			}
			return janken.Janken(hands)
		},
	},
	"coin": {about: "Election by coin flips, in which heads stay", parameter: "p", standard: big.NewRat(1, 2), table: janken.Coin},
}

func tableGame(file, text string) (game, error) {
	g, err := janken.Parse(file, text)
	if err != nil {
		return game{}, err
	}
	return game{digest: g.Fingerprint(), built: new(sync.Map), table: func(*big.Rat) (*janken.Game, error) { return g, nil }}, nil
}

func (g game) numbers() []string {
	if g.parameter == "" {
		return []string{"n"}
	}
	return []string{g.parameter, "n"}
}

func (game) choices() []string     { return nil }
func (g game) fingerprint() string { return g.digest }
func (g game) usage() string {
	return fmt.Sprintf("n %s=%s", g.parameter, input.FormatNumber(g.standard))
}

func (g game) at(s settings) (*point, error) {
	if s.from != "" {
		return nil, refuse("a game has no configuration to start from; --from is for rings")
	}
	if s.numbers["n"] == nil {
		return nil, refuse("a game needs the number of players, such as n=10")
	}
	players, err := wholeNumber("n", s.numbers["n"], 1, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	p := &point{unit: "rounds", engine: elections.Engine, values: map[string]*big.Rat{"n": s.numbers["n"]}}
	value := cmp.Or(s.numbers[g.parameter], g.standard)
	e, err := g.election(value, players)
	if err != nil {
		return nil, err
	}
	if g.parameter != "" {
		p.values[g.parameter] = value
	}
	p.params = numberParams(g.numbers(), p.values)
	p.id, p.subject = fmt.Sprintf("%s n=%d", e.fingerprint, players), e
	return p, nil
}

// numberParams lists those of the named parameters that have a value.
func numberParams(names []string, values map[string]*big.Rat) (params results.Params) {
	for _, name := range names {
		if value := values[name]; value != nil {
			params = append(params, results.Param{Name: name, Value: input.FormatNumber(value)})
		}
	}
	return params
}

// scoreTable writes the game as a user's table, with a column of weights where the hands' chances differ.
func (g game) scoreTable(m *Model, params string) (string, error) {
	if !strings.Contains(" "+params, " n=") {
		params += " n=2"
	}
	p, err := Sweep{Model: m, Params: params}.onePoint(context.Background())
	if err != nil {
		return "", err
	}
	table := p.subject.(election).game
	rows := [][]string{append([]string{""}, table.Hands...)}
	weighted := false
	for i, hand := range table.Hands {
		row := []string{hand}
		for _, score := range table.Scores[i] {
			row = append(row, strconv.FormatInt(score, 10))
		}
		rows = append(rows, row)
		weighted = weighted || table.Chances[i].Cmp(table.Chances[0]) != 0
	}
	if weighted {
		rows[0] = append(rows[0], "weight")
		for i, chance := range table.Chances {
			rows[i+1] = append(rows[i+1], input.FormatNumber(chance))
		}
	}
	var text strings.Builder
	err = csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}

type election struct {
	game        *janken.Game
	fingerprint string
	players     int
}

// leastRounds is a lower bound on the mean, of at least 1. Where a round is a draw if every
// hand shows, the first elimination needs one to be absent, which has a chance of at most Σ (1-p)^n.
func (e election) leastRounds() float64 {
	if !e.game.DrawsIfAllShow() {
		return 1
	}
	absent := 0.0
	for _, chance := range e.game.Chances {
		p, _ := chance.Float64()
		absent += math.Pow(1-p, float64(e.players))
	}
	return max(1, 1/absent)
}

func (election) check() error { return nil }

func (e election) source(maxSteps uint64) (sim.Source, error) {
	return elections.New(e.game, e.players, maxSteps)
}

func (e election) solve(ctx context.Context, opts exact.Options) (results.Law, error) {
	return exact.Election(ctx, e.game, e.players, opts)
}
