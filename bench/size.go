package bench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"time"

	"example.org/settle/bench/verdict"
	"example.org/settle/exact"
	"example.org/settle/sim"
)

// The default number of trials keeps a point near stepBudget, within these bounds.
const (
	mostTrials   = 1_000_000
	fewestTrials = 1000
	stepBudget   = 1e9
)

const (
	pilotTrials = 512
	// fewestPilotTrials is what a pilot of very long trials shrinks to.
	fewestPilotTrials = 32
	// capMargin is how many times the pilot's longest trial a default cap is, at least.
	capMargin = 100
	leastCap  = 10_000
)

// sizing is how a point is sampled. It depends on counts alone, never on the clock.
type sizing struct {
	Trials      uint64  `json:"trials"`
	MaxSteps    uint64  `json:"max_steps"`
	ChunkTrials uint64  `json:"chunk_trials"`
	Steps       float64 `json:"steps"` // of a trial on average; 0 where that was not needed and is not known
}

func (x *execution) sizingKey(t *task) string {
	s := t.sweep
	return fmt.Sprintf("sizing %s sampler=%d seed=%d trials=%d precision=%g max-steps=%d solved=%t",
		t.id, x.engine(t).Version, x.study.Seed, s.Trials, s.Precision, s.MaxSteps, t.result.Law != nil)
}

// surelyEnds reports whether a trial needs no cap. A trial in Go cannot be given one.
func (t *task) surelyEnds() bool {
	_, isRing := t.subject.(*ringPoint)
	return !isRing || t.result.Law != nil && t.result.Law.Mean.IsFinite()
}

// knownSteps returns the mean length of a trial under the sweep's cap where theory gives it, and else 0.
// For a game too large to solve in passing it returns a lower bound, and false.
func (t *task) knownSteps(ctx context.Context) (steps float64, sure bool) {
	const passingStates = 2000
	if law := t.result.Law; law != nil && law.Mean.IsFinite() {
		return t.capped(max(1, law.Mean.Float64())), true
	}
	e, isElection := t.subject.(election)
	if !isElection {
		return 0, false
	}
	for players := e.players; players > 0 && ctx.Err() == nil; players /= 2 {
		if law, err := exact.Election(ctx, e.game, players, exact.Options{MaxStates: passingStates, Workers: 1}); err == nil {
			return t.capped(max(e.leastRounds(), law.Mean.Float64())), players == e.players
		}
	}
	return t.capped(e.leastRounds()), false
}

// size decides the cap and the number of trials. The task's sizing holds what theory says of its steps.
func (x *execution) size(ctx context.Context, t *task, stepsKnown bool) (s sizing, err error) {
	s = sizing{Trials: t.sweep.Trials, MaxSteps: t.sweep.MaxSteps, Steps: t.sizing.Steps}
	switch {
	case !t.surelyEnds() && (s.MaxSteps == 0 || s.Trials == 0):
		s.MaxSteps, s.Steps, err = x.findCap(ctx, t)
	case s.Trials == 0 && t.sweep.Precision == 0 && !stepsKnown:
		var tally *sim.Tally
		if tally, err = x.pilot(ctx, t.point, "pilot", pilotTrials, s.MaxSteps); err == nil {
			s.Steps = max(1, meanOf(tally.Elapsed()))
		}
	}
	switch {
	case err != nil:
	case t.sweep.Precision > 0:
		s.Trials, err = x.trialsForPrecision(ctx, t, s.MaxSteps)
	case s.Trials == 0:
		s.Trials = defaultTrials(s.Steps)
	}
	return s, err
}

// defaultTrials rounds to two digits, which also keeps a last digit of the mean from mattering.
func defaultTrials(steps float64) uint64 {
	trials := max(fewestTrials, min(mostTrials, stepBudget/steps))
	unit := math.Pow10(int(math.Log10(trials)) - 1)
	return uint64(math.Round(trials/unit) * unit)
}

