// Package slurm runs a command's shards as a Slurm job array, followed by a job that
// merges them. See docs/cluster.md.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/settle/results/store"
)

// Job is a command to run in shards. Each task of the array runs it with --shard i/N.
// When all have ended, however they ended, one more job runs it as it is. That job
// plays whatever a cancelled or failed task left undone, merges and reports.
type Job struct {
	// Command is the program and its arguments. It runs in the present directory,
	// which the nodes must share.
	Command []string
	Shards  int // from 1 to [store.MaxShards]
	// Throttle is the most shards that run at once. Zero sets no limit.
	Throttle int
	LogDir   string // gets each job's output, and is made if need be

	// These go to sbatch, for the array and the merging job alike, unless they are zero.
	Partition string
	Time      string // the limit of each task, as sbatch spells it: "90", "2:00:00" or "1-12"
	Account   string
	CPUs      int      // of each task
	Options   []string // any other arguments of sbatch, such as "--mem=4G"; see docs/cluster.md
}

// Validate checks the job's fields.
func (j Job) Validate() error {
	switch {
	case len(j.Command) == 0:
		return errors.New("there is no command to submit")
	case j.Shards < 1 || j.Shards > store.MaxShards:
		return fmt.Errorf("a job array has 1 to %d shards, not %d", store.MaxShards, j.Shards)
	case isTemporary(j.Command[0]):
		return errors.New("go run keeps its program only for a while, and the jobs need it until they end; " +
			"install it with go install ./cmd/settle, and run that")
	case j.Throttle < 0:
		return fmt.Errorf("a throttle lets 1 or more shards run at once, not %d", j.Throttle)
	case j.CPUs < 0:
		return fmt.Errorf("a task needs 1 or more CPUs, not %d", j.CPUs)
	case j.Time != "" && !timeLimit.MatchString(j.Time):
		return fmt.Errorf("%q is not a Slurm time limit: write minutes, hours:minutes:seconds or days-hours, such as 90, 2:00:00 or 1-12", j.Time)
	}
	_, err := j.checkOptions()
	return err
}

// goRun matches where go run puts a program: in a work folder that it deletes as it ends or,
// from the second time on, in the build cache, which it trims.
var goRun = regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{2}/[0-9a-f]{64}-d)/[^/]+$`)

func isTemporary(program string) bool { return goRun.MatchString(filepath.ToSlash(program)) }

var timeLimit = regexp.MustCompile(`^((\d+-)?\d+(:\d+){0,2}|(?i:infinite|unlimited))$`)

// Submission holds the IDs of the submitted jobs.
type Submission struct {
	Array, Merge string
	Cluster      string // the cluster that has both, if one was named
	Messages     string // whatever else sbatch printed, such as warnings; each line once
}

// Cancel returns the shell command that stops both jobs. The merging job goes first,
// or it would start as the array ends.
func (s Submission) Cancel() string {
	if s.Cluster != "" {
		return Quote("scancel", "--clusters="+s.Cluster, s.Merge, s.Array)
	}
	return Quote("scancel", s.Merge, s.Array)
}

// Submit runs the job's [Job.Script]. It returns once both jobs are queued.
func (j Job) Submit(ctx context.Context) (Submission, error) {
	script, err := j.Script()
	if err != nil {
		return Submission{}, err
	}
	if _, err := exec.LookPath("sbatch"); err != nil {
		return Submission{}, fmt.Errorf("cannot submit to Slurm: %w; use a login node of the cluster, or print the script instead", err)
	}
	var stderr bytes.Buffer
	shell := exec.CommandContext(ctx, "sh")
	shell.Cancel = nil // killed between the two jobs, it would leave the array to run alone
	shell.Stdin, shell.Stderr = strings.NewReader(script), &stderr
	output, err := shell.Output()
	messages := distinctLines(stderr.String())
	if err != nil {
		return Submission{}, fmt.Errorf("cannot submit to Slurm (%w): %s", err, messages)
	}
	ids := submitted.FindStringSubmatch(string(output))
	if ids == nil {
		return Submission{}, fmt.Errorf("the script that submits the jobs gave no IDs: %q", output)
	}
	return Submission{Array: ids[1], Merge: ids[2], Cluster: ids[3], Messages: messages}, nil
}

// distinctLines drops blank lines and repeats, since sbatch says much the same for both jobs.
func distinctLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
