package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"

	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// Custom describes a model whose trial is written in Go.
type Custom struct {
	Name string
	// Version must change whenever Trial does, so that stored trials are not mixed with new ones.
	Version string
	// Parameters names the numbers that a sweep must set.
	Parameters []string
	// Trial returns the function that plays one trial at the given parameters, or an
	// error if the model rules them out. Nothing caps such a trial: it must end by itself,
	// and can say that it gave up. One that outlasts a sweep's MaxSteps counts as unfinished.
	Trial func(params map[string]float64) (sim.Func, error)
	// Law, if not nil, returns the exact law at the given parameters, or nil where it is
	// not known. A law needs a Mean. A Variance sharpens its test, and with a PMF the whole distribution is tested.
	Law func(params map[string]float64) *results.Law
}

// Model returns the model, ready for a [Sweep].
func (c Custom) Model() *Model {
	return &Model{c.Name, modelOrigin{Kind: customKind, Name: c.Name, Text: c.Version, Parameters: c.Parameters}, c}
}

func (c Custom) numbers() []string   { return c.Parameters }
func (Custom) choices() []string     { return nil }
func (c Custom) fingerprint() string { return fmt.Sprintf("%q %q", c.Name, c.Version) }

func (c Custom) at(s settings) (*point, error) {
	bound := customPoint{law: c.Law, params: map[string]float64{}}
	for _, name := range c.Parameters {
		if s.numbers[name] == nil {
			return nil, refuse("%s needs a value for %s", c.Name, name)
		}
		bound.params[name], _ = s.numbers[name].Float64()
	}
	if c.Trial != nil {
		var err error
		if bound.trial, err = c.Trial(bound.params); err != nil {
			return nil, ruledOut{err, c.Parameters}
		}
	}
	params := numberParams(c.Parameters, s.numbers)
	return &point{params: params, values: s.numbers, unit: "steps", id: fmt.Sprint(c.fingerprint(), " ", params), subject: bound, engine: sim.FuncEngine}, nil
}

var errNoLaw = errors.New("no exact law is known")

type customPoint struct {
	trial  sim.Func
	law    func(map[string]float64) *results.Law
	params map[string]float64
}

func (c customPoint) check() error {
	if c.trial == nil {
		return refuse("the model has no Trial")
	}
	return nil
}

func (c customPoint) source(maxSteps uint64) (sim.Source, error) {
	if maxSteps == 0 {
		return c.trial, nil
	}
	return sim.Func(func(random *rand.Rand) (uint64, bool) {
		time, settled := c.trial(random)
		return min(time, maxSteps), settled && time <= maxSteps
	}), nil
}

func (c customPoint) solve(context.Context, exact.Options) (results.Law, error) {
	if c.law != nil {
		if law := c.law(c.params); law != nil {
			return *law, nil
		}
	}
	return results.Law{}, errNoLaw
}

// hasLaw reports whether a stored law, or the lack of one, is still what the model gives.
func (c customPoint) hasLaw(stored *results.Law) bool {
	var law *results.Law
	if c.law != nil {
		law = c.law(c.params)
	}
	if law == nil || stored == nil {
		return law == stored
	}
	now, _ := json.Marshal(law) // what cannot be encoded equals nothing stored
	before, _ := json.Marshal(stored)
	return bytes.Equal(now, before)
}
