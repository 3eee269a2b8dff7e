package protocols

import (
	"cmp"
	"context"
	"math/rand/v2"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
	"example.org/settle/sim/stepper"
	"example.org/settle/sim/tail"
)

// Crowds returns a maker of crowds that follow a setup's trials past a time. Unless steps
// are measured, a trial that has not passed it after maxSteps steps counts as capped.
func Crowds(setup network.Setup, time, maxSteps uint64) (newCrowd func() tail.Crowd, inGates bool, err error) {
	if setup.Measure == network.Steps {
		maxSteps = time + 1
	}
	source, err := inLanes(setup, maxSteps)
	if source == nil {
		return VaryingCrowds(func(*rand.Rand) (network.Setup, error) { return setup, nil }, time, maxSteps), false, err
	}
	return func() tail.Crowd { return &laneCrowd{source: source, time: time} }, true, nil
}

// laneCrowd has a place for each lane. A lane whose trial has left may go on stepping, but is not busy.
type laneCrowd struct {
	source *protocolSource
	time   uint64
	*chunk
	census tail.Census
}

func (c *laneCrowd) Begin(ctx context.Context, key sim.Key, trials int) error {
	c.chunk, c.census = (&protocolSampler{protocolSource: c.source}).newChunk(key, uint64(trials), nil), tail.Census{}
	c.method = c.newMethod() // lists keep their trials outside the machine
	for ; c.toStart > 0; c.dismiss() {
		if err := cmp.Or(ctx.Err(), c.refill(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (c *laneCrowd) Advance(ctx context.Context, remain int) (census tail.Census, err error) {
	const lookEvery = 32 // steps between looks at the clocks, which are also flushed then
	for c.dismiss(); c.census.Remain > remain && err == nil; c.dismiss() {
		for step := 0; step < min(lookEvery, c.flushEvery()) && err == nil; step++ {
			if running := c.busy.And(c.machine.At(c.running)); running.Count() <= remain {
				break
			}
			err = cmp.Or(ctx.Err(), c.method.step(c.machine))
		}
	}
	census, c.census = c.census, tail.Census{}
	return census, err
}

// dismiss frees the lanes whose trials have stopped or have passed the time, and counts them.
func (c *laneCrowd) dismiss() {
	c.flushCarries()
	m, clock := c.machine, c.highBits[len(c.highBits)-1]
	left := c.busy.AndNot(m.At(c.running))
	due := left
	if c.Measure != network.Steps {
		due = c.busy
	}
	c.times = m.Unpack(c.times[:0], clock.low, &due)
	next := 0
	for lane := range due.All {
		switch time := c.times[next] | clock.high[lane]<<len(clock.low); {
		case time > c.time || left.Has(lane) && m.At(c.deadlocked).Has(lane):
			c.census.Passed++
			left.Put(lane, true)
		case left.Has(lane) && !m.At(c.settled).Has(lane):
			c.census.Capped++
		}
		next++
	}
	c.busy = c.busy.AndNot(&left)
	c.census.Remain = c.busy.Count()
}

func (c *laneCrowd) Copy(offset int) int {
	turned := c.busy.Turned(offset)
	copies := turned.AndNot(&c.busy)
	c.machine.CopyLanes(&copies, offset)
	for _, clock := range c.highBits {
		for lane := range copies.All {
			clock.high[lane] = clock.high[(lane+offset)%lanes.Width]
		}
	}
	c.busy = c.busy.Or(&copies)
	return c.busy.Count()
}

// VaryingCrowds is [Crowds] on the stepper, for trials that each have a setup of their own, as in [Varying].
func VaryingCrowds(setupOf func(*rand.Rand) (network.Setup, error), time, maxSteps uint64) func() tail.Crowd {
	return func() tail.Crowd {
		return tail.Walkers(&walk{setupOf: setupOf, time: time, limit: sampling.StepLimit(maxSteps)})
	}
}

// walk plays trials on the stepper.
type walk struct {
	setupOf     func(*rand.Rand) (network.Setup, error)
	time, limit uint64
	stepper     *stepper.Stepper // of the last trial begun
}

func (w *walk) Begin(ctx context.Context, random *rand.Rand) (*stepper.Trial, error) {
	setup, err := w.setupOf(random)
	if err != nil {
		return nil, err
	}
	if w.stepper == nil || w.stepper.System != setup.System {
		w.stepper = stepper.New(setup)
	}
	return w.stepper.Begin(ctx, random)
}

func (w *walk) Step(t **stepper.Trial, random *rand.Rand) error {
	return (*t).Step((*t).Choose(random))
}

func (w *walk) Standing(trial **stepper.Trial) tail.Standing {
	switch t := *trial; {
	case t.Time > w.time:
		return tail.Passed
	case t.Legitimate():
		return tail.Settled
	case t.Deadlocked():
		return tail.Passed
	case t.Steps >= w.limit:
		return tail.Capped
	}
	return tail.Going
}

func (w *walk) Copy(to, from **stepper.Trial) {
	if *to == nil {
		*to = new(stepper.Trial)
	}
	(*to).CopyFrom(*from)
}
