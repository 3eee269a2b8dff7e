package verdict

import "example.org/settle/results"

// Extreme is where a quantity is least, or greatest, among some points. It names them by their indexes.
type Extreme struct {
	Best      int // where the value that was found is extreme; -1 if no value is known
	Value     results.Number
	Tied      []int // the points that cannot be told from it, itself included
	Unknown   []int // those that have no value
	Simulated bool  // some value rests on trials
}

// FindExtreme returns where a quantity is least or greatest. Of the points that have a value, the true extreme is
// among the tied ones, but for a chance of the given level: Bonferroni's bound covers its comparisons with the rest.
func FindExtreme(points []results.Point, of results.Quantity, greatest bool, level float64) Extreme {
	e, values := Extreme{Best: -1}, make([]measurement, len(points))
	for i, p := range points {
		values[i] = Claim{Point: p, Of: of}.measure(level / float64(max(1, len(points)-1)))
		e.Simulated = e.Simulated || values[i].trials > 0
		switch value := values[i].value; {
		case !value.Exists():
			e.Unknown = append(e.Unknown, i)
		case e.Best < 0, greatest && value.Cmp(e.Value) > 0, !greatest && value.Cmp(e.Value) < 0:
			e.Best, e.Value = i, value
		}
	}
	for i, m := range values {
		if !m.value.Exists() {
			continue
		}
		if best := values[e.Best]; greatest && !m.below(best) || !greatest && !best.below(m) {
			e.Tied = append(e.Tied, i)
		}
	}
	return e
}
