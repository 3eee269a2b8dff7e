package protocols

import (
	"context"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/internal/sampling"
)

// ringSampler keeps the lanes of one machine filled with trials.
type ringSampler struct {
	*ringSource
	// These two are made on first use.
	machine *lanes.Machine
	lists   *listStepper
	times   []uint64
}

// chunk is the state of one call of Sample.
type chunk struct {
	*ringSampler
	stepper         stepper
	dials           []*dial // the last is the measure's
	busy            lanes.Vector
	toStart         uint64
	drawn, accepted uint64
	finished        sampling.SettledTimes
	into            *sim.Tally
}

func (s *ringSampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	c := s.newChunk(key, trials, into)
	if err := c.play(ctx); err != nil {
		s.machine, s.lists = nil, nil // a finished chunk leaves nothing behind, but this one has
		return err
	}
	c.finished.Flush(into)
	return nil
}

func (s *ringSampler) newChunk(key sim.Key, trials uint64, into *sim.Tally) *chunk {
	if s.machine == nil {
		s.machine = s.newMachine(sampling.InstructionSet)
	}
	s.machine.Seed(key)
	c := &chunk{ringSampler: s, stepper: s.newStepper(), toStart: trials, into: into}
	for _, k := range s.clocks() {
		c.dials = append(c.dials, &dial{clock: k})
	}
	if s.listed != nil && min(trials, Batch) <= uint64(s.listLanes) {
		c.stepper = s.listsOnce()
	}
	return c
}

func (s *ringSampler) listsOnce() *listStepper {
	if s.lists == nil {
		s.lists = &listStepper{s.listed, s.machine.NewRings(s.listed.shape)}
	}
	return s.lists
}

// play runs every trial that it starts to its end, so that short ones are not favoured.
func (c *chunk) play(ctx context.Context) error {
	m, running := c.machine, c.machine.At(c.running)
	// Starting trials costs the same for any number of lanes. The best time for it
	// is when the idle lanes have lost as much since the last.
	patience := Batch * c.refillCost / c.stepCost
	windEvery := 1<<windBits - 1
	if c.skipsIdle() {
		windEvery = 1<<windBits/(maxRetries+1) - 1 // each step counts up to maxRetries+1, and so does admit
	}
	idle, unwound := 0, 0
	for {
		live := running.Count()
		idle += Batch - live
		columns, inColumns := c.stepper.(*columnStepper)
		switch {
		case live == 0 || c.toStart > 0 && idle > patience:
			if c.harvest(); c.toStart == 0 {
				return nil
			}
			if err := c.refill(ctx); err != nil {
				return err
			}
			idle, unwound = 0, 0
		case c.toStart == 0 && live <= c.listLanes && inColumns:
			c.wind()
			columns.finish(m)
			c.stepper = c.listsOnce()
			c.stepper.admit(m, running)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.stepper.step(m); err != nil {
			return err
		}
		if unwound++; unwound == windEvery {
			c.wind()
			unwound = 0
		}
	}
}

func (c *chunk) wind() {
	for _, d := range c.dials {
		d.wind(c.machine)
	}
}

// harvest tallies the trials that have stopped, and frees their lanes.
func (c *chunk) harvest() {
	c.wind()
	m := c.machine
	stopped := c.busy.AndNot(m.At(c.running))
	c.busy = *m.At(c.running)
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
	for _, d := range c.dials {
		c.times = d.take(c.machine, from, c.times[:0])
	}
	return c.times
}

// refill starts trials in the idle lanes. Which of the good starts are kept
// depends on their lanes, never on what they are.
func (c *chunk) refill(ctx context.Context) error {
	m := c.machine
	fresh := m.At(c.starter.fresh)
	*fresh = m.At(lanes.Ones).AndNot(&c.busy)
	c.drawn += uint64(fresh.Count())
	if err := c.starter.start(ctx, m); err != nil {
		return err
	}
	if c.accepted += uint64(fresh.Count()); c.drawn > 1e6 && c.accepted < c.drawn/1e4 {
		return network.ErrRareStart
	}
	c.toStart -= uint64(fresh.KeepFirst(int(min(c.toStart, Batch))))
	c.busy = c.busy.Or(fresh)
	*m.At(c.running) = c.busy
	c.stepper.admit(m, fresh)
	return nil
}
