package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"

	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
	"example.org/settle/sim"
)

// Observation is what can be done with an expression at one point of a model. A time is a number of steps, or
// [exact.End]. A trial that has settled or met a deadlock keeps its last value.
type Observation interface {
	// Encoding finds the mistakes in the expression, and says what the numbers in its tallies stand for.
	Encoding() (results.Encoding, error)
	// Until returns the values at the end. A trial that meets the cap, unless that is 0, is tallied as capped at 0.
	Until(maxSteps uint64) (sim.Source, error)
	// After returns the values after some steps.
	After(steps uint64) (sim.Source, error)
	// Solve returns the law at each time. If some are past a limit it also returns that error, and their Mean is absent.
	Solve(ctx context.Context, times []uint64, opts exact.Options) ([]results.Law, error)
}

// Follower is an [Observation] that can look at the same trials at many times.
type Follower interface {
	Course() (sim.Course, error)
}

// Observed returns the model of an expression's value at some time of another model's trials.
func Observed(base Model, expression string) Model {
	expression = strings.Join(strings.Fields(expression), " ")
	var curves sync.Map // of *curve, by the points' Batch
	adapt := func(p, base *Point, t Time) error {
		if base.Observe == nil {
			return fmt.Errorf("%s has no state to observe", base.Name())
		}
		observation, err := base.Observe(expression)
		if err != nil {
			return err
		}
		shared, _ := curves.LoadOrStore(p.Batch, &curve{Observation: observation, base: base})
		o := observedAt{shared.(*curve), t}
		p.Instance, p.Quantity, p.Observe, p.Encoding = o, expression, nil, o.Encoding
		p.Growth = nil // it is that of the time
		if follower, ok := o.Observation.(Follower); ok && !t.End {
			o.want(t.Steps)
			p.Shared = func() (sim.Source, error) { return o.sharedTrials(follower) }
		}
		return nil
	}
	return &Timed{Base: base, Quantity: expression, AllowsEnd: true, Adapt: adapt}
}

// curve is what the points that differ only in their time have in common.
type curve struct {
	Observation
	base *Point

	mutex  sync.Mutex
	times  []uint64
	shared *sim.Curve // made on first use, when all the times are known
}

func (c *curve) want(time uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.times = append(c.times, time)
}

// observedAt is the instance of one time.
type observedAt struct {
	*curve
	time Time
}

func (o observedAt) Bind() (Traits, error) {
	const fewSteps = 1000
	traits, err := o.base.Bind()
	if err == nil {
		_, err = o.Encoding()
	}
	traits.OtherMeasure, traits.IdleStep = true, nil // both say that the law is not that of the steps
	if o.time.End {
		return traits, refusal.Mark(err)
	}
	steps := float64(max(1, o.time.Steps))
	traits.MayNotEnd, traits.Scales, traits.LeastSteps = false, false, min(traits.LeastSteps, steps)
	if whole := traits.RoughSteps; whole != nil || steps <= fewSteps {
		traits.RoughSteps = func(ctx context.Context) (float64, bool) {
			if steps <= fewSteps {
				return steps, true
			}
			rough, sure := whole(ctx)
			return min(rough, steps), sure || rough >= steps
		}
	}
	return traits, refusal.Mark(err)
}

func (o observedAt) Trials(maxSteps uint64, inSteps bool) (sim.Source, error) {
	stopsEarly := o.time.End || 0 < maxSteps && maxSteps < o.time.Steps
	switch {
	case inSteps && stopsEarly:
		return o.base.Trials(maxSteps, true)
	case inSteps:
		return o.base.Trials(max(1, o.time.Steps), true)
	case stopsEarly:
		return o.Until(maxSteps)
	}
	return o.After(o.time.Steps)
}

func (o observedAt) sharedTrials(follower Follower) (sim.Source, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.shared == nil {
		course, err := follower.Course()
		if err != nil {
			return nil, err
		}
		o.shared = sim.NewCurve(course, o.times...)
	}
	return o.shared.At(o.time.Steps), nil
}

func (o observedAt) Solve(ctx context.Context, batch []*Point, opts exact.Options) ([]results.Law, error) {
	if opts.Horizon > 0 {
		return nil, refusal.Errorf("only the distribution of a time or a cost can be listed; for the chance of " +
			"a value, observe a comparison with it")
	}
	times := make([]uint64, len(batch))
	for i, p := range batch {
		if times[i] = TimeOf(p).Steps; TimeOf(p).End {
			times[i] = exact.End
		}
	}
	laws, err := o.Observation.Solve(ctx, times, opts)
	if errors.Is(err, exact.ErrEndless) {
		err = refusal.Mark(err)
	}
	return laws, err
}

func (o observedAt) Trace(ctx context.Context, random *rand.Rand, maxSteps uint64) (results.Trace, error) {
	return o.base.Trace(ctx, random, maxSteps)
}
