package study

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/bench/internal/catalog"
	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/model/gotrial"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/sweep"
	"example.org/settle/results"
)

// Model is a game, a protocol or a trial written in Go, with its parameters still open.
// It is immutable and safe for concurrent use.
type Model struct {
	definition model.Model
	origin     catalog.Origin
	builtin    bool
	graphs     graphs.Scope
}

// Load returns a built-in model by its name, or reads a model's file.
func Load(name string) (*Model, error) {
	origin, err := catalog.Find(name)
	if err != nil {
		return nil, err
	}
	definition, err := origin.Make()
	if err != nil {
		return nil, err
	}
	return &Model{definition: definition, origin: origin, builtin: slices.Contains(catalog.Names(), name)}, nil
}

// InGo returns the model of a trial written in Go.
func InGo(m *gotrial.Model) *Model { return &Model{definition: m, origin: catalog.InGo(m)} }

// Definition returns what the stages work with.
func Definition(m *Model) model.Model { return m.definition }

// Name is the name that tables and figures show.
func (m *Model) Name() string { return m.definition.Describe().Name }

// Parameters lists the names that a sweep of the model can set.
func (m *Model) Parameters() []string { return m.definition.Describe().Names() }

// Choices lists the words that a parameter such as daemon takes, the default first. It is empty for a number.
func (m *Model) Choices(parameter string) []string {
	return slices.Clone(m.definition.Describe().Parameter(parameter).Words)
}

// Rules returns a protocol's rule file, or a game's score table at the given
// parameters as CSV. Load reads either back from a file.
func (m *Model) Rules(params string) (string, error) {
	source := m.definition.Describe().Source
	switch {
	case source == nil && params != "":
		return "", refusal.Errorf("the rules of %s are the same for all parameters; leave out %q", m.Name(), params)
	case source == nil:
		return m.origin.Text, nil
	}
	p, err := sweep.OnePoint(context.Background(), m.definition, withPlayers(params), model.Settings{})
	if err != nil {
		return "", err
	}
	return source(context.Background(), p)
}

// withPlayers adds an n to a game's parameters if they have none. Most tables do not depend on it.
func withPlayers(params string) string {
	if namesN.MatchString(params) {
		return params
	}
	return params + " n=2"
}

var namesN = regexp.MustCompile(`(?:^|\s)n\s*=`)

// Script returns the sweep and the schedule with which a Runner's Replay plays a trace of the model again.
func (m *Model) Script(ctx context.Context, trace results.Trace) (s Sweep, schedule string, err error) {
	p, err := OneNetwork(ctx, m.startless(trace.Params))
	if err != nil {
		return s, "", err
	}
	from, schedule, err := p.Network.Script(trace)
	if err != nil {
		return s, "", err
	}
	s, err = m.StartingFrom(ctx, trace.Params, from)
	return s, schedule, err
}

// StartingFrom returns the sweep of the point with some parameters, with a first configuration in place of its start.
func (m *Model) StartingFrom(ctx context.Context, params results.Params, from string) (Sweep, error) {
	s := m.startless(params)
	s.From = from
	if _, err := OnePoint(ctx, s); err != nil {
		return s, err
	}
	// The sweep stays unchecked only if the model rules its values out.
	s.Unchecked = false
	_, refused := OnePoint(ctx, s)
	s.Unchecked = refused != nil
	return s, nil
}

func (m *Model) startless(params results.Params) Sweep {
	about := m.definition.Describe()
	params = slices.DeleteFunc(slices.Clone(params), func(p results.Param) bool {
		return about.Parameter(p.Name).OfStart || p.Name == "from"
	})
	return Sweep{Model: m, Params: params.String(), Unchecked: true}
}

// MarshalJSON writes what the model was made from.
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(m.origin) }

// UnmarshalJSON reads what MarshalJSON wrote. A model written in Go comes back without its functions.
func (m *Model) UnmarshalJSON(data []byte) error {
	var o catalog.Origin
	if err := json.Unmarshal(data, &o); err != nil {
		return err
	}
	definition, err := o.Make()
	if definition == nil {
		return err
	}
	// The error is dropped, so that results still open if an earlier release accepted a file that this one refuses.
	*m = Model{definition: definition, origin: o}
	return nil
}

// KnownAs returns a model whose points carry the digest that a folder stores for it.
func KnownAs(m *Model, digest string) *Model {
	if digest == m.definition.Describe().Fingerprint {
		return m
	}
	return &Model{stored{m.definition, digest}, m.origin, m.builtin, m.graphs}
}

// IsBuiltin reports whether a model was loaded by its name. What such a model means never changes.
func IsBuiltin(m *Model) bool { return m.builtin }

// stored is a model under another fingerprint.
type stored struct {
	model.Model
	digest string
}

func (s stored) Describe() model.Description {
	about := s.Model.Describe()
	about.Fingerprint = s.digest
	return about
}

func (s stored) At(settings model.Settings) (*model.Point, error) {
	p, err := s.Model.At(settings)
	if err == nil {
		p.ID = s.digest + strings.TrimPrefix(p.ID, s.Model.Describe().Fingerprint)
	}
	return p, err
}
