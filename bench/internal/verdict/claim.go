package verdict

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"

	"example.org/settle/results"
)

// rounding is the relative error that is put down to float64 arithmetic: some units in the last place.
const rounding = 0x1p-48

// Relation is how the true value is claimed to stand to the claimed one.
type Relation int

// The relations.
const (
	Equal Relation = iota
	AtMost
	AtLeast
	Above // strictly
)

// Claim is a value claimed for one point.
type Claim struct {
	// Point holds the evidence. Its law decides if it has the quantity, and else its tally.
	Point    results.Point
	Of       results.Quantity
	Relation Relation

	Value results.Number
	// Fraction may give Value exactly. A mean known as a fraction is then compared exactly.
	Fraction *big.Rat
	// Printed, if not empty, takes the place of Value. It is a figure as a table prints
	// it, such as "17.10" or "1.4e17", and stands for every value that rounds to it, ties
	// going either way.
	Printed string
	// StdErr, if it exists, makes the claimed figure an estimate with this standard error, as in
	// "24.34 ± 0.02". An estimate is never confirmed: at best it is consistent with the evidence.
	StdErr results.Number
}

var printedFigure = regexp.MustCompile(`^[+-]?\d*(?:\.(\d*))?(?:[eE]([+-]?\d{1,8}))?$`)

// claimed returns the claimed value, and how far to either side the claim reaches.
func (c Claim) claimed() (value, margin results.Number, err error) {
	if c.StdErr.Sign() < 0 || c.StdErr.IsInf() {
		return value, margin, fmt.Errorf("the standard error claimed for %v cannot be %v", c.Point, c.StdErr)
	}
	if c.Printed == "" {
		if !c.Value.Exists() {
			return value, margin, fmt.Errorf("the value claimed for %v is not a number", c.Point)
		}
		return c.Value, results.Float(0), nil
	}
	value, err = results.ParseNumber(c.Printed)
	if err == nil && value.IsInf() {
		return value, results.Float(0), nil
	}
	parts := printedFigure.FindStringSubmatch(c.Printed)
	if err != nil || parts == nil {
		return value, margin, fmt.Errorf("the figure %q claimed for %v is not a decimal number", c.Printed, c.Point)
	}
	exponent, _ := strconv.Atoi(parts[2]) // 0 if there is none
	margin, err = results.ParseNumber("5e" + strconv.Itoa(exponent-len(parts[1])-1))
	return value, margin, err
}

// allows reports whether the relation allows a true value that compares so with the claimed one.
func (r Relation) allows(order int) bool {
	return order == 0 && r != Above || r == AtMost && order < 0 || (r == AtLeast || r == Above) && order > 0
}

// exactOrder compares the law's value with the claimed one. A difference within the
// margin and the solver's proved error counts as none.
func (c Claim) exactOrder(value, margin results.Number) int {
	law := c.Point.Law
	if c.isMean() && c.Fraction != nil && c.Printed == "" {
		if mean, ok := new(big.Rat).SetString(law.Fraction); ok {
			return mean.Cmp(c.Fraction)
		}
	}
	exact := c.Of.Of(law)
	if exact.IsInf() || value.IsInf() {
		return exact.Cmp(value)
	}
	tolerance := new(big.Float).Mul(exact.Big(), big.NewFloat(c.exactError()))
	tolerance.Add(tolerance.Abs(tolerance), margin.Big())
	gap := new(big.Float).Sub(exact.Big(), value.Big())
	if new(big.Float).Abs(gap).Cmp(tolerance) <= 0 {
		return 0
	}
	return gap.Sign()
}

// exactError bounds the relative error of the law's value.
func (c Claim) exactError() float64 {
	if c.Of == results.WorstCase {
		return rounding
	}
	return c.Point.Law.RelativeError + rounding
}

func (c Claim) isMean() bool { return c.Of == "" || c.Of == results.Mean }
