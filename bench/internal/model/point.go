package model

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"example.org/settle/bench/internal/graphs"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/input"
)

// Settings is what a user asks of a model for one point.
type Settings struct {
	Numbers   map[string]*big.Rat
	Words     map[string]string
	From      string // the first configuration
	Unchecked bool   // take values that the model rules out
	Graphs    graphs.Scope
}

// WithNumber returns a copy that sets one more number.
func (s Settings) WithNumber(name string, value *big.Rat) Settings {
	s.Numbers = with(s.Numbers, name, value)
	return s
}

// WithWord returns a copy that sets one more word.
func (s Settings) WithWord(name, word string) Settings {
	s.Words = with(s.Words, name, word)
	return s
}

func with[V *big.Rat | string](values map[string]V, name string, value V) map[string]V {
	more := map[string]V{}
	maps.Copy(more, values)
	more[name] = value
	return more
}

// Point is a model with every parameter bound.
type Point struct {
	Model    Model
	Settings Settings
	Params   results.Params      // as tables show them, defaults included
	Values   map[string]*big.Rat // the numeric ones, for formulas
	Unit     string              // what the time counts
	// Quantity names what is measured, unless that is the time.
	Quantity string
	// ID names all that decides the distribution of the time. Names of files and models are no part of it.
	ID string
	// Identity is the parameters as the ID has them. Implied is Params with the settings that go without saying,
	// such as graph=ring. A model may leave both out, if they are the same as Params.
	Identity, Implied results.Params
	// Unused gives the reason for each setting that does not bear on this point, such as the width of a path.
	Unused map[string]error
	// Batch is the same for points that are solved together more cheaply than apart. Empty means the ID.
	Batch  string
	Engine sim.Engine
	// Adversary, if not empty, makes the daemon's choices. Such a point is solved, and has no trials.
	Adversary exact.Adversary
	// Growth, if not nil, says how the mean grows with n. It returns "" where theory does not tell.
	Growth func() string
	Instance
	// Network is nil for a point that has no configurations.
	Network Network
	// TailOf takes the place of Network in the tail of a protocol, which has no runs to trace or search.
	TailOf Network
	Tails  Tails
	// Tail is nil unless the point's quantity is P(time > T).
	Tail Tail
	// Observe is nil for a point that has no state to look at.
	Observe func(expression string) (Observation, error)
	// Encoding is nil unless the point is of an [Observed] model.
	Encoding func() (results.Encoding, error)
	// Shared, if not nil, gives uncapped trials that the points of one Batch can play together, given the same keys.
	Shared func() (sim.Source, error)
}

// At returns a model's point with the given settings.
func At(m Model, s Settings) (*Point, error) {
	p, err := m.At(s)
	if err != nil {
		return nil, refusal.Mark(err)
	}
	if p.Model, p.Settings = m, s; p.Implied == nil {
		p.Identity, p.Implied = p.Params, p.Params
	}
	return p, nil
}

// Name is the name of the point's model.
func (p *Point) Name() string { return p.Model.Describe().Name }

// Protocol returns the network that the point's quantity is measured on, or nil for a game.
func (p *Point) Protocol() Network {
	if p.Network != nil {
		return p.Network
	}
	return p.TailOf
}

// Without returns some of the point's parameters, except those for which drop is true.
func (p *Point) Without(params results.Params, drop func(Parameter, results.Param) bool) results.Params {
	about := p.Model.Describe()
	return slices.DeleteFunc(slices.Clone(params), func(v results.Param) bool { return drop(about.Parameter(v.Name), v) })
}

// ShowImplied gives points the settings that go without saying wherever another of them differs in those.
func ShowImplied(points []*Point) {
	type setting struct {
		name      string
		ofNetwork bool // a protocol's measure is not a game's
	}
	shown := map[setting]bool{}
	for _, p := range points {
		for _, v := range p.Params {
			s := setting{v.Name, p.Protocol() != nil}
			shown[s] = shown[s] || p.Model.Describe().Parameter(v.Name).Usual != ""
		}
	}
	for _, p := range points {
		p.Params = slices.DeleteFunc(slices.Clone(p.Implied), func(v results.Param) bool {
			return !shown[setting{v.Name, p.Protocol() != nil}] && p.Params.Get(v.Name) == ""
		})
	}
}

// String names the point as a command line would, without the settings that are at their usual values.
func (p *Point) String() string {
	brief := p.Without(p.Params, func(parameter Parameter, value results.Param) bool { return value.Value == parameter.Usual })
	return results.Point{Model: p.Name(), Params: brief}.String()
}

// Record returns the point with no results yet.
func (p *Point) Record() results.Point {
	record := results.Point{Model: p.Name(), Params: p.Params, Unit: p.Unit, Quantity: p.Quantity, Tail: p.Tail != nil}
	if p.Encoding != nil {
		record.Encoding, _ = p.Encoding() // Bind reports the error
	}
	return record
}

// Size is the number of processes or players, or 1 where the model has no n.
func (p *Point) Size() float64 {
	if n := p.Values["n"]; n != nil {
		size, _ := n.Float64()
		return max(size, 1)
	}
	return 1
}

// Wrap names the point in an error. It leaves nil as it is.
func (p *Point) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%v: %w", p, err)
}

// NoTrials refuses to simulate a point that has an adversary.
func (p *Point) NoTrials() error {
	return refusal.Errorf("choice=%s cannot be simulated, as that daemon must be solved for: "+
		"Runner.Solve gives its mean, and Runner.Search looks for long runs where that is out of reach", p.Adversary)
}

// JobID names some trials of the point. Each purpose, such as a pilot's, has a random stream of its own.
func (p *Point) JobID(purpose string, maxSteps uint64) string {
	return fmt.Sprintf("%s %s max-steps=%d", purpose, p.ID, maxSteps)
}

// RuledOut says that a model does not allow some values. A range in a sweep passes over them.
type RuledOut struct {
	Err   error
	Names []string // of the parameters at fault
}

func (r RuledOut) Error() string { return r.Err.Error() }
func (r RuledOut) Unwrap() error { return r.Err }

// WholeNumber returns a parameter's value as an int. Any value but a whole number from low to high is ruled out.
func WholeNumber(name string, value *big.Rat, low, high int64) (int, error) {
	if n := value.Num(); value.IsInt() && n.IsInt64() && low <= n.Int64() && n.Int64() <= high {
		return int(n.Int64()), nil
	}
	err := fmt.Errorf("%s=%s is not allowed: %[1]s is a whole number from %[3]d to %d",
		name, input.FormatNumber(value), low, high)
	return 0, RuledOut{err, []string{name}}
}

// NumberParams lists those of the named parameters that have a value.
func NumberParams(names []string, values map[string]*big.Rat) (params results.Params) {
	for _, name := range names {
		if value := values[name]; value != nil {
			params = append(params, results.Param{Name: name, Value: input.FormatNumber(value)})
		}
	}
	return params
}

// SameLaw repeats a distribution for each point of a batch. It is for models whose batches share one ID.
func SameLaw(batch []*Point, law results.Law) []results.Law {
	return slices.Repeat([]results.Law{law}, len(batch))
}
