package model

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"example.org/settle/results"
)

// End is the value of the parameter [results.TimeParam] that stands for the end of a trial.
const End = "end"

// Time is a moment of a trial.
type Time struct {
	Steps uint64 // 0 at the end
	End   bool
}

// Timed is a model of some quantity that depends on a time, such as P(time > T). It has the parameters of
// its Base and then [results.TimeParam], so that each time is a point of its own.
type Timed struct {
	Base Model
	// Quantity names what is measured. It becomes part of each point's ID.
	Quantity string
	// AllowsEnd lets the time be [End], which is then the default.
	AllowsEnd bool
	// Adapt gives a point the Instance and Unit of the quantity. The point has its time in its parameters and ID
	// already, and shares its Batch with those that differ in the time alone. base is the same point of Base.
	Adapt func(p, base *Point, t Time) error
}

// Describe adds the time to the parameters. The closed forms of the base speak of another quantity.
func (m *Timed) Describe() Description {
	about, time := m.Base.Describe(), Parameter{Name: results.TimeParam, OfMeasure: true}
	if m.AllowsEnd {
		time.Limit = End
	}
	about.Parameters, about.ClosedForms = append(slices.Clip(about.Parameters), time), nil
	return about
}

// At returns the point at the time that the settings name.
func (m *Timed) At(s Settings) (*Point, error) {
	const name = results.TimeParam
	if about := m.Base.Describe(); about.Parameter(name).Name != "" {
		return nil, fmt.Errorf("%s has a parameter named %s, which here names a moment of a trial; rename it", about.Name, name)
	}
	number, t, param := s.Numbers[name], Time{End: s.Words[name] == End}, results.Param{Name: name, Value: End}
	switch {
	case t.End, number == nil && m.AllowsEnd:
		t.End = true
	case number == nil:
		return nil, fmt.Errorf("%s needs a time", m.Quantity)
	default:
		steps, err := WholeNumber(name, number, 0, min(1e18, math.MaxInt))
		if err != nil {
			return nil, err
		}
		t.Steps, param.Value = uint64(steps), fmt.Sprint(steps)
	}
	s.Numbers, s.Words = maps.Clone(s.Numbers), maps.Clone(s.Words)
	delete(s.Numbers, name)
	delete(s.Words, name)
	base, err := At(m.Base, s)
	if err != nil {
		return nil, err
	}
	p := *base
	for _, params := range []*results.Params{&p.Params, &p.Identity, &p.Implied} {
		*params = append(slices.Clip(*params), param)
	}
	if !t.End {
		p.Values = with(p.Values, name, number)
	}
	p.Batch = fmt.Sprintf("%s of=%q", base.ID, m.Quantity)
	p.ID = fmt.Sprintf("%s %s=%s", p.Batch, name, param.Value)
	return &p, m.Adapt(&p, base, t)
}

// TimeOf returns the time of a point of a [Timed] model.
func TimeOf(p *Point) Time {
	if steps := p.Values[results.TimeParam]; steps != nil {
		return Time{Steps: steps.Num().Uint64()}
	}
	return Time{End: true}
}
