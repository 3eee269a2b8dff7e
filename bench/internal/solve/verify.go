package solve

import (
	"context"
	"fmt"
	"slices"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/exact"
	"example.org/settle/results"
)

// Verifications verifies the points of each claim. It takes one at a time, on all cores, since each may fill the memory.
func (s Solver) Verifications(ctx context.Context, claims []listing.Claim) ([][]results.Verification, error) {
	total := 0
	for _, c := range claims {
		total += len(c.Verified)
	}
	advance := s.Team.Begin("verifying", float64(total))
	return eachVerified(claims, func(p *model.Point, key string, maxStates uint64) (results.Verification, error) {
		defer advance(1)
		return folder.Remember(s.Folder, key, func() (results.Verification, error) {
			v, err := p.Network.Verify(ctx, s.fullBudget(maxStates))
			if refusal.Has[*exact.LimitError](err) {
				err = fmt.Errorf("%w; Sweep.MaxStates raises the limit", err)
			}
			return v, p.Wrap(err)
		})
	})
}

// StoredVerifications returns the verifications of each claim from a folder.
func StoredVerifications(f *folder.Folder, claims []listing.Claim) ([][]results.Verification, error) {
	return eachVerified(claims, func(p *model.Point, key string, _ uint64) (results.Verification, error) {
		return folder.Need[results.Verification](f, p, key)
	})
}

func eachVerified(
	claims []listing.Claim, verify func(p *model.Point, key string, maxStates uint64) (results.Verification, error),
) ([][]results.Verification, error) {
	all := make([][]results.Verification, len(claims))
	for c, claim := range claims {
		all[c] = make([]results.Verification, len(claim.Verified))
		// The last point is likely the largest, so that a refusal comes at once.
		for i, p := range slices.Backward(claim.Verified) {
			// Neither the start nor the measure bears on a verification.
			ignored := func(about model.Parameter, value results.Param) bool {
				return about.OfStart || about.OfMeasure || value.Name == "from"
			}
			params := p.Without(p.Params, ignored)
			key := fmt.Sprintf("verification %s %v max-states=%d",
				p.Model.Describe().Fingerprint, p.Without(p.Identity, ignored), claim.Sweep.MaxStates)
			v, err := verify(p, key, claim.Sweep.MaxStates)
			if err != nil {
				return nil, claim.Place.Wrap("property", err)
			}
			v.Model, v.Params, v.Counterexamples = p.Name(), params, slices.Clone(v.Counterexamples)
			for k := range v.Counterexamples {
				v.Counterexamples[k].Trace.Model, v.Counterexamples[k].Trace.Params = v.Model, params
			}
			all[c][i] = v
		}
	}
	return all, nil
}
