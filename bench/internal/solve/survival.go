package solve

import (
	"cmp"
	"context"
	"fmt"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/exact"
	"example.org/settle/results"
)

func survivalKey(t listing.Task) string {
	return fmt.Sprintf("survival %s max-states=%d", t.ID, t.Sweep.MaxStates)
}

// Survival returns the far tail of a solved task's distribution. It is empty where that is out of reach.
func (s Solver) Survival(ctx context.Context, t listing.Task) ([]results.Survivors, error) {
	return folder.Remember(s.Folder, survivalKey(t), func() ([]results.Survivors, error) {
		opts := exact.Options{MaxStates: cmp.Or(int64(t.Sweep.MaxStates), exact.DefaultMaxStates), Workers: s.Team.Workers, Survival: tailChance}
		laws, err := t.Solve(ctx, []*model.Point{t.Point}, opts)
		if err != nil {
			return nil, t.Wrap(err)
		}
		return append([]results.Survivors{}, laws[0].Survival...), nil
	})
}

// StoredSurvival returns the far tail that a folder holds, or nil.
func StoredSurvival(f *folder.Folder, t listing.Task) ([]results.Survivors, error) {
	tail, _, err := folder.Get[[]results.Survivors](f, survivalKey(t))
	return tail, err
}
