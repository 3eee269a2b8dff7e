package bench

import (
	"context"

	"example.org/settle/bench/internal/judge"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
)

// Trends says what to report of a [Sweep]'s series: a Fit Along a parameter, and the parameters along which to find
// where it is Least or Greatest. Of names the quantity.
type Trends = study.Trends

// Trends returns the fits and extremes that a sweep asks for, given the points that Run or Solve returned for it.
func (r Runner) Trends(ctx context.Context, sweep Sweep, points []results.Point) ([]results.Trend, error) {
	if err := study.ValidateSweep(sweep); err != nil || sweep.Trends == (Trends{}) {
		return nil, err
	}
	l, err := listing.Of(ctx, sweep.Study(r.Seed))
	if err != nil {
		return nil, err
	}
	if len(l.Tasks) != len(points) {
		return nil, refusal.Errorf("the sweep has %d points, but %d are given", len(l.Tasks), len(points))
	}
	return judge.Trends(l, points), nil
}

// Against returns a claim with its Than read as on the command line. If that begins with a model, as "herman p=0.4"
// does, the model is loaded and becomes the claim's Rival.
func Against(claim Claim) (Claim, error) { return study.Against(claim, study.Load) }
