package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.org/settle/sim"
)

// source plays chunks of a given size. Times range so widely that no two chunks have the same tally.
type source struct {
	sim.Func
	size uint64
}

func (s source) ChunkTrials() uint64 { return s.size }

func spread(random *rand.Rand) (uint64, bool) { return random.Uint64N(6000), random.IntN(20) > 0 }

var origin = Origin{Seed: 1, Models: map[string]string{"die": "six faces"}}

// planOf returns a plan with a point for each number of trials, in chunks of 4.
func planOf(trials ...uint64) *Plan {
	var jobs []sim.Job
	for i, count := range trials {
		jobs = append(jobs, sim.Job{ID: fmt.Sprint("point ", i), Seed: origin.Seed,
			Engine: sim.FuncEngine, Source: source{spread, 4}, Trials: count})
	}
	return NewPlan(origin, json.RawMessage(`{"title":"a test"}`), jobs)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run does what one process would, and returns how many trials it played. It is interrupted after that many chunks,
// if not 0.
func run(t rapid.TB, s *Store, plan *Plan, shard Shard, interruptAfter int) (played uint64) {
	t.Helper()
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	pool := sim.Pool{Workers: 3, Progress: func(_ int, trials uint64) {
		played += trials
		if interruptAfter--; interruptAfter == 0 {
			interrupt()
		}
	}}
	if err := errors.Join(s.Begin(plan, shard.Count), s.Run(ctx, pool, plan, shard), s.Flush()); err != nil &&
		!errors.Is(err, context.Canceled) {
		t.Errorf("%v", err)
	}
	return played
}

// expectUnbroken checks that the folder's latest plan has the tallies of a run with no store.
func expectUnbroken(t rapid.TB, folder string, plan *Plan) {
	t.Helper()
	s := must(Open(folder))
	got, err := s.Tallies(must(s.Latest()))
	if err != nil {
		t.Fatal(err)
	}
	want := must(sim.Pool{}.Run(context.Background(), plan.jobs))
	if string(must(json.Marshal(got))) != string(must(json.Marshal(want))) {
		t.Fatal("the stored tallies are not those of an unbroken run")
	}
}

func contents(folder string) map[string]string {
	files := map[string]string{}
	for _, path := range must(filepath.Glob(filepath.Join(folder, "store", "*"))) {
		files[path] = string(must(os.ReadFile(path)))
	}
	return files
}

// Processes of any size and shard, interrupted anywhere, and blind to each other's work.
func TestAnyHistoryEndsAsAnUnbrokenRun(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		folder := must(os.MkdirTemp(root, ""))
		sizes := rapid.SliceOfN(rapid.Uint64Range(0, 150), 1, 3)
		for range rapid.IntRange(0, 2).Draw(t, "waves") {
			for _, s := range []*Store{must(Open(folder)), must(Open(folder))} {
				count := rapid.IntRange(0, 5).Draw(t, "shards")
				shard := Shard{rapid.IntRange(min(count, 1), count).Draw(t, "shard"), count}
				run(t, s, planOf(sizes.Draw(t, "trials")...), shard, rapid.IntRange(0, 30).Draw(t, "interruptAfter"))
			}
		}
		plan := planOf(sizes.Draw(t, "trials")...)
		run(t, must(Open(folder)), plan, Shard{}, 0)
		expectUnbroken(t, folder, plan)
	})
}

func TestStoredTrialsAreReused(t *testing.T) {
	folder := t.TempDir()
	for _, step := range []struct {
		what   string
		trials []uint64
		played uint64
	}{
		{"a first run", []uint64{1001}, 1001},
		{"the same again", []uint64{1001}, 0},
		{"more trials, which replay the short chunk", []uint64{2000}, 1000},
		{"one more point", []uint64{2000, 50}, 50},
		{"the first run again", []uint64{1001}, 0},
		{"fewer trials, of which 64 chunks are stored apart", []uint64{300}, 300 - 64*4},
	} {
		plan := planOf(step.trials...)
		if played := run(t, must(Open(folder)), plan, Shard{}, 0); played != step.played {
			t.Errorf("%s played %d trials, want %d", step.what, played, step.played)
		}
		expectUnbroken(t, folder, plan)
	}
}

func TestOtherStreamsAreNotMixedIn(t *testing.T) {
	folder, first := t.TempDir(), planOf(64)
	run(t, must(Open(folder)), first, Shard{}, 0)
	otherChunks := slices.Clone(first.jobs)
	otherChunks[0].Source = source{spread, 8}
	otherEngine := slices.Clone(first.jobs)
	otherEngine[0].Engine.Version++
	if s := must(Open(folder)); s.OtherEngine("die", sim.FuncEngine) != "" ||
		!strings.Contains(s.OtherEngine("die", otherEngine[0].Engine), "version 1 of") {
		t.Error("the other version of the engine is not named, or the same one is")
	}
	for what, plan := range map[string]*Plan{"sampler": NewPlan(origin, nil, otherEngine),
		"chunk size": NewPlan(origin, nil, otherChunks)} {
		if played := run(t, must(Open(folder)), plan, Shard{}, 0); played != 64 {
			t.Errorf("another %s played %d of 64 trials", what, played)
		}
		expectUnbroken(t, folder, plan)
	}
}

