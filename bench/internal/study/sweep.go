package study

import (
	"cmp"
	"context"
	"strings"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/model/survival"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/results"
)

// The limits of a [Sweep]'s counts.
const (
	MaxTrials = 1_000_000_000_000_000
	MaxSteps  = 1_000_000_000_000_000_000
	MaxStates = 1_000_000_000_000
	MaxEffort = 1_000_000_000
)

// Sweep names some points of a model, and says how to sample and solve them.
// Only Model and Params are needed; any other field left zero takes its default.
type Sweep struct {
	// Name is how a study's figures and tables refer to the sweep.
	Name  string `json:"name,omitzero"`
	Model *Model `json:"model"`
	// Params lists values as the command line does: "hands=3,4,5 n=2..20".
	Params string `json:"params,omitzero"`
	// From is a ring's first configuration, such as "l=1,3,0,2,2 t=2,0,3,2,0".
	From string `json:"from,omitzero"`
	// Unchecked takes values that a protocol's "require" rules out.
	Unchecked bool `json:"unchecked,omitzero"`

	// Tail, such as "10,50..100:10", asks for P(time > T) at each of these times, in place of the time itself.
	// Each T is a point of its own, with the parameter "time".
	Tail string `json:"tail,omitzero"`

	// Observe, in place of the time, measures an expression over a protocol's whole network or a game's players.
	Observe string `json:"observe,omitzero"`
	// At lists the numbers of steps after which it is observed, as Params would: "0..20,end". They become the
	// parameter "time". By default it is observed at the end.
	At string `json:"at,omitzero"`

	// Trials is the number of trials a point. By default it is a million, or fewer,
	// down to 1000, so that a point takes about 1e9 steps.
	Trials uint64 `json:"trials,omitzero"`
	// Precision, in place of Trials, is the half-width wanted of the mean's interval, as a share of the mean.
	Precision float64 `json:"precision,omitzero"`
	// MaxSteps caps a trial. By default there is no cap where the model surely ends,
	// and else one far past any time that a pilot saw.
	MaxSteps uint64 `json:"max_steps,omitzero"`
	// MaxStates bounds what the exact solver explores. The default depends on the task.
	MaxStates uint64 `json:"max_states,omitzero"`

	// Search also looks for the longest run at each point. Effort is the work of a search, in
	// millions of operations; it applies as well to the searches that a claim about the worst case makes.
	Search bool   `json:"search,omitzero"`
	Effort uint64 `json:"effort,omitzero"`

	NoExact      bool `json:"no_exact,omitzero"`      // simulate only
	NoSimulation bool `json:"no_simulation,omitzero"` // solve only

	// Trends asks for fits and extremes. A claim ignores them.
	Trends Trends `json:"trends,omitzero"`

	Place Place `json:"-"`

	library *graphs.Library // that the sweeps of a running study share
}

// ValidateSweep checks a sweep's counts.
func ValidateSweep(s Sweep) error {
	switch {
	case s.Model == nil:
		return refusal.Errorf("no model is named")
	case s.Trials > 0 && s.Precision != 0:
		return refusal.Errorf("give either the trials or the precision, which decides them")
	case !(s.Precision >= 0 && s.Precision < 1):
		return refusal.Errorf("the precision is %v, but must lie between 0 and 1", s.Precision)
	case s.Trials > MaxTrials || s.MaxSteps > MaxSteps || s.MaxStates > MaxStates:
		return refusal.Errorf("the limits are %.0e trials, %.0e steps and %.0e states",
			float64(MaxTrials), float64(MaxSteps), float64(MaxStates))
	case s.At != "" && strings.TrimSpace(s.Observe) == "":
		return refusal.Errorf("Sweep.At gives the times of an expression, so it needs Sweep.Observe")
	case s.Observe != "" && s.Tail != "":
		return refusal.Errorf("give either Sweep.Observe or Sweep.Tail")
	case s.Observe != "" && s.Search:
		return refusal.Errorf("a search looks for a long run, so it cannot observe an expression")
	case s.Effort > MaxEffort:
		return refusal.Errorf("the limit on a search's effort is %.0e", float64(MaxEffort))
	case s.NoExact && s.NoSimulation && !s.Search:
		return refusal.Errorf("with neither exact values nor simulation there is nothing to do")
	}
	return nil
}

// Settings returns what a sweep asks of all its points, besides its Params.
func Settings(s Sweep) model.Settings {
	scope := s.Model.graphs
	scope.Library = cmp.Or(s.library, new(graphs.Library))
	return model.Settings{From: s.From, Unchecked: s.Unchecked, Graphs: scope}
}

// Asked returns the model of the quantity that a sweep asks for, and the values of its parameters.
func Asked(s Sweep) (m model.Model, params string) {
	if s.Tail != "" {
		return survival.Of(s.Model.definition), s.Params + " " + results.TimeParam + "=" + s.Tail
	}
	if s.Observe != "" {
		if params = s.Params; s.At != "" {
			params += " " + results.TimeParam + "=" + s.At
		}
		return model.Observed(s.Model.definition, s.Observe), params
	}
	return s.Model.definition, s.Params
}

// OnePoint returns the only point of a sweep.
func OnePoint(ctx context.Context, s Sweep) (*model.Point, error) {
	if err := ValidateSweep(s); err != nil {
		return nil, err
	}
	return sweep.OnePoint(ctx, s.Model.definition, s.Params, Settings(s))
}

// OneNetwork is OnePoint for a model that has schedules.
func OneNetwork(ctx context.Context, s Sweep) (*model.Point, error) {
	p, err := OnePoint(ctx, s)
	if err == nil && p.Network == nil {
		err = refusal.Errorf("%s is not a protocol, so it has no schedule to replay", p.Name())
	}
	return p, err
}
