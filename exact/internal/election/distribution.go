package election

import (
	"context"
	"iter"
	"maps"
	"slices"

	"example.org/settle/exact/internal/pmf"
	"example.org/settle/exact/internal/wide"
	"example.org/settle/sim/janken"
)

// band holds those chances P(n → m) of one round that are large enough for a float64.
type band struct {
	first int       // stay[0] is P(n → first)
	stay  []float64 // for fewer than n players
	draw  float64
}

// newBand leaves out the draws where they take no time, unless every round is one.
func newBand(r round, measure janken.Measure) band {
	if measure == janken.Decisive && !r.decided.IsZero() {
		r.stay, r.draw = slices.Clone(r.stay), wide.Float{}
		for m, chance := range r.stay {
			r.stay[m] = chance.Div(r.decided)
		}
	}
	first, end := 1, len(r.stay)
	for first < end && pmf.Flush(r.stay[first].Float64()) == 0 {
		first++
	}
	for first < end && pmf.Flush(r.stay[end-1].Float64()) == 0 {
		end--
	}
	b := band{first, make([]float64, end-first), r.draw.Float64()}
	for i := range b.stay {
		b.stay[i] = r.stay[first+i].Float64()
	}
	return b
}

// Round yields each state that one round can lead to, with its chance. Where decisive
// rounds are measured, it is the next of those. The state must not have ended.
func (m *Moments) Round(s janken.State) iter.Seq2[janken.State, float64] {
	return func(yield func(janken.State, float64) bool) {
		b := m.matrix[s.Players]
		for i, chance := range b.stay {
			if !yield(s.After(b.first+i, m.rules.Measure), chance) {
				return
			}
		}
		if b.draw > 0 {
			yield(s.After(s.Players, m.rules.Measure), b.draw)
		}
	}
}

// Distributions fills the table of each number of players, all in one pass over the times.
// A state's chances at time t follow from all states' at t less the cost of its round, so those times are kept.
func (m *Moments) Distributions(ctx context.Context, tables map[int]*pmf.Table) error {
	open := slices.Sorted(maps.Keys(tables))
	if len(open) == 0 {
		return nil
	}
	cost := func(players int) int { return int(m.rules.Measure.Cost(players, false)) }
	most, seats := open[len(open)-1], m.rules.Seats()
	history := make([]grid[pmf.Chances], cost(most)+1)
	for t := range history {
		history[t] = newGrid[pmf.Chances](seats, most)
	}
	for t := 0; len(open) > 0 && ctx.Err() == nil; t++ {
		now := history[t%len(history)]
		for n := open[len(open)-1]; n > 0; n-- {
			for s := (janken.State{Players: n, Seats: 1}); s.Seats <= seats; s.Seats++ {
				switch {
				case s.Ended() && t == 0:
					*now.at(s) = pmf.Chances{At: 1}
				case s.Ended():
					*now.at(s) = pmf.Chances{}
				case t < cost(n):
					*now.at(s) = pmf.Chances{After: 1}
				default:
					*now.at(s) = m.matrix[n].average(s, history[(t-cost(n))%len(history)])
				}
			}
		}
		open = slices.DeleteFunc(open, func(n int) bool {
			tables[n].Add(*now.at(m.start(n)))
			return tables[n].Done()
		})
	}
	return ctx.Err()
}

// average returns the mean of x over the states that a round leads to.
func (b *band) average(s janken.State, x grid[pmf.Chances]) pmf.Chances {
	at, after := b.draw*x.at(s).At, b.draw*x.at(s).After
	elected := min(max(s.Seats-b.first, 0), len(b.stay)) // the outcomes that leave fewer seats
	for i, chance := range b.stay[:elected] {
		c := x.at(s.After(b.first+i, janken.Rounds))
		at, after = at+chance*c.At, after+chance*c.After
	}
	stay := b.stay[elected:]
	for i, c := range x[s.Seats-1][b.first+elected:][:len(stay)] {
		at += stay[i] * c.At
		after += stay[i] * c.After
	}
	return pmf.Chances{At: pmf.Flush(at), After: min(pmf.Flush(after), 1)}
}

// Chain returns the steps of Round as a chain that starts with the given players.
// Its state i has i mod players + 1 of them, and i / players + 1 seats.
func (m *Moments) Chain(players int) pmf.Chain {
	c := pmf.NewChain(players * m.rules.Seats())
	index := func(s janken.State) int { return (s.Seats-1)*players + s.Players - 1 }
	c.Start[index(m.start(players))] = 1
	for i, step := range c.Step {
		s := janken.State{Players: i%players + 1, Seats: i/players + 1}
		if c.Settled[i] = s.Ended(); s.Ended() {
			step[i] = 1
			continue
		}
		for next, chance := range m.Round(s) {
			step[index(next)] += chance
		}
	}
	return c
}
