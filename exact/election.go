package exact

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.org/settle/exact/internal/election"
	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/pmf"
	"example.org/settle/results"
	"example.org/settle/sim/janken"
)

// Election returns the law of the time that an election among the players takes, under the game's rules.
func Election(ctx context.Context, game *janken.Game, players int, opts Options) (results.Law, error) {
	laws, err := Elections(ctx, game, []int{players}, opts)
	if err != nil {
		return results.Law{}, err
	}
	return laws[0], nil
}

// Elections returns Election's law for each number of players, at little more than the cost of the
// largest. If some are past the limit, it returns a *LimitError together with the laws of the
// others. A refused law has no Mean.
func Elections(ctx context.Context, game *janken.Game, players []int, opts Options) ([]results.Law, error) {
	laws := make([]results.Law, len(players))
	var refusal error
	// within returns the numbers of players that a check allows, and keeps the first refusal.
	within := func(players []int, check func(n int) error) (allowed []int) {
		for _, n := range players {
			if err := check(n); err == nil {
				allowed = append(allowed, n)
			} else if refusal == nil {
				refusal = fmt.Errorf("an election of %d players is %w", n, err)
			}
		}
		return allowed
	}
	for _, n := range players {
		if n < 1 {
			return nil, fmt.Errorf("an election needs at least 1 player, not %d", n)
		} else if n < game.Seats() {
			return nil, fmt.Errorf("%d players cannot fill %d seats", n, game.Seats())
		}
	}
	plan := election.NewPlan(game)
	allowed := within(players, func(n int) error { return plan.CheckSets(n, opts.maxWork(), opts.maxTransitions()) })
	if allowed == nil {
		return laws, refusal
	}
	outcomes, err := plan.Analyse(ctx, slices.Max(allowed))
	if err != nil {
		return nil, err
	}
	allowed = within(allowed, func(n int) error {
		err := cmp.Or(outcomes.CheckMoments(n, opts.maxWork(), opts.maxTransitions()), opts.checkHorizon(roundEntries(game, n)))
		if opts.Horizon > 0 {
			err = cmp.Or(err, opts.checkMatrix(game, n))
		}
		return err
	})
	if refusal != nil && !pastLimit(refusal) {
		return nil, refusal
	}
	if allowed == nil {
		return laws, refusal
	}
	solved, err := solveElections(ctx, game, outcomes, allowed, opts)
	if err != nil {
		return nil, err
	}
	for i, n := range players {
		laws[i] = solved[n]
	}
	return laws, refusal
}

// roundEntries is the number of chances P(n → m) for up to the given players, times the seats.
func roundEntries(game *janken.Game, players int) float64 {
	return float64(players) * float64(players) / 2 * float64(game.Seats())
}

// checkMatrix refuses a number of players whose chances P(n → m) cannot all be stored.
// Where throws are measured, each state's last n chances are stored too.
func (o Options) checkMatrix(game *janken.Game, players int) error {
	stored := roundEntries(game, players) / float64(game.Seats())
	if game.Measure == janken.Throws {
		stored += 2 * roundEntries(game, players)
	}
	return limit.Estimate("transitions", stored, o.maxTransitions())
}

// solveElections solves every number of players from one run of the recurrences, up to the largest.
func solveElections(ctx context.Context, game *janken.Game, o *election.Outcomes, players []int,
	opts Options) (map[int]results.Law, error) {
	most, mostTabled, mostFraction := 1, 0, 0
	for _, n := range players {
		most = max(most, n)
		if (opts.Horizon > 0 || opts.Tail > 0 || opts.Survival > 0) && opts.checkMatrix(game, n) == nil {
			mostTabled = max(mostTabled, n)
		}
		if opts.Fraction && n <= election.MaxFractionPlayers && o.FractionWork(n) <= float64(opts.maxWork()) {
			mostFraction = max(mostFraction, n)
		}
	}
	moments, err := o.Moments(ctx, most, mostTabled)
	if err != nil {
		return nil, err
	}
	laws, tables := map[int]results.Law{}, map[int]*pmf.Table{}
	for _, n := range players {
		law := electionLaw(moments, n, opts)
		law.States = uint64(n * game.Seats())
		// Players only leave, so half the matrix is zero.
		enough, doublings := opts.survivalReach(law, n*game.Seats(), 0.5)
		if doublings > 0 && game.Measure != janken.Throws {
			if law.Survival, err = moments.Chain(n).Survival(ctx, enough, doublings); err != nil {
				return nil, err
			}
		}
		laws[n] = law
		if table := opts.table(law, roundEntries(game, n)); table != nil && n <= mostTabled {
			tables[n] = table
		}
	}
	if err := moments.Distributions(ctx, tables); err != nil {
		return nil, err
	}
	for n, table := range tables {
		law := laws[n]
		law.PMF, law.Tail = table.PMF, table.Tail
		laws[n] = law
	}
	if mostFraction == 0 {
		return laws, nil
	}
	fraction, err := o.Fractions(ctx, mostFraction)
	if err != nil {
		return nil, err
	}
	for n, law := range laws {
		if n <= mostFraction && law.Mean.IsFinite() && ctx.Err() == nil {
			if mean := fraction(n); mean != nil {
				law.Fraction = mean.RatString()
				laws[n] = law
			}
		}
	}
	return laws, ctx.Err()
}

func electionLaw(moments *election.Moments, players int, opts Options) (law results.Law) {
	least, most := moments.Range(players)
	switch never := moments.Never(players); {
	case !never.IsZero():
		law, most = endless(never.Float64()), math.Inf(1)
	case least == most:
		law = results.Law{Mean: results.Float(most), Variance: results.Float(0)}
	default:
		law = fromMoments(moments.Raw(players))
	}
	law.MaxMean, law.Method = law.Mean, "recurrence"
	if opts.WorstCase {
		law.WorstCase = results.Float(most)
	}
	return law
}
