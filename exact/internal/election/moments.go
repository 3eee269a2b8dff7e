package election

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/wide"
	"example.org/settle/sim/janken"
)

// Moments holds, for every number of players up to some n and every number of seats, the binomial
// moments B_1 = E[T] and B_2 = E[T(T+1)/2] of the time T. For rounds, Pascal's rule gives them without subtraction:
//
//	B_k(n) = (B_{k-1}(n) + Σ_{m<n} P(n → m)·B_k(m)) / (1 - P(n → n)),   B_0 = 1.
//
// Other measures change only the first term. The absolute errors obey the same recurrence, plus each level's own rounding.
type Moments struct {
	rules      janken.Rules
	binomial   [2]grid[wide.Float] // binomial[k-1] is B_k
	errors     [2]grid[wide.Float] // likewise
	never      grid[wide.Float]    // the chance of reaching a number of players who always draw
	mayStick   bool                // there is such a number
	decisive   grid[[2]int32]      // the fewest and the most decisive rounds, where those are measured
	matrix     []band              // the rounds, kept for Distributions
	roundError float64
}

// RoundError bounds the relative error of each chance that Round yields, before that is rounded to a float64.
func (m *Moments) RoundError() float64 { return m.roundError }

// grid holds a value for each state, at [seats-1][players]. That of a state that has ended stays zero.
type grid[T any] [][]T

func newGrid[T any](seats, players int) grid[T] {
	g := make(grid[T], seats)
	for s := range g {
		g[s] = make([]T, players+1)
	}
	return g
}

func (g grid[T]) at(s janken.State) *T { return &g[s.Seats-1][s.Players] }

// CheckMoments refuses a number of players that needs more arithmetic or more stored numbers than given.
func (o *Outcomes) CheckMoments(players int, work, numbers int64) error {
	n, classes, seats := float64(players), float64(len(o.winners)), float64(o.game.Seats())
	if err := limit.Estimate("stored numbers", n*(2*classes+8*seats), numbers); err != nil {
		return err
	}
	steps := 2*n*o.levelWork() + n*n*(classes+2)
	if o.game.Seats() > 1 || o.game.Measure != janken.Rounds {
		steps += 8 * n * seats * (n + 4*seats)
	}
	if o.game.Varies() {
		const stepsPerProduct, stepsPerLevel = 8, 200
		steps += n * n * (stepsPerProduct*o.levelWork() + stepsPerLevel)
	}
	return limit.Estimate("arithmetic steps", steps, work)
}

// Moments computes the moments for up to the given players, and
// keeps what Distributions, Chain and Round need for up to keep players.
func (o *Outcomes) Moments(ctx context.Context, players, keep int) (*Moments, error) {
	seats := o.game.Seats()
	series := func() grid[wide.Float] { return newGrid[wide.Float](seats, players) }
	m := &Moments{
		rules: o.game.Rules, never: series(), decisive: newGrid[[2]int32](seats, players), matrix: make([]band, 2),
		binomial: [2]grid[wide.Float]{series(), series()}, errors: [2]grid[wide.Float]{series(), series()},
	}
	roundAmong := o.roundSource()
	for n := 2; n <= players; n++ {
		r, err := roundAmong(n)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for s := 1; s <= min(seats, n-1); s++ {
			m.solve(janken.State{Players: n, Seats: s}, r)
		}
		if m.roundError = max(m.roundError, r.errorBound); n <= keep {
			m.matrix = append(m.matrix, newBand(r, m.rules.Measure))
		}
	}
	return m, nil
}

func (m *Moments) solve(s janken.State, r round) {
	if r.decided.IsZero() {
		*m.never.at(s), m.mayStick = wide.Of(1), true
		return
	}
	// later sums x over the decisive rounds, by their chances.
	later := func(x grid[wide.Float]) wide.Float {
		sum := wide.Dot(r.stay, x[s.Seats-1])
		for elected := 1; elected < s.Seats; elected++ {
			sum = sum.Add(r.stay[elected].Mul(*x.at(s.After(elected, m.rules.Measure))))
		}
		return sum
	}
	recur := func(x grid[wide.Float], lower wide.Float) wide.Float { return lower.Add(later(x)).Div(r.decided) }
	if m.mayStick {
		*m.never.at(s) = recur(m.never, wide.Float{})
	}
	cost := wide.Of(float64(m.rules.Measure.Cost(s.Players, false))) // of a round, on average
	if m.rules.Measure == janken.Decisive {
		cost = r.decided
		m.boundDecisive(s, r)
	}
	mean := recur(m.binomial[0], cost)
	lower := cost.Mul(mean)
	if m.rules.Measure == janken.Throws {
		// With T = n + T', the first term is n(n+1)/2 + n·E[T'].
		lower = cost.Mul(wide.Of(float64(s.Players+1) / 2).Add(r.draw.Mul(mean)).Add(later(m.binomial[0])))
	}
	*m.binomial[0].at(s), *m.binomial[1].at(s) = mean, recur(m.binomial[1], lower)

	errorBound := r.errorBound + float64(2*(s.Seats-1))*wide.Unit
	if m.rules.Measure != janken.Rounds {
		errorBound *= 2 // the first term is rounded too
	}
	lower = wide.Float{}
	for k, e := range m.errors {
		*e.at(s) = recur(e, lower).Add(m.binomial[k].at(s).Mul(wide.Of(errorBound)))
		lower = cost.Mul(*e.at(s))
	}
}

// boundDecisive finds the fewest and the most decisive rounds that can follow a state.
func (m *Moments) boundDecisive(s janken.State, r round) {
	fewest, most := int32(math.MaxInt32-1), int32(0)
	for stay, chance := range r.stay {
		if !chance.IsZero() {
			next := m.decisive.at(s.After(stay, janken.Decisive))
			fewest, most = min(fewest, next[0]), max(most, next[1])
		}
	}
	*m.decisive.at(s) = [2]int32{fewest + 1, most + 1}
}

func (m *Moments) start(players int) janken.State {
	return janken.State{Players: players, Seats: m.rules.Seats()}
}

// Range returns the least and the most time that an election which surely ends can take.
// Where draws cost time, it gives 0 as the least.
func (m *Moments) Range(players int) (least, most float64) {
	s := m.start(players)
	if m.rules.Measure != janken.Decisive && !s.Ended() {
		return 0, math.Inf(1) // all may throw the same hand for ever
	}
	return float64(m.decisive.at(s)[0]), float64(m.decisive.at(s)[1])
}

// Never returns the chance that the election never ends.
func (m *Moments) Never(players int) wide.Float { return *m.never.at(m.start(players)) }

// Raw returns E[T] and E[T²], and bounds on their relative errors.
func (m *Moments) Raw(players int) (mean, square *big.Float, meanError, squareError float64) {
	const precision = 128
	s := m.start(players)
	first, second := *m.binomial[0].at(s), *m.binomial[1].at(s)
	mean, square = first.Big(precision), second.Add(second).Big(precision)
	square.Sub(square, mean) // which leaves at least B_2
	if !first.IsZero() {
		meanError = m.errors[0].at(s).Div(first).Float64()
		squareError = 2*m.errors[1].at(s).Div(second).Float64() + meanError
	}
	return mean, square, meanError, squareError
}
