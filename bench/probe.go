package bench

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"time"

	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/network"
	"example.org/settle/sim/sampler/protocols"
)

// pace is the steps of a trial, and the seconds of a step on one core.
type pace struct{ steps, seconds float64 }

// seconds estimates how long a load takes on one core.
func (x *execution) seconds(ctx context.Context, l load, budget time.Duration) (float64, error) {
	var p pace
	var err error
	var lingering float64
	if r, isRing := l.subject.(*ringPoint); isRing {
		if p, err = climb(ctx, l.point, budget); err == nil && l.result.Law != nil {
			// Cores that get no chunk idle too.
			lingering, err = l.lingering(r, x.cores()/float64(len(x.tasks)), budget/8)
		}
	} else {
		p, err = probe(ctx, l.point, l.sizing.Steps, budget/8)
	}
	steps := cmp.Or(l.sizing.Steps, l.capped(p.steps))
	if law := l.result.Law; law != nil {
		steps = max(steps, law.Never*float64(l.sweep.MaxSteps))
	}
	return max(l.trials*steps*p.seconds, lingering), err
}

// chunks returns the number of a load's chunks, and the trials in each.
func (l load) chunks() (count, trials float64) {
	count = max(1, math.Ceil(l.trials/cmp.Or(float64(l.sizing.ChunkTrials), l.trials, 1)))
	return count, l.trials / count
}

// lingering estimates the seconds of a solved ring's longest trials, for at least so many chunks.
// A chunk lasts as long as its longest trial, however many lanes idle meanwhile.
func (l load) lingering(r *ringPoint, leastChunks float64, enough time.Duration) (float64, error) {
	setup, err := r.setup()
	if err != nil {
		return 0, err
	}
	step, err := protocols.IdleStep(setup)
	if err != nil {
		return 0, l.blame(refused(err))
	}
	// The quickest of some batches is the one that other programs disturbed least.
	const batch = 16
	quickest := time.Duration(math.MaxInt64)
	for end := time.Now().Add(enough); quickest == math.MaxInt64 || time.Now().Before(end); {
		began := time.Now()
		for range batch {
			if err := step(); err != nil {
				return 0, l.blame(err)
			}
		}
		quickest = min(quickest, time.Since(began))
	}
	count, trials := l.chunks()
	return max(count, leastChunks) * meanLongest(l.result.Law, trials, l.capped(math.Inf(1))) * quickest.Seconds() / batch, nil
}

// meanLongest estimates the mean of the longest of some capped trials, or returns 0 if the law's mean is infinite.
// It is the sum over t of 1 - P(time <= t)^trials. Past the law's table, the time is taken to be exponential.
func meanLongest(law *results.Law, trials, maxSteps float64) float64 {
	mean := law.Mean.Float64()
	if !(0 < mean && mean < math.Inf(1)) {
		return 0
	}
	anyOf := func(chance float64) float64 { return -math.Expm1(trials * math.Log1p(-min(chance, 1))) }
	longest, beyond, excess := 0.0, law.Tail, mean
	if len(law.PMF) == 0 { // the share of an exponential, with 0 for the rest, that gives the law's variance
		beyond = min(1, 2/(1+math.Pow(10, law.Variance.Log10()-2*law.Mean.Log10())))
	}
	later := beyond
	for t, chance := range slices.Backward(law.PMF) {
		if excess -= later; float64(t) < maxSteps {
			longest += anyOf(later)
		}
		later += chance
	}
	if !(beyond > 0 && excess > 0) {
		return longest
	}
	// The midpoint rule, in units of the exponential's mean, until no trial is left.
	const parts, last = 400, 40
	scale := excess / beyond
	width := min(last, max(0, maxSteps-float64(len(law.PMF)))/scale) / parts
	for i := range parts {
		longest += scale * width * anyOf(beyond*math.Exp(-(float64(i)+0.5)*width))
	}
	return longest
}

// climb times rings of doubling size until the budget is spent, and extrapolates to the
// point's own size as a power law. A huge ring is thus judged without playing it.
func climb(ctx context.Context, p *point, budget time.Duration) (estimate pace, err error) {
	daemon := p.subject.(*ringPoint).request.Daemon
	var below pace
	exponent, belowSize := 2.0, 4.0
	for began := time.Now(); belowSize < p.size() && time.Since(began) < budget || below.steps == 0; {
		rung := p.resized(2 * belowSize)
		at, err := probe(ctx, rung.inSteps(), 64*rung.size()*rung.size(), budget/8)
		if err != nil && rung != p && ctx.Err() == nil {
			belowSize = rung.size() // the rules may fail at a size that nobody asked for
			continue
		} else if err != nil {
			return estimate, err
		}
		if below.steps > 0 {
			exponent = max(0, math.Log(at.steps/below.steps)/math.Log(rung.size()/belowSize))
		}
		scale := p.size() / rung.size()
		estimate = pace{at.steps * math.Pow(scale, exponent), at.seconds}
		if daemon == network.Synchronous || daemon == network.Distributed {
			estimate.seconds *= scale // a step visits every process
		}
		below, belowSize = at, rung.size()
	}
	return estimate, nil
}

// resized returns the smallest ring of at least the given size that the model allows, up to the point's own.
func (p *point) resized(size float64) *point {
	const tries = 64
	for try := 0; size < p.size() && p.asked.from == ""; try++ {
		if smaller, err := p.model.point(p.asked.withNumber("n", big.NewRat(int64(size), 1))); err == nil && smaller.check() == nil {
			return smaller
		}
		if size++; try%tries == tries-1 {
			size *= 2
		}
	}
	return p
}

// probe times trials of up to about the given length on one core, more of them until they last long enough to measure.
func probe(ctx context.Context, p *point, length float64, enough time.Duration) (pace, error) {
	const timeout = 500 * time.Millisecond
	trials, maxSteps := uint64(protocols.Batch), uint64(max(1, length))
	switch p.subject.(type) {
	case election:
		maxSteps = uint64(max(1, min(length, 1024))) // all draws cost alike
	case customPoint:
		trials, maxSteps = 1, 0
	}
	job, err := p.job("probe", 0, trials, maxSteps)
	if err != nil {
		return pace{}, err
	}
	trials = min(trials, job.Source.ChunkTrials())
	player := job.Source.NewSampler()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for ; ; trials *= 4 {
		var tally sim.Tally
		began := time.Now()
		err := player.Sample(limited, job.Key(0), trials, &tally)
		took := time.Since(began)
		switch {
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
			// All that is known is that it is no faster than this.
			steps := float64(max(1, maxSteps))
			return pace{steps, took.Seconds() / float64(trials) / steps}, nil
		case err != nil:
			return pace{}, p.blame(err)
		case took >= enough:
			steps := max(1, meanOf(tally.Elapsed()))
			return pace{steps, took.Seconds() / float64(trials) / steps}, nil
		}
	}
}
