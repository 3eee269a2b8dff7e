//go:build unix

package slurm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/settle/bench/slurm"
)

// standIn puts a shell script on the PATH under the given name. It first notes its
// arguments, which calls reads back.
func standIn(t *testing.T, name, body string) (calls func() [][]string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	script := "#!/bin/sh\n{ printf '%s\\0' \"$@\"; printf '\\1'; } >>\"$0.calls\"\n" + body
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return func() (calls [][]string) {
		text, _ := os.ReadFile(filepath.Join(dir, name+".calls")) // none if it was never called
		for call := range strings.SplitSeq(string(text), "\x01") {
			if call != "" {
				calls = append(calls, strings.Split(strings.TrimSuffix(call, "\x00"), "\x00"))
			}
		}
		return calls
	}
}

const acceptBoth = `case "$*" in *--array=*) echo "41;big";; *) echo 42;; esac`

func TestSubmitKeepsTextAsText(t *testing.T) {
	for _, text := range []string{"plain", `50% a_b & <i>"x"</i>`, "=1+1", "グー", "it's $HOME `x` $(y) *;", "two\nlines"} {
		t.Run(text, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), text)
			if err := os.MkdirAll(dir, 0o777); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			sbatch, program := standIn(t, "sbatch", acceptBoth), standIn(t, "program", "")
			job := slurm.Job{
				Command: []string{"program", "run", text, "", `a\b`, "--", "-x"}, Shards: 3, LogDir: "logs",
				Partition: text, Time: "1-12", Account: text, CPUs: 4, Options: []string{"--comment=" + text},
			}
			got, err := job.Submit(t.Context())
			if want := (slurm.Submission{Array: "41", Merge: "42", Cluster: "big"}); err != nil || got != want {
				t.Fatalf("Submit = %v, %v; want %v", got, err, want)
			}
			if _, err := os.Stat("logs"); err != nil {
				t.Error(err)
			}

			logs := strings.ReplaceAll(dir, "%", "%%") + "/logs"
			both := []string{"--partition=" + text, "--time=1-12", "--account=" + text, "--cpus-per-task=4", "--comment=" + text, "--requeue"}
			own := [][]string{
				{"--array=1-3", "--output=" + logs + "/shard-%A-%a.log"},
				{"--dependency=afterany:41", "--output=" + logs + "/merge-%j.out"},
			}
			for i, call := range sbatch() {
				for _, want := range slices.Concat(both, own[i]) {
					if !slices.Contains(call, want) {
						t.Errorf("sbatch %q lacks %q", call, want)
					}
				}
				task := exec.Command("sh", "-c", strings.TrimPrefix(call[len(call)-1], "--wrap="))
				task.Env = append(os.Environ(), "SLURM_ARRAY_TASK_ID=2")
				if output, err := task.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, output)
				}
			}
			want := [][]string{{"run", text, "", `a\b`, "--shard", "2/3", "--", "-x"}, job.Command[1:]}
			if got := program(); !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("the jobs ran %q, want %q", got, want)
			}
		})
	}
}

func TestRefusedSubmissionLeavesNothingQueued(t *testing.T) {
	const refuse = `echo "sbatch: error: over the quota" >&2; exit 1`
	for _, tc := range []struct {
		name, sbatch string
		cancelled    [][]string
	}{
		{"the array", refuse, nil},
		{"the merging job", `case "$*" in *--array=*) echo 41;; *) ` + refuse + ";; esac", [][]string{{"41"}}},
		{"on another cluster", `case "$*" in *--array=*) echo "41;beta";; *) ` + refuse + ";; esac", [][]string{{"--clusters=beta", "41"}}},
		{"with no ID", `case "$*" in *--array=*) echo 41;; *) echo "over the quota by 5";; esac`, [][]string{{"41"}}},
		{"on standard output", `echo 41; echo "over the quota"; exit 1`, nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			standIn(t, "sbatch", tc.sbatch)
			scancel := standIn(t, "scancel", "")
			_, err := slurm.Job{Command: []string{"program"}, Shards: 2, LogDir: t.TempDir()}.Submit(t.Context())
			if err == nil || !strings.Contains(err.Error(), "over the quota") {
				t.Errorf("the error %v does not give sbatch's reason", err)
			}
			if got := scancel(); !slices.EqualFunc(got, tc.cancelled, slices.Equal) {
				t.Errorf("cancelled %q, want %q", got, tc.cancelled)
			}
		})
	}
}

func TestBadJobsAreRefused(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	command := []string{"program"}
	for want, job := range map[string]slurm.Job{
		"no command":   {Shards: 1},
		"not 0":        {Command: command},
		"not 100001":   {Command: command, Shards: 100_001},
		"not -1":       {Command: command, Shards: 1, CPUs: -1},
		`"2h"`:         {Command: command, Shards: 1, Time: "2h"},
		`"--mem"`:      {Command: command, Shards: 1, Options: []string{"--mem", "4G"}},
		"not -2":       {Command: command, Shards: 1, Throttle: -2},
		"backslash":    {Command: command, Shards: 1, LogDir: `a\b`},
		"a login node": {Command: command, Shards: 1, Time: "2:00:00"},
	} {
		if _, err := job.Submit(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error for %+v is %v, and should say %s", job, err, want)
		}
	}
}

