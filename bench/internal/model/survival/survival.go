// Package survival makes, of any model, the model of the chance that its time passes T.
// A trial of that is 1 if it does and 0 if not, so the chance is its mean.
package survival

import (
	"cmp"
	"context"
	"slices"

	"example.org/settle/bench/internal/model"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/tail"
)

// Of returns the model of P(time > T), where T is the parameter time.
func Of(base model.Model) model.Model {
	return &model.Timed{Base: base, Quantity: "survival", Adapt: func(p, base *model.Point, t model.Time) error {
		at := instance{base.Instance, base, t.Steps}
		p.Instance, p.Network, p.TailOf, p.Tail = at, nil, base.Network, at
		return nil
	}}
}

type instance struct {
	model.Instance
	base *model.Point
	time uint64
}

func (i instance) Bind() (model.Traits, error) {
	traits, err := i.Instance.Bind()
	traits.MayNotEnd, traits.LeastSteps, traits.RoughSteps, traits.IdleStep = false, 0, nil, nil
	return traits, err
}

// capOf returns the cap on a trial's steps. Where they are the measure, the time itself is enough.
func (i instance) capOf(maxSteps uint64) uint64 {
	if !i.base.Tails.OtherMeasure {
		return max(1, i.time)
	}
	const stepsAProcess = 1000 // for each unit of time
	return cmp.Or(maxSteps, uint64(min(1e18, stepsAProcess*i.base.Size()*float64(i.time+10))))
}

func (i instance) Trials(maxSteps uint64, inSteps bool) (sim.Source, error) {
	switch {
	case inSteps:
		return i.Instance.Trials(min(i.capOf(0), cmp.Or(maxSteps, i.capOf(0))), true)
	case i.base.Tails.OtherMeasure:
		crowds, err := i.base.Tails.Crowds(i.time, i.capOf(maxSteps))
		return tail.Count(crowds.New), err
	}
	source, err := i.Instance.Trials(i.capOf(0), false)
	return capped{source, i.time}, err
}

func (i instance) Split(maxSteps uint64) (source sim.Source, steps float64, err error) {
	if i.base.Tails.Crowds == nil {
		return nil, 0, nil
	}
	crowds, err := i.base.Tails.Crowds(i.time, i.capOf(maxSteps))
	return tail.Split(crowds.New), crowds.Cost * float64(max(1, i.time)), err
}

// capped turns trials that are stopped at a time into a 1 for each that had not settled by then, and else a 0.
type capped struct {
	sim.Source
	time uint64
}

func (c capped) NewSampler() sim.Sampler {
	return &cappedSampler{Sampler: c.Source.NewSampler(), time: c.time}
}

type cappedSampler struct {
	sim.Sampler
	time  uint64
	times sim.Tally
}

func (s *cappedSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	s.times.Reset()
	if err := s.Sampler.Sample(ctx, key, trials, &s.times); err != nil {
		return err
	}
	var settled uint64
	for bin := range s.times.Finished.Bins() {
		if bin.Low <= s.time { // the cap is 1 where the time is 0
			settled += bin.Count
		}
	}
	into.Add(0, settled)
	into.Add(1, trials-settled)
	return nil
}

// Solve lists the distribution once, up to the batch's latest time.
func (i instance) Solve(ctx context.Context, batch []*model.Point, opts exact.Options) ([]results.Law, error) {
	laws, times := make([]results.Law, len(batch)), make([]uint64, len(batch))
	for k, p := range batch {
		times[k] = model.TimeOf(p).Steps
	}
	opts = exact.Options{MaxStates: opts.MaxStates, Workers: opts.Workers}
	if i.base.Tails.Solve != nil {
		chances, err := i.base.Tails.Solve(ctx, times, opts)
		for k, chance := range chances {
			laws[k] = lawOf(chance.Chance, times[k], results.Law{RelativeError: 1e-9})
		}
		return laws, err
	}
	opts.Horizon = int(max(1, min(slices.Max(times), 1<<30)))
	whole, err := i.Instance.Solve(ctx, []*model.Point{i.base}, opts)
	if err != nil {
		return laws, err
	}
	// Small chances are added first, and nothing is subtracted, so a far tail keeps its digits.
	law := whole[0]
	beyond := make([]float64, len(law.PMF))
	for t, sum := len(beyond)-1, law.Tail; t >= 0; t-- {
		beyond[t], sum = sum, sum+law.PMF[t]
	}
	ends := slices.Index(beyond, 0)
	for k, time := range times {
		switch {
		case time >= uint64(len(beyond)):
			err = model.ErrNoLaw
		case beyond[time] < tail.Least && (ends < 0 || ends > 0 && beyond[ends-1] < 1e-200):
			err = &exact.LimitError{What: "decimal places", Limit: 290, Why: "the chance is smaller still"}
		default:
			laws[k] = lawOf(min(1, beyond[time]), time, law)
		}
	}
	return laws, err
}

// lawOf allows for the rounding of about a hundred operations at each time.
func lawOf(chance float64, time uint64, whole results.Law) results.Law {
	return results.Law{
		Mean: results.Float(chance), RelativeError: whole.RelativeError + float64(time+1)*0x1p-46,
		Method: whole.Method, States: whole.States,
	}
}
