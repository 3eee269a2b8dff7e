package plan

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"time"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/sim"
)

// pace is the steps of a trial, and the seconds of a step on one core.
type pace struct{ steps, seconds float64 }

// seconds estimates how long a load takes on one core, by timing probes for about the given time.
// cores is the load's share of the machine. A core that gets no chunk is counted as busy, since it waits.
func (l *Load) seconds(ctx context.Context, cores float64, budget time.Duration) (float64, error) {
	var p pace
	var err error
	if l.Traits.Scales {
		p, err = l.extrapolate(ctx, budget)
	} else {
		p, err = probe(ctx, l.Point, l.Traits, l.Sizing.Steps, budget/8)
	}
	longest := 0.0
	if err == nil && l.Law != nil && l.Traits.IdleStep != nil {
		longest, err = l.secondsOfLongest(cores, budget/8)
	}
	steps := cmp.Or(l.Sizing.Steps, l.capped(p.steps))
	if l.Law != nil {
		steps = max(steps, l.Law.Never*float64(l.Sweep.MaxSteps))
	}
	return max(l.Count*steps*p.seconds, longest), err
}

// extrapolate times points of doubling size until the budget is spent, and goes on to the
// load's own size by a power law. A huge network is thus judged without playing it.
func (l *Load) extrapolate(ctx context.Context, budget time.Duration) (estimate pace, err error) {
	var last pace
	exponent, lastSize := 2.0, 4.0
	for began := time.Now(); lastSize < l.Size() && time.Since(began) < budget || last.steps == 0; {
		smaller := resized(l.Point, 2*lastSize)
		at, err := probe(ctx, smaller, l.Traits, 64*smaller.Size()*smaller.Size(), budget/8)
		if err != nil && smaller != l.Point && ctx.Err() == nil {
			lastSize = smaller.Size() // the rules may fail at a size that nobody asked for
			continue
		} else if err != nil {
			return estimate, err
		}
		if last.steps > 0 {
			exponent = max(0, math.Log(at.steps/last.steps)/math.Log(smaller.Size()/lastSize))
		}
		scale := l.Size() / smaller.Size()
		estimate = pace{at.steps * math.Pow(scale, exponent), at.seconds * l.stepRatio(smaller)}
		last, lastSize = at, smaller.Size()
	}
	return estimate, nil
}

// stepRatio is how many times as much a step of the load costs as one of a smaller point.
func (l *Load) stepRatio(smaller *model.Point) float64 {
	if l.Traits.StepCost != nil {
		if traits, err := smaller.Bind(); err == nil && traits.StepCost != nil {
			return l.Traits.StepCost() / traits.StepCost()
		}
	}
	if l.Traits.VisitsAll {
		return l.Size() / smaller.Size()
	}
	return 1
}

// resized returns the smallest point of at least the given size that the model allows, up to the point's own.
func resized(p *model.Point, size float64) *model.Point {
	const tries = 64
	for try := 0; size < p.Size() && p.Settings.From == ""; try++ {
		if smaller, err := model.At(p.Model, p.Settings.WithNumber("n", big.NewRat(int64(size), 1))); err == nil {
			if _, err := smaller.Bind(); err == nil {
				return smaller
			}
		}
		if size++; try%tries == tries-1 {
			size *= 2
		}
	}
	return p
}

// probe times trials of up to about the given length on one core, more of them until they last long enough to measure.
func probe(ctx context.Context, p *model.Point, traits model.Traits, length float64, enough time.Duration) (pace, error) {
	const timeout = 500 * time.Millisecond
	maxSteps := uint64(max(1, min(length, cmp.Or(float64(traits.ProbeSteps), length))))
	if traits.UserCode {
		maxSteps = 0 // a cap would not stop it
	}
	source, err := p.Trials(maxSteps, true)
	if err != nil {
		return pace{}, p.Wrap(refusal.Mark(err))
	}
	sampler, key := source.NewSampler(), sim.Job{ID: p.JobID("probe", maxSteps)}.Key(0)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for trials := min(max(1, traits.Lanes), source.ChunkTrials()); ; trials *= 4 {
		var tally sim.Tally
		began := time.Now()
		err := sampler.Sample(limited, key, trials, &tally)
		took := time.Since(began)
		switch {
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
			// All that is known is that it is no faster than this.
			steps := float64(max(1, maxSteps))
			return pace{steps, took.Seconds() / float64(trials) / steps}, nil
		case err != nil:
			return pace{}, p.Wrap(err)
		case took >= enough:
			steps := max(1, meanOf(tally.Elapsed()))
			return pace{steps, took.Seconds() / float64(trials) / steps}, nil
		}
	}
}
