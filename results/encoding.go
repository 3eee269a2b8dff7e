package results

import "example.org/settle/sim"

// ExactBelow is the first number that a tally does not keep apart from its neighbours.
const ExactBelow = sim.ExactBelow

// Encoding says what the whole numbers of a tally, and the indexes of a law's PMF, stand for where an expression
// is observed: k stands for (k + Floor) / Denominator. The zero value leaves them as they are.
type Encoding struct {
	Floor       int64 `json:"floor"` // never above 0
	Denominator int64 `json:"denominator"`
}

// IsPlain reports whether each number stands for itself.
func (s Encoding) IsPlain() bool { return s.Floor == 0 && s.Denominator <= 1 }

// Unit is the gap between the values of k and k+1.
func (s Encoding) Unit() float64 { return 1 / float64(max(1, s.Denominator)) }

// Value returns what a number stands for.
func (s Encoding) Value(k float64) float64 {
	return (k + float64(s.Floor)) / float64(max(1, s.Denominator))
}

// Index is the inverse of Value.
func (s Encoding) Index(value float64) float64 {
	return float64(value*float64(max(1, s.Denominator))) - float64(s.Floor)
}
