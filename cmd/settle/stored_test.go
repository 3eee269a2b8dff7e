//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/settle/sim/protocol"
	"example.org/settle/sim/sampler/protocols"
)

// testdata/stored/v1 holds the two shards of its study.toml, as the first release stored them.
// It must never be written again: every later release has to report on it.
func TestReportOpensVersion1(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/stored/v1")); err != nil {
		t.Fatal(err)
	}
	stored := filesIn(t, filepath.Join(folder, "store"))
	if summary := newProcess(t, "report", folder).expect(t, exitDone, ""); !strings.Contains(summary, "2 confirmed") {
		t.Errorf("the claims are not both confirmed:\n%s", summary)
	}
	files := filesIn(t, folder)
	rows, err := csv.NewReader(strings.NewReader(files["tables/results.csv"])).ReadAll()
	if err != nil || len(rows) != 4 || files["figures/trial.csv"] == "" {
		t.Fatalf("no trace, or the results %q: %v", rows, err)
	}
	for name, want := range map[string][3]string{
		"mean":       {"1.244", "1.165", "58.859"},
		"max":        {"5", "10", "139"},
		"exact_mean": {"1.25", "1.16113683127572", ""},
	} {
		column := slices.Index(rows[0], name)
		if got := [3]string{rows[1][column], rows[2][column], rows[3][column]}; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if !maps.Equal(filesIn(t, filepath.Join(folder, "store")), stored) {
		t.Error("the report changed the store")
	}
}

// testdata/stored/v1-every-model holds the store that the first release wrote for its study.toml,
// and the numbers that it gave. It too must never be written again.
func everyModel(t *testing.T) (folder string, numbers map[string]string) {
	t.Helper()
	const frozen = "testdata/stored/v1-every-model"
	folder = t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "store"), os.DirFS(frozen+"/store")); err != nil {
		t.Fatal(err)
	}
	numbers = filesIn(t, frozen, "store")
	maps.DeleteFunc(numbers, func(name, _ string) bool { return filepath.Dir(name) == "." })
	return folder, numbers
}

// expectNumbers compares each frozen column with the column of that name. Numbers must agree to ten digits.
func expectNumbers(t *testing.T, folder string, frozen map[string]string) {
	t.Helper()
	files := filesIn(t, folder, "store")
	for name, text := range frozen {
		want, _ := csv.NewReader(strings.NewReader(text)).ReadAll()
		got, err := csv.NewReader(strings.NewReader(files[name])).ReadAll()
		if err != nil || len(want) < 2 || len(got) != len(want) {
			t.Fatalf("%s has %d rows, want %d: %v", name, len(got), len(want), err)
		}
		for column, heading := range want[0] {
			now := slices.Index(got[0], heading)
			if now < 0 {
				t.Fatalf("%s has lost the column %s", name, heading)
			}
			for row := range want {
				a, errA := strconv.ParseFloat(got[row][now], 64)
				b, errB := strconv.ParseFloat(want[row][column], 64)
				if got[row][now] != want[row][column] && (errA != nil || errB != nil || math.Abs(a-b) > 1e-9*math.Abs(b)) {
					t.Errorf("%s:%d: %s is %q, want %q", name, row+1, heading, got[row][now], want[row][column])
				}
			}
		}
	}
}

func TestReportOpensEveryModelOfVersion1(t *testing.T) {
	folder, numbers := everyModel(t)
	if summary := newProcess(t, "report", folder).expect(t, exitDone, ""); !strings.Contains(summary, "5 confirmed") {
		t.Errorf("the claims are not all confirmed:\n%s", summary)
	}
	expectNumbers(t, folder, numbers)
}

// rewrite changes a folder's store as if another release had written it.
func rewrite(t *testing.T, folder string, change *strings.Replacer) {
	t.Helper()
	for name, text := range filesIn(t, filepath.Join(folder, "store")) {
		_, body, _ := strings.Cut(strings.TrimSuffix(change.Replace(text), "}\n"), `"body":`)
		text = fmt.Sprintf(`{"version":1,"sha256":"%x","body":%s}`+"\n", sha256.Sum256([]byte(body)), body)
		if err := os.WriteFile(filepath.Join(folder, "store", name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFolderKnowsAModelByItsStoredDigest(t *testing.T) {
	folder, args := t.TempDir(), []string{"check", "kmutex-bi", "n=5", "start=pile", "--formula", "9", "--at-most", "--out"}
	want := newProcess(t, append(args, folder)...).expect(t, exitDone, "")
	parsed, err := protocol.Builtin("kmutex-bi")
	if err != nil {
		t.Fatal(err)
	}
	rewrite(t, folder, strings.NewReplacer(parsed.Fingerprint(), "another-digest"))
	for _, command := range [][]string{{"report", folder}, append(args, folder)} {
		if got := newProcess(t, command...).expect(t, exitDone, ""); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", command[0], got, want)
		}
	}
	for name, text := range filesIn(t, filepath.Join(folder, "store")) {
		if strings.Contains(text, parsed.Fingerprint()) {
			t.Errorf("%s holds work that was done again", name)
		}
	}
}

func TestAnotherEngineIsNamed(t *testing.T) {
	folder := t.TempDir()
	run := func(model string, flags ...string) *process {
		return newProcess(t, slices.Concat([]string{"run", model, "n=5", "--trials", "3e5", "--out", folder}, flags)...)
	}
	run("janken").expect(t, exitDone, "")
	run("herman", "--shard", "1/2").expect(t, exitDone, "")
	now := fmt.Sprintf(`"protocols":%d`, protocols.Engine.Version)
	rewrite(t, folder, strings.NewReplacer(now, `"protocols":99`,
		fmt.Sprintf("faults=0 sampler=%d", protocols.Engine.Version), "faults=0 sampler=99"))
	run("herman", "--shard", "2/2").expect(t, exitDone, "version 99 of the engine for protocols")
	rewrite(t, folder, strings.NewReplacer(`"first":0,`, `"first":1048576,`))
	newProcess(t, "report", folder).expect(t, exitFailed, "run every shard with one release")
	game := run("janken")
	if game.expect(t, exitDone, ""); strings.Contains(game.stderr.String(), "engine") {
		t.Errorf("the elections are affected: %s", &game.stderr)
	}
}

// The first release took an empty cell for the default, and some tables that are now refused for a game.
func TestReportOpensWhatIsNowReadOtherwise(t *testing.T) {
	folder, inputs := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		"game.csv": ",a,b\na,0,1\nb,-1,0\n",
		"study.toml": `sweep = [{ model = "game.csv", params = "n=3", trials = 100 }]
claim = [{ name = "c", model = "janken", rows = "hands,n,mean\n3,2,1.5" }]`,
	} {
		if err := os.WriteFile(filepath.Join(inputs, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	newProcess(t, "study", filepath.Join(inputs, "study.toml"), "--out", folder).expect(t, exitDone, "")
	want := filesIn(t, folder)["tables/results.csv"]
	rewrite(t, folder, strings.NewReplacer(`3,2,1.5`, `,2,1.5`, `a,0,1`, `a,0,what`))
	summary := newProcess(t, "report", folder).expect(t, exitDone, "")
	if got := filesIn(t, folder)["tables/results.csv"]; got != want || !strings.Contains(summary, "no longer read") {
		t.Errorf("the results are\n%s\nwant\n%s\nand the claims\n%s", got, want, summary)
	}
}