func (x *execution) trialsForPrecision(ctx context.Context, t *task, maxSteps uint64) (uint64, error) {
	tally, err := x.pilot(ctx, t.point, "precision", verdict.PilotTrials, maxSteps)
	if err != nil {
		return 0, err
	}
	trials, err := verdict.Trials(tally, t.sweep.Precision)
	if err == nil && trials > MaxTrials {
		err = fmt.Errorf("the precision needs %.2g trials, past the limit of %.0e", float64(trials), float64(MaxTrials))
	}
	return trials, t.blame(refused(err))
}

// findCap runs pilots under rising caps, until all trials end or the others are far past the longest
// that did. It returns the sweep's cap or else one far past that trial, and the mean length of a trial under it.
func (x *execution) findCap(ctx context.Context, t *task) (maxSteps uint64, steps float64, err error) {
	const growth = 10
	// Many protocols take about n² steps. Where most trials go on, they are given this long before they count as endless.
	quadratic := uint64(4 * t.size() * t.size())
	patience := max(stepBudget/fewestTrials, quadratic)
	if law := t.result.Law; law != nil && law.Never > 0.99 {
		patience = 0
	}
	for limit := max(leastCap, quadratic); ; limit = nextLimit(limit, growth, patience) {
		limit = min(limit, cmp.Or(t.sweep.MaxSteps, limit))
		trials := max(fewestPilotTrials, min(pilotTrials, stepBudget/4/limit))
		began := time.Now()
		tally, err := x.pilot(ctx, t.inSteps(), "pilot", trials, limit)
		if err != nil {
			return 0, 0, err
		}
		capped, longest := tally.Capped.Count(), max(tally.Finished.Max(), tally.Deadlocked.Max())
		if capped == 0 || limit == t.sweep.MaxSteps || limit/capMargin >= longest && (2*capped < trials || limit >= patience) {
			maxSteps = max(leastCap, capMargin*longest)
			switch capped {
			case 0:
				maxSteps = max(maxSteps, quadratic)
			case trials:
				maxSteps = min(limit, stepBudget/fewestTrials)
			}
			maxSteps = cmp.Or(t.sweep.MaxSteps, powerOfTenFrom(maxSteps))
			return maxSteps, max(1, meanOf(tally.Elapsed())+float64(capped)/float64(trials)*(float64(maxSteps)-float64(limit))), nil
		}
		if next := growth * time.Since(began); x.limitsTime() && next > x.MaxTime || limit > MaxSteps/(10*growth*capMargin) {
			return 0, 0, refuse("%v: %d of a pilot's %d trials were still running after %d steps, and a longer pilot would pass --max-time; "+
				"give a lower --max-steps", t.point, capped, trials, limit)
		}
	}
}

// nextLimit multiplies a limit, but stops at a mark on the way.
func nextLimit(limit, growth, mark uint64) uint64 {
	if limit < mark {
		return min(limit*growth, mark)
	}
	return limit * growth
}

// pilot plays trials that are thrown away.
func (x *execution) pilot(ctx context.Context, p *point, purpose string, trials, maxSteps uint64) (*sim.Tally, error) {
	job, err := p.job(purpose, x.study.Seed, trials, maxSteps)
	if err != nil {
		return nil, err
	}
	tallies, err := sim.Pool{Workers: x.workers()}.Run(ctx, []sim.Job{job})
	if err != nil {
		return nil, p.blame(err)
	}
	return &tallies[0], nil
}

func meanOf(h *sim.Histogram) float64 {
	sum, _ := h.Sums()
	total, _ := new(big.Float).SetInt(sum).Float64()
	return total / float64(h.Count())
}

func powerOfTenFrom(least uint64) uint64 {
	power := uint64(1)
	for power < least {
		power *= 10
	}
	return power
}

// trialsAtLeast is the number of trials that a task needs, so far as that is known before its pilots.
func (t *task) trialsAtLeast() float64 {
	if t.sweep.Precision == 0 {
		return float64(cmp.Or(t.sweep.Trials, fewestTrials))
	}
	// A 95% interval reaches about two standard errors, and hardly any time varies by less than 5% of its mean.
	spread := 0.05
	if law := t.result.Law; law != nil && law.Variance.IsFinite() && law.Mean.Sign() > 0 {
		spread = math.Pow(10, law.Variance.Log10()/2-law.Mean.Log10())
	}
	root := 2 * spread / t.sweep.Precision
	return max(verdict.PilotTrials, root*root)
}
