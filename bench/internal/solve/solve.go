// Package solve is the stage of exact answers: distributions, their far tails, and verifications.
package solve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"example.org/settle/bench/internal/folder"
	"example.org/settle/bench/internal/listing"
	"example.org/settle/bench/internal/model"
	"example.org/settle/bench/internal/refusal"
	"example.org/settle/bench/internal/work"
	"example.org/settle/exact"
	"example.org/settle/results"
)

// Solution is the solver's answer for a point: a distribution, or why there is none. It is zero where none was asked for.
type Solution struct {
	Law     *results.Law `json:"law,omitempty"`
	Refusal string       `json:"refusal,omitzero"`
}

// Solver solves tasks, unless their solutions are in its folder.
type Solver struct {
	Team   work.Team
	Folder *folder.Folder
	// Horizon, if above 0, asks for P(time = t) up to that time, in place of what the tasks' purposes ask for.
	Horizon int
	// WorstCaseOnly lets a large protocol do without its moments, whatever the purposes.
	WorstCaseOnly bool
}

// Laws returns the solution of each task. It refuses a task that can be neither solved nor simulated.
func (s Solver) Laws(ctx context.Context, tasks []listing.Task) ([]Solution, error) {
	solutions := make([]Solution, len(tasks))
	var batches [][]int
	batchOf := map[string]int{}
	for i, t := range tasks {
		if t.Sweep.NoExact {
			continue
		}
		stored, found, err := folder.Get[Solution](s.Folder, key(t, t.ID, t.Purpose))
		if found {
			solutions[i], err = stored, cmp.Or(s.checkUnchanged(ctx, t, stored), required(t, stored))
		}
		if err != nil {
			return nil, err
		} else if found {
			continue
		}
		batch := key(t, cmp.Or(t.Batch, t.ID), t.Purpose)
		if _, found := batchOf[batch]; !found {
			batchOf[batch], batches = len(batches), append(batches, nil)
		}
		batches[batchOf[batch]] = append(batches[batchOf[batch]], i)
	}
	// The largest go first, so that a refusal comes at once and no core is left with a long tail.
	slices.SortStableFunc(batches, func(a, b []int) int { return cmp.Compare(tasks[b[0]].Size(), tasks[a[0]].Size()) })

	// Chains that may fill the memory are solved one at a time, each on all cores.
	memory := semaphore.NewWeighted(exact.DefaultMaxStates)
	advance := s.Team.Begin("solving", float64(len(batches)))
	return solutions, s.Team.Each(ctx, "", len(batches), func(ctx context.Context, i int) error {
		progress := counting(advance)
		defer progress(1)
		states := mostStates(tasks[batches[i][0]])
		if err := memory.Acquire(ctx, states); err != nil {
			return err
		}
		defer memory.Release(states)
		return s.solveBatch(ctx, tasks, batches[i], solutions, progress)
	})
}

// solveBatch fills in the solutions of some tasks that are solved together.
func (s Solver) solveBatch(
	ctx context.Context, tasks []listing.Task, batch []int, solutions []Solution, progress func(share float64),
) error {
	first, opts := tasks[batch[0]], options[tasks[batch[0]].Purpose]
	if s.Horizon > 0 {
		opts = exact.Options{Horizon: s.Horizon}
	}
	opts.WorstCaseOnly = opts.WorstCaseOnly || s.WorstCaseOnly
	opts.MaxStates, opts.Workers, opts.Progress = budget(first), s.Team.Workers, progress
	var points []*model.Point
	for _, task := range batch {
		points = append(points, tasks[task].Point)
	}
	laws, err := first.Solve(ctx, points, opts)
	if err != nil && !refusal.Has[*exact.LimitError](err) && !errors.Is(err, model.ErrNoLaw) {
		return first.Wrap(err)
	}
	for i, task := range batch {
		t, solution := tasks[task], Solution{Law: &laws[i]}
		if !laws[i].Mean.Exists() && (err != nil || !laws[i].WorstCase.Exists()) {
			solution = Solution{Refusal: cmp.Or(err, model.ErrNoLaw).Error()}
		}
		if err := required(t, solution); err != nil {
			return err
		}
		if err := folder.Put(s.Folder, key(t, t.ID, t.Purpose), solution); err != nil {
			return err
		}
		solutions[task] = solution
	}
	return nil
}

