package protocols

import (
	"context"
	"crypto/sha256"
	"math/bits"
	"math/rand/v2"

	"example.org/settle/sim"
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/stepper"
)

// A setup whose system has an observable is played for that. Its trials are tallied by the value of the observable's
// node less [network.System.ObservedFloor]. [New] gives the values at the end, where a deadlock is an end too, and a
// trial that meets the cap is tallied as capped at 0, the least that its value can be. [Course] gives them on the way.

// Course returns the course of a source that [New] or [Varying] made for an observable, with no cap.
func Course(source sim.Source) sim.Course { return source.(sim.Course) }

// gauge works out the observable in every lane.
type gauge struct {
	*batchLayout
	atRows      *lanes.Program // adds up the terms on a ring
	atProcesses graphProgram   // or on a graph
	evaluate    *lanes.Program
	value       []lanes.Plane
}

// compileGauge returns nil if the system has no observable.
func (b *batchLayout) compileGauge(onGraph bool) *gauge {
	s := b.System
	if s.Observed == nil {
		return nil
	}
	result := &gauge{batchLayout: b}
	var totals []*total
	for _, term := range s.ObservedTerms() {
		totals = append(totals, b.newTotal(term))
	}
	addUp := func(g *gateBuilder) {
		for _, t := range totals {
			t.add(g.c, g.value(t.term, 0))
		}
	}
	if onGraph {
		result.atProcesses = b.compileAtProcesses(addUp)
	} else {
		g := b.gatesAtRow()
		addUp(g)
		result.atRows = g.c.Compile()
	}
	g, floor := b.gatesOnTotals(totals), s.ObservedFloor()
	result.value = b.layout.Planes(lanes.BitsFor(0, max(1, s.Nodes[s.Observed.Node].Hi-floor)))
	g.c.StoreWord(result.value, g.c.Sub(g.value(s.Observed.Node, 0), lanes.Constant(floor)))
	for _, t := range totals {
		clearPlanes(g.c, t.planes, lanes.True)
	}
	result.evaluate = g.c.Compile()
	return result
}

// observe returns the values in some lanes. The next call overwrites them.
func (c *chunk) observe(from *lanes.Vector) []uint64 {
	if from.Empty() {
		return nil
	}
	g, m := c.gauge, c.machine
	if columns, ok := c.method.(*columnMethod); ok {
		columns.finish(m)
	}
	if g.atRows != nil {
		g.wrapState(m)
		m.RunRows(g.atRows, 0, g.System.N)
	}
	g.atProcesses.run(m)
	m.Run(g.evaluate)
	c.times = m.Unpack(c.times[:0], g.value, from)
	return c.times
}

// tallyLastValues tallies the observable of the trials that have stopped.
func (c *chunk) tallyLastValues(stopped *lanes.Vector) {
	c.take(stopped)
	over := c.machine.At(c.settled).Or(c.machine.At(c.deadlocked))
	ended := stopped.And(&over)
	c.finished.Add(c.observe(&ended), c.into)
	c.into.AddCapped(0, uint64(stopped.Count()-ended.Count()))
}

func (r *protocolSource) NewObserver() sim.Observer { return &protocolSampler{protocolSource: r} }

// Observe plays one batch after another, each from a key of its own and with no new trials on the way.
// So it changes no trial where a batch is left off.
func (s *protocolSampler) Observe(ctx context.Context, key sim.Key, trials uint64, times []uint64, into []sim.Tally) error {
	if trials < s.fewestTrials {
		return Course(s.oneAtATime).NewObserver().Observe(ctx, key, trials, times, into)
	}
	ended := make([]sim.Tally, len(times))
	for trials > 0 {
		key = sha256.Sum256(append(key[:], "batch"...))
		c := s.newChunk(key, trials, nil)
		if err := c.observeBatch(ctx, times, into, ended); err != nil {
			s.machine = nil
			return err
		}
		trials = c.toStart
	}
	addEnded(into, ended)
	return nil
}

