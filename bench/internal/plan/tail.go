package plan

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/sim"
	"example.org/settle/sim/tail"
)

// sizeTail sizes the trials of P(time > T). It chooses splitting where a pilot shows that few plain trials would pass T.
func (p Planner) sizeTail(ctx context.Context, l *Load) (s Size, err error) {
	const (
		pilotShare, fewestPassed = 16, 32 // so plain trials are kept where some 500 of them will pass
		fewestCrowds, mostCrowds = 64, 1000
		mostStart                = 2e6 // past this, a crowd of trials that run alone would take gigabytes
	)
	if l.Sweep.Precision > 0 {
		return s, refusal.Errorf("a tail takes no precision; give Sweep.Trials")
	}
	lengths, err := p.pilot(ctx, l.Point, "pilot", l.mostPilotTrials(), l.Sweep.MaxSteps)
	if err != nil {
		return s, err
	}
	s = Size{MaxSteps: l.Sweep.MaxSteps, Steps: max(1, meanOf(lengths.Elapsed()))}
	s.Trials = cmp.Or(l.Sweep.Trials, l.defaultTrials(s.Steps))
	if l.Sweep.Trials > 0 && l.Sweep.Trials < fewestCrowds*tail.Places || l.alone() && l.Traits.Work.Start > mostStart {
		return s, nil
	}
	trials := min(max(s.Trials/pilotShare, pilotTrials), mostTrials)
	outcomes, err := p.pilot(ctx, l.Point, "tail", trials, s.MaxSteps)
	if err != nil {
		return s, err
	}
	passed := math.Round(meanOf(outcomes.Elapsed()) * float64(trials))
	if passed >= fewestPassed || passed >= 4 && passed/float64(trials)*float64(s.Trials) >= pilotShare*fewestPassed {
		return s, nil
	}
	source, steps, err := l.Tail.Split(s.MaxSteps)
	if source == nil || err != nil {
		return s, l.Wrap(refusal.Mark(err))
	}
	cost := steps
	if l.alone() {
		cost += l.Traits.Work.Start
	}
	if l.Traits.Work.Step > 0 || l.Traits.VisitsAll {
		// Here a probe times steps like the crowd's own, so the estimate counts them and not their cost.
		steps = max(s.Steps, float64(model.TimeOf(l.Point).Steps))
	}
	crowds := uint64(min(max(2*stepBudget/tail.Places/cost, fewestCrowds), mostCrowds))
	s.Trials, s.Steps = tail.Places*cmp.Or(l.Sweep.Trials/tail.Places, crowds), steps
	s.Split = tail.Engine.Version
	return s, nil
}

// source returns the trials that a size describes.
func (l *Load) source(s Size) (source sim.Source, err error) {
	if s.Split > 0 {
		source, _, err = l.Tail.Split(s.MaxSteps)
		return source, err
	}
	return l.Trials(s.MaxSteps, false)
}

// purpose names the random stream of a size's trials.
func (s Size) purpose() string {
	if s.Split > 0 {
		return fmt.Sprint("split-", s.Split)
	}
	return "run"
}
