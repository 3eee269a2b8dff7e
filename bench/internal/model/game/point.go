package game

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"

	"example.org/settle/bench/internal/model"
	"example.org/settle/results"
	"example.org/settle/sim/input"
	"example.org/settle/sim/janken"
	"example.org/settle/sim/sampler/election"
)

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
	numbers := map[string]*big.Rat{winners: big.NewRat(1, 1)}
	if g.parameter != "" {
		numbers[g.parameter] = g.byDefault
	}
	maps.Copy(numbers, s.Numbers)
	rules, err := rulesOf(s.Words, numbers[winners], players)
	if err != nil {
		return nil, err
	}
	r, err := g.request(s.Words, numbers, rules)
	if err != nil {
		return nil, err
	}
	t, err := g.table(r)
	if err == nil {
		err = t.checkWeights(players)
	}
	if err != nil {
		return nil, model.RuledOut{Err: g.inFile(err), Names: slices.Sorted(maps.Keys(r.values))}
	}
	// One recurrence solves a table for every number of players, so those are a batch.
	p := &model.Point{
		Unit: []string{"rounds", "throws", "decisive rounds"}[rules.Measure], Growth: t.growth,
		ID: fmt.Sprintf("%s n=%d", t.fingerprint, players), Batch: t.fingerprint,
		Engine: election.Engine, Instance: instance{t.Game, players}, Tails: instance{t.Game, players}.tails(),
	}
	if _, readsN := r.values["n"]; readsN {
		p.Growth = nil // each n has a game of its own
	}
	g.name(p, r, s.Words, numbers)
	p.Observe = func(text string) (model.Observation, error) { return instance{t.Game, players}.observe(text, p.Values) }
	if name := slices.IndexFunc(g.about.Parameters, func(v model.Parameter) bool {
		return v.MayRead != "" && s.Words[v.Name] != "" && p.Unused[v.Name] != nil
	}); name >= 0 {
		return nil, p.Unused[g.about.Parameters[name].Name]
	}
	return p, nil
}

// name fills in a point's parameters. The rules go without saying where they are the usual ones.
func (g *game) name(p *model.Point, r request, words map[string]string, numbers map[string]*big.Rat) {
	p.Values, p.Unused = map[string]*big.Rat{}, map[string]error{}
	for _, parameter := range g.about.Parameters {
		name := parameter.Name
		value := cmp.Or(words[name], parameter.Usual)
		if _, read := r.values[name]; parameter.MayRead != "" && !read {
			p.Unused[name] = fmt.Errorf("no weight of %s reads %s; give weights that do, such as weights=%[2]s:1:1",
				g.about.Name, name)
			continue
		}
		if words[name] == "" && numbers[name] != nil {
			p.Values[name], value = numbers[name], input.FormatNumber(numbers[name])
		}
		if value != "" {
			p.Implied = append(p.Implied, results.Param{Name: name, Value: value})
		}
		if value != parameter.Usual {
			p.Params = append(p.Params, results.Param{Name: name, Value: value})
		}
	}
	p.Identity = p.Params
}

func rulesOf(words map[string]string, seats *big.Rat, players int) (rules janken.Rules, err error) {
	choose := func(name string, choices []string) int {
		i := slices.Index(choices, cmp.Or(words[name], choices[0]))
		if i < 0 {
			err = fmt.Errorf("%s=%s is not allowed: a game takes %s", name, words[name], strings.Join(choices, ", "))
		}
		return i
	}
	rules.Stay = janken.Stay(choose(stay, janken.StayNames()))
	if rules.Measure = janken.Measure(choose(measure, janken.MeasureNames())); err != nil {
		return rules, err
	}
	if rules.Winners, err = model.WholeNumber(winners, seats, 1, math.MaxInt32); err == nil && rules.Winners > players {
		err = fmt.Errorf("winners=%d is not allowed: there are only n=%d players", rules.Winners, players)
		err = model.RuledOut{Err: err, Names: []string{"n", winners}}
	}
	return rules, err
}

