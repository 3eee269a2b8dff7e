package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.org/settle/bench/internal/draw"
	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/judge"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/plan"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/sample"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/study"
	"example.org/settle/results"
	"example.org/settle/results/store"
)

// Report makes the findings, figures and tables of the folder Out again from what is stored
// there, and neither simulates nor solves. It reports on the folder's latest request, or on another
// study, if that is not nil, whose points are stored. The fields of style that are not zero replace the study's.
func (r Runner) Report(ctx context.Context, other *Study, style results.Style) (Findings, error) {
	r = r.warningOnce()
	f, err := folder.Open(cmp.Or(r.Out, "."))
	if err != nil {
		return Findings{}, err
	}
	stored, s, err := f.Latest(other)
	if err != nil {
		return Findings{}, err
	}
	library := f.Library()
	library.CopiesFirst, s = other == nil, study.Sharing(s, library)
	s.Style = style.Or(s.Style)
	l, w, err := recall(ctx, f, stored, s)
	if err != nil && (other == nil || !refusal.Is(err)) {
		// Only the stored plan knows how the run was split.
		if _, missing := f.Store.Tallies(stored); refusal.Has[*store.IncompleteError](missing) {
			return Findings{}, explainMissing(f, stored, l, missing)
		}
	}
	switch {
	case err != nil && other == nil:
		l, w, err = recallWithoutTables(ctx, f, stored, s)
	case err == nil && other != nil:
		// A folder's own study was checked when it ran. If one of its keys has no effect, the caption says so.
		err = draw.CheckKeys(l)
	}
	if err != nil {
		return Findings{}, err
	}
	r.warn(l.Warnings)
	return r.conclude(ctx, l, w)
}

// recall lists a study, and takes from a folder all that the later stages would work out.
func recall(ctx context.Context, f *folder.Folder, stored *store.Plan, s *Study) (l *listing.Listing, w outputs, err error) {
	if l, err = listing.Of(ctx, s); err != nil {
		return nil, w, err
	}
	if w.solutions, err = solve.Stored(f, l.Tasks); err != nil {
		return l, w, err
	}
	if w.plan, err = plan.Stored(f, stored, l.Tasks, w.solutions); err != nil {
		return l, w, err
	}
	run, err := sample.New(f, s, w.plan, store.Shard{})
	if err != nil {
		return l, w, err
	}
	if w.tallies, err = run.Stored(); err != nil {
		return l, w, err
	}
	if w.verifications, err = solve.StoredVerifications(f, l.Claims); err != nil {
		return l, w, err
	}
	if w.searches, err = sample.StoredSearches(f, l, w.solutions); err != nil {
		return l, w, err
	}
	w.extras, err = draw.Stored(ctx, f, l, solvedRecords(l, w.solutions))
	return l, w, err
}

// recallWithoutTables leaves undecided each stored claim whose table the release that stored it
// read in another way. To repeat that release's verdict would be to repeat its misreading.
func recallWithoutTables(ctx context.Context, f *folder.Folder, stored *store.Plan, s *Study) (*listing.Listing, outputs, error) {
	var unjudged []results.Claim
	s.Claims = slices.DeleteFunc(s.Claims, func(c Claim) bool {
		_, _, err := recall(ctx, f, stored, c.Study(s.Seed))
		if err == nil || c.Table == "" {
			return false
		}
		finding := fmt.Sprintf("Its table is no longer read as it was when these results were stored: %v.", err)
		unjudged = append(unjudged, judge.Named(results.Claim{Outcome: results.Undecided, Finding: finding}, c))
		return true
	})
	l, w, err := recall(ctx, f, stored, s)
	w.unjudged = unjudged
	return l, w, err
}

// explainMissing adds to an error that the missing trials may be there under another version of an engine.
func explainMissing(f *folder.Folder, stored *store.Plan, l *listing.Listing, err error) error {
	for i := 0; l != nil && i < len(l.Tasks); i++ {
		t := l.Tasks[i]
		other := cmp.Or(f.Store.OtherEngine(t.Name(), t.Engine), f.Store.OtherEngine(t.Name(), stored.EngineOf(t.Engine.Name)))
		if other != "" {
			return fmt.Errorf("%w. %s, so run every shard with one release", err, other)
		}
	}
	return err
}
