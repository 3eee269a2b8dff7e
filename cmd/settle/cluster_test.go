//go:build slurm && linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func mustRun(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// startSlurm starts three nodes on loopback for the length of the test, and returns the file in which they note ended jobs.
func startSlurm(t *testing.T) (completions string) {
	// munged wants a short path that all may enter, which t.TempDir is not.
	state, err := os.MkdirTemp("", "slurm")
	if err != nil {
		t.Fatal(err)
	}
	const scripts = "../../bench/slurm/testdata/"
	t.Setenv("SLURM_CONF", filepath.Join(state, "slurm.conf"))
	t.Cleanup(func() {
		mustRun(t, "bash", scripts+"down.sh", state)
		os.RemoveAll(state)
	})
	mustRun(t, "bash", scripts+"up.sh", state)
	return filepath.Join(state, "jobcomp.txt")
}

func waitUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s:\n%s", what, mustRun(t, "squeue"))
		}
	}
}

func TestSlurmGivesTheBytesOfOneMachine(t *testing.T) {
	completions := startSlurm(t)
	unbroken := runUnbroken(t, "run burns-pachl n=5,31 --trials 2e7 --format csv")

	folder := filepath.Join(t.TempDir(), `50%j a_b & <i>"x"</i> it's グー`)
	// A site's wrapper prints bare numbers around the ID, and the user's shell has defaults for other work.
	sbatch, err := exec.LookPath("sbatch")
	site := t.TempDir()
	wrapper := "#!/bin/sh\necho 2027\n" + sbatch + ` "$@" && echo 300`
	if err := errors.Join(err, os.WriteFile(filepath.Join(site, "sbatch"), []byte(wrapper), 0o755)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", site+":"+os.Getenv("PATH"))
	t.Setenv("SBATCH_ARRAY_INX", "1-2")
	t.Setenv("SBATCH_WAIT", "1")
	submitted := unbroken.again(t, folder, "--slurm", "3", "--throttle", "3", "--partition", "test", "--time", "10",
		"--account", "a&b").
		expect(t, exitDone, "")
	ids := regexp.MustCompile(`array (\d+).* job (\d+)`).FindStringSubmatch(submitted)
	if ids == nil {
		t.Fatalf("no job IDs in %q", submitted)
	}
	array, merge := ids[1], ids[2]
	t.Cleanup(func() { mustRun(t, "scancel", array, merge) })
	for _, job := range []string{array + "_1", merge} {
		if got := mustRun(t, "squeue", "--noheader", "--jobs", job, "--format", "%P %l %a"); got != "test 10:00 a&b" {
			t.Errorf("job %s has the partition, time and account %q", job, got)
		}
	}
	if got := mustRun(t, "scontrol", "show", "job", array); !strings.Contains(got, "ArrayTaskThrottle=3") {
		t.Errorf("the array has no throttle:\n%s", got)
	}

	waitUntil(t, "all three tasks have stored some work", func() bool {
		entries, _ := os.ReadDir(filepath.Join(folder, "store")) // none at first
		others := func(e os.DirEntry) bool {
			return !strings.HasPrefix(e.Name(), "work-") || filepath.Ext(e.Name()) != ".json"
		}
		return len(slices.DeleteFunc(entries, others)) >= 3
	})
	mustRun(t, "scancel", array+"_2")
	mustRun(t, "scontrol", "requeue", array+"_3")
	waitUntil(t, "the queue is empty", func() bool { return mustRun(t, "squeue", "--noheader") == "" })

	// Slurm notes a requeued task twice: as it is stopped, and as it ends.
	ended := mustRun(t, "cat", completions)
	for state, want := range map[string]int{"CANCELLED": 1, "(PENDING|REQUEUED)": 1, "COMPLETED": 3} {
		if got := len(regexp.MustCompile("JobState="+state).FindAllString(ended, -1)); got != want {
			t.Errorf("%d jobs are %s, want %d:\n%s", got, state, want, ended)
		}
	}
	unbroken.expectSame(t, filesIn(t, filepath.Join(folder, "slurm"))["merge-"+merge+".out"], folder)
}
