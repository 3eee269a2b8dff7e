// Package pmf collects a distribution one time after another, until it is long enough.
package pmf

// negligible is the chance below which Flush gives 0.
const negligible = 1e-300

// Flush rounds a tiny chance to 0. As a subnormal number it would be imprecise and slow.
func Flush(p float64) float64 {
	if p < negligible {
		return 0
	}
	return p
}

// Chances are P(time = t) and P(time > t) for some t.
type Chances struct{ At, After float64 }

// Table is the start of a distribution.
type Table struct {
	Length int     // the most entries wanted
	Enough float64 // a Tail below this ends the table early

	PMF  []float64 // P(time = t)
	Tail float64   // P(time >= len(PMF))
}

// Add appends the next time.
func (t *Table) Add(c Chances) { t.PMF, t.Tail = append(t.PMF, c.At), c.After }

// Done reports whether the table is long enough.
func (t *Table) Done() bool { return len(t.PMF) >= t.Length || len(t.PMF) > 0 && t.Tail < t.Enough }
