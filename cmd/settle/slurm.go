package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/settle/bench"
	"example.org/settle/bench/slurm"
)

// submit hands a study to Slurm, once it is known to have no mistakes.
func (c *cli) submit(command *cobra.Command, study *bench.Study) error {
	switch {
	case c.out == "":
		return usage("--slurm needs --out, a folder that the nodes share")
	case c.shard.Count > 0:
		return usage("--slurm runs every shard; leave out --shard")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// The merging job may have whole shards to make up, so no estimate may refuse it.
	args := argv(command, append(slices.Clone(slurmFlags), "max-time")...)
	c.job.Command = slices.Concat([]string{program}, args, []string{"--max-time", "0"})
	c.job.LogDir = filepath.Join(c.out, "slurm")
	if err := c.job.Validate(); errors.Is(err, slurm.ErrArray) {
		return usage("%w; --throttle N limits how many run at once", err)
	} else if err != nil {
		return usageError{err}
	}
	if err := c.runner().Validate(command.Context(), study); err != nil {
		return err
	}
	if c.printScript {
		script, err := c.job.Script()
		if err == nil {
			_, err = io.WriteString(c.stdout, script)
		}
		return err
	}
	jobs, err := c.job.Submit(command.Context())
	if err != nil {
		return err
	}
	for line := range strings.Lines(jobs.Messages) {
		c.console.say(strings.TrimSpace(line))
	}
	_, err = fmt.Fprintf(c.stdout, "Submitted array %s of %d shards, and job %s to merge them.\n"+
		"The report will be in %s, and the summary in %s.\nTo stop both: %s\n",
		jobs.Array, c.job.Shards, jobs.Merge, c.out, filepath.Join(c.job.LogDir, "merge-"+jobs.Merge+".out"), jobs.Cancel())
	return err
}
