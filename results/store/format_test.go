package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/v1 was written by version 1 of the format, and must never be written again.
const frozen = "testdata/v1"

func TestVersion1Opens(t *testing.T) {
	plan := planOf(41, 3)
	expectUnbroken(t, frozen, plan)
	s := must(Open(frozen))
	if got := must(s.Latest()); got.Seed != 1 || got.Models["die"] != "six faces" ||
		string(got.Request) != `{"title":"a test"}` {
		t.Errorf("the plan is %+v", got)
	}
	if left := s.Remaining(plan, Shard{}); left[0]+left[1] != 0 {
		t.Errorf("the same request would play %v trials again", left)
	}
	if mean, found, err := Get[float64](s, "mean"); mean != 2999.5 || !found || err != nil {
		t.Errorf("the record is %v, %v, %v", mean, found, err)
	}
}

func copyOfFrozen(t *testing.T) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(frozen)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func rewrite(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	folder := copyOfFrozen(t)
	for path, text := range contents(folder) {
		rewrite(t, path, `{"sha256":["of","another","shape"],"version":7}`)
		_, err := Open(folder)
		if _, ok := errors.AsType[*VersionError](err); !ok || !strings.Contains(err.Error(), "version 7") {
			t.Errorf("%s gives %v", path, err)
		}
		rewrite(t, path, text)
	}
}

func TestEveryDamagedByteIsNoticed(t *testing.T) {
	folder := copyOfFrozen(t)
	for path, text := range contents(folder) {
		for i := range len(strings.TrimSpace(text)) {
			for _, damaged := range []string{text[:i], text[:i] + string(text[i]^1) + text[i+1:]} {
				rewrite(t, path, damaged)
				if _, err := Open(folder); err == nil || !strings.Contains(err.Error(), path) {
					t.Fatalf("damage at byte %d of %s gives %v", i, path, err)
				}
			}
		}
		rewrite(t, path, text)
	}
}

func TestALostFileIsPlayedAgain(t *testing.T) {
	for name := range contents(frozen) {
		folder, plan := copyOfFrozen(t), planOf(41, 3)
		if err := os.Remove(filepath.Join(folder, "store", filepath.Base(name))); err != nil {
			t.Fatal(err)
		}
		s := must(Open(folder))
		latest, err := s.Latest()
		if err == nil {
			_, err = s.Tallies(latest)
		}
		if err == nil {
			t.Errorf("nothing is missed without %s", name)
		}
		run(t, s, plan, Shard{}, 0)
		expectUnbroken(t, folder, plan)
	}
}

func TestStrayFilesAndLineEndsDoNoHarm(t *testing.T) {
	folder := copyOfFrozen(t)
	for path, text := range contents(folder) {
		rewrite(t, path, strings.ReplaceAll(text, "\n", "\r\n"))
		rewrite(t, strings.TrimSuffix(path, ".json")+" copy.json", text)
		rewrite(t, path+".KILLED.tmp", text[:20])
		rewrite(t, filepath.Join(filepath.Dir(path), "._"+filepath.Base(path)), "\x00\x05")
	}
	expectUnbroken(t, folder, planOf(41, 3))
}

// FuzzFolder gives the readers bodies whose checksums hold, as those of a faulty writer would.
func FuzzFolder(f *testing.F) {
	bodies := map[string]string{}
	for path, text := range contents(frozen) {
		_, body, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(text), "}"), `"body":`)
		bodies[filepath.Base(path)[:len(workPrefix)]] = body
	}
	f.Add(bodies[planPrefix], bodies[workPrefix], uint8(2))
	f.Add(`{"points":[{"stream":"s","chunk_trials":1,"trials":18446744073709551615}]}`,
		`{"blocks":{"s":[{"first":4,"chunks":1,"trials":1,"tally":"AQMBAAA="}]}}`, uint8(7))
	f.Fuzz(func(t *testing.T, planBody, workBody string, shards uint8) {
		wrap := func(body string) []byte {
			return []byte(`{"version":1,"sha256":"` + digest([]byte(body)) + `","body":` + body + "}")
		}
		plan, planErr := decode[Plan]("plan", wrap(planBody))
		stored, workErr := decode[work]("work", wrap(workBody))
		if planErr != nil || workErr != nil {
			return
		}
		plan.shards = int(shards)
		tallies, _ := (&Store{blocks: stored.Blocks}).Tallies(&plan)
		for i := range tallies {
			if got := tallies[i].Trials(); got != plan.Points[i].Trials {
				t.Errorf("%d trials for a point of %d", got, plan.Points[i].Trials)
			}
		}
	})
}
