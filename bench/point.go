package bench

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// settings is what a user asks of a model for one point.
type settings struct {
	numbers   map[string]*big.Rat
	choices   map[string]string
	from      string
	unchecked bool
}

func (s settings) withNumber(name string, value *big.Rat) settings {
	numbers := map[string]*big.Rat{}
	maps.Copy(numbers, s.numbers)
	numbers[name] = value
	s.numbers = numbers
	return s
}

func (s settings) withChoice(name, word string) settings {
	choices := map[string]string{}
	maps.Copy(choices, s.choices)
	choices[name] = word
	s.choices = choices
	return s
}

// point is a model with every parameter bound.
type point struct {
	model  *Model
	asked  settings
	params results.Params      // as tables show them, defaults included
	values map[string]*big.Rat // the numeric ones, for formulas
	unit   string              // what the time counts
	// id names all that decides the law of the time. Names of files and models are no part of it.
	id     string
	engine sim.Engine
	subject
}

// subject is what can be done with a point.
type subject interface {
	// check binds the rules, and returns any mistake that shows.
	check() error
	// source returns the trials under a cap, of which 0 means none.
	source(maxSteps uint64) (sim.Source, error)
	// solve returns the exact law.
	solve(ctx context.Context, opts exact.Options) (results.Law, error)
}

func (m *Model) point(s settings) (*point, error) {
	p, err := m.at(s)
	if err != nil {
		return nil, refused(err)
	}
	p.model, p.asked = m, s
	p.id = strings.Replace(p.id, m.family.fingerprint(), m.fingerprint(), 1)
	return p, nil
}

// String names the point as a command line would, without the settings that are at their usual values.
func (p *point) String() string {
	brief := slices.DeleteFunc(slices.Clone(p.params), func(param results.Param) bool {
		words := p.model.Choices(param.Name)
		return len(words) > 0 && words[0] == param.Value || param == results.Param{Name: "faults", Value: "0"}
	})
	return results.Point{Model: p.model.name, Params: brief}.String()
}

func (p *point) record() results.Point {
	return results.Point{Model: p.model.name, Params: p.params, Unit: p.unit}
}

// blame names the point in an error.
func (p *point) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%v: %w", p, err)
}

// job returns some trials of the point. Each purpose, such as a pilot's, has a random stream of its own.
func (p *point) job(purpose string, seed, trials, maxSteps uint64) (sim.Job, error) {
	source, err := p.source(maxSteps)
	return sim.Job{ID: p.jobID(purpose, maxSteps), Seed: seed, Source: source, Trials: trials}, p.blame(refused(err))
}

func (p *point) jobID(purpose string, maxSteps uint64) string {
	return fmt.Sprintf("%s %s max-steps=%d", purpose, p.id, maxSteps)
}
