package exact

import (
	"context"
	"fmt"
	"math/big"

	"example.org/settle/exact/internal/markov"
	"example.org/settle/exact/internal/space"
	"example.org/settle/results"
	"example.org/settle/sim/network"
)

// maxProtocolError bounds the RelativeError of every law that Protocol returns.
const maxProtocolError = 1e-9

// Protocol returns the law of the time to the first legitimate configuration.
// If a rule puts a variable out of its range in a reachable configuration, the error is a [*network.RangeError].
// If a rule breaks the invariant, the error reports a mistake in the rule file.
func Protocol(ctx context.Context, setup network.Setup, opts Options) (results.Law, error) {
	law, err := eitherWay(setup, opts,
		func(opts Options) (results.Law, error) { return solveProtocol(ctx, setup, opts, opts.exploration()) },
		func(opts Options) (results.Law, error) { return solveUnstored(ctx, setup, opts) })
	if err != nil {
		return results.Law{}, err
	}
	return law, nil
}

func (o Options) exploration() space.Options {
	return space.Options{Workers: o.workers(), MaxStates: o.maxStates(), MaxTransitions: o.maxTransitions()}
}

// solveProtocol builds the Markov chain, and computes from it the figures that the options ask for.
func solveProtocol(ctx context.Context, setup network.Setup, opts Options, exploration space.Options) (law results.Law, err error) {
	graph, err := space.Explore(ctx, setup, exploration)
	if err != nil {
		return law, err
	}
	spare := opts.maxTransitions() - int64(graph.Transitions())
	limits := markov.Limits{Workers: opts.workers(), Work: opts.maxWork(), Numbers: spare}
	solver, err := markov.NewSolver(ctx, &graph.Chain, limits)
	if err != nil {
		return law, err
	}
	work := solver.DistributionWork()
	if err := opts.checkHorizon(work); err != nil {
		return law, err
	}
	if law, err = chainLaw(ctx, solver); err != nil {
		return law, err
	}
	if err := checkPrecision(law.RelativeError); err != nil {
		return law, err
	}
	law.Method, law.States = methodOn("Markov chain", graph), uint64(len(graph.Rows))
	if table := opts.table(law, work); table != nil {
		// A table that was cut short is right as far as it goes.
		if err := solver.Distribution(ctx, table); err != nil && (opts.Horizon > 0 || !pastLimit(err)) {
			return law, err
		}
		law.PMF, law.Tail = table.PMF, table.Tail
	}
	if enough, doublings := opts.survivalReach(law, len(graph.Rows), 1); doublings > 0 {
		if chain, uniform := solver.UnitChain(); uniform {
			if law.Survival, err = chain.Survival(ctx, enough, doublings); err != nil {
				return law, err
			}
		}
	}
	if opts.Fraction && law.Mean.IsFinite() {
		law.Fraction = meanFraction(graph, solver)
	}
	if opts.WorstCase {
		law.WorstCase, law.Witness, err = worstCase(ctx, graph, solver)
	}
	return law, err
}

// checkPrecision refuses a result whose proved relative error is too large.
func checkPrecision(bound float64) error {
	if bound < maxProtocolError {
		return nil
	}
	why := fmt.Sprintf("the error proved is %.1e, not under %g", bound, maxProtocolError)
	return &LimitError{What: "bits of precision", Limit: 53, Why: why}
}

// methodOn adds the symmetries of some states to the name of a method.
func methodOn(method string, states interface{ Symmetries() *big.Int }) string {
	if order := states.Symmetries(); order.BitLen() > 1 {
		return fmt.Sprintf("%s, reduced by %d symmetries", method, order)
	}
	return method
}

// meanFraction returns the mean by rational arithmetic, or "" unless that is cheap.
func meanFraction(graph *space.Graph, solver *markov.Solver) string {
	const maxSteps = 20_000
	if graph.Steps()+graph.Listed > maxSteps || !solver.FractionInReach() {
		return ""
	}
	if mean := solver.Fraction(graph.ExactStart(), graph.ExactRow); mean != nil {
		return mean.RatString()
	}
	return ""
}

// chainLaw returns the moments of a chain's time.
func chainLaw(ctx context.Context, solver *markov.Solver) (results.Law, error) {
	if never, bound, possible, err := solver.Never(ctx); possible {
		law := endless(never)
		law.RelativeError = padded(bound)
		return law, err
	}
	moments, err := solver.Moments(ctx)
	if err != nil {
		return results.Law{}, err
	}
	if time, constant := solver.Constant(moments); constant {
		return results.Law{Mean: results.Float(time), Variance: results.Float(0), MaxMean: results.Float(time)}, nil
	}
	law := fromMoments(big.NewFloat(moments.Mean), big.NewFloat(moments.Square), moments.MeanError, moments.SquareError)
	law.MaxMean = results.Float(moments.MaxMean)
	if law.RelativeError > maxProtocolError/10 { // E[T²] - E[T]² lost too many digits
		variance, bound, err := solver.Variance(ctx, moments)
		if err != nil {
			return law, err
		}
		if bound = padded(max(bound, moments.MeanError)); bound < law.RelativeError {
			law.Variance, law.RelativeError = results.Float(variance), bound
		}
	}
	return law, nil
}