// checkUnchanged refuses a stored solution that the user's own code no longer gives.
func (s Solver) checkUnchanged(ctx context.Context, t listing.Task, stored Solution) error {
	if !t.Traits.UserCode {
		return nil
	}
	var law *results.Law
	if laws, err := t.Solve(ctx, []*model.Point{t.Point}, exact.Options{}); err == nil {
		law = &laws[0]
	}
	now, _ := json.Marshal(law) // what cannot be encoded equals nothing stored
	before, _ := json.Marshal(stored.Law)
	if !bytes.Equal(now, before) {
		return refusal.Errorf("%s holds another law for %v; nothing was changed, so use another folder", s.Folder.Path, t.Point)
	}
	return nil
}

// required refuses the lack of a solution where a task may not be simulated.
func required(t listing.Task, s Solution) error {
	switch {
	case s.Law != nil || t.Simulate != listing.Never:
		return nil
	case s.Refusal == model.ErrNoLaw.Error():
		return t.Wrap(refusal.Mark(model.ErrNoLaw))
	case t.Adversary != "":
		return t.Sweep.Place.Wrap("params",
			refusal.Errorf("%v: %s; raise Sweep.MaxStates, or look for long runs with Runner.Search", t.Point, s.Refusal))
	}
	return t.Sweep.Place.Wrap("params",
		refusal.Errorf("%v: %s; raise Sweep.MaxStates, or simulate it with Runner.Run", t.Point, s.Refusal))
}

// Stored returns the solution of each task from a folder. It makes do with one that was stored for another purpose.
func Stored(f *folder.Folder, tasks []listing.Task) (solutions []Solution, err error) {
	solutions = make([]Solution, len(tasks))
	for i, t := range tasks {
		if t.Sweep.NoExact {
			continue
		}
		keys := []string{key(t, t.ID, t.Purpose)}
		for _, other := range fullestFirst {
			if options[other].WorstCase || !options[t.Purpose].WorstCase {
				keys = append(keys, key(t, t.ID, other))
			}
		}
		if solutions[i], err = folder.Need[Solution](f, t.Point, keys...); err == nil {
			err = required(t, solutions[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return solutions, nil
}

// key names the solution of a point or a batch. It holds the purpose and not its options,
// so that a folder outlives a change of those.
func key(t listing.Task, id string, purpose listing.Purpose) string {
	return fmt.Sprintf("law %s for=%s max-states=%d", id, purpose, t.Sweep.MaxStates)
}

// Unsolved says which tasks were past the solver's budget, if any were.
func Unsolved(tasks []listing.Task, solutions []Solution) (notes []string) {
	first, count := 0, 0
	for i, s := range slices.Backward(solutions) {
		if s.Refusal != "" && s.Refusal != model.ErrNoLaw.Error() {
			first, count = i, count+1
		}
	}
	if count == 0 {
		return nil
	}
	where := tasks[first].String()
	if count > 1 {
		where = fmt.Sprintf("%d points, such as %s", count, where)
	}
	return []string{fmt.Sprintf("no exact law at %s: %s; Sweep.MaxStates raises the budget", where, solutions[first].Refusal)}
}

func survivalKey(t listing.Task) string {
	return fmt.Sprintf("survival %s max-states=%d", t.ID, t.Sweep.MaxStates)
}

// Survival returns the far tail of a solved task's distribution. It is empty where that is out of reach.
func (s Solver) Survival(ctx context.Context, t listing.Task) ([]results.Survivors, error) {
	return folder.Remember(s.Folder, survivalKey(t), func() ([]results.Survivors, error) {
		opts := s.fullBudget(t.Sweep.MaxStates)
		opts.Survival = tailChance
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
