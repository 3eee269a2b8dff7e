// Package gotrial makes models of trials that users write in Go.
package gotrial

import (
	"context"
	"fmt"
	"math/rand/v2"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// Model has the fields of bench.Custom, which explains them. One that was read from a folder has no functions.
type Model struct {
	Name       string
	Version    string
	Parameters []string
	Trial      func(params map[string]float64) (sim.Func, error)
	Law        func(params map[string]float64) *results.Law
}

// Describe implements [model.Model].
func (m *Model) Describe() model.Description {
	fingerprint := fmt.Sprintf("%q %q", m.Name, m.Version)
	return model.Description{Name: m.Name, Fingerprint: fingerprint, Parameters: model.Numeric(m.Parameters...)}
}

// At implements [model.Model].
func (m *Model) At(s model.Settings) (*model.Point, error) {
	at := instance{law: m.Law, params: map[string]float64{}}
	for _, name := range m.Parameters {
		if s.Numbers[name] == nil {
			return nil, fmt.Errorf("%s needs a value for %s", m.Name, name)
		}
		at.params[name], _ = s.Numbers[name].Float64()
	}
	if m.Trial != nil {
		var err error
		if at.trial, err = m.Trial(at.params); err != nil {
			return nil, model.RuledOut{Err: err, Names: m.Parameters}
		}
	}
	params := model.NumberParams(m.Parameters, s.Numbers)
	return &model.Point{
		Params: params, Values: s.Numbers, Unit: "steps", ID: fmt.Sprint(m.Describe().Fingerprint, " ", params),
		Engine: sim.FuncEngine, Instance: at,
	}, nil
}

type instance struct {
	trial  sim.Func
	law    func(map[string]float64) *results.Law
	params map[string]float64
}

func (i instance) Bind() (model.Traits, error) {
	if i.trial == nil {
		return model.Traits{}, refusal.Errorf("the model has no Trial")
	}
	return model.Traits{UserCode: true}, nil
}

// Trials cannot stop a trial, so it applies the cap once the trial has ended.
func (i instance) Trials(maxSteps uint64, _ bool) (sim.Source, error) {
	if maxSteps == 0 {
		return i.trial, nil
	}
	return sim.Func(func(random *rand.Rand) (uint64, bool) {
		time, settled := i.trial(random)
		return min(time, maxSteps), settled && time <= maxSteps
	}), nil
}

func (i instance) Solve(_ context.Context, batch []*model.Point, _ exact.Options) ([]results.Law, error) {
	var law *results.Law
	if i.law != nil {
		law = i.law(i.params)
	}
	if law == nil {
		return model.SameLaw(batch, results.Law{}), model.ErrNoLaw
	}
	return model.SameLaw(batch, *law), nil
}

func (instance) Trace(context.Context, *rand.Rand, uint64) (results.Trace, error) {
	return results.Trace{}, refusal.Errorf("a trial written in Go has no steps to show")
}
