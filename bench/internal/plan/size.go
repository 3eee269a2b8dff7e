package plan

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"time"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/bench/internal/verdict"
	"example.org/settle/sim"
)

// The default number of trials keeps a point near stepBudget, within these bounds.
const (
	mostTrials   = 1_000_000
	fewestTrials = 1000
	stepBudget   = 1e9
	// fewestOnGraphs is lower, since one trial on a large graph can cost as much as thousands on a small ring.
	fewestOnGraphs = 100
)

const (
	pilotTrials = 512
	// fewestPilotTrials is what a pilot of very long trials shrinks to.
	fewestPilotTrials = 32
	// Where trials may take longLimit steps, a pilot has one for each pilotShare that are asked for, or fewestOfAll.
	longLimit, pilotShare, fewestOfAll = 100_000, 32, 3
	// capMargin is how many times the pilot's longest trial a default cap is, at least.
	capMargin = 100
	leastCap  = 10_000
)

// sizeAll fills in the sizes of some loads. Before any pilot, it refuses what would take too long even with the fewest trials.
func (p Planner) sizeAll(ctx context.Context, loads []*Load) error {
	const mostCompiled = 500
	sure := make([]bool, len(loads))
	err := p.Team.Each(ctx, "", len(loads), func(ctx context.Context, i int) error {
		loads[i].Sizing.Steps, sure[i] = loads[i].knownSteps(ctx)
		return nil
	})
	var piloted []Load
	for i, l := range loads {
		if l.Sweep.MaxSteps == 0 && l.mayNotEnd() || l.Sweep.Trials == 0 && (!sure[i] || l.Sweep.Precision > 0) {
			l.Count = l.leastTrials()
			piloted = append(piloted, *l)
		}
	}
	if err = cmp.Or(err, p.CheckTime(ctx, piloted)); err != nil {
		return err
	}
	return p.Team.Each(ctx, "piloting", len(loads), func(ctx context.Context, i int) (err error) {
		l := loads[i]
		l.Sizing, err = folder.Remember(p.Folder, l.key(p.Seed, l.Engine), func() (Size, error) {
			size, err := p.size(ctx, l, sure[i])
			if err != nil {
				return size, err
			}
			source, err := l.source(size)
			if err != nil {
				return size, l.Wrap(refusal.Mark(err))
			}
			if size.ChunkTrials = source.ChunkTrials(); i < mostCompiled {
				l.compiled = source
			}
			return size, nil
		})
		return err
	})
}

func (l *Load) hasFiniteMean() bool { return l.Law != nil && l.Law.Mean.IsFinite() }

// mayNotEnd reports whether a trial needs a cap.
func (l *Load) mayNotEnd() bool { return l.Traits.MayNotEnd && !l.hasFiniteMean() }

// capped returns a trial's length under the cap.
func (l *Load) capped(steps float64) float64 {
	if maxSteps := cmp.Or(l.Sizing.MaxSteps, l.Sweep.MaxSteps); maxSteps > 0 {
		return min(steps, float64(maxSteps))
	}
	return min(steps, math.MaxFloat64)
}

// knownSteps returns the mean length of a trial where theory gives it, and else a lower bound or 0.
func (l *Load) knownSteps(ctx context.Context) (steps float64, sure bool) {
	switch {
	case l.hasFiniteMean() && !l.Traits.OtherMeasure:
		steps, sure = max(1, l.Law.Mean.Float64()), true
	case l.Traits.RoughSteps != nil:
		steps, sure = l.Traits.RoughSteps(ctx)
	}
	return l.capped(steps), sure
}

// size decides the cap and the number of trials. The load holds what theory says of its steps.
func (p Planner) size(ctx context.Context, l *Load, stepsKnown bool) (s Size, err error) {
	if l.Tail != nil {
		return p.sizeTail(ctx, l)
	}
	s = Size{Trials: l.Sweep.Trials, MaxSteps: l.Sweep.MaxSteps, Steps: l.Sizing.Steps}
	switch {
	case l.mayNotEnd() && (s.MaxSteps == 0 || s.Trials == 0):
		s.MaxSteps, s.Steps, err = p.findCap(ctx, l)
	case s.Trials == 0 && l.Sweep.Precision == 0 && !stepsKnown:
		var tally *sim.Tally
		if tally, err = p.pilot(ctx, l.Point, "pilot", pilotTrials, s.MaxSteps); err == nil {
			s.Steps = max(1, meanOf(tally.Elapsed()))
		}
	}
	switch {
	case err != nil:
	case l.Sweep.Precision > 0:
		s.Trials, err = p.trialsForPrecision(ctx, l, s.MaxSteps)
	case s.Trials == 0:
		s.Trials = l.defaultTrials(s.Steps)
	}
	return s, err
}

func (l *Load) fewestTrials() uint64 {
	if l.Traits.Work.Step > 0 {
		return fewestOnGraphs
	}
	return fewestTrials
}

// alone reports whether the trials are on a graph and run one at a time.
func (l *Load) alone() bool { return l.Traits.Work.Step > 0 && l.Traits.Lanes == 0 }

// mostPilotTrials keeps a pilot cheaper than its run. In lanes, fewer trials would save little.
func (l *Load) mostPilotTrials() uint64 {
	if l.alone() && l.Sweep.Trials > 0 {
		return max(fewestPilotTrials, min(pilotTrials, l.Sweep.Trials/4))
	}
	return pilotTrials
}

