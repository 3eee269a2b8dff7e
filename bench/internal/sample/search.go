package sample

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/solve"
	"example.org/settle/bench/internal/work"
	"example.org/settle/results"
	"example.org/settle/sim"
	"example.org/settle/sim/search"
)

// maxScript is the most bytes of a run that are kept. Linux takes 128 KiB in one argument, and a terminal shows far less.
const maxScript = 32 << 10

// Search looks for the longest run of a point. An effort of 0 is the default. It tells advance each share that is done.
func Search(ctx context.Context, team work.Team, p *model.Point, seed, effort uint64, advance func(float64)) (results.Search, error) {
	key, done := sim.Job{ID: p.JobID("search", 0), Seed: seed}.Key(0), 0.0
	effort = cmp.Or(effort, search.DefaultEffort)
	found, err := p.Network.Search(ctx, search.Options{
		Seed:   [2]uint64{binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])},
		Effort: int64(effort), Workers: team.Workers,
		Progress: func(share float64) { advance(share - done); done = share },
	})
	advance(1 - done)
	found.Effort = effort
	return found, p.Wrap(err)
}

// Searches returns the longest run found for each task that needs one, and nil for the others.
func Searches(
	ctx context.Context, team work.Team, f *folder.Folder, l *listing.Listing, solutions []solve.Solution,
) ([]*results.Search, error) {
	found, wanted := make([]*results.Search, len(l.Tasks)), wanted(l, solutions)
	advance := team.Begin("searching", float64(len(wanted)))
	// The later stages of one search keep two workers busy, so several go side by side where there are more.
	abreast := work.Team{Workers: max(1, team.Workers/2)}
	return found, abreast.Each(ctx, "", len(wanted), func(ctx context.Context, i int) error {
		t := l.Tasks[wanted[i]]
		run, err := folder.Remember(f, searchKey(l, t), func() (results.Search, error) {
			run, err := Search(ctx, team, t.Point, l.Study.Seed, t.Sweep.Effort, advance)
			if len(run.From)+len(run.Schedule) > maxScript {
				run.From, run.Schedule = "", ""
			}
			return run, err
		})
		found[wanted[i]] = &run
		return err
	})
}

// StoredSearches is Searches from a folder alone. A claim does without a search that is not there.
func StoredSearches(f *folder.Folder, l *listing.Listing, solutions []solve.Solution) ([]*results.Search, error) {
	found := make([]*results.Search, len(l.Tasks))
	for _, task := range wanted(l, solutions) {
		t := l.Tasks[task]
		if run, err := folder.Need[results.Search](f, t.Point, searchKey(l, t)); err == nil {
			found[task] = &run
		} else if t.Search == listing.Always {
			return nil, err
		}
	}
	return found, nil
}

func wanted(l *listing.Listing, solutions []solve.Solution) (tasks []int) {
	for i, t := range l.Tasks {
		if t.Search == listing.Always || t.Search == listing.UnlessSolved && !results.WorstCase.Of(solutions[i].Law).Exists() {
			tasks = append(tasks, i)
		}
	}
	return tasks
}

// searchKey leaves out the search's version, since a stored run is a witness whichever version found it.
func searchKey(l *listing.Listing, t listing.Task) string {
	return fmt.Sprintf("search %s seed=%d effort=%d", t.ID, l.Study.Seed, t.Sweep.Effort)
}
