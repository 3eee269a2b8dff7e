package game

import (
	"fmt"

	"example.org/settle/sim/janken"
)

// growth says in words how a game's mean grows with n, or nothing where that is not known.
func growth(game *janken.Game) string {
	g, known := game.Growth()
	switch {
	case !known:
		return ""
	case g.Logarithmic:
		return fmt.Sprintf("the mean grows like log n: it stays within a constant of log(n)/log(%s)", g.Base.RatString())
	}
	formula := fmt.Sprintf("(%s)^n", g.Base.RatString())
	if g.Base.IsInt() {
		formula = g.Base.RatString() + "^n"
	}
	if g.Sets > 1 {
		formula += fmt.Sprintf("/%d", g.Sets)
	}
	return "the mean grows exponentially: its ratio to " + formula + " tends to 1"
}
