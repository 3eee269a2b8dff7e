package election

import (
	"example.org/settle/exact/internal/wide"
)

// round holds the chances of the outcomes of one round among n players.
type round struct {
	stay          []wide.Float // stay[m] is P(n → m) for m < n; the next round overwrites it
	draw, decided wide.Float   // P(n → n) and its complement
	errorBound    float64      // bounds the summed relative errors of stay[m], decided and a few more operations
}

// rounds yields the round among 1, 2, 3, ... players.
type rounds struct {
	covers *covers[wide.Float]
	// By class of winners and then by m: level.winners and level.losers over m!.
	winners, losers  [][]wide.Float
	factorial, power wide.Float // n! and total^n
	stay             []wide.Float
}

func newRounds(o *Outcomes) *rounds {
	r := &rounds{
		covers:    newCovers(o, wide.OfInt, func(sum, x, y *wide.Float) { *sum = sum.Add(x.Mul(*y)) }),
		factorial: wide.Of(1),
		power:     wide.Of(1),
	}
	for range o.winners {
		r.winners = append(r.winners, make([]wide.Float, 1))
		r.losers = append(r.losers, make([]wide.Float, 1))
	}
	return r
}

// roundSource returns the function that gives the round among some players. Their number must rise from call to call.
// Where the weights vary, each round needs covers of its own.
func (o *Outcomes) roundSource() func(players int) (round, error) {
	var r *rounds
	return func(players int) (round, error) {
		if r == nil || o.game.Varies() {
			weighed, _, err := o.among(players)
			if err != nil {
				return round{}, err
			}
			r = newRounds(weighed)
		}
		for len(r.stay) < players-1 {
			r.addPlayer()
		}
		return r.round(r.addPlayer()), nil
	}
}

func (r *rounds) addPlayer() level[wide.Float] {
	l := r.covers.next()
	r.stay = append(r.stay, wide.Float{})
	r.factorial = r.factorial.Mul(wide.Of(float64(len(r.stay))))
	r.power = r.power.Mul(wide.OfInt(r.covers.total))
	for w := range r.winners {
		r.winners[w] = append(r.winners[w], l.winners[w].Div(r.factorial))
		r.losers[w] = append(r.losers[w], l.losers[w].Div(r.factorial))
	}
	return l
}

// round returns the round among the players so far, whose level is given.
func (r *rounds) round(l level[wide.Float]) round {
	o, stay, n := r.covers.Outcomes, r.stay, len(r.stay)
	scale := r.factorial.Div(r.power)
	clear(stay)
	for w := range o.winners {
		winners, losers := r.winners[w], r.losers[w]
		for m := 1; m < n; m++ {
			stay[m] = stay[m].Add(winners[m].Mul(losers[n-m]).Mul(scale))
		}
	}
	// Count the roundings. Each throw adds groups+3 to a cover, 1 to a factorial and 2 to the power.
	// stay[m] uses covers of n throws, two factorials and the power. decided uses the covers
	// and the power. Each is also a sum over the splits.
	operations := n*(2*len(o.groups)+12) + o.terms[min(n, len(o.terms)-1)] + 32
	return round{stay, l.draw.Div(r.power), l.decided.Div(r.power), float64(operations) * wide.Unit}
}
