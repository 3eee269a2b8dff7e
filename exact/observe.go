package exact

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// End is the time at which a trial has settled or met a deadlock.
const End = math.MaxUint64

// ErrEndless refuses the time [End] where a trial may go on for ever.
var ErrEndless = markov.ErrEndless

// Observe returns the law of a setup's observable after each of some numbers of steps, at little more than the cost
// of the largest. A trial that has ended keeps its last value. PMF[k], which Options.Tail asks for, is the
// chance that the observable's node is k above its floor. If some times are past the limit, it
// returns a *LimitError together with the laws of the others. A refused law has no Mean.
func Observe(ctx context.Context, setup network.Setup, times []uint64, opts Options) ([]results.Law, error) {
	setup.Measure = network.Steps
	graph, err := space.Explore(ctx, setup, opts.exploration())
	if err != nil {
		return make([]results.Law, len(times)), err
	}
	o := observed{Chain: &graph.Chain, method: methodOn("Markov chain", graph), opts: opts,
		encoding: results.Encoding{Floor: setup.System.ObservedFloor(), Denominator: setup.System.Observed.Denominator}}
	if o.values, err = graph.Observed(ctx); err != nil {
		return make([]results.Law, len(times)), err
	}
	return o.laws(ctx, times)
}

// observed is a chain with a number in each state.
type observed struct {
	*markov.Chain
	values   []int64 // by state, each over the encoding's denominator
	encoding results.Encoding
	method   string
	opts     Options
}

func (o observed) laws(ctx context.Context, times []uint64) (laws []results.Law, refusal error) {
	laws = make([]results.Law, len(times))
	order := make([]int, len(times))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(times[i], times[j]) })
	distinct := slices.Compact(slices.Sorted(slices.Values(o.values)))
	occupancy := markov.NewOccupancy(o.Chain, o.opts.maxWork())
	for _, i := range order {
		var law results.Law
		expect, err := o.expectation(ctx, occupancy, times[i])
		if err == nil {
			law, err = o.law(expect, distinct)
		}
		if err == nil {
			laws[i] = law
		} else if refusal = cmp.Or(refusal, err); !pastLimit(err) {
			return laws, err
		}
	}
	return laws, refusal
}

// expectation returns the means at a time. The occupancy must not be past it.
func (o observed) expectation(ctx context.Context, now *markov.Occupancy, time uint64) (markov.Expectation, error) {
	if time != End {
		return now.Expect, now.Advance(ctx, time, maxProtocolError/16)
	}
	spare := o.opts.maxTransitions() - int64(o.Transitions())
	solver, err := markov.NewSolver(ctx, o.Chain, markov.Limits{Workers: o.opts.workers(), Work: o.opts.maxWork(), Numbers: spare})
	if err != nil {
		return nil, err
	}
	return solver.AtEnd(ctx)
}

// law takes the moments about the value that is nearest to the mean. That is within a standard deviation of it,
// so the variance keeps its digits even where the value hardly ever varies.
func (o observed) law(expect markov.Expectation, distinct []int64) (law results.Law, err error) {
	const mostListed = 128 // each value of a PMF takes a pass over the chain
	var bound float64
	mean := func(f func(value int64) float64) float64 {
		result, own, failure := expect(func(state int) float64 { return f(o.values[state]) })
		bound, err = max(bound, own+3*markov.Unit), cmp.Or(err, failure)
		return result
	}
	lowest, highest := distinct[0], distinct[len(distinct)-1]
	rough := mean(func(v int64) float64 { return float64(v - lowest) })
	centre := slices.MinFunc(distinct, func(a, b int64) int {
		return cmp.Compare(math.Abs(float64(a-lowest)-rough), math.Abs(float64(b-lowest)-rough))
	})
	above := mean(func(v int64) float64 { return float64(max(0, v-centre)) })
	below := mean(func(v int64) float64 { return float64(max(0, centre-v)) })
	square := mean(func(v int64) float64 { return float64(v-centre) * float64(v-centre) })

	offset, denominator := above-below, float64(o.encoding.Denominator)
	total, doubt := float64(centre)+offset, bound*(above+below)+markov.Unit*math.Abs(float64(centre))
	// E[(v-c)²] is at most twice the variance, and bounds the square of each part of the offset.
	law = results.Law{Method: o.method, States: uint64(len(o.Rows)), RelativeError: 8 * bound}
	if math.Abs(total) <= doubt { // values of both signs cancel, as far as can be told
		total = 0
	} else {
		law.RelativeError = max(law.RelativeError, doubt/math.Abs(total))
	}
	law.Mean, law.RelativeError = results.Float(total/denominator), padded(law.RelativeError)
	law.Variance = results.Float(max(0, square-offset*offset) / denominator / denominator)
	if o.opts.Tail > 0 && len(distinct) <= mostListed && highest-o.encoding.Floor < results.ExactBelow {
		law.PMF = make([]float64, highest-o.encoding.Floor+1)
		for _, value := range distinct {
			law.PMF[value-o.encoding.Floor] = min(1, mean(func(v int64) float64 { return float64(network.Truth(v == value)) }))
		}
	}
	return law, cmp.Or(err, checkPrecision(bound))
}
