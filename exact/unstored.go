package exact

import (
	"context"
	"errors"
	"math"
	"math/big"

	"example.org/settle/exact/internal/onthefly"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

const (
	// storedStates is the budget within which transitions are stored, if the starts are within the default limit.
	storedStates = 1 << 24
	// A transition that is made again takes no memory, so more are allowed.
	unstoredTransitionsPerState = 128
)

// eitherWay runs a solver that stores its transitions, or one that does not. It goes by counts alone.
// If the first one that it tries is past a limit, the other one has a turn.
func eitherWay[T any](setup network.Setup, opts Options, stored, unstored func(Options) (T, error)) (T, error) {
	if opts.maxStates() <= DefaultMaxStates || opts.Horizon > 0 || opts.Survival > 0 {
		return stored(opts)
	}
	fewest, err := space.FewestStates(setup, opts.unstoredExploration())
	if err != nil {
		var none T
		return none, err
	}
	if fewest <= DefaultMaxStates || opts.Tail > 0 && fewest <= storedStates {
		small := opts
		small.MaxStates = min(opts.MaxStates, storedStates)
		if result, err := stored(small); !pastLimit(err) {
			return result, err
		}
	}
	result, err := unstored(opts)
	if tooLarge, ok := errors.AsType[*LimitError](err); ok && tooLarge.What != "states" && tooLarge.What != "transitions" {
		if result, err := stored(opts); !pastLimit(err) {
			return result, err
		}
	}
	return result, err
}

func (o Options) unstoredExploration() space.Options {
	states := min(max(o.MaxStates, o.maxStates()), math.MaxUint32-1)
	return space.Options{Workers: o.workers(), MaxStates: states, MaxTransitions: states * unstoredTransitionsPerState}
}

func (o Options) onTheFly() onthefly.Options {
	return onthefly.Options{Workers: o.workers(), Edges: o.maxTransitions(), Work: o.maxWork(), Progress: o.Progress}
}

// solveUnstored returns the moments and the worst case, and stores no transitions.
func solveUnstored(ctx context.Context, setup network.Setup, opts Options) (law results.Law, err error) {
	how := opts.onTheFly()
	how.Moments = !opts.WorstCaseOnly
	states, err := space.Number(ctx, setup, opts.unstoredExploration(), onthefly.Bytes(how.Moments))
	if err != nil {
		return law, err
	}
	solution, err := onthefly.Solve(ctx, states, how)
	if err != nil {
		return law, err
	}
	defer solution.Close()
	switch {
	case !how.Moments:
	case math.IsInf(solution.Mean, 1):
		law = endless(solution.Never)
		law.RelativeError = padded(2 * solution.Bound)
	case !(solution.Square < math.MaxFloat64):
		return law, &LimitError{What: "digits in a moment of the time", Limit: 308}
	default:
		law = fromMoments(big.NewFloat(solution.Mean), big.NewFloat(solution.Square), solution.Bound, 2*solution.Bound)
		law.MaxMean = results.Float(solution.MaxMean)
	}
	if err := checkPrecision(law.RelativeError); err != nil {
		return law, err
	}
	law.Method = methodOn("Markov chain made on the fly", states)
	law.States = uint64(states.States(solution.Starts))
	if opts.WorstCase {
		law.WorstCase = results.Inf()
		if worst := solution.Worst(solution.Slowest.Number); worst < onthefly.Unbounded {
			law.WorstCase = results.Float(float64(worst.Time()))
		}
		trace, err := followUnstored(ctx, states.Walk(solution.Slowest), solution)
		if err != nil {
			return law, err
		}
		law.Witness = &trace
	}
	return law, nil
}

// checkUnstored checks convergence, and stores no transitions. It stops at the first run that does not
// converge, which settles the matter only if it ends in a deadlock or in a loop with no way out.
func checkUnstored(ctx context.Context, setup network.Setup, opts Options) (v results.Verification, err error) {
	exploration, how := opts.unstoredExploration(), opts.onTheFly()
	exploration.AnyRule, how.UntilUnbounded = true, true
	states, err := space.Number(ctx, setup, exploration, onthefly.Bytes(how.Moments))
	if err != nil {
		return v, err
	}
	solution, err := onthefly.Solve(ctx, states, how)
	if err != nil {
		return v, err
	}
	defer solution.Close()
	if solution.Worst(solution.Slowest.Number) < onthefly.Unbounded {
		return results.Verification{Converges: results.Always}, nil
	}
	walk := states.Walk(solution.Slowest)
	trace, err := followUnbounded(ctx, walk, solution)
	if err == nil && solution.Worst(walk.State()) < onthefly.Trapped {
		err = &LimitError{What: "loops outside the legitimate set",
			Why: "only stored transitions tell whether a loop is fair, and these are too many to store"}
	}
	v.Converges = results.NotConvergent
	addCounterexample(&v, results.BreaksConvergence, trace)
	return v, err
}

// followUnstored builds a run that takes the worst-case time.
func followUnstored(ctx context.Context, walk *space.Walk, s *onthefly.Solution) (results.Trace, error) {
	if s.Worst(walk.State()) >= onthefly.Unbounded {
		return followUnbounded(ctx, walk, s)
	}
	settled := func(state uint32) bool { return s.Worst(state) == onthefly.Settled }
	keeps := func(a space.Arc) bool { return s.Worst(a.To).Time()+a.Cost == s.Worst(a.From).Time() }
	gains := func(a space.Arc) bool { return keeps(a) && (a.Cost > 0 || settled(a.To)) }
	for !settled(walk.State()) {
		if err := walk.Seek(ctx, space.Course{Along: keeps, Goal: gains}); err != nil {
			return results.Trace{}, err
		}
	}
	return walk.Trace(results.Settled), nil
}

// followUnbounded goes on by stretches that add time or end in a trap, until it is deadlocked or a state comes again.
func followUnbounded(ctx context.Context, walk *space.Walk, s *onthefly.Solution) (results.Trace, error) {
	along := func(a space.Arc) bool { return s.Worst(a.To) >= onthefly.Unbounded }
	gains := func(a space.Arc) bool { return along(a) && (a.Cost > 0 || s.Worst(a.To) >= onthefly.Trapped) }
	var stops []uint32
	places := map[uint32]int{}
	for state := walk.State(); places[state] == 0; state = walk.State() {
		if s.Worst(state) == onthefly.Deadlocked {
			return walk.Trace(results.Deadlocked), nil
		}
		stops = append(stops, state)
		places[state] = len(stops)
		if err := walk.Seek(ctx, space.Course{Along: along, Goal: gains}); err != nil {
			return results.Trace{}, err
		}
	}
	stops = append(stops, walk.State())
	lap := stops[places[walk.State()]:]
	free := func(a space.Arc) bool { return along(a) && !gains(a) }
	return walk.Loop(ctx, along, func() error {
		for _, stop := range lap {
			arrives := func(a space.Arc) bool { return gains(a) && a.To == stop }
			if err := walk.Seek(ctx, space.Course{Along: free, Goal: arrives}); err != nil {
				return err
			}
		}
		return nil
	})
}
