package bench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"time"

	"example.org/settle/results/store"
)

// The clock is read here only to refuse work or to announce it. No result depends on it.

// How long the probes of one point may take: at first, and where the estimate matters.
const (
	quickProbes    = 2 * time.Millisecond
	thoroughProbes = 150 * time.Millisecond
)

// load is trials yet to be played.
type load struct {
	*task
	trials float64
}

func (x *execution) limitsTime() bool { return x.MaxTime > 0 && x.Shard == (store.Shard{}) }

func (x *execution) cores() float64 { return float64(min(x.workers(), runtime.GOMAXPROCS(0))) }

// checkElections refuses hopeless elections, and a point too large to simulate, before any time is spent on their laws.
func (x *execution) checkElections(ctx context.Context) error {
	var loads []load
	for _, t := range x.tasks {
		if e, isElection := t.subject.(election); isElection && t.sampling == always && !x.recall {
			guess := *t
			guess.sizing.Steps = t.capped(e.leastRounds())
			loads = append(loads, load{&guess, min(t.trialsAtLeast(), fewestTrials)})
		}
	}
	if err := x.checkTime(ctx, loads); err != nil || x.recall {
		return err
	}
	return checkLargest(x.tasks)
}

// checkLargest compiles the largest point that is sure to be simulated, if it is large enough to be refused for that.
func checkLargest(tasks []*task) error {
	const large = 200
	var largest *task
	for _, t := range tasks {
		if t.sampling == always && t.size() >= large && (largest == nil || t.size() >= largest.size()) {
			largest = t
		}
	}
	if largest == nil {
		return nil
	}
	_, err := largest.source(largest.sweep.MaxSteps)
	return largest.blame(refused(err))
}

// checkTime refuses loads that are estimated to take longer than MaxTime.
// It times as few of them as it can, the heaviest first.
func (x *execution) checkTime(ctx context.Context, loads []load) error {
	if !x.limitsTime() {
		return nil
	}
	limit := x.MaxTime.Seconds() * x.cores()
	loads = slices.Clone(loads)
	slices.SortStableFunc(loads, func(a, b load) int { return cmp.Compare(b.ceiling(), a.ceiling()) })
	untimed := make([]float64, len(loads)+1)
	for i, l := range slices.Backward(loads) {
		untimed[i] = untimed[i+1] + l.ceiling()
	}
	total := 0.0
	for i := 0; i < len(loads) && total+untimed[i] > limit; i++ {
		l := loads[i]
		seconds, err := x.seconds(ctx, l, quickProbes)
		if err == nil && seconds > limit/float64(30*(i+1)) {
			seconds, err = x.seconds(ctx, l, thoroughProbes)
		}
		if err != nil {
			return err
		}
		if total += seconds; total > limit {
			return x.tooLong(loads[0], total/x.cores(), i+1 < len(loads))
		}
	}
	return nil
}

func (x *execution) tooLong(heaviest load, seconds float64, more bool) error {
	estimate := formatSeconds(seconds)
	if more && seconds <= longestSpelt {
		estimate += " or more"
	}
	length := ""
	if steps := heaviest.sizing.Steps; steps > 1 && steps < math.MaxFloat64 {
		length = " of about " + twoDigits(steps) + " steps each"
	}
	return refuse("refused: the estimated time is %s on this machine, past --max-time %v. The most work is %.4g trials of %v%s.\n"+
		"Try settle exact, which needs no trials; or lower --trials, cap them with --max-steps, split them with --shard, or raise --max-time",
		estimate, x.MaxTime, heaviest.trials, heaviest.point, length)
}

// ceiling is a generous guess at a load's seconds on one core, from counts alone.
func (l load) ceiling() float64 {
	const secondsPerProcessStep = 10e-9
	if _, isCustom := l.subject.(customPoint); isCustom {
		return math.MaxFloat32
	}
	n := l.size()
	steps := l.trials * cmp.Or(l.sizing.Steps, l.capped(n*n*n))
	if law := l.result.Law; law != nil && law.Variance.IsFinite() {
		// Lanes idle while a chunk's longest trial ends, whose mean is at most mean + sqrt(trials·variance).
		const busyLanes = 256 // that cost as much, by this guess, as a step of all lanes really does
		count, trials := l.chunks()
		steps = max(steps, busyLanes*count*l.capped(law.Mean.Float64()+math.Sqrt(trials*law.Variance.Float64())))
	}
	return steps * n * secondsPerProcessStep
}

func (t *task) capped(steps float64) float64 {
	if maxSteps := cmp.Or(t.sizing.MaxSteps, t.sweep.MaxSteps); maxSteps > 0 {
		return min(steps, float64(maxSteps))
	}
	return min(steps, math.MaxFloat64)
}

// longestSpelt is short of where a mean was cut off to fit a float64.
const longestSpelt = 1e290

// formatSeconds spells a time of any length to two digits.
func formatSeconds(seconds float64) string {
	const year = 365.25 * 86400
	if seconds > longestSpelt {
		return "over 1e+280 years"
	}
	for _, unit := range []struct {
		name    string
		seconds float64
	}{{"years", year}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}} {
		if seconds >= 2*unit.seconds {
			return twoDigits(seconds/unit.seconds) + " " + unit.name
		}
	}
	return twoDigits(seconds) + " seconds"
}

func twoDigits(x float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", x), 64)
	return fmt.Sprintf("%.6g", rounded)
}
