//go:build unix

package main

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The moments are seeded, but where in its work they find the process depends on the machine.
func TestKilledRunsEndAsAnUnbrokenOne(t *testing.T) {
	unbroken := runUnbroken(t, "run burns-pachl n=5,13,31 --trials 2500001 --workers 1 --format csv")
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for kills, longest := 0, 50*time.Millisecond; ; kills, longest = kills+1, longest*3/2 {
		p := unbroken.again(t, folder)
		if err := p.Start(); err != nil {
			t.Fatal(err)
		}
		killer := time.AfterFunc(time.Duration(random.Int64N(int64(longest))), func() { _ = p.Process.Kill() })
		code := p.exit(t)
		killer.Stop()
		if code == exitDone && kills > 0 {
			t.Logf("killed %d times", kills)
			unbroken.expectSame(t, p.stdout.String(), folder)
			return
		} else if code != -1 {
			t.Fatalf("after %d kills it exits %d:\n%s", kills, code, &p.stderr)
		}
		// A report gives all the right numbers or none.
		report := newProcess(t, "report", folder, "--format", "csv")
		if code := report.exit(t); code == exitDone && report.stdout.String() != unbroken.stdout || code != exitDone &&
			report.stdout.Len() > 0 {
			t.Fatalf("after %d kills the report exits %d with\n%s", kills+1, code, &report.stdout)
		}
	}
}

func TestLongRunsInAFolder(t *testing.T) {
	const command = "run herman n=3,5,7 --format csv --trials "
	unbroken := runUnbroken(t, command+"1000001")
	finish := func(t *testing.T, folder string) {
		t.Helper()
		unbroken.expectSame(t, unbroken.again(t, folder).expect(t, exitDone, ""), folder)
	}
	report := func(t *testing.T, folder string) *process { return newProcess(t, "report", folder, "--format", "csv") }

	t.Run("shards in any order, twice and at once", func(t *testing.T) {
		folder := t.TempDir()
		unbroken.again(t, folder, "--shard", "3/4").expect(t, exitDone, "")
		report(t, folder).expect(t, exitFailed, "shards 1/4, 2/4, 4/4 are missing")
		var running []*process
		for _, shard := range []string{"4/4", "1/4", "2/4", "1/4", "3/4"} {
			running = append(running, unbroken.again(t, folder, "--shard", shard))
			if err := running[len(running)-1].Start(); err != nil {
				t.Fatal(err)
			}
		}
		for _, p := range running {
			p.expect(t, exitDone, "")
		}
		unbroken.expectSame(t, report(t, folder).expect(t, exitDone, ""), folder)
	})

	t.Run("the plain command finishes shards of any count", func(t *testing.T) {
		folder := t.TempDir()
		unbroken.again(t, folder, "--shard", "2/3").expect(t, exitDone, "")
		unbroken.again(t, folder, "--shard", "2/2").expect(t, exitDone, "")
		finish(t, folder)
	})

	t.Run("after fewer trials and after more", func(t *testing.T) {
		for _, trials := range []string{"300001", "3e6"} {
			folder := t.TempDir()
			newProcess(t, append(strings.Fields(command+trials), "--out", folder)...).expect(t, exitDone, "")
			finish(t, folder)
		}
	})

	// A limit on the size of files, in blocks of 512 bytes, fails a write as a full disk does.
	t.Run("a full disk", func(t *testing.T) {
		folder := t.TempDir()
		for _, blocks := range []string{"0", "6", "40"} {
			p := unbroken.again(t, folder)
			p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", "ulimit -f " + blocks + ` && exec "$@"`, "sh"}, p.Args...)
			if stdout := p.expect(t, exitFailed, "file too large"); stdout != "" && stdout != unbroken.stdout {
				t.Errorf("with %s blocks it printed\n%s", blocks, stdout)
			}
		}
		finish(t, folder)
	})

	t.Run("a damaged file", func(t *testing.T) {
		folder := t.TempDir()
		unbroken.again(t, folder, "--shard", "1/1").expect(t, exitDone, "")
		work, err := filepath.Glob(filepath.Join(folder, "store", "work-*.json"))
		if err != nil || len(work) == 0 || os.Truncate(work[0], 500) != nil {
			t.Fatalf("cannot damage one of %q", work)
		}
		report(t, folder).expect(t, exitFailed, work[0]+" is damaged")
		unbroken.again(t, folder).expect(t, exitFailed, work[0]+" is damaged")
		if err := os.Remove(work[0]); err != nil {
			t.Fatal(err)
		}
		finish(t, folder)
	})
}

func TestConflictingRequestsChangeNothing(t *testing.T) {
	folder, file := t.TempDir(), filepath.Join(t.TempDir(), "mine.toml")
	rules := newProcess(t, "models", "herman").expect(t, exitDone, "")
	run := func(rules string, flags ...string) *process {
		if err := os.WriteFile(file, []byte(rules), 0o666); err != nil {
			t.Fatal(err)
		}
		return newProcess(t, append([]string{"run", file, "n=5", "--trials", "1000", "--out", folder, "--shard", "1/1"},
			flags...)...)
	}
	run(rules).expect(t, exitDone, "")
	before := filesIn(t, folder)
	run(rules, "--seed", "2").expect(t, exitRefused, "seed 1, not seed 2")
	run(strings.Replace(rules, "coin(p) ? 0 : 1", "coin(p) ? 1 : 0", 1)).expect(t, exitRefused, "rules changed")
	if !maps.Equal(filesIn(t, folder), before) {
		t.Error("a refused request changed the folder")
	}
	run("# A comment changes no rule.\n"+rules).expect(t, exitDone, "")
}

// Reading a pipe that nobody writes to stands for any work that does not watch its context.
func TestASignalEndsWorkThatCannotBeInterrupted(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pipe.toml")
	if err := syscall.Mkfifo(file, 0o600); err != nil {
		t.Fatal(err)
	}
	p := newProcess(t, "run", file, "n=5")
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(file, os.O_WRONLY, 0) // returns once settle reads
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	p.expect(t, exitFailed, "interrupted")
}
