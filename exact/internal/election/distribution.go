package election

import (
	"context"
	"maps"
	"slices"

	"example.org/settle/exact/internal/pmf"
)

// band holds those chances P(n → m) of one round that are large enough for a float64.
type band struct {
	first int       // stay[0] is P(n → first)
	stay  []float64 // for fewer than n players
	draw  float64
}

func newBand(r round) band {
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

// Distributions fills the table of each number of players, all in one pass over the times.
func (m *Moments) Distributions(ctx context.Context, tables map[int]*pmf.Table) error {
	open := slices.Sorted(maps.Keys(tables))
	now := slices.Repeat([]pmf.Chances{{After: 1}}, len(m.matrix))
	now[1] = pmf.Chances{At: 1}
	for {
		open = slices.DeleteFunc(open, func(n int) bool {
			tables[n].Add(now[n])
			return tables[n].Done()
		})
		if err := ctx.Err(); err != nil || len(open) == 0 {
			return err
		}
		// Going from many players to few, each entry reads only entries that still hold the previous time.
		for n := open[len(open)-1]; n > 1; n-- {
			b := &m.matrix[n]
			at, after := b.draw*now[n].At, b.draw*now[n].After
			for i, c := range now[b.first:][:len(b.stay)] {
				at += b.stay[i] * c.At
				after += b.stay[i] * c.After
			}
			now[n] = pmf.Chances{At: pmf.Flush(at), After: min(pmf.Flush(after), 1)}
		}
		now[1] = pmf.Chances{}
	}
}

// Chain returns the rounds as a chain that starts with the given players. State i has i+1 of them.
func (m *Moments) Chain(players int) pmf.Chain {
	c := pmf.NewChain(players)
	c.Start[players-1], c.Settled[0], c.Step[0][0] = 1, true, 1
	for n := 2; n <= players; n++ {
		copy(c.Step[n-1][m.matrix[n].first-1:], m.matrix[n].stay)
		c.Step[n-1][n-1] = m.matrix[n].draw
	}
	return c
}