func TestMissingShardsAreNamed(t *testing.T) {
	folder, plan := t.TempDir(), planOf(1001, 3, 40, 2)
	var played uint64
	for _, step := range []struct {
		index   int
		missing string
	}{{3, "shards 1/4, 2/4, 4/4 are"}, {1, "shards 2/4, 4/4 are"}, {1, "shards 2/4, 4/4 are"}, {4, "shard 2/4 is"}} {
		played += run(t, must(Open(folder)), plan, Shard{step.index, 4}, 0)
		s := must(Open(folder))
		_, err := s.Tallies(must(s.Latest()))
		if _, ok := errors.AsType[*IncompleteError](err); !ok || !strings.Contains(err.Error(), step.missing) {
			t.Errorf("after shard %d: %v; want %q", step.index, err, step.missing)
		}
	}
	if played += run(t, must(Open(folder)), plan, Shard{2, 4}, 0); played != 1046 {
		t.Errorf("the shards played %d of 1046 trials", played)
	}
	expectUnbroken(t, folder, plan)

	run(t, must(Open(folder)), planOf(0, 0, 0, 0, 4000), Shard{7, 500}, 0)
	s := must(Open(folder))
	if _, err := s.Tallies(must(s.Latest())); !strings.Contains(fmt.Sprint(err), "5/500, 6/500, 8/500 to 500/500 are") {
		t.Error(err)
	}
}

func TestShardsAtTheSameTime(t *testing.T) {
	folder := t.TempDir()
	var all sync.WaitGroup
	for _, shard := range []Shard{{1, 3}, {1, 3}, {2, 3}, {3, 3}, {2, 2}} {
		all.Go(func() { run(t, must(Open(folder)), planOf(3001, 7), shard, 0) })
	}
	all.Wait()
	expectUnbroken(t, folder, planOf(3001, 7))
}

func TestParseShard(t *testing.T) {
	if shard, err := ParseShard("2/8"); err != nil || shard != (Shard{2, 8}) {
		t.Errorf("2/8 is %v, %v", shard, err)
	}
	for _, text := range []string{"", "3", "0/4", "5/4", "0/0", "-1/2", "1/2/3", "a/b", "1/100001"} {
		if _, err := ParseShard(text); err == nil || !strings.Contains(err.Error(), `"`+text+`"`) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestConflictsChangeNothing(t *testing.T) {
	folder := t.TempDir()
	run(t, must(Open(folder)), planOf(10), Shard{}, 0)
	before := contents(folder)
	for want, other := range map[string]Origin{
		"seed 1, not seed 2": {2, origin.Models},
		`"die"`:              {1, map[string]string{"die": "five faces"}},
	} {
		s := must(Open(folder))
		err := s.Begin(NewPlan(other, nil, nil), 0)
		if _, ok := errors.AsType[*ConflictError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", other, err)
		}
		if s.Flush() != nil || !maps.Equal(contents(folder), before) {
			t.Errorf("%v changed the folder", other)
		}
	}
	if err := must(Open(folder)).Check(Origin{1, map[string]string{"coin": "two faces"}}); err != nil {
		t.Errorf("another model gives %v", err)
	}
}

func TestWorkIsOnTheDiskWithinASecond(t *testing.T) {
	folder := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		slow := sim.Func(func(*rand.Rand) (uint64, bool) { time.Sleep(100 * time.Millisecond); return 1, true })
		plan := NewPlan(origin, nil, []sim.Job{{Source: source{slow, 1}, Trials: 100}})
		s := must(Open(folder))
		done := make(chan error)
		go func() {
			done <- errors.Join(Put(s, "law \xff", 2.25), s.Run(t.Context(), sim.Pool{Workers: 1}, plan, Shard{}))
		}()
		for second := range uint64(9) {
			time.Sleep(time.Second)
			synctest.Wait()
			other := must(Open(folder))
			if stored := 100 - other.Remaining(plan, Shard{})[0]; stored < 10*second {
				t.Errorf("after %d s only %d chunks are stored", second+1, stored)
			}
			if value, found, err := Get[float64](other, "law \xff"); value != 2.25 || !found || err != nil {
				t.Errorf("the record is %v, %v, %v", value, found, err)
			}
		}
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
}

func TestSizeStaysSmall(t *testing.T) {
	folder := t.TempDir()
	run(t, must(Open(folder)), planOf(4*10_000), Shard{}, 0)
	for _, blocks := range must(Open(folder)).blocks {
		if len(blocks) > 2*14 {
			t.Errorf("10,000 chunks are in %d blocks", len(blocks))
		}
	}

	s := must(Open(folder))
	for i := range 40 {
		if err := errors.Join(Put(s, fmt.Sprint(i), strings.Repeat("x", fileBytes/10)), s.Flush()); err != nil {
			t.Fatal(err)
		}
	}
	for path, text := range contents(folder) {
		if len(text) > 2*fileBytes {
			t.Errorf("%s has grown to %d bytes", path, len(text))
		}
	}
	if got := len(must(Open(folder)).records); got != 40 {
		t.Errorf("%d of 40 records are stored", got)
	}
}

func TestAFailedWriteStopsTheRun(t *testing.T) {
	folder := t.TempDir()
	s := must(Open(folder))
	if err := os.WriteFile(filepath.Join(folder, "store"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	err := s.Run(t.Context(), sim.Pool{Workers: 1}, planOf(1<<60), Shard{})
	if err == nil || !strings.Contains(err.Error(), "cannot store") || s.Flush() == nil {
		t.Errorf("the error is %v", err)
	}
}