// request is all that decides a table.
type request struct {
	rules   janken.Rules
	own     *big.Rat                 // the built-in game's parameter, if it is a number
	weights []janken.Weight          // in place of the game's own, or nil
	values  map[string]janken.Weight // of the parameters that the table reads
}

func (g *game) request(words map[string]string, numbers map[string]*big.Rat, rules janken.Rules) (r request, err error) {
	r = request{rules: rules, values: map[string]janken.Weight{}}
	var reads []string
	if text := words[weights]; text != "" {
		if r.weights, err = janken.ParseWeights(text); err != nil {
			return r, fmt.Errorf("weights=%s is not allowed: it is a number or a formula for each hand, "+
				"with colons between them, as in 2:1:1; %w", text, err)
		}
		reads = janken.Table{Weights: r.weights}.Parameters()
	} else if g.open != nil {
		reads = g.open.Parameters()
	}
	if g.open == nil && g.parameter != "" {
		reads = append(reads, g.parameter)
	}
	for ; len(reads) > 0; reads = reads[1:] {
		name := reads[0]
		_, known := r.values[name]
		switch {
		case known || name == janken.PlayersLeft:
		case !slices.Contains(g.about.Numbers(), name):
			names := append(g.about.Numbers(), janken.PlayersLeft)
			return r, fmt.Errorf("a weight of %s cannot read %s; it can read %s", g.about.Name, name, strings.Join(names, ", "))
		case words[name] != "":
			if r.values[name], err = janken.ParseWeight(words[name]); err != nil {
				return r, fmt.Errorf("%s=%s is not allowed: %w", name, words[name], err)
			}
			reads = append(reads, r.values[name].Reads()...)
		case numbers[name] != nil:
			r.values[name] = janken.WeightOf(numbers[name])
		}
	}
	if words[g.parameter] == "" {
		r.own = numbers[g.parameter]
	}
	return r, nil
}

// table is a game under its rules, with what is worked out once for all its points.
type table struct {
	*janken.Game
	fingerprint string
	growth      func() string

	mutex   sync.Mutex
	checked int // the weights are allowed for up to so many players
}

func (g *game) table(r request) (*table, error) {
	key := fmt.Sprint(r.rules, r.own, r.weights, r.values)
	built, found := g.tables.Load(key)
	if !found {
		game, err := g.bind(r)
		if err != nil {
			return nil, err
		}
		game = game.With(r.rules)
		built, _ = g.tables.LoadOrStore(key, &table{
			Game: game, fingerprint: game.Fingerprint(), growth: sync.OnceValue(func() string { return growth(game) }),
		})
	}
	return built.(*table), nil
}

// bind builds a game. Under the top rule, it refuses one with fixed weights that never ends.
func (g *game) bind(r request) (*janken.Game, error) {
	open := g.open
	if open == nil || r.own != nil && r.weights == nil {
		game, err := g.build(r.own)
		if err != nil || r.weights == nil {
			return game, err
		}
		open = new(game.Table())
	}
	t := *open
	if r.weights != nil {
		t.Weights = r.weights
	}
	game, err := t.Bind(r.values)
	if err == nil && r.rules.Stay == janken.Top && !game.Varies() {
		err = game.CheckEnds()
	}
	if err != nil && len(r.values) > 0 && !errors.Is(err, janken.ErrNoValue) {
		var at results.Params
		for _, name := range slices.Sorted(maps.Keys(r.values)) {
			at = append(at, results.Param{Name: name, Value: r.values[name].String()})
		}
		err = fmt.Errorf("at %v, %w", at, err)
	}
	return game, err
}

// checkWeights tries weights that vary at the given players, and at every smaller
// number up to a limit. A mistake past that shows when a round meets it.
func (t *table) checkWeights(players int) error {
	const mostChecked = 10_000
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for next := max(2, t.checked+1); t.Varies() && next <= min(players, mostChecked); next++ {
		if _, err := t.Among(next); err != nil {
			return err
		}
		t.checked = next
	}
	if players <= mostChecked {
		return nil
	}
	_, err := t.Among(players)
	return err
}