func TestTheIDIsFoundInAnyReply(t *testing.T) {
	for _, tc := range []struct{ name, reply, cluster, messages string }{
		{"a banner", `Welcome to node 12\n\n2027-01-04: 5 jobs queued\n%d\n`, "", "Welcome to node 12\n2027-01-04: 5 jobs queued"},
		{"a footer", `%d\n300 hours left\n`, "", "300 hours left"},
		{"bare numbers around it", `2027\n%d\n300\n`, "", ""},
		{"colours and CRLF", `\033[1mHello\r\n\033[0m %d \r\n`, "", "Hello"},
		{"a cluster", `Hello; 5\n%d;beta-2\n`, "beta-2", "Hello; 5"},
		{"a sentence", `12\nSubmitted batch job %d\n13\n`, "", ""},
		{"a sentence with a cluster", `Submitted batch job %d on cluster beta\n`, "beta", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			// It reads its input, as a site's wrapper may, and must not get the rest of the script.
			sbatch := standIn(t, "sbatch", `cat; case "$*" in *--array=*) id=700;; *) id=701;; esac; printf '`+tc.reply+`' $id`)
			standIn(t, "squeue", `case "$*" in *--jobs=700*) echo 700;; *--jobs=701*) echo 701;; *) exit 1;; esac`)
			got, err := slurm.Job{Command: []string{"program"}, Shards: 2, LogDir: t.TempDir()}.Submit(t.Context())
			if want := (slurm.Submission{Array: "700", Merge: "701", Cluster: tc.cluster, Messages: tc.messages}); err != nil || got != want {
				t.Fatalf("Submit = %q, %v; want %q", got, err, want)
			}
			if merge := sbatch()[1]; !slices.Contains(merge, "--dependency=afterany:700") {
				t.Errorf("the merging job has the options %q", merge)
			}
		})
	}
}

func TestBothJobsAndTheirCancellingNameOneCluster(t *testing.T) {
	for _, tc := range []struct{ option, variable, reply string }{
		{"--clusters=alpha,beta", "", ";beta"},
		{"-Mall", "", ";beta"},
		{"-vMbeta", "alpha", ""},
		{"--cluster=beta", "", ""},
		{"--hold", "beta", ""},
	} {
		t.Setenv("SBATCH_CLUSTERS", tc.variable)
		sbatch := standIn(t, "sbatch", `case "$*" in *--array=*) echo "7`+tc.reply+`";; *) echo "8`+tc.reply+`";; esac`)
		got, err := slurm.Job{Command: []string{"program"}, Shards: 2, LogDir: t.TempDir(), Options: []string{tc.option}}.Submit(t.Context())
		if err != nil || got.Cancel() != "scancel --clusters=beta 8 7" {
			t.Fatalf("%+v: %q, %v", tc, got.Cancel(), err)
		}
		if merge := sbatch()[1]; slices.Index(merge, "--clusters=beta") < slices.Index(merge, tc.option) {
			t.Errorf("%+v: the merging job has the options %q", tc, merge)
		}
	}
}

func TestOptionsAreReadAsSbatchReadsThem(t *testing.T) {
	job := slurm.Job{Command: []string{"program"}, Shards: 2, Time: "10"}
	for want, words := range map[string]string{
		"--array":      "--array=1-4%2 --arr=1-4 -a1-4 -Ha1",
		"--dependency": "--dependency=singleton --dep=afterok:5 -dafterok:5",
		"--wrap":       "--wrap=true --wr=true",
		"--chdir":      "--chdir=/ --ch=/ -D/",
		"--wait":       "--wait -W -vW",
		"overwritten":  "--output=x --out=x -ox --error=x -ex --open-mode=truncate --op=truncate",
		"one process":  "--nodes=2 -N2 --ntasks=4 -n4",
		"no job ID":    "--quiet --qui -Q -sQ --test-only --test --help -h --usage --version -V",
		"set to 10":    "--time=20 -t20",
		"one word":     "--comment --comm --mem -J -vp - -- --=1 4G",
		"": "--mem=4G --time=10 --time-min=5 --wait-all-nodes=1 --ntasks-per-core=1 -N1 --open-mode=append -JQuaW -koff -k " +
			"--comment=--array --partition=short --no-requeue --exclusive --nice --x11 -vH --qos=high",
	} {
		for word := range strings.FieldsSeq(words) {
			job.Options = []string{word}
			if err := job.Validate(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("the error for %s is %v, want %q", word, err, want)
			}
		}
	}
}

func TestProgramsOfGoRunAreRefused(t *testing.T) {
	for program, refused := range map[string]bool{
		"/scratch/go-build2817/b001/exe/settle":               true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/settle": true,
		"/home/go-build/exe/settle":                           false,
	} {
		_, err := slurm.Job{Command: []string{program}, Shards: 1}.Script()
		if got := err != nil && strings.Contains(err.Error(), "go install"); got != refused {
			t.Errorf("%s: %v", program, err)
		}
	}
}