// addEnded adds the trials that ended before each time to the tallies of that time and of all later ones.
func addEnded(into, ended []sim.Tally) {
	var all sim.Tally
	for i := range into {
		all.Merge(&ended[i])
		into[i].Merge(&all)
	}
}

// observeBatch starts a batch and plays it to the last time. A void step leaves a lane behind
// the others, so each lane counts down to its own next time.
func (c *chunk) observeBatch(ctx context.Context, times []uint64, into, ended []sim.Tally) error {
	for c.toStart > 0 && c.busy.Count() < Batch*7/8 {
		if err := c.refill(ctx); err != nil {
			return err
		}
	}
	m, waiting, due := c.machine, c.busy, c.busy
	var next [Batch]int // the index of each lane's next time
	left := make(countdown, bits.Len64(times[len(times)-1]))
	if times[0] > 0 {
		left.set(&due, times[0])
		due = lanes.Vector{}
	}
	for parity := m.At(c.steps.low[0]); ; {
		values := c.observe(&due)
		for lane := range due.All {
			i := next[lane]
			into[i].Add(values[0], 1)
			if values, next[lane] = values[1:], i+1; i+1 == len(times) {
				waiting.Put(lane, false)
				continue
			}
			for gap := times[i+1] - times[i]; gap != 0; gap &= gap - 1 {
				left[bits.TrailingZeros64(gap)].Put(lane, true)
			}
		}
		if active := waiting.And(m.At(c.running)); active.Empty() {
			break
		} else if err := ctx.Err(); err != nil {
			return err
		}
		before := *parity
		if err := c.method.step(m); err != nil {
			return err
		}
		for w := range due {
			due[w] = (before[w] ^ parity[w]) & waiting[w]
		}
		left.tick(&due)
	}
	values := c.observe(&waiting)
	for lane := range waiting.All {
		ended[next[lane]].Add(values[0], 1)
		values = values[1:]
	}
	return nil
}

// countdown holds a number in each lane, by its bits.
type countdown []lanes.Vector

// set gives a number to some lanes, which hold 0.
func (k countdown) set(in *lanes.Vector, number uint64) {
	for ; number != 0; number &= number - 1 {
		bit := &k[bits.TrailingZeros64(number)]
		*bit = bit.Or(in)
	}
}

// tick takes 1 from some lanes, and leaves only those of them that have come to 0.
func (k countdown) tick(in *lanes.Vector) {
	for w, word := range in {
		borrow, left := word, uint64(0)
		for i := range k {
			k[i][w] ^= borrow
			borrow, left = borrow&k[i][w], left|k[i][w]
		}
		in[w] = word &^ left
	}
}

func (s *scalarSource) NewObserver() sim.Observer { return &scalarSampler{scalarSource: s} }

// Observe gives each trial a generator of its own, so that it changes no other where one is left off.
func (s *scalarSampler) Observe(ctx context.Context, key sim.Key, trials uint64, times []uint64, into []sim.Tally) error {
	seeds, stream, ended := rand.NewChaCha8(key), rand.NewChaCha8(key), make([]sim.Tally, len(times))
	random := rand.New(stream)
	for range trials {
		_, _ = seeds.Read(key[:]) // it never fails
		stream.Seed(key)
		t, err := s.begin(ctx, random)
		for i := 0; err == nil && i < len(times); i++ {
			if err = playUntil(ctx, t, times[i], random); err == nil && t.Steps < times[i] {
				ended[i].Add(s.value(t), 1)
				break
			}
			into[i].Add(s.value(t), 1)
		}
		if err != nil {
			return err
		}
	}
	addEnded(into, ended)
	return nil
}

// value returns the observable of a trial, as it is tallied.
func (s *scalarSampler) value(t *stepper.Trial) uint64 {
	return uint64(t.Observed() - s.stepper.System.ObservedFloor())
}
