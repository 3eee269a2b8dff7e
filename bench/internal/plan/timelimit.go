package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/prose"
	"example.org/settle/bench/internal/refusal"
)

// How long the probes of one point may take: at first, and where the estimate matters.
const (
	quickProbes    = 2 * time.Millisecond
	thoroughProbes = 150 * time.Millisecond
)

// RefuseHopeless comes before any time is spent on solving. It refuses trials that theory shows
// to be too long, and a point that is too large to simulate.
func (p Planner) RefuseHopeless(ctx context.Context, tasks []listing.Task) error {
	const large = 200 // no smaller point is refused for its size
	var loads []Load
	var largest *listing.Task
	for i, t := range tasks {
		if t.Simulate != listing.Always {
			continue
		}
		if l := (Load{Task: t}); t.Traits.LeastSteps > 0 {
			l.Sizing.Steps, l.Count = l.capped(t.Traits.LeastSteps), min(l.leastTrials(), fewestTrials)
			loads = append(loads, l)
		}
		if t.Size() >= large && (largest == nil || t.Size() >= largest.Size()) {
			largest = &tasks[i]
		}
	}
	if err := p.CheckTime(ctx, loads); err != nil || largest == nil {
		return err
	}
	_, err := largest.Trials(largest.Sweep.MaxSteps, false)
	return largest.Wrap(refusal.Mark(err))
}

// CheckTime refuses loads that are estimated to take longer than MaxTime.
// It times as few of them as it can, the heaviest first.
func (p Planner) CheckTime(ctx context.Context, loads []Load) error {
	if p.MaxTime <= 0 {
		return nil
	}
	cores := p.Team.Cores()
	limit := p.MaxTime.Seconds() * cores
	loads = slices.Clone(loads)
	slices.SortStableFunc(loads, func(a, b Load) int { return cmp.Compare(b.mostSeconds(), a.mostSeconds()) })
	untimed := make([]float64, len(loads)+1)
	for i, l := range slices.Backward(loads) {
		untimed[i] = untimed[i+1] + l.mostSeconds()
	}
	total := 0.0
	for i := 0; i < len(loads) && total+untimed[i] > limit; i++ {
		seconds, err := loads[i].seconds(ctx, cores/float64(len(loads)), quickProbes)
		if err == nil && seconds > limit/float64(30*(i+1)) {
			seconds, err = loads[i].seconds(ctx, cores/float64(len(loads)), thoroughProbes)
		}
		if err != nil {
			return err
		}
		if total += seconds; total > limit {
			return p.tooLong(loads[0], total/cores, i+1 < len(loads))
		}
	}
	return nil
}

func (p Planner) tooLong(heaviest Load, seconds float64, more bool) error {
	estimate := prose.Seconds(seconds)
	if more && seconds <= prose.LongestTime {
		estimate += " or more"
	}
	length := ""
	if steps := heaviest.Sizing.Steps; steps > 1 && steps < math.MaxFloat64 {
		length = " of about " + prose.TwoDigits(steps) + " steps each"
	}
	return refusal.Errorf("refused: the estimated time is %s on this machine, past Runner.MaxTime %v. "+
		"The most work is %.4g trials of %v%s.\nTry Runner.Solve, which needs no trials; or lower Sweep.Trials, "+
		"cap them with Sweep.MaxSteps, split them with Runner.Shard, or raise Runner.MaxTime",
		estimate, p.MaxTime, heaviest.Count, heaviest.Point, length)
}

// mostSeconds is a generous guess at a load's seconds on one core, from counts alone.
func (l *Load) mostSeconds() float64 {
	const secondsPerProcessStep = 10e-9
	if l.Traits.UserCode {
		return math.MaxFloat32
	}
	n := l.Size()
	steps := l.Count * cmp.Or(l.Sizing.Steps, l.capped(n*n*n))
	if law := l.Law; law != nil && law.Variance.IsFinite() {
		// Lanes idle while a chunk's longest trial ends, whose mean is at most mean + sqrt(trials·variance).
		const busyLanes = 256 // one step of all lanes really costs what this guess gives for so many
		count, trials := l.chunks()
		steps = max(steps, busyLanes*count*l.capped(law.Mean.Float64()+math.Sqrt(trials*law.Variance.Float64())))
	}
	return max(steps*n, l.Count*l.Traits.Work.Start+steps*l.Traits.Work.Step) * secondsPerProcessStep
}

// Weight is a guess at the steps of one trial, by which progress is counted.
func (l *Load) Weight() float64 { return cmp.Or(l.Sizing.Steps, l.capped(l.Size()*l.Size())) }
