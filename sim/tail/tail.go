// Package tail estimates the chance that a trial takes longer than a given time.
//
// [Count] does it by plain trials. [Split] reaches far smaller chances: a crowd of trials runs side by side, and
// those that settle are replaced by copies of those that go on. Copying thins the weight of all by as much as it
// multiplies them on average, so the weight that passes the time is an unbiased estimate, whenever the copies
// are made (Zhang, Jasnow and Zuckerman, 2010). Crowds are independent, and their spread gives the interval.
package tail

import (
	"context"
	"crypto/sha256"
	"math"
	"math/rand/v2"

	"example.org/settle/sim"
)

// Engine names this estimator in stored results. Raise its version with any change to the seeded estimates.
var Engine = sim.Engine{Name: "tail", Version: 1}

// Places is the size of a crowd.
const Places = 2048

// Crowd has [Places] places round a circle, each for one trial. A trial leaves its place when it
// settles, when it is known to take longer than the time, or when a cap on steps stops it.
type Crowd interface {
	// Begin starts some trials, at most one for each place.
	Begin(ctx context.Context, key sim.Key, trials int) error
	// Advance plays on until at most so many trials remain, and counts those that left since the last call.
	Advance(ctx context.Context, remain int) (Census, error)
	// Copy puts in each empty place a copy of the trial offset places on, if there is one. It returns how many trials there are.
	Copy(offset int) int
}

// Census is how the trials of a crowd stand.
type Census struct {
	Remain int
	// Passed counts those that take longer than the time, deadlocked ones too. Capped counts those of which it is not known.
	Passed, Capped int
}

type source struct {
	newCrowd func() Crowd
	chunk    uint64
	sample   func(ctx context.Context, c Crowd, key sim.Key, trials int, into *sim.Tally) error
}

func (s source) ChunkTrials() uint64     { return s.chunk }
func (s source) NewSampler() sim.Sampler { return sampler{s, s.newCrowd()} }

type sampler struct {
	source
	crowd Crowd
}

func (s sampler) Sample(ctx context.Context, key sim.Key, trials uint64, into *sim.Tally) error {
	for ; trials > 0; key = sha256.Sum256(key[:]) {
		some := min(trials, Places)
		if err := s.sample(ctx, s.crowd, key, int(some), into); err != nil {
			return err
		}
		trials -= some
	}
	return nil
}

// Count returns plain trials. Its tally has a 1 for each trial that passes the time, and a 0 for each that does not.
func Count(newCrowd func() Crowd) sim.Source {
	return source{newCrowd, 8 * Places, func(ctx context.Context, c Crowd, key sim.Key, trials int, into *sim.Tally) error {
		if err := c.Begin(ctx, key, trials); err != nil {
			return err
		}
		census, err := c.Advance(ctx, 0)
		into.Add(1, uint64(census.Passed))
		into.Add(0, uint64(trials-census.Passed-census.Capped))
		into.AddCapped(0, uint64(census.Capped))
		return err
	}}
}

// Split returns crowds that copy their trials. Its trials must be a multiple of [Places]. Its tally has
// the same entry for all the trials of a crowd, which [Estimates] reads. A crowd in which the cap stopped a trial counts as capped.
func Split(newCrowd func() Crowd) sim.Source { return source{newCrowd, Places, split} }

func split(ctx context.Context, c Crowd, key sim.Key, _ int, into *sim.Tally) error {
	const fewest = Places * 3 / 4 // so that copies are made in bulk, and the crowd stays nearly full
	random := rand.New(rand.NewChaCha8(sha256.Sum256(append(key[:], "offsets"...))))
	weight, passed, capped := 1.0/Places, 0.0, false
	err := c.Begin(ctx, key, Places)
	for remain := fewest; err == nil; {
		var census Census
		census, err = c.Advance(ctx, remain)
		passed, capped = passed+float64(weight*float64(census.Passed)), capped || census.Capped > 0
		if census.Remain == 0 {
			break
		}
		// Once most of the weight has passed, the rest can add little, and is played out as it is.
		if passed > 4*weight*float64(census.Remain) || weight < Least || capped {
			remain = 0
			continue
		}
		// With a uniform offset, each trial is copied with the same chance: the share of the places that are empty.
		for now := census.Remain; now <= fewest; now = c.Copy(random.IntN(Places)) {
			weight /= 2 - float64(now)/Places
		}
	}
	if capped {
		into.AddCapped(encode(passed, random), Places)
	} else {
		into.Add(encode(passed, random), Places)
	}
	return err
}

// Least is the smallest chance that splitting follows.
const Least = 1e-290

// A tally holds whole numbers, so a crowd's estimate is rounded to a grid with gridSteps values in each doubling.
// Entry 0 stands for 0, and entry k for 2^(gridTop - k/gridSteps).
const gridSteps, gridTop = 4, 16

// quarters holds 2^(-i/4), so that the grid is the same on every machine.
var quarters = [gridSteps]float64{1, 0.8408964152537145, 0.7071067811865476, 0.5946035575013605}

func decode(entry uint64) float64 {
	if entry == 0 {
		return 0
	}
	return math.Ldexp(quarters[entry%gridSteps], gridTop-int(entry/gridSteps))
}

// encode rounds up or down at random, so that the mean is kept.
func encode(estimate float64, random *rand.Rand) uint64 {
	if estimate == 0 {
		return 0
	}
	_, exponent := math.Frexp(estimate)
	entry := uint64(max(1, gridSteps*(gridTop-exponent)))
	for decode(entry+1) >= estimate {
		entry++
	}
	if high, low := decode(entry), decode(entry+1); float64(random.Float64()*(high-low)) >= estimate-low {
		entry++
	}
	return entry
}

// Estimate is a value that some crowds gave.
type Estimate struct {
	Chance float64
	Crowds uint64
}

// Estimates lists the estimates in a tally of [Split].
func Estimates(tally *sim.Tally) (estimates []Estimate) {
	for bin := range tally.Elapsed().Bins() {
		estimates = append(estimates, Estimate{decode(bin.Low), bin.Count / Places})
	}
	return estimates
}
