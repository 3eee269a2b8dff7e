package exact

import (
	"fmt"
	"math"
	"math/big"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/exact/internal/pmf"
	"example.org/settle/results"
)

// endless returns the law of a trial that fails to settle with the given chance.
func endless(never float64) results.Law {
	inf := results.Inf()
	return results.Law{Mean: inf, Variance: inf, MaxMean: inf, Never: min(max(never, math.SmallestNonzeroFloat64), 1)}
}

// fromMoments returns the law with the given E[T] and E[T²], and bounds on their relative errors.
func fromMoments(mean, square *big.Float, meanError, squareError float64) results.Law {
	law := results.Law{Mean: results.BigFloat(mean), Variance: results.Float(0)}
	if mean.Sign() == 0 {
		return law
	}
	variance := new(big.Float).SetPrec(2*mean.Prec()).Mul(mean, mean)
	if variance.Sub(square, variance).Sign() <= 0 {
		law.RelativeError = math.Inf(1)
		return law
	}
	// The subtraction magnifies both errors by E[T²]/variance at most.
	law.Variance, law.RelativeError = results.BigFloat(variance), padded(ratio(square, variance)*(squareError+2*meanError))
	return law
}

// padded widens a first-order error bound to cover the higher orders and the rounding of the result to 53 bits.
func padded(bound float64) float64 { return 1.001*bound + 0x1p-52 }

func ratio(x, y *big.Float) float64 {
	q, _ := new(big.Float).Quo(x, y).Float64()
	return q
}

// The most times that a distribution may list, when Horizon asks for it and when Tail does.
const (
	maxHorizon    = 10_000_000
	maxTailLength = 1 << 18
)

// checkHorizon refuses a Horizon that is too long or too costly. Each time costs work arithmetic steps.
func (o Options) checkHorizon(work float64) error {
	if o.Horizon < 0 {
		return fmt.Errorf("the horizon %d is negative", o.Horizon)
	}
	if err := limit.Estimate("times in a distribution", float64(o.Horizon), maxHorizon); err != nil {
		return err
	}
	return limit.Estimate("arithmetic steps", work*float64(o.Horizon), o.maxWork())
}

// table returns an empty table of the length that the options ask for, or nil.
// Each time in it costs work arithmetic steps.
func (o Options) table(law results.Law, work float64) *pmf.Table {
	if o.Horizon > 0 {
		return &pmf.Table{Length: o.Horizon + 1}
	}
	length := math.Floor(min(float64(o.maxWork())/8/work, maxTailLength))
	// A table that ends far short of the mean tells little.
	if !(o.Tail > 0) || length < 1 || law.Mean.IsFinite() && law.Mean.Float64() > 8*length {
		return nil
	}
	// The tail cannot fall below Never, so allow for Never and its error.
	return &pmf.Table{Length: int(length), Enough: o.Tail + law.Never*(1+law.RelativeError)}
}
