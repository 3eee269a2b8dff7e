package protocols

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/sampler/internal/sampling"
	"example.org/settle/sim/stepper"
)

// protocolSampler keeps the lanes of one machine filled with trials.
type protocolSampler struct {
	*protocolSource
	// These two are made on first use.
	machine *lanes.Machine
	lists   *listMethod
	times   []uint64
	scalar  sim.Sampler      // of few trials, once it is needed
	stepper *stepper.Stepper // of starts, likewise
}

// chunk is the state of one call of Sample.
type chunk struct {
	*protocolSampler
	method          method
	highBits        []*clockHighBits // the last is the measure's
	busy            lanes.Vector
	toStart         uint64
	drawn, accepted uint64
	random          *rand.Rand // of the starts that the stepper draws
	finished        sampling.SettledTimes
	into            *sim.Tally
	relayState      relayState
}

func (s *protocolSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	if trials < s.fewestTrials {
		if s.scalar == nil {
			s.scalar = s.oneAtATime.NewSampler()
		}
		return s.scalar.Sample(ctx, key, trials, into)
	}
	c := s.newChunk(key, trials, into)
	if err := c.play(ctx); err != nil {
		s.machine, s.lists = nil, nil // they hold unfinished trials
		return err
	}
	c.finished.Flush(into)
	return nil
}

// newChunk seeds the machine, and chooses lists from the start if the trials are few enough.
func (s *protocolSampler) newChunk(key sim.Key, trials uint64, into *sim.Tally) *chunk {
	if s.machine == nil {
		s.machine = s.newMachine(sampling.InstructionSet)
	}
	s.machine.Seed(key)
	s.machine.Narrow(false)
	c := &chunk{protocolSampler: s, method: s.newMethod(), toStart: trials, into: into}
	c.random = rand.New(rand.NewChaCha8(sha256.Sum256(key[:]))) // apart from the machine's stream
	for _, k := range s.clocks() {
		c.highBits = append(c.highBits, &clockHighBits{clock: k})
	}
	switch {
	case 0 < trials && trials <= mostTrialsAhead && s.ahead != nil && s.ahead() != nil:
		c.method = startsOnly{}
	case s.listed != nil && min(trials, Batch) <= uint64(s.listLanes):
		c.method = s.lazyLists()
	case s.turns != nil:
		c.method = &turnMethod{s.turns, c.flushCarries}
	}
	return c
}

func (s *protocolSampler) lazyLists() *listMethod {
	if s.lists == nil {
		s.lists = &listMethod{s.listed, s.machine.NewRings(s.listed.shape)}
	}
	return s.lists
}

// play runs every trial that it starts to its end, so that short ones are not favoured.
func (c *chunk) play(ctx context.Context) error {
	m, running := c.machine, c.machine.At(c.running)
	// A refill costs the same however many lanes it fills. So it waits until the work wasted on
	// idle lanes since the last refill equals that cost, which minimizes the sum of the two.
	refillAfter := Batch * c.refillCost / c.stepCost
	flushEvery := c.flushEvery()
	idle, sinceFlush := 0, 0
	for {
		live := running.Count()
		idle += Batch - live
		columns, inColumns := c.method.(*columnMethod)
		switch {
		case live == 0 || c.toStart > 0 && idle > refillAfter:
			if c.tallyStopped(); c.toStart == 0 {
				return nil
			}
			if err := c.refill(ctx); err != nil {
				return err
			}
			idle, sinceFlush, c.relayState = 0, 0, relayState{}
			if c.method == (startsOnly{}) {
				if err := c.handOver(ctx, c.ahead()); err != nil {
					return err
				}
			}
		case c.toStart == 0 && live <= c.listLanes && inColumns:
			c.flushCarries()
			columns.finish(m)
			c.method = c.lazyLists()
			c.method.admit(m, running)
		case c.relay != nil:
			if to := c.cheaperFinisher(live); to != nil {
				if err := c.handOver(ctx, to); err != nil {
					return err
				}
				continue
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.method.step(m); err != nil {
			return err
		}
		// After a step, nothing is left over in the lanes that have no trial.
		m.Narrow(c.toStart == 0 && c.busy.IsNarrow())
		if sinceFlush++; sinceFlush == flushEvery {
			c.flushCarries()
			sinceFlush = 0
		}
	}
}

// flushEvery is the most steps between two flushes of the clocks.
func (c *chunk) flushEvery() int {
	if c.skipsIdle() {
		return 1<<flushBits/(maxRetries+1) - 1 // each step counts up to maxRetries+1, and so does admit
	}
	return 1<<flushBits - 1
}

func (c *chunk) flushCarries() {
	for _, d := range c.highBits {
		d.flushCarries(c.machine)
	}
}

// tallyStopped tallies the trials that have stopped, and frees their lanes.
func (c *chunk) tallyStopped() {
	c.flushCarries()
	m := c.machine
	stopped := c.busy.AndNot(m.At(c.running))
	c.busy = *m.At(c.running)
	if c.gauge != nil {
		c.tallyLastValues(&stopped)
		return
	}
	settled, unfinished := stopped.And(m.At(c.settled)), stopped.AndNot(m.At(c.settled))
	c.finished.Add(c.take(&settled), c.into)
	if unfinished.Empty() {
		return
	}
	deadlocked, capped := unfinished.And(m.At(c.deadlocked)), unfinished.AndNot(m.At(c.deadlocked))
	for _, time := range c.take(&deadlocked) {
		c.into.AddDeadlocked(time, 1)
	}
	for _, time := range c.take(&capped) {
		c.into.AddCapped(time, 1)
	}
}

// take clears the clocks of some lanes, and returns their measured times.
func (c *chunk) take(from *lanes.Vector) []uint64 {
	for _, d := range c.highBits {
		c.times = d.take(c.machine, from, c.times[:0])
	}
	return c.times
}

// refill starts trials in the idle lanes. If there are more good starts than trials, those in the lowest lanes are
// kept, which cannot bias them.
func (c *chunk) refill(ctx context.Context) error {
	m := c.machine
	fresh := m.At(c.starter.fresh)
	*fresh = m.At(lanes.Ones).AndNot(&c.busy)
	if err := c.drawStarts(ctx, fresh); err != nil {
		return err
	}
	c.toStart -= uint64(fresh.KeepFirst(int(min(c.toStart, Batch))))
	c.busy = c.busy.Or(fresh)
	*m.At(c.running) = c.busy
	c.method.admit(m, fresh)
	return nil
}

// drawStarts leaves in fresh the lanes that got a start. The stepper takes over where good starts prove rare.
func (c *chunk) drawStarts(ctx context.Context, fresh *lanes.Vector) error {
	if rare := c.drawn > 1e6 && c.accepted < c.drawn/1e4; rare || c.starter.loads {
		if c.stepper == nil {
			c.stepper = stepper.New(c.Setup)
		}
		fresh.KeepFirst(int(min(c.toStart, Batch)))
		return c.starter.load(ctx, c.machine, c.stepper, c.random)
	}
	c.drawn += uint64(fresh.Count())
	err := c.starter.start(ctx, c.machine)
	c.accepted += uint64(fresh.Count())
	return err
}