// defaultTrials rounds to two digits, which also keeps a last digit of the mean from mattering.
func (l *Load) defaultTrials(steps float64) uint64 {
	trials := max(float64(l.fewestTrials()), min(mostTrials, stepBudget/l.Traits.Work.Of(steps)))
	unit := math.Pow10(int(math.Log10(trials)) - 1)
	return uint64(math.Round(trials/unit) * unit)
}

func (p Planner) trialsForPrecision(ctx context.Context, l *Load, maxSteps uint64) (uint64, error) {
	tally, err := p.pilot(ctx, l.Point, "precision", verdict.PilotTrials, maxSteps)
	if err != nil {
		return 0, err
	}
	trials, err := verdict.Trials(tally, l.Sweep.Precision)
	if err == nil && trials > study.MaxTrials {
		err = fmt.Errorf("the precision needs %.2g trials, past the limit of %.0e", float64(trials), float64(study.MaxTrials))
	}
	return trials, l.Wrap(refusal.Mark(err))
}

// findCap runs pilots under rising caps, until all trials end or the others are far past the longest
// that did. It returns the sweep's cap or else one far past that trial, and the mean length of a trial under it.
func (p Planner) findCap(ctx context.Context, l *Load) (maxSteps uint64, steps float64, err error) {
	const growth = 10
	// Many protocols take about n² steps. Where most trials go on, they are given this long before they count as endless.
	quadratic := uint64(4 * l.Size() * l.Size())
	patience, first, work := max(stepBudget/fewestTrials, quadratic), max(leastCap, quadratic), l.Traits.Work
	if work.Step > 0 {
		// A step of a large graph is costly. Where it moves many processes, fewer steps are to be expected.
		affordable := uint64(max(capMargin, stepBudget/fewestPilotTrials/work.Step))
		if first = min(first, affordable/4); work.Patience != nil {
			patience, quadratic = min(patience, affordable), min(quadratic, affordable)
		} else {
			first = max(first, uint64(2*l.Size())) // with one mover, a shorter pilot would hardly ever end
		}
	}
	if law := l.Law; law != nil && law.Never > 0.99 {
		patience = 0
	}
	for limit := first; ; limit = nextLimit(limit, growth, patience) {
		limit = min(limit, cmp.Or(l.Sweep.MaxSteps, limit))
		trials := max(fewestPilotTrials, min(l.mostPilotTrials(), uint64(stepBudget/4/work.Of(float64(limit)))))
		if asked := l.Sweep.Trials; asked > 0 && first >= longLimit {
			trials = min(trials, max(fewestOfAll, asked/pilotShare))
		}
		if work.Start > stepBudget/4/fewestPilotTrials/2 {
			trials = min(trials, fewestPilotTrials/4) // even to start one is costly
		}
		began := time.Now()
		tally, err := p.pilot(ctx, l.Point, "pilot", trials, limit)
		if err != nil {
			return 0, 0, err
		}
		capped, longest := tally.Capped.Count(), max(tally.Finished.Max(), tally.Deadlocked.Max())
		if 2*capped >= trials && patience > 0 && limit >= patience && work.Patience != nil {
			patience = max(patience, uint64(work.Patience()))
		}
		if capped == 0 || limit == l.Sweep.MaxSteps || limit/capMargin >= longest && (2*capped < trials || limit >= patience) {
			maxSteps = max(leastCap, capMargin*longest)
			switch capped {
			case 0:
				maxSteps = max(maxSteps, quadratic)
			case trials:
				maxSteps = min(limit, stepBudget/fewestTrials)
			}
			maxSteps = cmp.Or(l.Sweep.MaxSteps, powerOfTenFrom(maxSteps))
			pastLimit := float64(capped) / float64(trials) * (float64(maxSteps) - float64(limit))
			return maxSteps, max(1, meanOf(tally.Elapsed())+pastLimit), nil
		}
		next := growth * time.Since(began)
		if p.MaxTime > 0 && next > p.MaxTime || limit > study.MaxSteps/(10*growth*capMargin) {
			return 0, 0, refusal.Errorf("%v: %d of a pilot's %d trials were still running after %d steps, "+
				"and a longer pilot would pass Runner.MaxTime; give a lower Sweep.MaxSteps", l.Point, capped, trials, limit)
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

// pilot plays trials that are thrown away. One that sizes a run counts their steps, whatever the point measures.
func (p Planner) pilot(ctx context.Context, point *model.Point, purpose string, trials, maxSteps uint64) (*sim.Tally, error) {
	source, err := point.Trials(maxSteps, purpose == "pilot")
	if err != nil {
		return nil, point.Wrap(refusal.Mark(err))
	}
	job := sim.Job{ID: point.JobID(purpose, maxSteps), Seed: p.Seed, Source: source, Trials: trials}
	tallies, err := sim.Pool{Workers: p.Team.Workers}.Run(ctx, []sim.Job{job})
	if err != nil {
		return nil, point.Wrap(err)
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

// leastTrials is the number of trials that a task needs, so far as that is known before its pilots.
func (l *Load) leastTrials() float64 {
	if l.Sweep.Precision == 0 {
		return float64(cmp.Or(l.Sweep.Trials, l.fewestTrials()))
	}
	// A 95% interval reaches about two standard errors, and hardly any time varies by less than 5% of its mean.
	spread := 0.05
	if law := l.Law; law != nil && law.Variance.IsFinite() && law.Mean.Sign() > 0 {
		spread = math.Pow(10, law.Variance.Log10()/2-law.Mean.Log10())
	}
	root := 2 * spread / l.Sweep.Precision
	return max(verdict.PilotTrials, root*root)
}
