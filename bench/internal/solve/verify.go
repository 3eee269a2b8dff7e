package solve

import (
	"context"
	"crypto/sha256"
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
	return eachVerified(claims, func(p *model.Point, claim listing.Claim, keys []string) (results.Verification, error) {
		progress := counting(advance)
		defer progress(1)
		return folder.Remember(s.Folder, keys[0], func() (results.Verification, error) {
			opts := s.fullBudget(claim.Sweep.MaxStates)
			opts.Part, opts.Progress = claim.Part, progress
			v, err := p.Network.Verify(ctx, opts)
			if refusal.Has[*exact.LimitError](err) {
				err = fmt.Errorf("%w; Sweep.MaxStates raises the limit", err)
			}
			return v, p.Wrap(err)
		})
	})
}

// StoredVerifications returns the verifications of each claim from a folder.
func StoredVerifications(f *folder.Folder, claims []listing.Claim) ([][]results.Verification, error) {
	return eachVerified(claims, func(p *model.Point, _ listing.Claim, keys []string) (results.Verification, error) {
		return folder.Need[results.Verification](f, p, keys...)
	})
}

func eachVerified(
	claims []listing.Claim, verify func(p *model.Point, claim listing.Claim, keys []string) (results.Verification, error),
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
			// The fingerprint leaves the properties out. The shorter key is that of a stored
			// verification with no parts and no properties, which only a report reads.
			stated := sha256.Sum256(fmt.Append(nil, p.Model.Describe().Properties))
			v, err := verify(p, claim, []string{fmt.Sprintf("%s part=%s properties=%x", key, claim.Part, stated[:16]), key})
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
